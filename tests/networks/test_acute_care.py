from itertools import product

import numpy as np
import pytest

import hdsb
from hdsb.case.typed import read_typed
from hdsb.network import Role
from hdsb.network.names import fold
from hdsb.reasoning.red_flags import red_flags, standard_rules


@pytest.fixture(scope="module")
def network():
    return hdsb.load("acute-care")


@pytest.fixture(scope="module")
def engine(network):
    return hdsb.Engine(network)


@pytest.fixture(scope="module")
def answers(network):
    return [node for node in network.nodes.values() if node.observable]


def assess(network, **findings):
    case = hdsb.Case(network)
    for finding in findings.items():
        case.observe(*finding)
    return case.assess()


def test_the_patient_has_exactly_one_of_49_conditions(network):
    assert {node for node, _ in network.diagnoses} == {"condition"}
    assert len(network.diagnoses) == len(network.nodes["condition"].states) == 49
    assert "exactly one" in network.about.scope


def test_it_says_that_its_data_are_synthetic_and_what_it_lacks(network):
    about = network.about
    assert all("synthetic" in text for text in (about.title, about.scope, about.source))
    lacking = {"aortic dissection", "sepsis", "stroke", "ectopic pregnancy", "appendicitis"}
    assert lacking <= set(about.not_covered)


def test_every_answer_carries_at_least_half_a_percent_of_noise(answers):
    assert min(node.table.min() for node in answers) >= 0.005


def test_no_answer_rules_a_diagnosis_in_or_out(engine, answers):
    joint = engine.joints(["condition"], [node.id for node in answers]).matrix
    prior, posterior = joint.sum(axis=1, keepdims=True) / len(answers), joint / joint.sum(axis=0)
    assert posterior.max() < 0.8
    assert (posterior / prior).min() >= 0.005


def test_no_set_of_answers_is_impossible(engine, answers):
    for state in (0, -1):
        posterior = engine.posteriors({node.id: node.states[state] for node in answers})
        assert posterior["condition"].min() > 0


def test_cant_miss_marks_are_set_one_by_one(network):
    marked = {state for (_, state), each in network.diagnoses.items() if each.cant_miss}
    assert marked == {
        *("myocardial_infarction", "unstable_angina", "pulmonary_oedema", "pulmonary_embolism"),
        *("myocarditis", "pneumothorax", "epiglottitis", "laryngospasm", "oesophageal_rupture"),
        *("guillain_barre", "ebola", "anaphylaxis"),
    }


@pytest.mark.parametrize(
    ("label", "code"),
    [
        ("Systemic lupus erythematosus", "M32.9"),
        ("Laryngospasm", "J38.5"),
        ("Acute HIV infection", "B23.0"),
        ("Myocarditis", "I40.9"),
        ("Anaphylaxis", "T78.2"),
        ("Acute bronchitis", "J20.9"),
    ],
)
def test_the_data_sets_codes_and_labels_are_corrected(network, label, code):
    assert network.diagnosis(label).icd10 == code


def test_every_condition_has_a_code_of_its_own(network):
    assert len({each.icd10 for each in network.diagnoses.values()} - {""}) == 49


def test_every_name_is_short_and_means_one_thing(network):
    labels = [each.label for each in (*network.nodes.values(), *network.diagnoses.values())]
    assert max(map(len, labels)) <= 32
    assert len(set(map(fold, labels))) == len(labels)
    for node in network.nodes.values():
        assert all(network.nodes[name] is node for name in (node.label, *node.aliases))
    assert all(network.diagnosis(each.label) == each for each in network.diagnoses.values())


def test_nodes_fall_into_a_few_groups_and_say_where_their_figures_come_from(network):
    assert 10 <= len({node.group for node in network.nodes.values()}) <= 16
    assert all(node.group and node.figures for node in network.nodes.values())
    estimated = [f.text for f in network.nodes["recent_surgery"].figures if not f.source]
    assert any(text.startswith("Pulmonary embolism: 20%") for text in estimated)


def test_each_complaint_opens_a_case_by_itself(network):
    for complaint in network.about.complaints:
        assert network.nodes[complaint].gate is None
        assert assess(network, **{complaint: "yes"}).next_steps


def test_risk_factors_are_no_complaint(network):
    now = assess(network, age=67, sex="male", smoker="yes", diabetes="yes", travel="Asia")
    assert not now.has_complaint


@pytest.mark.parametrize(
    ("text", "node", "state"),
    [
        ("age 67", "age", "65_or_over"),
        ("age 18 months", "age", "under_2"),
        ("temp 101.3 F", "fever", "yes"),
        ("pain score 7", "pain_severity", "severe"),
        ("SOB yes", "breathlessness", "yes"),
    ],
)
def test_it_reads_what_a_clinician_types(network, text, node, state):
    reading = read_typed(hdsb.Case(network), text)
    assert (reading.node, reading.state) == (node, state)


def test_a_gate_is_a_parent_of_its_follow_ups(network, answers):
    assert all(node.gate in node.parents for node in answers if node.gate)
    assert network.nodes["pain_severity"].gate == "pain"


def test_a_gate_is_asked_before_its_follow_ups(network):
    for complaint in network.about.complaints:
        for step in assess(network, **{complaint: "yes"}).next_steps:
            assert network.nodes[step.node].gate in (None, complaint)


def test_a_follow_up_behind_a_closed_gate_tells_nothing(network, answers):
    for node in answers:
        for axis, parent in enumerate(node.parents[1:], start=1):
            closed = {"sex": "male", "age": "under_2"}.get(parent, "no")
            rows = node.table.take(network.nodes[parent].states.index(closed), axis=axis)
            assert len(np.unique(rows.reshape(-1, len(node.states)), axis=0)) == 1


def test_nobody_is_asked_what_cannot_apply(network):
    now = assess(network, age=4, sex="male", breathlessness="yes", pain="no", cough="no")
    asked = {step.node for step in now.next_steps}
    assert asked
    assert not asked & {"pain_severity", "chest_pain", "radiation", "sputum", "pregnant", "smoker"}


@pytest.mark.parametrize(
    ("detail", "state", "whole"),
    [
        ("chest_pain", "yes", "pain"),
        ("pain_severity", "severe", "pain"),
        ("sputum", "yes", "cough"),
        ("radiation_to_arm", "yes", "radiation"),
    ],
)
def test_a_follow_up_entered_without_its_gate_errs_towards_doubt(engine, detail, state, whole):
    alone = engine.posteriors({detail: state})
    both = engine.posteriors({detail: state, whole: "yes"})
    assert alone[whole][0] > 0.8
    assert alone["condition"].argmax() == both["condition"].argmax()
    assert alone["condition"].max() <= both["condition"].max()


def test_a_follow_up_that_contradicts_its_gate_is_shown_as_a_conflict(network):
    now = assess(network, pain="no", chest_pain="yes")
    assert {"pain", "chest_pain"} in [set(conflict.nodes) for conflict in now.conflicts]


def test_only_the_vital_signs_and_confusion_raise_red_flags(answers):
    raised = {
        (node.id, state)
        for node in answers
        for state in node.states
        if red_flags(standard_rules(), node, [(state, None)])
    }
    low = product(("blood_pressure", "oxygen_saturation", "coma_scale"), ["low"])
    assert raised == {("confusion", "yes"), *low}


@pytest.mark.parametrize(("name", "value"), [("BP", "80/40"), ("sats", 85), ("GCS", 12)])
def test_a_dangerous_vital_sign_raises_a_flag_and_moves_no_probability(network, name, value):
    before, now = assess(network, cough="yes"), assess(network, cough="yes", **{name: value})
    assert now.red_flags
    assert now.look_outside
    assert now.posteriors["condition"] == pytest.approx(before.posteriors["condition"])


@pytest.mark.parametrize("finding", ["pregnant", "tearing_pain", "lower_abdominal_pain"])
def test_a_patient_outside_its_scope_is_told_so(network, finding):
    assert assess(network, **{finding: "yes"}).state.outside_scope


def test_an_infant_is_outside_its_scope_and_a_toddler_is_not(network):
    assert assess(network, age=0.04).state.outside_scope == ("Age: Under 2",)
    assert not assess(network, age=2).state.outside_scope


def test_antecedents_are_risk_factors(network):
    for name in ("age", "sex", "smoker", "diabetes", "recent_surgery", "family_asthma", "travel"):
        assert network.nodes[name].role is Role.RISK_FACTOR
