"""Tables for a spreadsheet, in which text stays text. It must hold no control character."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from ..files import write_bytes
from .cells import write_number

Cell = str | int | float


def as_cell(text: str) -> Cell:
    """A number, if a spreadsheet would show it just so. 007 and 1.234 stay text."""
    if re.fullmatch(r"-?[0-9]{1,10}(\.[0-9]+)?", text) and write_number(float(text)) == text:
        return float(text) if "." in text else int(text)
    return text


def save_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """A workbook if the name ends in .xlsx, and otherwise CSV."""
    if path.suffix.lower() == ".xlsx":
        write_bytes(path, _as_workbook(chain([header], rows)))
    else:
        # Without the mark, Excel reads UTF-8 as the system's own encoding.
        write_bytes(path, as_csv(header, rows).encode("utf-8-sig"))


def as_csv(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_guarded(cell) for cell in row] for row in chain([header], rows))
    return text.getvalue()


def _guarded(cell: Cell) -> Cell:
    """Text that does not start with a letter could be read as a formula, a number or a date."""
    if not isinstance(cell, str):
        return cell
    # Where the separator is a semicolon, a spreadsheet starts a new cell after each one.
    parts = cell.split(";")
    return ";".join(f"'{p}" if p and not p.strip()[:1].isalpha() else p for p in parts)


def _as_workbook(rows: Iterable[Sequence[Cell]]) -> bytes:
    from openpyxl import Workbook

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Results", "A2"
    for number, row in enumerate(rows, 1):
        for place, value in enumerate(row, 1):
            if value != "":
                cell = sheet.cell(number, place, value)
                # openpyxl takes text that starts with = for a formula.
                if isinstance(value, str):
                    cell.data_type = "s"
    book.save(content := io.BytesIO())
    return content.getvalue()
