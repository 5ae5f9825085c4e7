#!/usr/bin/env python3
"""Print Tables 1 and 2 of Ostrowski et al. 2016 as Markdown, completed with the exact answers.

git clone https://github.com/bioasp/caspots
scripts/paper_tables.py caspots/datasets
"""

import argparse
import json
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Record = dict[str, Any]
STOPPED = 3
# The name, PKN and data of each case study's three rows. Those of A are three PKNs' first data sets.
CASE_STUDIES = [
    ("A.{}-1", "benchmarks-A/{0}/pkn{0}_cmpr.sif", "benchmarks-A/{0}/data{0}_cmpr_bn_1.csv"),
    ("B.1-{}", "benchmarks-B.1/pkn1_cmpr.sif", "benchmarks-B.1/data1_cmpr_bn_{}.csv"),
    ("B.2-{}", "benchmarks-B.2/pkn.sif", "benchmarks-B.2/data{}.csv"),
    ("B.3-{}", "benchmarks-B.3/pkn.sif", "benchmarks-B.3/data{}.csv"),
    ("C-{}", "benchmarks-C/pkn.sif", "benchmarks-C/data{}.csv"),
]


@dataclass
class Entry:
    """One problem's answer by the paper's two stages, and its exact answer."""

    staged: Record
    exact: Record

    def rate(self) -> str:
        checked = self.staged.get("checked")
        if not checked:
            return "?"
        sign = "≥" if self.staged["undecided"] else ""
        return f"{sign}{round(100 * self.staged['true_positive_rate'], 1):g}%"

    def permissive_count(self) -> str:
        return count(self.staged, self.staged.get("checked", 0))

    def exact_count(self) -> str:
        return count(self.exact, self.exact["count"])


def count(record: Record, listed: int) -> str:
    if record["complete"]:
        return f"{listed:,}"
    return f"≥{listed:,}" if record["optimal"] else "?"


def weight(record: Record) -> str:
    return str(record["weight"]) if record["optimal"] else f"≥{record['bound']}"


def solve(args: argparse.Namespace, pkn: Path, data: Path, family: str) -> Entry:
    def identify(*options: str) -> Record:
        limits = ["--threads", str(args.threads), "--time-limit", str(args.time_limit)]
        command = [
            args.boolfit,
            "identify",
            pkn,
            data,
            "--rest",
            "none",
            "--family",
            family,
            "--json",
            "--quiet",
            *limits,
            *options,
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode not in (0, STOPPED):
            raise SystemExit(done.stderr.strip())
        record: Record = json.loads(done.stdout)
        return record

    return Entry(identify("--true-positives"), identify())


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print_row("---", *["--:"] * (len(cells) - 1))


def table_1(args: argparse.Namespace) -> None:
    print_header("data", "family", "permissive", "true positives", "exact", "least size", "seconds")
    for patterns in CASE_STUDIES:
        for number in (1, 2, 3):
            name, pkn, data = (pattern.format(number) for pattern in patterns)
            for family in ("mincard", "subset"):
                entry = solve(args, args.datasets / pkn, args.datasets / data, family)
                size = entry.exact["size"] if family == "mincard" and entry.exact["optimal"] else ""
                counts = (entry.permissive_count(), entry.rate(), entry.exact_count())
                print_row(name, family, *counts, size, f"{entry.exact['seconds']:.2f}")


def table_2_cell(entry: Entry) -> str:
    """Weight, count and rate by the paper's method; then, where they differ, the exact weight and count."""
    text = f"{weight(entry.staged)} / {entry.permissive_count()} / {entry.rate()}"
    if (weight(entry.staged), entry.permissive_count()) != (weight(entry.exact), entry.exact_count()):
        text += f" → **{weight(entry.exact)} / {entry.exact_count()}**"
    if entry.exact["optimal"] and entry.exact["weight"]:
        text += f" (Δ {entry.exact['rmse'] - entry.exact['least_rmse']:.3f})"
    return text


def table_2(args: argparse.Namespace) -> None:
    print_header("data", "whole PKN", "one edge deleted", "two edges deleted")
    for pkn in range(1, 11):
        folder = args.datasets / "benchmarks-A" / str(pkn)
        for number in (1, 2, 3):
            data = folder / f"data{pkn}_cmpr_bn_{number}.csv"
            entries = [
                solve(args, folder / f"pkn{pkn}_cmpr{cut}.sif", data, "subset")
                for cut in ("", "_del1", "_del2")
            ]
            print_row(f"A.{pkn}-{number}", *map(table_2_cell, entries))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("datasets", type=Path, help="the folder that holds benchmarks-A and the others")
    parser.add_argument("--boolfit", type=Path, default=Path(__file__).resolve().parents[1] / "build/boolfit")
    parser.add_argument("--table", type=int, choices=(1, 2), help="only this one")
    parser.add_argument("--threads", type=int, default=0, help="0: all cores")
    parser.add_argument("--time-limit", type=float, default=120, help="seconds for each run")
    args = parser.parse_args()
    for number, table in ((1, table_1), (2, table_2)):
        if args.table in (None, number):
            start = time.perf_counter()
            print(f"Table {number}\n")
            table(args)
            print(f"\n{time.perf_counter() - start:.1f} s in all\n")


if __name__ == "__main__":
    main()
