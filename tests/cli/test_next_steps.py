"""control, suggest and compare."""

import itertools
import random

from harness import STOPPED, CommandTest

USAGE = 2
CASCADE = "egf, egf\nras, egf\nmek, ras\nerk, mek\npi3k, egf\nakt, pi3k\nglut, akt\n"


class ControlTest(CommandTest):
    def sets(self, *options):
        model = self.write("model.bnet", CASCADE)
        found = self.record("control", model, "--condition", "egf", *options)
        self.assertTrue(found["complete"])
        return [one["interventions"] for one in found["sets"]]

    def test_a_model_alone(self):
        both = [{"mek": 0, "pi3k": 0}, {"ras": 0, "pi3k": 0}]
        self.assertCountEqual(self.sets("--goal", "erk=0,akt=0"), both)
        self.assertEqual(self.sets("--goal", "erk=0,akt=0", "--max-size", 1), [])
        self.assertEqual(self.sets("--goal", "erk=1"), [{}])
        self.assertCountEqual(
            self.sets("--goal", "erk=0", "--candidates", "egf,mek=0"), [{"egf": 0}, {"mek": 0}]
        )
        self.assertEqual(
            self.sets("--goal", "erk=0", "--candidates", "egf,mek=0", "--keep", "glut"), [{"mek": 0}]
        )

    def test_shares_of_a_family(self):
        problem = (*self.dataset("growth-factor"), "networks.csv")
        self.boolfit("identify", *problem)
        text = self.boolfit(
            "control", *problem, "--goal", "erk=0,akt=0", "--condition", "egf", "-o", "sets.csv"
        ).stdout
        self.assertIn("50%  inhibit ras\n", text)
        shares = {(row["inhibit"], row["activate"]): row["share"] for row in self.rows("sets.csv")}
        self.assertEqual((shares["ras", ""], shares["ras pi3k", ""]), ("0.5", "1"))

    def test_refusals(self):
        model = ("control", self.write("model.bnet", CASCADE), "-o", "sets.csv")
        self.assert_refused("NODE=0 or NODE=1", *model, "--goal", "erk", status=USAGE)
        self.assert_refused("two things", *model, "--goal", "erk=0,erk=1", status=USAGE)
        self.assert_refused("erk", *model, "--goal", "erq=0")
        self.assert_refused("not a model", "control", self.write("a.txt", "a 1 b\n"), "--goal", "b=0")
        chain = self.write("chain.bnet", "".join(f"n{i + 1}, n{i}\n" for i in range(400)))
        self.assert_refused("lower --max-size", "control", chain, "--goal", "n400=1")
        stopped = ("--goal", "n200=1", "--time-limit", 1e-9, "-o", "sets.csv")
        self.assert_refused("nothing was written", "control", chain, *stopped, status=STOPPED)


class VariantTest(CommandTest):
    STIMULI, READOUTS = "abc", "xyz"

    def data(self, name, functions):
        """Every mixture of the stimuli, for functions that are lists of terms, each a string of nodes."""
        lines = ["TR:a,TR:b,TR:c,DA:ALL,DV:x,DV:y,DV:z"]
        for applied in itertools.product((0, 1), repeat=3):
            state = dict(zip(self.STIMULI, applied, strict=True))
            for node in self.READOUTS:
                state[node] = int(any(all(state[other] for other in term) for term in functions[node]))
            lines.append(",".join(map(str, [*applied, 0, 0, 0, 0])))
            lines.append(",".join(map(str, [*applied, 9, *(state[node] for node in self.READOUTS)])))
        return self.write(name, "\n".join(lines) + "\n")

    def draw(self, rng):
        functions = {}
        for i, node in enumerate(self.READOUTS):
            first, second = rng.sample(self.STIMULI + self.READOUTS[:i], 2)
            functions[node] = rng.choice([[first], [first, second], [first + second]])
        return functions

    def pkn(self, edges):
        lines = [f"{source} {sign} {target}" for source, sign, target in edges]
        return self.write("net.sif", "\n".join([*lines, *self.STIMULI, *self.READOUTS]) + "\n")

    def test_gains_are_those_of_trying_every_edge(self):
        suggested = 0
        for seed in range(3):
            rng = random.Random(seed)
            functions = self.draw(rng)
            edges = sorted(
                {(source, 1, node) for node, terms in functions.items() for source in "".join(terms)}
            )
            data = self.data("data.csv", functions)
            self.assertEqual(self.record("suggest", self.pkn(edges), data)["suggestions"], [])
            edges.remove(rng.choice(edges))
            found = self.record("suggest", self.pkn(edges), data)
            listed = {
                (one["source"], one["sign"], one["target"]): one["gain"] for one in found["suggestions"]
            }
            gains = {}
            for edge in itertools.product(self.STIMULI + self.READOUTS, (1, -1), self.READOUTS):
                if edge not in edges and edge[0] != edge[2]:
                    best = self.record("identify", self.pkn([*edges, edge]), data, "--limit", 1)
                    if found["weight"] - best["weight"] >= found["evidence"]:
                        gains[edge] = found["score"] - best["score"]
            self.assertEqual(listed, gains)
            suggested += len(listed)
        self.assertGreater(suggested, 2)

    def test_equivalent_edges_share_a_rank_and_a_pool_restricts_them(self):
        problem = (
            self.pkn([("a", 1, "x"), ("b", 1, "y"), ("a", 1, "z")]),
            self.data("data.csv", {"x": ["a"], "y": ["b"], "z": ["a", "b"]}),
        )
        found = self.record("suggest", *problem, "-o", "edges.csv")["suggestions"]
        self.assertEqual(
            {(one["source"], one["target"]) for one in found if one["rank"] == 1}, {("b", "z"), ("y", "z")}
        )
        self.assertEqual({one["experiment"] for one in found[0]["explains"]}, {"b", "b + c"})
        self.assertEqual([int(row["gain"]) for row in self.rows("edges.csv")], [one["gain"] for one in found])
        pool = self.write("pool.sif", "Y 1 z\nc 1 x\nother 1 z\n")
        text = self.boolfit("suggest", *problem, "--pool", pool).stdout
        self.assertIn("y activates z", text)
        self.assertNotIn("b activates z", text)
        self.assert_refused("names the same", "suggest", *problem, "--pool", self.write("far.sif", "p 1 q\n"))
        self.assert_refused("nothing was written", "suggest", *problem, "--time-limit", 1e-9, status=STOPPED)

    def test_the_differences_are_the_fewest_of_any_pair_of_networks(self):
        """With the stimuli as the only regulators, a function must differ just where its truth table does."""
        pkn = self.pkn(itertools.product(self.STIMULI, [1], self.READOUTS))
        choices = [["a"], ["b"], ["a", "c"], ["ab"], ["bc", "a"]]
        for seed in range(3):
            rng = random.Random(seed)
            first = {node: rng.choice(choices) for node in self.READOUTS}
            changed = rng.sample(self.READOUTS, seed)
            second = first | {node: rng.choice([f for f in choices if f != first[node]]) for node in changed}
            files = self.data("first.csv", first), self.data("second.csv", second)
            found = self.record("compare", pkn, *files, "--evidence", 20, "-o", "functions.csv")
            self.assertCountEqual([one["node"] for one in found["differences"]], changed)
            self.assertEqual(
                {row["node"] for row in self.rows("functions.csv") if row["differs"] == "true"}, set(changed)
            )
            self.assertEqual((found["separate"]["weight"], found["rewired"]["weight"]), (0, 0))
            rows = self.read("first.csv") + self.read("second.csv").split("\n", 1)[1]
            pooled = self.record("identify", pkn, self.write("both.csv", rows), "--replicates", "separate")
            self.assertEqual(found["shared"]["score"], pooled["score"])

    def test_one_change_upstream_explains_those_downstream(self):
        pkn = self.pkn(
            [("a", 1, "x"), ("b", 1, "x"), ("x", 1, "y"), ("a", 1, "y"), ("b", 1, "y"), ("y", 1, "z")]
        )
        lines = {}
        for name, source in (("one", "a"), ("two", "b")):
            header, *lines[name] = self.read(
                self.data(f"{name}.csv", {"x": [source], "y": ["x"], "z": ["y"]})
            ).split()
        rows = [f"{int(name == 'one')},{int(name == 'two')},{row}" for name in lines for row in lines[name]]
        data = self.write("lines.csv", "\n".join([f"TR:one:CellLine,TR:two:CellLine,{header}", *rows]))
        text = self.boolfit("compare", pkn, data, "--cell-lines", "one,two").stdout
        self.assertIn("but for 1 node", text)
        self.assertIn("  x\n    in one: a\n    in two: b\n", text)
        self.assert_refused("from 2 to", "compare", pkn, "one.csv", status=USAGE)
