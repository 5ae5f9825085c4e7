#!/usr/bin/env python3
"""Measures `suggest` or `compare` on simulated problems, until enough have had something to plant.

`suggest` gets the PKN whole, and then without a true edge that the score needs. `compare` gets two
measurements of the same cells, and then one of them beside cells in which two readouts have other functions.
"""

import argparse
import itertools
import random
import statistics
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from laboratory import Laboratory, Network, cpu_seconds, parser_with_tools, run_json

# An edge or a change counts as needed if the fit is worse by two clear measurements without it.
NEEDED = 100


class Trial:
    def __init__(self, folder: Path, seed: int, arguments: argparse.Namespace) -> None:
        self.folder, self.boolfit = folder, arguments.boolfit
        self.lab = Laboratory(arguments.tools, folder, arguments.nodes, seed)
        self.pkn, self.data, self.truth = folder / "pkn.sif", folder / "data.csv", self.lab.truth
        self.chance = random.Random(seed)
        self.seconds: list[float] = []
        self.edges = [line.split() for line in self.pkn.read_text().splitlines()]

    def run(self, command: str, *arguments: object) -> Any:
        result, seconds = run_json(self.boolfit, command, *arguments, "--threads", 1)
        if command in ("suggest", "compare"):
            self.seconds.append(seconds)
        return result

    def score(self, pkn: Path) -> int:
        return int(self.run("identify", pkn, self.data, "--limit", 1, "--time-limit", 1)["score"])

    def suggest(self) -> dict[str, bool]:
        whole = self.score(self.pkn)
        true = {
            (source, "1" if positive else "-1", target)
            for target, terms in self.truth.items()
            for source, positive in itertools.chain(*terms)
        }
        for source, sign, target in self.chance.sample(sorted(true), len(true)):
            kept = [edge for edge in self.edges if edge != [source, sign, target]]
            lacking = self.folder / "lacking.sif"
            lacking.write_text("".join("\t".join(edge) + "\n" for edge in [*kept, [source], [target]]))
            if self.score(lacking) < whole + NEEDED:
                continue
            ranks = [
                found["rank"]
                for found in self.run("suggest", lacking, self.data)["suggestions"]
                if (found["source"], found["sign"], found["target"]) == (source, int(sign), target)
            ]
            return {
                "first": ranks == [1],
                "in the first three ranks": min(ranks, default=4) <= 3,
                "silent with nothing missing": not self.run("suggest", self.pkn, self.data)["suggestions"],
            }
        return {}

    def save(self, network: Network) -> Path:
        columns = [
            f"{node}<-" + "+".join(("" if positive else "!") + name for name, positive in term)
            for node, terms in network.items()
            for term in terms
        ]
        path = self.folder / "network.csv"
        path.write_text(",".join(columns) + "\n" + ",".join("1" * len(columns)) + "\n")
        return path

    def rehearse(self, network: Network, name: str) -> Path:
        """Quick data from boolfit's own simulator, which only serve to choose what to plant."""
        path = self.folder / f"rehearsal-{name}.csv"
        options: list[object] = ["--networks", self.save(network), "--like", self.data, "--method", "ode"]
        words = [self.boolfit, "simulate", self.pkn, path, *options]
        subprocess.run(list(map(str, words)), capture_output=True, check=True)
        return path

    def measure(self, cells: Any, name: str) -> Path:
        series = self.lab.measure(cells, self.lab.conditions)
        return self.lab.write(self.folder / f"{name}.csv", list(series.values()))

    def weight(self, network: Network, data: Path) -> int | None:
        fit = self.run("validate", self.pkn, data, self.save(network), "--time-limit", 0.3)["networks"][0]
        return None if fit["weight"] is None else int(fit["weight"])

    def rewire(self, node: str) -> list[list[tuple[str, bool]]]:
        """One or two of the node's regulators in the PKN, joined by AND or by OR."""
        regulators = [(edge[0], edge[1] == "1") for edge in self.edges if edge[2:] == [node]]
        chosen = sorted(self.chance.sample(regulators, min(len(regulators), self.chance.choice([1, 2]))))
        return [chosen] if self.chance.random() < 0.5 else [[literal] for literal in chosen]

    def rejects(self, own: Network, rival: Network, node: str, data: Path) -> bool:
        wrong = self.weight(own | {node: rival[node]}, data)
        if wrong is None or wrong < NEEDED:
            return False
        right = self.weight(own, data)
        return right is not None and wrong >= right + NEEDED

    def plant(self) -> Network | None:
        first = self.rehearse(self.truth, "first")
        for _ in range(100 if self.weight(self.truth, first) is not None else 0):
            # Two changes along one unmeasured chain would look like one.
            nodes = self.chance.sample(self.lab.readouts, 2)
            other = self.truth | {node: self.rewire(node) for node in nodes}
            if any(other[node] == self.truth[node] for node in nodes):
                continue
            # Each data set must reject the other's function, so that no one function serves both.
            if all(self.rejects(self.truth, other, node, first) for node in nodes):
                second = self.rehearse(other, "second")
                if all(self.rejects(other, self.truth, node, second) for node in nodes):
                    return other
        return None

    def compare(self) -> dict[str, bool]:
        if (other := self.plant()) is None:
            return {}
        nodes = {node for node in other if other[node] != self.truth[node]}
        found = self.run("compare", self.pkn, self.data, self.measure(self.lab.cells(other), "rewired"))
        again = self.measure(self.lab.cells(self.truth), "again")
        replicates = self.run("compare", self.pkn, self.data, again)
        answers = [{one["node"] for one in way["differences"]} for way in [found, *found["alternatives"]]]
        print("   planted", sorted(nodes), "found", [sorted(answer) for answer in answers])
        return {
            "both, and no other": answers[0] == nodes,
            "both, perhaps as an alternative": nodes in answers,
            "none between replicates": not replicates["differences"],
        }


def main() -> None:
    parser = parser_with_tools(__doc__)
    parser.add_argument("command", choices=["suggest", "compare"])
    parser.add_argument("--problems", type=int, default=20)
    parser.add_argument("--nodes", default="30")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="keep the problems in this folder, and use those it has")
    arguments = parser.parse_args()
    successes: Counter[str] = Counter()
    seconds: list[float] = []
    problems = 0
    for seed in itertools.count(arguments.seed):
        with tempfile.TemporaryDirectory() as scratch:
            trial = Trial((arguments.keep or Path(scratch)) / str(seed), seed, arguments)
            outcome = trial.suggest() if arguments.command == "suggest" else trial.compare()
        print(seed, outcome or "nothing could be planted", [round(s, 1) for s in trial.seconds], flush=True)
        successes.update({name: int(met) for name, met in outcome.items()})
        seconds += trial.seconds
        if (problems := problems + bool(outcome)) == arguments.problems:
            break
    for name, count in successes.items():
        print(f"{name}: {count} of {problems}")
    print(f"CPU seconds of one run: median {statistics.median(seconds):.1f}, most {max(seconds):.1f}")
    print(f"This took {cpu_seconds(own=True):.0f} CPU s.")


if __name__ == "__main__":
    main()
