from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hdsb
from hdsb.case.store import Store
from hdsb.errors import BadValueError
from hdsb.intake.proposals import accept, corrected, propose
from hdsb.network.network import bare_network
from hdsb.ward.site import Site
from tests.clinic import disease, network_of, sign

load = cache(hdsb.load)


def proposed(network, text):
    """What is ticked, by label, and with a ? before the label what is not."""
    case = hdsb.Case(load(network) if isinstance(network, str) else network)
    found = propose(case, text, Site(), suggestions=False).proposals
    return {"?" * (not p.ticked) + p.label: p.value for p in found}


def test_a_triage_line_fills_the_networks_ranges():
    text = "67M, BP 85/50, HR 120, T 101.3F, sats 88%, troponin 54 ng/L"
    assert proposed("chest-pain", text) == {
        "Age": "65 or over, 67 years",
        "Sex": "Male",
        "Systolic blood pressure": "Low, 85 mmHg",
        "Heart rate": "Very high, 120/min",
        "Temperature": "High, 38.5 °C",
        "Oxygen saturation": "Low, 88%",
        "First troponin": "High, 54 ng/L",
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("temp 101.3", {"Temperature": "High, 38.5 °C"}),
        ("Hb 9.5", {"Haemoglobin": "Low, 95 g/L"}),
        ("WBC 12,500", {"White cell count": "High, 12.5 ×10⁹/L"}),
        ("trop <5 ng/L", {"First troponin": "Normal"}),
        ("حرارتي ٣٩٫٥", {"Temperature": "High, 39.5 °C"}),
        ("الضغط ۱۴۰ على ۹۰", {"Systolic blood pressure": "Normal, 140 mmHg"}),
        ("عمرها سنتين", {"Age": "Under 18, 2 years"}),
        ("6-month-old girl", {"Age": "Under 18, 6 months", "Sex": "Female"}),
        ("Obs: 82/40", {"Systolic blood pressure": "Low, 82 mmHg"}),
        ("88% on air", {"Oxygen saturation": "Low, 88%"}),
        ("seen 12/03/2026, vision 20/40, takes 100/25 mg", {}),
        ("a 70kg man", {"Sex": "Male"}),
        ("T12 fracture, on O2 28%", {}),
        ("troponin I 54 ng/L", {"Troponin I": "54 ng/L"}),
        ("fever for 40 hours", {"Temperature": "High"}),
        ("CRP 8", {"?CRP": "Normal, 8 mg/L or High, 80 mg/L?"}),
        ("troponin 54", {"?First troponin": "High, 54 ng/L or High, 54000 ng/L?"}),
        ("troponin raised", {"?First troponin": "Raised or High?"}),
        ("HR 110 -> 70", {"?Heart rate": "High, 110/min or Normal, 70/min?"}),
        ("no fever, T 39", {"?Temperature": "Normal or High, 39 °C?"}),
        ("return if temp over 39", {"?Temperature": "High"}),
        ("usual BP 150/90", {"?Systolic blood pressure": "Normal, 150 mmHg"}),
    ],
)
def test_a_number_is_read_in_its_unit_or_else_asked_about(text, expected):
    assert proposed("chest-pain", text) == expected


def test_an_implausible_number_is_a_question_that_the_user_can_answer():
    case = hdsb.Case(load("chest-pain"))
    (pressure,) = propose(case, "BP 14/9", Site(), suggestions=False).proposals
    assert (pressure.chosen, "not plausible" in pressure.remark) == (None, True)
    with pytest.raises(BadValueError, match="not plausible"):
        corrected(case, pressure, "900")
    accept(case, [corrected(case, pressure, "140/90")])
    assert case.state.findings["blood_pressure"].text == "Normal, 140 mmHg"


def test_a_value_on_oxygen_does_not_cancel_the_one_on_air():
    case = hdsb.Case(load("chest-pain"))
    accept(case, propose(case, "sats 84% RA, 97% on 4L", Site()).proposals)
    assert case.assess().findings == {"saturation": "Low"}
    assert "97% (on oxygen), not counted" in case.state.findings["saturation"].text


@pytest.mark.parametrize(
    ("text", "label", "value"),
    [
        ("crushing chest pain", "Character of the pain", "Pressure"),
        ("chest pain going down both arms", "Pain in the arms", "Both arms"),
        ("chest pain for two hours", "Time since onset", "Under 3 hours, 2 hours"),
        ("ألم في الصدر يمتد إلى الفك", "Pain in the neck or jaw", "Yes"),
        ("chest pain. Sharp pain in the knee", "Character of the pain", None),
        ("chest pain, breathless on exertion", "Pain on exertion", None),
        ("no nausea or vomiting", "Nausea or vomiting", "No"),
        ("no vomiting", "?Nausea or vomiting", "No"),
        ("no chest pain on exertion", "?Chest pain", "No"),
        ("chest pain, now resolved", "?Chest pain", "Yes"),
        ("PMH: DVT, HTN", "Previous DVT or embolism", "Yes"),
        ("?DVT", "Previous DVT or embolism", None),
        ("father has diabetes", "?Diabetes", "Yes"),
        ("CXR: no pneumothorax", "Pneumothorax on X-ray", "No"),
        ("pneumothorax", "?Pneumothorax on X-ray", "Yes"),
        ("left calf swollen", "One swollen leg", "Yes"),
    ],
)
def test_a_node_is_ticked_only_for_what_it_means(text, label, value):
    assert proposed("chest-pain", text).get(label) == value


def test_a_narrow_symptom_affirms_the_broad_one_but_does_not_deny_it():
    assert proposed("acute-care", "epigastric pain").keys() == {
        "Epigastric pain",
        "Abdominal pain",
        "Pain",
    }
    assert proposed("acute-care", "no epigastric pain") == {"Epigastric pain": "No"}


def test_a_bare_network_is_matched_by_its_names_and_states():
    def leaf(*states):
        return states, ["Measles"], np.full((2, len(states)), 1 / len(states))

    tables = {
        "Measles": (("yes", "no"), [], np.array([0.1, 0.9])),
        "SoreThroat": leaf("true", "false"),
        "Koplik_spots": leaf("present", "absent"),
        "Cough": leaf("none", "mild", "severe"),
        "Tongue": leaf("pink", "strawberry"),
    }
    text = "Has measles. حلقي يؤلمني. No Koplik spots. Severe cough, tongue: strawberry"
    assert proposed(bare_network("bare", tables), text) == {
        "SoreThroat": "true",
        "Koplik spots": "absent",
        "Cough": "severe",
        "Tongue": "strawberry",
    }


def test_a_node_with_a_strange_label_is_matched_by_its_code():
    node = sign("Q17", "D", 0.9, 0.1, codes={"icd10": "R06.02"})
    assert proposed(network_of(disease("D", 0.1), node), "عندي نهجان") == {"Q17": "yes"}


@pytest.mark.parametrize(
    ("network", "text", "flags"),
    [
        ("chest-pain", "BP 80/40 then 120/70, ECG: STEMI", ("Low blood pressure", "ST elevation")),
        ("asia", "unresponsive, sats 70%", ("Hypoxia", "Reduced consciousness")),
        ("alarm", "الأكسجين ٨٢٪", ("Hypoxia",)),
        ("chest-pain", "not hypoxic. No ST elevation. Call if BP <85", ()),
    ],
)
def test_red_flags_show_whether_or_not_the_network_has_the_node(network, text, flags):
    assert propose(hdsb.Case(load(network)), text, Site(), suggestions=False).red_flags == flags


def test_only_what_is_ticked_enters_and_one_undo_takes_it_all_back(tmp_path):
    case, text = hdsb.Case(load("asia")), "Smoker, breathless. Earache, no rash"
    store = Store(tmp_path / "cases.sqlite")
    store.add(case)
    found = propose(case, text, Site()).proposals
    assert case.log.entries == ()
    assert [p.ticked for p in found if not p.spans] == [False] * 5
    accept(case, [replace(p, ticked=p.ticked and p.label != "Smoker") for p in found], text)
    stored = store.open(case.id)
    assert stored.assess().findings == {"dysp": "yes"}
    assert stored.assess().look_outside == ("Earache (H92.0)",)
    assert stored.state.texts(findings=False) == ["Not in the network. Rash: Absent", text]
    case.undo()
    assert (case.state.findings, case.state.notes) == ({}, ())
    store.close()


WORDS = """no not denies if my mother son and or but , . : ? - + ( ) / < % ° pain chest left arm
radiating fever cough resolved history of BP T sats trop age 85/50 38.5 1,200 67M 0 2 days old on
oxygen at 14:05 ng/L F high ألم في الصدر لا ولا ما ابني ٣٩ يومين \u0651 ـ 🙂 ² ½ Ⅷ"""


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*WORDS.split(), "\n"]), max_size=14), st.sampled_from([" ", ""]))
def test_any_jumble_can_be_read_and_accepted(words, between):
    case, text = hdsb.Case(load("chest-pain")), between.join(words)
    found = propose(case, text, Site()).proposals
    assert all(0 <= start < end <= len(text) for p in found for start, end in p.spans)
    accept(case, found, text)
    assert case.state.findings.keys() == {p.node.id for p in found if p.node and p.ticked}


def with_chest_pain(text):
    case = hdsb.Case(load("chest-pain"))
    case.observe("Chest pain", "yes")
    found = propose(case, text, Site(), suggestions=False).proposals
    return case, found


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Pain is worse on breathing in", "Pleuritic pain"),
        ("pain radiates to left arm", "Pain in the arms"),
        ("pain started 2 hours ago", "Time since onset"),
    ],
)
def test_a_pain_with_no_site_is_the_pain_that_the_case_has(text, label):
    case, found = with_chest_pain(text)
    accept(case, found)
    assert [(p.label, p.ticked) for p in found] == [(label, True)]
    assert not case.assess().look_outside


def test_a_pain_of_which_nothing_is_said_is_put_to_the_user():
    (pain,) = with_chest_pain("the pain is back")[1]
    assert (pain.ticked, pain.remark) == (False, "The case has Chest pain. Is this another pain?")


@pytest.mark.parametrize(
    "text",
    [
        "Pain is tearing and in the abdomen",
        "pain is sharp, mostly in the right calf",
        "pain in the left side for 2 hours",
        "sudden pain in the wound",
        "a different pain, sudden onset",
        "new pain, sudden",
        "pain is sharp. Also pain in the pinna",
        "ألم مفاجئ في الجرح",
    ],
)
def test_a_pain_that_may_be_elsewhere_warns_and_says_nothing_of_the_chest_unasked(text):
    case, found = with_chest_pain(text)
    accept(case, found)
    assert [p.remark for p in found if p.node] == ["The case has Chest pain. Is this another pain?"]
    assert len(case.state.findings) == 1
    assert case.assess().look_outside


def test_a_pain_elsewhere_or_in_a_case_with_none_is_still_outside_the_network():
    assert [(p.label, p.ticked) for p in with_chest_pain("knee pain")[1]] == [("Knee pain", True)]
    assert proposed("chest-pain", "Pain is worse on breathing in")["Pain"] == "Present"


def test_a_suggestion_that_the_network_has_a_node_for_is_not_called_unknown_to_it():
    case = hdsb.Case(load("chest-pain"))
    text = "67M sudden chest pain, SOB, no fever. Pain is worse on breathing in. HR 118, BP 135/80"
    unknown = {p.label for p in propose(case, text, Site()).proposals if p.node is None}
    assert unknown.isdisjoint({"Pain on breathing", "Chest wall tenderness"})
