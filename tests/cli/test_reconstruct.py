import csv
import itertools
import random
import re
import signal
import subprocess
from pathlib import Path
from time import sleep
from xml.etree import ElementTree

from harness import BOOLFIT, STOPPED, CommandTest

LASSO = ("--method", "lasso")


def cascade(seed, rows=40):
    """Rows of time, u, a and b, where u activates a and a inhibits b."""
    rng = random.Random(seed)
    u = a = b = 0.0
    table = []
    for time in range(rows):
        table.append([time, *(round(value, 3) for value in (u, a, b))])
        u, a, b = rng.gauss(0, 1), 0.4 * a + u + rng.gauss(0, 0.3), 0.4 * b - a + rng.gauss(0, 0.3)
    return table


def catches_interrupts(process):
    caught = re.findall(r"SigCgt:\s*(\w+)", Path(f"/proc/{process.pid}/status").read_text())[0]
    return int(caught, 16) >> (signal.SIGINT - 1) & 1


class ReconstructTest(CommandTest):
    def table(self, name, rows, header="time,u,a,b"):
        return self.write(name, "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n")

    def edges(self, *arguments):
        return self.boolfit("reconstruct", *arguments, *LASSO).stdout


class Results(ReconstructTest):
    def test_every_file(self):
        for method in (LASSO, ("--effort", 0.02)):
            done = self.boolfit(
                *(
                    "reconstruct",
                    self.table("s.csv", cascade(1)),
                    "--inputs",
                    "U",
                    "-o",
                    "edges.tsv",
                    *method,
                ),
                *("--pkn", "pkn.sif", "--midas", "m.csv", "--truth", self.write("t.tsv", "a\th\nh\tb\n")),
            )
            rows = list(csv.DictReader(self.read("edges.tsv").splitlines(), delimiter="\t"))
            self.assertEqual(len(rows), 4)
            self.assertEqual(rows, sorted(rows, key=lambda row: -float(row["score"])))
            best = {(row["source"], row["sign"], row["target"]) for row in rows[:2]}
            self.assertEqual(best, {("u", "1", "a"), ("a", "-1", "b")})
            self.assertEqual(self.read("pkn.sif"), "u\t1\ta\na\t-1\tb\n")
            values = [float(row["DV:a"]) for row in self.rows("m.csv")]
            self.assertEqual((min(values), max(values)), (0, 1))
            self.assertIn("AUROC 1.000, average precision 1.000", done.stdout)
            self.assertIn("--control-nodes: u", done.stdout)
            self.assertEqual(len(ElementTree.parse(self.folder / "edges.tsv.svg").findall("{*}path")), 4)

    def test_segments_by_count_and_by_time(self):
        series = self.table("s.csv", cascade(1, 41))
        self.edges(series, "--segments", 2, "-o", "count.tsv")
        self.edges(series, "--segments", "20.0", "--segment-networks", "time.tsv", "--solver", "admm")
        self.assertEqual(self.read("count.tsv.segments.tsv"), self.read("time.tsv"))
        self.assertIn("a\tb\t1\t-1\t2\n", self.read("time.tsv"))

    def test_layouts_of_two_series_agree(self):
        first, second = cascade(1), cascade(2)
        expected = self.edges(self.table("stacked.csv", first + second))
        untimed = self.table("untimed.csv", [row[1:] for row in first + second], "u,a,b")
        self.assertEqual(self.edges(untimed, "--series-length", 40), expected)
        self.assertNotEqual(self.edges(untimed), expected)
        turned = self.table("2.csv", [row[::-1] for row in second], "b,a,u,Time (h)")
        self.assertEqual(self.edges(self.table("1.csv", first), turned), expected)
        mixed = [[name, *rows[i]] for i in range(40) for name, rows in (("x", first), ("y", second))]
        self.assertEqual(self.edges(self.table("mixed.csv", mixed, "replicate,time,u,a,b")), expected)
        european = self.read("stacked.csv").replace(",", ";").replace(".", ",")
        self.assertEqual(self.edges(self.write("eu.csv", "Run 3, by the lab\n\n" + european)), expected)
        midas = self.table("midas.csv", first + second, "DA:ALL,DV:u,DV:a,DV:b")
        self.assertEqual(self.edges(midas), expected)

    def test_tables_as_laboratories_have_them(self):
        rows = cascade(1)
        expected = self.edges(self.table("plain.csv", rows))
        for name in ("PseudoTime", "ZT", "hpi", "sampling_time"):
            self.assertEqual(self.edges(self.table("named.csv", rows, f"{name},u,a,b")), expected)
        turned = [[name, *(row[i] for row in rows)] for i, name in enumerate("uab", 1)]
        for first, unit in (("gene", "{}min"), ("", "t{}"), ("ID", "{}")):
            header = ",".join([first, *(unit.format(row[0]) for row in rows)])
            self.assertEqual(self.edges(self.table("turned.csv", turned, header)), expected)
        long = [[name, row[0], row[i]] for i, name in enumerate("uab", 1) for row in rows]
        self.assertEqual(self.edges(self.table("long.csv", long, "protein,time,value")), expected)
        from_r = "".join(f'"{i}" {" ".join(map(str, row))}\n' for i, row in enumerate(rows, 1))
        self.assertEqual(self.edges(self.write("r.txt", '"time" "u" "a" "b"\n' + from_r)), expected)
        labelled = [[i, f"s{i}", f"{row[0]} h", *row[1:]] for i, row in enumerate(rows)]
        self.assertEqual(self.edges(self.table("ids.csv", labelled, "X,sample,when,u,a,b")), expected)

    def test_text_columns_tell_series_apart(self):
        first, second = cascade(1), cascade(2)
        mixed = [[drug, 1, *rows[i]] for i in range(40) for drug, rows in (("none", first), ("x", second))]
        self.assertEqual(
            self.edges(self.table("mixed.csv", mixed, "Inhibitor,Trial,time,u,a,b")),
            self.edges(self.table("stacked.csv", first + second)),
        )

    def test_the_ranking_is_a_pkn(self):
        self.edges(self.table("s.csv", cascade(1)), "--inputs", "u", "-o", "edges.tsv")
        self.assertIn("PKN: 3 nodes, 2 edges", self.boolfit("check", "edges.tsv", "EMPTY").stdout)

    def test_treatments_become_inputs_and_come_back(self):
        rows = [
            [egf, drug, inhibitor, 1, time, u + 3 * egf * (time > 0), a, b]
            for egf, drug, inhibitor in ((0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 0, 1))
            for time, u, a, b in cascade(egf + 2 * drug + 4 * inhibitor, 12)
        ]
        midas = self.table("in.csv", rows, "TR:egf,TR:x:Inhibitors,TR:ai,TR:serum,DA:ALL,DV:u,DV:a,DV:b")
        ranking = self.edges(midas, "--midas", "out.csv", "--pkn", "out.sif")
        pairs = [line.split("\t")[:2] for line in ranking.splitlines()[1:]]
        self.assertEqual({source for source, _ in pairs}, {"egf", "xi", "u", "a", "b"})
        self.assertEqual({target for _, target in pairs}, {"u", "a", "b"})
        self.assertIn(["egf", "u"], pairs[:3])
        self.assertIn(",TR:egf:Stimuli,TR:xi:Stimuli,TR:a:Inhibitors,DA:ALL,DV:u,", self.read("out.csv"))
        checked = self.boolfit("check", "out.sif", midas, "--normalize", "max")
        self.assertIn("3 stimuli, 1 inhibitor,", checked.stdout)


class Screens(ReconstructTest):
    QUICK = ("--effort", 0.01, "--threads", 1)

    def screen(self, controls=(0.1, 0.3)):
        """egf drives a, and a drives b unless the drug x is given. Only untreated cells have a time 0."""
        rng = random.Random(1)
        rows = [[0, 0, 0, level, level] for level in controls]
        for egf, drug, time, _ in itertools.product((0, 1), (0, 1), (1, 2, 4, 8, 16), range(2)):
            levels = (egf * time / (time + 1), egf * (1 - drug) * time / (time + 6))
            rows.append([egf, drug, time, *(round(0.2 + 0.6 * x + rng.gauss(0, 0.03), 3) for x in levels)])
        return self.table("s.csv", rows, "TR:egf,TR:x:Inhibitors,DA:ALL,DV:a,DV:b")

    def test_replicates_and_controls_are_averaged_on_their_own_scale(self):
        self.boolfit("reconstruct", self.screen(), "--midas", "m.csv", *self.QUICK)
        rows = self.rows("m.csv")
        self.assertEqual(len(rows), 24)
        self.assertEqual({round(float(row["DV:a"]), 6) for row in rows if row["DA:ALL"] == "0"}, {0.2})

    def test_a_named_drug_is_an_intervention(self):
        files = ("--midas", "m.csv", "--pkn", "p.sif", "-o", "e.tsv")
        done = self.boolfit("reconstruct", self.screen(), "--rename", "x=A", *files, *self.QUICK)
        self.assertIn("x inhibits a", done.stdout)
        self.assertIn("a\t1\tb\n", self.read("p.sif"))
        self.assertNotIn("xi", self.read("e.tsv"))
        self.assertIn(",TR:egf,TR:ai,", self.read("m.csv"))

    def test_a_prior_that_the_data_do_not_bear_out_changes_nothing(self):
        command = ("reconstruct", self.screen(), *self.QUICK)
        done = self.boolfit(*command, "--prior", self.write("p.sif", "b pp a\n"), "--relation", "pp=0")
        self.assertIn("it is not used", done.stderr)
        self.assertEqual(done.stdout, self.boolfit(*command).stdout)

    def test_refusals(self):
        command = ("reconstruct", self.screen())
        self.assert_refused("the target 'z', which is not measured", *command, "--rename", "x=a+z")
        self.assert_refused("'b' is none", *command, "--rename", "b=a")
        prior = self.write("p.csv", "source,target,weight\na,b,high\n")
        self.assert_refused("p.csv:2: 'high'", *command, "--prior", prior)
        self.assert_refused("--prior excludes", *command, "--prior", prior, *LASSO, status=2)


class Refusals(ReconstructTest):
    def refused(self, message, rows, *arguments, header="time,u,a,b"):
        series = self.table("s.csv", rows, header)
        self.assert_refused(message, "reconstruct", series, "-o", "edges.tsv", *arguments)

    def test_bad_tables(self):
        rows = cascade(1)
        flat = [[*row[:3], 7] for row in rows]
        self.refused("constant column can show neither cause nor effect: b", flat)
        self.assertNotIn("b\t", self.edges("s.csv", "--ignore", "b"))
        self.refused("too few values", [[*row[:3], "NA" if row[0] % 2 else row[3]] for row in rows])
        self.refused("too few samples: 5", rows[:5])
        self.refused("s.csv:42: 'high' in column 'a' is not a number", [*rows, [40, 1, "high", 2]])
        self.refused("the time 39 is repeated", [*rows, rows[-1]])
        self.refused("the time goes back from 39 to 3", [*rows, rows[3]])
        self.refused("two columns are named 'a'", rows, header="time,u,a,a")
        self.refused("the first row holds numbers", rows, header="-1,0,0,0")
        self.refused("s.csv:42: 3 cells, but other rows have 4", [*rows, [40, 1, 2]])
        spaced = [[3 * row[0], *row[1:]] for row in rows]
        self.refused("Write --time 'stage' if it is the time", spaced, header="stage,u,a,b")
        genes = [[f"g{row[0]}", *row[1:]] for row in rows]
        self.refused("the column 's1' gives no time", genes, header="gene,s1,s2,s3")
        self.refused("If the rows are variables", genes, header="what,s1,s2,s3")

    def test_bad_options(self):
        rows = cascade(1)
        self.refused("has 10 rows, but --series-length is 15", rows, "--series-length", 15)
        self.refused("--inputs names 'light'", rows, "--inputs", "light")
        self.refused("belong to --method lasso", rows, "--segments", 2)
        self.refused("segment 2 has 4 steps", rows, *LASSO, "--segments", "35.0")
        self.refused("--order takes", rows, *LASSO, "--order", "3-1")
        self.refused("scoring needs", rows, "--truth", self.write("t.tsv", "x\ty\n"))
        self.refused("s.csv", rows, "--midas", "s.csv")


class Limits(ReconstructTest):
    # Hours of work, so only a limit ends it.
    ENDLESS = ("--effort", 1000, "-o", "edges.tsv")

    def wide(self, variables=60):
        rng = random.Random(1)
        rows = [[time, *(round(rng.random(), 3) for _ in range(variables))] for time in range(200)]
        return self.table("wide.csv", rows, ",".join(["time", *(f"g{i}" for i in range(variables))]))

    def test_time_limit(self):
        series = self.wide()
        for method in (self.ENDLESS, (*LASSO, "--order", "1-20", "-o", "edges.tsv")):
            self.assert_refused(
                "time limit", "reconstruct", series, *method, "--time-limit", 0.05, status=STOPPED
            )

    def test_interrupt(self):
        command = [BOOLFIT, "reconstruct", self.wide(), *map(str, self.ENDLESS)]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True) as process:
            while process.poll() is None and not catches_interrupts(process):
                sleep(0.01)
            process.send_signal(signal.SIGINT)
            self.assertIn("interrupt", process.communicate(timeout=60)[1])
        self.assertEqual(process.returncode, STOPPED)
        self.assertEqual(list(self.folder.glob("*edges*")), [])

    def test_memory(self):
        series = self.wide()
        for method in ((), (*LASSO, "--order", 8)):
            self.assert_refused(
                "more than --max-memory 1;", "reconstruct", series, *method, "--max-memory", 1
            )

    def test_quiet(self):
        done = self.boolfit(
            "reconstruct", self.table("s.csv", cascade(1)), *LASSO, "-o", "edges.tsv", "--quiet"
        )
        self.assertEqual(done.stdout + done.stderr, "")
        self.assertEqual(len(self.read("edges.tsv").splitlines()), 7)
