"""Pasted text as rows of cells, under each separator that it could have."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from ..errors import BadValueError, FileError, TooLargeError
from ..sheets.delimited import SEPARATORS, Record, records

MAX_CHARACTERS = 5_000_000
MAX_CELLS = 500_000

_RULED = re.compile(r":?[-=]{3,}:?")
_SEPARATOR_HINT = re.compile(r"\Asep=.$", re.MULTILINE)


@dataclass(frozen=True)
class Line:
    number: int
    cells: list[str]
    kind: str = "line"

    @property
    def place(self) -> str:
        return f"{self.kind} {self.number}"

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


Grid = list[Line]


def grids(text: str) -> list[Grid]:
    """Every distinct way to split it. A spreadsheet copies with tabs, which settle the matter."""
    if len(text) > MAX_CHARACTERS:
        raise TooLargeError(f"At most {MAX_CHARACTERS:,} characters can be pasted at once.")
    text = "\n".join(text.removeprefix("\ufeff").splitlines())
    found: list[Grid] = []
    for split in _splits(_SEPARATOR_HINT.sub("", text)):
        with suppress(FileError):
            if (grid := _tidy(split)) and grid not in found:
                found.append(grid)
    if not found:
        raise BadValueError("There is no table to paste. Copy one, and check any quotes in it.")
    return found


def _splits(text: str) -> Iterator[Iterable[Record]]:
    # With no tab in it, this gives each line whole: a single column.
    yield records(text, "\t", "")
    if not re.search(r"\S *\t+ *\S", text):
        yield from (records(text, mark, "") for mark in SEPARATORS[1:] if mark in text)
        yield enumerate(map(str.split, re.sub(r"\s%", "%", text).split("\n")), 1)


def _tidy(split: Iterable[Record]) -> Grid:
    """With no spaces around a cell, no empty or ruled line, and no empty column."""
    lines = []
    width = 0
    for number, raw in split:
        cells = [" ".join(cell.split()) for cell in raw]
        if any(cell and not _RULED.fullmatch(cell) for cell in cells):
            lines.append(Line(number, cells))
            width = max(width, len(cells))
        if width * len(lines) > MAX_CELLS:
            raise TooLargeError(f"At most {MAX_CELLS:,} cells can be pasted at once.")
    return squared(lines)


def squared(lines: Grid) -> Grid:
    """All of one width, without the columns that are empty in every line."""
    used = sorted({i for line in lines for i, cell in enumerate(line.cells) if cell})
    return [
        Line(line.number, [line.cells[i] if i < len(line.cells) else "" for i in used])
        for line in lines
    ]


def turned(grid: Grid) -> Grid:
    columns = zip(*(line.cells for line in grid), strict=True)
    return [Line(i, list(cells), "column") for i, cells in enumerate(columns, 1)]
