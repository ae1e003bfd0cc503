"""A table, or a part of one, to and from the clipboard.

Where the text names states, figures go to those states in whatever order they come. Where it
names none, they go in as they lie. Text that could mean two tables is refused.
"""

import csv
import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..errors import BadValueError, HdsbError, TooLargeError
from ..network import Array, Network, Node
from ..network.formats.tables import most_rounding
from ..network.names import fold, quote
from ..reasoning.wording import listing, printable
from .arrays import shares
from .grid import Grid, Line, grids, squared, turned
from .tables import row_states, with_figures
from .typed import hundredth, number_in, show_figure, show_number

MAX_COPIED = 150_000

_PERCENT = re.compile(r"\s*[(\[,]?\s*%\s*[)\]]?$")
_PROBABILITY_OF = re.compile(r"(?i:p|pr|prob)\s*\((.*?)(?:\|.*)?\)")
_PROSE = re.compile(r"\D*?[^\W\d_]{2}")
_TOTALS = ("total", "sum", "check")


@dataclass(frozen=True)
class Pasted:
    """The node's whole new table, as rows, for `set_table`, and how the text was read."""

    table: Array
    note: str


def read_paste(network: Network, name: str, text: str, row: int = 0, column: int = 0) -> Pasted:
    """`row` and `column` are where a part of a table goes if it does not name its states."""
    reader = _Reader(network, network.nodes[name], row, column)
    found, faults = [], []
    for grid in grids(text):
        try:
            found.append(reader.read(grid))
        except HdsbError as error:
            faults.append((reader.fit(grid), error))
    if not found:
        raise max(faults, key=lambda fault: fault[0])[1]
    if any(not np.array_equal(other.table, found[0].table) for other in found[1:]):
        raise BadValueError(
            "The commas in this text could be decimal commas or could part the figures. Write the "
            "decimals with points, or copy whole rows from a spreadsheet."
        )
    return found[0]


def table_text(network: Network, name: str, rows: Sequence[int]) -> str:
    """These rows for a spreadsheet, with their states named and every figure in full."""
    node = network.nodes[name]
    if len(rows) * (len(node.states) + len(node.parents)) > MAX_COPIED:
        raise TooLargeError(f"At most {MAX_COPIED:,} cells can be copied at once. Select fewer.")
    table = node.table.reshape(-1, len(node.states))
    writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
    writer.writerow(map(_as_text, (*node.parents, *node.states)))
    for row in rows:
        states = map(_as_text, row_states(network, node, row))
        writer.writerow([*states, *map(show_number, table[row])])
    return text.getvalue()


def _as_text(name: str) -> str:
    """A spreadsheet would take a name that starts with no letter for a formula or a date."""
    return printable(name if name[:1].isalpha() else f"'{name}")


class _Reader:
    def __init__(self, network: Network, node: Node, row: int, column: int) -> None:
        self._network, self._node, self._row, self._column = network, node, row, column
        self._parents = [network.nodes[name] for name in node.parents]
        self._rows = node.table.size // len(node.states)
        self._number = cache(number_in)
        self._state = cache(lambda name, text: _state_in(network.nodes[name], text))

    def fit(self, grid: Grid) -> float:
        """How much of it is figures: the likeliest split is the one whose fault is told."""
        cells = [cell for line in grid[:200] for cell in line.filled]
        return sum(self._number(cell) is not None for cell in cells) / len(cells)

    def read(self, whole: Grid) -> Pasted:
        """As it lies or, if its states run down the side as other programs show them, turned."""
        grid = self._without_prose(whole)
        notes = ["lines of text left out"] * (len(grid) < len(whole))
        try:
            return self._read(grid, notes)
        except HdsbError:
            side = turned(grid)
            lone = self._rows == 1 and len(side) == 1 and len(grid) == len(self._node.states)
            named = len(side) > 1 and set(self._headings(side[0])) >= set(self._node.states)
            if not (lone or (named and not all(map(self._number, side[0].filled)))):
                raise
        return self._read(side, [*notes, "turned, since the states ran down the side"])

    def _without_prose(self, grid: Grid) -> Grid:
        """A title above or a note below is one cell of words that names no state."""

        def prose(line: Line) -> bool:
            (cell, *more), known = line.filled, (self._node, *self._parents)
            named = any(self._state(node.id, _bare(cell)) for node in known)
            return not (more or named or self._number(cell)) and bool(_PROSE.match(cell))

        kept = [i for i, line in enumerate(grid) if not prose(line)]
        if not kept:
            raise BadValueError(f"There are no figures in {quote(grid[0].filled[0])}.")
        # In a single column, words could stand where a figure is missing.
        wide = len(grid[kept[0]].filled) > 1 or len(grid[kept[-1]].filled) > 1
        return squared(grid[kept[0] : kept[-1] + 1] if wide else grid[min(kept[0], 1) :])

    def _read(self, grid: Grid, notes: list[str]) -> Pasted:
        header, body = self._parted(grid)
        if not body:
            raise BadValueError("There are headings, but no figures under them.")
        columns = self._named_columns(header, body) if header else self._plain_columns(body)
        rows, by_name = self._places(header, body, min(columns))
        figures = np.array([[self._figure(line, i) for i in columns] for line in body])
        marked = np.array([["%" in line.cells[i] for i in columns] for line in body])
        whole = len(columns) == len(self._node.states)
        headed = header is not None and all(_PERCENT.search(header.cells[i]) for i in columns)
        percent = headed or (whole and not marked.any() and figures.sum(axis=1).min() > 50)
        if percent:
            figures = np.where(marked, figures, np.vectorize(hundredth)(figures))
        figures, rounded = self._checked(figures, body, list(columns), whole)
        table = with_figures(self._network, self._node, rows, list(columns.values()), figures)
        notes = [
            "placed by their states' names" if by_name else "in the order given" * (len(rows) > 1),
            "as percentages" * bool(percent or marked.any()),
            "rounded rows scaled to sum to 1" * rounded,
            "the other states making each row up to 1" * (not whole),
            *notes,
        ]
        count = f"Pasted {len(rows):,} row{'s' * (len(rows) > 1)}"
        return Pasted(table, f"{', '.join(filter(None, (count, *notes)))}.")

    def _headings(self, line: Line) -> list[str | None]:
        name = self._node.id
        return [self._state(name, cell) or self._state(name, _bare(cell)) for cell in line.cells]

    def _parted(self, grid: Grid) -> tuple[Line | None, Grid]:
        """The line of headings, if there is one, and the lines of figures."""
        if self._numbered_states(grid):
            return grid[0], grid[1:]

        def has_figures(line: Line) -> bool:
            named = zip(line.cells, self._headings(line), strict=True)
            numbers = [state for cell, state in named if self._number(cell)]
            words = any(state and not self._number(cell) for cell, state in self._last(line))
            return bool(numbers) and not (all(numbers) and words)

        first = next((i for i, line in enumerate(grid) if has_figures(line)), len(grid))
        return grid[first - 1] if first else None, grid[first:]

    def _last(self, line: Line) -> list[tuple[str, str | None]]:
        """The cells where a whole table has its figures, and the states that they name."""
        return list(zip(line.cells, self._headings(line), strict=True))[-len(self._node.states) :]

    def _numbered_states(self, grid: Grid) -> bool:
        """Whether the first line is headings though all the states are called by numbers."""
        last = self._last(grid[0])
        numbers = [found[0] for cell, _ in last if (found := self._number(cell))]
        if {state for _, state in last} != set(self._node.states) or len(numbers) < len(last):
            return False
        labels = grid[0].cells[: -len(last)]
        if sum(numbers) not in (1, 100) or len(grid) == self._rows + 1:
            return True
        if labels:
            return not any(self._state(p.id, cell) for p in self._parents for cell in labels)
        if len(grid) == self._rows:
            return False
        raise BadValueError(
            f"{grid[0].place.capitalize()} could be the names of the states or a row of figures. "
            "Paste the whole table, or include the parents' states."
        )

    def _named_columns(self, header: Line, body: Grid) -> dict[int, int]:
        """The state, by its place, of each column of figures."""
        node, named = self._node, self._headings(header)
        start = next((i for i, state in enumerate(named) if state), None)
        columns = {i: node.states.index(state) for i, state in enumerate(named) if state}
        for i in range(len(named) - 1 if start is None else start, len(named)):
            numbers = any(self._number(line.cells[i]) for line in body)
            if start is None or (
                numbers and i not in columns and fold(_bare(header.cells[i])) not in _TOTALS
            ):
                raise BadValueError(
                    f"The heading {quote(header.cells[i])}, in {header.place}, is no state of "
                    f"{node.label}. It takes {listing(map(node.state_label, node.states), 12)}."
                )
        if len(set(columns.values())) < len(columns):
            raise BadValueError(f"Two headings in {header.place} name the same state.")
        return columns

    def _plain_columns(self, body: Grid) -> dict[int, int]:
        width, size = len(body[0].cells), len(self._node.states)
        start = next(
            (i for i in range(width) if any(self._number(line.cells[i]) for line in body)), 0
        )
        if width == size + len(self._parents) and self._parents:
            start = len(self._parents)
        first = 0 if width - start == size else self._column
        if first + width - start > size:
            raise BadValueError(
                f"There are {width - start} columns of figures, and room for {size - first}. If "
                "the states run down the side, copy their names too."
            )
        return {start + i: first + i for i in range(width - start)}

    def _places(self, header: Line | None, body: Grid, labels: int) -> tuple[list[int], bool]:
        """The table's row for each line, and whether the lines name them."""
        if not (labels and self._parents):
            first = 0 if len(body) == self._rows else self._row
            if first + len(body) > self._rows:
                raise BadValueError(
                    f"There are {len(body):,} rows of figures, and room for {self._rows - first:,}."
                )
            if len(body) < self._rows and body[-1].number - body[0].number >= len(body):
                raise BadValueError(
                    "There is an empty line among the figures, and fewer rows than the table has. "
                    "Fill it in or take it out."
                )
            if labels and any(self._headings(body[0])[:labels]):
                raise BadValueError(f"{self._node.label} has no parents, so its row has no name.")
            return list(range(first, first + len(body))), False
        rows = np.zeros(len(body), int)
        for parent, i in zip(self._parents, self._label_columns(header, labels), strict=True):
            cell, places = "", []
            for line in body:
                # Under a merged cell there are blanks.
                cell = line.cells[i] or cell
                if (state := self._state(parent.id, cell)) is None:
                    raise BadValueError(
                        f"In {line.place}, {quote(cell)} is no state of {parent.label}. It takes "
                        f"{listing(map(parent.state_label, parent.states), 12)}."
                    )
                places.append(parent.states.index(state))
            rows = rows * len(parent.states) + places
        seen: dict[int, Line] = {}
        for row, line in zip(rows.tolist(), body, strict=True):
            if (earlier := seen.setdefault(row, line)) is not line:
                raise BadValueError(f"{earlier.place.capitalize()} and {line.place} name one row.")
        return list(seen), True

    def _label_columns(self, header: Line | None, labels: int) -> Sequence[int]:
        headings = header.cells[:labels] if header else []
        nodes = [self._network.nodes.find(cell.removeprefix("'")) for cell in headings]
        named = [node and node.id for node in nodes]
        if all(named.count(parent.id) == 1 for parent in self._parents):
            return [named.index(parent.id) for parent in self._parents]
        # One parent can go by any heading but another node's. Several could be mixed up.
        loose = not any(headings) or (labels == 1 and named[0] in (None, self._node.id))
        if labels != len(self._parents) or not loose:
            raise BadValueError(
                "To the left of the figures there must be a column of states for each parent, "
                f"under its name if any: {listing(parent.label for parent in self._parents)}."
            )
        return range(labels)

    def _figure(self, line: Line, i: int) -> float:
        if (found := self._number(line.cells[i])) is None:
            what = f"{quote(line.cells[i])} is not a number" if line.cells[i] else "a cell is empty"
            raise BadValueError(f"In {line.place}, {what}.")
        return found[0]

    def _checked(
        self, figures: Array, body: Grid, columns: list[int], whole: bool
    ) -> tuple[Array, bool]:
        """The figures, with whole rows that are off by no more than rounding scaled to 1."""
        for row, column in np.argwhere((figures < 0) | (figures > 1))[:1]:
            raise BadValueError(
                f"In {body[row].place}, {quote(body[row].cells[columns[column]])} is not from 0 to "
                "1. Percentages need their sign, unless whole rows sum to 100."
            )
        if not whole:
            return figures, False
        allowed, totals = most_rounding(figures.shape[1]), figures.sum(axis=1)
        for row in np.flatnonzero(np.abs(totals - 1) > allowed)[:1]:
            sideways = len(body) > 1 and np.abs(figures.sum(axis=0) - 1).max() <= allowed
            hint = " The columns do. Copy the states' names too, and it will be turned."
            raise BadValueError(
                f"The figures in {body[row].place} sum to {show_figure(totals[row])}, not 1."
                f"{hint if sideways else ''}"
            )
        off = np.abs(totals - 1) > 1e-13
        rounded = bool(np.abs(totals - 1).max() > 1e-9)
        return np.where(off[:, None], shares(figures), figures), rounded


def _bare(heading: str) -> str:
    """What "P(yes | Flu)" or "yes (%)" is the heading of."""
    heading = _PERCENT.sub("", heading[:300]) if not number_in(heading) else heading
    return found[1].strip() if (found := _PROBABILITY_OF.fullmatch(heading)) else heading


def _state_in(node: Node, text: str) -> str | None:
    """The state that "yes", "Flu = yes" or "Flu: yes" names."""
    name, *rest = re.split(r"\s*[=:]\s*", text, maxsplit=1)
    qualified = rest if fold(name) in (fold(node.id), fold(node.label)) else []
    for each in (text, text.removeprefix("'"), *qualified):
        with suppress(HdsbError):
            if each and node.has_state(each):
                return node.state(each)
    return None
