#!/usr/bin/env python3
"""Prints the mean AUROC and average precision of `boolfit reconstruct` on simulated or public series.

Options that are not listed here go to boolfit, such as `--method lasso`.
"""

import argparse
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

Suite = tuple[str, list[str], list[tuple[Path, Path]]]  # Name, options, and pairs of series and truth.

LIGHT = ["--inputs", "light"]
PERTURBED = ["--series-length", "21", "--perturbed-for", "10"]


def public_suites(folder: Path) -> Iterator[Suite]:
    clock = folder / "millar10"
    yield (
        "Millar-10",
        LIGHT,
        [(path, clock / "millar10_truth.tsv") for path in sorted(clock.glob("*_noisy_*"))],
    )
    for size in (10, 100):
        paths = sorted(folder.glob(f"dream4/insilico_size{size}_*_timeseries.tsv"))
        files = [(path, path.with_name(path.name.replace("timeseries", "goldstandard"))) for path in paths]
        yield f"DREAM4 size {size}", PERTURBED, files


def simulated_suites(scratch: Path) -> Iterator[Suite]:
    import simulate  # Only these suites need numpy.

    for name, options, studies in (
        ("clocks", LIGHT, (simulate.clock(seed) for seed in range(1000, 1010))),
        ("10 genes", PERTURBED, (simulate.gene_network(seed, 10, 5) for seed in range(1000, 1010))),
        ("100 genes", PERTURBED, (simulate.gene_network(seed, 100, 10) for seed in range(1000, 1003))),
    ):
        files = []
        for number, study in enumerate(studies):
            folder = scratch / name / str(number)
            study.write(folder)
            files.append((folder / "series.csv", folder / "truth.tsv"))
        yield name, options, files


def measure(command: list[str]) -> tuple[float, float, float]:
    start = time.perf_counter()
    summary = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    [(auroc, precision)] = re.findall(r"AUROC ([\d.]+), average precision ([\d.]+)", summary)
    return float(auroc), float(precision), time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--boolfit", default="build/boolfit")
    parser.add_argument("--data", type=Path, help="a folder with millar10/ and dream4/ (default: simulate)")
    given, passed_on = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name, options, files in (
            public_suites(given.data) if given.data else simulated_suites(Path(scratch))
        ):
            command = [given.boolfit, "reconstruct", "--output", "/dev/null", *options, *passed_on]
            results = [measure([*command, str(series), "--truth", str(truth)]) for series, truth in files]
            auroc, precision, seconds = (mean(column) for column in zip(*results, strict=True))
            print(
                f"{name:16} {auroc:.3f} / {precision:.3f}  {seconds:.2f} s each, {len(files)} files",
                flush=True,
            )


if __name__ == "__main__":
    main()
