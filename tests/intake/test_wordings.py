import pytest

import hdsb
from hdsb.errors import BadValueError, TooLargeError
from hdsb.intake import MAX_CHARACTERS
from hdsb.intake.reader import reader_for
from hdsb.ward.site import Site


def present(text):
    return {symptom.label for symptom in hdsb.find_symptoms(text) if symptom.present}


def test_symptoms_come_present_first_then_denied_then_suggested():
    text = "no fever, dry cough"
    cough, fever, *suggested = hdsb.find_symptoms(text)
    assert (cough.icd10, cough.present, text[slice(*cough.span)]) == ("R05", True, "dry cough")
    assert (fever.icd10, fever.present, text[slice(*fever.span)]) == ("R50.9", False, "fever")
    assert [(s.span, s.present) for s in suggested] == [(None, None)] * 5
    scores = [symptom.score for symptom in (cough, fever, *suggested)]
    assert scores == sorted(scores, reverse=True)
    assert {"Fever", "Cough", "Dry cough"}.isdisjoint(s.label for s in suggested)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("CP + SOB, n/v", "Chest pain, Breathlessness, Nausea, Vomiting"),
        ("threw up twice and my tummy hurts", "Vomiting, Abdominal pain"),
        ("haemoptysis, hemoptysis, DYSPNOEA", "Coughing blood, Breathlessness"),
        ("pain in my left knee and ankle", "Knee pain, Ankle pain"),
        ("back and leg pain", "Back pain, Leg pain"),
        ("knee pain and swelling", "Knee pain, Joint swelling"),
        ("chest pain and numbness in the feet", "Chest pain, Numb feet"),
        ("burning chest pain", "Chest pain"),
        ("both legs are swollen", "Swelling of both legs"),
        ("my appetite has been poor", "Poor appetite"),
        ("chest pain radiating to the left arm", "Chest pain"),
        ("pain in the chest, abdomen soft", "Chest pain"),
        ("cough blood pressure 120/80", "Cough"),
        ("أعاني من سعال وضيق شديد في التنفس", "Cough, Breathlessness"),
        ("زوري بيوجعني وعندي هرش", "Sore throat, Itch"),
        ("عندي لعيان ووجع بإجري", "Nausea, Leg pain"),
        ("راسي يعورني وفيني لوعة", "Headache, Nausea"),
        ("عندي السخانة و كرشي تضرني", "Fever, Abdominal pain"),
        ("ركبتي تؤلمني ودورتي متأخرة", "Knee pain, Late or missed periods"),
        ("حرارتي مرتفعة وألم في جانب الصدر", "Fever, Pain in the side of the chest"),
        ("تورم في القدمين", "Swelling of both legs"),
    ],
)
def test_lay_clinical_abbreviated_and_dialect_wordings_are_read(text, labels):
    assert present(text) == set(labels.split(", "))


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("bad hedache", "Headache"),
        ("diarreah all week", "Diarrhoea"),
        ("palpatations", "Palpitations"),
        ("chest pian", "Chest pain"),
        ("so dizzzzzy", "Dizziness"),
        ("عندي استفراع", "Vomiting"),
        ("إِمْسَاكٌ", "Constipation"),
        ("دووووخـــه", "Dizziness"),
        ("الم فى الاذن", "Earache"),
        ("وجع ضهر", "Back pain"),
        ("ﺻﺪﺍﻉ", "Headache"),
        ("مصحوب بالغثيان", "Nausea"),
        ("دواء للإمساك", "Constipation"),
        ("فالحكة مزعجة", "Itch"),
        ("\u200fsore\u00a0throat\u200e", "Sore throat"),
    ],
)
def test_slips_diacritics_elongation_variants_and_prefixes_change_nothing(text, label):
    assert present(text) == {label}


@pytest.mark.parametrize(
    "text",
    [
        "sat on the couch, never better",
        "a tough week",
        "takes a pain killer and cough syrup for hay fever",
        "the fit young man came back",
        "known hyperkalaemia, weak heart",
        "المهم أن العالم بخير",
        "ضعف المبايض",
        "",
    ],
)
def test_words_that_only_resemble_symptoms_are_left(text):
    assert present(text) == set()


def test_languages_mix_within_a_sentence_and_spans_point_into_the_original():
    text = "🙂 عندي headache وكُحّة بدون rash"
    said = [(text[slice(*s.span)], s.present) for s in hdsb.find_symptoms(text) if s.span]
    assert said == [("headache", True), ("وكُحّة", True), ("rash", False)]


def test_a_wording_survives_a_wrapped_line():
    text = "He was brought to the department this morning with shortness\r\nof breath"
    assert present(text) == {"Breathlessness"}


@pytest.mark.parametrize(
    ("text", "label"),
    [("my head is swimming", "Dizziness"), ("lying awake, tossing and turning", "Insomnia")],
)
def test_the_model_suggests_what_is_described_but_not_named(text, label):
    assert label in [s.label for s in hdsb.find_symptoms(text) if s.span is None]


def test_text_past_the_limit_is_refused_and_text_at_it_is_read():
    assert present("cough".ljust(MAX_CHARACTERS)) == {"Cough"}
    with pytest.raises(TooLargeError, match="50,000"):
        hdsb.find_symptoms("x" * (MAX_CHARACTERS + 1))
    with pytest.raises(BadValueError, match="string"):
        hdsb.find_symptoms(b"cough")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("K+ 4.1", ["Potassium 4.1"]),
        ("Na+ 140, K+: 6.5 mmol/L", ["Sodium 140", "Potassium 6.5 mmol/L"]),
        ("vitamin K + 5 others", []),
        ("vitamin K+ 10 mg", []),
        ("glucose+ 2", []),
        ("K+", []),
    ],
)
def test_an_ions_charge_does_not_part_it_from_its_number(text, values):
    assert [f"{v.measure} {v.words}" for v in reader_for(Site()).read(text).values] == values
