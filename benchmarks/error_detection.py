#!/usr/bin/env python3
"""Flip values in planted data, and see which of them `identify --errors` finds.

A flip that some network can explain is invisible to any method that only asks for a fit, such as one that
moves a switch by a time point. So the table also counts the flips that the true network cannot explain.
"""

import argparse
import csv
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


def suspects(boolfit: Path, command: str, *arguments: str | Path) -> dict[Cell, bool]:
    """The contradicted measurements, and whether every best fit contradicts each."""
    with tempfile.TemporaryDirectory() as scratch:
        line = [str(boolfit), command, *map(str, arguments), "--errors", f"{scratch}/errors.csv", "--json"]
        errors = json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)["errors"]
    if not errors["proved"]:
        raise SystemExit("a check was undecided")
    return {
        (frozenset(entry["experiment"].split(" + ")) - {"untreated"}, entry["time"], entry["readout"]): entry[
            "always"
        ]
        for entry in errors["measurements"]
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boolfit", type=Path, default=BOOLFIT)
    parser.add_argument("--nodes", type=int, default=30)
    parser.add_argument("--flips", type=int, default=10, help="in each problem")
    parser.add_argument("--problems", type=int, default=20)
    args = parser.parse_args()

    totals: dict[str, int] = {}
    for seed in range(args.problems):
        with tempfile.TemporaryDirectory() as scratch:
            pkn, data, truth = (Path(scratch, name) for name in ("pkn.sif", "data.csv", "truth.csv"))
            generate(Shape(nodes=args.nodes, seed=seed), Path(scratch), args.boolfit)
            flipped = flip(data, args.flips, random.Random(seed))
            found = suspects(args.boolfit, "identify", pkn, data, "--diverse", "20")
            by_truth = suspects(args.boolfit, "validate", pkn, data, truth)
        always = {cell for cell, certain in found.items() if certain}
        for name, cells in {
            "flipped": flipped,
            "flipped, and contradicted by the true network's best fits": flipped & by_truth.keys(),
            "reported as contradicted by all": always,
            "reported as contradicted by all, and flipped": always & flipped,
            "reported as contradicted by some": found.keys() - always,
            "reported as contradicted by some, and flipped": (found.keys() - always) & flipped,
        }.items():
            totals[name] = totals.get(name, 0) + len(cells)
    print("| measurements | count |\n| --- | --: |")
    for name, total in totals.items():
        print(f"| {name} | {total} |")


if __name__ == "__main__":
    main()
