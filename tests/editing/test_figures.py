import numpy as np
import pytest

import hdsb
from hdsb.editing import rules, structure, tables
from hdsb.editing.accuracy import Accuracy, accuracy, set_accuracy
from hdsb.network.noisy import Link, Noisy
from tests.editing.networks import assert_reopens_the_same, priors, rich_network


@pytest.fixture
def network():
    return rich_network()


def test_a_row_can_be_typed_from_left_to_right(network):
    for column, figure in enumerate((0.7, 0.1, 0.2)):
        network = tables.set_figure(network, "Age", 0, column, figure)
    assert network.nodes["Age"].table == pytest.approx([0.7, 0.1, 0.2], abs=1e-15)


@pytest.mark.parametrize(
    ("column", "figure", "row"),
    [(0, 0.6, [0.6, 0.25, 0.15]), (2, 0.65, [0.1, 0.25, 0.65]), (1, 0.9, [0.04, 0.9, 0.06])],
)
def test_the_other_states_make_a_row_up_in_proportion(network, column, figure, row):
    edited = tables.set_figure(network, "Age", 0, column, figure)
    assert edited.nodes["Age"].table == pytest.approx(row)


def test_a_certain_row_shares_what_it_gives_up_equally(network):
    certain = tables.set_figure(network, "Age", 0, 0, 1)
    assert list(certain.nodes["Age"].table) == [1, 0, 0]
    assert list(tables.set_figure(certain, "Age", 0, 0, 0.5).nodes["Age"].table) == [
        0.5,
        0.25,
        0.25,
    ]


def test_a_typed_figure_replaces_the_rule_and_leaves_the_other_rows(network):
    pain = tables.set_figure(network, "Pain", 4, 0, 0.5).nodes["Pain"]
    assert tables.condition(network, pain, 4) == "Flu: yes, Clot: no, Age: middle"
    assert pain.noisy is None
    assert np.argwhere((pain.table != network.nodes["Pain"].table).any(-1)).tolist() == [[0, 1, 1]]


@pytest.mark.parametrize("table", [[0.5, 0.6], [1.5, -0.5], [np.nan, 1], [1.0], [[0.5], [0.5]]])
def test_a_wrong_table_is_refused(network, table):
    with pytest.raises(hdsb.HdsbError, match="Flu"):
        tables.set_table(network, "Flu", table)


def test_strengths_give_the_noisy_or(network):
    rule = Noisy(("yes",), (0.1,), (Link("Flu", "yes", (0.5,)), Link("Age", "old", (0.2,))))
    cough = rules.set_rule(network, "Cough", rule).nodes["Cough"]
    assert cough.table[:, 2, 1] == pytest.approx([0.9 * 0.5 * 0.8, 0.9 * 0.8])


def test_a_table_that_is_a_noisy_max_gives_its_strengths_back(network):
    network = structure.remove_arc(network, "Age", "Pain")
    pain = network.nodes["Pain"]
    found = rules.suggested_rule(network, pain)
    assert (found.levels, found.leak) == (pain.noisy.levels, pytest.approx(pain.noisy.leak))
    assert found.causes == pain.noisy.causes
    assert rules.misfit(network, "Pain", found) < 1e-12
    assert rules.misfit(network, "Count", Noisy(("yes",), (0.1,))) == pytest.approx(0.5)


def test_the_form_of_a_rule_has_a_line_for_all_it_could_say_and_reads_back(network):
    levels, lines = rules.rule_form(network, "Pain")
    assert len(lines) == 1 + 2 * 5
    assert rules.rule_from(levels, lines) == network.nodes["Pain"].noisy
    assert lines[1].typed(1, "30 %").figures == (0.5, 0.3)


def test_sensitivity_and_specificity_make_a_two_by_two_table(network):
    assert accuracy(network, "Dimer", "Clot", "yes") == Accuracy(0.95, 0.6)
    dimer = set_accuracy(network, "Dimer", "Clot", "yes", Accuracy(1, 0.75)).nodes["Dimer"]
    assert dimer.table.tolist() == [[1, 0], [0.25, 0.75]]


@pytest.mark.parametrize(("name", "normal"), [("Cough", "no"), ("Pain", "none")])
def test_they_hold_over_the_other_parents_which_keep_their_odds_ratios(network, name, normal):
    network = structure.add_arc(network, "Age", "Flu")
    network = tables.set_table(network, "Flu", [[0.1, 0.9], [0.3, 0.7], [0.6, 0.4]])
    edited = set_accuracy(network, name, "Flu", "yes", Accuracy(0.9, 0.7))
    assert priors(edited, Flu="yes")[name, normal] == pytest.approx(0.1)
    assert priors(edited, Flu="no")[name, normal] == pytest.approx(0.7)
    before, after = (each.nodes[name] for each in (network, edited))
    was, now = (1 / n.table[..., n.states.index(normal)] - 1 for n in (before, after))
    assert now / now[..., :1] == pytest.approx(was / was[..., :1])
    assert (after.noisy is None) == (before.noisy is None)
    assert_reopens_the_same(edited)


def test_figures_that_certain_rows_put_out_of_reach_are_refused(network):
    network = tables.set_figure(network, "Cough", 0, 0, 0)
    with pytest.raises(hdsb.HdsbError, match=r"sensitivity can only be from 0 to 0\.8"):
        set_accuracy(network, "Cough", "Flu", "yes", Accuracy(0.9, 0.7))
    with pytest.raises(hdsb.HdsbError, match="does not depend directly on Clot"):
        accuracy(network, "Cough", "Clot", "yes")
