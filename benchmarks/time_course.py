#!/usr/bin/env python3
"""What does the time course add? Case study A of Ostrowski et al. (2016), as in their section 5.1.

The smallest networks are learned from time 0 and one later point, and from the whole series.
Both families are then scored on the whole series, by their best member.
"""

import argparse
import csv
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from generate import BOOLFIT


def two_points(data: Path, point: int, reduced: Path) -> None:
    with data.open() as file:
        header, *rows = csv.reader(file)
    column = next(i for i, name in enumerate(header) if name.startswith("DA:"))
    times = sorted({float(row[column]) for row in rows})
    kept = [row for row in rows if float(row[column]) in (times[0], times[point - 1])]
    with reduced.open("w", newline="") as file:
        csv.writer(file).writerows([header, *kept])


def learn_and_score(boolfit: Path, pkn: Path, training: Path, data: Path, folder: Path) -> tuple[int, float]:
    """The best weight and RMSE on `data` among the networks learned from `training`."""
    networks, common = folder / "networks.csv", ["--json", "--rest", "none", "--threads", "1"]
    learn: list[str | Path] = [boolfit, "identify", pkn, training, networks, "--family", "mincard", *common]
    subprocess.run(learn, check=True, capture_output=True)
    score: list[str | Path] = [boolfit, "identify", pkn, data, "--networks", networks, *common]
    result = json.loads(subprocess.run(score, check=True, capture_output=True).stdout)
    if not result["optimal"]:
        raise RuntimeError(f"the weight on {data} was left undecided")
    return result["weight"], result["rmse"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="datasets/benchmarks-A of caspots")
    parser.add_argument("--point", type=int, default=6, help="the later time point, counting from 1")
    parser.add_argument("--boolfit", type=Path, default=BOOLFIT)
    arguments = parser.parse_args()
    pairs = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for data in sorted(arguments.folder.glob("*/data*.csv")):
            pkn, reduced = next(data.parent.glob("pkn*_cmpr.sif")), folder / "two-points.csv"
            two_points(data, arguments.point, reduced)
            pairs.append(
                [learn_and_score(arguments.boolfit, pkn, part, data, folder) for part in (reduced, data)]
            )
            print(data.relative_to(arguments.folder), *pairs[-1])
    print(
        "\n| Learned from | Data sets at the least weight | Mean weight | Mean RMSE |\n|---|---:|---:|---:|"
    )
    for side, label in enumerate(["time 0 and one later point", "the whole series"]):
        best = sum(pair[side][0] == pair[1][0] for pair in pairs)
        weight, rmse = (statistics.mean(pair[side][k] for pair in pairs) for k in (0, 1))
        print(f"| {label} | {best} of {len(pairs)} | {weight:.1f} | {rmse:.4f} |")


if __name__ == "__main__":
    main()
