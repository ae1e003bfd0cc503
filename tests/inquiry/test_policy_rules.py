"""The policy's rules, on a small network with one can't-miss diagnosis."""

import numpy as np
import pytest

import hdsb
from hdsb.inquiry.situation import Terms
from hdsb.network import About, Naming, Network, Node, Role, Service, Stage
from tests.clinic import Clock, case_with, disease, network_of, sign, ward_network

STATES = ("No", "Yes")


def finding(name, if_ill, if_well, stage=Stage.TEST, **fields):
    table = np.array([[1 - if_well, if_well], [1 - if_ill, if_ill]])
    return Node.create(
        name,
        role=Role.FINDING,
        states=STATES,
        parents=("clot",),
        table=table,
        stage=stage,
        **fields,
    )


def root(name, chance, role=Role.RISK_FACTOR, **fields):
    return Node.create(
        name, role=role, states=STATES, table=np.array([1 - chance, chance]), **fields
    )


def case(chance, *more, complaints=(), pregnant=0.1):
    """A patient with a complaint that leaves the clot at `chance`. It is excluded under 2%."""
    nodes = [
        root("clot", chance, Role.DIAGNOSIS, diagnoses={"Yes": Naming(excluded_below=0.02)}),
        root("pregnant", pregnant, stage=Stage.HISTORY),
        finding("pain", 0.5, 0.5, Stage.HISTORY),
        finding("screen", 0.97, 0.5, cost=30, turnaround=60, service=Service.LABORATORY),
        finding(
            "scan",
            0.95,
            0.01,
            cost=600,
            turnaround=60,
            service=Service.IMAGING,
            harm="radiation",
            gate="pregnant",
        ),
        *more,
    ]
    made = hdsb.Case(Network("clot", nodes, About(complaints=complaints)))
    made.observe("pain", "Yes")
    return made


def steps(made):
    return [step.node for step in made.assess().next_steps]


def test_a_harmful_test_waits_for_a_harmless_one_that_may_exclude_the_risk():
    made = case(0.08)
    assert steps(made) == ["screen"]
    made.order("screen")
    assert steps(made) == []
    assert "Not excluded: clot" in made.assess().advice


@pytest.mark.parametrize("result", ["Yes", None])
def test_it_follows_once_the_harmless_one_has_failed_to(result):
    made = case(0.08, pregnant=1e-6)
    made.observe("screen", result)
    assert steps(made) == ["scan"]


def test_it_does_not_wait_for_a_test_that_the_site_lacks():
    made = case(0.08, pregnant=1e-6)
    made.use_terms(Terms(unavailable=("screen",)))
    assert steps(made) == ["scan"]


def test_a_pressing_risk_gets_its_decisive_test_before_anything_cheaper():
    made = case(0.4, finding("cough", 0.6, 0.3, Stage.HISTORY), pregnant=1e-6)
    assert steps(made) == ["scan", "cough", "screen"]
    made.order("screen")
    assert steps(made)[0] == "scan"


def test_only_a_telling_look_at_the_bedside_goes_before_it():
    made = case(0.4, finding("look", 0.8, 0.1, Stage.EXAMINATION), pregnant=1e-6)
    assert steps(made)[:2] == ["look", "scan"]


def test_a_gate_is_asked_unless_its_answer_is_foregone():
    assert steps(case(0.4, pregnant=0.001))[0] == "pregnant"
    assert steps(case(0.4, pregnant=1e-6))[0] == "scan"


def test_a_question_that_may_spare_a_test_goes_before_it_though_it_tells_less_for_its_cost():
    made = case(0.03, finding("risks", 0.75, 0.45, Stage.HISTORY, cost=12))
    now = made.assess()
    assert now.value("risks") < now.value("screen")
    assert steps(made) == ["risks", "screen"]


def test_a_question_that_could_reopen_an_excluded_risk_is_asked_before_stopping():
    made = case(0.01, finding("pill", 0.5, 0.15, Stage.HISTORY, cost=5))
    [step] = made.assess().next_steps
    assert (step.node, step.why) == ("pill", "Could reopen clot")
    made.observe("pill", "No")
    assert made.assess().enough


def test_a_nearly_certain_risk_calls_for_no_more_harm_and_stays_open_until_it_is_confirmed():
    made = case(0.9995)
    assert "scan" not in steps(made)
    assert "pregnant" not in steps(made)
    assert not made.assess().enough


def test_a_network_of_complaints_looks_for_red_flags_first_and_others_do_not():
    pressure = finding("hypotension", 0.02, 0.02, Stage.EXAMINATION, cost=5)
    assert "hypotension" not in steps(case(0.08, pressure))
    first = case(0.08, pressure, complaints=("pain",)).assess().next_steps[0]
    assert (first.node, first.why) == ("hypotension", "Looks for red flags: Hypotension or shock")


def test_a_question_of_scope_is_asked_if_it_bears_on_a_diagnosis():
    child = finding("child", 0.009, 0.01, Stage.HISTORY, outside_scope=("Yes",))
    idle = root("idle", 0.01, stage=Stage.HISTORY, outside_scope=("Yes",))
    assert steps(case(0.001, child, idle, complaints=("pain",))) == ["child"]


def test_the_quick_pace_leaves_that_question_to_the_policy():
    made = case(0.01, finding("pill", 0.5, 0.15, Stage.HISTORY, cost=5))
    made.set_pace("quick")
    assert made.assess().enough


def test_a_weak_test_is_not_owed_to_an_open_risk_but_an_equally_weak_question_is():
    def for_the_risk(stage):
        made = case(0.3, finding("weak", 0.6, 0.35, stage, cost=50))
        return [step.node for step in made.assess().next_steps if step.addresses_risk]

    assert "weak" in for_the_risk(Stage.HISTORY)
    assert "weak" not in for_the_risk(Stage.TEST)


def test_no_test_is_offered_for_a_risk_far_under_its_threshold_however_cheap():
    def offered(chance):
        made = case(chance, finding("free", 0.99, 0.001, cost=0.001))
        made.set_pace("thorough")
        return steps(made)

    assert "free" in offered(0.015)
    assert "free" not in offered(0.005)


def test_one_bedside_check_is_made_for_each_red_flag():
    pair = (finding(name, 0.02, 0.02, Stage.EXAMINATION) for name in ("hypotension", "shock"))
    made = case(0.001, *pair, complaints=("pain",))
    assert steps(made) == ["hypotension"]
    made.observe("hypotension", None)
    assert steps(made) == ["shock"]
    made.observe("hypotension", "No")
    assert steps(made) == []


@pytest.mark.parametrize(
    ("fever", "pace", "asked"),
    [("Yes", "standard", True), ("No", "standard", False), ("Yes", "quick", False)],
)
def test_a_follow_up_on_scope_comes_once_its_gate_is_abnormal(fever, pace, asked):
    gate = finding("fever", 0.5, 0.5, Stage.HISTORY)
    rash = finding("rash", 0.009, 0.01, Stage.HISTORY, gate="fever", outside_scope=("Yes",))
    made = case(0.001, gate, rash, complaints=("pain",))
    made.observe("fever", fever)
    made.set_pace(pace)
    assert steps(made) == ["rash"] * asked


def test_each_urgent_risk_keeps_a_place_among_the_five():
    risks = [disease(name, 0.2, 0.01) for name in "AZ"]
    questions = [sign(f"Q{i}", "A", 0.7, 0.3, stage=Stage.HISTORY) for i in range(6)]
    pain, test = sign("Pain", "A", 0.5, 0.5), sign("Test", "Z", 0.8, 0.3, cost=50)
    listed = steps(case_with(network_of(*risks, *questions, pain, test), Pain="yes"))
    assert (len(listed), listed[-1]) == (5, "Test")


def test_a_due_repeat_does_not_push_out_the_test_for_a_risk_in_an_unstable_patient():
    pressure = sign("BP", "Flu", 0.3, 0.1, states=("low", "normal"), stale_after=15)
    questions = [sign(f"Q{i}", "Flu", 0.8, 0.2, stage=Stage.HISTORY) for i in range(6)]
    nodes, clock = ward_network(can_miss=False).nodes.values(), Clock()
    made = hdsb.Case(network_of(*nodes, pressure, *questions), clock=clock)
    made.observe("BP", "low")
    clock.tick(20)
    listed = steps(made)
    assert (len(listed), listed[0], listed[-1]) == (5, "BP", "Scan")


def test_the_advice_names_a_gate_that_the_site_lacks():
    made = case(0.4)
    made.observe("screen", None)
    made.use_terms(Terms(unavailable=("pregnant",)))
    assert "needed before other steps: pregnant." in made.assess().advice
    made.observe("pregnant", "No")
    assert steps(made) == ["scan"]


def test_an_optional_step_is_not_offered_through_a_harmful_gate_that_tells_nothing():
    gate = sign("Gate", "D", 0.5, 0.5, harm="radiation")
    nodes = disease("D", 0.5), sign("A", "D", 0.5, 0.5), sign("B", "D", 0.9, 0.1, gate="Gate")
    assert steps(case_with(network_of(*nodes, gate), A="yes")) == []


def test_a_panel_can_be_ordered_though_the_site_lacks_one_of_its_results():
    made = case(0.08, *(finding(name, 0.9, 0.1, panel="Pair") for name in ("one", "two")))
    made.use_terms(Terms(unavailable=("one",)))
    assert made.order("two").label == "Pair"
