"""Whether probabilities come true as often as they say, for learning and for evaluation."""

import numpy as np
from numpy.typing import NDArray

from ..network import Array

_BANDS = 10


def bands_of(said: Array) -> NDArray[np.bool_]:
    """Which tenth each probability falls in, as (cases, tenths)."""
    tenths = np.minimum(said * _BANDS, _BANDS - 1).astype(int)
    return np.equal.outer(tenths, np.arange(_BANDS))


def gaps(said: Array, came_true: NDArray[np.bool_]) -> Array:
    """Each case's overstatement, under its tenth, as (cases, tenths).

    The calibration error is the sum over the tenths of the size of their means.
    """
    return bands_of(said) * (said - came_true)[:, None]
