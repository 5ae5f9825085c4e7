"""simulate, predict and design, the generator built on them, and the tutorial."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from harness import BOOLFIT, PAPER, ROOT, CommandTest

MODEL = "targets, factors\na, a\nb, b\nh, a\nr, h & !b\n"


class SimulateTest(CommandTest):
    def test_synchronous_course(self):
        model = self.write("model.bnet", MODEL)
        self.boolfit(
            "simulate", model, "out.csv", "--method", "synchronous", "--conditions", "a", "--times", "1,2"
        )
        course = [(row["DA:ALL"], row["DV:h"], row["DV:r"]) for row in self.rows("out.csv")]
        self.assertEqual(course, [("0", "0", "0"), ("1", "1", "0"), ("2", "1", "1")])

    def test_a_seed_repeats(self):
        model = self.write("model.bnet", MODEL)
        texts = [self.boolfit("simulate", model, "--noise", 0.1, "--seed", seed).stdout for seed in (1, 1, 2)]
        self.assertEqual(texts[0], texts[1])
        self.assertNotEqual(texts[0], texts[2])

    def test_a_drawn_network_is_among_those_that_fit_its_data(self):
        for seed in range(5):
            drawing = ("--random-network", "--save-network", "truth.csv", "--seed", seed)
            self.boolfit("simulate", "pkn.sif", "out.csv", "--like", "four-series.csv", *drawing)
            result = self.record("identify", "pkn.sif", "out.csv", "networks.csv", *PAPER, "--family", "all")
            self.assertEqual(result["weight"], 0)
            self.assertIn(self.networks("truth.csv")[0], self.networks("networks.csv"))

    def test_refusals(self):
        model = self.write("model.bnet", MODEL)
        self.assert_refused("'q'", "simulate", model, "out.csv", "--conditions", "a+q")
        self.assert_refused("only 4 conditions", "simulate", model, "out.csv", "--random-conditions", 5)
        self.assert_refused("from 1 to 50", "simulate", model, "out.csv", "--hill-n", "nan", status=2)
        self.assert_refused("lower --rate", "simulate", model, "out.csv", "--times", "1e9")
        self.assert_refused("model.bnet", "simulate", model, model)
        self.assert_refused("own name", "simulate", model, "out.csv", "--save-network", "./out.csv")

    def test_a_planted_network_fits_its_data(self):
        generator = [sys.executable, "-B", ROOT / "benchmarks/generate.py", self.folder, "--boolfit", BOOLFIT]
        subprocess.run([*generator, "--nodes", "30", "--experiments", "6", "--missing", "0.1"], check=True)
        result = self.record("identify", "pkn.sif", "data.csv", *PAPER, "--networks", "truth.csv")
        self.assert_fields(result, weight=0, count=1)


class PredictAndDesignTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.study = (*self.independent_choices(1), "networks.csv")
        self.boolfit("identify", *self.study, "--family", "mincard")

    def test_courses(self):
        self.boolfit("predict", *self.study, "--conditions", "none,a,a+b+c,a+r0i", "-o", "out.csv")
        last = [row for row in self.rows("out.csv") if row["time"] == "5"]
        self.assertEqual([row["can_change"] for row in last], ["none", "some", "every", "clamped"])
        means = [float(row["mean"]) for row in last]
        self.assertLess(means[0] + 0.1, means[1])
        self.assertLess(means[1] + 0.1, means[2])
        self.assertAlmostEqual(means[2], 1, delta=0.05)
        self.assertAlmostEqual(means[3], 0, delta=0.05)
        self.assertTrue(all(float(row["low"]) <= float(row["mean"]) <= float(row["high"]) for row in last))
        self.assertIn("cannot be cross-validated", self.boolfit("predict", *self.study).stdout)

    def test_scores_with_a_stimulus_that_has_no_column(self):
        test = self.write("test.csv", "TR:a,TR:b,DA:ALL,DV:r0\n1,1,0,0.1\n1,1,5,0.9\n")
        rmse = self.record("predict", *self.study, "--test", test)["rmse"]
        expected = {"baseline": 0.1, "unchanged": 0.8, "unchanged_boolean": 0.9, "best_trace": 0.1}
        for name, value in expected.items():
            self.assertAlmostEqual(rmse[name], value, places=2)
        self.assertLess(rmse["forecast"], 0.5)
        self.assert_refused("test.csv", "predict", *self.study, "--test", test, "-o", test)

    def test_following_the_advice_on_a_test_treatment_works(self):
        self.write("lig.sif", "lig 1 p\n")
        data = self.write("lig.csv", "TR:lig,TR:PBS,DA:ALL,DV:p\n0,0,0,0\n1,0,10,1\n0,1,10,0\n")
        command = ("predict", "lig.sif", data, self.write("one.csv", "p<-lig\n1\n"), "--test", data)
        command += ("--drop-treatments", "PBS")
        self.assert_refused("with --test-drop-treatments PBS", *command)
        self.assertLess(self.record(*command, "--test-drop-treatments", "PBS")["rmse"]["forecast"], 0.1)

    def test_design(self):
        result = self.record(
            "design", *self.study, "--max-stimuli", 1, "-o", "ranks.csv", "--groups", "groups.csv"
        )
        self.assertCountEqual([step["condition"] for step in result["set"]], "abc")
        self.assertEqual([step["groups"] for step in result["set"]], [2, 3, 3])
        doubts = [step["doubt"] for step in result["set"]]
        self.assertTrue(1 > doubts[0] > doubts[1] > doubts[2] > 0, doubts)
        self.assertCountEqual([row["proposed"] for row in self.rows("ranks.csv")], ["1", "2", "3", ""])
        self.assertEqual(sorted(row["group"] for row in self.rows("groups.csv")), ["1", "2", "3"])
        self.assertIn("None of these", self.boolfit("design", *self.study, "--max-stimuli", 0).stdout)


class DocumentedExamplesTest(CommandTest):
    def test_the_bundled_example_finds_its_truth(self):
        self.boolfit("identify", *self.dataset("growth-factor"), "out.csv")
        self.boolfit("convert", "growth-factor/truth.bnet", "truth.csv")
        [truth] = self.networks("truth.csv")
        self.assertCountEqual(self.networks("out.csv"), [truth, truth - {"pi3k<-ras"} | {"pi3k<-egf"}])

    def test_the_tutorial_prints_what_it_shows(self):
        shutil.copytree(ROOT / "datasets", self.folder, dirs_exist_ok=True)
        folder = self.folder
        environment = {**os.environ, "PATH": f"{Path(BOOLFIT).parent}{os.pathsep}{os.environ['PATH']}"}
        blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
        steps = [step for block in blocks for step in re.split(r"(?m)^\$ ", block.replace("\\\n", ""))[1:]]
        self.assertGreater(len(steps), 4)
        for step in steps:
            command, *shown = step.splitlines()
            if command.startswith("cd "):
                folder /= command.removeprefix("cd ")
                continue
            done = subprocess.run(
                command,
                shell=True,
                cwd=folder,
                env=environment,
                capture_output=True,
                text=True,
                check=True,
            )
            for line in shown:
                if line.strip() not in ("", "..."):
                    self.assertIn(line, done.stdout.splitlines(), command)
