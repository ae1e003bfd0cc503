"""A list of learners, and their assignment at random to the arms of the experiment."""

import random
import re
from collections.abc import Iterable

from ..case import events as ev
from ..case.validity import MAX_NAME
from ..errors import BadValueError, FileError, TooLargeError
from ..network.names import fold, quote
from ..reasoning.wording import printable
from ..sheets.delimited import records, under_header

MOST_LEARNERS = 5000
_HEADINGS = ("name", "names", "full name", "learner", "learners", "student", "students")
_NO_NAME = re.compile(r"#|```|sep=")


def read_names(text: str) -> list[str]:
    """One learner on each line, or the column of a table that is headed Name."""
    text = "\n".join(line for line in text.splitlines() if not _NO_NAME.match(line))
    try:
        if table := under_header(text, "", lambda cells: any(c in _HEADINGS for c in cells)):
            header, rows = table
            column = next(i for i, cell in enumerate(header) if cell in _HEADINGS)
            return _names(cell for _, row in rows for cell in row[column:][:1])
        return _names(" ".join(row) for _, row in records(text, "\t", "", strict=False))
    except FileError:
        raise BadValueError("The list of learners cannot be read. Give one on each line.") from None


def _names(cells: Iterable[str]) -> list[str]:
    return [name for cell in cells if (name := printable(cell).strip(",; "))]


def assign(learners: Iterable[str], draw: int) -> dict[str, ev.Support]:
    """Half to full support and half to none. The same names and draw give the same halves."""
    names: dict[str, str] = {}
    for name in map(printable, learners):
        if fold(name) in names:
            raise BadValueError(f"{quote(name)} is on the list twice. Tell the two apart.")
        if len(name) > MAX_NAME or len(names) == MOST_LEARNERS:
            raise TooLargeError(
                f"A list holds at most {MOST_LEARNERS:,} names, of {MAX_NAME} characters each."
            )
        names[fold(name)] = name
    if len(names) < 2:
        raise BadValueError("An experiment needs at least two learners, one on each line.")
    rng, halves = random.Random(draw), [ev.Support.FULL, ev.Support.OFF]
    arms = halves * (len(names) // 2) + rng.sample(halves, len(names) % 2)
    rng.shuffle(arms)
    return {names[key]: arm for key, arm in zip(sorted(names), arms, strict=True)}
