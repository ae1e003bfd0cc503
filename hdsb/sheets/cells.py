"""What the text of one cell means: nothing, yes or no, or a number."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from ..errors import BadValueError
from ..network.names import fold, quote
from ..network.units import is_unit
from .marks import Decimal

_BLANKS = frozenset(
    {"", "-", "--", "–", "—", ".", "?", "na", "n/a", "n.a.", "nan", "null", "\\n", "unknown"}
    | {"missing", "not known", "not done", "not asked", "not recorded", "not available"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
_YES = ("yes", "y", "true", "1", "present", "positive", "pos", "+", "ja", "oui", "sí", "wahr")
_NO = ("no", "n", "false", "0", "absent", "negative", "neg", "-", "nein", "non", "falsch")
_ANSWERS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)

_SIGNS = str.maketrans({"−": "-", "≤": "<=", "≥": ">=", "’": "'", "\u066b": "."})
_NUMBER = re.compile(r"'?([<>]=?)? ?([-+]?[.,]?\d(?:[\d.,']| (?=\d{3}))*)([eE][-+]?\d+)? ?(.*)")
_WITH_MARK = {
    mark: re.compile(rf"[-+]?(?:\d*|[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+)(?:\{mark}\d*)?")
    for mark, other in (".,", ",.")
}
_LONGEST_NUMBER = 60


@dataclass(frozen=True)
class Number:
    value: float
    #: One of <, <=, > and >= for a bound, as in "<5".
    comparator: str = ""
    unit: str = ""


def is_blank(text: str) -> bool:
    """Whether the cell says that nothing is known."""
    return fold(text) in _BLANKS


def yes_or_no(text: str) -> bool | None:
    return _ANSWERS.get(re.sub(r"(?<=^[01])[.,]0+$|(?<=[a-z])\.$", "", fold(text)))


def is_number(text: str) -> bool:
    return bool(_readings(text))


def read_number(text: str, decimal: Decimal | None) -> Number | None:
    """None if it is no number. `decimal` settles "1,234", which is an error without it."""
    readings = _readings(text)
    if len(set(readings.values())) < 2:
        return next(iter(readings.values()), None)
    if decimal is None:
        low, high = sorted(number.value for number in readings.values())
        raise BadValueError(
            f"{quote(text)} could be {low:g} or {high:g}. Say whether the decimal mark is a point "
            "or a comma (--decimal), or save the numbers with no thousands separator."
        )
    return readings[decimal]


def write_number(value: float) -> str:
    """With a point, and so that it cannot be read as thousands: 1.234 is written 1.2340."""
    text = f"{value:.14g}"
    return f"{text}0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text


def decimal_marks(texts: Iterable[str]) -> set[Decimal]:
    """The marks of those numbers that can be read in only one way."""
    found = (_readings(text) for text in texts if "." in text or "," in text)
    return {mark for readings in found if len(readings) == 1 for mark in readings}


def _readings(text: str) -> dict[Decimal, Number]:
    """The number that the text is under each decimal mark."""
    if len(text) > _LONGEST_NUMBER:
        return {}
    # Folding all of it would make 10⁹ into 109.
    plain = text if text.isascii() else "".join(map(_plain, text)).translate(_SIGNS)
    match = _NUMBER.fullmatch(plain)
    if match is None:
        return {}
    comparator, digits, exponent, unit = match.groups("")
    if unit and not is_unit(unit):
        return {}
    found = {}
    for decimal in Decimal:
        if _WITH_MARK[decimal.mark].fullmatch(digits):
            whole, _, part = digits.partition(decimal.mark)
            value = float(f"{re.sub(r'[^-0-9]', '', whole)}.{part or 0}{exponent}")
            if math.isfinite(value):
                found[decimal] = Number(value + 0.0, comparator, unit)
    return found


def _plain(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    return character if character.isdigit() else unicodedata.normalize("NFKC", character)
