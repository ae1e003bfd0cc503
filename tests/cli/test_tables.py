"""`hdsb learn` on a table, and `hdsb diagnose --cases`."""

import csv
import io
import json
import sys
from pathlib import Path

import openpyxl
import pytest

import hdsb
from hdsb.cli import main
from tests.clinic import disease, network_of, sign
from tests.learning.clinic_table import flu_rows, saved

LEARN = "learn cases.csv --target diagnosis --folds 2 -o flu.hdsb"
WARD = [
    ["Record", "cvp", "Blood pressure", "Hypovolemia", "Histroy"],
    ["007", "low", "", "no", "=1+1"],
    ["8", "n/a", "70/40", "yes", ""],
    ["9", "Normal.", "", "", ""],
]


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, flu_rows(100))
    saved(tmp_path, WARD, "ward.csv")

    def command(words, *more):
        monkeypatch.setattr(sys, "argv", ["hdsb", *words.split(), *more])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capfd.readouterr()

    return command


def results(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_learned_network_is_saved_with_its_figures_and_assesses_its_own_table(run):
    status, out, err = run(LEARN, "--cuts", "temperature=37.5 38.5", "--leave-out", "Throat")
    network = hdsb.load("flu.hdsb")
    assert status == 0
    assert "AUROC" in network.about.checks
    assert network.about.checks in out
    assert "Learning 15/15" in err
    assert network.nodes["Temperature"].states[1] == "37.5 to under 38.5 °C"
    assert "Throat" not in network.nodes
    status, out, _ = run("diagnose flu.hdsb --cases cases.csv")
    assert (status, len(results(out))) == (0, 100)


def test_a_file_is_replaced_only_by_force_and_the_table_never(run):
    Path("flu.hdsb").write_text("mine")
    status, _, err = run(LEARN)
    assert (status, Path("flu.hdsb").read_text()) == (2, "mine")
    assert "--force" in err
    assert run(f"{LEARN} --force --structure naive")[0] == 0
    assert "Naive Bayes" in hdsb.load("flu.hdsb").about.source
    assert "is the table of cases" in run("diagnose alarm --cases ward.csv -o ward.csv --force")[2]


def test_a_network_is_refitted_and_plotted(run):
    hdsb.save(network_of(disease("Shivers", 0.1), sign("Cough", "Shivers", 0.7, 0.3)), "old.hdsb")
    status, out, _ = run("learn cases.csv --refit old.hdsb -o new.hdsb --folds 2 --plot p.svg")
    assert status == 0
    assert "Before the refit" in out
    assert hdsb.load("new.hdsb").nodes["Shivers"].table[0] > 0.3
    assert "Refitted: 0." in Path("p.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("learn cases.csv -o flu.hdsb", "as in --target “Diagnosis”"),
        ("learn cases.csv -o flu.hdsb --target Diagnoses", "Did you mean “Diagnosis”"),
        ("learn cases.csv -o flu.hdsb --target temperature", "cannot be the diagnosis"),
        ("learn cases.csv -o no/flu.hdsb --target diagnosis", "does not exist"),
        ("learn cases.jsonl -o flu.hdsb --target diagnosis", "--target does not apply"),
        (f"{LEARN} --weight 5", "--weight does not apply"),
        (f"{LEARN} --folds 1", "from 2 to 20 folds"),
        (f"{LEARN} --cuts Cough=1", "not a column of amounts"),
        (f"{LEARN} --normal well", "has no value “well”"),
        (f"{LEARN} --plot p.gif", "must end in .png"),
        ("diagnose alarm --cases cases.csv", "No column of cases.csv is in"),
        ("diagnose alarm --cases ward.csv -f CVP=Low", "--finding does not apply"),
        ("diagnose alarm -o out.csv", "--output does not apply"),
    ],
)
def test_a_mistake_gets_one_message_and_writes_nothing(run, words, message):
    status, out, err = run(words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not Path("flu.hdsb").exists()


def test_each_row_is_assessed_as_one_case_would_be(run):
    status, out, err = run("diagnose alarm --cases ward.csv")
    low, shocked, well = results(out)
    assert status == 0
    # The design's worked example. The row's own "no" for hypovolaemia is not evidence.
    assert low["Leading diagnosis"] == "Hypovolaemia"
    assert float(low["Probability"]) == pytest.approx(0.7419, abs=5e-5)
    assert float(low["P(Left ventricular failure)"]) == pytest.approx(0.0396, abs=5e-5)
    assert (low["Record (not used)"], low["Histroy (not used)"]) == ("'007", "'=1+1")
    assert shocked["Red flags"] == "Unstable: get help now. Low blood pressure"
    assert (well["Probability"], well["Next"]) == ("", "No finding is abnormal.")
    assert "Not used: “Histroy”. Did you mean" in err
    assert "Assessing 3/3" in err


def test_a_row_with_nothing_recorded_is_not_called_normal(run, tmp_path):
    saved(tmp_path, [*WARD[:2], ["10", "?", "", "", ""]], "ward.csv")
    blank = results(run("diagnose alarm --cases ward.csv")[1])[-1]
    assert (blank["Probability"], blank["Next"]) == ("", "No finding is recorded.")


def test_json_lines_hold_what_one_case_prints(run):
    first = json.loads(run("diagnose alarm --cases ward.csv --json")[1].splitlines()[0])
    alone = json.loads(run("diagnose alarm -f CVP=Low --json")[1])
    assert first["row"] == 2
    assert {key: first[key] for key in alone} == alone


def test_a_bad_row_gets_no_numbers_and_the_rest_are_saved(run, tmp_path):
    saved(tmp_path, [*WARD, ["10", "lowish", "70/40", "", ""]], "ward.xlsx")
    status, _, err = run("diagnose alarm --cases ward.xlsx -o out.xlsx")
    header, *rows = openpyxl.load_workbook("out.xlsx").active.values
    good, *_, bad = (dict(zip(header, row, strict=True)) for row in rows)
    assert status == 2
    assert "1 of the 4 rows" in err
    assert good["Probability"] == pytest.approx(0.7419, abs=5e-5)
    assert "“lowish”" in bad["Problem"]
    assert bad["Probability"] is None
    assert "Low blood pressure" in bad["Red flags"]


def test_impossible_findings_are_a_problem_and_no_probability_is_certain(run, tmp_path):
    hdsb.save(network_of(disease("D", 0.5), sign("A", "D", 1, 0), sign("B", "D", 1, 0)), "n.hdsb")
    saved(tmp_path, "A;B\nY;1\nY;0\n", "ward.csv")
    certain, impossible = results(run("diagnose n.hdsb --cases ward.csv")[1])
    assert certain["Probability"] == "0.999999"
    assert impossible["Problem"]
    assert not impossible["Probability"]
