import json
from importlib import resources

import numpy as np
import pytest

import hdsb
from hdsb.evaluation.comparison import at_pace
from hdsb.network.formats import native
from networks.sources.acute_care import ddxplus, measure
from networks.sources.acute_care.build import build
from networks.sources.acute_care.sources import read_sources


@pytest.fixture(scope="module")
def network():
    return hdsb.load("acute-care")


@pytest.fixture(scope="module")
def data(shared):
    return shared / "data" / "ddxplus"


def row(*evidences, age=40, sex="F"):
    return ddxplus.Row(age, sex, frozenset(evidences), ("SLE",))


def test_the_bundled_file_is_what_the_sources_build_without_the_test_rows(data, tmp_path):
    for name in ("train_likelihoods.json", "fit.jsonl.gz"):
        (tmp_path / name).write_bytes((data / name).read_bytes())
    bundled = (resources.files("hdsb_networks") / "acute-care.hdsb").read_text("utf-8")
    assert native.write(build(tmp_path)).splitlines() == bundled.splitlines()


def test_each_evidence_is_used_or_left_out_for_a_reason(data):
    sources = read_sources()
    terms = (terms for item in sources.items.values() for terms in item.evidences.values())
    used = {code.split("_@_")[0] for each in terms for code in sources.codes(each)}
    evidences = json.loads((data / "release_evidences.json").read_bytes())
    assert sorted([*used, *sources.settings.left_out]) == sorted(evidences)


def test_no_question_is_the_data_sets_own(data, network):
    evidences = json.loads((data / "release_evidences.json").read_bytes())
    theirs = {each["question_en"].casefold() for each in evidences.values()}
    assert not theirs & {node.question.casefold() for node in network.nodes.values()}


def test_a_figure_is_the_training_frequency_with_noise(data, network):
    share = ddxplus.read_likelihoods(data)["croup"].binary["E_194"]
    croup = network.nodes["condition"].states.index("croup")
    expected = 0.95 * share + 0.01 * (1 - share)
    assert network.nodes["stridor"].table[croup, 0] == pytest.approx(expected, abs=0.0005)


def test_a_row_becomes_an_answer_to_every_question(network):
    found = ddxplus.findings(row("E_53", "E_55_@_V_29", "E_56_@_8", "E_57_@_V_123", age=67))
    assert set(found) == set(network.nodes) - {"condition", *read_sources().vital_signs}
    assert {node: state for node, state in found.items() if state not in ("no", "none")} == {
        "age": "65_or_over",
        "sex": "female",
        "pain": "yes",
        "pain_severity": "severe",
        "chest_pain": "yes",
    }


def test_a_detail_brings_the_finding_that_it_belongs_to():
    patient = row("E_202", "E_79")
    assert ddxplus.findings(patient)["cough"] == "yes"
    assert ddxplus.openings(patient) == [("cough", "barking_cough")]
    assert ddxplus.conditions(patient) == ("lupus",)


def test_misreporting_denies_a_tenth_and_affirms_a_fiftieth():
    rng, answers = np.random.default_rng(0), ddxplus.findings(row("E_91"))
    told = [measure.misreported(answers, rng) for _ in range(2000)]
    assert np.mean([each["fever"] == "no" for each in told]) == pytest.approx(0.1, abs=0.02)
    assert np.mean([each["cough"] == "yes" for each in told]) == pytest.approx(0.02, abs=0.01)


def test_it_names_the_condition_of_nearly_every_fit_row(data, network):
    rows = [each for each in ddxplus.read_rows(data, "fit") if len(each.pathology_candidates) == 1]
    figures = at_pace(network, measure.patients(network, rows[:300], noisy=False), None)
    assert figures["accuracy"].value >= 0.99
    assert figures["missed"].value == 0
