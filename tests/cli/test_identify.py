import hashlib
import itertools
import json
import random
import resource
import signal
import subprocess

from harness import BOOLFIT, PAPER, STOPPED, TOY, TOY_WITH_ERROR, CommandTest


class Answers(CommandTest):
    def test_the_record_spells_out_the_first_networks(self):
        self.assertEqual(
            self.record("identify", *self.dataset("and-gate"))["functions"], [{"erk": "egf & tnf"}]
        )
        functions = self.record("identify", *self.independent_choices(2), "all.csv")["functions"]
        terms = [{f"{node}<-{rule.replace(' & ', '+')}" for node, rule in one.items()} for one in functions]
        self.assertEqual(terms, self.networks("all.csv")[:10])

    def test_summary(self):
        text = self.boolfit("identify", *TOY_WITH_ERROR).stdout
        for part in ("Weight 10", "proved least", "RMSE 0.0802", "0.0535", "all of the family", "nJ = !nI"):
            self.assertIn(part, text)

    def test_json_is_the_record_beside_the_networks(self):
        record = self.record("identify", *TOY, "out.csv", "--family", "all", "--semantics", "permissive")
        self.assert_fields(
            record, weight=0, size=2, count=12, optimal=True, complete=True, rmse=0, format_version=1
        )
        self.assertEqual(json.loads(self.read("out.csv.json")), record)
        self.assertEqual(len(self.networks("out.csv")), 12)
        self.assert_fields(record["options"], family="all", semantics="permissive")
        digests = [hashlib.sha256((self.folder / name).read_bytes()).hexdigest() for name in TOY[:2]]
        self.assertEqual([entry["sha256"] for entry in record["inputs"]], digests)

    def test_one_order_whatever_the_threads(self):
        problem = self.independent_choices(3)
        for threads in (1, 2, 8):
            self.assertEqual(
                self.boolfit("identify", *problem, f"{threads}.csv", "--threads", threads, "--quiet").stdout,
                "",
            )
            self.assertEqual(self.read(f"{threads}.csv"), self.read("1.csv"))
        self.assertEqual(len(self.networks("1.csv")), 7**3)

    def test_a_cut_list_says_so(self):
        problem = self.independent_choices(5)
        self.assert_fields(
            self.record("identify", *problem, "--limit", 7), count=7, cut=True, complete=False, optimal=True
        )
        self.assertIn("cut at 7", self.boolfit("identify", *problem, "--limit", 7).stdout)

    def test_count_past_64_bits(self):
        record = self.record("identify", *self.independent_choices(45), "--count", "--frequencies", "use.csv")
        self.assertEqual(int(record["count"]), 7**45)
        self.assertTrue(record["census"]["exact"])
        self.assertEqual({int(row["networks"]) for row in self.rows("use.csv")}, {7**44, 4 * 7**44})
        self.assertAlmostEqual(record["census"]["edges"]["r0<-a"]["frequency"], 4 / 7)

    def test_samples_and_diverse_lists_spread_out(self):
        problem = self.independent_choices(20)
        for option in ("--sample", "--diverse"):
            record = self.record("identify", *problem, "out.csv", option, 12)
            self.assertEqual(len({frozenset(network) for network in self.networks("out.csv")}), 12)
            self.assertGreater(record["mean_distance"], 30)  # Uniform draws differ in 34.3 terms.

    def test_two_stages(self):
        *problem, _ = self.three_nodes()
        options = ("--family", "all")
        self.boolfit("identify", *problem, "first.csv", *options, "--semantics", "permissive")
        checked = self.record("validate", *problem, "first.csv", "--output", "second.csv")
        staged = self.record("identify", *problem, "both.csv", *options, "--true-positives")
        self.assertGreater(checked["false_positives"], 0)
        self.assert_fields(staged, weight=0, checked=checked["count"], count=checked["true_positives"])
        self.assertEqual(self.networks("both.csv"), self.networks("second.csv"))

    def test_errors(self):
        text = self.boolfit("identify", *TOY_WITH_ERROR, "--errors", "errors.csv").stdout
        self.assertIn("nB = 0.4 at time 2", text)
        [row] = self.rows("errors.csv")
        self.assert_fields(row, time="2", readout="nB", value="0.4", contradicted_by="all")

    def test_errors_that_only_some_fits_make(self):
        self.write("dip.csv", "TR:a,DA:ALL,DV:b\n1,0,0\n1,1,1\n1,2,0\n1,3,1\n")
        self.boolfit(
            "identify",
            self.write("dip.sif", "a 1 b\n"),
            "dip.csv",
            *PAPER,
            "--errors",
            "errors.csv",
            "--weight-tolerance",
            0,
        )
        self.assertEqual(
            [(row["time"], row["contradicted_by"]) for row in self.rows("errors.csv")], [("2", "all")]
        )
        self.write("dip.csv", "TR:a,DA:ALL,DV:b\n1,0,0\n1,1,0.99\n1,2,0\n1,3,1\n")
        self.boolfit("identify", "dip.sif", "dip.csv", *PAPER, "--errors", "errors.csv")
        self.assertEqual(
            [(row["time"], row["contradicted_by"]) for row in self.rows("errors.csv")],
            [("1", "some"), ("2", "some")],
        )

    def test_statistics(self):
        self.assertTrue(self.record("identify", *TOY, "--stats")["statistics"]["counters"])
        self.assertIn("Search statistics", self.boolfit("identify", *TOY, "--stats").stdout)

    def test_networks_on_the_standard_output(self):
        self.boolfit("identify", *TOY, "out.csv")
        self.assertEqual(self.boolfit("identify", *TOY, "-").stdout, self.read("out.csv"))


class CaspotsOptions(CommandTest):
    def test_forced_weight_and_size(self):
        problem = self.independent_choices(2)
        self.assert_fields(
            self.record("identify", *problem, "--force-weight", 51), weight=51, count=14, size=1
        )
        self.assert_fields(
            self.record("identify", *problem, "--force-size", 1), count=0, size=None, complete=True
        )

    def test_threads_as_caspots_spells_them(self):
        limits = self.record("identify", *TOY, "--clingo-parallel-mode", "2,split")["limits"]
        self.assertEqual(limits["threads"], 2)
        self.assert_refused("number of threads", "identify", *TOY, "--clingo-parallel-mode", "x", status=2)

    def test_options_with_no_effect_are_refused(self):
        self.assert_refused("--enum-traces", "identify", *TOY, "--enum-traces", status=2)
        self.assert_refused("--family", "mse", *TOY, "--family", "all", status=2)

    def test_inadmissible_candidates_are_counted(self):
        problem = self.independent_choices(1)
        given = self.write("given.csv", "r0<-a,r0<-a+b,r0<-!c\n1,0,0\n1,1,0\n0,0,1\n")
        self.assert_fields(self.record("identify", *problem, "--networks", given), count=1, dropped=2)
        self.assertIn(
            "2 networks of those given", self.boolfit("identify", *problem, "--networks", given).stdout
        )

    def test_partial_functions(self):
        self.boolfit(
            "identify",
            *self.independent_choices(1),
            "out.csv",
            "--partial-bn",
            self.write("known.txt", "r0 = a+b\n"),
        )
        self.assertEqual(self.networks("out.csv"), [{"r0<-a+b"}])

    def test_steady_states_without_data(self):
        self.write("steady.txt", "a 0\nb 1\n")
        self.boolfit(
            "identify",
            self.write("ab.sif", "a 1 b\na -1 b\n"),
            "EMPTY",
            "out.csv",
            "--fixpoints",
            "steady.txt",
            "--family",
            "all",
        )
        self.assertEqual(self.networks("out.csv"), [set(), {"b<-!a"}])

    def test_control_nodes(self):
        problem = (
            self.write("ab.sif", "s 1 b\na 1 b\n"),
            self.write("ab.csv", "TR:s,DA:ALL,DV:a,DV:b\n0,0,0,0\n0,1,1,1\n"),
            *PAPER,
        )
        self.assertGreater(self.record("identify", *problem)["weight"], 0)
        self.assertEqual(self.record("identify", *problem, "out.csv", "--control-nodes", "a")["weight"], 0)
        self.assertEqual(self.networks("out.csv"), [{"b<-a"}])

    def test_search_among_a_range_of_networks(self):
        problem = self.independent_choices(2)
        self.boolfit("identify", *problem, "all.csv")
        self.boolfit(
            "identify",
            *problem,
            "some.csv",
            "--networks",
            "all.csv",
            "--range-from",
            "010",
            "--range-length",
            3,
        )
        self.assertEqual(self.networks("some.csv"), self.networks("all.csv")[10:13])


class Refusals(CommandTest):
    def test_output_over_an_input(self):
        self.assert_refused("two-series.csv", "identify", *TOY, "./two-series.csv")
        self.assert_refused("pkn.sif", "identify", *TOY, "--witness", "pkn.sif")

    def test_two_results_in_one_place(self):
        self.assert_refused("two results", "identify", *TOY, "out.csv", "--witness", "./out.csv.json")
        self.assert_refused("standard output", "identify", *TOY, "-", "--json")

    def test_bad_input_keeps_the_old_output(self):
        self.write("out.csv", "earlier")
        self.assert_refused(
            "bad.sif:2", "identify", self.write("bad.sif", "nI 1 nA\nnA maybe nB\n"), TOY[1], "out.csv"
        )

    def test_bad_options(self):
        self.assert_refused("even", "identify", *TOY, "out.csv", "--factor", 7)
        self.assert_refused("--limit", "identify", *TOY, "--limit", -1, status=2)
        self.assert_refused("excludes", "identify", *TOY, "--sample", 2, "--diverse", 2, status=2)
        for shard in ("0/2", "3/2", "2", "1/2x"):
            self.assert_refused("K/N", "identify", *TOY, "--shard", shard)


class Files(CommandTest):
    def test_a_full_disk_leaves_the_list_with_its_record(self):
        self.boolfit("identify", *TOY, "out.csv")
        before = self.snapshot()

        def room_for_the_list_alone():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (700, 700))

        command = [BOOLFIT, "identify", *TOY, "out.csv", "--family", "all"]
        done = subprocess.run(
            command, cwd=self.folder, preexec_fn=room_for_the_list_alone, capture_output=True, check=False
        )
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"cannot write out.csv.json", done.stderr)
        self.assertEqual(self.snapshot(), before)

    def test_runs_on_one_output_leave_a_matching_pair(self):
        problem = self.independent_choices(2)
        for _ in range(5):
            command = [BOOLFIT, "identify", *problem, "out.csv", "--quiet", "--limit"]
            runs = [subprocess.Popen([*command, str(limit)], cwd=self.folder) for limit in range(1, 7)]
            self.assertEqual([run.wait() for run in runs], [0] * 6)
            self.assertEqual(json.loads(self.read("out.csv.json"))["listed"], len(self.networks("out.csv")))

    def test_writing_through_a_dangling_link(self):
        (self.folder / "store").mkdir()
        (self.folder / "store/link").symlink_to("real.csv")
        (self.folder / "out.csv").symlink_to("store/link")
        listed = self.record("identify", *TOY, "out.csv")["listed"]
        self.assertTrue((self.folder / "out.csv").is_symlink())
        self.assertEqual(len(self.networks("store/real.csv")), listed)

    def test_the_list_outlives_a_failed_certificate(self):
        self.boolfit("identify", *TOY, "out.csv", "--witness", "/dev/full", status=1)
        self.assertEqual(json.loads(self.read("out.csv.json"))["listed"], len(self.networks("out.csv")))


class Stopping(CommandTest):
    def endless(self):
        """The best fit of a dense PKN to pure noise, which no search proves in a test's time."""
        rng = random.Random(1)
        names = [f"n{i}" for i in range(120)]
        edges = [
            f"{source} {rng.choice((1, -1))} {name}\n" for name in names for source in rng.sample(names, 3)
        ]
        rows = [
            ",".join(
                ["DA:ALL", *(f"TR:{name}" for name in names[:5]), *(f"DV:{name}" for name in names[5::2])]
            )
        ]
        for treatments, time in itertools.product(itertools.product("01", repeat=5), "012345"):
            rows.append(",".join([time, *treatments, *(f"{rng.random():.2f}" for _ in names[5::2])]))
        files = self.write("noise.sif", "".join(edges)), self.write("noise.csv", "\n".join(rows))
        return ("identify", *files, "out.csv", "--family", "mincard")

    def check_stopped(self):
        record = json.loads(self.read("out.csv.json"))
        self.assert_fields(
            record, stopped=True, complete=False, minimal=False, listed=self.read("out.csv").count("\n") - 1
        )

    def test_time_limit(self):
        self.assertIn(
            "Stopped by the time limit",
            self.boolfit(*self.endless(), "--time-limit", 0.05, status=STOPPED).stdout,
        )
        self.check_stopped()

    def test_interrupt(self):
        with subprocess.Popen(
            [BOOLFIT, *self.endless()], cwd=self.folder, stdout=subprocess.PIPE, text=True
        ) as process:
            process.stdout.readline()  # What was read is printed once Ctrl-C is watched for.
            process.send_signal(signal.SIGINT)
            self.assertIn("Stopped by an interrupt", process.stdout.read())
        self.assertEqual(process.returncode, STOPPED)
        self.check_stopped()
