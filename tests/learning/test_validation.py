import numpy as np
import pytest

from hdsb.learning.plots import picture
from hdsb.learning.validation import Check, deal_folds


def check_of(truth, chances, labels=("well", "ill")):
    chances = np.array(chances)
    return Check(labels, np.array(truth), np.column_stack([1 - chances, chances]), 0)


SMALL = check_of([0, 0, 1, 1, 0], [0.15, 0.45, 0.45, 0.85, 0.85])


def test_the_auroc_counts_pairs_in_order_and_ties_as_half():
    assert SMALL.auroc == pytest.approx((1.5 + 2.5) / 6)
    false, true = SMALL.roc(1)
    assert np.trapezoid(true, false) == pytest.approx(SMALL.auroc)


def test_the_calibration_error_weighs_each_tenth_by_its_cases():
    assert SMALL.calibration_error == pytest.approx((0.15 + 2 * 0.05 + 2 * 0.35) / 5)
    assert SMALL.accuracy == pytest.approx(3 / 5)


def test_with_several_diagnoses_the_auroc_is_the_mean_of_each_against_the_rest():
    rows = np.array([[0.65, 0.25, 0.1], [0.15, 0.65, 0.2], [0.65, 0.2, 0.15]])
    check = Check(("a", "b", "c"), np.arange(3), rows)
    assert check.auroc == pytest.approx((0.75 + 1 + 0.5) / 3)
    assert check.calibration_error == pytest.approx(2 / 3 - 0.65)


def test_the_interval_holds_the_true_area_about_95_times_in_100():
    rng, truth = np.random.default_rng(0), np.repeat([0, 1], [120, 60])
    # Two normal curves one deviation apart have an area of Φ(1 / √2).
    scores = 1 / (1 + np.exp(-rng.normal(truth, 1, (400, 180))))
    intervals = [check_of(truth, each).interval for each in scores]
    assert 0.92 <= np.mean([low < 0.7602 < high for low, high in intervals]) <= 0.98


def test_folds_spread_the_diagnoses_evenly_and_keep_a_patient_together():
    classes, patients = np.repeat([0, 1], [80, 20]), np.arange(100) // 2
    folds = deal_folds(classes, patients, 5, 3)
    assert np.bincount(folds[classes == 1]).tolist() == [4] * 5
    assert (folds[::2] == folds[1::2]).all()
    assert (folds != deal_folds(classes, patients, 5, 4)).any()


def test_a_label_is_plotted_as_text():
    check = check_of(SMALL.truth, SMALL.probabilities[:, 1], ("well", r"_$\bad{$"))
    assert r"_$\bad{$: 0.67" in picture(check, None, "svg").decode()


def test_the_plot_says_when_it_leaves_diagnoses_out():
    truth = np.arange(14) % 7
    check = Check(tuple("abcdefg"), truth, np.eye(7)[truth], None)
    assert "the 5 commonest of 7 diagnoses" in picture(check, None, "svg").decode()
    assert "commonest" not in picture(SMALL, None, "svg").decode()
