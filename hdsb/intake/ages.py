"""An age that goes without the word: "67M", "67 y/o F" and "6-month-old"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..network.units import convert
from .lexicon import Piece, Span
from .quantities import Quantity
from .tokens import Token

_OLD = re.compile(r"[\s-]{0,3}(?:old|of age)\b", re.IGNORECASE)
_YEARS_OLD = re.compile(r"[\s-]{0,3}y[/.]?o(?:\b\.?|(?=[mf]\b))", re.IGNORECASE)
_SEX = re.compile(r"[ /,]{0,3}([MF])(?![\w/]|\.\w\b)", re.IGNORECASE)
_IS = re.compile(r"\b(?:im|i am|s?he is|s?hes)$")
_ENDS = re.compile(r" ?(?:[,.;]|and\b|with\b|$)")
_SEXES = {"m": "Male", "f": "Female"}
_FAHRENHEIT, _MONTHS = range(95, 111), range(25)


class Age(NamedTuple):
    end: int
    unit: str


def sex_at(text: str, place: int) -> tuple[str, Span] | None:
    """The term for an M or an F that comes next, and where the letter is."""
    match = _SEX.match(text, place)
    return (_SEXES[match[1].lower()], match.span(1)) if match else None


def age_at(
    text: str, tokens: Sequence[Token], place: int, found: Quantity, following: Sequence[Piece]
) -> Age | None:
    """`found` starts at the token `place`, and `following` are the next few pieces."""
    age = _worded(text, tokens, place, found) or _by_person(text, tokens, place, found, following)
    owner = next((piece for piece in following if age and piece.start >= age.end), None)
    if age and owner and owner.is_finding and not owner.cued("person") and not _in_years(age.unit):
        return None  # "A 2-day-old rash".
    return age


def _in_years(unit: str) -> bool:
    return convert(1, unit, "a") == 1


def _worded(text: str, tokens: Sequence[Token], place: int, found: Quantity) -> Age | None:
    if found.is_time and (old := _OLD.match(text, found.end)):
        return Age(old.end(), found.unit)
    if years := _YEARS_OLD.match(text, tokens[place].end):
        return Age(years.end(), "a")
    if place and tokens[place - 1].form in ("am", "im") and found.unit and _in_years(found.unit):
        return Age(found.end, found.unit)
    # "He is 45 and …", but not "he is 92 on air".
    before = " ".join(token.form for token in tokens[max(0, place - 2) : place])
    if _IS.search(before) and found.number.isdigit() and _ENDS.match(text, found.end):
        return None if found.unit or int(found.number) > 94 else Age(found.end, "a")
    return None


def _by_person(
    text: str, tokens: Sequence[Token], place: int, found: Quantity, following: Sequence[Piece]
) -> Age | None:
    token = tokens[place]
    whole = found.number == token.form or (found.is_time and "/" not in found.number)
    if not (token.form.isdigit() and whole) or len(token.form) > 3:
        return None
    age = Age(found.end, found.unit) if found.is_time else Age(token.end, "a")
    # "Bed 4 male" and "walks 50 M" are not how a note gives an age.
    opens = place == 0 or tokens[place - 1].form in (*",.:\n(", "a", "an", "pt", "patient")
    after = next((piece for piece in following if piece.start >= age.end), None)
    if after and after.cued("person") and (opens or found.is_time):
        return age
    match = _SEX.match(text, age.end)
    if not (match and opens and (match[1].isupper() or place == 0)):
        return None
    # Later in a note "101F" is a temperature, and anywhere "6m" may be six months.
    fever = match[1] in "Ff" and int(token.form) in _FAHRENHEIT and place > 0
    return None if fever or (match[1] == "m" and int(token.form) in _MONTHS) else age
