"""A number in running text, with its bound, its second half, its unit and its time."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..case.times import TYPED_TIME
from ..network.units import convert, is_unit
from .forms import base
from .tokens import Token, plain_digits, words_of
from .vocabulary import Vocabulary, Worded

_UNIT_TOKENS = 8
_BOUNDS = {"<": "<", ">": ">", "≤": "<=", "≥": ">="}
_SPOKEN_BOUNDS = {"under": "<", "below": "<", "above": ">", "over": ">", "فوق": ">", "تحت": "<"}
_OVER = ("/", "\\", "over", "علي")
_CLOCK = re.compile(rf"\s*\(?(?:at |@ ?)({TYPED_TIME})(?!\d)", re.IGNORECASE)
_UNIT_LIKE = re.compile(
    r"[^\W\d]{1,6}/[^\W\d]{1,4}(?![\w/])|ms\b|mg\b|kg\b|cm\b|times\b"
    r"|mcg\b|(?:ملغم?|ملجم|مجم|مغ|ملي\w*رام)\b"
)
_SHORTHAND = re.compile(r"(?:c/o|w/o|h/o|y/o|s/p|r/a|r/o|o/e|n/v|b/l)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Quantity:
    #: Such as "85/50" or "<5", with Western digits.
    number: str
    unit: str
    #: The place of the token after it, and where it ends in the text.
    after: int
    end: int
    #: The other end of a range, such as "110-120".
    up_to: str = ""
    time: str = ""

    @property
    def is_time(self) -> bool:
        return bool(self.unit) and convert(1, self.unit, "h") is not None


def first_number(number: str) -> list[float]:
    """What "12,500/80" may start with: 12500 or 12.5."""
    digits = number.lstrip("<>=").partition("/")[0]
    found = [digits.replace(",", ".")] if len(re.findall("[.,]", digits)) < 2 else []
    found += [digits.replace(",", "")] if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", digits) else []
    return [float(each) for each in found]


def word_table(entries: Mapping[str, Worded]) -> dict[str, str]:
    """The entry that each one-word wording names."""
    pairs = ((words_of(w), name) for name, entry in entries.items() for w in entry.wordings())
    return {base(words[0]): name for words, name in pairs if len(words) == 1}


class Quantities:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._units = word_table(vocabulary.tables.units)
        self._numbers = word_table(vocabulary.tables.numbers)
        self.treatments = word_table(vocabulary.tables.treatments)

    def at(
        self, text: str, tokens: Sequence[Token], at: int, signed: bool = False
    ) -> Quantity | None:
        """The quantity that starts at a token. A number in words counts only before a time."""
        found = self._simple(text, tokens, at, signed)
        return found and self._with_rest(text, tokens, found)

    def _with_rest(self, text: str, tokens: Sequence[Token], found: Quantity) -> Quantity:
        """As in "38 and a half", and "5 years 3 months"."""
        words = [token.form for token in tokens[found.after : found.after + 3]]
        if not (words and found.number.isdigit()) or found.up_to:
            return found
        joined = words[0] in ("and", "و")
        size = 3 if words == ["and", "a", "half"] else 1 + (words[0] == "و")
        last = "".join(words[size - 1 : size])
        if self._numbers.get(last[1:] if last[:1] == "و" else last * (size > 1)) == "0.5":
            unit, after = found.unit, found.after + size
            if not unit:
                unit, after = self._unit(text, tokens, after)
            return Quantity(f"{found.number}.5", unit, after, tokens[after - 1].end)
        start = found.after + joined
        if found.is_time and start < len(tokens) and tokens[start].is_number:
            rest = self._simple(text, tokens, start, False)
            if rest and rest.is_time and rest.number.isdigit():
                part = convert(float(rest.number), rest.unit, found.unit) or 0
                # Months go with years and minutes with hours, but the days of an illness do not.
                if (convert(1, rest.unit, found.unit) or 0) > 1 / 61 and 0 < part < 1:
                    number = f"{float(found.number) + part:.4g}"
                    return Quantity(number, found.unit, rest.after, rest.end)
        return found

    def _simple(self, text: str, tokens: Sequence[Token], at: int, signed: bool) -> Quantity | None:
        def form(place: int) -> str:
            return tokens[place].form if place < len(tokens) else ""

        def touches(place: int) -> bool:
            return place < len(tokens) and tokens[place].start == tokens[place - 1].end

        if base(form(at)) in self._numbers or base(form(at)) in self._units:
            return self._in_words(tokens, at)
        lead = _BOUNDS.get(form(at)) or _SPOKEN_BOUNDS.get(form(at), "")
        at += bool(lead)
        if lead and form(at) == "=":
            lead, at = lead[0] + "=", at + 1
        if touches(at + 1) and (form(at) == "." or (signed and form(at) == "-")):
            lead, at = lead + form(at), at + 1
        if not form(at)[:1].isdigit() or (form(at + 1) == ":" and touches(at + 2)):
            return None
        number, up_to, at = lead + form(at), "", at + 1
        if form(at) in _OVER and form(at + 1)[:1].isdigit():
            number, at = f"{number}/{form(at + 1)}", at + 2
        elif (form(at), form(at + 1)) == ("out", "of") and form(at + 2).isdigit():
            number, at = f"{number}/{form(at + 2)}", at + 3
        elif form(at) == "-" and form(at + 1)[:1].isdigit() and touches(at) == touches(at + 1):
            up_to, at = form(at + 1), at + 2
            if form(at) == "/" and form(at + 1).isdigit():
                number, up_to, at = f"{number}/{form(at + 1)}", f"{up_to}/{form(at + 1)}", at + 2
        unit, at = self._unit(text, tokens, at)
        end = tokens[at - 1].end
        clock = _CLOCK.match(plain_digits(text[end : end + 40]))
        return Quantity(number, unit, at, end, up_to, clock[1] if clock else "")

    def _in_words(self, tokens: Sequence[Token], at: int) -> Quantity | None:
        """As in "two days", and "يومين", which is both words in one."""
        word = base(tokens[at].form)
        number = self._numbers.get(word)
        if word in self._units:
            # "منذ يوم" is one day, but "for days" is no number.
            if number is None and word.isascii():
                return None
            return Quantity(number or "1", self._units[word], at + 1, tokens[at].end)
        for place in range(at + 1, min(len(tokens), at + 3)):
            if number and (unit := self._units.get(base(tokens[place].form))):
                return Quantity(number, unit, place + 1, tokens[place].end)
            if tokens[place].form not in ("-", "an", "a", "of"):
                break
        return None

    def _unit(self, text: str, tokens: Sequence[Token], at: int) -> tuple[str, int]:
        """The longest unit that starts here. What only looks like one is kept, to be refused."""
        if at == len(tokens) or _SHORTHAND.match(text, tokens[at].start):
            return "", at
        first = at + (tokens[at].form == "-" and at + 1 < len(tokens))
        start = tokens[first].start
        for after in range(min(len(tokens), first + _UNIT_TOKENS), first, -1):
            written = plain_digits(text[start : tokens[after - 1].end])
            whole = text[tokens[after - 1].end : tokens[after - 1].end + 1] != "/"
            if whole and written not in ("a", "A") and "\n" not in written and is_unit(written):
                return written, after
        if unit := self._units.get(base(tokens[first].form)):
            return unit, first + 1
        if strange := _UNIT_LIKE.match(text, start):
            while first < len(tokens) and tokens[first].start < strange.end():
                first += 1
            return strange[0], first
        return "", at + (tokens[at].form == "°")
