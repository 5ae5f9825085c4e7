#!/usr/bin/env python3
"""Measure what the Python package adds to the library: a call, a large table, and two threads.

    python benchmarks/python_calls.py build/benchmarks/library_calls

It needs the package installed, two idle cores, and a build with -DBOOLFIT_BENCHMARKS=ON.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Literal

import boolfit
import pandas as pd

DATASETS = Path(__file__).resolve().parents[1] / "datasets"
SECONDS_A_CASE = 4
Rest = Literal["both", "none"]
CASES: list[tuple[str, Rest]] = [("and-gate", "both"), ("growth-factor", "both"), ("planted", "none")]


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def files(name: str) -> tuple[Path, Path]:
    return DATASETS / name / "pkn.sif", DATASETS / name / "data.csv"


def compare_calls(program: str, name: str, rest: Rest) -> None:
    """The three take turns, so that a change in the machine's speed meets all of them."""
    pkn, data = files(name)
    from_paths = partial(boolfit.identify, pkn, data, rest=rest, threads=1, quiet=True)
    from_table = partial(boolfit.identify, pkn, pd.read_csv(data), rest=rest, threads=1, quiet=True)
    expected = len(from_paths().networks)
    rounds: list[tuple[float, float, float]] = []
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as library:
        assert library.stdin and library.stdout
        end = time.monotonic() + SECONDS_A_CASE
        while len(rounds) < 9 or time.monotonic() < end:
            print(f'"{pkn}" "{data}" {rest}', file=library.stdin, flush=True)
            seconds, listed = library.stdout.readline().split()
            assert int(listed) == expected
            rounds.append((float(seconds), timed(from_paths), timed(from_table)))
    own, paths, table = (1000 * statistics.median(column) for column in zip(*rounds, strict=True))
    print(
        f"{name}: library {own:.2f} ms; Python adds {paths - own:.2f} ms ({paths / own - 1:+.1%}), "
        f"or {table - own:.2f} ms from a table; medians of {len(rounds)}"
    )


def time_tables(folder: Path, readouts: int = 30) -> None:
    """Each readout may follow any of seven terms, so the list is cut at 100,000."""
    names = [f"r{i}" for i in range(readouts)]
    pkn = folder / "fan.sif"
    pkn.write_text("".join(f"{stimulus} 1 {name}\n" for name in names for stimulus in "abc"))
    data = pd.DataFrame({"condition": "a+b+c", "time": [0, 5]} | {name: [0, 1] for name in names})
    start = time.perf_counter()
    networks = boolfit.identify(pkn, data, rest="none", threads=1, quiet=True).networks
    search = time.perf_counter() - start
    formulas, terms = timed(lambda: networks.table), timed(lambda: networks.terms)
    print(
        f"{len(networks)} networks of {readouts} functions: the call {search:.3f} s, "
        f"the table of formulas {formulas:.3f} s, that of terms {terms:.3f} s"
    )


def time_threads() -> None:
    call = partial(boolfit.identify, *files("planted"), rest="none", threads=1, quiet=True)
    with ThreadPoolExecutor(2) as pool:
        rounds = [(timed(call), timed(lambda: list(pool.map(lambda _: call(), range(2))))) for _ in range(3)]
    one, two = map(statistics.median, zip(*rounds, strict=True))
    print(f"planted: one call {one:.3f} s; two on two threads {two:.3f} s, {two / one:.2f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("library_calls", help="the program built from library_calls.cpp")
    program = parser.parse_args().library_calls
    for name, rest in CASES:
        compare_calls(program, name, rest)
    with tempfile.TemporaryDirectory() as folder:
        time_tables(Path(folder))
    time_threads()


if __name__ == "__main__":
    main()
