"""A CSV of texts and their labels, as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import FileError
from ...files import MEGABYTE, read_text
from ...network.names import fold, quote

MAX_BYTES = 500 * MEGABYTE
SPLITS = ("train", "validation", "test")

_TEXT = ("text", "texts", "question", "phrase", "consultation")
_LABELS = ("labels", "label", "symptoms", "symptom")
_SPLIT_NAMES = {"training": "train", "valid": "validation", "val": "validation"}
_SPLIT_NAMES |= {"validate": "validation", "dev": "validation", "testing": "test"}
_MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class Example:
    text: str
    labels: tuple[str, ...]
    #: One of `SPLITS`, or blank to leave it to chance.
    split: str = ""


def read_examples(path: Path) -> list[Example]:
    """Labels that differ only in case or spacing are one, under their first spelling."""
    content = read_text(path, MAX_BYTES)
    try:
        header, rows = _table(path, content)
        text_at, labels_at = (_column(path, header, names) for names in (_TEXT, _LABELS))
        split_at = header.index("split") if "split" in header else None
        spellings: dict[str, str] = {}
        examples = []
        for line, row in rows:
            cells = [*map(str.strip, row), *[""] * len(header)]
            if not any(cells) or [*map(fold, row)] == header:
                continue
            where = f"{path}, line {line}"
            if any(cells[len(header) :]):
                raise FileError(f"{where} has more cells than the header. Put its text in quotes.")
            names = [" ".join(name.split()) for name in re.split(r"[|;\n]", cells[labels_at])]
            labels = {spellings.setdefault(fold(name), name): None for name in names if name}
            if not (cells[text_at] and labels):
                raise FileError(f"{where} has no {'label' if cells[text_at] else 'text'}.")
            split = "" if split_at is None else _split(where, cells[split_at])
            examples.append(Example(cells[text_at], tuple(labels), split))
    except csv.Error as error:
        raise FileError(f"Cannot read {path} as CSV: {error}. Check its quotes.") from None
    if not examples:
        raise FileError(f"{path} has a header but no texts.")
    return examples


def _table(path: Path, content: str) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The header, under any title rows, and the rows after it. The header shows the separator."""
    for separator in ",;\t|":
        file = io.StringIO(content, newline=None)
        for number in range(1, _MOST_TITLE_ROWS + 1):
            cells = next(csv.reader([file.readline()], delimiter=separator, skipinitialspace=True))
            header = [*map(fold, cells)]
            if not (set(header).isdisjoint(_TEXT) or set(header).isdisjoint(_LABELS)):
                reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
                return header, ((number + reader.line_num, row) for row in reader)
    raise FileError(f"{path} needs a header row with the columns “text” and “labels”.")


def _column(path: Path, header: list[str], names: Sequence[str]) -> int:
    name = next(name for name in names if name in header)
    if header.count(name) > 1:
        raise FileError(f"{path} has two columns called {quote(name)}.")
    return header.index(name)


def _split(where: str, cell: str) -> str:
    split = _SPLIT_NAMES.get(fold(cell), fold(cell))
    if split not in SPLITS:
        raise FileError(f"{where}: the split {quote(cell)} is not one of {', '.join(SPLITS)}.")
    return split
