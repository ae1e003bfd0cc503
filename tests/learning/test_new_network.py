from dataclasses import replace

import numpy as np
import pytest

import hdsb
from hdsb.errors import TooLargeError
from hdsb.learning import new_network
from hdsb.learning.new_network import learn
from hdsb.learning.validation import deal_folds
from tests.benchmarks.learning import MOST_ERROR, TARGETS, appendicitis
from tests.learning.clinic_table import flu_rows, learned_from, ready, saved, with_column
from tests.test_docs import blocks


def test_the_network_has_the_meaning_and_frequencies_of_its_cases(tmp_path):
    learned = learned_from(tmp_path, flu_rows(1500))
    hdsb.save(learned.network, tmp_path / "flu.hdsb")
    network = hdsb.load(tmp_path / "flu.hdsb")
    assert learned.check.summary in network.about.checks
    assert (network.nodes["Throat"].normal, network.nodes["Cough"].normal) == ("clear", "no")
    # 0.4 × 0.8 against 0.6 × 0.25.
    case = hdsb.Case(network)
    case.observe("Cough", "yes")
    (flu,) = case.assess().differential
    assert (flu.label, flu.probability) == ("flu", pytest.approx(0.32 / 0.47, abs=0.04))
    case.observe("Temperature", "103 F")
    assert case.assess().differential[0].probability > 0.95


def test_a_finding_that_repeats_another_is_left_out_and_named(tmp_path):
    rows = flu_rows(400, blanks=0)
    rows = with_column(rows, "Coughing", [row[1] for row in rows[1:]])
    learned = learned_from(tmp_path, rows, structure="naive")
    assert "Cough" in learned.network.nodes
    assert "Coughing" not in learned.network.nodes
    assert "add too little to the rest: Coughing" in learned.notes[-1]


def test_a_tree_is_chosen_where_findings_repeat_one_another(tmp_path):
    cases = ready(tmp_path, flu_rows(600))

    def linked(structure):
        nodes = learn(cases, "", structure=structure, every_column=True, folds=2).network.nodes
        return [{node.id, node.parents[1]} for node in nodes.values() if node.parents[1:]]

    assert linked("best") == [{"Cough", "Shivers"}]
    assert linked("naive") == []


def test_held_out_figures_are_those_of_a_network_learned_without_those_rows(tmp_path):
    header, *rows = flu_rows(240)
    cases = ready(tmp_path, [header, *rows])
    held = deal_folds(cases.target.codes, cases.patients, 3, 0) == 0
    others = [row for row, out in zip(rows, held, strict=True) if not out]
    network = learned_from(tmp_path, [header, *others]).network
    engine, names = hdsb.Engine(network), ["Temperature", *header[1:-1]]
    given = learn(cases, "", folds=3).check.probabilities
    for i in np.flatnonzero(held):
        told = {n: v for n, v in zip(names, rows[i], strict=False) if v and n in network.nodes}
        np.testing.assert_allclose(given[i], engine.posteriors(told)["Diagnosis"])


def test_a_rows_own_diagnosis_has_no_say_in_its_probability(tmp_path, monkeypatch):
    cases = ready(tmp_path, flu_rows(120))
    monkeypatch.setattr(new_network, "deal_folds", lambda *_: np.arange(120) % 2)
    codes = cases.target.codes ^ (np.arange(120) % 2)
    flipped = replace(cases, target=replace(cases.target, codes=codes))
    one, other = (learn(each, "", folds=2).check.probabilities for each in (cases, flipped))
    np.testing.assert_array_equal(one[1::2], other[1::2])
    assert not np.allclose(one[::2], other[::2])


def test_noise_is_not_shown_to_beat_chance_even_if_each_patient_comes_thrice(tmp_path):
    rng = np.random.default_rng(0)
    header = [*(f"V{i}" for i in range(12)), "Diagnosis"]
    rows = [[*rng.normal(size=12).round(2), "ab"[i % 2]] for i in range(40)]
    table = with_column([header, *rows * 3], "MRN", [*range(40)] * 3)
    learned = learned_from(tmp_path, table, structure="naive", folds=4)
    assert "Do not use this network" in learned.warning
    assert "same MRN" in learned.notes[0]


def test_no_rare_value_or_identifier_reaches_the_file(tmp_path):
    rows = with_column(flu_rows(120), "Name", [f"Okafor {i}" for i in range(120)])
    rows[1][4] = "ask Dr Lindqvist"
    learned = learned_from(tmp_path, rows, every_column=True)
    hdsb.save(learned.network, tmp_path / "flu.hdsb")
    text = (tmp_path / "flu.hdsb").read_text("utf-8")
    assert "Lindqvist" in " ".join(learned.notes)
    assert "Lindqvist" not in text
    assert "Okafor" not in text


def test_progress_only_rises_and_is_offered_many_times_a_step(tmp_path):
    told = []
    learned_from(tmp_path, flu_rows(60), progress=lambda *pair: told.append(pair))
    assert told == sorted(told)
    assert set(told) == {(done, 15) for done in range(15)}
    assert min(map(told.count, set(told))) > 20


@pytest.mark.parametrize("limit", ["MAX_WORK", "MAX_PROBABILITIES"])
def test_too_much_work_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(new_network, limit, 3)
    with pytest.raises(TooLargeError, match="limit of 3"):
        learned_from(tmp_path, flu_rows(60))


def test_the_manuals_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, flu_rows(60))
    (code,) = blocks("docs/learning.md", "python")
    exec(code, {})
    assert "flu" in capsys.readouterr().out
    assert "Shoe size" not in hdsb.load("flu.hdsb").nodes


def test_the_appendicitis_target_without_ultrasound_is_met(shared):
    groups, least = TARGETS["Without ultrasound"]
    check = learn(appendicitis(shared / "data", groups)[0], "appendicitis").check
    assert check.auroc >= least
    assert check.calibration_error <= MOST_ERROR
