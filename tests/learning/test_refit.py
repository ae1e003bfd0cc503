import numpy as np
import pytest

import hdsb
from hdsb.errors import TooLargeError
from hdsb.learning import batches, em
from hdsb.learning import refit as refitting
from hdsb.learning.refit import prepare_local, refit
from hdsb.sheets.sheet import read_sheet
from tests.clinic import disease, network_of, sign, ward_network
from tests.learning.clinic_table import drawn_rows, saved
from tests.random_networks import enumerate_joint, random_findings, random_network


def codes_of(network, cases):
    nodes = network.nodes.values()
    return np.array([[n.states.index(c[n.id]) if n.id in c else -1 for n in nodes] for c in cases])


def local(folder, rows, network):
    return prepare_local(read_sheet(saved(folder, rows)), network)


def flu(prior, cough):
    return network_of(
        disease("Flu", prior), sign("Cough", "Flu", cough, 0.2), sign("Ache", "Flu", 0.9, 0.1)
    )


@pytest.mark.parametrize("seed", range(30))
def test_batches_agree_with_enumeration(seed, monkeypatch):
    monkeypatch.setattr(batches, "_MOST_CASES_AT_ONCE", 4)
    network = random_network(seed, zeros=True)
    cases = [random_findings(network, i) for i in range(9)]
    chances = np.array([enumerate_joint(network, [], case) for case in cases])
    logs = batches.log_probabilities(network, codes_of(network, cases), lambda: None)
    np.testing.assert_allclose(np.exp(logs), chances)
    cases = [{}, *(case for case, chance in zip(cases, chances, strict=True) if chance)]
    counts, _ = em.Expectation(network, codes_of(network, cases)).counts(network, lambda: None)
    for name, node in network.nodes.items():
        family = [*node.parents, name]
        joints = np.array([enumerate_joint(network, family, case) for case in cases])
        shares = [joint / joint.sum() for joint in joints]
        bearing = [bool(below(network, name) & case.keys()) for case in cases]
        expected = np.tensordot(bearing, shares, 1)
        np.testing.assert_allclose(counts.get(name, 0), expected, atol=1e-12)
        unasked = [name not in case for case in cases]
        found = batches.posteriors(network, codes_of(network, cases)[unasked], name, lambda: None)
        wanted = np.reshape(shares, (len(cases), -1, len(node.states))).sum(axis=1)[unasked]
        np.testing.assert_allclose(found, wanted, atol=1e-12)


def below(network, name):
    return {name}.union(*(below(network, child) for child in network.children[name]))


def test_a_case_too_unlikely_for_plain_numbers_is_still_possible():
    network = network_of(disease("D", 0.5), *(sign(f"S{i}", "D", 1e-9, 1e-9) for i in range(50)))
    (found,) = batches.log_probabilities(network, np.array([[-1] + [0] * 50]), lambda: None)
    assert found == pytest.approx(50 * np.log(1e-9))


def test_complete_cases_are_added_to_the_old_rows_weight(tmp_path):
    rows = [["Flu", "Cough"], *[["yes", "no"]] * 10, *[["no", "no"]] * 30]
    nodes = refit(local(tmp_path, rows, flu(0.5, 0.8)), "", weight=10, folds=2).network.nodes
    assert nodes["Flu"].table[0] == pytest.approx((5 + 10) / 50)
    np.testing.assert_allclose(nodes["Cough"].table[:, 0], [8 / 20, 2 / 40])
    np.testing.assert_array_equal(nodes["Ache"].table[:, 0], [0.9, 0.1])


def test_a_refit_finds_the_local_figures_through_blanks_and_predicts_better(tmp_path):
    rows = drawn_rows(hdsb.Engine(flu(0.5, 0.3)), 3000, blanks=0.3)
    learned = refit(local(tmp_path, rows, flu(0.1, 0.9)), "", folds=3)
    nodes = learned.network.nodes
    assert (nodes["Flu"].table[0], nodes["Cough"].table[0, 0]) == pytest.approx(
        (0.5, 0.3), abs=0.04
    )
    assert learned.check.calibration_error < 0.04 < 0.2 < learned.before.calibration_error
    assert learned.before.summary in learned.network.about.checks
    assert not learned.warning


def test_a_refit_that_is_no_better_says_so(tmp_path):
    # Exactly the old frequencies, so each fold is misled by what it holds out.
    rows = [
        ["Flu", "Cough"],
        *[["yes", "yes"], ["no", "no"]] * 16,
        *[["yes", "no"], ["no", "yes"]] * 4,
    ]
    learned = refit(local(tmp_path, rows, flu(0.5, 0.8)), "", weight=1, folds=5)
    assert "no better" in learned.warning


def test_a_refit_to_the_table_that_was_learned_from_says_that_its_check_flatters(tmp_path):
    rows = drawn_rows(hdsb.Engine(flu(0.5, 0.8)), 40)
    once = refit(local(tmp_path, rows, flu(0.5, 0.8)), "", folds=2).network
    twice = refit(local(tmp_path, rows, once), "", folds=2).network
    assert ["too good" in each.about.checks for each in (once, twice)] == [False, True]


def test_meaning_stays_and_what_was_not_used_or_checked_is_said(tmp_path):
    old = ward_network(can_miss=False)
    rows = [["Fever (°F)", "Cogh"], ["101", "yes"], ["98", "no"], ["hot", "no"]]
    cases = local(tmp_path, rows, old)
    assert cases.known(old.nodes["Fever"]).tolist() == [0, 1, -1]
    learned = refit(cases, "")
    nodes, notes = learned.network.nodes, " ".join(learned.notes)
    assert nodes["Clot"] is old.nodes["Clot"]
    assert nodes["Fever"].measure == old.nodes["Fever"].measure
    assert learned.check is None
    assert "has not been checked" in learned.network.about.checks
    for said in ("unknown in row 4", "Did you mean “Cough”", "never say who had Flu"):
        assert said in notes


def test_what_the_network_holds_impossible_stays_so_and_the_row_is_named(tmp_path):
    rows = [["Flu", "Cough"], ["yes", "yes"], ["yes", "no"], ["no", "no"]]
    learned = refit(local(tmp_path, rows, flu(0.5, 1.0)), "")
    assert learned.network.nodes["Cough"].table[0].tolist() == [1, 0]
    assert "Left out row 3, which the network holds impossible." in learned.notes


def test_too_many_rows_for_the_network_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(refitting, "MAX_WORK", 1)
    with pytest.raises(TooLargeError, match="at most 0 rows"):
        refit(local(tmp_path, [["Flu"], ["yes"], ["no"]], flu(0.5, 0.8)), "")
