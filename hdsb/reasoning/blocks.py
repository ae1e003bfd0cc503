"""Arrays whose first axis runs through the states of several nodes, one block a node."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

#: Doubles in a case, and singles or indices in a batch of simulated patients.
Numbers = NDArray[Any]

#: Past this many numbers, gathering blocks of one size is quicker than `reduceat`.
_LARGE = 8000


@dataclass(frozen=True, eq=False)
class Blocks:
    sizes: NDArray[np.intp]
    starts: NDArray[np.intp]

    @classmethod
    def of(cls, sizes: Iterable[int]) -> Blocks:
        counts = np.fromiter(sizes, np.intp)
        return cls(counts, np.cumsum(counts) - counts)

    def total(self, array: Numbers, axis: int = 0) -> Numbers:
        """The sum of each block."""
        if len(self.sizes) == 1:
            return np.asarray(array.sum(axis, keepdims=True))
        if array.size < _LARGE:
            return np.add.reduceat(array, self.starts, axis=axis)
        shape = (*array.shape[:axis], len(self.sizes), *array.shape[axis + 1 :])
        totals = np.empty(shape, array.dtype)
        for blocks, states in self._by_size:
            totals.swapaxes(0, axis)[blocks] = array.take(states, axis).sum(axis).swapaxes(0, axis)
        return totals

    def spread(self, array: Numbers, axis: int = 0) -> Numbers:
        """Each block's value, repeated for each of its states."""
        return np.repeat(array, self.sizes, axis=axis)

    def rest(self, array: Numbers) -> Numbers:
        """For each state, the sum of the others in its block, accurate even when that is tiny."""
        if (self.sizes == 2).all():
            return array.take(np.arange(len(array)) ^ 1, axis=0)
        total = self.spread(self.total(array))
        dominant = array > 0.75 * total
        others = self.spread(self.total(np.where(dominant, 0.0, array)))
        return np.where(dominant, others, total - array)

    @cached_property
    def _by_size(self) -> list[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        """For each size, the blocks that have it and their states, as (size, blocks)."""
        found = ((s, np.flatnonzero(self.sizes == s)) for s in set(self.sizes.tolist()))
        return [(blocks, self.starts[blocks] + np.arange(s)[:, None]) for s, blocks in found]


def against_rest(by_state: Numbers, state: int) -> Numbers:
    """Two rows from one node's: that of `state`, and the sum of the others."""
    return np.vstack([by_state[state], np.delete(by_state, state, axis=0).sum(axis=0)])
