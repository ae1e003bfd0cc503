"""Numbers that look like a measurement and may be none: a dose, a limit, a change or a decade."""

import re
from collections.abc import Sequence

from .lexicon import Piece
from .mentions import Parsed
from .quantities import Quantity, first_number
from .vocabulary import Kind

UNNAMED = "The text does not say what this number is."
LIMIT = "It may be a limit to act on, and not a measurement."
CHANGE = "It may be a change, and not a value."
ROUGH = "The text gives it only roughly."
GIVEN = "It may be the oxygen that is given."
ELSEWHEN = "It may be the time of something else."
WHOSE = "It may be someone else's age."

_DECADE = re.compile(r"['’]?s\b")
_BEFORE_A_LIMIT = ("for", "when", "whenever", "until", "or", "while", "عند", "او")
#: No mask with a stated percentage gives more.
_MOST_BY_MASK = 60
_MOST_BETWEEN = 10
_OWNING = ("of", "with", "has", "have", "mother", "father")


def doubt_of_named(parsed: Parsed, name: int, number: int, found: Quantity) -> str:
    """`name` and `number` are the places of those pieces. It is blank if there is no doubt."""
    pieces = parsed.pieces
    if found.number[0] in "<>" and name and pieces[name - 1].form in _BEFORE_A_LIMIT:
        return LIMIT
    if pieces[number - 1].cued("moved") and "/" not in found.number and found.unit != "%":
        return CHANGE
    if found.number.endswith("0") and not found.unit and _DECADE.match(parsed.text, found.end):
        return ROUGH
    return GIVEN * may_be_given(pieces[name], found)


def may_be_given(name: Piece, found: Quantity) -> bool:
    """Whether it is "oxygen 35%", with no word of saturation."""
    bare = name.cued("unclear") and "Oxygen saturation" in name.names("measures")
    low = any(number <= _MOST_BY_MASK for number in first_number(found.number))
    return bare and low and name.form not in ("sat", "sats")


def doubt_of_unnamed(parsed: Parsed, number: int, found: Quantity) -> str:
    """After a word that is not known, "250/50" is as likely to be an inhaler's dose."""
    before = [p for p in parsed.pieces[max(0, number - 2) : number] if p.form not in ":="]
    if any(piece.cued("inert") for piece in before[-1:]):
        return UNNAMED
    strange = any(p.form.isalpha() and not (p.senses or p.filler) for p in before[-1:])
    label = found.unit in ("C", "F") and found.number.isdigit()  # "Room 38 C".
    return UNNAMED * (strange and (label or not found.unit))


def doubt_of_onset(parsed: Parsed, symptom: int, number: int) -> str:
    """Another event may lie between the two: "chest pain, took aspirin 2 hours ago"."""
    items, kinds = parsed.layout.items, parsed.vocabulary.kinds
    for place in range(number - 1, max(symptom, number - _MOST_BETWEEN), -1):
        piece = parsed.pieces[place]
        if items[place] != items[number] or (piece.cued("beginning") and piece.form != "last"):
            break
        event = any(kinds[name] is Kind.HISTORY for name in piece.names("terms"))
        unknown = piece.form.isalpha() and not (piece.senses or piece.filler)
        if event or piece.cued("worsening") or unknown:
            return ELSEWHEN
    return ""


def doubt_of_age(parsed: Parsed, number: int, following: Sequence[Piece]) -> str:
    """As in "mother of a 3-year-old", but not in "the case of a 3-year-old boy"."""
    before = parsed.pieces[max(0, number - 2) : number]
    owned = len(before) == 2 and before[0].form in _OWNING and before[1].form in ("a", "an")
    return WHOSE * (owned and not any(piece.cued("person") for piece in following))
