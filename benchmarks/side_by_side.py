#!/usr/bin/env python3
"""Time boolfit beside another program on every problem in a folder, and compare their networks.

    benchmarks/side_by_side.py caspots/datasets --peer 'caspots identify {pkn} {data} {output}'

A problem is a SIF file and a MIDAS file in the same folder. Times are of the whole process. A peer that
runs past --timeout counts as that long, so its speed-up is a lower bound. If the peer writes caspo's CSV to
{output}, the lists are compared, and any difference or failure makes the exit status 1.
"""

import argparse
import csv
import os
import re
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

Network = frozenset[tuple[str, frozenset[str]]]
REPEAT_BELOW_SECONDS = 1.0


@dataclass
class Run:
    seconds: float
    timed_out: bool
    error: str


def problems(folder: Path) -> Iterator[tuple[Path, Path]]:
    for pkn in sorted(folder.rglob("*.sif")):
        for data in sorted(pkn.parent.glob("*.csv")):
            with data.open("rb") as file:
                if b"DV:" in file.read(1 << 16):
                    yield pkn, data


def run_once(command: list[str], timeout: float) -> Run:
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors, start_new_session=True)
        # wait(timeout) polls, which would blur the times of short runs.
        timer = threading.Timer(timeout, os.killpg, (process.pid, signal.SIGKILL))
        timer.start()
        try:
            status = process.wait()
        except KeyboardInterrupt:
            os.killpg(process.pid, signal.SIGKILL)
            raise
        finally:
            seconds = time.perf_counter() - start
            timer.cancel()
        if seconds >= timeout:
            return Run(timeout, True, "")
        errors.seek(0)
        return Run(seconds, False, f"exit status {status}: {errors.read().strip()[-200:]}" if status else "")


def run(command: list[str], timeout: float, repeats: int) -> Run:
    first = run_once(command, timeout)
    if not first.error and not first.timed_out and first.seconds < REPEAT_BELOW_SECONDS:
        first.seconds = statistics.median(
            [first.seconds, *(run_once(command, timeout).seconds for _ in range(repeats - 1))]
        )
    return first


def read_networks(path: Path) -> set[Network]:
    with path.open(newline="") as file:
        header, *rows = csv.reader(file)
    columns = [(i, name.split("<-")) for i, name in enumerate(header) if "<-" in name]
    terms = [(i, (target, frozenset(literals.split("+")))) for i, (target, literals) in columns]
    return {frozenset(term for i, term in terms if row[i] == "1") for row in rows}


def compare(args: argparse.Namespace, pkn: Path, data: Path, scratch: Path) -> tuple[str, float | None]:
    """Return the problem's line of the table, and the speed-up if nothing went wrong."""
    our_file, their_file = scratch / "boolfit.csv", scratch / "peer.csv"
    command = [
        args.boolfit,
        "identify",
        str(pkn),
        str(data),
        str(our_file),
        "--quiet",
        *shlex.split(args.options),
    ]
    ours = run(command, args.timeout, args.repeats)
    if ours.error or ours.timed_out:
        return f"boolfit failed: {ours.error or 'timed out'}", None
    peer = shlex.split(args.peer)
    for field, path in (("{pkn}", pkn), ("{data}", data), ("{output}", their_file)):
        peer = [word.replace(field, str(path)) for word in peer]
    theirs = run(peer, args.timeout, args.repeats)
    if theirs.error:
        return f"the peer failed: {theirs.error}", None

    speed_up = theirs.seconds / ours.seconds
    line = f"{ours.seconds:9.4f} {theirs.seconds:9.3f} {'>' if theirs.timed_out else ' '}{speed_up:8.1f}x  "
    if theirs.timed_out or not their_file.exists():
        return line + "not compared", speed_up
    our_networks, their_networks = read_networks(our_file), read_networks(their_file)
    if our_networks != their_networks:
        return line + f"DIFFERENT: {len(our_networks)} against {len(their_networks)}", None
    return line + f"the same {len(our_networks)}", speed_up


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--peer", required=True, help="its command line, with {pkn}, {data} and optionally {output}"
    )
    parser.add_argument("--boolfit", default=str(Path(__file__).resolve().parents[1] / "build/boolfit"))
    parser.add_argument(
        "--options",
        default="--rest none --semantics permissive --threads 1 --limit 0",
        help="for boolfit identify (%(default)s)",
    )
    parser.add_argument("--match", default="", help="a regular expression that a problem's name must contain")
    parser.add_argument("--timeout", type=float, default=300, help="seconds for each run (%(default)s)")
    parser.add_argument(
        "--repeats", type=int, default=5, help="a run under a second is the median of this many"
    )
    args = parser.parse_args()

    named = {
        f"{pkn.relative_to(args.folder)} {data.name}": (pkn, data) for pkn, data in problems(args.folder)
    }
    chosen = {name: files for name, files in named.items() if re.search(args.match, name)}
    if not chosen:
        sys.exit(f"no SIF file with a MIDAS file beside it matches in {args.folder}")
    width = max(map(len, chosen))
    print(f"{'problem':{width}} {'boolfit s':>9} {'peer s':>9} {'speed-up':>10}  networks")
    speed_ups = []
    for name, (pkn, data) in chosen.items():
        with tempfile.TemporaryDirectory() as scratch:
            line, speed_up = compare(args, pkn, data, Path(scratch))
        print(f"{name:{width}} {line}", flush=True)
        if speed_up:
            speed_ups.append(speed_up)
    if speed_ups:
        mean = statistics.geometric_mean(speed_ups)
        least = min(speed_ups)
        print(f"{len(speed_ups)} of {len(chosen)} problems: least {least:.1f}x, geometric mean {mean:.1f}x")
    sys.exit(len(speed_ups) < len(chosen))


if __name__ == "__main__":
    main()
