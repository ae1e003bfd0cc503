"""A CSV of texts and their labels, as a spreadsheet saves it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import FileError
from ...files import MEGABYTE, read_text
from ...network.names import fold, quote
from ...sheets.delimited import under_header

MAX_BYTES = 500 * MEGABYTE
SPLITS = ("train", "validation", "test")

_TEXT = ("text", "texts", "question", "phrase", "consultation")
_LABELS = ("labels", "label", "symptoms", "symptom")
_SPLIT_NAMES = {"training": "train", "valid": "validation", "val": "validation"}
_SPLIT_NAMES |= {"validate": "validation", "dev": "validation", "testing": "test"}


@dataclass(frozen=True)
class Example:
    text: str
    labels: tuple[str, ...]
    #: One of `SPLITS`, or blank to leave it to chance.
    split: str = ""


def read_examples(path: Path) -> list[Example]:
    """Labels that differ only in case or spacing are one, under their first spelling."""
    table = under_header(read_text(path, MAX_BYTES), str(path), _is_header)
    if table is None:
        raise FileError(f"{path} needs a header row with the columns “text” and “labels”.")
    header, rows = table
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
    if not examples:
        raise FileError(f"{path} has a header but no texts.")
    return examples


def _is_header(cells: list[str]) -> bool:
    return not (set(cells).isdisjoint(_TEXT) or set(cells).isdisjoint(_LABELS))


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
