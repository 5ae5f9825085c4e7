"""assess, whole and in shards."""

from harness import STOPPED, CommandTest

MODEL = "targets, factors\na, a\nb, b\nc, c\nx, a\ny, x & b\nz, c\n"
TRUE_EDGES = {("a", "x"), ("x", "y"), ("b", "y"), ("c", "z")}
DECOYS = {("b", "x"), ("c", "y"), ("a", "z")}


class AssessTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("lab.sif", "".join(f"{u} 1 {v}\n" for u, v in sorted(TRUE_EDGES | DECOYS)))
        self.command = ("assess", "lab.sif", "lab.csv", "--shuffles", 19, "--resamples", 6)

    def measure(self, model):
        plan = ("--conditions", "none,a,b,c,a+b,a+c,b+c,a+b+c,a+b+xi,a+b+c+xi,a+b+zi", "--times", "1,3,9")
        plan += ("--stimuli", "a,b,c", "--readouts", "x,y,z")
        self.boolfit(
            "simulate", self.write("m.bnet", model), "lab.csv", *plan, "--method", "ode", "--noise", 0.03
        )

    def test_a_real_network_is_trusted_and_shards_agree(self):
        self.measure(MODEL)
        whole = self.record(*self.command, "-o", "whole.csv")
        self.assertEqual(whole["p_value"], 0.05)
        self.assertLess(whole["cross_validation"]["forecast"], 0.7 * whole["cross_validation"]["baseline"])
        support = {(edge["source"], edge["target"]): edge["support"] for edge in whole["edges"]}
        self.assertGreater(min(support[edge] for edge in TRUE_EDGES), 0.5)
        self.assertLess(max(support[edge] for edge in DECOYS), 0.5)

        for k in (1, 2):
            self.boolfit(*self.command, "--shard", f"{k}/2", "--threads", 1, "-o", f"part-{k}.csv")
        self.assert_refused("missing: 2", "merge", "part-1.csv", "-o", "merged.csv")
        text = self.boolfit("merge", "part-1.csv", "part-2.csv", "-o", "merged.csv").stdout
        self.assertIn("Yes (p = 0.05)", text)
        self.assertEqual(self.read("merged.csv"), self.read("whole.csv"))
        merged = self.record("merge", "part-1.csv", "part-2.csv", "-o", "merged.csv")
        self.assert_fields(merged, shuffled_scores=whole["shuffled_scores"], resamples=6)
        for name, value in whole["cross_validation"].items():
            if name != "squares":
                self.assertAlmostEqual(merged["cross_validation"][name], value)

    def test_noise_alone_is_not_trusted(self):
        self.measure("targets, factors\na, a\nb, b\nc, c\nx, x\ny, y\nz, z\n")
        text = self.boolfit(*self.command).stdout
        self.assertIn("Not clearly", text)
        self.assertIn("trusted? 0 of the PKN's 7", text)

    def test_refusals_and_the_time_limit(self):
        self.write("lab.csv", "TR:xi,DA:ALL,DV:x\n1,0,0.1\n1,5,0.1\n")
        self.assert_refused("no measurement after time 0", *self.command)
        self.assert_refused("--shuffles", *self.command[:3], "--shuffles", 10**6, status=2)
        self.measure(MODEL)
        endless = ("--resamples", 10**5, "--time-limit", 0.05, "-o", "edges.csv")
        self.boolfit(*self.command[:3], *endless, status=STOPPED)
        self.assertFalse((self.folder / "edges.csv").exists())
