#!/usr/bin/env python3
"""Scores `boolfit predict` or `boolfit assess`, with default options, on folders of problems.

A folder has pkn.sif, data.csv and, for `predict`, test.csv. The forecasts are scored by score_forecast.py.
If a folder has truth.csv, it is simulated: its test values are taken to be free of noise, and they get
fresh noise before the intervals are judged.
"""

import argparse
import csv
import json
import random
import shlex
import statistics
import tempfile
import time
from pathlib import Path

from laboratory import cpu_seconds, load_tool, parser_with_tools, read_rows, run_json

# It stands in for boolfit, and keeps what score_forecast.py does not look at.
RECORDER = """#!/bin/bash
[ "$1" = predict ] || exec {boolfit} "$@" --threads {threads}
TIMEFORMAT='%R %U %S'
{{ time {boolfit} "$@" --threads {threads} -o "$0.csv" 2>/dev/null; }} 2>"$0.times" | tee "$0.json"
"""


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
    path = scratch / "shuffled.csv"
    with path.open("w") as file:
        csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])
    return path


def predict(arguments: argparse.Namespace, scratch: Path) -> None:
    scorer, recorder = load_tool(arguments.tools, "score_forecast"), scratch / "recorder"
    boolfit = shlex.quote(str(arguments.boolfit.resolve()))
    recorder.write_text(RECORDER.format(boolfit=boolfit, threads=arguments.threads))
    recorder.chmod(0o700)
    ratios, coverages = [], []
    for folder in arguments.folders:
        ratios.append(scorer.measure(recorder, folder, arguments.identify.split())["ratio"])
        if (folder / "truth.csv").exists():
            coverages.append(fresh_coverage(folder, recorder.with_suffix(".csv")))
        else:
            coverages.append(json.loads(recorder.with_suffix(".json").read_text())["coverage"])
        wall, *cpu = map(float, recorder.with_suffix(".times").read_text().split())
        line = f"ratio {ratios[-1]:.3f}, coverage {coverages[-1]:.3f}, {wall:.1f} s, {sum(cpu):.1f} CPU s"
        print(f"{folder.name:16} {line}", flush=True)
    print(f"Ratio to the best baseline {statistics.geometric_mean(ratios):.3f}, at worst {max(ratios):.3f}.")
    print(f"Coverage {statistics.mean(coverages):.3f}, from {min(coverages):.3f} to {max(coverages):.3f}.")


def true_edges(folder: Path) -> set[tuple[str, int, str]]:
    terms = (column.split("<-") for column in read_rows(folder / "truth.csv")[0])
    literals = ((name, target) for target, term in terms for name in term.split("+"))
    return {(name.lstrip("!"), -1 if name[0] == "!" else 1, target) for name, target in literals}


def assess(arguments: argparse.Namespace, scratch: Path) -> None:
    supported = right = 0
    p_values = []
    for position, folder in enumerate(arguments.folders):
        data, options = folder / "data.csv", ["--threads", arguments.threads]
        if arguments.shuffled:
            data, options = shuffled(folder, scratch, random.Random(position)), [*options, "--resamples", 0]
        start = time.perf_counter()
        result, cpu = run_json(arguments.boolfit, "assess", folder / "pkn.sif", data, *options)
        wall, errors = time.perf_counter() - start, result["cross_validation"]
        firm = {(e["source"], e["sign"], e["target"]) for e in result["edges"] if e["support"] >= 0.9}
        p_values.append(result["p_value"])
        line = f"p {p_values[-1]:.2f}, ratio {errors['forecast'] / errors['baseline']:.2f}, {len(firm)} edges"
        if (folder / "truth.csv").exists():
            supported, right = supported + len(firm), right + len(firm & true_edges(folder))
            line += f", {len(firm - true_edges(folder))} false"
        print(f"{folder.name:16} {line}, {wall:.1f} s, {cpu:.1f} CPU s", flush=True)
    low, high = sum(p <= 0.02 for p in p_values), sum(p > 0.05 for p in p_values)
    print(f"Of {len(p_values)} problems, {low} have p of 0.02 or less, and {high} have p above 0.05.")
    if supported:
        print(f"{right} of {supported} edges with support of 0.9 or more are true: {right / supported:.1%}.")


def main() -> None:
    parser = parser_with_tools(__doc__)
    parser.add_argument("command", choices=["predict", "assess"])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--shuffled", action="store_true", help="assess a shuffled copy of each")
    parser.add_argument("--identify", default="", help="options for identify, before predict")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (predict if arguments.command == "predict" else assess)(arguments, Path(scratch))
    print(f"This took {cpu_seconds(own=True):.0f} CPU s.")


if __name__ == "__main__":
    main()
