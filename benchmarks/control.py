#!/usr/bin/env python3
"""Times `boolfit control` on all sets of three: on a MAPK model, and on 1,000 networks of 65 nodes."""

import argparse
import tempfile
from pathlib import Path

from generate import BOOLFIT, Shape, generate
from laboratory import cpu_seconds, read_rows, run_json

MAPK_QUESTIONS = [
    ("v_Apoptosis=1,v_Proliferation=0", "v_EGFR_stimulus"),
    ("v_Proliferation=0", "v_EGFR_stimulus"),
    ("v_Proliferation=1", "v_FGFR3_stimulus"),
    ("v_Apoptosis=0,v_Growth_Arrest=0", "v_DNA_damage"),
]


def control(boolfit: Path, files: list[Path], goal: str, condition: str) -> None:
    found, seconds = run_json(boolfit, "control", *files, "--goal", goal, "--condition", condition)
    print(f"{goal} under {condition}, networks: {found['used']}")
    sets = f"{found['tried']} sets tried, {found['undecided']} undecided, {len(found['sets'])} listed"
    print(f"   {sets}, {seconds:.1f} CPU s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="070_mapk-cancer-cell-fate.bnet")
    parser.add_argument("--boolfit", type=Path, default=BOOLFIT)
    arguments = parser.parse_args()
    for goal, condition in MAPK_QUESTIONS:
        control(arguments.boolfit, [arguments.model], goal, condition)
    with tempfile.TemporaryDirectory() as folder:
        generate(Shape(nodes=65, seed=5), Path(folder), arguments.boolfit)
        files = [Path(folder, name) for name in ("pkn.sif", "data.csv", "networks.csv")]
        run_json(arguments.boolfit, "identify", *files, "--rest=none", "--sample=1000", "--time-limit=2")
        readouts = [name[3:] for name in read_rows(files[1])[0] if name.startswith("DV:")]
        for count in (3, 12):
            control(arguments.boolfit, files, ",".join(f"{name}=0" for name in readouts[-count:]), "n0+n1")
    print(f"This took {cpu_seconds(own=True):.0f} CPU s.")


if __name__ == "__main__":
    main()
