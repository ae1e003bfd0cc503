import numpy as np
import pytest

from hdsb import HdsbError
from hdsb.learning.cases import read_cuts
from hdsb.learning.scales import choose_cuts, fit_scale, roundest
from tests.learning.clinic_table import flu_rows, ready, with_column

ROWS = flu_rows(100)
ILL = [row[-1] == "flu" for row in ROWS[1:]]
COIN = np.random.default_rng(1).choice(["yes", "no"], 100).tolist()


def offer_of(folder, heading, cells, **choices):
    return ready(folder, with_column(ROWS, heading, cells), **choices).offers[0]


@pytest.mark.parametrize(
    ("heading", "cells", "warning"),
    [
        ("PatientID", [str(i % 40) for i in range(100)], "identifier"),
        ("Ref", [str(5000 + i) for i in range(100)], "identifier"),
        ("Who", [f"Person {i}" for i in range(100)], "identifier or free text"),
        ("Seen", [f"2024-01-{1 + i % 9:02}" for i in range(100)], "dates"),
        ("Swab", ["pos" if ill else "neg" for ill in ILL], "gives the answer away"),
        ("Titre", [str(i / 8 + 50 * ill) for i, ill in enumerate(ILL)], "gives the answer away"),
        (
            "Strain",
            [c if ill else "" for c, ill in zip(COIN, ILL, strict=True)],
            "gives the answer",
        ),
        ("Treatment", COIN, "may give the answer away"),
        ("Antibiotics given", COIN, "may give the answer away"),
        ("Rash", ["x" if c == "yes" else "" for c in COIN], "write No where No is meant"),
        ("Nothing", [""] * 100, "empty"),
    ],
)
def test_a_doubtful_column_is_left_out_with_the_reason(tmp_path, heading, cells, warning):
    offer = offer_of(tmp_path, heading, cells)
    assert not offer.used
    assert warning in offer.warning


def test_ordinary_findings_are_not_doubted(tmp_path):
    cases = ready(tmp_path, with_column(ROWS, "Previous surgery", COIN))
    assert all(offer.used and not offer.warning for offer in cases.offers)


def test_the_user_may_keep_a_doubted_column_but_not_free_text(tmp_path):
    assert offer_of(tmp_path, "Treatment", COIN, keep=["treatment"]).used
    with pytest.raises(HdsbError, match="“Who” cannot be used"):
        offer_of(tmp_path, "Who", [f"Person {i}" for i in range(100)], keep=["Who"])


def test_columns_are_chosen_by_name_and_a_slip_gets_a_suggestion(tmp_path):
    def used(**choices):
        return [offer.column.heading for offer in ready(tmp_path, ROWS, **choices).used]

    assert used(only=["cough, temperature"]) == ["Temperature (°C)", "Cough"]
    assert used(leave_out=["Shoe size", "Cough,Shivers"]) == ["Temperature (°C)", "Throat"]
    with pytest.raises(HdsbError, match="Did you mean “Cough”"):
        used(leave_out=["Cuogh"])


@pytest.mark.parametrize("cells", [[""] * 100, ["flu"] * 100, [str(i) for i in range(100)]])
def test_a_column_that_cannot_be_the_diagnosis_is_refused(tmp_path, cells):
    with pytest.raises(HdsbError, match="“X” cannot be the diagnosis"):
        ready(tmp_path, with_column(ROWS, "X", cells), "X")


def test_rows_with_no_diagnosis_or_a_rare_one_are_left_out_by_number(tmp_path):
    cases = ready(tmp_path, [*ROWS, [*ROWS[1][:-1], ""], [*ROWS[2][:-1], "flue"]])
    assert len(cases.target.codes) == 100
    assert (cases.target.values, cases.normal) == (("no flu", "flu"), "no flu")
    assert "row 102, with no Diagnosis" in cases.notes[0]
    assert "“flue” in row 103" in cases.notes[1]


def test_a_row_entered_twice_is_one_patient_however_it_was_spelled(tmp_path):
    rows = with_column(ROWS, "Urea", [str(i / 4) for i in range(100)])
    patients = ready(tmp_path, [*rows, [cell.upper() for cell in rows[1]]]).patients
    assert patients.tolist() == [*range(100), 0]


def test_odd_cells_among_numbers_are_converted_or_reported(tmp_path):
    cells = ["100.4 °F", "warm", "999", *(f"{36 + i % 30 / 10:.1f}" for i in range(97))]
    column = offer_of(tmp_path, "Core (°C)", cells).column
    np.testing.assert_allclose(column.values[:4], [38, np.nan, np.nan, 36])
    assert "“warm” in row 3" in column.notes[0]
    assert "999 is far from all other values" in column.notes[1]


def test_a_bound_has_a_range_only_if_it_lies_within_one(tmp_path):
    cells = ["<5", "<20", ">50", "10", "9.9", *(str(i % 60) for i in range(95))]
    column = offer_of(tmp_path, "CRP (mg/L)", cells).column
    scale = fit_scale(column, np.arange(100), np.array(ILL, int), [50, 10])
    assert scale.states == ("under 10 mg/L", "10 to under 50 mg/L", "50 mg/L or more")
    assert scale.codes[:5].tolist() == [0, -1, 2, 1, 0]


def test_cuts_are_round_and_fall_where_the_diagnosis_changes():
    values = np.linspace(0, 99.9, 1000)
    low, high = choose_cuts(values, ((values < 30) | (values >= 70)).astype(int))
    assert (low, high) == (30, 70)
    assert [roundest(*ends) for ends in ((37.6, 38.2), (0.031, 0.038), (-3, 4))] == [38, 0.035, 0]


def test_typed_cuts_take_a_point_so_that_a_comma_cannot_mislead():
    assert read_cuts("CRP", "7.5, 50;100") == [7.5, 50, 100]
    with pytest.raises(HdsbError, match="Cannot read the cuts"):
        read_cuts("CRP", "7,5")
