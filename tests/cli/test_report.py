import csv
import html
import json
import os
import re
import shutil
import subprocess
import unittest
import xml.etree.ElementTree as ET

from harness import BOOLFIT, PAPER, STOPPED, TOY, TOY_WITH_ERROR, CommandTest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
NAMES = ["<b>x</b>", 'a"b', "=1+1", "</script>&amp;\\N"]

# Appended to a copy of the page: presses every button, and leaves what it saw in the title.
PROBE = """<script>
(async () => {
  const blobs = [], files = [];
  URL.createObjectURL = blob => { blobs.push(blob); return '#'; };
  HTMLAnchorElement.prototype.click = function () { files.push(this.download); };
  const all = selector => [...document.querySelectorAll(selector)];
  for (const button of all('button')) if (button.offsetWidth) button.click();
  document.title = JSON.stringify({
    files,
    saved: await Promise.all(blobs.map(blob => blob.text())),
    drawn: all('figure').map(figure => [...figure.querySelectorAll('text')].map(text => text.textContent)),
    code: all('code').map(code => code.textContent).join(' '),
    bold: all('b').map(b => b.textContent),
    plots: all('.plot').length,
    marks: all('.plot .contradicted').length,
    spilled: all('svg g > rect + text').filter(text =>
        text.getBBox().width > text.previousElementSibling.getBBox().width).length,
    overflow: document.documentElement.scrollWidth > innerWidth,
    deadLinks: all('a').filter(link => !document.querySelector(link.getAttribute('href'))).length,
    external: all('[src], link').length + performance.getEntriesByType('resource').length,
  });
})();
</script>"""


class ReportTest(CommandTest):
    def awkward_problem(self):
        """The first readout follows either of two stimuli; the second cannot fall again."""
        a, b, first, second = NAMES
        self.write("odd.sif", f"{a}\t1\t{first}\n{b}\t1\t{first}\n{a}\t1\t{second}\n")
        with (self.folder / "odd.csv").open("w", newline="") as file:
            header = [f"TR:{a}", f"TR:{b}", "DA:ALL", f"DV:{first}", f"DV:{second}"]
            rows = [[1, 1, 0, 0, 0], [1, 1, 1, 1, 1], [1, 1, 2, 1, 0.3], [1, 1, 3, 1, 1]]
            csv.writer(file).writerows([header, *rows])
        return "odd.sif", "odd.csv", "networks.csv", *PAPER

    def page(self, *arguments):
        self.boolfit("report", *arguments, "networks.csv", "-o", "page.html")
        return self.read("page.html")

    @unittest.skipUnless(CHROMIUM, "needs Chromium")
    def test_the_page_in_a_browser(self):
        self.boolfit("identify", *self.awkward_problem(), "--family", "mincard", "--report", "page.html")
        self.write("probed.html", self.read("page.html") + PROBE)
        command = [CHROMIUM, "--headless", "--disable-gpu", "--no-first-run", "--window-size=1200,900"]
        command += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        command += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={self.folder / 'profile'}"]
        command += ["--no-sandbox"] if os.geteuid() == 0 else []
        command += ["--virtual-time-budget=5000", "--dump-dom", (self.folder / "probed.html").as_uri()]
        dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
        seen = json.loads(html.unescape(re.search("<title>(.*?)</title>", dom).group(1)))

        self.assert_fields(seen, files=["family.svg", "fit.svg"], plots=2, marks=1)
        self.assert_fields(seen, spilled=0, overflow=False, deadLinks=0, external=0)
        self.assertNotIn("x", seen["bold"])
        for name in NAMES:
            self.assertIn(name, seen["drawn"][0])
            self.assertIn(name, seen["code"])
        self.assertEqual(seen["drawn"][0].count("50%"), 2)
        for saved, drawn in zip(seen["saved"], seen["drawn"], strict=True):
            self.assertEqual([text.text for text in ET.fromstring(saved).findall(".//{*}text")], drawn)

    def test_exported_figures_and_tables(self):
        files = self.awkward_problem()
        self.boolfit("identify", *files, "--family", "mincard")
        self.boolfit("report", *files, "--export", "parts")
        for figure in ("family.svg", "fit.svg"):
            self.assertIn("=1+1", ET.parse(self.folder / "parts" / figure).getroot().itertext())
        terms = {(row["node"], row["term"], row["share"]) for row in self.rows("parts/terms.csv")}
        self.assertEqual(
            terms, {("'=1+1", NAMES[0], "0.5"), ("'=1+1", NAMES[1], "0.5"), (NAMES[3], NAMES[0], "1")}
        )
        self.assertEqual(len(self.rows("parts/exclusions.csv")), 1)
        self.assertEqual(len(self.rows("parts/functions.csv")), 5)
        wrong = [
            (row["time"], row["status"]) for row in self.rows("parts/fit.csv") if row["status"] != "fits"
        ]
        self.assertEqual(wrong, [("2", "contradicted")])

    def test_it_claims_only_what_the_record_proves(self):
        whole = "proved to be the whole family"
        self.boolfit("identify", *TOY, "networks.csv")
        page = self.page(*TOY)
        self.assertIn(whole, page)
        self.assertIn("boolfit identify pkn.sif two-series.csv --rest none networks.csv", page)
        self.assertIn(json.loads(self.read("networks.csv.json"))["inputs"][1]["sha256"], page)
        self.assertNotIn(whole, self.page(*TOY_WITH_ERROR))
        self.assertNotIn(whole, self.page(*TOY, "--range-length", 1))
        self.boolfit("identify", *TOY, "networks.csv", "--limit", 1)
        self.assertIn("not proved to be all", self.page(*TOY))
        (self.folder / "networks.csv.json").unlink()
        self.assertIn("No record", self.page(*TOY))

    def test_an_edited_list_proves_nothing(self):
        study = (*self.independent_choices(1), "networks.csv")
        self.boolfit("identify", *study, "--family", "mincard")
        header, *rows = self.read("networks.csv").splitlines()
        for command in (("report", "-o", "page.html"), ("predict",), ("design",)):
            self.write("networks.csv", "\r\n".join([header, *reversed(rows)]))
            self.assertIn("is proved least", self.record(*command, *study)["claims"][0])
            self.write("networks.csv", "\n".join([header.replace("r0<-a", "r0<-!a"), *rows]))
            claims = " ".join(self.record(*command, *study)["claims"])
            self.assertIn("These are not the networks", claims)
            self.assertNotIn("proved", claims)

    def test_claims_keep_their_conditions(self):
        problem = self.independent_choices(1)
        self.boolfit("identify", *problem, "all.csv")
        known = ("--partial-bn", self.write("known.txt", "r0 = a+b\n"))
        self.boolfit("identify", *problem, "networks.csv", "--networks", "all.csv", *known)
        self.assertIn("no admissible network of those given", self.page(*problem))
        self.assertIn("partial-bn=known.txt", self.page(*problem))
        self.assertNotIn("partial-bn=", self.page(*problem, *known))

    def test_the_output_of_validate_can_be_drawn(self):
        self.boolfit("identify", *TOY, "all.csv")
        self.boolfit("validate", *TOY, "all.csv", "--output", "networks.csv")
        self.assertIn("These are the true positives", self.page(*TOY))

    def test_a_given_option_wins_even_at_its_default(self):
        self.boolfit("identify", *TOY_WITH_ERROR, "networks.csv", "--factor", 10, "--threshold", 0.3)
        page = self.page(*TOY_WITH_ERROR, "--factor", 100, "--threshold", 0.5)
        self.assertIn("has weight 10", page)
        self.assertIn("other than those used here: factor=10 threshold=0.3", page)

    def test_a_damaged_record_is_refused_by_its_field(self):
        self.boolfit("identify", *TOY, "networks.csv")
        text = self.read("networks.csv.json")
        damage = {"optimal": "yes", "command": 3, "score": [], "factor": "x", "rest": "often", "readouts": 1}
        for field, value in damage.items():
            record = json.loads(text)
            (record if field in record else record["options"])[field] = value
            self.write("networks.csv.json", json.dumps(record))
            message = f"networks.csv.json: damaged: '{field}' holds"
            self.assert_refused(message, "report", *TOY, "networks.csv", "-o", "page.html")

    def test_the_time_limit_ends_graphviz(self):
        self.boolfit("identify", *TOY, "networks.csv")
        (self.folder / self.write("dot", "#!/bin/sh\nexec sleep 1000\n")).chmod(0o755)
        command = [BOOLFIT, "report", *TOY, "networks.csv", "-o", "page.html", "--time-limit", "0.2"]
        environment = {**os.environ, "PATH": f"{self.folder}{os.pathsep}{os.environ['PATH']}"}
        done = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, timeout=120, check=False
        )
        self.assertEqual(done.returncode, STOPPED)
        self.assertFalse((self.folder / "page.html").exists())

    def test_the_data_are_read_as_identify_read_them(self):
        self.boolfit("identify", *TOY_WITH_ERROR, "networks.csv")
        self.assertIn("has weight 10", self.page(*TOY_WITH_ERROR))
        self.boolfit("identify", *TOY_WITH_ERROR, "networks.csv", "--threshold", 0.3)
        self.assertIn("has weight 0", self.page(*TOY_WITH_ERROR))

    def test_without_graphviz_the_rest_is_written(self):
        self.boolfit("identify", *TOY, "networks.csv")
        command = [BOOLFIT, "report", *TOY, "networks.csv", "-o", "page.html"]
        environment = {**os.environ, "PATH": str(self.folder)}
        done = subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, check=True
        )
        self.assertIn("install the graphviz package", done.stderr)
        self.assertEqual(self.read("page.html").count("<svg"), 1)

    def test_inputs_are_not_overwritten(self):
        self.boolfit("identify", *TOY, "terms.csv")
        self.assert_refused("terms.csv", "report", *TOY, "terms.csv", "-o", "page.html", "--export", ".")
        self.assert_refused("terms.csv.json", "report", *TOY, "terms.csv", "-o", "terms.csv.json")
