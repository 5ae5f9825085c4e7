#!/usr/bin/env python3
"""Measures `suggest` and `compare` on problems whose truth is known.

Each folder has pkn.sif, data.csv and truth.csv. `suggest` gets the PKN whole, and then without a true edge
that the score needs. `compare` gets two simulations of the truth, and then one of them beside a simulation
in which two readouts have other functions.
"""

import argparse
import json
import random
import resource
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from generate import BOOLFIT

Network = dict[str, list[list[str]]]
# An edge or a change counts as needed if the fit is worse by two clear measurements without it.
NEEDED = 100


class Trial:
    def __init__(self, folder: Path, scratch: Path, boolfit: Path) -> None:
        self.folder, self.scratch, self.boolfit = folder, scratch, boolfit
        self.pkn, self.data = folder / "pkn.sif", folder / "data.csv"
        self.rng = random.Random(folder.name)
        self.seconds: list[float] = []
        self.edges = [line.split() for line in self.pkn.read_text().splitlines()]
        self.truth: Network = {}
        for column in (folder / "truth.csv").read_text().splitlines()[0].split(","):
            target, term = column.split("<-")
            self.truth.setdefault(target, []).append(term.split("+"))

    def run(self, *arguments: object) -> Any:
        command = [str(self.boolfit), *map(str, arguments), "--json", "--threads", "1"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 3):
            raise RuntimeError(done.stderr)
        if arguments[0] in ("suggest", "compare"):
            self.seconds.append(resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before)
        return json.loads(done.stdout)

    def score(self, pkn: Path) -> int:
        return int(self.run("identify", pkn, self.data, "--limit", 1, "--time-limit", 1)["score"])

    def suggest(self) -> dict[str, bool]:
        whole = self.score(self.pkn)
        true = {
            (literal.lstrip("!"), "-1" if literal[0] == "!" else "1", target)
            for target, terms in self.truth.items()
            for term in terms
            for literal in term
        }
        for source, sign, target in self.rng.sample(sorted(true), len(true)):
            kept = [edge for edge in self.edges if edge != [source, sign, target]]
            lacking = self.scratch / "lacking.sif"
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
        columns = [f"{node}<-{'+'.join(term)}" for node, terms in network.items() for term in terms]
        path = self.scratch / "network.csv"
        path.write_text(",".join(columns) + "\n" + ",".join("1" * len(columns)) + "\n")
        return path

    def simulate(self, network: Network, name: str) -> Path:
        path = self.scratch / f"{name}.csv"
        command: list[object] = [self.boolfit, "simulate", self.pkn, path, "--networks", self.save(network)]
        command += [
            "--like",
            self.data,
            "--method",
            "ode",
            "--noise",
            0.05,
            "--seed",
            self.rng.randrange(10**6),
        ]
        subprocess.run(list(map(str, command)), capture_output=True, check=True)
        return path

    def weight(self, network: Network, data: Path) -> int | None:
        fit = self.run("validate", self.pkn, data, self.save(network), "--time-limit", 0.3)["networks"][0]
        return None if fit["weight"] is None else int(fit["weight"])

    def rewire(self, node: str) -> list[list[str]]:
        """One or two of the node's regulators in the PKN, joined by AND or by OR."""
        regulators = [("" if edge[1] == "1" else "!") + edge[0] for edge in self.edges if edge[2:] == [node]]
        chosen = sorted(self.rng.sample(regulators, min(len(regulators), self.rng.choice([1, 2]))))
        return [chosen] if self.rng.random() < 0.5 else [[literal] for literal in chosen]

    def compare(self) -> dict[str, bool]:
        # Two changes along one unmeasured chain would look like one.
        header = self.data.read_text().splitlines()[0].split(",")
        measured = [node for node in sorted(self.truth) if f"DV:{node}" in header]
        first = self.simulate(self.truth, "first")
        if self.weight(self.truth, first) is None:
            return {}
        for _ in range(100):
            nodes = self.rng.sample(measured, 2)
            other = self.truth | {node: self.rewire(node) for node in nodes}
            if any(other[node] == self.truth[node] for node in nodes):
                continue
            second = self.simulate(other, "second")
            # Each data set must reject the other's function, so that no one function serves both.
            pairs = [(self.truth, other, first), (other, self.truth, second)]
            if not all(self.rejects(own, rival, node, data) for node in nodes for own, rival, data in pairs):
                continue
            found = self.run("compare", self.pkn, first, second)
            answers = [{one["node"] for one in way["differences"]} for way in [found, *found["alternatives"]]]
            replicates = self.run("compare", self.pkn, first, self.simulate(self.truth, "again"))
            print("   planted", sorted(nodes), "found", [sorted(answer) for answer in answers])
            return {
                "both, and no other": answers[0] == set(nodes),
                "both, perhaps as an alternative": set(nodes) in answers,
                "none between replicates": not replicates["differences"],
            }
        return {}

    def rejects(self, own: Network, rival: Network, node: str, data: Path) -> bool:
        wrong = self.weight(own | {node: rival[node]}, data)
        if wrong is None or wrong < NEEDED:
            return False
        right = self.weight(own, data)
        return right is not None and wrong >= right + NEEDED


def main(kind: type[Trial] = Trial) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["suggest", "compare"])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--boolfit", type=Path, default=BOOLFIT)
    arguments = parser.parse_args()
    successes: Counter[str] = Counter()
    seconds: list[float] = []
    problems = 0
    for folder in arguments.folders:
        with tempfile.TemporaryDirectory() as scratch:
            trial = kind(folder, Path(scratch), arguments.boolfit)
            outcome = trial.suggest() if arguments.command == "suggest" else trial.compare()
        print(
            folder.name,
            outcome or "nothing could be planted",
            [round(s, 1) for s in trial.seconds],
            flush=True,
        )
        problems += bool(outcome)
        successes.update({name: int(met) for name, met in outcome.items()})
        seconds += trial.seconds
    for name, count in successes.items():
        print(f"{name}: {count} of {problems}")
    if seconds:
        print(f"CPU seconds: median {sorted(seconds)[len(seconds) // 2]:.1f}, most {max(seconds):.1f}")


if __name__ == "__main__":
    main()
