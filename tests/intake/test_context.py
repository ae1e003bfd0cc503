import pytest

from hdsb.intake.reader import reader_for
from hdsb.ward.site import Site


def read(text):
    """Each symptom, with its context unless it is present, and with ? if it is in doubt."""
    passage = reader_for(Site()).read(text)
    symptoms = passage.parsed.vocabulary.tables.symptoms
    return ", ".join(
        m.term + f" {m.context}" * (m.context != "present") + "?" * bool(m.doubt)
        for m in passage.mentions
        if m.term in symptoms
    )


CASES = {
    "a denial covers its list": [
        ("No rash, itch or wheeze.", "Rash absent, Itch absent, Wheeze absent"),
        ("Denies nausea, chills, dizziness", "Nausea absent, Chills absent, Dizziness absent"),
        ("no chest or back pain", "Chest pain absent, Back pain absent"),
        ("ليس عندي حكة أو طفح ولا دوخة", "Itch absent, Rash absent, Dizziness absent"),
        ("Denies:\n- rash\n- itch\nHas a cough", "Rash absent, Itch absent, Cough"),
    ],
    "a denial ends": [
        ("no wheeze but very breathless", "Wheeze absent, Breathlessness"),
        ("No rash. Itch", "Rash absent, Itch"),
        ("no rash, cough for 3 days", "Rash absent, Cough"),
        ("no rash and complains of nausea", "Rash absent, Nausea"),
        ("no known allergies, chest pain and sweating", "Chest pain, Sweating"),
        ("nothing abnormal except for hoarseness", "Hoarseness"),
        ("ما في إسهال لكن في إمساك", "Diarrhoea absent, Constipation"),
    ],
    "a denial does not reach back": [
        ("Wheeze without fever", "Wheeze, Fever absent"),
        ("cough no rash", "Cough, Rash absent"),
        ("دوخة بدون غثيان", "Dizziness, Nausea absent"),
    ],
    "a list that reads both ways is in doubt": [
        ("no rash, cough", "Rash absent, Cough absent?"),
        ("nausea, no rash, cough", "Nausea, Rash absent, Cough?"),
        ("no dizziness when lying", "Dizziness absent?"),
    ],
    "a form gives the answer after": [
        ("Rash: none\nCough: yes\nNausea - no", "Rash absent, Cough, Nausea absent"),
        ("Rash: No Cough: Yes", "Rash absent, Cough"),
        ("Wheeze? No. Any rash?", "Wheeze absent, Rash uncertain"),
        ("+cough, -rash", "Cough, Rash absent"),
        ("rash (-) cough (+)", "Rash absent, Cough"),
        ("الإسهال: لا يوجد", "Diarrhoea absent"),
    ],
    "negative for": [
        ("Negative for rash and itch; positive for cough", "Rash absent, Itch absent, Cough"),
        ("-ve for syncope", "Fainting absent"),
    ],
    "a contraction denies": [
        ("I haven’t had a rash", "Rash absent"),
        ("she isnt dizzy, and her knee doesn't hurt", "Dizziness absent, Knee pain absent"),
        ("He's not bringing up any phlegm", "Sputum absent"),
    ],
    "a dialect denies": [
        ("ماعنديش دوخة", "Dizziness absent"),
        ("ماكو إسهال", "Diarrhoea absent"),
        ("ضهري مبيوجعنيش", "Back pain absent"),
        ("ماكاش الكحة بصح عندي الدوخة", "Cough absent, Dizziness"),
    ],
    "some words only look like a denial": [
        ("no improvement in her nausea", "Nausea"),
        ("not only dizzy but sweaty", "Dizziness, Sweating"),
        ("the rash won't go away and I can't stop sneezing", "Rash, Sneezing"),
        ("no appetite, cannot sleep", "Poor appetite, Insomnia"),
        ("never had a headache this bad", "Headache"),
        ("ما سبب الدوخة", "Dizziness"),
        ("مفيش تحسن في الإسهال", "Diarrhoea"),
    ],
    "a relative's symptom is not the patient's": [
        ("Her brother has a rash. She is wheezy", "Rash someone else's, Wheeze"),
        ("my wife is coughing and I have chills", "Cough someone else's, Chills"),
        ("FH: seizures", "Seizure someone else's"),
        ("tremor in his father", "Tremor someone else's"),
        ("أختي عندها إسهال وأنا عندي غثيان", "Diarrhoea someone else's, Nausea"),
    ],
    "a relative may speak for the patient": [
        ("Mother has noticed a rash", "Rash"),
        ("my daughter is vomiting", "Vomiting"),
        ("والدي عمره 70 سنة وعنده رعشة", "Tremor"),
    ],
    "advice is about the future": [
        ("Nausea. Come back if rash or fever", "Nausea, Rash hypothetical, Fever hypothetical"),
        ("the tablets can cause drowsiness", "Drowsiness hypothetical"),
        ("if I climb a hill I get palpitations", "Palpitations"),
        ("لو حصل إغماء روح المستشفى", "Fainting hypothetical"),
    ],
    "what is over is not present": [
        ("rash and itch have cleared, still coughing", "Rash resolved, Itch resolved, Cough"),
        ("no longer dizzy", "Dizziness resolved"),
        ("the rash has not cleared", "Rash"),
        ("the rash went away and then came back", "Rash"),
        ("seizures as a child", "Seizure past"),
        ("two-week history of hoarseness, tinnitus since last year", "Hoarseness, Tinnitus"),
        ("الصداع اختفى", "Headache resolved"),
    ],
    "a doubt is neither": [
        ("?seizure", "Seizure uncertain"),
        ("possible haemoptysis, has chills", "Coughing blood uncertain, Chills"),
    ],
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [pytest.param(*case, id=rule) for rule, cases in CASES.items() for case in cases],
)
def test_context_decides(text, expected):
    assert read(text) == expected
