"""Networks, lists and families."""

import io
import itertools
import pickle
from collections import Counter
from pathlib import Path

import boolfit
import pandas as pd
import pytest
from problems import FILES, fan


def test_a_network_as_formulas_terms_a_graph_and_a_model(fit):
    (truth,) = boolfit.convert("truth.bnet").networks
    (network,) = (one for one in fit.networks if one == truth)
    assert network.formulas["pi3k"] == "ras | irs1"
    assert network.terms["irs1"] == [{"igf1": True, "s6k": False}]
    assert network.size == fit.record["size"] == network.graph.number_of_edges()
    assert network.graph.edges["s6k", "irs1"] == {"sign": -1}
    assert network.graph.nodes["irs1"] == {"formula": "igf1 & !s6k"}
    assert "irs1, igf1 & !s6k" in network.bnet
    for format in ("bnet", "sbml", "sif", "json"):
        Path(f"model.{format}").write_text(network.to(format))
        assert list(boolfit.convert(f"model.{format}").networks) == [network]
    with pytest.raises(boolfit.OptionError, match="not png"):
        network.to("png")


def test_constants_and_edges_of_both_signs():
    Path("model.bnet").write_text("a, a\nb, b\noff, 0\nxor, a & !b | !a & b\n")
    (network,) = boolfit.convert("model.bnet").networks
    assert network.terms["off"] == []
    assert network.graph.edges["a", "xor"] == {"sign": 0}


def test_the_tables_agree_with_the_networks_and_the_file():
    found = boolfit.identify(*fan(2), "networks.csv", rest="none", family="all", count=True)
    networks = found.networks
    assert len(networks) > 7**2
    assert networks.table.to_dict("records") == [network.formulas for network in networks]
    assert networks.terms.to_dict() == pd.read_csv("networks.csv").drop(columns="size").to_dict()
    shares = {f"{edge.target}<-{edge.source}": edge.share for edge in networks.edges.itertuples()}
    assert shares == pytest.approx(
        {name: use["frequency"] for name, use in found.record["census"]["edges"].items()}
    )


def test_a_node_without_a_function_has_a_missing_cell():
    table = boolfit.convert(io.StringIO("b<-a,c<-b\n1,0\n1,1\n")).networks.table
    assert table["c"].isna().tolist() == [True, False]


def test_a_list_is_a_sequence():
    networks = boolfit.identify(*fan(2), rest="none").networks
    every = list(networks)
    assert len(set(every)) == len(networks) == 49
    assert networks[-1] == every[48]
    assert list(networks[40::-3]) == every[40::-3]
    assert list(networks[[5, 2]]) == [every[5], every[2]]
    assert list(networks[networks.table["r0"] == "a"]) == [one for one in every if one.formulas["r0"] == "a"]
    assert list(pickle.loads(pickle.dumps(networks))) == every
    assert pickle.loads(pickle.dumps(every[7])) == every[7]
    with pytest.raises(IndexError):
        networks[49]


def test_an_empty_list():
    found = boolfit.identify(*fan(2), rest="none", force_size=1)
    for empty in (found.networks, pickle.loads(pickle.dumps(found.networks))):
        assert [len(part) for part in (empty, empty.table, empty.terms, empty.edges, empty.sample(3))] == [
            0
        ] * 5
    assert not found.family
    assert "PKN: 5 nodes" in found._repr_html_()


def test_a_family_that_is_listed_needs_no_further_search():
    family = boolfit.identify(*FILES).family
    Path("data.csv").unlink()
    assert len(family) == len(set(family)) == len(family.sample(5)) == 2


def test_a_family_too_large_to_list():
    edges, data = fan(20)
    found = boolfit.identify(edges, data, rest="none", limit=3)
    data["DV:r0"] = 0  # The family is that of the table as it was.
    assert len(found.family) == 7**20
    assert len(set(itertools.islice(found.family, 1500))) == 1500
    sample = found.family.sample(700, seed=1)
    assert list(sample) == list(found.family.sample(700, seed=1)) != list(found.family.sample(700, seed=2))
    for node in ("r0", "r19"):
        counts = Counter(sample.table[node])
        assert len(counts) == 7 and min(counts.values()) > 60


def test_only_a_listed_family_is_an_input(fit):
    assert len(boolfit.validate(*FILES, fit.family).table) == 2
    with pytest.raises(boolfit.UnknownFamilyError, match="sample"):
        boolfit.validate(*FILES, boolfit.identify(*FILES, limit=1).family)


def test_a_count_beyond_len():
    assert boolfit.identify(*fan(30), rest="none", count=True).family.count == 7**30


def test_iteration_gives_each_member_once():
    members = list(boolfit.identify(*fan(4), rest="none", sample=10).family)
    assert Counter(members) == Counter(boolfit.identify(*fan(4), rest="none").networks)


def test_a_family_is_not_taken_from_changed_files():
    found = boolfit.identify(*FILES, "one.csv", limit=1)
    written = Path("one.csv").read_text()
    assert len(found.family) == 2
    assert Path("one.csv").read_text() == written
    Path("pkn.sif").write_text(Path("pkn.sif").read_text() + "tnf 1 akt\n")
    with pytest.raises(boolfit.UnknownFamilyError, match="changed"):
        found.family.sample(1)
