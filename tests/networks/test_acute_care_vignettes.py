"""Model-written textbook patients, taken through the inquiry as a clinician would take them.

Each is an age, a sex, the complaint, and what else is there. All other answers are no. Unlike
DDXPlus's patients, they have few risk factors, and illnesses that have nothing to do with today.
The network's corrections were chosen with them in view, so they guard it and do not validate it.
"""

import pytest

import hdsb
from networks.sources.acute_care.sources import read_sources

TEXTBOOK = {
    "myocardial_infarction": "62 male chest_pain heavy_pain sudden_pain pain_severity=8 "
    "sickening_pain radiation_to_arm radiation_to_jaw sweating nausea breathlessness smoker",
    "pulmonary_embolism": "34 female breathlessness chest_pain lateral_chest_pain pleuritic_pain "
    "sharp_pain sudden_pain pain_severity=5 calf_swelling hormones immobility",
    "pneumonia": "71 male cough sputum fever chills breathlessness chest_pain lateral_chest_pain "
    "pleuritic_pain sharp_pain pain_severity=4 fatigue poor_appetite hypertension",
    "anaphylaxis": "19 female itchy_rash large_patches facial_swelling wheeze breathlessness "
    "near_faint allergen food_allergy",
    "pneumothorax": "22 male chest_pain lateral_chest_pain sudden_pain sharp_pain pleuritic_pain "
    "pain_severity=7 breathlessness smoker",
    "pulmonary_oedema": "78 female breathlessness worse_lying_down waking_breathless exertional "
    "leg_swelling sweating heart_failure hypertension coronary_disease",
    "anaemia": "38 female fatigue pallor dizziness breathlessness heavy_periods poor_diet",
    "influenza": "30 male fever chills muscle_aches headache pain_severity=5 cough prostration "
    "sore_throat sweating",
    "otitis_media": "68 male ear_pain sharp_pain localised_pain pain_severity=6 fever runny_nose "
    "smoker diabetes hypertension high_cholesterol overweight",
    "croup": "2 male barking_cough stridor fever runny_nose worse_at_night hoarseness",
    "asthma_exacerbation": "17 female breathlessness wheeze cough asthma atopy recent_infection",
    "reflux": "45 male heartburn chest_pain epigastric_pain burning_pain pain_severity=4 "
    "worse_after_meals worse_lying_down overweight",
    "panic_attack": "26 female palpitations breathlessness chest_pain sudden_pain pain_severity=3 "
    "fear_of_dying perioral_tingling dizziness sweating anxiety",
    "pericarditis": "28 male chest_pain sharp_pain pleuritic_pain pain_severity=6 "
    "worse_lying_down eased_leaning_forward recent_infection",
    "unstable_angina": "66 male chest_pain heavy_pain pain_severity=6 chest_pain_at_rest "
    "crescendo exertional radiation_to_arm coronary_disease diabetes",
    "stable_angina": "64 male chest_pain heavy_pain pain_severity=4 exertional radiation_to_arm "
    "hypertension high_cholesterol ex_smoker",
    "oesophageal_rupture": "55 male chest_pain epigastric_pain sudden_pain tearing_pain "
    "pain_severity=9 radiation_to_back vomiting breathlessness alcohol",
    "epiglottitis": "44 male sore_throat pain sharp_pain pain_severity=9 fever drooling "
    "dysphagia hoarseness stridor",
    "guillain_barre": "41 male bilateral_weakness numb_feet recent_infection",
    "myocarditis": "24 male chest_pain sharp_pain pain_severity=4 breathless_on_slight_effort "
    "palpitations fatigue recent_infection",
    "copd_exacerbation": "72 male breathlessness wheeze sputum copd_flare ex_smoker hypertension",
    "atrial_fibrillation": "76 female irregular_heartbeat dizziness breathlessness hypertension",
    "cluster_headache": "35 male headache eye_pain sharp_pain sudden_pain localised_pain "
    "pain_severity=10 watering_eye runny_nose smoker",
    "tuberculosis": "40 male cough haemoptysis fever sweating weight_loss underweight",
    "dystonia": "21 female torticollis eye_deviation tongue_protrusion injected_antiemetic",
    "pancreatic_cancer": "70 male jaundice pale_stools weight_loss epigastric_pain "
    "radiation_to_back pain_severity=4 fatigue diabetes",
    "pharyngitis": "20 female sore_throat pain burning_pain pain_severity=4 fever sick_contact",
    "bronchiolitis": "0.5 female cough wheeze breathlessness runny_nose poor_appetite fever",
}
ATYPICAL = {
    "infarction with no radiation and no risk factor": (
        "myocardial_infarction",
        "54 male chest_pain heavy_pain sudden_pain pain_severity=7 sweating nausea",
    ),
    "infarction with no pain in an older diabetic": (
        "myocardial_infarction",
        "79 female breathlessness sweating nausea fatigue diabetes hypertension",
    ),
    "embolism with no swelling and no operation": (
        "pulmonary_embolism",
        "48 female breathlessness chest_pain lateral_chest_pain pleuritic_pain sharp_pain "
        "sudden_pain pain_severity=5",
    ),
    "embolism with no pain": (
        "pulmonary_embolism",
        "67 male breathlessness syncope recent_surgery",
    ),
    "anaphylaxis with no rash": (
        "anaphylaxis",
        "30 male breathlessness wheeze stridor near_faint nausea allergen",
    ),
}
# What the network has words for, and then a finding that it has none for.
LACKING = {
    "aortic dissection": (
        "67 male chest_pain tearing_pain sudden_pain pain_severity=10 radiation_to_back sweating "
        "hypertension",
        "unequal pulses",
    ),
    "sepsis": ("80 female fever chills confusion prostration breathlessness", "mottled skin"),
    "stroke": (
        "74 male facial_weakness slurred_speech hypertension",
        "weakness of the right arm and leg",
    ),
    "ectopic pregnancy": (
        "29 female lower_abdominal_pain sharp_pain sudden_pain pain_severity=8 near_faint "
        "pallor pregnant",
        "vaginal bleeding",
    ),
    "appendicitis": (
        "16 male lower_abdominal_pain sharp_pain localised_pain pain_on_movement pain_severity=7 "
        "fever nausea poor_appetite",
        "rebound tenderness",
    ),
    "meningitis": (
        "19 female headache neck_pain pain_severity=9 fever nausea rash",
        "neck stiffness",
    ),
    "subarachnoid haemorrhage": (
        "52 female headache neck_pain sudden_pain pain_severity=10 nausea syncope",
        "photophobia",
    ),
    "ruptured aortic aneurysm": (
        "75 male flank_pain sudden_pain pain_severity=9 radiation_to_back syncope sweating smoker",
        "pulsatile abdominal mass",
    ),
    "diabetic ketoacidosis": (
        "18 female vomiting abdominal_pain pain_severity=5 breathlessness weight_loss "
        "fatigue diabetes",
        "ketones in the urine",
    ),
    "testicular torsion": (
        "14 male groin_pain sudden_pain pain_severity=9 nausea",
        "high-riding testis",
    ),
}


@pytest.fixture(scope="module")
def network():
    return hdsb.load("acute-care")


def with_wholes(node):
    """The finding, after those that it is a detail of."""
    whole = read_sources().items[node].detail_of
    return [*with_wholes(whole), node] if whole else [node]


def seen(network, story, *, volunteered=False):
    """The case once nothing is left to ask. Unless `volunteered`, only the complaint is offered."""
    age, sex, *words = story.split()
    present = {"age": age, "sex": sex}
    for word in words:
        node, _, value = word.partition("=")
        present |= dict.fromkeys(with_wholes(node), "yes") | {node: value or "yes"}
    case = hdsb.Case(network)
    for node in present if volunteered else ("age", "sex", *with_wholes(words[0])):
        case.observe(node, present[node])
    while steps := case.assess().next_steps:
        case.observe(steps[0].node, present.get(steps[0].node, network.nodes[steps[0].node].normal))
    return case


def reassures(case):
    now = case.assess()
    return now.enough and not now.look_outside


@pytest.mark.parametrize("condition", TEXTBOOK)
def test_a_textbook_patient_ends_with_the_intended_diagnosis_first(network, condition):
    now = seen(network, TEXTBOOK[condition]).assess()
    first = now.differential[0]
    assert first.state == condition
    assert first.open_risk == (first.excluded_below is not None)
    assert now.enough == (not (now.open_risks or now.state.outside_scope))


@pytest.mark.parametrize("name", ATYPICAL)
def test_an_atypical_emergency_stays_an_open_risk_to_the_end(network, name):
    condition, story = ATYPICAL[name]
    now = seen(network, story).assess()
    assert condition in [risk.state for risk in now.open_risks]
    assert not now.enough


@pytest.mark.parametrize("emergency", LACKING)
def test_an_emergency_that_it_lacks_never_ends_in_reassurance(network, emergency):
    story, unknown = LACKING[emergency]
    assert emergency in network.about.not_covered
    case = seen(network, story, volunteered=True)
    assert not reassures(case)
    case.note(unknown, finding=True)
    assert unknown in case.assess().look_outside


@pytest.mark.parametrize(
    "emergency", ["aortic dissection", "stroke", "ectopic pregnancy", "appendicitis"]
)
def test_some_emergencies_that_it_lacks_are_not_enough_from_the_complaint_alone(network, emergency):
    assert not seen(network, LACKING[emergency][0]).assess().enough
