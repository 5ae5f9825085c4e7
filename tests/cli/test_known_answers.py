"""The public case studies, whose data cannot be shipped: see docs/testing.md."""

import subprocess
import sys
import unittest

from harness import BOOLFIT, ROOT

SHARED = ROOT.parent / "shared"
CHECKER = SHARED / "tools/check_cases.py"


@unittest.skipUnless(CHECKER.exists(), "../shared, with the public data and its known answers, is not there")
class KnownAnswers(unittest.TestCase):
    def check(self, table):
        command = [sys.executable, CHECKER, BOOLFIT, "--cases", SHARED / table, "--match", "^(?!open)"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_the_papers_problem_but_for_the_open_cases(self):
        self.check("cases.tsv")

    def test_the_rest_rules(self):
        self.check("cases-rest.tsv")
