"""Tables, graphs and results as inputs, and what a bad one raises."""

import io
import os
from pathlib import Path

import boolfit
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from problems import FILES, NOTEBOOK, command, fan

LONG = pd.read_csv(NOTEBOOK / "measurements.csv")
EDGES = pd.read_csv(NOTEBOOK / "edges.csv")
WIDE = LONG.pivot(index=["condition", "time"], columns="protein", values="value")
TABLES = {
    "long": LONG,
    "shuffled": LONG.sample(frac=1, random_state=0),
    "indexed": LONG.set_index("protein", drop=False),
    "wide": WIDE.reset_index(),
    "pivoted": WIDE,
    "transposed": WIDE.T,
}


@pytest.mark.parametrize("layout", TABLES)
def test_a_table_gives_what_the_file_does(layout, fit, no_new_files):
    ours = boolfit.identify(EDGES, TABLES[layout])
    assert (ours.score, list(ours.networks)) == (fit.score, list(fit.networks))


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiDiGraph])
def test_a_graph_is_a_pkn(kind, fit):
    graph = nx.from_pandas_edgelist(EDGES, edge_attr="effect", create_using=kind)
    graph.add_node("alone")
    ours = boolfit.identify(graph, LONG)
    assert list(ours.networks) == list(fit.networks)
    assert "alone" in ours.networks.nodes


def test_an_edge_without_sign_or_direction_may_have_either():
    assert "PKN: 2 nodes, 2 edges" in boolfit.check(nx.DiGraph([("a", "b")]), "EMPTY").summary
    assert "PKN: 2 nodes, 4 edges" in boolfit.check(nx.Graph([("a", "b")]), "EMPTY").summary


def test_steady_states_have_a_node_a_row():
    states = pd.DataFrame({"on": [1, 0, 1]}, index=["a", "b", "r0"])
    found = boolfit.identify(*fan(1, "ab"), rest="none", fixpoints=states)
    assert [network.formulas for network in found.networks] == [{"r0": "a"}]


def test_a_result_brings_its_options_and_claims_along(no_new_files):
    raw = LONG.assign(value=LONG["value"] * 1000)
    fit = boolfit.identify(EDGES, raw, normalize="max")
    assert "proved to be the whole family" in boolfit.control(EDGES, raw, fit, goal="erk=0").summary
    for part in (fit.networks[:1], fit.networks[0]):
        assert "not known to be the best" in boolfit.control(EDGES, raw, part, goal="erk=0").summary


def test_networks_are_matched_by_name(fit):
    assert boolfit.validate(EDGES[::-1], LONG, fit.networks).score == fit.score
    assert boolfit.validate(EDGES, LONG, fit.networks.terms, size_price=3).true_positive_rate == 1


def test_a_network_is_a_model(fit):
    assert boolfit.simulate(fit.networks[1]).network == fit.networks[1]
    assert boolfit.simulate("pkn.sif", networks=fit, row=1).network == fit.networks[1]


def test_text_files_stand_for_paths(no_new_files):
    proof = io.StringIO()
    with open("data.csv") as data:
        fit = boolfit.identify("pkn.sif", data, witness=proof)
    proof.seek(0)
    assert boolfit.replay(*FILES, proof, networks=fit).replayed == 2


def test_numpy_values_are_numbers(fit):
    found = boolfit.identify(*FILES, limit=np.int64(1), time_to=np.float32(60), experiments=np.arange(1, 7))
    assert (found.score, len(found.networks)) == (fit.score, 1)


@pytest.mark.parametrize("name", ["-x.csv", "--json", "[a,b]", "näme.csv", os.fsdecode(b"\xff.csv")])
def test_a_path_may_look_like_anything(name):
    Path("data.csv").rename(name)
    assert len(boolfit.check("pkn.sif", name).experiments) == 6


@pytest.mark.parametrize(
    ("files", "options", "words", "error"),
    [
        (("pkn.sif", "absent.csv"), {}, "", boolfit.InputError),
        (("data.csv", "data.csv"), {}, "", boolfit.InputError),
        ((*FILES, "data.csv"), {}, "", boolfit.InputError),
        ((*FILES, "no/folder.csv"), {}, "", boolfit.InputError),
        (FILES, {"readouts": "erq"}, "--readouts erq", boolfit.InputError),
        (FILES, {"shard": "3"}, "--shard 3", boolfit.InputError),
        (FILES, {"threads": -1}, "--threads -1", boolfit.OptionError),
        (FILES, {"limit": 2.5}, "--limit 2.5", boolfit.OptionError),
        (FILES, {"time_limit": float("nan")}, "--time-limit nan", boolfit.OptionError),
        (FILES, {"rest": "never"}, "--rest never", boolfit.OptionError),
        (FILES, {"sample": 1, "limit": 1}, "--sample 1 --limit 1", boolfit.OptionError),
    ],
)
def test_a_fault_raises_the_commands_message(files, options, words, error, capfd, no_new_files):
    with pytest.raises(ValueError) as raised:
        boolfit.identify(*files, **options)
    assert raised.type is error
    message = command("identify", *files, *words.split(), status=1 + (error is boolfit.OptionError)).stderr
    assert message.removeprefix("boolfit: ").startswith(str(raised.value) + "\n")
    assert capfd.readouterr() == ("", "")


def test_a_fault_in_a_table_names_the_argument_and_the_line():
    broken = LONG.astype({"value": object})
    broken.loc[3, "value"] = "high"
    with pytest.raises(boolfit.InputError, match="^<data>:5: .*high"):
        boolfit.identify(EDGES, broken)


@pytest.mark.parametrize("empty", [pd.DataFrame(), LONG[:0], nx.DiGraph(), io.StringIO("\0")])
def test_an_empty_input_is_refused(empty):
    for arguments in ((empty, LONG), (EDGES, empty)):
        with pytest.raises(boolfit.InputError):
            boolfit.identify(*arguments)


@pytest.mark.parametrize(
    "options", [{"partial_bn": 3}, {"limit": [1, 2]}, {"count": "no"}, {"cell_line": LONG}, {"rename": [[]]}]
)
def test_a_value_of_the_wrong_type_is_named(options):
    with pytest.raises(TypeError, match=f"^{next(iter(options))} takes"):
        boolfit.identify(*FILES, **options)


def test_a_null_character_does_not_cut_a_path_short():
    with pytest.raises(boolfit.OptionError, match="null"):
        boolfit.identify("pkn.sif\0.old", "data.csv")
