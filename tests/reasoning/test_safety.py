import pytest

import hdsb
from hdsb.network import Stage
from tests.clinic import case_with, disease, ids, network_of, sign, ward_network

RISKY = ward_network(can_miss=False)


def test_with_no_abnormal_finding_there_is_no_hypothesis_and_it_is_not_enough():
    now = case_with(ward_network(), Cough="no").assess()
    assert (now.hypotheses, now.differential, now.next_steps, now.enough) == ((), (), (), False)
    assert now.advice == "Enter the presenting complaint."


def test_an_open_risk_is_in_the_differential_though_nothing_connects_it():
    now = case_with(RISKY, Cough="yes").assess()
    assert "Clot" not in ids(now.hypotheses)
    assert ids(now.differential) == ["Flu", "Clot"]
    assert ids(now.open_risks) == ["Clot"]


@pytest.mark.parametrize(
    "settle",
    [
        lambda case: case.observe("Scan", "no"),
        lambda case: case.diagnose("Clot"),
        lambda case: case.close_risk("Clot", reason="Anticoagulated already"),
    ],
)
def test_a_risk_closes_under_its_threshold_when_confirmed_or_with_a_reason(settle):
    case = case_with(RISKY, Cough="yes")
    settle(case)
    assert case.assess().open_risks == ()
    case.undo()
    assert ids(case.assess().open_risks) == ["Clot"]


def test_a_risk_cannot_be_closed_without_a_reason():
    with pytest.raises(hdsb.HdsbError, match="Give a reason"):
        case_with(RISKY, Cough="yes").close_risk("Clot", reason="  ")


def test_a_step_for_an_open_risk_outranks_a_cheaper_one():
    assert case_with(ward_network(), Cough="yes").assess().next_steps[0].node == "Fever"
    assert ids(case_with(RISKY, Cough="yes").assess().next_steps) == ["Scan", "Blood", "Fever"]


def test_with_no_step_left_an_open_risk_is_named_with_what_is_awaited():
    case = case_with(RISKY, Cough="yes", Fever="yes", Blood=None)
    case.order("Scan")
    now = case.assess()
    assert (now.next_steps, now.enough) == ((), False)
    assert now.advice == "Not excluded: Clot. Awaiting: Scan."


def test_it_is_enough_once_no_step_is_worth_the_least_value():
    """B would raise the chance of a right diagnosis from 56% to 90%: worth a cost of 34."""

    def now(cost):
        nodes = disease("D", 0.5), sign("A", "D", 0.5, 0.4), sign("B", "D", 0.9, 0.1, cost=cost)
        return case_with(network_of(*nodes, least_value=0.01), A="yes").assess()

    assert ids(now(10).next_steps) == ["B"]
    assert now(60).enough


def test_enough_is_no_reassurance_while_no_diagnosis_is_clear():
    def case(with_it):
        return case_with(network_of(disease("D", 0.5), sign("A", "D", with_it, 0.1)), A="yes")

    assert case(0.9).assess().advice == "No further step is worth its cost."
    doubtful = case(0.2)
    assert (doubtful.assess().enough, doubtful.assess().settled) == (True, False)
    assert "no diagnosis is clear" in doubtful.assess().advice
    doubtful.diagnose("D")
    assert doubtful.assess().settled


def test_a_gate_is_asked_before_the_test_behind_it():
    network = network_of(
        disease("D", 0.5),
        sign("Pain", "D", 0.6, 0.4),
        sign("Pregnant", "D", 0.1, 0.1, stage=Stage.HISTORY),
        sign("CT", "D", 0.9, 0.1, gate="Pregnant"),
    )
    case = case_with(network, Pain="yes")
    assert [(s.node, s.why) for s in case.assess().next_steps] == [("Pregnant", "Needed before CT")]
    case.observe("Pregnant", "no")
    assert ids(case.assess().next_steps) == ["CT"]


def test_not_asked_unknown_and_absent_are_three_things():
    def flu_and_steps(**findings):
        now = case_with(ward_network(), Cough="yes", **findings).assess()
        return round(now.differential[0].probability, 3), "Fever" in ids(now.next_steps)

    assert flu_and_steps() == (0.632, True)
    assert flu_and_steps(Fever=None) == (0.632, False)
    assert flu_and_steps(Fever="no") == (0.16, False)


@pytest.mark.parametrize(
    ("findings", "flags"),
    [
        ({"BP": "89/50"}, ["Low blood pressure"]),
        ({"BP": "Low"}, ["Low blood pressure"]),
        ({"BP": 90}, []),
        ({"BP": "High"}, []),
        ({"SaO2": 89}, ["Hypoxia"]),
        ({"SaO2": "Low"}, ["Hypoxia"]),
        ({"SaO2": 91}, []),
    ],
)
def test_red_flags_follow_the_number_if_there_is_one_and_else_the_range(alarm, findings, flags):
    assert [flag.label for flag in case_with(alarm, **findings).assess().red_flags] == flags


def test_a_red_flag_puts_bedside_steps_first_and_is_never_enough():
    pressure = sign("BP", "Flu", 0.3, 0.1, states=("low", "normal"))
    case = case_with(network_of(*RISKY.nodes.values(), pressure, least_value=0.001), BP="low")
    steps = ids(case.assess().next_steps)
    assert (set(steps[:2]), set(steps[2:])) == ({"Fever", "Cough"}, {"Scan", "Blood"})
    for node in ("Fever", "Cough", "Scan", "Blood"):
        case.observe(node, "no")
    assert not case.assess().enough
    assert case.assess().advice.startswith("Still unstable: Low blood pressure.")


def test_a_patient_outside_the_scope_is_never_enough():
    network = network_of(disease("D", 0.5), sign("Child", "D", 0.9, 0.1, outside_scope=("yes",)))
    now = case_with(network, Child="yes").assess()
    assert not now.enough
    assert now.advice == "This network is not meant for this patient: Child: yes."
