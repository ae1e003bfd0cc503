"""A table made ready for learning: its diagnoses, its columns, and what is left out and why."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..errors import BadValueError, FileError, TooLargeError
from ..network.names import Names, quote, some
from ..progress import Progress, no_progress
from ..sheets.cells import read_number
from ..sheets.marks import Decimal
from ..sheets.sheet import Row, Sheet
from . import screening
from .columns import Categories, Codes, Column, Numbers, count_of, read_column, rows_of_each
from .patients import patients_of
from .scales import LEAST_SEEN, fit_scale

#: A diagnosis with fewer cases can be neither learned nor checked.
LEAST_CASES = 5
MOST_DIAGNOSES = 200
MOST_CUTS = 20

_TARGETS = ("diagnosis", "final diagnosis", "dx", "disease", "target", "class", "label", "outcome")
_HEALTHY = ("no", "none", "normal", "negative", "absent", "healthy", "control", "controls", "well")


@dataclass(frozen=True)
class Choices:
    """What the user decides. Columns go by their headings, in any case."""

    target: str
    leave_out: Collection[str] = ()
    #: Used though they look like identifiers or like the answer.
    keep: Collection[str] = ()
    #: If any are given, no others are used.
    only: Collection[str] = ()
    #: Numbers that are codes and not amounts.
    categories: Collection[str] = ()
    #: Where to cut a column of numbers into ranges, in place of learning that.
    cuts: Mapping[str, Sequence[float]] = field(default_factory=dict)
    #: The target's value that means no disease, or "" for none. By default its name shows it.
    normal: str | None = None


@dataclass(frozen=True, eq=False)
class Offer:
    """A column, and whether it is learned from."""

    column: Column
    used: bool
    #: False if it cannot be used whatever the user says.
    usable: bool
    #: Why it is not usable, or is left out by default.
    warning: str
    cuts: Sequence[float] = ()

    @property
    def kind(self) -> str:
        column = self.column
        if isinstance(column, Numbers):
            cuts = ", ".join(f"{cut:g}" for cut in sorted(set(self.cuts)))
            return f"Numbers{f' in {column.unit}' * bool(column.unit)}{cuts and f', cut at {cuts}'}"
        if column.is_yes_or_no:
            return " or ".join(column.values[::-1]).capitalize()
        return count_of(len(column.values), "value")


@dataclass(frozen=True, eq=False)
class Cases:
    sheet: Sheet
    target: Categories
    normal: str | None
    offers: tuple[Offer, ...]
    #: Rows of one patient share a number, so that a fold never tests on whom it learned from.
    patients: Codes
    #: What was done with rows. It may quote cells, so it is never saved in a network.
    row_notes: tuple[str, ...]

    @property
    def used(self) -> list[Offer]:
        return [offer for offer in self.offers if offer.used]

    @property
    def notes(self) -> list[str]:
        """All that the user should know of how the table was read."""
        notes = list(self.row_notes)
        for offer in self.offers:
            heading = offer.column.heading
            if offer.warning:
                notes.append(f"{'Kept' if offer.used else 'Left out'} {heading}. {offer.warning}")
            notes += [f"{heading}: {note}" for note in offer.column.notes if offer.used]
        return notes


def likely_target(sheet: Sheet) -> str | None:
    by_words = {screening.words_of(heading): heading for heading in sheet.header}
    return next((by_words[name] for name in _TARGETS if name in by_words), None)


def prepare(sheet: Sheet, choices: Choices, progress: Progress = no_progress) -> Cases:
    at = sheet.place(choices.target)
    leave_out, keep, only, categories = (
        places(sheet, names)
        for names in (choices.leave_out, choices.keep, choices.only, choices.categories)
    )
    cuts = {sheet.place(name): given for name, given in choices.cuts.items()}
    rows, notes = sound_rows(sheet)
    rows, target = _diagnosed(sheet, rows, at, notes)
    offers = []
    for place in range(len(sheet.header)):
        progress(place, len(sheet.header))
        if place == at:
            continue
        wanted = place not in leave_out and (place in only or not only)
        try:
            column = read_column(sheet, rows, place, as_categories=place in categories)
        except BadValueError:
            if wanted:
                raise
            column = Categories(sheet.header[place], (), np.full(len(rows), -1))
        _check_cuts(column, cuts.get(place, ()))
        fault = screening.unusable(column) or _too_plain(column, target, cuts.get(place))
        doubt = "It has no heading." if place in sheet.unnamed else ""
        doubt = doubt or (
            "" if fault else screening.suspicion(column, target.heading, target.codes)
        )
        if fault and wanted and place in keep | only:
            raise BadValueError(f"{quote(column.heading)} cannot be used. {fault}")
        used = wanted and not fault and (place in keep | only or not doubt)
        warning = (fault or doubt) if wanted else ""
        column = _with_rare_values(column, rows) if not fault else column
        offers.append(Offer(column, used, not fault, warning, tuple(cuts.get(place, ()))))
    patients = patients_of(sheet, rows, notes, [target, *(offer.column for offer in offers)])
    return Cases(sheet, target, _normal(target, choices), tuple(offers), patients, tuple(notes))


def places(sheet: Sheet, names: Collection[str]) -> set[int]:
    """A name that is no heading may be several, with commas between."""
    headings = Names(sheet.header)
    return {
        sheet.place(part.strip())
        for name in names
        for part in ([name] if headings.find(name) else name.split(","))
    }


def read_cuts(heading: str, text: str) -> list[float]:
    """Numbers as typed, with spaces, semicolons or a comma and a space between them."""
    parts = re.split(r"[;\s]+|,\s+", text.strip())
    numbers = [read_number(part, Decimal.POINT) for part in parts if "," not in part]
    cuts = [n.value for n in numbers if n and not (n.comparator or n.unit)]
    if not heading or len(cuts) < len(parts):
        raise BadValueError(
            f"Cannot read the cuts {quote(text)}{f' of {heading}' * bool(heading)}. Give numbers "
            "with a decimal point and with spaces between them, as in “CRP=7.5 50”."
        )
    return cuts


def sound_rows(sheet: Sheet) -> tuple[list[Row], list[str]]:
    """The rows whose cells lie under their headings, and a note on any others."""
    broken = [row for row in sheet.rows if row.fault]
    if not broken:
        return list(sheet.rows), []
    first = f"row {broken[0].number}: {broken[0].fault}"
    if len(broken) > max(3, len(sheet.rows) / 10):
        raise FileError(
            f"{sheet.title}, {first}. {len(broken):,} rows do not fit the header. A cell that "
            "holds the separator, as a decimal comma does, must be in quotes."
        )
    note = f"Left out {rows_named(broken)}, whose cells do not fit the header ({first})."
    return [row for row in sheet.rows if not row.fault], [note]


def rows_named(rows: Sequence[Row]) -> str:
    return f"row{'s' * (len(rows) > 1)} {some(row.number for row in rows)}"


def _diagnosed(
    sheet: Sheet, rows: list[Row], at: int, notes: list[str]
) -> tuple[list[Row], Categories]:
    """The rows whose diagnosis is common enough to learn."""
    found = read_column(sheet, rows, at, as_categories=True)
    assert isinstance(found, Categories)
    sizes = rows_of_each(found.codes, len(found.values))
    common = np.flatnonzero(sizes >= LEAST_CASES)
    heading = quote(found.heading)
    if len(common) < 2 or 2 * sizes[common].sum() < sizes.sum():
        raise BadValueError(
            f"{heading} cannot be the diagnosis: it has {count_of(len(sizes), 'value')} in "
            f"{count_of(int(sizes.sum()), 'row')}. It needs at least two, each in {LEAST_CASES} "
            "rows or more, that cover most rows."
        )
    if len(common) > MOST_DIAGNOSES:
        raise TooLargeError(f"{heading} has more than the limit of {MOST_DIAGNOSES} diagnoses.")
    if blank := [row for row, code in zip(rows, found.codes, strict=True) if code < 0]:
        notes.append(f"Left out {rows_named(blank)}, with no {found.heading}.")
    if rare := _rare(found, rows, sizes < LEAST_CASES):
        notes.append(f"Left out the rows of diagnoses with under {LEAST_CASES} cases: {rare}.")
    kept = np.isin(found.codes, common)
    target = Categories(
        found.heading,
        tuple(found.values[i] for i in common),
        np.searchsorted(common, found.codes[kept]),
        found.is_yes_or_no,
    )
    return [row for row, keep in zip(rows, kept, strict=True) if keep], target


def _rare(column: Categories, rows: Sequence[Row], rare: Collection[bool]) -> str:
    codes, firsts = np.unique(column.codes, return_index=True)
    first = dict(zip(codes.tolist(), firsts.tolist(), strict=True))
    found = (i for i, is_rare in enumerate(rare) if is_rare and i in first)
    return some((f"{quote(column.values[i])} in row {rows[first[i]].number}" for i in found), 3)


def _with_rare_values(column: Column, rows: Sequence[Row]) -> Column:
    if isinstance(column, Numbers) or column.is_yes_or_no:
        return column
    if not (rare := _rare(column, rows, rows_of_each(column.codes) < LEAST_SEEN)):
        return column
    note = f"Seen under {LEAST_SEEN} times, so taken as unknown: {rare}."
    return Categories(column.heading, column.values, column.codes, notes=(note,))


def _too_plain(column: Column, target: Categories, cuts: Sequence[float] | None) -> str:
    scale = fit_scale(column, np.arange(len(target.codes)), target.codes, cuts)
    if not scale and isinstance(column, Categories) and not column.known.all():
        seen = np.unique(column.codes[column.known])
        if len(seen) == 1:
            only = quote(column.values[seen[0]])
            return f"It holds only {only}. A blank means unknown: write No where No is meant."
    return "" if scale else "It has too few values to learn from."


def _check_cuts(column: Column, cuts: Sequence[float]) -> None:
    if cuts and not isinstance(column, Numbers):
        raise BadValueError(
            f"{quote(column.heading)} is not a column of amounts, so has no ranges."
        )
    if len(cuts) > MOST_CUTS or not all(math.fabs(cut) < 1e15 for cut in cuts):
        raise BadValueError(f"{quote(column.heading)} takes up to {MOST_CUTS} ordinary numbers.")


def _normal(target: Categories, choices: Choices) -> str | None:
    if choices.normal == "":
        return None
    if choices.normal is not None:
        if (found := Names(target.values).find(choices.normal)) is None:
            raise BadValueError(
                f"{target.heading} has no value {quote(choices.normal)}. "
                f"It has {some(target.values, 12)}."
            )
        return found
    by_name = {screening.words_of(value): value for value in target.values}
    # "No appendicitis" denies another value. "Non-specific pain" does not.
    denied = {*by_name, screening.words_of(target.heading), "disease"}
    denials = [f"{word} {name}" for word in ("no", "not", "non") for name in sorted(denied)]
    if len(by_name) > 2:
        denials = [name for name in denials if name.split(" ", 1)[1] not in by_name]
    return next((by_name[name] for name in (*_HEALTHY, *denials) if name in by_name), None)
