"""A table of cases: its header, found under any title, and its rows."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from os import PathLike
from pathlib import Path

from ..errors import FileError, TooLargeError, UnknownNameError
from ..files import MEGABYTE, read_text
from ..network.checks import repeated
from ..network.names import Names, fold, quote
from ..network.units import is_unit
from ..progress import Progress, no_progress
from . import delimited
from .cells import decimal_marks, is_number
from .delimited import MOST_TITLE_ROWS, SEPARATORS, Record
from .marks import Decimal
from .workbook import Workbook

MAX_BYTES = 50 * MEGABYTE
MAX_ROWS = 200_000
MAX_COLUMNS = 1000
MAX_CELLS = 10_000_000
TEXT_ENDINGS = (".csv", ".tsv", ".txt")
WORKBOOK_ENDINGS = (".xlsx", ".xlsm")

_SAMPLE = 200
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\ufeff]")
_UNIT = re.compile(r"(.+?) ?(?:[(\uff08](.+)[)\uff09]|\[(.+)\]|, (.+))")


@dataclass(frozen=True, slots=True)
class Row:
    #: The row of the sheet, or the line of the file.
    number: int
    #: One for each heading, with no stray spaces.
    cells: tuple[str, ...]
    #: Why the cells cannot be trusted to lie under their headings, if so.
    fault: str = ""


@dataclass(frozen=True, eq=False)
class Sheet:
    path: Path
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    #: The places of columns that had no heading, and are called "Column 3" and so on.
    unnamed: frozenset[int] = frozenset()
    #: For a workbook: this sheet's name, and those of all its sheets.
    name: str = ""
    names: tuple[str, ...] = ()
    #: The decimal mark that the user stated, and the one that the file's format implies.
    stated: Decimal | None = None
    implied: Decimal | None = None

    @property
    def title(self) -> str:
        return f"{self.path.name}, sheet {self.name}" if self.names[1:] else self.path.name

    def place(self, heading: str) -> int:
        """The place of a column, by its heading in any case, with or without its unit."""
        found = self._headings.find(heading)
        if found is None:
            listed = ", ".join(self.header[:12]) + ", …" * (len(self.header) > 12)
            raise UnknownNameError(
                f"{self.title} has no column {quote(heading)}."
                f"{self._headings.suggestion(heading) or f' It has {listed}.'}"
            )
        return self.header.index(found)

    def decimal(self, place: int) -> Decimal | None:
        """How to read "1.234" in a column: as its other numbers are written, or the sheet's."""
        if self.stated:
            return self.stated
        marks = self._marks[place] or set().union(*self._marks)
        if self.names:
            # A workbook's own numbers say nothing of how those in its text cells were typed.
            marks = set().union(*self._marks) - {Decimal.POINT}
        if marks:
            return next(iter(marks)) if len(marks) == 1 else None
        return None if any("," in row.cells[place] for row in self.rows) else self.implied

    @cached_property
    def _marks(self) -> list[set[Decimal]]:
        columns = zip(*(row.cells for row in self.rows), strict=True)
        return [decimal_marks(set(cells)) for cells in columns]

    @cached_property
    def _headings(self) -> Names:
        spellings = (
            (spelling, heading)
            for heading in self.header
            for spelling in (split_unit(heading)[0], heading.replace("_", " "))
        )
        return Names(self.header, spellings)


def split_unit(heading: str) -> tuple[str, str]:
    """The name and the unit of a heading such as "CRP (mg/L)". Most have no unit."""
    match = _UNIT.fullmatch(heading[:200])
    unit = match and (match[2] or match[3] or match[4])
    return (match[1], unit) if match and unit and is_unit(unit) else (heading, "")


def read_sheet(
    source: str | PathLike[str],
    sheet: str | None = None,
    *,
    decimal: Decimal | None = None,
    progress: Progress = no_progress,
) -> Sheet:
    """The table in a CSV file, or in a workbook's `sheet`: by default the first that has one."""
    path = Path(source)
    ending = path.suffix.lower()
    if ending in WORKBOOK_ENDINGS:
        book = Workbook(path, MAX_BYTES)
        name, top, below = _in_workbook(path, book, sheet)
        table = _table(path, top, below, progress, delimited=False)
        return Sheet(path, *table, name, book.names, decimal, Decimal.POINT)
    if ending not in TEXT_ENDINGS:
        raise FileError(f"Cannot read {path} as a table. Save it as CSV UTF-8 or as .xlsx.")
    if sheet is not None:
        raise FileError(f"{path} is not a workbook, so it has no sheet {quote(sheet)}.")
    text = read_text(path, MAX_BYTES)
    if text.count("\n") > 5 * MAX_ROWS:
        raise _too_large(path)
    separator, line = _in_text(path, text)
    below = delimited.records(text, separator, str(path), line - 1)
    table = _table(path, next(below), below, progress, delimited=True)
    implied = Decimal.POINT if separator == "," else None
    return Sheet(path, *table, stated=decimal, implied=implied)


def _in_text(path: Path, text: str) -> tuple[str, int]:
    """The separator, and the header's line. The one that splits most rows is tried first."""
    samples = {each: delimited.opening(text, each, _SAMPLE) for each in SEPARATORS}
    split = {each: sum(len(cells) > 1 for _, cells in samples[each]) for each in SEPARATORS}
    for separator in sorted(SEPARATORS, key=lambda each: -split[each]):
        sample = samples[separator]
        # Unsplit, a table with no header would pass for one column that has one.
        whole = not split[separator] and any(len(s[0][1]) > 1 for s in samples.values() if s)
        if not whole and (at := _header(sample)) is not None:
            return separator, sample[at][0]
    raise _no_header(path)


def _in_workbook(
    path: Path, book: Workbook, wanted: str | None
) -> tuple[str, Record, Iterator[Record]]:
    names = book.names
    if wanted is not None:
        if (name := Names(names).find(wanted)) is None:
            raise UnknownNameError(
                f"{path} has no sheet {quote(wanted)}. It has {', '.join(map(quote, names))}."
            )
        names = (name,)
    found = []
    for name in names:
        below = (record for record in _limited(path, book.records(name)) if any(record[1]))
        sample = list(islice(below, _SAMPLE))
        if (at := _header(sample)) is not None:
            found.append((name, sample[at], chain(sample[at + 1 :], below)))
            # A cover sheet of a few notes is passed over for a real table.
            if len(sample) > MOST_TITLE_ROWS and sum(map(bool, sample[at][1])) > 1:
                return found[-1]
    if not found:
        raise _no_header(path)
    return max(found, key=lambda each: sum(map(bool, each[1][1])))


def _header(sample: Sequence[Record]) -> int | None:
    """The first row that heads nearly every column in use, unless that is a case already."""
    rows = [[fold(cell) for cell in cells[: MAX_COLUMNS + 1]] for _, cells in sample]
    filled = [{place for place, cell in enumerate(cells) if cell} for cells in rows]
    uses = Counter(chain.from_iterable(filled))
    used = {place for place, count in uses.items() if count > 1} or set(uses)

    def is_case(at: int) -> bool:
        below = [cells for cells in rows[at + 1 :] if cells != rows[at]]
        values = sum(
            is_number(rows[at][place])
            or any(cells[place : place + 1] == [rows[at][place]] for cells in below)
            for place in filled[at]
        )
        return 3 * values >= len(filled[at])

    for at, places in enumerate(filled[:MOST_TITLE_ROWS]):
        if 4 * len(places & used) <= 3 * len(used) or rows[at][0].startswith(("# ", "sep=")):
            continue
        if not is_case(at):
            return at
        # The row above may be a header with gaps, such as over a column of row numbers.
        gappy = at and len(filled[at - 1]) > 1 and not is_case(at - 1)
        return at - 1 if gappy else None
    return None


def _table(
    path: Path, top: Record, below: Iterable[Record], progress: Progress, *, delimited: bool
) -> tuple[tuple[str, ...], tuple[Row, ...], frozenset[int]]:
    tidy = _Tidied().__getitem__
    header = [*map(tidy, top[1])]
    if any(header[MAX_COLUMNS:]):
        raise _too_large(path)
    found = []
    for number, raw in _limited(path, below):
        cells = [*map(tidy, raw)]
        if any(cells) and cells != header and not _is_comment(cells, len(header)):
            found.append((number, cells))
            if len(found) > MAX_ROWS or len(found) * len(header) > MAX_CELLS:
                raise _too_large(path)
            if len(found) % 500 == 0:
                progress(len(found), 0)
    if not found:
        raise FileError(f"{path} has a header but no rows.")
    faults = _misaligned(found, len(header)) if delimited else {}
    width = len(header) if delimited else max(len(header), *(len(cells) for _, cells in found))
    header += [""] * (width - len(header))
    in_use = {p for _, cells in found for p, cell in enumerate(cells[:width]) if cell}
    places = [place for place in range(width) if header[place] or place in in_use]
    if len(places) > MAX_COLUMNS or len(places) * len(found) > MAX_CELLS:
        raise _too_large(path)
    headings = tuple(header[place] or f"Column {place + 1}" for place in places)
    if (twice := repeated(map(fold, headings))) is not None:
        raise FileError(f"{path} has two columns called {quote(twice)}. Rename one.")
    rows = tuple(
        Row(n, tuple([cells[p] if p < len(cells) else "" for p in places]), faults.get(n, ""))
        for n, cells in found
    )
    return headings, rows, frozenset(i for i, place in enumerate(places) if not header[place])


def _is_comment(cells: Sequence[str], width: int) -> bool:
    """A full row that starts with "# 12" is a case."""
    return cells[0].startswith(("# ", "```")) and (len(cells) != width or not any(cells[1:]))


def _misaligned(found: Sequence[Record], width: int) -> dict[int, str]:
    """Rows of another length than the header's, in which a value may be in the wrong column."""
    lengths = Counter(len(cells) for _, cells in found)
    # Some programs end every row with a separator, and others leave out the last empty cells.
    usual = max(width, lengths.most_common(1)[0][0])
    trimmed = sum(count for length, count in lengths.items() if length < width) > 1 and not any(
        len(cells) == width and not cells[-1] for _, cells in found
    )
    trimmed |= lengths[width - 1] == len(found)
    return {
        number: f"it has {len(cells)} cell{'s' * (len(cells) > 1)} and the header has {width}"
        for number, cells in found
        if any(cells[width:]) or len(cells) > usual or (len(cells) < width and not trimmed)
    }


def _limited(path: Path, records: Iterable[Record]) -> Iterator[Record]:
    """Empty cells count too, since a workbook can hold billions of them in a few bytes."""
    cells = 0
    for record in records:
        cells += len(record[1]) + 1
        if cells > 2 * MAX_CELLS:
            raise _too_large(path)
        yield record


class _Tidied(dict[str, str]):
    """Each distinct text is tidied once and held once."""

    def __missing__(self, text: str) -> str:
        self[text] = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())
        return self[text]


def _no_header(path: Path) -> FileError:
    return FileError(
        f"{path} has no header row. Give each column a name, in a row above the first case."
    )


def _too_large(path: Path) -> TooLargeError:
    return TooLargeError(
        f"{path} is past the limits of {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and "
        f"{MAX_CELLS:,} cells."
    )
