"""What looks like a finding or a measurement of the patient now, and is not, is never ticked."""

import pytest

import hdsb
from hdsb.case import events as ev
from hdsb.intake.proposals import accept, propose
from hdsb.ward.site import Site
from tests.intake.test_context import read
from tests.intake.test_proposals import load, proposed

HR, BP, SATS = "Heart rate", "Systolic blood pressure", "Oxygen saturation"
ONSET = "Time since onset"

NUMBERS = {
    "a later value is not lost": [
        ("HR 120 yesterday, now 80", {HR: "Normal, 80/min"}),
        ("previous HR 120, now 80", {HR: "Normal, 80/min"}),
        ("HR 140 in the ambulance, now 82", {f"?{HR}": "Very high, 140/min or Normal, 82/min?"}),
        ("HR dropped from 140 to 90", {f"?{HR}": "Very high, 140/min or Normal, 90/min?"}),
        ("trop 0h 10 ng/L, 3h 120 ng/L", {"?First troponin": "Normal, 10 ng/L or High, 120 ng/L?"}),
        ("aim sats 88-92%. Currently 94% on air", {SATS: "Borderline, 94%"}),
    ],
    "another thing's number is no later value": [
        ("HR 88, aspirin 300, then 75 daily", {HR: "Normal, 88/min"}),
        ("sats 95% RA, EF 30%", {SATS: "Normal, 95%"}),
    ],
    "a reference range is passed over": [
        ("D-dimer (normal <500): 1200 ng/mL FEU", {"D-dimer": "High, 1200 ng/mL FEU"}),
    ],
    "half a unit is asked about": [
        ("D-dimer 0.4 ug/mL", {"?D-dimer": "Normal, 400 ng/mL FEU or Raised, 800 ng/mL FEU?"}),
    ],
    "a dose, a limit, a change or a decade is not ticked": [
        ("on Advair 250/50", {f"?{BP}": "High, 250 mmHg"}),
        ("on Advair 250/50. BP 130/80", {BP: "Normal, 130 mmHg"}),
        ("آخذ دواء الضغط ٥٠ ملغ", {}),
        ("hold metoprolol for HR <50", {f"?{HR}": "Low"}),
        ("no fever over 38", {"?Temperature": "Normal"}),
        ("HR dropped by 30", {}),
        ("BP dropped 40 mmHg on standing", {f"?{BP}": "Low, 40 mmHg"}),
        ("sats high 90s", {f"?{SATS}": "Borderline, 90%"}),
        ("room 38 C", {"?Temperature": "High, 38 °C"}),
    ],
    "oxygen that is given is a treatment": [
        ("O2 40% by mask", {}),
        ("O2 88% RA", {SATS: "Low, 88%"}),
        ("sats 96% on 28% venturi", {SATS: "Normal, 96% (on oxygen)"}),
        ("sats 96%, on 4L", {SATS: "Normal, 96% (on oxygen)"}),
        ("on 60% oxygen, SpO2 96%", {SATS: "Normal, 96% (on oxygen)"}),
        ("نسبة الأكسجين ٩٦٪ على الأكسجين", {SATS: "Normal, 96% (on oxygen)"}),
    ],
    "a number may come in two parts": [
        ("5 y 3 mo girl", {"Age": "Under 18, 5.25 years", "Sex": "Female"}),
        ("عمرها سنة ونص", {"Age": "Under 18, 18 months"}),
        ("حرارتي ٣٧ ونص", {"Temperature": "Normal, 37.5 °C"}),
    ],
    "only the patient's age and sex count": [
        ("He is 45 and well", {"Age": "40 to 49, 45 years"}),
        ("her mother, aged 80, came too", {"?Age": "65 or over, 80 years"}),
        ("mother of a 3 year old", {"?Age": "Under 18, 3 years"}),
        ("gestational age 32 weeks, fetal heart rate 150", {}),
        ("52 y/o, M.I. last year, male chaperone", {"Age": "50 to 64, 52 years"}),
    ],
    "an old result is past": [
        ("previous ECG showed ST elevation", {"?ST elevation": "Yes"}),
        ("last year troponin 400 ng/L", {"?First troponin": "High, 400 ng/L"}),
    ],
}


def cases_of(rules):
    return [pytest.param(*case, id=rule) for rule, cases in rules.items() for case in cases]


@pytest.mark.parametrize(("text", "expected"), cases_of(NUMBERS))
def test_a_number_is_ticked_only_for_what_it_measures(text, expected):
    assert proposed("chest-pain", text) == expected


@pytest.mark.parametrize(
    ("text", "label", "ticked"),
    [
        ("chest pain, took aspirin 2 hours ago", ONSET, False),
        ("chest pain. Surgery 3 weeks ago", ONSET, False),
        ("chest pain, worse for the last 2 hours", ONSET, False),
        ("chest pain. It began roughly 5 hours ago", ONSET, True),
        ("chest pain does not radiate to the back", "Pain in the arms", False),
        ("chest pain does not radiate to the back", "Pain in the back", True),
    ],
)
def test_a_detail_belongs_to_what_it_is_said_of(text, label, ticked):
    assert "?" * (not ticked) + label in proposed("chest-pain", text)


@pytest.mark.parametrize(
    ("text", "expected"), [("HIV test pending", "?Known HIV"), ("HIV test positive", "Known HIV")]
)
def test_a_test_is_not_its_result(text, expected):
    assert proposed("acute-care", text) == {expected: "Yes"}


SYMPTOMS = {
    "a denial is spent on a word that is not known": [
        ("denies skydiving, reports chest pain", "Chest pain"),
        ("denies gambling and has a cough", "Cough"),
    ],
    "a denial may or may not go on": [
        ("no rash and coughing a lot", "Rash absent, Cough absent?"),
        ("Denies rash; cough", "Rash absent, Cough absent?"),
        ("No rash. Or cough.", "Rash absent, Cough absent"),
        ("not a day without headache", "Headache"),
    ],
    "a denial may follow": [
        ("cough is not a feature", "Cough absent"),
        ("rash, itch, cough all denied", "Rash absent, Itch absent, Cough absent"),
        ("rash, nausea, cough: none", "Rash absent?, Nausea absent?, Cough absent"),
        ("I had a rash but not anymore", "Rash resolved"),
        ("الكحة ما عندي", "Cough absent"),
        ("ما كانش عندي صداع", "Headache absent"),
    ],
    "boxes and signs": [
        ("[x] Cough\n[ ] Rash", "Cough, Rash uncertain"),
        ("☐ Rash ☑ Cough", "Rash uncertain, Cough"),
        ("Rash ✗ cough ✓", "Rash uncertain, Cough"),
        ("Rash: ☐ Yes ☑ No\nCough: ☑ Yes ☐ No", "Rash absent, Cough"),
        ("☑ No rash", "Rash absent"),
        ("°rash, Ø cough, 0 nausea", "Rash absent, Cough absent, Nausea absent"),
        ("39° fever", "Fever"),
    ],
    "other people": [
        ("sick contact with a cough. Has a rash", "Cough someone else's, Rash"),
        ("everyone at home has a cough", "Cough someone else's"),
        ("lives with his wife, who has a cough", "Cough someone else's"),
        ("brought in by wife who is worried about his cough", "Cough"),
    ],
    "what would happen": [
        ("Allergies: penicillin (rash), cough", "Rash hypothetical, Cough"),
        ("Allergies: none, cough", "Cough"),
        ("Meds: salbutamol for wheeze. Cough", "Wheeze hypothetical, Cough"),
        ("advised to return with any rash", "Rash hypothetical"),
    ],
    "a time may open the sentence": [
        ("In 2019 he had a seizure. Now a cough", "Seizure past, Cough"),
        ("Two years ago I started coughing", "Cough"),
    ],
}


@pytest.mark.parametrize(("text", "expected"), cases_of(SYMPTOMS))
def test_a_symptom_is_present_only_if_the_patient_has_it(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize("text", ["Follow up in two weeks", "67M, BP 120/80", "أريد موعدا غدا"])
def test_a_text_with_no_symptom_gets_no_suggestion(text):
    assert hdsb.find_symptoms(text) == []


@pytest.mark.parametrize(
    ("text", "flag"), [("BP 70/40", "Low blood pressure"), ("ECG: ST elevation", "ST elevation")]
)
def test_a_red_flag_with_no_node_stands_until_it_is_ended(text, flag):
    def flags():
        return [flag.label for flag in case.assess().red_flags]

    case = hdsb.Case(load("asia"))
    accept(case, propose(case, text, Site()).proposals)
    case.observe("Breathlessness", "yes")
    assert (flags(), case.assess().enough) == ([flag], False)
    case.record(ev.Noted("Treated.", ends=(flag,)))
    assert flags() == []
    accept(case, propose(case, text, Site()).proposals)
    assert flags() == [flag]
    case.undo()
    assert flags() == []
