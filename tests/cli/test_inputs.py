"""Files as users have them, each standing for a kind that is easily misread."""

import shutil
from pathlib import Path

from harness import CommandTest

FILES = ("pkn.sif", "data.csv")


class InputTest(CommandTest):
    def take(self, name):
        shutil.copytree(Path(__file__).parent / "awkward" / name, self.folder, dirs_exist_ok=True)

    def printed(self, *arguments):
        return self.boolfit(*arguments).stdout

    def fitted(self, *options):
        """The weight and the networks."""
        record = self.record("identify", *FILES, "out.csv", *options)
        return record["weight"], self.networks("out.csv")

    def variables(self, *arguments):
        rows = self.printed("reconstruct", *arguments, "--effort", 0.01).splitlines()[1:]
        return {name for row in rows for name in row.split("\t")[:2]}


class PriorKnowledge(InputTest):
    def test_weights_are_no_nodes(self):
        self.take("sif-weight-column")
        self.assertIn("PKN: 3 nodes, 2 edges", self.printed("check", "pkn.sif", "EMPTY"))

    def test_a_source_may_be_a_gate(self):
        self.take("sif-plus-in-name")
        self.assertEqual(self.fitted(), (0, [{"ras<-lig", "raf<-ras"}]))

    def test_omnipath_signs(self):
        self.take("edge-table-omnipath")
        self.write("data.csv", "TR:lig,DA:ALL,DV:kin\n0,0,1\n0,10,1\n1,10,0\n")
        self.boolfit("identify", "pkn.tsv", "data.csv", "out.csv")
        self.assertEqual(self.networks("out.csv"), [{"rec<-lig", "kin<-!rec"}])

    def test_a_node_may_stand_for_a_drug(self):
        self.take("inhibitor-name-roundtrip")
        self.assertEqual(self.fitted(), (0, [{"p<-!DRUGi"}]))

    def test_a_rule_too_large_to_convert(self):
        self.take("large-rule-as-pkn")
        self.assertIn("PKN: 40 nodes, 39 edges", self.printed("check", "model.bnet", "EMPTY"))


class Data(InputTest):
    def test_a_short_row(self):
        self.take("dropped-cell")
        self.assert_refused("data.csv:3: 3 cells", "identify", *FILES, "out.csv")

    def test_log_ratios(self):
        self.take("fold-from-zero")
        for options in ((), ("--normalize", "fold")):
            self.assert_refused("--normalize log-ratio", "identify", *FILES, *options)
        self.assertEqual(self.fitted("--normalize", "log-ratio"), (0, [{"r<-!lig"}]))

    def test_intensities_of_zero_or_less(self):
        self.take("raw-nonpositive")
        summary = self.printed("check", *FILES, "--normalize", "fold")
        self.assertIn("4 values of 0 or less taken as missing", summary)

    def test_a_value_just_below_the_threshold(self):
        self.take("threshold")
        self.assertEqual(self.fitted("--threshold", 0.9, "--rest", "none"), (0, [set()]))
        # caspo needs a column for a term, even if no network has one.
        self.assertEqual(self.read("out.csv"), "erk<-egf,size\n0,0\n")
        self.assertEqual(self.fitted("--threshold", 0.89, "--rest", "none"), (0, [{"erk<-egf"}]))

    def test_two_cell_lines(self):
        self.take("two-cell-lines")
        self.assertIn("2 experiments", self.printed("check", *FILES))
        self.assertEqual(self.fitted(), (0, [{"a<-s"}]))

    def test_a_response_below_the_threshold(self):
        self.write("pkn.sif", "egf 1 erk\negf 1 akt\n")
        rows = [f"none,{time},erk,0.05\nnone,{time},akt,0.11" for time in (0, 5, 10)]
        rows += [f"egf,{time},erk,0.3\negf,{time},akt,0.12" for time in (5, 10)]
        self.write("data.csv", "\n".join(["condition,time,protein,value", *rows]))
        summary = self.printed("check", *FILES)
        self.assertIn("(see --normalize range):\n  erk, from 0.05 to 0.3\nMeasurements", summary)
        self.assertEqual(self.fitted("--normalize", "range"), (0, [{"erk<-egf"}]))

    def test_an_inhibitor_explains_a_fall_under_the_rest_rules(self):
        self.write("pkn.sif", "egf\nsrc 1 fak\n")
        self.write("data.csv", "TR:egf,TR:srci,DA:ALL,DV:fak\n0,0,0,1\n1,0,10,1\n0,1,10,0\n")
        self.assertIn("none that the PKN alone shows", self.printed("check", *FILES))
        self.assertEqual(self.fitted()[0], 0)
        self.assertIn("the weight is at least 50", self.printed("check", *FILES, "--rest", "none"))
        self.assertEqual(self.fitted("--rest", "none")[0], 50)


class Series(InputTest):
    def test_genes_in_rows(self):
        self.take("genes-in-rows")
        self.assertEqual(self.variables("series.csv"), {f"g{i}" for i in range(12)})
        self.write("series.csv", self.read("series.csv") + "Total" + ",60" * 10 + "\n")
        self.assert_refused("series.csv:14: 'Total' seems to sum up", "reconstruct", "series.csv")

    def test_other_names_for_time(self):
        self.take("time-column-unrecognised")
        for name in ("PseudoTime", "ZT", "hpi"):
            renamed = self.write("renamed.csv", self.read("series.csv").replace("PseudoTime", name))
            self.assertEqual(self.variables(renamed), {"g1", "g2", "g3", "g4"})

    def test_columns_of_text(self):
        self.take("long-table-factors")
        self.assertEqual(self.variables("series.csv"), {"p", "q"})


class Models(InputTest):
    def rules(self, name):
        self.take(name)
        return self.printed("convert", "model.sbml", "-", "--to", "bnet").splitlines()[1:]

    def test_sbml(self):
        self.assertEqual(self.rules("sbml-level-2"), ["a, 1", "b, a"])
        self.assertEqual(self.rules("sbml-implies"), ["a, a", "b, !a | b"])
        self.assertEqual(self.rules("sbml-unused-maxlevel"), ["b, !a", "a, a"])

    def test_formats_that_are_not_read(self):
        for name, model, tool in (
            ("maboss-bnd", "model.bnd", "MaBoSS"),
            ("aeon-model", "model.aeon", "AEON"),
        ):
            self.take(name)
            for message in (tool, "SBML-qual"):
                self.assert_refused(message, "convert", model, "out.bnet")
