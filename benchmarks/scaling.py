#!/usr/bin/env python3
"""Times `boolfit identify` on planted problems of growing size, and plots time and memory.

Each run proves the permissive optimum and finds one network. Nodes, experiments and time points
grow one at a time from the same base problem.
"""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from generate import BOOLFIT, Shape, generate

BASE = Shape(nodes=200, experiments=16, points=7)
AXES = {
    "nodes": [50, 100, 200, 500, 1000, 2000, 5000],
    "experiments": [5, 16, 50, 160, 500],
    "points": [3, 7, 20, 70],
}
NOISES = {0.0: ("#0072b2", "o"), 0.03: ("#d55e00", "s")}
COLUMNS = ["axis", "value", "noise", "seed", "seconds", "megabytes", "weight", "proved"]


def measure(shape: Shape, arguments: argparse.Namespace) -> list[object]:
    """Seconds, peak megabytes, weight, and whether the optimum was proved and a network found."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        generate(shape, folder, arguments.boolfit)
        command = [arguments.boolfit, "identify", folder / "pkn.sif", folder / "data.csv", "--json"]
        command += ["--quiet", "--rest", "none", "--semantics", arguments.semantics, "--limit", "1"]
        command += ["--threads", str(arguments.threads), "--time-limit", str(arguments.time_limit)]
        began = time.perf_counter()
        done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        seconds = time.perf_counter() - began
    if not done.stdout:
        raise RuntimeError(f"identify failed on {shape}")
    result = json.loads(done.stdout)
    proved = bool(result.get("optimal") and result.get("count"))
    return [f"{seconds:.4f}", f"{result['peak_memory_mb']:.1f}", result.get("weight"), int(proved)]


def run(arguments: argparse.Namespace) -> None:
    with arguments.table.open("w", newline="", buffering=1) as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(COLUMNS)
        for axis in arguments.axes:
            for noise in NOISES:
                for value in AXES[axis]:
                    proofs = []
                    for seed in range(arguments.seed, arguments.seed + arguments.repeats):
                        shape = replace(BASE, noise=noise, seed=seed, **{axis: value})
                        row = [axis, value, noise, seed, *measure(shape, arguments)]
                        print(*row, file=sys.stderr)
                        table.writerow(row)
                        proofs.append(row[-1])
                    if not any(proofs):
                        break


def plot(table: Path, picture: Path) -> None:
    from matplotlib.figure import Figure

    with table.open() as file:
        rows = list(csv.DictReader(file))
    axes = list(dict.fromkeys(row["axis"] for row in rows))
    figure = Figure(figsize=(3.4 * len(axes), 5), layout="constrained")
    panels = figure.subplots(2, len(axes), sharex="col", sharey="row", squeeze=False)
    for line, quantity in enumerate(["seconds", "megabytes"]):
        panels[line][0].set_ylabel(quantity)
        for panel, axis in zip(panels[line], axes, strict=True):
            panel.set(xscale="log", yscale="log", xlabel=axis if line else "")
            panel.set_xticks(AXES[axis], [str(value) for value in AXES[axis]], fontsize=9)
            panel.set_xticks([], minor=True)
            panel.yaxis.set_major_formatter("{x:g}")
            panel.grid(color="#e4e7eb")
            for noise, (colour, marker) in NOISES.items():
                runs = [row for row in rows if row["axis"] == axis and float(row["noise"]) == noise]
                values = sorted({int(row["value"]) for row in runs})
                medians = [
                    statistics.median(float(row[quantity]) for row in runs if int(row["value"]) == value)
                    for value in values
                ]
                panel.plot(values, medians, color=colour, marker=marker, label=f"{noise:.0%} flipped")
                for row in runs:
                    if row["proved"] == "0":
                        panel.plot(int(row["value"]), float(row[quantity]), "kx", label="not proved")
    handles = {line.get_label(): line for panel in panels[0] for line in panel.get_lines()}
    panels[0][0].legend(handles.values(), handles.keys(), frameon=False)
    figure.savefig(picture, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="the CSV file of measurements")
    parser.add_argument("--plot", type=Path, help="a .png or .svg file; needs matplotlib")
    parser.add_argument("--only-plot", action="store_true", help="plot the table as it is")
    parser.add_argument("--axes", nargs="+", choices=AXES, default=list(AXES))
    parser.add_argument("--repeats", type=int, default=3, help="problems of each shape")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--semantics", default="permissive")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--time-limit", type=float, default=60, help="a series ends when all runs pass it")
    parser.add_argument("--boolfit", type=Path, default=BOOLFIT)
    arguments = parser.parse_args()
    if not arguments.only_plot:
        run(arguments)
    if arguments.plot:
        plot(arguments.table, arguments.plot)


if __name__ == "__main__":
    main()
