import sys

import pytest
from pgmpy.factors.discrete import TabularCPD
from pgmpy.models import DiscreteBayesianNetwork, LinearGaussianBayesianNetwork

import hdsb
from tests.random_networks import random_network
from tests.test_docs import blocks


def gout_model(gout_states=("no", "yes"), urate=((0.2, 0.7), (0.8, 0.3))):
    model = DiscreteBayesianNetwork([("Gout", 7)])
    model.add_cpds(
        TabularCPD("Gout", 2, [[0.1], [0.9]], state_names={"Gout": ["yes", "no"]}),
        TabularCPD(7, 2, urate, ["Gout"], [2], {7: [1, 0], "Gout": list(gout_states)}),
    )
    return model


@pytest.mark.parametrize("seed", range(8))
def test_a_network_goes_to_pgmpy_and_back_unchanged(seed):
    network = random_network(seed)
    model = hdsb.to_pgmpy(network)
    assert model.check_model()
    copy = hdsb.from_pgmpy(model)
    assert (copy.name, list(copy.nodes)) == (network.name, list(network.nodes))
    for node, other in zip(network.nodes.values(), copy.nodes.values(), strict=True):
        assert (other.states, other.parents) == (node.states, node.parents)
        assert other.table.tolist() == node.table.tolist()


def test_rows_are_matched_by_the_names_of_the_parents_states():
    urate = hdsb.from_pgmpy(gout_model()).nodes["7"]
    assert (urate.states, urate.table.tolist()) == (("1", "0"), [[0.7, 0.3], [0.2, 0.8]])


def test_a_model_that_is_wrong_or_not_discrete_is_refused():
    spare = gout_model()
    spare.remove_edge("Gout", 7)
    for model, message in (
        (gout_model(("a", "b")), "disagree on that node's states"),
        (gout_model(urate=((0.2, 0.7), (0.8, 0.1))), "the row for Gout = yes sums to 0.8"),
        (DiscreteBayesianNetwork([("A", "B")]), "node “A”: it has no table"),
        (spare, "parents are not those of its arcs"),
        (LinearGaussianBayesianNetwork(), "this is a LinearGaussianBayesianNetwork"),
    ):
        with pytest.raises(hdsb.HdsbError, match=message):
            hdsb.from_pgmpy(model)


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks("docs/other-formats.md", "python")[0], names := {})
    assert "can't-miss" in names["lost"][0]
    assert set(names["bare"].nodes) == set(hdsb.load("asia.xdsl").nodes)


def test_without_pgmpy_the_error_says_how_to_install_it(alarm, monkeypatch):
    monkeypatch.setitem(sys.modules, "pgmpy.models", None)
    with pytest.raises(hdsb.HdsbError, match=r"hdsb\[pgmpy\]"):
        hdsb.to_pgmpy(alarm)
