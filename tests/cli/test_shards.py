import os
import subprocess

from harness import BOOLFIT, ROOT, STOPPED, CommandTest

PARTS = [f"part-{k}.csv" for k in (1, 2, 3)]
MERGE = ("merge", "--output", "merged.csv")


class Shards(CommandTest):
    def setUp(self):
        super().setUp()
        self.problem = self.independent_choices(3)

    def identify_parts(self, *options):
        for k, part in enumerate(PARTS, 1):
            self.boolfit("identify", *self.problem, part, "--shard", f"{k}/3", *options)

    def test_the_merged_family_is_the_unsharded_one(self):
        whole = self.record("identify", *self.problem, "whole.csv")
        self.identify_parts()
        record = self.record(*MERGE, *reversed(PARTS), "part-1.csv.json")
        self.assert_fields(record, weight=0, size=3, count=7**3, optimal=True, complete=True)
        self.assertEqual(record["functions"], whole["functions"])
        self.assertEqual(self.read("merged.csv"), self.read("whole.csv"))

    def test_files_that_accompany_the_parts_are_passed_over(self):
        self.identify_parts("--compress")
        everything = sorted(path.name for path in self.folder.glob("part-*"))
        self.assertIn("part-1.edges.csv", everything)
        self.assertEqual(self.record(*MERGE, *everything)["count"], 7**3)

    def test_counts_add_up(self):
        whole = self.record("identify", *self.problem, "--count")
        self.identify_parts("--count", "--limit", 1)
        self.assert_fields(self.record(*MERGE, *PARTS), count=7**3, census=whole["census"], complete=False)

    def test_the_merged_validation_is_the_unsharded_one(self):
        given = self.three_nodes()
        whole = self.record("validate", *given, "--output", "whole.csv")
        for count in (2, 5):
            parts = [f"{k}-of-{count}.csv" for k in range(1, count + 1)]
            for k, part in enumerate(parts, 1):
                self.boolfit("validate", *given, "--output", part, "--shard", f"{k}/{count}")
            self.assert_fields(
                self.record(*MERGE, *parts), networks=whole["networks"], true_positives=1, weight=0
            )
            self.assertEqual(self.networks("merged.csv"), self.networks("whole.csv"))

    def test_an_incomplete_set_is_refused(self):
        self.identify_parts()
        self.assert_refused("missing: 2", *MERGE, PARTS[0], PARTS[2])
        self.assert_refused("given twice", *MERGE, *PARTS, PARTS[0])
        self.assert_refused("part-1.csv", "merge", *PARTS, "--output", PARTS[0])
        self.write(PARTS[1], self.read(PARTS[1]) + self.read(PARTS[1]).splitlines()[-1])
        self.assert_refused("changed since", *MERGE, *PARTS)
        (self.folder / "part-2.csv.json").unlink()
        self.assert_refused("run it again", *MERGE, *PARTS)

    def test_an_unfinished_part_is_refused_until_it_is_run_again(self):
        self.identify_parts("--limit", 2)
        self.assert_refused("--limit 0", *MERGE, *PARTS)
        self.identify_parts()
        self.boolfit(
            "identify", *self.problem, PARTS[1], "--shard", "2/3", "--time-limit", 1e-6, status=STOPPED
        )
        self.assert_refused("part-2.csv: this part was stopped", *MERGE, *PARTS)
        self.boolfit("identify", *self.problem, PARTS[1], "--shard", "2/3")
        self.assertEqual(self.record(*MERGE, *PARTS)["count"], 7**3)

    def test_parts_of_different_problems_are_refused(self):
        self.identify_parts()
        self.boolfit("identify", *self.problem, PARTS[2], "--shard", "3/3", "--max-clause-length", 1)
        self.assert_refused("max_clause_length differs", *MERGE, *PARTS)
        self.write("fan.sif", self.read("fan.sif") + "r0 1 r1\n")
        self.boolfit("identify", *self.problem, PARTS[2], "--shard", "3/3")
        self.assert_refused("pkn file differs", *MERGE, *PARTS)

    def test_the_job_array_script(self):
        for k in ("1", "2"):
            command = [ROOT / "scripts/shard.sbatch", "2", "parts", "identify", *self.problem, "--quiet"]
            subprocess.run(
                command,
                cwd=self.folder,
                env=os.environ | {"BOOLFIT": BOOLFIT, "SLURM_ARRAY_TASK_ID": k},
                check=True,
            )
        self.assertEqual(self.record(*MERGE, "parts/part-1.csv", "parts/part-2.csv")["count"], 7**3)
