import csv
import html
import json
import os
import re
import shutil
import subprocess
import unittest
import xml.etree.ElementTree as ET

from harness import BOOLFIT, TOY, TOY_WITH_ERROR, CommandTest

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
        return "odd.sif", "odd.csv", "networks.csv"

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
        self.assertIn("boolfit identify pkn.sif two-series.csv networks.csv", page)
        self.assertIn(json.loads(self.read("networks.csv.json"))["inputs"][1]["sha256"], page)
        self.assertNotIn(whole, self.page(*TOY_WITH_ERROR))
        self.assertNotIn(whole, self.page(*TOY, "--range-length", 1))
        self.boolfit("identify", *TOY, "networks.csv", "--limit", 1)
        self.assertIn("not proved to be all", self.page(*TOY))
        (self.folder / "networks.csv.json").unlink()
        self.assertIn("No record", self.page(*TOY))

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
