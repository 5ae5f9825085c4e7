#!/usr/bin/env python3
"""Scores `boolfit predict` or `boolfit assess`, with default options, on folders of problems.

A folder has pkn.sif, data.csv and, for `predict`, test.csv. If it has truth.csv, it is simulated: its test
values are taken to be free of noise, and they get fresh noise before the intervals are judged.
"""

import argparse
import csv
import json
import random
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from generate import BOOLFIT


def timed(*words: object) -> tuple[Any, str]:
    """A command's JSON, and how long it took."""

    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start, cpu_start = time.perf_counter(), cpu()
    done = subprocess.run([*map(str, words), "--json"], check=True, capture_output=True)
    return json.loads(done.stdout), f"{time.perf_counter() - start:.1f} s, {cpu() - cpu_start:.1f} CPU s"


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file))


def write_rows(path: Path, rows: list[dict[str, str]]) -> Path:
    with path.open("w") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def fresh_coverage(folder: Path, forecast: Path) -> float:
    """The share of test values within their intervals, once they have as much noise as the training data."""
    starts = [row for row in read_rows(folder / "data.csv") if row["DA:ALL"] == "0"]
    readouts = [name for name in starts[0] if name.startswith("DV:")]
    # Clipping at 0 hides some of the spread, so the wider readouts speak for all.
    spreads = [statistics.stdev(float(row[name]) for row in starts) for name in readouts]
    noise = round(20 * statistics.quantiles(spreads, n=3)[1]) / 20
    chance, truth, held = random.Random(folder.name), {}, []
    for row in read_rows(folder / "test.csv"):
        applied = frozenset(name[3:] for name in list(row)[1:] if name.startswith("TR:") and row[name] == "1")
        truth[applied, row["DA:ALL"]] = row
    for row in read_rows(forecast):
        if row["time"] != "0" and row["can_change"] != "clamped":
            exact = truth[frozenset(row["condition"].split(" + ")), row["time"]]["DV:" + row["readout"]]
            value = min(1, max(0, chance.gauss(float(exact), noise)))
            held.append(float(row["low"]) <= value <= float(row["high"]))
    return statistics.mean(held)


def shuffled(folder: Path, scratch: Path, chance: random.Random) -> Path:
    """Each readout's series change places. Every experiment must have the same times."""
    rows = read_rows(folder / "data.csv")
    points = len({row["DA:ALL"] for row in rows})
    for name in (name for name in rows[0] if name.startswith("DV:")):
        free = [i for i in range(0, len(rows), points) if rows[i].get(f"TR:{name[3:]}i") != "1"]
        series = [[row[name] for row in rows[i : i + points]] for i in free]
        chance.shuffle(series)
        for i, values in zip(free, series, strict=True):
            for row, value in zip(rows[i : i + points], values, strict=True):
                row[name] = value
    return write_rows(scratch / "shuffled.csv", rows)


def predict(arguments: argparse.Namespace, scratch: Path) -> None:
    ratios, coverages = [], []
    for folder in arguments.folders:
        files = [folder / "pkn.sif", folder / "data.csv", scratch / "networks.csv"]
        search = [arguments.boolfit, "identify", *files, *arguments.identify.split()]
        subprocess.run(search, check=False, capture_output=True)
        forecast = scratch / "forecast.csv"
        options = ["--threads", arguments.threads, "--test", folder / "test.csv", "-o", forecast]
        result, took = timed(arguments.boolfit, "predict", *files, *options)
        ratios.append(result["rmse"]["forecast"] / result["rmse"]["baseline"])
        simulated = (folder / "truth.csv").exists()
        coverages.append(fresh_coverage(folder, forecast) if simulated else result["coverage"])
        print(f"{folder.name:16} ratio {ratios[-1]:.3f}, coverage {coverages[-1]:.3f}, {took}", flush=True)
    print(f"Ratio to the best baseline {statistics.geometric_mean(ratios):.3f}, at worst {max(ratios):.3f}.")
    print(f"Coverage {statistics.mean(coverages):.3f}, from {min(coverages):.3f} to {max(coverages):.3f}.")


def true_edges(folder: Path) -> set[tuple[str, str]]:
    terms = (column.split("<-") for column in read_rows(folder / "truth.csv")[0])
    return {(name.lstrip("!"), target) for target, term in terms for name in term.split("+")}


def assess(arguments: argparse.Namespace, scratch: Path) -> None:
    supported = right = 0
    for position, folder in enumerate(arguments.folders):
        data, options = folder / "data.csv", ["--threads", arguments.threads]
        if arguments.shuffled:
            data, options = shuffled(folder, scratch, random.Random(position)), [*options, "--resamples", 0]
        result, took = timed(arguments.boolfit, "assess", folder / "pkn.sif", data, *options)
        errors = result["cross_validation"]
        firm = {(edge["source"], edge["target"]) for edge in result["edges"] if edge["support"] >= 0.9}
        ratio = errors["forecast"] / errors["baseline"]
        line = f"p {result['p_value']:.2f}, ratio {ratio:.2f}, {len(firm)} edges"
        if (folder / "truth.csv").exists():
            supported, right = supported + len(firm), right + len(firm & true_edges(folder))
            line += f", {len(firm - true_edges(folder))} false"
        print(f"{folder.name:16} {line}, {took}", flush=True)
    if supported:
        print(f"{right} of {supported} edges with support of 0.9 or more are true.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["predict", "assess"])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--shuffled", action="store_true", help="assess a shuffled copy of each")
    parser.add_argument("--identify", default="", help="options for identify, before predict")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--boolfit", type=Path, default=BOOLFIT)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (predict if arguments.command == "predict" else assess)(arguments, Path(scratch))


if __name__ == "__main__":
    main()
