"""The public case studies, whose data cannot be shipped: see docs/testing.md."""

import subprocess
import sys
import unittest

from harness import BOOLFIT, ROOT

CHECKER = ROOT.parent / "shared/tools/check_cases.py"


@unittest.skipUnless(CHECKER.exists(), "../shared, with the public data and its known answers, is not there")
class KnownAnswers(unittest.TestCase):
    def test_every_case_but_the_open_ones(self):
        command = [sys.executable, CHECKER, BOOLFIT, "--match", "^(?!open)"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
