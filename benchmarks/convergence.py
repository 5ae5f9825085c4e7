#!/usr/bin/env python3
"""Plots the best score and the lower bound against time, for boolfit and for clingo.

Both solve the permissive problem under --rest both, on one thread. boolfit is run once for each time limit.
PEER is a script that makes the answer set program, with its rules beside it as a .lp file. This script needs
the Python packages clingo and matplotlib.
"""

import argparse
import json
import runpy
import subprocess
import time
from pathlib import Path

from generate import BOOLFIT

# Seconds, and a score or bound.
Curve = list[tuple[float, int]]


def run_boolfit(boolfit: Path, folder: Path, price: int, seconds: float) -> tuple[Curve, Curve]:
    scores: Curve = []
    bounds: Curve = []
    command = [str(boolfit), "identify", str(folder / "pkn.sif"), str(folder / "data.csv"), "--json"]
    command += f"--quiet --semantics permissive --rest both --size-price {price} --threads 1".split()
    limit = 0.02
    while limit <= seconds:
        done = subprocess.run([*command, "--time-limit", str(limit)], capture_output=True, check=False)
        record = json.loads(done.stdout)
        scores.append((record["seconds"], record["score"]))
        bounds.append((record["seconds"], record["bound"]))
        if record["optimal"]:
            break
        limit *= 2
    return scores, bounds


def run_clingo(peer: Path, folder: Path, price: int, seconds: float) -> tuple[Curve, Curve]:
    import clingo

    tools = runpy.run_path(str(peer))
    regulators = tools["read_regulators"](folder / "pkn.sif")
    stimuli, readouts, experiments = tools["read_experiments"](folder / "data.csv", regulators, "both")
    experiments, resting = tools["add_rest"](experiments, stimuli, "both")
    terms = tools["candidate_terms"](regulators, 0)
    facts = tools["facts"](regulators, terms, stimuli, readouts, experiments)

    start = time.perf_counter()
    control = clingo.Control(["0", "--conf=trendy", "--opt-strat=usc", "-Wnone"])
    control.load(str(peer.with_suffix(".lp")))
    control.add("base", [], "\n".join([*facts, resting, f"controllable. price({price})."]))
    control.ground([("base", [])])
    scores: Curve = []
    bounds: Curve = []
    with control.solve(
        on_model=lambda model: scores.append((time.perf_counter() - start, model.cost[0])),
        on_unsat=lambda lower: bounds.append((time.perf_counter() - start, lower[0])),
        async_=True,
    ) as search:
        search.wait(max(0.01, start + seconds - time.perf_counter()))
        search.cancel()
    for curve in (scores, bounds):
        curve += [(time.perf_counter() - start, value) for _, value in curve[-1:]]
    return scores, bounds


def main() -> None:
    from matplotlib.figure import Figure

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("folders", type=Path, nargs="+", help="each with pkn.sif and data.csv")
    parser.add_argument("--size-price", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--boolfit", type=Path, default=BOOLFIT)
    arguments = parser.parse_args()

    figure = Figure(figsize=(4.5 * len(arguments.folders), 3.6), layout="constrained")
    panels = figure.subplots(1, len(arguments.folders), squeeze=False)[0]
    for panel, folder in zip(panels, arguments.folders, strict=True):
        setting = folder, arguments.size_price, arguments.seconds
        for name, colour, (scores, bounds) in (
            ("boolfit", "#1f6fb2", run_boolfit(arguments.boolfit, *setting)),
            ("clingo", "#c8551b", run_clingo(arguments.peer, *setting)),
        ):
            print(folder.name, name, "score", scores[-1:], "bound", bounds[-1:])
            for curve, style, what in ((scores, "-", "best score"), (bounds, "--", "lower bound")):
                times, values = [point[0] for point in curve], [point[1] for point in curve]
                panel.step(times, values, style, where="post", color=colour, label=f"{name}: {what}")
        panel.set(title=folder.name, xlabel="seconds", xscale="log", ylabel="score")
        panel.set_yscale("symlog", linthresh=10)
        panel.set_ylim(bottom=0)
        panel.grid(color="#e4e7eb")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(arguments.picture, dpi=110)


if __name__ == "__main__":
    main()
