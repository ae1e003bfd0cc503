import numpy as np
import pytest

import hdsb
from hdsb.editing import sense
from hdsb.editing.sense import sense_check
from hdsb.errors import TooLargeError
from hdsb.network import bare_network
from tests.clinic import disease, network_of, sign
from tests.random_networks import enumerate_joint, random_network


def texts(network):
    return [effect.text for effect in sense_check(network)]


def test_effects_read_as_sentences_with_the_strongest_first():
    network = network_of(
        disease("Flu", 0.3),
        sign("Cough", "Flu", 0.8, 0.2),
        sign("Appetite", "Flu", 0.0, 0.9),
        sign("Rash", "Flu", 0.101, 0.1),
    )
    assert texts(network) == [
        "Flu makes Appetite less likely: <0.1% against 90%.",
        "Flu makes Cough more likely: 80% against 20%.",
    ]
    assert [effect.doubtful for effect in sense_check(network)] == [True, False]


def test_a_diagnosis_that_does_nothing_or_cannot_occur_is_remarked_on():
    network = network_of(disease("Idle", 0.3), disease("Never", 0), sign("Ache", "Never", 1, 0.1))
    assert texts(network) == [
        "Idle makes no finding likelier by 1 in 100 or more.",
        "Never is impossible, or its absence is.",
    ]


def test_the_scrambled_alarm_is_exposed_beside_the_right_one(alarm, shared):
    right, scrambled = texts(alarm), texts(hdsb.load(shared / "networks/real/alarm.bif.gz"))
    for good, bad in (
        ("Hypovolaemia makes Central venous pressure low: 93%", "HYPOVOLEMIA makes CVP HIGH"),
        ("Left ventricular failure makes Wedge pressure high: 69%", "LVFAILURE makes PCWP LOW"),
        ("Ventilator disconnected makes Airway pressure zero: 94%", "DISCONNECT makes PRESS HIGH"),
    ):
        assert any(text.startswith(good) for text in right)
        assert any(text.startswith(bad) for text in scrambled)


@pytest.mark.parametrize("seed", range(15))
def test_the_figures_agree_with_enumeration(seed):
    network = random_network(seed)
    effects = sense_check(network, least=0)
    assert {effect.diagnosis.key for effect in effects} == set(network.diagnoses)
    for effect in (effect for effect in effects if effect.finding):
        cause, finding = network.nodes[effect.diagnosis.node], network.nodes[effect.finding]
        joint = enumerate_joint(network, [cause.id, finding.id], {})
        given = (joint / joint.sum(axis=1, keepdims=True))[:, finding.states.index(effect.state)]
        assert effect.with_it == pytest.approx(given[cause.states.index(effect.diagnosis.state)])
        assert effect.without == pytest.approx(given[0])


def test_a_network_too_large_to_compile_is_checked_a_finding_at_a_time():
    # Every pair of 32 diagnoses shares a finding, which joins them all in one clique.
    either = np.array([[[0.9, 0.1], [0.7, 0.3]], [[0.7, 0.3], [0.1, 0.9]]])
    tables = {f"D{i}": (["yes", "no"], [], np.array([0.5, 0.5])) for i in range(32)}
    for i in range(32):
        tables |= {f"F{i}_{j}": (["yes", "no"], [f"D{i}", f"D{j}"], either) for j in range(i)}
    network = bare_network("dense", tables)
    with pytest.raises(TooLargeError):
        hdsb.Engine(network)
    effects = sense_check(network)
    assert len(effects) == 32 * 31
    assert {effect.text.split(": ")[1] for effect in effects} == {"80% against 40%."}


def test_too_many_pairs_are_refused(alarm, monkeypatch):
    monkeypatch.setattr(sense, "MAX_PAIRS", 100)
    with pytest.raises(TooLargeError, match="at most 100 pairs"):
        sense_check(alarm)


def test_the_check_counts_the_findings_as_it_goes():
    network = network_of(disease("Flu", 0.3), *(sign(name, "Flu", 0.8, 0.2) for name in "ABC"))
    told = []
    sense_check(network, progress=lambda *reached: told.append(reached))
    assert told == [(0, 0), (0, 3), (1, 3), (2, 3)]
