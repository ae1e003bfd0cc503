"""95% confidence intervals for a share, a mean, and the difference between two groups.

Where the data are too few to give an interval, its ends are infinite.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, variance

import numpy as np

from ..evaluation.metrics import Estimate

LEVEL = 0.95
_Z = NormalDist().inv_cdf((1 + LEVEL) / 2)


def share(values: Sequence[float]) -> Estimate:
    """Wilson's interval. Values between 0 and 1 vary less than 0s and 1s, so it covers them too."""
    return Estimate(*_wilson(values))


def share_difference(one: Sequence[float], other: Sequence[float]) -> Estimate:
    """Newcombe's interval, from the two Wilson intervals."""
    (p, p_low, p_high), (q, q_low, q_high) = _wilson(one), _wilson(other)
    below, above = math.hypot(p - p_low, q_high - q), math.hypot(p_high - p, q - q_low)
    return Estimate(p - q, p - q - below, p - q + above)


def mean(values: Sequence[float]) -> Estimate:
    """Student's interval, cut off at zero, since a time or a cost is never less."""
    centre = fmean(values)
    if len(values) < 2:
        return Estimate(centre, -math.inf, math.inf)
    reach = _t(len(values) - 1) * math.sqrt(variance(values) / len(values))
    return Estimate(centre, max(0.0, centre - reach), centre + reach)


def mean_difference(one: Sequence[float], other: Sequence[float]) -> Estimate:
    """Welch's interval."""
    centre, groups = fmean(one) - fmean(other), (one, other)
    if min(map(len, groups)) < 2:
        return Estimate(centre, -math.inf, math.inf)
    parts = [variance(group) / len(group) for group in groups]
    if not any(parts):
        return Estimate(centre, -math.inf, math.inf)
    freedom = sum(parts) ** 2 / sum(v**2 / (len(g) - 1) for v, g in zip(parts, groups, strict=True))
    reach = _t(freedom) * math.sqrt(sum(parts))
    return Estimate(centre, centre - reach, centre + reach)


def _wilson(values: Sequence[float]) -> tuple[float, float, float]:
    p, extra = fmean(values), _Z**2 / len(values)
    centre = (p + extra / 2) / (1 + extra)
    reach = math.sqrt(extra * p * (1 - p) + extra**2 / 4) / (1 + extra)
    return p, max(0.0, centre - reach), min(1.0, centre + reach)


def _t(freedom: float) -> float:
    """The quantile of Student's t. With t = √n tan θ, the density of θ is cos θ to the n − 1."""
    edges = np.linspace(0, math.pi / 2, 20_001)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(LEVEL * mass[-1], mass, edges[1:]))
