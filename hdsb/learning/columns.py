"""A column's cells as categories or as numbers. Nothing here looks at the diagnosis."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..errors import BadValueError
from ..network import Array
from ..network.names import fold, quote, some
from ..network.units import convert, same_unit
from ..sheets.cells import Number, is_blank, is_number, read_number, yes_or_no
from ..sheets.sheet import Row, Sheet, split_unit

Codes = NDArray[np.intp]
#: The code of a cell about which nothing is known.
UNKNOWN = -1
#: Whole numbers with no more values than this are grades or codes, and each is a state.
MOST_GRADES = 5

_NUMERIC_SHARE = 0.8
_INITIALS = {"y": "yes", "n": "no", "m": "male", "f": "female"}
_PAIRS = {
    ("negative", "positive"): {"negative", "positive", "neg", "pos", "-", "+"},
    ("absent", "present"): {"absent", "present"},
}
_PLACEHOLDERS = (-9999, -999, -99, 99, 999, 9999)


@dataclass(frozen=True, eq=False)
class Categories:
    heading: str
    values: tuple[str, ...]
    #: For each row, its place in `values`.
    codes: Codes
    is_yes_or_no: bool = False
    notes: tuple[str, ...] = ()

    @property
    def known(self) -> NDArray[np.bool_]:
        return self.codes >= 0


@dataclass(frozen=True, eq=False)
class Numbers:
    """Each row's value lies from `low` to `high`. They differ only for a bound such as "<5"."""

    heading: str
    unit: str
    low: Array
    high: Array
    notes: tuple[str, ...] = ()

    @property
    def known(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.low)

    @property
    def values(self) -> Array:
        """With a bound standing for the value, and NaN where it is unknown."""
        return np.where(np.isinf(self.low), self.high, self.low)


Column = Categories | Numbers


def read_column(sheet: Sheet, rows: Sequence[Row], place: int, *, as_categories: bool) -> Column:
    heading, cells = sheet.header[place], [row.cells[place] for row in rows]
    counts = Counter(cells)
    # Beside "+", a dash is a negative result.
    texts = {c: n for c, n in counts.items() if not is_blank(c) or (c == "-" and "+" in counts)}
    if texts and all(yes_or_no(text) is not None for text in texts):
        words = set(map(fold, texts))
        pair = next((pair for pair, own in _PAIRS.items() if words <= own), ("no", "yes"))
        answers = {text: int(bool(yes_or_no(text))) for text in texts}
        return Categories(heading, pair, _coded(cells, answers), is_yes_or_no=True)
    numbers: dict[str, Number] = {}
    for text in filter(is_number, texts):
        try:
            decimal = sheet.decimal(place) if "." in text or "," in text else None
            if number := read_number(text, decimal):
                numbers[text] = number
        except BadValueError as error:
            raise BadValueError(
                f"{where(sheet, rows[cells.index(text)], place)}: {error}"
            ) from None
    values = {number.value for number in numbers.values()}
    plain = not any(number.comparator or number.unit for number in numbers.values())
    grades = plain and len(values) <= MOST_GRADES and all(map(float.is_integer, values))
    numeric = sum(texts[text] for text in numbers) >= _NUMERIC_SHARE * sum(texts.values())
    if numeric and not (as_categories or grades):
        return _numbers(heading, rows, cells, numbers, texts.keys() - numbers.keys())
    spellings = {text: text for text in texts} | {
        text: f"{n.value:.15g}" for text, n in numbers.items() if not (n.comparator or n.unit)
    }
    return _categories(heading, cells, texts, spellings)


def where(sheet: Sheet, row: Row, place: int) -> str:
    return f"{sheet.title}, row {row.number}, column {quote(sheet.header[place])}"


def count_of(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def rows_of_each(codes: Codes, states: int = 0) -> Codes:
    """How many rows have each code, for at least so many `states`. Unknowns are not counted."""
    return np.bincount(codes + 1, minlength=states + 1)[1:]


def _coded(cells: Sequence[str], codes: dict[str, int]) -> Codes:
    return np.array([codes.get(cell, UNKNOWN) for cell in cells], np.intp)


def _categories(
    heading: str, cells: Sequence[str], counts: dict[str, int], spellings: dict[str, str]
) -> Categories:
    """Case and a last full stop do not count. "M" is "male" if both occur."""
    keys = {text: fold(spelling).rstrip(".") or text for text, spelling in spellings.items()}
    present = set(keys.values())
    keys = {t: _INITIALS[k] if _INITIALS.get(k) in present else k for t, k in keys.items()}
    shown: dict[str, str] = {}
    # The commonest full spelling, and of two as common the one with fewer capitals.
    for text in sorted(keys, key=lambda t: (fold(spellings[t]) == keys[t], counts[t], t)):
        shown[keys[text]] = keys[text] if keys[text] in ("yes", "no") else spellings[text]
    order = {key: i for i, key in enumerate(sorted(shown, key=_natural))}
    codes = _coded(cells, {text: order[key] for text, key in keys.items()})
    return Categories(heading, tuple(shown[key] for key in order), codes)


def _natural(key: str) -> tuple[bool, list[str]]:
    """ "No" first, and 9 before 10."""
    first = yes_or_no(key) is False or key in ("none", "normal") or key.startswith(("no ", "not "))
    return not first, [part.zfill(20) for part in re.split(r"(\d+)", key)]


def _numbers(
    heading: str,
    rows: Sequence[Row],
    cells: Sequence[str],
    numbers: dict[str, Number],
    unread: set[str],
) -> Numbers:
    units = Counter(numbers[cell].unit for cell in cells if cell in numbers and numbers[cell].unit)
    unit = stated = split_unit(heading)[1]
    if units and not stated:
        unit = units.most_common(1)[0][0]
    # Among several units, a bare number could be in any.
    mixed = not stated and not all(same_unit(unit, other) for other in units)
    spans: dict[str, tuple[float, float]] = {}
    for text, number in numbers.items():
        value = convert(number.value, number.unit, unit) if number.unit else number.value
        if value is None or abs(value) > 1e15 or (mixed and not number.unit):
            unread.add(text)
        else:
            spans[text] = _span(value, number.comparator)
    low, high = np.array([spans.get(cell, (math.nan,) * 2) for cell in cells]).T
    notes = []
    if unread:
        bad = [(c, row) for c, row in zip(cells, rows, strict=True) if c in unread]
        listed = some((f"{quote(cell)} in row {row.number}" for cell, row in bad), 3)
        notes.append(f"Not a number{f' in {unit}' * bool(unit)}, so taken as unknown: {listed}.")
    for code in _PLACEHOLDERS:
        used = low == code
        rest = low[np.isfinite(low) & ~np.isin(low, _PLACEHOLDERS)] if used.any() else ()
        if len(rest) and np.abs(rest - np.asarray(code)).min() > max(np.ptp(rest), abs(code) / 2):
            low[used] = high[used] = math.nan
            notes.append(f"{code} is far from all other values, so it is taken to mean unknown.")
    return Numbers(heading, unit, low, high, tuple(notes))


def _span(value: float, comparator: str) -> tuple[float, float]:
    if comparator.startswith("<"):
        return -math.inf, value if comparator == "<=" else math.nextafter(value, -math.inf)
    return value, math.inf if comparator else value
