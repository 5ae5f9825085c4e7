#!/usr/bin/env python3
"""Flip values in planted data, and see which of them `identify --errors` finds.

A flip that some network can explain is invisible to any method that only asks for a fit, such as one that
moves a switch by a time point. So the table also counts the flips that the true network cannot explain.
"""

import argparse
import csv
import itertools
import json
import random
import re
import subprocess
import tempfile
from pathlib import Path

from generate import BOOLFIT, Shape, generate

Cell = tuple[frozenset[str], float, str]  # The treatments, the time and the readout.


def flip(data: Path, count: int, rng: random.Random) -> set[Cell]:
    with data.open(newline="") as file:
        rows = list(csv.DictReader(file))
    cells = []
    for row in rows:
        treatments = frozenset(
            name[3:] for name in row if re.fullmatch(r"TR:[^:]+", name) and row[name] == "1"
        )
        for column in row:
            # A measurement of an inhibited node is left out of the fit.
            if column.startswith("DV:") and column[3:] + "i" not in treatments:
                cells.append((row, column, treatments))
    flipped = set()
    for row, column, treatments in rng.sample(cells, count):
        row[column] = f"{1 - float(row[column]):.4f}"
        flipped.add((treatments, float(row["DA:ALL"]), column[3:]))
    with data.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return flipped


def suspects(boolfit: Path, command: str, *arguments: str | Path) -> set[Cell]:
    """The measurements that some best fit contradicts."""
    with tempfile.TemporaryDirectory() as scratch:
        line = [str(boolfit), command, *map(str, arguments), "--rest", "none"]
        line += ["--errors", f"{scratch}/errors.csv", "--json"]
        errors = json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)["errors"]
    if not errors["proved"]:
        raise SystemExit("a check was undecided")
    return {
        (frozenset(entry["experiment"].split(" + ")) - {"untreated"}, entry["time"], entry["readout"])
        for entry in errors["measurements"]
    }


def trial(boolfit: Path, shape: Shape, flips: int) -> list[int]:
    """One problem's share of each column of the table."""
    with tempfile.TemporaryDirectory() as scratch:
        pkn, data, truth = (Path(scratch, name) for name in ("pkn.sif", "data.csv", "truth.csv"))
        generate(shape, Path(scratch), boolfit)
        flipped = flip(data, flips, random.Random(shape.seed))
        found = suspects(boolfit, "identify", pkn, data, "--limit", "100")
        by_truth = suspects(boolfit, "validate", pkn, data, truth)
    groups = (flipped, flipped & by_truth, found, flipped & found)
    return [len(cells) for cells in groups]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boolfit", type=Path, default=BOOLFIT)
    parser.add_argument("--flips", type=int, default=10, help="in each problem")
    parser.add_argument("--problems", type=int, default=20, help="of each shape")
    args = parser.parse_args()

    print("| nodes | time points | flipped | of them, at odds with the truth | reported | of them, flipped |")
    print("| --: " * 6 + "|")
    for nodes, points in itertools.product((15, 30), (7, 16)):
        shapes = [Shape(nodes=nodes, points=points, seed=seed) for seed in range(args.problems)]
        trials = [trial(args.boolfit, shape, args.flips) for shape in shapes]
        cells = [nodes, points, *map(sum, zip(*trials, strict=True))]
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)


if __name__ == "__main__":
    main()
