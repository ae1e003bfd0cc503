"""The records of CSV text, whichever separator it was saved with."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from ..errors import FileError
from ..network.names import fold

#: A comma comes last, since it also stands in decimals and in prose.
SEPARATORS = "\t;|,"
MOST_TITLE_ROWS = 20

#: The line on which a record starts, and its cells.
Record = tuple[int, list[str]]

_SPACE_AFTER_QUOTE = {s: re.compile(rf'" +(?=[{s}\r\n]|\Z)') for s in SEPARATORS}


def records(
    text: str, separator: str, name: str, after: int = 0, *, strict: bool = True
) -> Iterator[Record]:
    """The records below the line `after`. `name` is what an error calls the text."""
    file = io.StringIO(_SPACE_AFTER_QUOTE[separator].sub('"', text), newline=None)
    lines = islice(file, after, None)
    # Unless it is strict, one stray quote swallows the rest of the file.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    start = after + 1
    try:
        for cells in reader:
            yield start, cells
            start = after + reader.line_num + 1
    except csv.Error as error:
        raise FileError(
            f"Cannot read {name}, line {start}, as CSV: {error}. Check its quotes."
        ) from None


def opening(text: str, separator: str, count: int) -> list[Record]:
    """The first records that are not empty, as far as they can be read with this separator."""
    found: list[Record] = []
    with suppress(FileError):
        for record in records(text[:1_000_000], separator, "", strict=False):
            if any(map(str.strip, record[1])):
                found.append(record)
            if len(found) == count:
                break
    return found


def under_header(
    text: str, name: str, is_header: Callable[[list[str]], bool]
) -> tuple[list[str], Iterator[Record]] | None:
    """For a table whose headings are known: they, folded, and the records under them."""
    found = [
        (line, -len(cells), rank)
        for rank, separator in enumerate(SEPARATORS)
        for line, cells in opening(text, separator, MOST_TITLE_ROWS)
        if is_header([*map(fold, cells)])
    ]
    if not found:
        return None
    line, _, rank = min(found)
    below = records(text, SEPARATORS[rank], name, line - 1)
    return [*map(fold, next(below)[1])], below
