"""Naive Bayes, and its tree-augmented form, on cases with blanks.

Each finding is counted in the rows where it is known, and each pair in the rows where both are.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..network import Array
from .batches import Pause, no_pause
from .columns import Codes

NO_PARENT = -1
#: Arcs between findings are sought among this many of the most telling.
MOST_LINKED = 100

_FITTING_ROUNDS = 30
_ROWS_AT_ONCE = 4096


class Counts:
    """`codes` is (cases, findings), and `sizes` the number of each finding's states."""

    def __init__(self, codes: Codes, sizes: Sequence[int], classes: Codes, count: int) -> None:
        self.codes, self.sizes, self.classes = codes, sizes, classes
        self.cases = np.bincount(classes, minlength=count).astype(float)
        self._tallies: dict[tuple[int, ...], Array] = {}

    def of(self, *findings: int) -> Array:
        """The cases in which all these are known, as (diagnoses, *each one's states)."""
        if findings not in self._tallies:
            shape = (len(self.cases), *(self.sizes[f] + 1 for f in findings))
            cells = np.ravel_multi_index(
                (self.classes, *(self.codes[:, f] + 1 for f in findings)), shape
            )
            tally = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)
            known = (slice(None), *[slice(1, None)] * len(findings))
            self._tallies[findings] = tally[known].astype(float)
        return self._tallies[findings]

    def frequencies(self, finding: int, smoothing: float | Array) -> Array:
        """P(finding | diagnosis), as (diagnoses, states), after any axes of `smoothing`."""
        tally = self.of(finding)
        return _rows(tally + smoothing * _rows(tally.sum(axis=0) + 0.5))

    def information(self, finding: int) -> float:
        """Cases times I(finding; diagnosis), in the cases where it is known."""
        tally = self.of(finding)
        expected = np.outer(tally.sum(axis=1), tally.sum(axis=0)) / max(1, tally.sum())
        return float(tally[tally > 0] @ np.log(tally[tally > 0] / expected[tally > 0]))

    def dependence(self, findings: Sequence[int], pause: Pause = no_pause) -> tuple[Array, Array]:
        """For each pair: cases times I(one; other | diagnosis), and its degrees of freedom."""
        sizes, codes = [self.sizes[f] for f in findings], self.codes[:, findings]
        starts, owner = np.cumsum([0, *sizes]), np.repeat(np.arange(len(sizes)), sizes)
        gain, freedom = np.zeros((2, len(sizes), len(sizes)))

        def by_finding(table: Array, axis: int) -> Array:
            return np.add.reduceat(table, starts[:-1], axis=axis)

        def entropy_terms(table: Array) -> Array:
            terms: Array = table * np.log(np.maximum(table, 1))
            return terms

        for diagnosis in np.flatnonzero(self.cases):
            pause()
            own, pairs = codes[self.classes == diagnosis], np.zeros((len(owner),) * 2)
            for first in range(0, len(own), _ROWS_AT_ONCE):
                part = own[first : first + _ROWS_AT_ONCE, owner]
                hot = (part == np.arange(len(owner)) - starts[owner]).astype(np.float32)
                pairs += hot.T @ hot
            margins = by_finding(pairs, 1)
            alone = by_finding(entropy_terms(margins), 0)
            gain += by_finding(by_finding(entropy_terms(pairs), 0), 1) - alone - alone.T
            gain += entropy_terms(by_finding(margins, 0))
            seen = np.maximum(by_finding((margins > 0).astype(float), 0) - 1, 0)
            freedom += seen * seen.T
        return gain, freedom


@dataclass(frozen=True, eq=False)
class Classifier:
    """By finding, parents before children: the other finding that it depends on, and its table.

    A table is (diagnoses, the parent's states, its own), with one state for no parent.
    """

    prior: Array
    parents: dict[int, int]
    tables: dict[int, Array]

    def log_posteriors(self, codes: Codes) -> Array:
        """(cases, diagnoses). This is for comparing many candidates quickly; the engine reports."""
        total = np.tile(np.log(self.prior)[:, None], len(codes))
        below: dict[int, Array] = {}
        nothing = np.zeros((len(self.prior), 1))
        for finding, parent in reversed(self.parents.items()):
            table, own = self.tables[finding], codes[:, finding]
            if parent == NO_PARENT and finding not in below:
                # Most findings stand alone, and need the logarithm only of their table.
                total += np.hstack([np.log(table[:, 0]), nothing]).take(own, axis=1)
                continue
            if finding in below:
                states = np.arange(table.shape[2])[:, None]
                message = table @ (below.pop(finding) * ((own == states) | (own < 0)))
            else:
                # The last place, which is where an unknown falls, says nothing.
                message = np.dstack([table, np.ones(table.shape[:2])]).take(own, axis=2)
            if parent != NO_PARENT and parent in below:
                message *= below[parent]
            peak = message.max(axis=1)
            total += np.log(peak)
            if parent != NO_PARENT:
                below[parent] = message / peak[:, None]
        logs: Array = (total - np.logaddexp.reduce(total, axis=0)).T
        return logs


def no_links(findings: Sequence[int]) -> dict[int, int]:
    return dict.fromkeys(findings, NO_PARENT)


def strongest_links(
    counts: Counts, findings: Sequence[int], pause: Pause = no_pause
) -> dict[int, int]:
    """The forest that scores best by the Bayesian information criterion, so chance adds few arcs.

    Each tree hangs from the first of `findings` that it holds.
    """
    gain, freedom = counts.dependence(findings[:MOST_LINKED], pause)
    weights = np.where(freedom > 0, gain - freedom * np.log(len(counts.classes)) / 2, 0)
    return spanning_forest(weights, findings[:MOST_LINKED]) | no_links(findings[MOST_LINKED:])


def spanning_forest(weights: Array, findings: Sequence[int]) -> dict[int, int]:
    """Each finding's parent, by Prim's algorithm on the weights above zero."""
    best, source = np.zeros(len(findings)), np.full(len(findings), NO_PARENT)
    parents: dict[int, int] = {}
    for _ in findings:
        at = int(best.argmax())
        parents[findings[at]], best[at] = int(source[at]), -1
        closer = (best >= 0) & (weights[at] > best)
        best[closer], source[closer] = weights[at, closer], findings[at]
    return parents


def fit(counts: Counts, parents: dict[int, int], smoothings: Sequence[float]) -> list[Classifier]:
    """One for each smoothing: the cases by which a diagnosis's frequencies are drawn to all's.

    Tables are small, so making several at once takes hardly longer than making one.
    """
    weights = np.array(smoothings, float)[:, None, None]
    singles = {finding: counts.frequencies(finding, weights) for finding in parents}
    tables = {
        finding: singles[finding][:, :, None]
        if parent == NO_PARENT
        else _given(counts.of(parent, finding), singles[parent], singles[finding], weights)
        for finding, parent in parents.items()
    }
    prior = _rows(counts.cases + 0.5)
    return [
        Classifier(prior, parents, {finding: table[i] for finding, table in tables.items()})
        for i in range(len(smoothings))
    ]


def _given(tally: Array, parent: Array, child: Array, smoothings: Array) -> Array:
    """P(child | diagnosis, parent) for each smoothing, scaled to agree with their own frequencies.

    The rows that have both are seldom typical: a test is done on the sicker patients. So they
    give only how the two go together, and iterative proportional fitting restores the margins.
    """
    overall = _rows(tally.sum(axis=0) + _rows(tally.sum(axis=(0, 1)) + 0.5))
    joint = tally + (smoothings * parent)[..., None] * overall
    # Each stops by itself, so that its table does not depend on which others were asked for.
    moving = np.ones((len(smoothings), 1, 1, 1), bool)
    for _ in range(_FITTING_ROUNDS):
        np.multiply(joint, (parent / joint.sum(axis=3))[..., None], out=joint, where=moving)
        scale = (child / joint.sum(axis=2))[:, :, None]
        np.multiply(joint, scale, out=joint, where=moving)
        moving &= abs(scale - 1).max(axis=(1, 2, 3), keepdims=True) >= 1e-4
        if not moving.any():
            break
    return _rows(joint)


def _rows(table: Array) -> Array:
    rows: Array = table / table.sum(axis=-1, keepdims=True)
    return rows
