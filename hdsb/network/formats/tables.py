"""Building a node's table from the rows of a file, with the checks that every format shares."""

import math
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from itertools import accumulate
from operator import mul

import numpy as np

from ...errors import NetworkError, TooLargeError
from ..names import quote
from ..node import Array
from .words import Words, fault

MAX_CELLS = 20_000_000
MAX_PARENTS = 30

# Figures rounded to two decimals can each be 0.005 out.
_ROUNDING_PER_FIGURE = 0.005
_MOST_ROUNDING = 0.02
#: Single precision gets no nearer than this, so 1 less the other figures can be a hair below 0.
_SINGLE_PRECISION = 1e-6


def most_rounding(figures: int) -> float:
    """How far from 1 rounding alone can put the sum of a row of so many figures."""
    return min(figures * _ROUNDING_PER_FIGURE, _MOST_ROUNDING) + 1e-12


class Order(Enum):
    """How a flat list of figures runs through a table."""

    #: The node's own state changes fastest, then the last parent's.
    ROWS = auto()
    #: The last parent's state changes fastest, and the node's own slowest.
    COLUMNS = auto()
    #: The node's own state changes fastest, then the first parent's.
    FIRST_PARENT = auto()


class Tables:
    """Hands out empty tables, and refuses the one that takes a file past the limit.

    `states` may grow as a file is read. A `line` of 0 stands for a source with no lines.
    """

    def __init__(self, states: Mapping[str, Sequence[str]]) -> None:
        self._states = states
        self._positions: dict[str, dict[str, int]] = {}
        self._cells = 0
        #: The nodes with a row that was renormalised by a notable amount.
        self.rounded: dict[str, None] = {}

    def states_of(self, nodes: Sequence[str]) -> dict[str, Sequence[str]]:
        return {node: self._states[node] for node in nodes}

    def positions(self, node: str, line: int = 0) -> dict[str, int]:
        """Each state's place among the node's states."""
        if node not in self._positions:
            if node not in self._states:
                raise fault(line, f"{quote(node)} is used but never declared as a node")
            positions = {state: i for i, state in enumerate(self._states[node])}
            if not 0 < len(positions) == len(self._states[node]):
                raise fault(line, "it needs states, each listed once", node)
            self._positions[node] = positions
        return self._positions[node]

    def start(self, node: str, parents: Sequence[str], line: int = 0) -> Table:
        sizes = [len(self.positions(name, line)) for name in (*parents, node)]
        self._cells += math.prod(sizes[: MAX_PARENTS + 1])
        if self._cells > MAX_CELLS or len(parents) > MAX_PARENTS:
            raise TooLargeError(
                f"the table of {quote(node)} passes the limit of {MAX_PARENTS} parents a node or "
                f"{MAX_CELLS:,} probabilities a network."
            )
        if len(set(parents)) < len(parents):
            raise fault(line, "it lists a parent twice", node)
        return Table(self, node, parents, line)

    def checked(self, node: str, rows: Array, place: Callable[[int], tuple[int, str]]) -> Array:
        """The rows, renormalised if they are off by no more than rounding.

        `place` gives the line and the name of a row that is wrong.
        """
        rows = np.where((rows <= 0) & (rows > -_SINGLE_PRECISION), 0.0, rows)
        with np.errstate(all="ignore"):
            totals = rows.sum(axis=1)
        off = np.abs(totals - 1)
        wrong = (rows < 0).any(axis=1) | ~(off <= most_rounding(rows.shape[1]))
        if wrong.any():
            row = int(wrong.argmax())
            line, name = place(row)
            if (least := rows[row].min()) < 0:
                raise fault(line, f"{name} has the negative probability {least:g}", node)
            raise fault(line, f"{name} sums to {totals[row]:g}, not 1", node)
        if off.max() > _SINGLE_PRECISION:
            self.rounded[node] = None
        # Leaving a sound row alone lets a network be written and read back to the last bit.
        rows /= np.where(off < 1e-13, 1, totals)[:, None]
        return rows


class Table:
    """One node's table as its rows come in. Every row must be given once."""

    def __init__(self, tables: Tables, node: str, parents: Sequence[str], line: int) -> None:
        self.node = node
        self.parents = tuple(parents)
        self.line = line
        self._tables = tables
        self._given = [tables.positions(parent) for parent in parents]
        self.shape = (*map(len, self._given), len(tables.positions(node)))
        self._size, self._count = self.shape[-1], math.prod(self.shape[:-1])
        self._lines: dict[int, int] = {}
        self._figures: list[float] = []
        self._default: Array | None = None
        self._whole: Array | None = None

    def set_row(self, given: Sequence[str], values: Sequence[float], line: int = 0) -> None:
        if len(given) != len(self._given):
            raise self._fault(
                line, f"a row names {len(given)} states, and there are {len(self._given)} parents"
            )
        row = 0
        for state, positions in zip(given, self._given, strict=True):
            if state not in positions:
                parent = self.parents[[at is positions for at in self._given].index(True)]
                raise self._fault(line, f"its parent {quote(parent)} has no state {quote(state)}")
            row = row * len(positions) + positions[state]
        if row in self._lines or self._whole is not None:
            raise self._fault(line, f"{self.row_name(row)} is given twice")
        if len(values) != self._size:
            raise self._wrong_length(line, self.row_name(row), values)
        self._lines[row] = line
        self._figures += values

    def set_default(self, values: Sequence[float], line: int = 0) -> None:
        """The row for every combination of the parents' states that has none of its own."""
        if self._default is not None:
            raise self._fault(line, "the default row is given twice")
        if len(values) != self._size:
            raise self._wrong_length(line, "the default row", values)
        rows = np.array([values], np.float64)
        self._default = self._tables.checked(self.node, rows, lambda _: (line, "the default row"))

    def set_all(self, words: Words, order: Order = Order.ROWS) -> None:
        if self._lines or self._whole is not None:
            raise self._fault(words.line, "its figures are given twice")
        figures = np.array(words.numbers(self.node))
        if len(figures) != self._count * self._size:
            raise self._fault(
                words.line_of(0),
                f"it needs {self._count * self._size} figures and has {len(figures)}",
            )

        def arranged(flat: Array) -> Array:
            if order is Order.COLUMNS:
                flat = flat.reshape(self._size, -1).T
            elif order is Order.FIRST_PARENT:
                flat = np.moveaxis(flat.reshape(*self.shape[-2::-1], -1).T, 0, -1)
            return flat.reshape(-1, self._size)

        def line_of(row: int) -> int:
            return words.line_of(int(arranged(np.arange(len(figures), dtype=float))[row, 0]))

        self.set_rows(arranged(figures), line_of)

    def check_grouping(self, groups: list[int], line: int) -> None:
        """`groups` counts a list's brackets at each depth. They may be left out, but where there is
        a level for each parent, other sizes than the parents' show rows in another order.
        """
        expected = list(accumulate(self.shape[:-1], mul, initial=1))
        if len(groups) == len(expected) and groups[-1] == expected[-1] and groups != expected:
            parents = ", ".join(self.parents)
            raise self._fault(line, f"its brackets do not fit the order of its parents: {parents}")

    def set_rows(self, rows: Array, line_of: Callable[[int], int] = lambda _: 0) -> None:
        """All the rows, with the last parent's state changing fastest."""
        self._whole = self._tables.checked(
            self.node, rows, lambda row: (line_of(row), self.row_name(row))
        )

    def set_outcomes(self, words: Words, positions: Mapping[str, int]) -> None:
        """A deterministic node's state for each row. `positions` gives each word's state."""
        if len(words.items) != self._count:
            raise self._fault(
                words.line_of(0), f"it needs {self._count} outcomes and has {len(words.items)}"
            )
        for row, word in enumerate(words.items):
            if word not in positions:
                raise self._fault(words.line_of(row), f"it has no state {quote(word)}")
        self._whole = np.zeros((self._count, self._size))
        self._whole[np.arange(self._count), [positions[word] for word in words.items]] = 1

    def finish(self) -> Array:
        if self._whole is not None:
            return np.ascontiguousarray(self._whole).reshape(self.shape)
        table = np.empty((self._count, self._size))
        if self._default is not None:
            table[:] = self._default
        if rows := list(self._lines):
            table[rows] = self._tables.checked(
                self.node,
                np.array(self._figures, np.float64).reshape(-1, self._size),
                lambda i: (self._lines[rows[i]], self.row_name(rows[i])),
            )
        if self._default is None and len(rows) < self._count:
            missing = next(row for row in range(self._count) if row not in self._lines)
            raise self._fault(self.line, f"{self.row_name(missing)} is missing")
        return table.reshape(self.shape)

    def row_name(self, row: int) -> str:
        index = np.unravel_index(row, self.shape[:-1])
        given = zip(self.parents, self._given, index, strict=True)
        names = ", ".join(f"{parent} = {list(states)[i]}" for parent, states, i in given)
        return f"the row for {names}" if names else "its row of probabilities"

    def _wrong_length(self, line: int, name: str, values: Sequence[float]) -> NetworkError:
        return self._fault(line, f"{name} has {len(values)} figures for {self._size} states")

    def _fault(self, line: int, text: str) -> NetworkError:
        return fault(line, text, self.node)
