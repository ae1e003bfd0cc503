"""Accuracy against cost over a policy's stopping points, and one point set against such a curve."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..network import Array
from .inquiry import Inquiry
from .metrics import Estimate, resampled_means

_COST, _ACCURACY, _MISSED = range(3)


@dataclass(frozen=True)
class Point:
    stop: str
    cost: float
    accuracy: float
    missed: float
    questions: float


@dataclass(frozen=True)
class Contrast:
    """One policy at its stopping point, against another's whole curve."""

    #: The share of the other's cost that is saved at equal accuracy.
    saving: Estimate | None
    #: The other never gets as accurate, so `saving` is against its dearest point: a lower bound.
    out_of_reach: bool
    #: Missed can't-miss diagnoses for each patient, less the other's at equal accuracy.
    more_missed: Estimate | None
    #: Accuracy, less the other's at equal cost.
    lead: Estimate | None


class Curve:
    """`runs` holds, for each stopping point, every patient's inquiry.

    With `expected`, accuracy and misses are the network's expectations. Those vary far less than
    counts, and are right for patients who are simulated from it.
    """

    def __init__(self, runs: Sequence[Sequence[Inquiry]], *, expected: bool) -> None:
        def row(inquiry: Inquiry) -> tuple[float, ...]:
            right = inquiry.expected_right if expected else inquiry.right
            missed = inquiry.expected_missed if expected else inquiry.missed
            return inquiry.cost, right, missed, len(inquiry.asked)

        table = np.hstack([[row(inquiry) for inquiry in run] for run in runs], dtype=float)
        #: (1 + resamples, stopping points, 4).
        self._draws = resampled_means(table).reshape(-1, len(runs), 4)

    def points(self, stops: Sequence[str]) -> list[Point]:
        return [Point(stop, *row) for stop, row in zip(stops, self._draws[0].tolist(), strict=True)]

    def against(self, other: Curve, stop: int) -> Contrast:
        """This curve's point `stop`. The other is read off by straight lines between its points."""
        pairs = zip(self._draws[:, stop], other._draws, strict=True)
        saving, more_missed, lead = np.array([_contrast(*pair) for pair in pairs]).T
        out_of_reach = self._draws[0, stop, _ACCURACY] > other._draws[0, :, _ACCURACY].max()
        return Contrast(
            Estimate.of(saving), bool(out_of_reach), Estimate.of(more_missed), Estimate.of(lead)
        )


def _contrast(point: Array, curve: Array) -> tuple[float, float, float]:
    curve = curve[np.argsort(curve[:, _COST], kind="stable")]
    best = np.maximum.accumulate(curve[:, _ACCURACY])
    reached = int(np.searchsorted(best, point[_ACCURACY]))
    # The first crossing: the least that the other could spend for this accuracy.
    ends = curve[max(reached - 1, 0) : reached + 1]
    cost, missed = (
        np.interp(point[_ACCURACY], ends[:, _ACCURACY], ends[:, i]) for i in (_COST, _MISSED)
    )
    return (
        1 - point[_COST] / cost if cost else np.nan,
        point[_MISSED] - missed,
        point[_ACCURACY] - np.interp(point[_COST], curve[:, _COST], best),
    )
