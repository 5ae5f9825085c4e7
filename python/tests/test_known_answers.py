"""Python and the command on the public case studies, whose data cannot be shipped: see docs/testing.md."""

import csv
import io
import re
from pathlib import Path

import boolfit
import pytest
from problems import ROOT, answer, command_answer

SHARED = ROOT.parent / "shared"


def keywords(options):
    """`--rest none --count` as rest="none", count=True."""
    pairs = re.findall(r"--(no-)?(\S+)(?: (?!--)(\S+))?", options)
    return {name.replace("-", "_"): value or not negated for negated, name, value in pairs}


@pytest.mark.parametrize("table", ["cases.tsv", "cases-rest.tsv"])
def test_records_and_lists_are_identical(table):
    if not (SHARED / table).exists():
        pytest.skip("../shared, with the public data and its known answers, is not there")
    cases = list(csv.DictReader((SHARED / table).read_text().splitlines(), delimiter="\t"))
    assert cases
    for case in cases:
        if case["case"].startswith("open"):
            continue
        files = SHARED / "data" / case["pkn"], SHARED / "data" / case["data"]
        options = case["options"] + " --threads 1"
        listed = io.StringIO()
        ours = boolfit.identify(*files, listed, **keywords(options))
        assert answer(ours.record) == command_answer("identify", *files, "list.csv", *options.split()), case
        assert listed.getvalue() == Path("list.csv").read_text(), case
