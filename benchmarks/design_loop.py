#!/usr/bin/env python3
"""Does `boolfit design` shrink the family faster than chance?

Each planted problem starts with a few experiments. One more is then simulated from the truth in
each round: the best by `design`, or one drawn from the same candidates. The data have no noise.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from generate import BOOLFIT, Shape, generate

SHAPE = Shape(nodes=11, stimuli=3, inhibitors=3, in_degree=3, hidden=0.3, decoys=0.5, experiments=8)
FIRST_EXPERIMENTS = ["none", "n0+n1+n2"]


class Lab:
    """A planted network to experiment on."""

    def __init__(self, folder: Path, seed: int, family: str, boolfit: Path) -> None:
        self.boolfit, self.seed, self.family, self.folder = boolfit, seed, family, folder
        generate(replace(SHAPE, seed=seed), folder, boolfit)
        self.files = [folder / name for name in ("pkn.sif", "measured.csv", "networks.csv")]

    def call(self, *words: object) -> str:
        command = [str(word) for word in (self.boolfit, *words)]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def family_size(self, conditions: list[str]) -> int:
        """Measures the conditions and identifies. One seed keeps the earlier experiments as they were."""
        options = ["--networks", self.folder / "truth.csv", "--like", self.folder / "data.csv"]
        options += ["--conditions", ",".join(conditions), "--rate", "0.3", "--seed", str(self.seed)]
        self.call("simulate", *self.files[:2], *options)
        search = ["--family", self.family, "--sample", "500", "--count", "--threads", "1", "--json"]
        result = json.loads(self.call("identify", *self.files, "--rest", "none", *search))
        return int(result["count"])

    def ranking(self) -> Any:
        return json.loads(self.call("design", *self.files, "--threads", "1", "--json"))["ranking"]

    def course(self, rounds: int, chance: random.Random | None) -> list[int]:
        conditions = list(FIRST_EXPERIMENTS)
        sizes = [self.family_size(conditions)]
        candidates = sorted(entry["condition"] for entry in self.ranking())
        drawn = chance.sample(candidates, rounds) if chance else []
        for _ in range(rounds):
            conditions.append(drawn.pop() if chance else self.ranking()[0]["condition"])
            sizes.append(self.family_size(conditions))
        return sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--draws", type=int, default=5, help="random courses for each problem")
    parser.add_argument("--family", choices=["subset", "all"], default="subset")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--boolfit", type=Path, default=BOOLFIT)
    arguments = parser.parse_args()
    mean = statistics.geometric_mean
    designed, drawn = [], []
    for seed in range(arguments.seed, arguments.seed + arguments.problems):
        with tempfile.TemporaryDirectory() as folder:
            lab, chance = Lab(Path(folder), seed, arguments.family, arguments.boolfit), random.Random(seed)
            designed.append(lab.course(arguments.rounds, None))
            courses = [lab.course(arguments.rounds, chance) for _ in range(arguments.draws)]
            drawn.append([round(mean(sizes), 6) for sizes in zip(*courses, strict=True)])
    print("| Experiments added | Designed | Random | Designed is smaller | Equal | Larger |")
    print("|---:|---:|---:|---:|---:|---:|")
    for added in range(arguments.rounds + 1):
        ours, theirs = [sizes[added] for sizes in designed], [sizes[added] for sizes in drawn]
        signs = [(a > b) - (a < b) for a, b in zip(ours, theirs, strict=True)]
        counts = " | ".join(str(signs.count(sign)) for sign in (-1, 0, 1))
        print(f"| {added} | {mean(ours):,.0f} | {mean(theirs):,.0f} | {counts} |")


if __name__ == "__main__":
    main()
