"""Flat tables over sets of variables, and moving between a table and one over fewer variables.

A scope is a rising tuple of variable numbers. A table over it is flat, last variable fastest.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import NDArray

from ..network import Array
from ..network.derived import cached_method
from .products import product

Scope = tuple[int, ...]
Indices = NDArray[np.intp]

#: A divisor is raised to this, so that 0 / 0 is 0.
TINY = float(np.finfo(np.float64).tiny)
#: A table up to this size is addressed through an index, and a larger one through strides.
INDEXED_CELLS = 2048
#: NumPy is slow in short inner loops, so the last axes of a large table are fused to this length.
RUN_CELLS = 32

_CACHED_PLANS = 4096

# With weights, bincount returns floats, which its type stubs do not say.
_totals = cast(Callable[[Indices, Array, int], Array], np.bincount)


def union(*scopes: Scope) -> Scope:
    return tuple(sorted({variable for scope in scopes for variable in scope}))


def _axes(scope: Scope, part: Scope) -> tuple[int, ...]:
    return tuple(scope.index(variable) for variable in part)


def cell_index(shape: Sequence[int], kept: Sequence[int]) -> Indices:
    """For each cell of `shape`, its cell in a table over the axes `kept`, in that order."""
    smaller = np.arange(math.prod(shape[axis] for axis in kept))
    index = np.empty(shape, np.intp)
    dropped = [axis for axis in range(len(shape)) if axis not in kept]
    index.transpose(*dropped, *kept)[...] = smaller.reshape([shape[axis] for axis in kept])
    return index.ravel()


class Projection:
    """From a table of `shape` to one over its axes `kept`, which rise, and back."""

    def __init__(self, shape: tuple[int, ...], kept: tuple[int, ...]) -> None:
        self._shape = shape
        self._dropped = tuple(axis for axis in range(len(shape)) if axis not in kept)
        self._kept_shape = tuple(n if axis in kept else 1 for axis, n in enumerate(shape))
        self._cells = math.prod(self._kept_shape)
        self._indexed = math.prod(shape) <= INDEXED_CELLS
        split = 0 if self._indexed else _start_of_run(shape)
        self._index = cell_index(shape[split:], [axis - split for axis in kept if axis >= split])
        self._in_runs = (*shape[:split], len(self._index))
        self._kept_in_runs = (*self._kept_shape[:split], -1)
        self._dropped_outside = tuple(axis for axis in self._dropped if axis < split)
        self._keeps_run = len(self._dropped_outside) == len(self._dropped)

    def total(self, table: Array) -> Array:
        """The table summed over the other axes. It may be a view of `table`."""
        if self._indexed:
            return _totals(self._index, table, self._cells)
        if self._dropped_outside:
            table = np.add.reduce(table.reshape(self._in_runs), self._dropped_outside)
        if not self._keeps_run:
            table = product(table.reshape(-1, len(self._index)), self._run_sums)
        return table.ravel()

    def peak(self, table: Array) -> Array:
        """The table's maximum over the other axes."""
        peak: Array = table.reshape(self._shape).max(self._dropped)
        return peak.ravel()

    def combine(self, operation: np.ufunc, table: Array, smaller: Array) -> Array:
        """A new table: `operation` of each cell and its cell in `smaller`."""
        if self._indexed:
            return cast(Array, operation(table, smaller[self._index]))
        smaller = smaller.reshape(self._kept_in_runs)
        if not self._keeps_run:
            smaller = smaller.take(self._index, axis=-1)
        return cast(Array, operation(table.reshape(self._in_runs), smaller).ravel())

    def spread(self, smaller: Array) -> Array:
        """From (kept cells, lanes) to (cells, lanes), by repeating rows. It may be a view."""
        if not self._dropped:
            return smaller
        if self._indexed:
            return smaller.take(self._index, axis=0)
        lanes = smaller.shape[1]
        repeated = np.broadcast_to(smaller.reshape(*self._kept_shape, lanes), (*self._shape, lanes))
        return repeated.reshape(-1, lanes)

    def dot(self, lines: Array, smaller: Array) -> Array:
        """`lines` (n, cells) times `smaller` (kept cells, lanes) spread over the cells."""
        (count, cells), lanes = lines.shape, smaller.shape[1]
        # Summing a line first takes a call of its own, which pays only on a large table.
        if self._dropped and count * (cells + INDEXED_CELLS) < cells * lanes:
            return product(np.array([self.total(line) for line in lines]), smaller)
        return product(lines, self.spread(smaller))

    def first_cells(self) -> Indices:
        """For each cell of the smaller table, the first cell of the larger that falls in it."""
        cells = np.zeros(1, np.intp)
        for size, kept_size in zip(self._shape, self._kept_shape, strict=True):
            cells = (cells[:, None] * size + np.arange(kept_size)).ravel()
        return cells

    @cached_property
    def _run_sums(self) -> Array:
        return np.equal.outer(self._index, np.arange(self._index[-1] + 1)).astype(np.float64)


def _start_of_run(shape: tuple[int, ...]) -> int:
    split, cells = len(shape), 1
    while split and cells < RUN_CELLS and cells * shape[split - 1] <= 8 * RUN_CELLS:
        split -= 1
        cells *= shape[split]
    return split


class Crossing:
    """How lanes over `source` become lanes over `target`, inside a clique that holds both."""

    def __init__(self, scopes: Scopes, clique: Scope, source: Scope, target: Scope) -> None:
        self._index = None
        self._shape: tuple[int, ...] = scopes.cells(target), scopes.cells(source)
        self._cells = math.prod(self._shape)
        if max(scopes.cells(clique), self._cells) <= INDEXED_CELLS:
            # One matrix that is mostly zeros takes fewer calls than a stack of small ones.
            shape = scopes.shape(clique)
            rows, columns = (cell_index(shape, _axes(clique, part)) for part in (target, source))
            self._index = rows * self._shape[1] + columns
            return
        shared = [variable for variable in source if variable in target]
        lost = [variable for variable in source if variable not in target]
        gained = [variable for variable in target if variable not in source]
        both = union(source, target)
        self._to_both = scopes.projection(clique, both)
        self._weights = _Reordering(scopes, both, (*shared, *gained, *lost))
        self._source = _Reordering(scopes, source, (*shared, *lost))
        self._target = _Reordering(scopes, (*shared, *gained), target)
        self._shape = scopes.cells(shared), scopes.cells(gained), scopes.cells(lost)

    def move(self, table: Array, lanes: Array) -> Array:
        """From (source cells, n) to (target cells, n), where `table` is P(clique | target)."""
        if self._index is not None:
            return product(_totals(self._index, table, self._cells).reshape(self._shape), lanes)
        shared, gained, lost = self._shape
        stack = self._weights(self._to_both.total(table)).reshape(self._shape)
        moved = product(stack, self._source(lanes).reshape(shared, lost, -1))
        return self._target(moved.reshape(shared * gained, -1))


class _Reordering:
    """Puts the first axis of an array, flat over the variables `old`, in the order `new`."""

    def __init__(self, scopes: Scopes, old: Scope, new: Scope) -> None:
        self._same = old == new
        self._shape = (*scopes.shape(old), -1)
        self._axes = (*_axes(old, new), len(old))
        self._index = None
        if not self._same and (cells := scopes.cells(old)) <= INDEXED_CELLS:
            self._index = np.arange(cells).reshape(self._shape).transpose(self._axes).ravel()

    def __call__(self, array: Array) -> Array:
        if self._same:
            return array
        if self._index is not None:
            return array.take(self._index, axis=0)
        return array.reshape(self._shape).transpose(self._axes).reshape(array.shape)


class Scopes:
    """The variables' sizes, and a bounded store of plans that depend on nothing else."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self.sizes = tuple(sizes)
        self.projection = cached_method(self._projection, _CACHED_PLANS)
        self.crossing = cached_method(self._crossing, _CACHED_PLANS)

    def shape(self, scope: Sequence[int]) -> tuple[int, ...]:
        return tuple([self.sizes[variable] for variable in scope])

    def cells(self, scope: Sequence[int]) -> int:
        return math.prod(self.shape(scope))

    def _projection(self, scope: Scope, part: Scope) -> Projection:
        return Projection(self.shape(scope), _axes(scope, part))

    def _crossing(self, clique: Scope, source: Scope, target: Scope) -> Crossing:
        return Crossing(self, clique, source, target)
