"""Files that a released version wrote still open, and mean what they meant."""

import shutil

from harness import ROOT, TOY, TOY_WITH_ERROR, CommandTest

# With no option, since the stored files must supply the rules.
PROBLEM = TOY_WITH_ERROR[:2]


class StoredFiles(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "tests/cli/stored", self.folder, dirs_exist_ok=True)

    def test_a_list_is_weighed_without_rules(self):
        record = self.record("validate", *PROBLEM, "networks.csv")
        self.assert_fields(record, weight=10, score=10, count=2, true_positives=2)
        self.assert_fields(record["options"], rest="none", size_price=0, unapplied_stimuli="free")

    def test_a_record_hands_down_its_options_but_proves_nothing(self):
        for networks, weight in (("networks.csv", 10), ("lowered.csv", 0)):
            text = self.boolfit("report", *PROBLEM, networks, "-o", "page.html").stdout
            self.assertIn("nothing is known to be proved", text)
            self.assertNotIn("proved least", text)
            self.assertEqual("threshold=" in text, networks == "lowered.csv")
            self.assertIn(f"has weight {weight} ", self.read("page.html"))
        for command in ("predict", "design"):
            self.assertEqual(self.record(command, *PROBLEM, "networks.csv", "--inhibitors", "nA")["used"], 2)

    def test_shards_merge(self):
        merged = self.record("merge", "part-1.csv", "part-2.csv", "--output", "merged.csv")
        whole = self.record("identify", *TOY, "whole.csv", "--family", "all", "--count")
        self.assert_fields(merged, **{key: whole[key] for key in ("score", "census", "list_digest")})
        self.assertEqual(self.read("merged.csv"), self.read("whole.csv"))
        checked = self.record("merge", "checked-1.csv", "checked-2.csv", "--output", "merged.csv")
        self.assert_fields(checked, true_positives=2, weight=10)

    def test_a_certificate_replays(self):
        text = self.boolfit("replay", *PROBLEM, "proof.json", "--networks", "networks.csv").stdout
        self.assertEqual(text, "Valid: 2 networks replayed under the general semantics, with weight 10.\n")

    def test_a_json_model_is_read(self):
        self.boolfit("convert", "model.json", "model.csv")
        self.assertEqual(self.networks("model.csv"), self.networks("networks.csv")[:1])
