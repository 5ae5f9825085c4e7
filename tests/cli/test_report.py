import csv
import html
import json
import os
import re
import shutil
import subprocess
import unittest
import xml.etree.ElementTree as ET
from pathlib import Path

from harness import BOOLFIT, PAPER, STOPPED, TOY, TOY_WITH_ERROR, CommandTest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
NAMES = ["<b>x</b>", 'a"b', "=1+1", "</script>&amp;\\N"]

PROBE = Path(__file__).with_name("report_probe.js").read_text()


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
        self.boolfit("report", *arguments, "networks.csv", "-o", "page.html", "--no-curves")
        return self.read("page.html")

    def browse(self, *views):
        """Opens each page in a frame of its width, and returns what the named probe saw there."""
        frames = ""
        for page, width, probe in views:
            page += f"<script>{PROBE}\nframeElement.seen = {probe}();</script>"
            frames += f'<iframe width="{width}" height="800" srcdoc="{html.escape(page)}"></iframe>'
        gather = """<script>onload = async () => document.title =
            JSON.stringify(await Promise.all([...document.querySelectorAll('iframe')].map(f => f.seen)))
        </script>"""
        self.write("probed.html", f'<!DOCTYPE html><meta charset="utf-8">{gather}{frames}')
        command = [CHROMIUM, "--headless", "--disable-gpu", "--no-first-run", "--window-size=1300,900"]
        command += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        command += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={self.folder / 'profile'}"]
        command += ["--no-sandbox"] if os.geteuid() == 0 else []
        command += ["--virtual-time-budget=5000", "--dump-dom", (self.folder / "probed.html").as_uri()]
        dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
        return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom).group(1)))

    def wide_problem(self):
        """Thirty readouts of one stimulus, of which two have seven functions each."""
        names = [f"readout{i}" for i in range(30)]
        edges = [f"a 1 {name}\n" for name in names] + [f"{s} 1 {name}\n" for name in names[:2] for s in "bc"]
        header = "TR:a,TR:b,TR:c,DA:ALL," + ",".join(f"DV:{name}" for name in [*names, "still"])
        rows = [f"1,1,1,{time}{f',{int(time > 0)}' * 30},0\n" for time in (0, 2, 5, 10, 20, 40, 80)]
        self.write("wide.sif", "".join(edges) + "a 1 still\n")
        self.write("wide.csv", header + "\n" + "".join(rows))
        self.boolfit("identify", "wide.sif", "wide.csv", "networks.csv", *PAPER)
        return "wide.sif", "wide.csv"

    @unittest.skipUnless(CHROMIUM, "needs Chromium")
    def test_the_page_in_a_browser(self):
        self.boolfit("identify", *self.awkward_problem(), "--family", "mincard", "--report", "odd.html")
        problem = self.wide_problem()
        wide, cut = self.page(*problem), self.page(*problem, "--max-edges", 20)
        seen, whole, part, used, narrow, printed = self.browse(
            (self.read("odd.html"), 1200, "content"),
            (wide, 1200, "graphAndTable"),
            (cut, 1200, "graphAndTable"),
            (wide, 1200, "interaction"),
            (wide, 390, "narrowLayout"),
            (wide.replace("@media print", "@media all"), 700, "printLayout"),
        )
        self.assert_fields(seen, files=["family.svg", "fit.svg"], plots=2, marks=1)
        self.assert_fields(seen, spilled=0, overflow=False, deadLinks=0, external=0)
        self.assertNotIn("x", seen["bold"])
        for name in NAMES:
            self.assertIn(name, seen["drawn"][0])
            self.assertIn(name, seen["table"])
        self.assertEqual(seen["drawn"][0].count("50%"), 2)
        for saved, drawn in zip(seen["saved"], seen["drawn"], strict=True):
            self.assertEqual([text.text for text in ET.fromstring(saved).findall(".//{*}text")], drawn)

        self.assertEqual(whole["names"], ["a", "b", "c", *(f"readout{i}" for i in range(30)), "still"])
        self.assertEqual(whole["times"], ["0", "2", "5", "10", "20", "40", "80"])
        self.assertEqual(len(whole["tabled"]), 34)
        self.assertCountEqual(whole["drawn"], whole["tabled"])
        self.assertEqual(len(part["drawn"]), 20)
        self.assertLessEqual(set(part["drawn"]), set(part["tabled"]))
        for view in (whole, part):
            self.assertEqual(view["accounted"], view["regulators"])
        self.assertIn("Only 20 of the 34 links are drawn", part["svg"])

        self.assert_fields(used, found="readout29", near=["a", "readout29"], inView=True, linked="readout1")
        self.assert_fields(used, functions=7, zoomed=True, whole=True, foldMoved=0)
        self.assert_fields(narrow, outside=[], tallestFormula=1)
        self.assert_fields(printed, hidden=0, graphFits=True, breakable=0, tools=0, restored=True)

    def test_a_regulator_of_every_network_is_certain_whatever_its_terms(self):
        self.write("two.csv", "r0<-a,r0<-a+b\n" + "1,0\n" * 199 + "0,1\n")
        self.boolfit(
            "report", *self.independent_choices(1), "two.csv", "-o", "page.html", "--export", "parts"
        )
        shares = {row["source"]: row["share"] for row in self.rows("parts/regulators.csv")}
        self.assertEqual(shares, {"a": "1", "b": "0.005"})
        self.assertIn(">&#60;1%<", self.read("page.html"))
        self.assertNotIn(">0%<", self.read("page.html"))

    def test_a_fit_within_the_tolerance_is_not_called_best(self):
        problem = (
            self.write("one.sif", "a 1 x\n"),
            self.write("one.csv", "TR:a,DA:ALL,DV:x\n1,0,0\n1,5,0.7\n"),
            *PAPER,
        )
        self.boolfit("identify", *problem, "networks.csv", "--weight-tolerance", 30, "--report", "own.html")
        for page in (self.page(*problem), self.read("own.html")):
            self.assertIn("A better network exists", page)
            self.assertIn("These need not be faulty", page)
        self.boolfit("identify", *problem, "networks.csv", "--weight-tolerance", 30, "--family", "all")
        self.assertIn("has weight 0", self.page(*problem, "--sample", 1))

    def test_a_weight_past_the_limit_of_work_is_undecided(self):
        problem = (*self.dataset("planted"), "planted/truth.csv", *PAPER, "--max-work", 1)
        done = self.boolfit("report", *problem, "-o", "page.html")
        self.assertIn("the weight is undecided", done.stderr)
        self.assertIn("The weight is undecided", self.read("page.html"))
        self.assertNotIn("The fit shown", self.read("page.html"))

    def test_titles_tell_reports_apart(self):
        titles = set()
        for family in ("subset", "mincard"):
            self.boolfit("identify", *TOY, "networks.csv", "--family", family)
            titles.add(re.search("<title>(.*?)</title>", self.page(*TOY)).group(1))
        self.assertEqual(len(titles), 2)
        self.assertIn("<h1>&#60;i&#62;", self.page(*TOY, "--title", "<i>"))

    def test_curves_and_support(self):
        problem = self.dataset("and-gate")
        self.boolfit("identify", *problem, "networks.csv")
        assessed = self.record("assess", *problem, "--shuffles", 3, "--resamples", 3)
        self.write("assessed.json", json.dumps(assessed))
        shown = ("--assessment", "assessed.json", "-o", "page.html", "--export", "parts")
        self.boolfit("report", *problem, "networks.csv", *shown)
        page = self.read("page.html")
        self.assertIn(f"(p = {assessed['p_value']:.2g})", page)
        [support] = [edge["support"] for edge in assessed["edges"] if edge["source"] == "egf"]
        self.assertIn(f'egf</a> <span class="quiet">(support&nbsp;{support:.0%}', page)
        curves = ET.parse(self.folder / "parts/fit.svg").findall(".//*[@class='plot']/*[@class='curve']")
        heights = sorted(float(curve.get("d").split()[-1]) for curve in curves)
        middle = 28
        self.assertEqual([height < middle for height in heights], [True] + [False] * (len(heights) - 1))

        for edge in assessed["edges"]:
            edge["support"] = 0.25 if edge["source"] == "tnf" else 1
        self.write("assessed.json", json.dumps(assessed))
        page = self.page(*problem, "--assessment", "assessed.json")
        self.assertRegex(page, "confirms 1 of the 2 links.*Not confirmed: <a[^>]*>tnf</a> to <a[^>]*>erk</a>")
        self.assertEqual(re.findall(">(support [0-9]+%)</text>", page), ["support 25%"])

    def test_controls_are_shown_only_for_the_same_inputs(self):
        problem = self.dataset("and-gate")
        self.boolfit("identify", *problem, "networks.csv")
        question = ("--goal", "erk=0", "--condition", "egf+tnf", "--candidates", "egf", "--json")
        self.write("sets.json", self.boolfit("control", *problem, "networks.csv", *question).stdout)
        page = self.page(*problem, "--controls", "sets.json")
        self.assertIn("<td>100%</td><td>inhibit egf</td>", page)
        self.assertIn("<b>inhibit egf</b>", page[: page.index("How far to trust it")])
        self.write("networks.csv", "erk<-egf\n1\n")
        report = ("report", *problem, "networks.csv", "-o", "page.html")
        self.assert_refused("not made from networks.csv", *report, "--controls", "sets.json")
        self.assert_refused("not the output of `assess --json`", *report, "--assessment", "sets.json")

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
        self.assertNotIn('id="graph"', self.read("page.html"))
        self.assertIn('class="plot"', self.read("page.html"))

    def test_inputs_are_not_overwritten(self):
        self.boolfit("identify", *TOY, "terms.csv")
        self.assert_refused("terms.csv", "report", *TOY, "terms.csv", "-o", "page.html", "--export", ".")
        self.assert_refused("terms.csv.json", "report", *TOY, "terms.csv", "-o", "terms.csv.json")
