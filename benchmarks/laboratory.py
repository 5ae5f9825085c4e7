"""Simulated laboratories for the benchmarks. They come from make_lab.py, in a folder of tools."""

import argparse
import csv
import importlib
import json
import random
import resource
import subprocess
import sys
from pathlib import Path
from typing import Any

from generate import BOOLFIT

NOISE = 0.05
# By node, its terms. A literal is a name, and whether it is positive.
Network = dict[str, list[list[tuple[str, bool]]]]
Rows = list[list[object]]


def parser_with_tools(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("tools", metavar="TOOLS", type=Path, help="the folder that holds make_lab.py")
    parser.add_argument("--boolfit", type=Path, default=BOOLFIT)
    return parser


def load_tool(tools: Path, name: str) -> Any:
    sys.dont_write_bytecode = True
    sys.path.append(str(tools))
    return importlib.import_module(name)


def cpu_seconds(*, own: bool = False) -> float:
    """Of the programs that have been run, and with `own` of this script too."""
    users = [resource.RUSAGE_CHILDREN, *([resource.RUSAGE_SELF] if own else [])]
    return sum(sum(resource.getrusage(user)[:2]) for user in users)


def run_json(*words: object) -> tuple[Any, float]:
    """A command's JSON, and the CPU seconds that it took."""
    before = cpu_seconds()
    done = subprocess.run([*map(str, words), "--json"], capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3):
        raise RuntimeError(done.stderr)
    return json.loads(done.stdout), cpu_seconds() - before


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file))


class Laboratory:
    """A problem in a folder, and the means to measure more. Odd seeds give `cells`, and even ones `ode`."""

    def __init__(self, tools: Path, folder: Path, nodes: str, seed: int, experiments: int = 24) -> None:
        self.folder, self.seed, self.kind = folder, seed, "cells" if seed % 2 else "ode"
        self.make_lab, self.recovery = load_tool(tools, "make_lab"), load_tool(tools, "score_recovery")
        if not (folder / "truth.csv").exists():
            self.make_lab.make(folder, nodes, seed, self.kind, experiments, NOISE)
        rows = read_rows(folder / "data.csv")
        self.columns = list(rows[0])
        treatments = [name[3:] for name in self.columns[1:] if name.startswith("TR:")]
        self.stimuli = [name for name in treatments if not name.endswith("i")]
        self.inhibitors = [name[:-1] for name in treatments if name.endswith("i")]
        self.readouts = [name[3:] for name in self.columns if name.startswith("DV:")]
        starts = (row for row in rows if row["DA:ALL"] == "0")
        self.conditions = [" + ".join(t for t in treatments if row["TR:" + t] == "1") for row in starts]
        self.truth: Network = next(self.recovery.read_networks(folder / "truth.csv"))
        self.chance = random.Random(seed)
        self.scales = {
            name: (self.chance.uniform(0.02, 0.25), self.chance.uniform(0.7, 0.98)) for name in self.readouts
        }

    def cells(self, network: Network) -> Any:
        """With the true network, these are the cells that gave the problem's data."""
        return self.make_lab.Laboratory(self.stimuli, network, self.kind, self.seed)

    def measure(self, cells: Any, conditions: list[str]) -> dict[str, Rows]:
        applied = [name.split(" + ") for name in conditions]
        clamps = [(words, [v for v in self.inhibitors if v + "i" in words]) for words in applied]
        levels = cells.measure(clamps)
        measured: dict[str, Rows] = {}
        for c, (name, (on, off)) in enumerate(zip(conditions, clamps, strict=True)):
            flags = [int(s in on) for s in self.stimuli] + [int(v in off) for v in self.inhibitors]
            rows = measured[name] = []
            for t, time in enumerate(self.make_lab.TIMES):
                values = (
                    self.chance.gauss(low + (high - low) * levels[t, cells.index[readout], c], NOISE)
                    for readout, (low, high) in self.scales.items()
                )
                rows.append([1, *flags, time, *(f"{min(1, max(0, value)):.3f}" for value in values)])
        return measured

    def write(self, path: Path, series: list[Rows]) -> Path:
        with path.open("w") as file:
            csv.writer(file).writerows([self.columns, *(row for rows in series for row in rows)])
        return path
