import numpy as np
import pytest

from hdsb.learning import trees
from hdsb.learning.trees import NO_PARENT, Counts


def chain(count, blanks, seed=0):
    """Finding 1 copies 0 and 2 copies 1, nine times in ten. Finding 3 is on its own."""
    rng = np.random.default_rng(seed)
    classes = rng.integers(2, size=count)
    first, alone = rng.random((2, count)) < np.where(classes, 0.7, 0.3)
    second = first ^ (rng.random(count) < 0.1)
    codes = np.column_stack([first, second, second ^ (rng.random(count) < 0.1), alone]).astype(int)
    return Counts(np.where(rng.random(codes.shape) < blanks, -1, codes), [2] * 4, classes, 2)


def test_frequencies_leave_blanks_out_and_are_drawn_towards_all_cases():
    counts = Counts(np.array([[1, 1, 1, 0, -1, 0, 0, -1]]).T, [2], np.repeat([0, 1], [5, 3]), 2)
    # Three of each state in all, so two added cases are one of each.
    np.testing.assert_allclose(counts.frequencies(0, 2), [[2 / 6, 4 / 6], [3 / 4, 1 / 4]])


def test_dependence_is_the_conditional_information_of_the_rows_that_have_both():
    counts = chain(300, 0.3)
    tally = counts.of(0, 2)
    expected = tally.sum(2, keepdims=True) * tally.sum(1, keepdims=True)
    expected /= tally.sum((1, 2), keepdims=True)
    gain, freedom = counts.dependence([0, 1, 2, 3])
    assert gain[0, 2] == pytest.approx((tally * np.log(tally / expected)).sum())
    assert freedom[0, 2] == 2


def test_the_true_tree_is_found_though_no_row_is_complete():
    counts = chain(2000, 0.1)
    counts.codes[np.arange(2000), np.arange(2000) % 4] = -1
    assert trees.strongest_links(counts, [0, 1, 2, 3]) == {0: NO_PARENT, 1: 0, 2: 1, 3: NO_PARENT}


def test_posteriors_sum_over_blanks_as_enumeration_does():
    counts = chain(60, 0.4)
    links = {0: NO_PARENT, 1: 0, 2: 1, 3: NO_PARENT}
    (model,), (_, among_others) = trees.fit(counts, links, [2]), trees.fit(counts, links, [200, 2])
    assert all(np.array_equal(model.tables[f], among_others.tables[f]) for f in links)
    a, b, c, d = (model.tables[i] for i in range(4))
    for row, logs in zip(counts.codes, model.log_posteriors(counts.codes), strict=True):
        told = [(np.arange(2) == code) | (code < 0) for code in row]
        joint = np.einsum("y,ya,yab,ybc,yd,a,b,c,d->y", model.prior, a[:, 0], b, c, d[:, 0], *told)
        np.testing.assert_allclose(np.exp(logs), joint / joint.sum())


def test_an_arc_does_not_change_a_findings_own_frequencies():
    counts = chain(400, 0)
    # The parent is recorded mostly when the child is positive.
    counts.codes[(counts.codes[:, 1] == 0) & (np.arange(400) % 4 > 0), 0] = -1
    (model,) = trees.fit(counts, {0: NO_PARENT, 1: 0}, [8])
    implied = np.einsum("ya,yab->yb", model.tables[0][:, 0], model.tables[1])
    np.testing.assert_allclose(implied, counts.frequencies(1, 8), atol=0.002)
