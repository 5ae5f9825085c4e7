import json

from harness import STOPPED, TOY, TOY_WITH_ERROR, CommandTest


class Verdicts(CommandTest):
    def test_both_weights_and_the_blocked_step(self):
        record = self.record("validate", *self.three_nodes())
        self.assert_fields(record, true_positives=1, false_positives=1, not_optimal=1, weight=0, optimal=True)
        false, true, empty = record["networks"]
        self.assert_fields(false, permissive_weight=0, weight=31, verdict="false positive", best=False)
        self.assert_fields(false["obstacle"], **{"from": 0, "to": 10})
        self.assert_fields(true, weight=0, verdict="true positive", best=True)
        self.assert_fields(empty, weight=102, verdict="not optimal", best=False)

    def test_files_and_closing_line(self):
        done = self.boolfit(
            "validate",
            *self.three_nodes(),
            "--output",
            "true.csv",
            "--tee",
            "line.txt",
            "--table",
            "table.csv",
        )
        self.assertIn("cannot go from time 0 to 10", done.stdout)
        self.assertEqual(self.read("line.txt"), "1/3 true positives [rate: 33.33%]\n")
        self.assertTrue(done.stdout.endswith(self.read("line.txt")))
        self.assertEqual(self.networks("true.csv"), self.networks("given.csv")[1:2])
        self.assertEqual([row["weight"] for row in self.rows("table.csv")], ["31", "0", "102"])

    def test_values_are_read_as_identify_read_them(self):
        problem = self.dataset("growth-factor")
        found = self.record("identify", *problem, "out.csv", "--threshold", 0.8, "--compress")
        self.assert_fields(self.record("validate", *problem, "out.csv"), score=found["score"])
        self.boolfit("identify", *problem, "early.csv", "--threshold", 0.8, "--time-to", 15)
        options = self.record("validate", *problem, "early.csv")["options"]
        self.assert_fields(options, threshold=0.8, time_to=None)

    def test_range(self):
        record = self.record("validate", *self.three_nodes(), "--range-from", 1, "--range-length", 1)
        self.assertEqual([network["row"] for network in record["networks"]], [1])

    def test_a_true_positive_reaches_the_optimum_of_the_pkn(self):
        self.write("sa.sif", "s 1 a\n")
        self.write("sa.csv", "TR:s,DA:ALL,DV:a\n1,0,0\n1,10,1\n")
        given = ("sa.sif", "sa.csv", self.write("given.csv", "a<-s\n1\n0\n"))

        def verdicts(*options):
            return [one["verdict"] for one in self.record("validate", *given, *options)["networks"]]

        self.assertEqual(verdicts("--output", "true.csv"), ["true positive", "not optimal"])
        self.assertEqual(self.networks("true.csv"), [{"a<-s"}])
        self.assertEqual(verdicts("--range-from", 1), ["not optimal"])
        self.assertEqual(verdicts("--weight-tolerance", 51), ["true positive"] * 2)
        self.assertEqual(verdicts("--force-weight", 51), ["true positive"] * 2)

    def test_an_optimum_above_zero(self):
        for options in ((), ("--semantics", "permissive")):
            found = self.record("identify", *TOY_WITH_ERROR, "out.csv", *options)
            record = self.record("validate", *TOY_WITH_ERROR, "out.csv")
            self.assert_fields(record, true_positives=found["count"], optimum={"bound": 10, "found": 10})

    def test_undecided_is_no_guess(self):
        record = self.record(
            "validate",
            *self.three_nodes(),
            "--range-length",
            1,
            "--max-states",
            1,
            "--semantics",
            "synchronous",
        )
        self.assert_fields(record, true_positives=0, weight=None, optimal=False)

    def test_errors_of_the_best_networks(self):
        self.boolfit("validate", *self.three_nodes(), "--range-length", 1, "--errors", "errors.csv")
        [row] = self.rows("errors.csv")
        self.assert_fields(row, time="10", readout="x1", contradicted_by="all")

    def test_output_over_the_networks(self):
        self.assert_refused("given.csv", "validate", *self.three_nodes(), "--output", "given.csv")


class MeanSquaredError(CommandTest):
    def test_the_bound_is_attained(self):
        discrete, sample = 0.4 / 56**0.5, 0.6 / 56**0.5
        self.assertEqual(
            self.boolfit("mse", *TOY_WITH_ERROR, "--check-exact").stdout,
            f"MSE_discrete = {discrete:.12g}\nMSE_sample >= {sample:.12g}\nMSE_sample is exact\n",
        )

    def test_the_bound_flatters_a_false_positive(self):
        *problem, given = self.three_nodes()
        arguments = ("mse", *problem, "--networks", given, "--range-length", 1, "--check-exact")
        lines = self.boolfit(*arguments).stdout.splitlines()
        self.assertEqual(
            lines[2:], ["MSE_sample may be under-estimated", f"MSE_exact = {(0.70 / 6) ** 0.5:.12g}"]
        )
        record = self.record(*arguments)
        self.assertEqual((record["permissive"]["weight"], record["exact"]["weight"]), (0, 31))


class Certificates(CommandTest):
    def test_every_semantics_replays(self):
        for semantics in ("general", "asynchronous", "synchronous", "permissive"):
            found = self.record(
                "identify", *TOY_WITH_ERROR, "out.csv", "--semantics", semantics, "--witness", "proof.json"
            )
            self.assertEqual(found["certified"], found["count"])
            text = self.boolfit("replay", *TOY_WITH_ERROR, "proof.json", "--networks", "out.csv").stdout
            self.assertIn(f"under the {semantics} semantics, with weight {found['weight']}.", text)

    def test_validate_certifies_false_positives_at_their_exact_weight(self):
        *problem, given = self.three_nodes()
        self.boolfit("validate", *problem, given, "--witness", "proof.json")
        self.assertIn("3 networks replayed", self.boolfit("replay", *problem, "proof.json").stdout)
        self.write("sorted.json", json.dumps(json.loads(self.read("proof.json")), sort_keys=True, indent=2))
        self.assertIn("weight 0 to 102", self.boolfit("replay", *problem, "sorted.json").stdout)

    def test_corruption_is_rejected(self):
        *problem, given = self.three_nodes()
        self.boolfit("validate", *problem, given, "--witness", "proof.json")
        corruptions = {
            "not the 0 stated": lambda network: network.update(weight=0),
            "cannot change": lambda network: network["functions"].pop("x2"),
            "do not lead": lambda network: network["experiments"][0]["steps"][0].pop(),
            "number of time points": lambda network: network["experiments"][0]["states"].pop(),
            "number of experiments": lambda network: network["experiments"].pop(),
            "one 0 or 1 for each node": lambda network: network["experiments"][0]["states"].append("0"),
            "not a node": lambda network: network["functions"].update(x9=[["x1"]]),
            "out of order": lambda network: network.update(row=2),
            "damaged": lambda network: network.pop("experiments"),
        }
        for message, corrupt in corruptions.items():
            certificate = json.loads(self.read("proof.json"))
            corrupt(certificate["networks"][0])
            self.assert_refused(message, "replay", *problem, self.write("bad.json", json.dumps(certificate)))
        self.assert_refused(
            "damaged", "replay", *problem, self.write("bad.json", self.read("proof.json")[:-40])
        )

    def test_networks_that_share_a_witness_take_little_room(self):
        problem = self.independent_choices(4)
        self.boolfit("identify", *problem, "out.csv", "--witness", "proof.json")
        text = self.boolfit("replay", *problem, "proof.json", "--networks", "out.csv").stdout
        self.assertIn(f"{7**4} networks replayed", text)
        entries = json.loads(self.read("proof.json"))["networks"]
        short = [i for i, entry in enumerate(entries) if "like" in entry]
        self.assertGreater(len(short), 0.99 * len(entries))

        corruptions = {
            "cannot change": lambda whole: whole["networks"][short[0]]["functions"].update(r0=[]),
            "not the 1 stated": lambda whole: whole["networks"][short[0]].update(weight=1),
            "recent full entry": lambda whole: whole["networks"][short[1]].update(like=short[0]),
            "'like' holds": lambda whole: whole.update(window=0),
            "a version that": lambda whole: whole.update(format_version=3),
        }
        for message, corrupt in corruptions.items():
            certificate = json.loads(self.read("proof.json"))
            corrupt(certificate)
            self.assert_refused(message, "replay", *problem, self.write("bad.json", json.dumps(certificate)))

    def test_more_witnesses_than_the_window_holds(self):
        """The hidden nodes that a network leaves out stay off, so each choice of them has its own trace."""
        count = 11
        edges = "".join(f"s 1 {h}{i}\n{h}{i} 1 r{i}\n" for i in range(count) for h in "gh")
        header = "TR:s,DA:ALL," + ",".join(f"DV:r{i}" for i in range(count))
        data = f"{header}\n0,0{',0' * count}\n0,5{',0' * count}\n1,5{',1' * count}\n"
        problem = self.write("paths.sif", edges), self.write("paths.csv", data)
        self.boolfit("identify", *problem, "twice.csv")
        head, *rows = self.read("twice.csv").splitlines(keepends=True)
        self.write("twice.csv", head + "".join(row * 2 for row in rows) + "".join(rows))
        self.boolfit("validate", *problem, "twice.csv", "--witness", "proof.json", "--quiet")
        certificate = json.loads(self.read("proof.json"))
        self.assertGreater(
            sum("like" not in entry for entry in certificate["networks"]), certificate["window"]
        )
        text = self.boolfit("replay", *problem, "proof.json", "--networks", "twice.csv").stdout
        self.assertIn(f"{3 * 2**count} networks replayed", text)

    def test_limits_hold(self):
        self.boolfit("identify", *TOY, "--witness", "proof.json")
        self.assert_refused("time limit", "replay", *TOY, "proof.json", "--time-limit", 1e-9, status=STOPPED)

    def test_other_data_or_networks_are_rejected(self):
        self.boolfit("identify", *TOY, "out.csv", "--witness", "proof.json")
        self.assert_refused(
            "not the file that the certificate was made from", "replay", *TOY_WITH_ERROR, "proof.json"
        )
        self.boolfit("identify", *TOY, "all.csv", "--family", "all")
        self.assert_refused("all.csv", "replay", *TOY, "proof.json", "--networks", "all.csv")
        self.assert_refused("not a certificate", "replay", *TOY, "out.csv.json")
