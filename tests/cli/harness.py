"""Runs the built program in a scratch folder, as a user would."""

import csv
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BOOLFIT = str(Path(os.environ.get("BOOLFIT", ROOT / "build/boolfit")).resolve())
STOPPED = 3

# The problems below are the paper's, which has no rest rules.
PAPER = ("--rest", "none")
TOY = ("pkn.sif", "two-series.csv", *PAPER)
TOY_WITH_ERROR = ("pkn.sif", "one-error.csv", *PAPER)


class CommandTest(unittest.TestCase):
    """The folder starts with the toy's files in it."""

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        shutil.copytree(ROOT / "datasets/toy", self.folder, dirs_exist_ok=True)

    def boolfit(self, *arguments, status=0):
        command = [BOOLFIT, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=120, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def record(self, *arguments, status=0):
        return json.loads(self.boolfit(*arguments, "--json", status=status).stdout)

    def assert_fields(self, record, **expected):
        self.assertEqual({name: record[name] for name in expected}, expected)

    def assert_refused(self, message, *arguments, status=1):
        """The command fails with that message, and leaves every file as it was."""
        before = self.snapshot()
        self.assertIn(message, self.boolfit(*arguments, status=status).stderr)
        self.assertEqual(self.snapshot(), before)

    def snapshot(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return name

    def read(self, name):
        return (self.folder / name).read_text()

    def rows(self, name):
        return list(csv.DictReader(self.read(name).splitlines()))

    def networks(self, name):
        return [
            {term for term, cell in row.items() if "<-" in term and cell == "1"} for row in self.rows(name)
        ]

    def dataset(self, name):
        """The PKN and the data of a bundled example."""
        shutil.copytree(ROOT / "datasets" / name, self.folder / name)
        return f"{name}/pkn.sif", f"{name}/data.csv"

    def three_nodes(self):
        """Section 2.3 of the paper: its false positive, a true positive, and the empty network."""
        terms = "x1<-x1,x1<-!x2+x3,x2<-!x1+!x3,x3<-x3,x3<-!x1+x2,x1<-x2"
        return (
            *PAPER,
            self.write(
                "three.sif", "x1 1 x1\nx2 -1 x1\nx3 1 x1\nx1 -1 x2\nx3 -1 x2\nx3 1 x3\nx1 -1 x3\nx2 1 x3\n"
            ),
            self.write("three.csv", "DA:ALL,DV:x1,DV:x2,DV:x3\n0,0.1,0,0.2\n10,0.8,0.9,1\n"),
            self.write("given.csv", f"{terms}\n1,1,1,1,1,0\n0,0,1,1,1,1\n0,0,0,0,0,0\n"),
        )

    def independent_choices(self, readouts):
        """Each readout needs one of the seven terms over three stimuli: 7^readouts minimal networks."""
        names = [f"r{i}" for i in range(readouts)]
        header = "TR:a,TR:b,TR:c,DA:ALL," + ",".join(f"DV:{name}" for name in names)
        return (
            self.write("fan.sif", "".join(f"{stimulus} 1 {name}\n" for name in names for stimulus in "abc")),
            self.write("fan.csv", f"{header}\n1,1,1,0{',0' * readouts}\n1,1,1,5{',1' * readouts}\n"),
            *PAPER,
        )
