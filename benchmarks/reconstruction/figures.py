#!/usr/bin/env python3
"""Prints the figures of `boolfit reconstruct` on screens, and on its stability and speed. Needs numpy.

`screens` and `speed` simulate their data. The other parts read a folder with data/reconstruction, data/lab
and the scoring scripts in tools/, none of which is distributed with boolfit.
"""

import argparse
import csv
import json
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, mean

import signalling
import simulate
from accuracy import PERTURBED, public_suites

Word = str | int | Path
SEEDS = range(3)
IN_SILICO_DRUGS = ["INH1=AB12", "INH2=AB5", "INH3=AB8"]


def output(*command: Word) -> str:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


def renames(drugs: list[str]) -> list[str]:
    return [word for drug in drugs for word in ("--rename", drug)]


def read_table(path: Path) -> list[list[str]]:
    return list(csv.reader(path.read_text().splitlines(), delimiter="," if path.suffix == ".csv" else "\t"))


def spread(figures: list[float]) -> str:
    return f"{mean(figures):.3f} ({min(figures):.3f} to {max(figures):.3f})"


@dataclass
class Bench:
    boolfit: Path
    shared: Path
    threads: int
    scratch: Path

    def run(self, *words: Word) -> str:
        return output(self.boolfit, *words, "--threads", self.threads)

    def rank(self, series: Path, *options: Word) -> Path:
        self.run("reconstruct", series, "--quiet", "--output", self.scratch / "edges.tsv", *options)
        return self.scratch / "edges.tsv"

    def auroc(self, series: Path, truth: Path, *options: Word) -> float:
        summary = self.run("reconstruct", series, "--output", "/dev/null", "--truth", truth, *options)
        return float(re.findall(r"AUROC ([\d.]+)", summary)[0])

    def tool(self, name: str, *files: Path) -> float:
        return float(re.findall(r"\d\.\d+", output(sys.executable, self.shared / "tools" / name, *files))[0])

    def shuffled(self, prior: Path, seed: int) -> Path:
        """The same graph, with its names drawn anew."""
        header, *rows = read_table(prior)
        names = sorted({name for row in rows for name in row[:2]})
        new = dict(zip(names, random.Random(seed).sample(names, len(names)), strict=True))
        path = self.scratch / "shuffled.tsv"
        signalling.write_table(path, [header, *([new[a], new[b], weight] for a, b, weight in rows)])
        return path

    def screens(self) -> None:
        """On seeds that played no part in choosing the settings."""
        folder = self.scratch / "screen"
        for name, design in signalling.DESIGNS.items():
            rows = []
            for seed in range(1000, 1010):
                drugs = signalling.write_study(folder, design, seed)[: signalling.DRUGS]
                prior = folder / "prior.tsv"
                ways: dict[str, list[Word]] = {
                    "data alone": [],
                    "drugs named": [*renames(drugs)],
                    "prior": ["--prior", prior],
                    "shuffled prior": ["--prior", self.shuffled(prior, seed)],
                }
                rows.append(
                    [self.auroc(folder / "data.csv", folder / "truth.tsv", *way) for way in ways.values()]
                )
            for way, figures in zip(ways, zip(*rows, strict=True), strict=True):
                print(f"simulated {name}, {way}: {mean(figures):.3f}")

    def insilico(self) -> None:
        folder = self.shared / "data/reconstruction/hpn-insilico"
        ways: dict[str, list[str]] = {"data alone": [], "drugs named": IN_SILICO_DRUGS}
        for way, drugs in ways.items():
            rankings = (self.rank(folder / "data.csv", *renames(drugs), "--seed", seed) for seed in SEEDS)
            figures = [self.tool("score_edges.py", ranking, folder / "truth.tsv") for ranking in rankings]
            print(f"hpn-insilico, {way}: {figures[0]:.3f}; over seeds {spread(figures)}")
        signalling.write_table(
            self.scratch / "turned.csv", [row[::-1] for row in read_table(folder / "data.csv")]
        )
        straight, turned = (
            self.rank(path / name).read_text()
            for path, name in ((folder, "data.csv"), (self.scratch, "turned.csv"))
        )
        print("hpn-insilico, columns reversed:", "the same file" if straight == turned else "ANOTHER FILE")

    def real(self) -> None:
        for folder in sorted((self.shared / "data/reconstruction/hpn-real").iterdir()):
            prior = folder / "prior.tsv"

            def score(*options: Word, folder: Path = folder) -> float:
                ranking = self.rank(folder / "data.csv", *options)
                return self.tool("score_descendants.py", folder / "descendants.tsv", ranking)

            alone = self.tool("score_descendants.py", folder / "descendants.tsv", prior)
            print(f"{folder.name}, prior alone: {alone:.3f}")
            for way, figures in (
                ("data alone", [score("--seed", seed) for seed in SEEDS]),
                ("with the prior", [score("--prior", prior, "--seed", seed) for seed in SEEDS]),
            ):
                print(f"{folder.name}, {way}: {figures[0]:.3f}; over seeds {spread(figures)}")
            print(
                f"{folder.name}, shuffled priors:",
                spread([score("--prior", self.shuffled(prior, seed)) for seed in range(5)]),
            )

    def genes(self) -> None:
        for name, options, files in public_suites(self.shared / "data/reconstruction"):
            start = processor_time()
            table = [[self.auroc(*pair, *options, "--seed", seed) for pair in files] for seed in SEEDS]
            seconds = (processor_time() - start) / len(table) / len(files)
            widest = max(max(column) - min(column) for column in zip(*table, strict=True))
            print(
                f"{name}: {mean(table[0]):.3f}; over seeds {spread([mean(row) for row in table])}, "
                f"one file by up to {widest:.3f}; {seconds:.2f} s of processor time each"
            )

    def logic_edges(self) -> None:
        """On Boolean pathways with continuous kinetics, at seeds that played no part in the settings."""
        sys.path.append(str(self.shared / "tools"))
        make: Callable[..., None] = __import__("make_lab").make
        folder, figures = self.scratch / "lab", []
        for seed in range(1000, 1024):
            make(
                folder, ("15", "15", "20p", "30")[seed % 4], seed, "ode", 24, 0.15 if seed % 3 == 0 else 0.05
            )
            terms = (term.split("<-") for term in read_table(folder / "truth.csv")[0])
            edges = [[name.lstrip("!"), target] for target, names in terms for name in names.split("+")]
            signalling.write_table(folder / "truth.tsv", [*edges])
            figures.append(self.auroc(folder / "data.csv", folder / "truth.tsv"))
        print(f"simulated logic: {spread(figures)}")

    def logic(self) -> None:
        sys.path.append(str(self.shared / "tools"))
        baseline: Callable[[Path], float] = __import__("score_forecast").baseline
        pkn, data, networks = (self.scratch / name for name in ("pkn.sif", "data.csv", "networks.csv"))
        ratios = []
        for folder in sorted((self.shared / "data/lab").glob("r[13][50]-*")):
            self.rank(folder / "data.csv", "--pkn", pkn, "--midas", data)
            self.run("identify", pkn, data, networks)
            forecast = json.loads(
                self.run("predict", pkn, data, networks, "--test", folder / "test.csv", "--json")
            )
            ratios.append(forecast["rmse"]["forecast"] / baseline(folder))
            print(f"{folder.name}: {ratios[-1]:.3f} times the best baseline's error")
        print(f"from series to logic, geometric mean: {geometric_mean(ratios):.3f}")

    def speed(self) -> None:
        simulate.gene_network(0, 1000, 24).write(self.scratch)
        start, used = time.perf_counter(), processor_time()
        auroc = self.auroc(self.scratch / "series.csv", self.scratch / "truth.tsv", *PERTURBED)
        print(
            f"1,000 genes by 504 samples: {time.perf_counter() - start:.1f} s on {self.threads} threads, "
            f"{processor_time() - used:.1f} s of processor time, AUROC {auroc:.3f}"
        )


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parts = {
        part.__name__: part
        for part in (
            Bench.screens,
            Bench.insilico,
            Bench.real,
            Bench.genes,
            Bench.logic_edges,
            Bench.logic,
            Bench.speed,
        )
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=list(parts), help="default: all")
    parser.add_argument("--boolfit", type=Path, default=Path("build/boolfit"))
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--threads", type=int, default=2)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in given.parts or parts:
            parts[part](Bench(given.boolfit, given.shared, given.threads, Path(scratch)))


if __name__ == "__main__":
    main()
