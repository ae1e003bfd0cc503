"""Inquiry case files: one consultation a line, in JSON."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from ..errors import FileError, TooLargeError
from ..files import MEGABYTE, read_text
from ..network.names import fold, quote

MAX_BYTES = 200 * MEGABYTE
MAX_CASES = 200_000

#: True or false, a state's name or a number, or None for "not sure".
Answer = bool | str | float | None


class _Line(msgspec.Struct):
    disease: str | list[str]
    explicit: dict[str, Answer]
    implicit: dict[str, Answer]
    group: str | int | None = None


@dataclass(frozen=True)
class Consultation:
    """Names that differ only in case or spacing are given as first spelt in the file."""

    #: Such as "cases.jsonl, line 3".
    place: str
    diseases: tuple[str, ...]
    #: What the patient volunteered.
    explicit: Mapping[str, Answer]
    #: That, and all that was found by asking, in the file's order.
    answers: Mapping[str, Answer]
    #: The disease's group or department. It is empty if none is given.
    group: str = ""


def read_consultations(path: Path) -> list[Consultation]:
    lines = read_text(path, MAX_BYTES).split("\n")
    if sum(bool(line.strip()) for line in lines) > MAX_CASES:
        raise TooLargeError(f"{path} has more than the limit of {MAX_CASES:,} cases.")
    found = list(_consultations(path, lines))
    if not found:
        raise FileError(f"{path} holds no cases.")
    return found


def _refuse_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A JSON parser would silently keep the last of two values."""
    found: dict[str, object] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise ValueError(f"{quote(key)} is given twice, with different values")
    return found


def _consultations(path: Path, lines: Sequence[str]) -> Iterator[Consultation]:
    spellings: dict[str, str] = {}
    seen: dict[str, str] = {}

    def name(text: str, place: str) -> str:
        if text not in seen:
            if not fold(text):
                raise FileError(f"{place}: a name is blank.")
            seen[text] = spellings.setdefault(fold(text), " ".join(text.split()))
        return seen[text]

    def named(answers: Mapping[str, Answer], place: str) -> dict[str, Answer]:
        found: dict[str, Answer] = {}
        for text, answer in answers.items():
            if found.setdefault(name(text, place), answer) != answer:
                raise FileError(f"{place}: {quote(text)} is given twice, with different answers.")
        return found

    for number, text in enumerate(lines, 1):
        if not text.strip():
            continue
        place = f"{path}, line {number}"
        try:
            line = msgspec.json.decode(text, type=_Line)
            json.loads(text, object_pairs_hook=_refuse_repeats)
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise FileError(
                f"{place}: {error}. Each line must be one JSON object with disease, explicit and "
                "implicit."
            ) from None
        diseases = [line.disease] if isinstance(line.disease, str) else line.disease
        explicit = named(line.explicit, place)
        # What was volunteered stands, though the record of the dialogue may differ.
        answers = explicit | named(line.implicit, place) | explicit
        group = "" if line.group is None else fold(str(line.group))
        yield Consultation(place, tuple(name(d, place) for d in diseases), explicit, answers, group)
