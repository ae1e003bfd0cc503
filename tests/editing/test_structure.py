import numpy as np
import pytest

import hdsb
from hdsb.editing import change, history, slopes, states, structure, tables
from hdsb.editing.accuracy import Accuracy, set_accuracy
from hdsb.editing.meaning import set_meaning
from hdsb.network import Role
from tests.editing.networks import assert_reopens_the_same, priors, rich_network


@pytest.fixture
def network():
    return rich_network()


def test_a_new_node_and_a_new_arc_change_no_probability(network):
    grown = structure.add_node(network, " Night  sweats ", parents=["Flu"])
    for parent, child in (("Night sweats", "Pain"), ("Clot", "Cough"), ("Age", "Flu")):
        grown = structure.add_arc(grown, parent, child)
    after = priors(grown, Pain="mild")
    assert after.pop(("Night sweats", "yes")) == after.pop(("Night sweats", "no")) == 0.5
    assert after == pytest.approx(priors(network, Pain="mild"))
    assert grown.nodes["Pain"].noisy == network.nodes["Pain"].noisy


def test_removing_an_arc_averages_the_rows_by_the_parents_prior(network):
    cough = structure.remove_arc(network, "Age", "Cough").nodes["Cough"]
    assert cough.parents == ("Flu",)
    assert cough.table[:, 0] == pytest.approx([0.2 * 0.6 + 0.5 * 0.7 + 0.3 * 0.8, 0.21])


def test_a_removed_cause_goes_into_the_leak_and_a_removed_factor_goes(network):
    plain = structure.remove_arc(network, "Age", "Pain")
    assert plain.nodes["Pain"].table == pytest.approx(network.nodes["Pain"].table[:, :, 0])
    pain = structure.remove_node(plain, "Clot").nodes["Pain"]
    before = plain.nodes["Pain"].table
    assert pain.table == pytest.approx(0.1 * before[:, 0] + 0.9 * before[:, 1])
    assert [link.parent for link in pain.noisy.causes] == ["Flu"]


def test_an_arc_can_be_removed_where_the_prior_is_too_costly(network, monkeypatch):
    monkeypatch.setattr(slopes, "MAX_WORK", 0)
    cough = structure.remove_arc(network, "Age", "Cough").nodes["Cough"]
    assert cough.table[:, 0] == pytest.approx([0.7, 0.2])


def test_a_removed_node_is_no_longer_a_gate_or_a_complaint(network):
    edited = structure.remove_node(network, "cough")
    assert edited.nodes["Sputum"].gate is None
    assert edited.about.complaints == ("Pain",)
    assert priors(edited)["Sputum", "yes"] == pytest.approx(priors(network)["Sputum", "yes"])


def test_a_new_id_reaches_children_rules_gates_and_complaints(network):
    edited = structure.rename_node(structure.rename_node(network, "Flu", "Grippe"), "Cough", "Toux")
    assert list(edited.nodes)[:5] == ["Age", "Grippe", "Clot", "Pain", "Toux"]
    assert edited.nodes["Pain"].noisy.causes[0].parent == "Grippe"
    assert (edited.nodes["Sputum"].gate, edited.about.complaints) == ("Toux", ("Toux", "Pain"))
    assert (edited.nodes["Toux"].label, edited.nodes["Toux"].question) == ("Toux", "Toux?")
    assert list(priors(edited).values()) == pytest.approx(list(priors(network).values()))
    assert edited.about.checks == network.about.checks


def test_a_new_state_is_impossible_and_splits_a_range(network):
    edited = states.add_state(network, "Age", "very old", start=85)
    age = edited.nodes["Age"]
    assert (age.read(84)[0], age.read(85)[0]) == ("old", "very old")
    assert priors(edited) == pytest.approx(priors(network) | {("Age", "very old"): 0})
    for child in ("Pain", "Cough"):
        table = edited.nodes[child].table
        assert table[..., 3, :] == pytest.approx(table[..., 2, :])
    assert states.add_state(network, "Pain", "agony").nodes["Pain"].noisy.levels[-1] == "agony"


def test_a_removed_state_gives_its_probability_and_range_to_another(network):
    edited = states.remove_state(network, "Age", "young")
    age = edited.nodes["Age"]
    assert age.table == pytest.approx([0.7, 0.3])
    assert (age.read(5)[0], age.outside_scope) == ("middle", ())
    assert edited.nodes["Cough"].table[0, :, 0] == pytest.approx([0.7, 0.8])


def test_a_rule_outlives_a_removed_state_only_if_it_still_gives_the_table(network):
    for start, kept in ((network, False), (structure.remove_arc(network, "Age", "Pain"), True)):
        pain = states.remove_state(start, "Pain", "severe", into="mild").nodes["Pain"]
        assert pain.table[..., 0] == pytest.approx(start.nodes["Pain"].table[..., 0])
        assert (pain.noisy is not None) == kept


def test_renamed_and_reordered_states_keep_their_figures(network):
    edited = states.rename_state(network, "Clot", "yes", "large")
    edited = states.rename_state(edited, "Age", "Over 65", "elderly")
    edited = states.reorder_states(edited, "Age", ["elderly", "young", "middle"])
    edited = states.reorder_states(edited, "Pain", ["severe", "none", "mild"])
    assert edited.diagnoses["Clot", "large"].excluded_below == 0.02
    assert edited.nodes["Age"].read(70)[0] == edited.nodes["Age"].state_label("elderly")
    was, now = priors(network, Pain="severe"), priors(edited, Pain="severe")
    assert now["Clot", "large"] == pytest.approx(was["Clot", "yes"])
    assert now["Age", "elderly"] == pytest.approx(was["Age", "old"])


def test_a_rule_that_no_longer_gives_its_table_never_overwrites_it(network):
    flat = np.full(network.nodes["Pain"].table.shape, 1 / 3)
    stale = change.rebuilt(network, {"Pain": change.altered(network.nodes["Pain"], table=flat)})
    for edited in (
        structure.add_arc(stale, "Count", "Pain"),
        structure.remove_arc(stale, "Flu", "Pain"),
        states.rename_state(stale, "Flu", "yes", "present"),
    ):
        assert edited.nodes["Pain"].table == pytest.approx(1 / 3)


def test_edited_figures_are_no_longer_vouched_for(network):
    edited = tables.set_figure(tables.set_figure(network, "Cough", 0, 0, 0.5), "Cough", 1, 0, 0.5)
    assert edited.about.checks == "Before editing: Checked on 500 patients."
    assert edited.about.source == "A textbook. Edited since."
    assert edited.nodes["Cough"].figures[0].text == "Before editing: Sensitivity 71%"


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        (structure.add_arc, ("Sputum", "Flu"), "would close a cycle"),
        (structure.add_arc, ("Flu", "Flu"), "would close a cycle"),
        (structure.add_arc, ("Flu", "Cough"), "already an arc"),
        (structure.remove_arc, ("Clot", "Cough"), "no arc from Clot to Cough"),
        (structure.add_node, (" COUGH",), "already called “COUGH”"),
        (structure.add_node, ("  ",), "needs a name"),
        (structure.add_node, ("Rash", Role.FINDING, ["yes", "Yes"]), "already called “Yes”"),
        (structure.add_node, ("Rash", Role.FINDING, ["yes"]), "from 2 to"),
        (structure.rename_node, ("Flu", "clot"), "already called"),
        (structure.remove_node, ("Fluu",), "Did you mean “Flu”"),
        (states.add_state, ("Age", "ancient"), "needs a number to start from"),
        (states.add_state, ("Age", "over 65", None, 90), "already called"),
        (states.remove_state, ("Flu", "yes"), "at least two states"),
        (states.remove_state, ("Age", "young", "old"), "with a range beside it"),
        (states.reorder_states, ("Age", ["old", "young"]), "each state of Age once"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why(network, edit, arguments, message):
    with pytest.raises(hdsb.HdsbError, match=message):
        edit(network, *arguments)


def test_a_table_past_the_limit_is_refused_before_it_is_made(network, monkeypatch):
    monkeypatch.setattr(change, "MAX_CELLS", 80)
    with pytest.raises(hdsb.HdsbError, match="80 probabilities"):
        structure.add_arc(network, "Count", "Pain")


def test_the_last_node_stays():
    with pytest.raises(hdsb.HdsbError, match="at least one node"):
        structure.remove_node(structure.new_network(), "Diagnosis")


@pytest.mark.parametrize("seed", range(12))
def test_any_run_of_edits_leaves_a_network_that_reopens_the_same(network, seed):
    rng, start, made = np.random.default_rng(seed), priors(network), 0
    edited = network

    def pick(options):
        return list(options)[rng.integers(len(options))]

    for step in range(40):
        node, other = (edited.nodes[pick(edited.nodes)] for _ in range(2))
        state, parent = pick(node.states), pick(node.parents or [other.id])
        first = edited.nodes[parent].states[0]
        edit, *arguments = pick(
            [
                (structure.add_node, f"New {step}", Role.FINDING, ["a", "b", "c"], [node.id]),
                (structure.remove_node, node.id),
                (structure.rename_node, node.id, f'Näme "{step}"'),
                (structure.add_arc, other.id, node.id),
                (structure.remove_arc, parent, node.id),
                (states.add_state, node.id, pick([f"s{step}", "normal"]), None, 30 + step),
                (states.remove_state, node.id, state),
                (states.rename_state, node.id, state, pick([f"r{step}", "absent"])),
                (states.reorder_states, node.id, node.states[::-1]),
                (tables.set_figure, node.id, 0, 0, rng.random()),
                (set_accuracy, node.id, parent, first, Accuracy(0.8, 0.9)),
                (lambda n, name: set_meaning(n, name, role=pick(Role)), node.id),
                (lambda n, name, normal: set_meaning(n, name, normal=normal), node.id, state),
            ]
        )
        try:
            edited, made = edit(edited, *arguments), made + 1
        except hdsb.HdsbError:
            continue
        assert_reopens_the_same(edited)
    assert made > 20
    assert priors(network) == start


def test_history_undoes_redoes_and_forgets_only_the_oldest(network, monkeypatch):
    monkeypatch.setattr(history, "MAX_STEPS", 2)
    steps = history.History(network)
    for figure in (0.1, 0.2, 0.4, 0.4):
        steps.add(f"set {figure}", tables.set_figure(steps.network, "Flu", 0, 0, figure))
    for _ in range(5):
        steps.undo()
    assert (steps.network.nodes["Flu"].table[0], steps.undoable) == (0.1, "")
    steps.redo()
    assert (steps.undoable, steps.redoable) == ("set 0.2", "set 0.4")
    steps.add("other", network)
    assert (steps.network, steps.redoable) == (network, "")
