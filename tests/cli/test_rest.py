"""The rest rules and the price of size, through every command."""

import json

from harness import PAPER, CommandTest

# A hidden brake, which is on until the ligand comes, holds the readout off.
BRAKE_PKN = "lig -1 brake\nbrake -1 out\n"
BRAKE_DATA = "TR:lig,DA:ALL,DV:out\n0,0,0\n0,10,0\n0,30,0\n1,0,0\n1,10,1\n1,30,1\n"


class RestTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.gate = self.dataset("and-gate")
        self.brake = self.write("brake.sif", BRAKE_PKN), self.write("brake.csv", BRAKE_DATA)
        self.rivals = self.write("rivals.csv", "erk<-egf+tnf,erk<-egf,erk<-!erk\n1,0,0\n0,1,0\n0,0,1\n")

    def test_the_default_finds_the_and_gate(self):
        record = self.record("identify", *self.gate, "out.csv")
        self.assertEqual(self.networks("out.csv"), [{"erk<-egf+tnf"}])
        self.assert_fields(record["options"], rest="both", unapplied_stimuli="off", threshold=None)
        price = record["options"]["size_price"]
        self.assertGreaterEqual(price, 1)
        self.assert_fields(record, weight=0, score=2 * price, bound=2 * price, complete=True)

        record = self.record("identify", *self.gate, "out.csv", *PAPER)
        self.assertIn({"erk<-egf"}, self.networks("out.csv"))
        self.assert_fields(record["options"], rest="none", size_price=0, unapplied_stimuli="free")

    def test_a_measured_condition_is_forecast_as_measured(self):
        self.boolfit("identify", *self.gate, "out.csv")
        rows = self.boolfit("predict", *self.gate, "out.csv", "--conditions", "egf+tnf", "-o", "-").stdout
        self.assertAlmostEqual(float(rows.splitlines()[-1].split(",")[4]), 0.9, delta=0.08)

    def test_the_summary_gives_the_rules_and_their_reasons(self):
        text = self.boolfit("identify", *self.brake).stdout
        for part in ("--rest both", "noise of 0.00", "Score 2", "on at rest: brake."):
            self.assertIn(part, text)
        self.write("brake.csv", BRAKE_DATA.replace("\n1,0,0\n", "\n1,0,1\n"))
        text = self.boolfit("identify", *self.brake).stdout
        self.assertRegex(text, "--rest end.*not taken to start at rest, since")

    def test_the_papers_procedures_have_no_rules(self):
        for command in (("identify", "--true-positives"), ("mse",)):
            self.assert_fields(self.record(*command, *self.gate)["options"], rest="none", size_price=0)
            self.assert_refused("--rest can only be none", *command, *self.gate, "--rest", "end", status=2)

    def test_a_forced_weight_has_no_price_unless_one_is_given(self):
        forced = ("identify", *self.gate, "--force-weight", 9)
        self.assertEqual(self.record(*forced)["options"]["size_price"], 0)
        self.assertEqual(self.record(*forced, "--size-price", 4)["count"], 1)
        self.assertEqual(self.record(*forced, "--size-price", 5)["count"], 0)

    def test_compression_keeps_the_rules(self):
        record = self.record("identify", *self.brake, "out.csv", "--compress", "--size-price", 3)
        self.assert_fields(record, weight=0, score=3)
        self.assert_fields(record["options"], rest="both", size_price=3)
        self.assertEqual(self.networks("out.csv"), [{"out<-lig"}])

    def test_an_empty_network_comes_with_its_reason(self):
        flat = self.write("flat.csv", "TR:egf,DA:ALL,DV:erk\n1,0,0\n1,5,0\n")
        for arguments, reason in (
            ((self.gate[0], flat), "nothing in the data needs explaining"),
            ((*self.gate, "--size-price", 1000), "by more than their price"),
            ((*self.gate, "--force-weight", 1000), "as well as was asked"),
        ):
            self.assertIn(reason, self.boolfit("identify", *arguments).stdout)

    def test_validate_scores(self):
        record = self.record("validate", *self.gate, self.rivals, "--size-price", 2)
        gate, single, restless = record["networks"]
        self.assert_fields(gate, weight=0, score=4, best=True, verdict="true positive")
        self.assert_fields(single, weight=36 + 38, score=76, best=False, verdict="not optimal")
        self.assert_fields(restless, permissive_weight=None, verdict="no steady state")
        record = self.record("validate", *self.gate, self.rivals, "--size-price", 100)
        self.assertEqual([one["best"] for one in record["networks"]], [False, True, False])

    def test_later_commands_take_the_rules_from_the_record(self):
        self.boolfit("identify", *self.gate, "out.csv", "--rest", "end", "--size-price", 7)
        check = ("validate", *self.gate, "out.csv")
        self.assert_fields(self.record(*check)["options"], rest="end", size_price=7)
        self.assert_fields(self.record(*check, *PAPER)["options"], size_price=0, unapplied_stimuli="free")
        for command in (("report", "-o", "page.html"), ("predict", "--conditions", "egf")):
            self.assertIn("rest=end size_price=7", self.boolfit(*command, *self.gate, "out.csv").stdout)

    def test_a_measurement_that_the_network_would_not_stay_at(self):
        self.boolfit("validate", *self.gate, self.rivals, "--range-from", 1, "--errors", "errors.csv")
        self.assertEqual(
            [(row["experiment"], row["time"], row["reason"]) for row in self.rows("errors.csv")],
            [("egf", "15", "unsettled"), ("egf", "60", "unsettled")],
        )
        self.boolfit("report", *self.gate, self.rivals, "--range-from", 1, "-o", "page.html")
        self.assertEqual(self.read("page.html").count("the network would not stay there"), 2)
        empty = self.write("empty.csv", "erk<-egf\n0\n")
        self.boolfit("validate", *self.gate, empty, "--errors", "errors.csv")
        self.assertEqual([row["reason"] for row in self.rows("errors.csv")], ["missed"] * 2)

    def test_errors_point_to_a_readout_that_the_pkn_cannot_reach(self):
        rows = [
            f"{a},{b},{time},{int(a and time > 0)},{int(b and time > 0)}\n"
            for a in (0, 1)
            for b in (0, 1)
            for time in range(5)
        ]
        problem = (
            self.write("gap.sif", "a 1 x\na 1 y\nb 1 z\n"),
            self.write("gap.csv", "TR:a,TR:b,DA:ALL,DV:x,DV:y\n" + "".join(rows)),
        )
        text = self.boolfit("identify", *problem, "--errors", "errors.csv", "--report", "page.html").stdout
        for shown in (text, self.read("page.html")):
            self.assertIn("by readout: y (8 of 20).", shown)
            self.assertIn("for y: the prior network may lack a path", shown)

    def test_the_certificate_shows_the_resting_state_and_the_outcomes(self):
        self.boolfit("identify", *self.brake, "--witness", "proof.json")
        self.assertIn("resting state and each", self.boolfit("replay", *self.brake, "proof.json").stdout)
        self.assert_refused("made under --rest both", "replay", *self.brake, "proof.json", *PAPER)
        certificate = json.loads(self.read("proof.json"))
        self.assert_fields(certificate, rest="both", nodes=["lig", "brake", "out"])
        [network] = certificate["networks"]
        self.assertEqual(network["resting_state"], "010")
        self.assertEqual([one["outcome"]["state"] for one in network["experiments"]], ["010", "101"])

        for corrupt in (
            lambda network: network.update(resting_state="000"),
            lambda network: network.pop("resting_state"),
            lambda network: network["experiments"][1]["outcome"].update(state="100"),
            lambda network: network["experiments"][1]["outcome"].update(open="001"),
            lambda network: network["experiments"][1].pop("outcome"),
        ):
            certificate = json.loads(self.read("proof.json"))
            corrupt(certificate["networks"][0])
            bad = self.write("bad.json", json.dumps(certificate))
            self.assert_refused("rejected", "replay", *self.brake, bad)

    def test_reports_and_forecasts_start_at_rest(self):
        self.boolfit("identify", *self.brake, "out.csv", "--report", "page.html")
        self.assertIn("on at rest in this fit: brake.", self.read("page.html"))
        forecast = ("--conditions", "none", "--measure", "brake", "-o", "forecast.csv")
        self.boolfit("predict", *self.brake, "out.csv", *forecast)
        courses = {
            (row["readout"], round(float(row["mean"])), row["can_change"])
            for row in self.rows("forecast.csv")
        }
        self.assertEqual(courses, {("brake", 1, "none"), ("out", 0, "none")})

    def test_merged_parts_have_the_weight_of_the_whole(self):
        problem = self.dataset("growth-factor")
        whole = self.record("identify", *problem, "whole.csv")
        parts = [f"part-{k}.csv" for k in range(1, 9)]
        for k, part in enumerate(parts, 1):
            self.boolfit("identify", *problem, part, "--shard", f"{k}/8")
        merged = self.record("merge", *parts, "--output", "merged.csv")
        self.assert_fields(merged, **{key: whole[key] for key in ("score", "weight", "list_digest")})
