"""Runs at full length, which takes an optimised build."""

import re
import subprocess
import sys
import unittest

from harness import BOOLFIT, ROOT, CommandTest

PUBLIC = ROOT.parent / "shared/data/reconstruction"


class Example(CommandTest):
    def test_the_documented_way_from_series_to_logic(self):
        page = (ROOT / "docs/reconstruct.md").read_text().replace("\\\n", " ")
        commands = re.findall(r"^    boolfit (.*)$", page.split("## From series to logic")[1], re.MULTILINE)
        self.assertEqual(len(commands), 3)
        for command in commands:
            self.boolfit(*(ROOT / word if word.startswith("datasets/") else word for word in command.split()))
        networks = self.networks("networks.csv")
        # Sampling differs a little between processors, so this asks for less than the page reports.
        for term in ("ras<-egf", "akt<-pi3k", "s6k<-mtor", "ikk<-tnf", "nfkb<-ikk"):
            self.assertTrue(all(term in network for network in networks), term)
        self.assertTrue(any({"mtor<-akt", "mtor<-erk", "gsk3<-!akt"} <= network for network in networks))


@unittest.skipUnless(PUBLIC.is_dir(), "the public series are not beside the project")
class PublicSeries(CommandTest):
    def test_lasso(self):
        script = ROOT / "benchmarks/reconstruction/accuracy.py"
        table = subprocess.check_output(
            [sys.executable, script, "--boolfit", BOOLFIT, "--data", PUBLIC, "--method", "lasso"], text=True
        )
        figures = [float(figure) for pair in re.findall(r"([\d.]+) / ([\d.]+)", table) for figure in pair]
        for figure, least in zip(figures, (0.75, 0.74, 0.80, 0.64, 0.72, 0.25), strict=True):
            self.assertGreaterEqual(figure, least, table)

    def summary(self, series, truth, *options):
        done = self.boolfit(
            "reconstruct", PUBLIC / series, "--truth", PUBLIC / truth, "-o", "e.tsv", *options
        )
        found = re.search(r"selected (\d+)\nAUROC ([\d.]+), average precision ([\d.]+)", done.stdout)
        return [float(figure) for figure in found.groups()]

    def test_default_on_100_genes(self):
        files = (f"dream4/insilico_size100_1_{kind}.tsv" for kind in ("timeseries", "goldstandard"))
        _, auroc, precision = self.summary(*files, "--series-length", 21, "--perturbed-for", 10)
        self.assertGreater(auroc, 0.88)
        self.assertGreater(precision, 0.55)

    def test_default_stays_sparse_without_noise(self):
        files = ("millar10/millar10_clean.csv", "millar10/millar10_truth.tsv")
        selected, auroc, _ = self.summary(*files, "--inputs", "light")
        self.assertLess(selected, 40)
        self.assertGreater(auroc, 0.78)
