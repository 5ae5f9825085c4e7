#!/usr/bin/env python3
"""Do experiments from `boolfit design` teach more than random ones?

Each problem starts with four experiments. Four designed ones are added, or four or eight drawn from
the same candidates, and the networks are identified again. They are scored on held-out conditions.
TOOLS is a folder with make_lab.py, which simulates the laboratory, and score_recovery.py.
"""

import argparse
import csv
import importlib
import json
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from generate import BOOLFIT

FIRST_EXPERIMENTS, NOISE = 4, 0.05


class Study:
    """A simulated laboratory that has measured every condition, and shows only those asked for."""

    def __init__(self, folder: Path, seed: int, arguments: argparse.Namespace) -> None:
        self.folder, self.boolfit = folder, arguments.boolfit
        make_lab, self.recovery = map(importlib.import_module, ("make_lab", "score_recovery"))
        kind = "cells" if seed % 2 else "ode"
        make_lab.make(folder, arguments.nodes, seed, kind, FIRST_EXPERIMENTS, NOISE)
        with (folder / "data.csv").open() as file:
            self.first_rows = list(csv.DictReader(file))
        columns = list(self.first_rows[0])
        treatments = [name[3:] for name in columns[1:] if name.startswith("TR:")]
        self.stimuli = [name for name in treatments if not name.endswith("i")]
        self.inhibitors = [name[:-1] for name in treatments if name.endswith("i")]
        self.readouts = [name[3:] for name in columns if name.startswith("DV:")]
        # The same functions and seed give the laboratory that measured the held-out conditions.
        truth = next(self.recovery.read_networks(folder / "truth.csv"))
        self.lab, self.times = make_lab.Laboratory(self.stimuli, truth, kind, seed), make_lab.TIMES
        self.chance = random.Random(seed)
        self.scales = {
            name: (self.chance.uniform(0.02, 0.25), self.chance.uniform(0.7, 0.98)) for name in self.readouts
        }
        self.measured: dict[str, list[list[object]]] = {}
        starts = (row for row in self.first_rows if row["DA:ALL"] == "0")
        self.first = [" + ".join(name for name in treatments if row["TR:" + name] == "1") for row in starts]

    def measure(self, conditions: list[str]) -> None:
        applied = [name.split(" + ") for name in conditions]
        clamps = [(words, [v for v in self.inhibitors if v + "i" in words]) for words in applied]
        levels = self.lab.measure(clamps)
        for c, (name, (on, off)) in enumerate(zip(conditions, clamps, strict=True)):
            flags = [int(s in on) for s in self.stimuli] + [int(v in off) for v in self.inhibitors]
            rows = self.measured[name] = []
            for t, time in enumerate(self.times):
                values = (
                    self.chance.gauss(low + (high - low) * levels[t, self.lab.index[readout], c], NOISE)
                    for readout, (low, high) in self.scales.items()
                )
                rows.append([1, *flags, time, *(f"{min(1, max(0, value)):.3f}" for value in values)])

    def run(self, command: str, *options: str) -> Any:
        files = [self.folder / name for name in ("pkn.sif", "seen.csv", "networks.csv")]
        words = [self.boolfit, command, *files, *options, "--threads", "1", "--json"]
        return json.loads(subprocess.run(words, check=False, capture_output=True).stdout)

    def behaviour(self, added: list[str]) -> float:
        """Identifies from the first experiments and those added, and scores the networks."""
        conditions = self.first + added
        if fresh := [name for name in conditions if name not in self.measured]:
            self.measure(fresh)
        with (self.folder / "seen.csv").open("w") as file:
            rows = [row for name in conditions for row in self.measured[name]]
            csv.writer(file).writerows([list(self.first_rows[0]), *rows])
        self.run("identify", "--limit", "1000")
        networks = list(self.recovery.read_networks(self.folder / "networks.csv"))
        return float(self.recovery.score(self.folder, networks)["behaviour"])

    def compare(self, draws: int) -> tuple[float, float, float, float]:
        before = self.behaviour([])
        design = self.run("design", "--set-size", "4")
        candidates = sorted(entry["condition"] for entry in design["ranking"])
        self.measure(candidates)
        designed = self.behaviour([entry["condition"] for entry in design["set"]])
        drawn = [self.chance.sample(candidates, 8) for _ in range(draws)]
        four, eight = (statistics.mean(self.behaviour(one[:count]) for one in drawn) for count in (4, 8))
        return before, designed, four, eight


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", metavar="TOOLS")
    parser.add_argument("--problems", type=int, default=20)
    parser.add_argument("--nodes", default="25")
    parser.add_argument("--draws", type=int, default=3, help="random sets for each problem")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--boolfit", type=Path, default=BOOLFIT)
    arguments = parser.parse_args()
    sys.path.append(arguments.tools)
    print("seed: at first, with 4 designed, with 4 random, with 8 random")
    results = []
    for seed in range(arguments.seed, arguments.seed + arguments.problems):
        with tempfile.TemporaryDirectory() as folder:
            results.append(Study(Path(folder), seed, arguments).compare(arguments.draws))
        print(f"{seed}:", *(f"{value:.3f}" for value in results[-1]), flush=True)
    print("mean:", *(f"{statistics.mean(column):.3f}" for column in zip(*results, strict=True)))
    wins = sum(designed > four for _, designed, four, _ in results)
    print(f"Four designed experiments beat four random ones on {wins} of {len(results)} problems.")


if __name__ == "__main__":
    main()
