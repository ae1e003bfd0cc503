"""The states that a column becomes, fitted to some of the rows: ranges, or its common values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..network import Array, Measure
from .columns import UNKNOWN, Categories, Codes, Column, Numbers, rows_of_each

#: A value seen less often than this may be a slip or a name, so it never becomes a state.
LEAST_SEEN = 3
MOST_RANGES = 6

_CANDIDATES = 16
_LEAST_IN_A_RANGE = 5


@dataclass(frozen=True, eq=False)
class Scale:
    states: tuple[str, ...]
    #: The state of every row of the column, whether or not it was fitted to.
    codes: Codes
    measure: Measure | None = None


def fit_scale(
    column: Column, rows: Codes, classes: Codes, cuts: Sequence[float] | None = None
) -> Scale | None:
    """`classes` is the diagnosis in each of `rows`. None unless there are two states or more."""
    if isinstance(column, Categories):
        seen = rows_of_each(column.codes[rows], len(column.values))
        kept = np.flatnonzero(seen >= (1 if column.is_yes_or_no else LEAST_SEEN))
        if len(kept) < 2:
            return None
        recoded = np.full(len(column.values) + 1, UNKNOWN)
        recoded[kept] = np.arange(len(kept))
        return Scale(tuple(column.values[i] for i in kept), recoded[column.codes])
    values = column.values[rows]
    known = ~np.isnan(values)
    if not known.any():
        return None
    cuts = cuts or choose_cuts(values[known], classes[known])
    return _ranges(column, values[known], sorted(set(cuts))) if cuts else None


def choose_cuts(values: Array, classes: Codes) -> list[float]:
    """Round numbers that part the diagnoses best: one, and more while each earns its figures.

    A cut must raise the log-likelihood by more than the Bayesian information criterion charges.
    """
    ordered = np.sort(values)
    marks = ordered[((np.arange(_CANDIDATES) + 0.5) * len(ordered) / _CANDIDATES).astype(int)]
    ends = np.unique([ordered[0], *marks, ordered[-1]]).tolist()
    candidates = [roundest(low, high) for low, high in pairwise(ends)]
    width = int(classes.max()) + 1
    cells = np.searchsorted(candidates, values, "right") * width + classes
    counts = np.bincount(cells, minlength=len(ends) * width).reshape(-1, width)
    running = np.vstack([np.zeros(width), counts.cumsum(axis=0)])
    # spans[i, j] counts the cases of each diagnosis from boundary i to boundary j.
    spans = np.maximum(running[None] - running[:, None], 0)
    sizes = spans.sum(axis=2)
    fit = (spans * np.log(np.maximum(spans, 1) / np.maximum(sizes, 1)[..., None])).sum(axis=2)
    fit[sizes < _LEAST_IN_A_RANGE] = -np.inf
    charge = max(1, int(np.count_nonzero(running[-1])) - 1) * math.log(len(values)) / 2
    best, steps, scores = fit[0], [], []
    for count in range(1, MOST_RANGES):
        totals = best[:, None] + fit
        best = totals.max(axis=0)
        steps.append(totals.argmax(axis=0))
        scores.append(best[-1] - charge * count)
    if max(scores) == -np.inf:
        return []
    cuts, boundary = [], len(ends)
    for step in steps[int(np.argmax(scores)) :: -1]:
        boundary = step[boundary]
        cuts.append(candidates[boundary - 1])
    return cuts[::-1]


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits that is above `low` and not above `high`."""
    if low < 0 <= high:
        return 0.0
    top = math.ceil(math.log10(max(abs(low), abs(high))))
    for power in range(top, top - 13, -1):
        for step in (10.0**power, 10.0**power / 2):
            found = round(math.floor(high / step + 1e-9) * step, 1 - power) if step else low
            if low < found <= high:
                return found
    return high


def _ranges(column: Numbers, values: Array, cuts: Sequence[float]) -> Scale:
    """The limits are round and lie well past the values seen, so they show no patient's value."""
    least, most = min(float(values.min()), cuts[0]), max(float(values.max()), cuts[-1])
    spread = most - least or 1.0
    bottom = roundest(least - 2 * spread, least - spread)
    if least >= 0 and cuts[0] > 0:
        bottom = max(bottom, 0.0)
    top = roundest(most + spread, most + 2 * spread)
    spans = list(pairwise([bottom, *cuts, top]))
    draft = Measure(column.unit, {str(i): span for i, span in enumerate(spans)})
    states = tuple(map(draft.show_range, draft.ranges))
    if len(set(states)) < len(states):
        states = tuple(f"{low!r} to under {high!r}" for low, high in spans)
    low, high = (np.searchsorted(cuts, end, "right") for end in (column.low, column.high))
    # The network would take neither an implausible value, nor a bound that spans two ranges.
    settled = (low == high) & (column.values >= bottom) & (column.values <= top)
    measure = Measure(column.unit, dict(zip(states, spans, strict=True)))
    return Scale(states, np.where(settled, low, UNKNOWN), measure)
