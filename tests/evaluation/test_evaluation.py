import math
from dataclasses import replace

import numpy as np
import pytest

import hdsb
from hdsb.evaluation.baselines import Checklist, Efficiency, Greedy, Random
from hdsb.evaluation.comparison import Trial, compare
from hdsb.evaluation.curves import Curve
from hdsb.evaluation.inquiry import Inquirer, Inquiry
from hdsb.evaluation.metrics import summarise
from hdsb.evaluation.patients import Patient, Unlisted, from_consultations, simulate
from hdsb.evaluation.relevance import Relevance
from hdsb.inquiry.learned import Learned
from hdsb.inquiry.policy_file import bundled_policy
from hdsb.inquiry.situation import Terms
from hdsb.learning.consultations import Consultation
from hdsb.learning.naive_bayes import naive_bayes
from hdsb.network import Stage
from tests.clinic import case_with, disease, network_of, sign, ward_network

BLANK = Inquiry((), 0.0, False, False, 0.0, 0.0, 0, 0.0, 0)


def inquire(network, patient, policy):
    return Inquirer(network, Terms(), hdsb.Pace.STANDARD).inquire(patient, policy)


def patient(opening, *diagnoses, **answers):
    return Patient(opening, opening | answers, frozenset((name, "yes") for name in diagnoses))


@pytest.mark.parametrize("name", ["alarm", "chest-pain"])
def test_it_takes_the_steps_that_a_case_would_suggest(name):
    network = hdsb.load(name)
    for each in simulate(network, 4):
        case, taken = case_with(network, **each.opening), []
        while steps := case.assess().next_steps:
            taken.append(steps[0].nodes)
            for node in steps[0].nodes:
                case.observe(node, each.answers[node])
        assert inquire(network, each, Learned(bundled_policy(), 1)).asked == tuple(taken)


def test_simulated_patients_have_the_networks_probabilities_given_their_opening(alarm):
    patients = [p for p in simulate(alarm, 6000) if p.opening == {"BP": "Low"}]
    share = np.mean([("Hypovolemia", "True") in p.diagnoses for p in patients])
    exact = hdsb.Engine(alarm).posteriors({"BP": "Low"})["Hypovolemia"][0]
    assert share == pytest.approx(exact, abs=3 * math.sqrt(0.25 / len(patients)))
    assert all(p.answers["BP"] == "Low" for p in patients)


def test_with_diagnoses_that_coexist_only_the_whole_set_is_right():
    network, found = ward_network(), {"Fever": "yes", "Scan": "no", "Blood": "no"}
    end = inquire(network, patient({"Cough": "yes"}, "Flu", **found), None)
    flu, clot = 0.216 / (0.216 + 0.014), 0.0001 / (0.0001 + 0.9 * 0.99 * 0.8)
    assert (end.right, end.cost, len(end.asked)) == (True, 19, 3)
    assert end.confidence == end.expected_right == pytest.approx(flu * (1 - clot))
    assert not inquire(network, patient({"Cough": "yes"}, "Flu", "Clot", **found), None).right


def test_a_risk_that_is_there_and_ends_excluded_is_missed():
    unlucky = patient({"Cough": "yes"}, "Clot", Scan="no", Blood="no")
    end = inquire(ward_network(can_miss=False), unlucky, Greedy(math.inf))
    assert (end.asked, end.missed, end.top_three) == ((("Scan",), ("Fever",)), 1, True)
    assert end.expected_missed == pytest.approx(0.001 / (0.001 + 0.891))


def test_an_impossible_answer_is_set_aside_and_counted():
    network = network_of(disease("D", 0.5), sign("A", "D", 1, 0), sign("B", "D", 1, 0))
    end = inquire(network, patient({"A": "yes"}, "D", B="no"), None)
    assert (end.right, end.set_aside) == (True, 1)


def test_each_baseline_follows_its_own_rule():
    network = network_of(
        disease("D", 0.5),
        disease("E", 0.5),
        sign("A", "D", 0.5, 0.5),
        sign("Cheap", "D", 0.7, 0.3),
        sign("Sure", "E", 0.999, 0.001, cost=4),
        sign("Ask", "E", 0.55, 0.45, cost=9, stage=Stage.HISTORY),
    )
    someone = patient({"A": "yes"})

    def asked(policy):
        return [node for (node,) in inquire(network, someone, policy).asked]

    # For each unit of cost, Cheap tells 0.119 bits and moves D by 0.2; Sure 0.247 and E by 0.125.
    assert asked(Greedy(0.1)) == ["Sure", "Cheap"]
    assert asked(Greedy(0.12)) == ["Sure"]
    assert asked(Efficiency(0.12)) == ["Cheap", "Sure"]
    assert asked(Checklist(3)) == ["Ask", "Cheap"]
    assert sorted(asked(Random(9))) == ["Ask", "Cheap", "Sure"]


def test_match_rates_and_relevance_follow_the_papers_equations():
    network = network_of(disease("D", 0.5), *(sign(name, "D", 0.6, 0.4) for name in "ABCX"))
    first = patient({"A": "yes"}, B="yes", C="yes", X="no")
    others = [patient({"B": "yes"}, C="yes"), patient({"X": "yes"}, A="yes")]
    parts = Relevance(network, [first, *others]).of(first, [("B",), ("X",), ("C",)])
    # B and C each occur once with A and twice with each other. X occurs only with A.
    assert parts["match rate"] == (pytest.approx(2 / 3), 1)
    assert parts["match rate 2"] == (1, 1)
    assert parts["IReS-1"] == (pytest.approx(1 / 3 + 1 + 1 / 3), 3)
    assert parts["IReS-2"] == (pytest.approx(1 / 3 + 1 / 2 + 1 / 2), 3)


def test_intervals_and_calibration_match_a_hand_calculation():
    runs = [replace(BLANK, right=i % 4 > 0, confidence=0.95) for i in range(400)]
    patients = [patient({})] * 400
    figures = summarise(patients, runs, Relevance(ward_network(), patients))
    margin = 1.96 * math.sqrt(0.75 * 0.25 / 400)
    accuracy = tuple(vars(figures["accuracy"]).values())
    assert accuracy == pytest.approx((0.75, 0.75 - margin, 0.75 + margin), abs=0.006)
    assert figures["calibration error"].value == pytest.approx(0.2)
    assert figures["match rate"] is None


def test_a_point_is_set_against_a_curve_at_equal_accuracy_and_at_equal_cost():
    def curve(*points):
        runs = [
            [replace(BLANK, cost=cost, expected_right=right, expected_missed=missed)] * 3
            for cost, right, missed in points
        ]
        return Curve(runs, expected=True)

    other = curve((10, 0.5, 0.04), (30, 0.9, 0.02), (40, 0.88, 0.0))
    contrast = curve((15, 0.7, 0.01)).against(other, 0)
    found = contrast.saving.value, contrast.more_missed.value, contrast.lead.value
    assert found == pytest.approx((1 - 15 / 20, -0.02, 0.1))
    assert not contrast.out_of_reach
    assert curve((15, 0.95, 0.01)).against(other, 0).out_of_reach


def test_the_results_do_not_depend_on_the_number_of_processes():
    network = hdsb.load("asia")
    trial, patients = Trial(network, ("bundled", "random"), simulated=True), simulate(network, 40)
    assert compare(trial, patients, jobs=2) == compare(trial, patients)


def test_a_case_file_is_matched_to_the_networks_names():
    def case(name, **answers):
        return Consultation("line 1", (name,), {"cough": True}, {"cough": True, **answers})

    cases = [case("flu", fever=38.5, Blood=None, Rash=True), case("Measles")]
    found = from_consultations(ward_network(), cases)
    first = found.patients[0]
    assert (first.opening, first.diagnoses) == ({"Cough": "yes"}, {("Flu", "yes")})
    assert dict(first.answers) == {"Cough": "yes", "Fever": "yes", "Blood": None, "Scan": "no"}
    assert (found.unknown_findings, found.unknown_diseases) == (["Rash"], ["Measles"])
    assert not inquire(ward_network(), found.patients[1], None).right
    assert (
        "Scan"
        not in from_consultations(ward_network(), cases, Unlisted.UNKNOWN).patients[0].answers
    )
    with pytest.raises(hdsb.HdsbError, match="line 1: Scan has no state “big”"):
        from_consultations(ward_network(), [case("flu", Scan="big")])
    with pytest.raises(hdsb.HdsbError, match="none of these cases' diseases"):
        from_consultations(ward_network(), cases[1:])


def test_a_case_whose_disease_is_the_normal_state_has_no_diagnosis():
    cases = [
        Consultation("", (name,), {name: True}, {name: True}) for name in ("Ill", "Normal") * 5
    ]
    network = naive_bayes(cases, "", "")
    found = from_consultations(network, cases)
    assert not found.unknown_diseases
    assert all(inquire(network, each, None).right for each in found.patients)


def test_greedy_counts_the_cost_of_a_gate():
    nodes = disease("D", 0.5), sign("A", "D", 0.5, 0.5), sign("B", "D", 0.9, 0.1, gate="Gate")
    network = network_of(*nodes, sign("Gate", "D", 0.5, 0.5, cost=99))
    costs = [
        inquire(network, patient({"A": "yes"}), Greedy(least)).cost for least in (0.006, 0.005)
    ]
    assert costs == [0, 100]
