"""How far a denial reaches: "no fever, cough or rash", but "no fever, dry cough"."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from .layout import DENIALS, Layout
from .lexicon import Piece
from .tokens import is_arabic

#: How many unknown words a denial passes over. Arabic is often written with no stops.
_REACH, _ARABIC_REACH, _LIST_REACH = 5, 1, 8
_LONGEST_ITEM = 3


class Denial(Enum):
    NONE = auto()
    DENIED = auto()
    #: The list can be read either way, and these say which way is likelier.
    PROBABLY = auto()
    PROBABLY_NOT = auto()


@dataclass(frozen=True, slots=True)
class _Ahead:
    """What the rest of a list holds."""

    closes_with_or: bool = False
    denies_again: bool = False
    #: The next item has a number or a time, as "cough for two days" has.
    detailed: bool = False
    size: int = 0


@dataclass(slots=True)
class _Scope:
    cue: str
    #: It began after an item that was affirmed, as in "cough, no fever, …".
    mid_list: bool
    denial: Denial = Denial.DENIED
    landed: bool = False
    closed: bool = False
    unknown: int = 0
    #: It has had an object, though none that is known: "denies alcohol, reports a cough".
    spent: bool = False


def denials(pieces: Sequence[Piece], layout: Layout) -> list[Denial]:
    """For each piece, what the denials before it make of it."""
    ahead = _look_ahead(pieces, layout)
    found: list[Denial] = []
    scope: _Scope | None = None
    affirmed_item = -1
    for at, piece in enumerate(pieces):
        cue = _opener(pieces, at)
        if layout.stops[at]:
            # "No fever. Or cough."
            goes_on = any(other.form in ("or", "nor") for other in pieces[at + 1 : at + 2])
            if scope and scope.cue == "list_denial" and piece.form == ";":
                # "Denies fever; cough; rash".
                goes_on = ahead[at + 1].size == 1 and pieces[at + 1].is_finding
                scope.denial = Denial.PROBABLY
            scope, affirmed_item = scope if goes_on else None, -1
        elif cue and not (scope and scope.cue == "list_denial" and cue == "not"):
            scope = _Scope(cue, 0 <= affirmed_item < layout.items[at])
        elif scope and not _goes_on(scope, pieces, at, ahead[at + 1]):
            scope = None
        elif scope and scope.cue != "list_denial" and _runs_on(pieces, at):
            scope.denial = Denial.PROBABLY_NOT if ahead[at].detailed else Denial.PROBABLY
        found.append(scope.denial if scope and not cue else Denial.NONE)
        if piece.negated:
            found[-1] = Denial.DENIED
        if piece.is_finding and scope and not cue:
            scope.landed, scope.unknown = True, 0
            scope = None if scope.cue == "non" else scope
        elif piece.is_finding:
            affirmed_item = layout.items[at]
    return found


def _runs_on(pieces: Sequence[Piece], at: int) -> bool:
    """Whether one symptom follows another with nothing between: "no cough headache since noon"."""
    last, piece = pieces[at - 1], pieces[at]
    return last.has("terms") and not last.describes and piece.has("terms") and not piece.joined


def is_answer(pieces: Sequence[Piece], at: int) -> bool:
    """Whether this is the "no" of "fever: no", which looks back and not ahead."""
    if not (at and pieces[at].cued("answer_no")):
        return False
    rest = pieces[at + 1 : at + 6]
    alone = not rest or not rest[0].form[0].isalnum() or rest[0].cued("bridge")
    if rest and rest[0].form in "-/" and rest[0].start == pieces[at].end:
        return False
    if pieces[at - 1].form not in ":-?=(":
        return alone and pieces[at].form.isalpha() and pieces[at - 1].is_finding
    # The next field may follow on the same line: "Fever: no Cough: yes".
    signs = [piece.form for piece in rest if not piece.form.isalpha()]
    return alone or signs[:1] == [pieces[at - 1].form]


def _opener(pieces: Sequence[Piece], at: int) -> str:
    piece = pieces[at]
    cue = next((cue for cue in (*DENIALS, "non") if cue in piece.cues), "")
    if not cue or is_answer(pieces, at):
        return ""
    # "Fever absent, cough present" and "troponin negative": the word is spent on what went before.
    spent = piece.cued("denied_after") and looks_back(pieces, at)
    last = next((p for p in pieces[max(0, at - 4) : at][::-1] if not p.filler), None)
    if spent and not (cue == "list_denial" and not (last and last.is_finding)):
        return ""
    if any(piece.form == ":" for piece in pieces[at + 1 : at + 2]):
        return "list_denial"
    # "Is not running any fever" reaches as far as "no fever" does.
    return "denial" if cue == "not" and _any_follows(pieces, at) else cue


def _any_follows(pieces: Sequence[Piece], at: int) -> bool:
    for piece in pieces[at + 1 : at + 5]:
        if piece.cued("any"):
            return True
        if not piece.form.isalpha() or piece.cued("but", "and", "boundary", "change"):
            break
    return False


def looks_back(pieces: Sequence[Piece], at: int) -> bool:
    """Whether a word such as "denied" has no finding straight after it to speak of."""
    for piece in pieces[at + 1 : at + 4]:
        if piece.form == ":" or piece.is_finding or piece.has("parts", "measures"):
            return False
        if not piece.form.isalpha() or piece.cued("and", "but", "preposition", "boundary"):
            return True
    return at + 4 > len(pieces)


def _goes_on(scope: _Scope, pieces: Sequence[Piece], at: int, ahead: _Ahead) -> bool:
    piece = pieces[at]
    near = scope.cue in ("not", "non") and not scope.landed
    if piece.form == ",":
        return not near and _passes_comma(scope, pieces[at + 1 : at + 2], ahead)
    if piece.cued("or") or piece.cued("and") or piece.joined:
        if piece.cued("or"):
            scope.closed, scope.unknown = True, 0
            return not near
        following = pieces[at + (not piece.joined) : at + 3]
        fresh = any(other.cued("fresh") for other in following[: 1 + piece.joined])
        if near or (
            piece.form != "/" and (fresh or not scope.landed) and scope.cue != "list_denial"
        ):
            return False
        if scope.cue == "denial" and piece.form in ("and", "&") and scope.denial is Denial.DENIED:
            # A denial of both would more often be "no fever or cough".
            scope.denial = Denial.PROBABLY_NOT if ahead.detailed else Denial.PROBABLY
        scope.closed, scope.unknown = scope.closed or piece.form != "/", 0
    if piece.cued("but", "inert", "returned", "supposing", "causing") and not (
        near and piece.cued("bridge")
    ):
        return False
    if piece.is_finding or piece.has("parts"):
        return True
    if piece.cued("change") and not scope.landed and scope.cue != "list_denial":
        return False  # "No improvement in the cough".
    if piece.cued("affirmed", "self", "boundary", "with"):
        # "Does not have", "denies that he has": nothing has been denied yet.
        opening = not (scope.landed or scope.spent or piece.joined)
        return opening and not piece.cued("boundary")
    if piece.form == ":":
        return not (scope.landed or scope.spent)
    if piece.form == ")" or (
        piece.form == "-" and scope.landed and piece.start > pieces[at - 1].end
    ):
        return False
    if piece.filler or piece.senses or not piece.form[0].isalnum():
        return True
    scope.unknown, scope.spent = scope.unknown + 1, True
    reach = _LIST_REACH if scope.cue == "list_denial" else _REACH
    return not near and scope.unknown <= (_ARABIC_REACH if is_arabic(piece.form) else reach)


def _passes_comma(scope: _Scope, following: Sequence[Piece], ahead: _Ahead) -> bool:
    scope.unknown, scope.spent = 0, True
    if any(piece.cued("or") for piece in following) or (ahead.closes_with_or and not scope.closed):
        return True
    fresh = ahead.detailed or any(piece.cued("fresh") for piece in following)
    if scope.cue == "list_denial":
        if fresh:
            scope.denial = Denial.PROBABLY_NOT if ahead.detailed else Denial.PROBABLY
        return True
    if fresh or not scope.landed:
        return False
    if not ahead.closes_with_or:
        apart = scope.closed or scope.mid_list or ahead.denies_again or scope.cue == "not"
        scope.denial = Denial.PROBABLY_NOT if apart else Denial.PROBABLY
    return True


def _look_ahead(pieces: Sequence[Piece], layout: Layout) -> list[_Ahead]:
    """From each piece on, and from the end."""
    found = [_Ahead()]
    #: Whether the nearest "or" is in the item at hand, which must then be short to count.
    or_here = False
    for at in reversed(range(len(pieces))):
        piece, rest = pieces[at], found[-1]
        if layout.stops[at] or piece.cued("but", "affirmed", "supposing", *DENIALS):
            rest, or_here = _Ahead(denies_again=piece.cued(*DENIALS)), False
        elif piece.cued("or"):
            rest, or_here = _Ahead(True, rest.denies_again), True
        elif piece.form == ",":
            rest, or_here = _Ahead(rest.closes_with_or, rest.denies_again), False
        elif not piece.filler:
            detailed = rest.detailed or piece.form[0].isdigit() or piece.cued("lasting", "present")
            closes = rest.closes_with_or and not (or_here and rest.size >= _LONGEST_ITEM)
            rest = _Ahead(closes, rest.denies_again, detailed, rest.size + 1)
        found.append(rest)
    return found[::-1]
