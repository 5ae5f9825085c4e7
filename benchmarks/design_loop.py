#!/usr/bin/env python3
"""Do experiments from `boolfit design` teach more than random ones?

Each problem starts with four experiments. Four designed ones are added, or four or eight drawn from
the same candidates, and the networks are identified again. They are scored on held-out conditions.
"""

import argparse
import statistics
import tempfile
from pathlib import Path
from typing import Any

from laboratory import Laboratory, cpu_seconds, parser_with_tools, run_json

FIRST_EXPERIMENTS = 4


class Study:
    """A laboratory that has measured every condition, and shows only those asked for."""

    def __init__(self, folder: Path, seed: int, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.lab = Laboratory(arguments.tools, folder, arguments.nodes, seed, FIRST_EXPERIMENTS)
        self.files = [folder / name for name in ("pkn.sif", "seen.csv", "networks.csv")]
        self.cells = self.lab.cells(self.lab.truth)
        self.measured = self.lab.measure(self.cells, self.lab.conditions)

    def run(self, command: str, *options: object) -> Any:
        return run_json(self.arguments.boolfit, command, *self.files, *options, "--threads", 1)[0]

    def behaviour(self, added: list[str]) -> float:
        """Identifies from the first experiments and those added, and scores the networks."""
        self.lab.write(self.files[1], [self.measured[name] for name in self.lab.conditions + added])
        self.run("identify", "--limit", 1000, *self.arguments.identify.split())
        networks = list(self.lab.recovery.read_networks(self.files[2]))
        return float(self.lab.recovery.score(self.lab.folder, networks)["behaviour"])

    def compare(self) -> tuple[float, float, float, float]:
        before = self.behaviour([])
        design = self.run("design", "--set-size", 4)
        candidates = sorted(entry["condition"] for entry in design["ranking"])
        designed = [entry["condition"] for entry in design["set"]]
        drawn = [self.lab.chance.sample(candidates, 8) for _ in range(self.arguments.draws)]
        self.measured |= self.lab.measure(self.cells, sorted(set(designed).union(*drawn)))
        four, eight = (statistics.mean(self.behaviour(one[:count]) for one in drawn) for count in (4, 8))
        return before, self.behaviour(designed), four, eight


def main() -> None:
    parser = parser_with_tools(__doc__)
    parser.add_argument("--problems", type=int, default=20)
    parser.add_argument("--nodes", default="25")
    parser.add_argument("--draws", type=int, default=2, help="random sets for each problem")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--identify", default="", help="options for identify")
    arguments = parser.parse_args()
    print("seed: at first, with 4 designed, with 4 random, with 8 random")
    results = []
    for seed in range(arguments.seed, arguments.seed + arguments.problems):
        with tempfile.TemporaryDirectory() as folder:
            results.append(Study(Path(folder), seed, arguments).compare())
        print(f"{seed}:", *(f"{value:.3f}" for value in results[-1]), flush=True)
    print("mean:", *(f"{statistics.mean(column):.3f}" for column in zip(*results, strict=True)))
    wins = sum(designed > four for _, designed, four, _ in results)
    print(f"Four designed experiments beat four random ones on {wins} of {len(results)} problems.")
    print(f"This took {cpu_seconds(own=True):.0f} CPU s.")


if __name__ == "__main__":
    main()
