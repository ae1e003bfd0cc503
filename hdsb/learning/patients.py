"""Which rows are one patient's, so that a fold is never tested on whom it learned from."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from ..errors import BadValueError
from ..network.names import fold
from ..sheets.cells import is_blank
from ..sheets.sheet import Row, Sheet
from .columns import Categories, Codes, Column, read_column
from .screening import names_a_record

#: Unless some column has more values than this, different patients are often alike.
_VARIED = 30


def patients_of(
    sheet: Sheet, rows: Sequence[Row], notes: list[str], columns: Sequence[Column] = ()
) -> Codes:
    """By a column of record numbers that repeat, or else by rows that are copies of others.

    `columns` saves reading them again, if the caller has them all.
    """
    least = max(20, len(rows) // 50)
    found = []
    for place, heading in enumerate(sheet.header):
        if names_a_record(heading):
            cells = (row.cells[place] for row in rows)
            patients = _numbered(i if is_blank(c) else fold(c) for i, c in enumerate(cells))
            if least <= patients.max(initial=0) + 1 < len(rows):
                found.append((patients, f"Rows with the same {heading} are taken as one patient's"))
    # By what the cells mean, so that how they were spelled does not change the folds.
    meanings = [_codes(column) for column in columns or _readable(sheet, rows)]
    if any(len(np.unique(codes)) > _VARIED for codes in meanings):
        copies = _numbered(row.tobytes() for row in np.column_stack(meanings))
        if copies.max() + 1 < len(rows):
            found.append((copies, "Some rows are copies of others"))
    if not found:
        return np.arange(len(rows))
    patients, why = min(found, key=lambda each: each[0].max())
    notes.append(f"{why}, and are kept together in the cross-validation.")
    return patients


def _numbered(keys: Iterable[object]) -> Codes:
    first: dict[object, int] = {}
    return np.array([first.setdefault(key, len(first)) for key in keys], np.intp)


def _codes(column: Column) -> Codes:
    if isinstance(column, Categories):
        return column.codes
    return np.unique(column.values, return_inverse=True)[1]


def _readable(sheet: Sheet, rows: Sequence[Row]) -> list[Column]:
    columns = []
    for place in range(len(sheet.header)):
        with suppress(BadValueError):
            columns.append(read_column(sheet, rows, place, as_categories=False))
    return columns
