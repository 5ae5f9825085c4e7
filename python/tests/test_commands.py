"""Every command is a function with the same options, and gives the same answer."""

import ast
import inspect
import io
import pickle
import re
from pathlib import Path

import boolfit
import networkx as nx
import pandas as pd
import pytest
from boolfit.result import Field, Result
from problems import DATASETS, FILES, answer, command, command_answer, fan

# From the command's own help, so that nothing here depends on the bindings' account of it.
COMMANDS = re.findall(r"^  ([a-z]+)  ", command("--help").stdout.split("Subcommands:")[1], re.MULTILINE)
AND_GATE = tuple(str(DATASETS / "and-gate" / name) for name in FILES)
STUDY = (*FILES, "networks.csv")


def names_in_help(name):
    positionals, options = command(name, "--help").stdout.split("Positionals:")[1].split("Options:")
    named = re.findall(r"^  (?:-\w,)?--([a-z0-9-]+)", options, re.MULTILINE)
    return len(re.findall(r"^  [A-Z]+ ", positionals, re.MULTILINE)), {one.replace("-", "_") for one in named}


def test_the_commands_are_the_packages_functions():
    assert len(COMMANDS) >= 16
    assert {name for name in boolfit.__all__ if name.islower()} == set(COMMANDS)
    assert command("--version").stdout == f"boolfit {boolfit.__version__}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_each_option_is_a_typed_and_documented_parameter(name):
    count, options = names_in_help(name)
    function = getattr(boolfit, name)
    parameters = inspect.signature(function).parameters
    assert sum(one.kind is one.POSITIONAL_OR_KEYWORD for one in parameters.values()) == count
    assert options - {"help", "json"} <= set(parameters)
    assert {key for key, one in parameters.items() if one.kind is one.KEYWORD_ONLY} <= options | {
        "quiet",
        "progress",
    }
    assert all(f"\n{key}: " in re.sub(r"\n +", "\n", function.__doc__) for key in parameters)
    assert inspect.signature(function).return_annotation is not Result

    # Editors and type checkers read the source, and do not run it.
    source = ast.parse(Path(boolfit.commands.__file__).read_text())
    (found,) = (node.args for node in source.body if getattr(node, "name", "") == name)
    assert {one.arg for one in found.args + found.kwonlyargs if one.annotation} == set(parameters)


def test_the_package_says_that_it_is_typed():
    package = Path(boolfit.__file__).parent
    assert (package / "py.typed").exists()
    assert "class InputError(ValueError)" in (package / "_core.pyi").read_text()


def check_whole(result):
    """Every attribute can be read, and the result can be drawn and pickled."""
    for name, attribute in inspect.getmembers(type(result)):
        if not name.startswith("_"):
            getattr(result, name)
            assert attribute.__doc__
            assert not isinstance(attribute, Field) or attribute.optional or attribute.key in result.record
    assert result._repr_html_().startswith("<")
    assert pickle.loads(pickle.dumps(result)).summary == result.summary


def untimed(text):
    return re.sub(r"[0-9.]+ m?s\b", "", text)


@pytest.mark.parametrize(
    ("name", "files", "options", "words"),
    [
        ("check", FILES, {"readouts": ["erk", "akt"]}, "--readouts erk,akt"),
        ("identify", FILES, {"fully_controllable": False, "count": True}, "--no-fully-controllable --count"),
        ("mse", FILES, {"check_exact": True}, "--check-exact"),
        ("validate", STUDY, {"size_price": 0}, "--size-price 0"),
        ("replay", (*FILES, "proof.json"), {"networks": "networks.csv"}, "--networks networks.csv"),
        ("assess", AND_GATE, {"shuffles": 2, "resamples": 2}, "--shuffles 2 --resamples 2"),
        (
            "predict",
            STUDY,
            {"conditions": "egf+meki", "times": [5, 7.5]},
            "--conditions egf+meki --times 5,7.5",
        ),
        ("design", STUDY, {"inhibitors": {"ras"}, "max_stimuli": 1}, "--inhibitors ras --max-stimuli 1"),
        ("control", STUDY, {"goal": {"erk": False}, "condition": "egf"}, "--goal erk=0 --condition egf"),
        ("control", ("truth.bnet",), {"goal": "erk=0", "condition": "egf"}, "--goal erk=0 --condition egf"),
        ("suggest", FILES, {"effort": 0.1}, "--effort 0.1"),
        ("compare", (*FILES, "other.csv"), {}, ""),
        ("report", STUDY, {"output": "page.html", "curves": False}, "-o page.html --no-curves"),
    ],
)
def test_the_answer_is_the_commands(name, files, options, words):
    command("identify", *STUDY, "--witness", "proof.json")
    Path("other.csv").write_text(Path("data.csv").read_text())
    if name not in ("check", "replay"):
        options, words = options | {"threads": 1}, words + " --threads 1"
    result = getattr(boolfit, name)(*files, **options)
    assert answer(result.record) == command_answer(name, *files, *words.split())
    done = command(name, *files, *words.split())
    assert untimed(result.summary) == untimed((done.stderr if name == "mse" else "") + done.stdout)
    check_whole(result)


def test_a_forecasts_table_is_the_commands_file(fit):
    forecast = boolfit.predict(*FILES, fit, conditions="egf+meki")
    command("identify", *STUDY)
    command("predict", *STUDY, "--conditions", "egf+meki", "-o", "forecast.csv")
    pd.testing.assert_frame_equal(forecast.table, pd.read_csv("forecast.csv"))


def test_simulate():
    simulated = boolfit.simulate("truth.bnet", like="data.csv", noise=0.05, missing=0.1, seed=3)
    done = command("simulate", "truth.bnet", *"--like data.csv --noise 0.05 --missing 0.1 --seed 3".split())
    pd.testing.assert_frame_equal(simulated.table, pd.read_csv(io.StringIO(done.stdout)))
    assert simulated.network.formulas["irs1"] == "igf1 & !s6k"
    assert boolfit.check("pkn.sif", simulated).readouts == boolfit.check(*FILES).readouts
    check_whole(simulated)


def test_reconstruct():
    ranking = boolfit.reconstruct(pd.read_csv("data.csv"), effort=0.05, truth="pkn.sif")
    done = command("reconstruct", "data.csv", "--effort", 0.05, "--quiet")
    pd.testing.assert_frame_equal(ranking.edges, pd.read_csv(io.StringIO(done.stdout), sep="\t"))
    assert "<img" in ranking._repr_html_()
    assert set(boolfit.check(ranking, "EMPTY").nodes) == set(ranking.edges["source"])
    check_whole(ranking)
    lasso = boolfit.reconstruct(Path().glob("*.csv"), method="lasso", order=1, segments=2)
    assert set(lasso.segments["segment"]) == {1, 2}


def test_reconstruct_takes_a_graph_as_its_prior():
    graph = nx.DiGraph([("akt", "s6k", {"sign": 1}), ("akt", "gsk3", {"sign": -1})])
    graph.add_node("erk")
    Path("prior.sif").write_text("akt 1 s6k\nakt -1 gsk3\nerk\n")
    ranking = boolfit.reconstruct("data.csv", effort=0.05, prior=graph, rename={"mek": "erk"})
    done = command(
        "reconstruct", *"data.csv --effort 0.05 --prior prior.sif --rename mek=erk --quiet".split()
    )
    pd.testing.assert_frame_equal(ranking.edges, pd.read_csv(io.StringIO(done.stdout), sep="\t"))


def test_convert(fit):
    command("identify", *STUDY)
    assert list(boolfit.convert("networks.csv").networks) == list(fit.networks)
    converted = boolfit.convert(fit, to="sbml", network=1, pkn="pkn.sif")
    done = command("convert", "networks.csv", "-", *"--to sbml --network 1 --pkn pkn.sif".split())
    assert converted.text == done.stdout == fit.networks[1].to("sbml")
    check_whole(converted)


def test_merge(no_new_files):
    parts = [boolfit.identify(*fan(3), rest="none", shard=f"{k}/3") for k in (1, 2, 3)]
    merged = boolfit.merge(parts)
    assert list(merged.networks) == list(boolfit.identify(*fan(3), rest="none").networks)
    assert merged.summary.startswith("Joined 3 parts.\n")
    check_whole(merged)

    options = {"shuffles": 2, "resamples": 2}
    merged = boolfit.merge([boolfit.assess(*AND_GATE, **options, shard=f"{k}/2") for k in (1, 2)])
    assert merged.record["edges"] == boolfit.assess(*AND_GATE, **options).record["edges"]


def test_named_files_are_written_as_the_command_writes_them():
    result = boolfit.identify(*FILES, Path("ours.csv"), errors="our-errors.csv", compress=False)
    command("identify", *STUDY, "--errors", "errors.csv")
    assert Path("ours.csv").read_text() == Path("networks.csv").read_text()
    assert Path("our-errors.csv").read_text() == Path("errors.csv").read_text()
    assert result.record["command"][:6] == ["boolfit", "identify", *FILES, "--no-compress", "ours.csv"]
    assert "proved to be the whole family" in command("control", *FILES, "ours.csv", "--goal", "erk=0").stdout
