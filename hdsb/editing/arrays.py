"""Arithmetic on tables that several edits and analyses share."""

import numpy as np

from ..network import Array


def sum_of_others(values: Array, axis: int = -1) -> Array:
    """For each entry, the sum of the others along an axis.

    Subtracting it from the total would lose small neighbours of a large entry to rounding.
    """
    along = np.moveaxis(values, axis, 0)
    others = np.zeros(along.shape)
    others[1:] += along[:-1].cumsum(axis=0)
    others[:-1] += along[:0:-1].cumsum(axis=0)[::-1]
    return np.moveaxis(others, 0, axis)


def shares(weights: Array) -> Array:
    """Each row in proportion, summing to 1. A row of zeros is shared equally."""
    weights = np.where(weights.any(axis=-1, keepdims=True), weights, 1.0)
    scaled: Array = weights / weights.sum(axis=-1, keepdims=True)
    return scaled
