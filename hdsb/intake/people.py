"""Whom each part of a text is about: the patient, or someone else."""

from collections.abc import Sequence

from .layout import Layout
from .lexicon import Piece
from .tokens import is_arabic

_OTHERS = ("relative", "child")
_NEAR = 6


def about_others(pieces: Sequence[Piece], layout: Layout) -> list[bool]:
    """For each piece. "My son" is the patient, unless the writer's own health comes into it."""
    named = [at for at in range(len(pieces)) if _is_subject(pieces, at)]
    patient = _spoken_for(pieces, layout, named)
    subjects = {at for at in named if _person(pieces[at]) != patient}
    found: list[bool] = []
    other = landed = heading = lay = carried = False
    for at, piece in enumerate(pieces):
        if at in subjects or piece.cued("family"):
            other, landed, lay = True, False, _is_mine(pieces, at)
            heading = heading or (piece.cued("family") and _form(pieces, at + 1) == ":")
        elif layout.stops[at]:
            heading = heading and piece.form != "\n"
            other, carried = heading, other and lay
        elif piece.cued("pronoun") and not piece.cued("self"):
            # "My mother … She has" goes on with her, but in a note "he" is the patient.
            other = (other or carried) and (lay or not landed)
        elif piece.cued("self", "presenting", *_OTHERS) or (piece.form == ":" and landed):
            other = heading = carried = False
        elif piece.form == "," and not (landed or heading or _describes(pieces, at + 1)):
            other = other and _form(pieces, at - 1).isdigit()
        elif piece.form == ")":
            other = heading
        landed = landed or piece.is_finding
        found.append(other)
        # "A sick contact" is the patient's own history, and what follows it is not.
        if piece.cued("contact") and _form(pieces, at + 1) in ("with", "who"):
            other, landed, lay = True, False, False
    for at in range(len(pieces)):
        if pieces[at].cued(*_OTHERS, "family") and _person(pieces[at]) != patient:
            _claim_what_precedes(pieces, at, found)
    return found


def _form(pieces: Sequence[Piece], at: int) -> str:
    return pieces[at].form if 0 <= at < len(pieces) else ""


def _describes(pieces: Sequence[Piece], at: int) -> bool:
    """Whether more about the same person starts here: "her mother, aged 80, …"."""
    aged = any("Age" in piece.names("measures") for piece in pieces[at : at + 1])
    return aged or _form(pieces, at).isdigit() or _form(pieces, at) == "who"


def _person(piece: Piece) -> str:
    return "child" if piece.cued("child") else piece.form.removeprefix("و" * piece.joined)


def _is_subject(pieces: Sequence[Piece], at: int) -> bool:
    """Not "per his wife", nor "mother reports"."""
    if not pieces[at].cued(*_OTHERS):
        return False
    before = [
        piece for piece in pieces[max(0, at - 2) : at] if piece.form not in ("his", "her", "my")
    ]
    informs = any(piece.cued("informant", "preposition", "with") for piece in before[-1:])
    rest = [piece for piece in pieces[at + 1 : at + 6] if piece.form != ","]
    # "Lives with his wife, who has a cough".
    goes_on = [piece.form for piece in rest[:2]] in (["who", "has"], ["who", "is"], ["who", "had"])
    verb = next((p for p in pieces[at + 1 : at + 5] if not p.filler and p.form != "who"), None)
    return (goes_on or not informs) and not (verb and verb.cued("telling"))


def _is_mine(pieces: Sequence[Piece], at: int) -> bool:
    # An age may come between: "my 5-year-old son".
    words = [piece.form for piece in pieces[max(0, at - 6) : at + 1]]
    owners = [word for word in words if word in ("my", "our", "his", "her", "their")]
    return is_arabic(pieces[at].form) or owners[-1:] in (["my"], ["our"])


def _spoken_for(pieces: Sequence[Piece], layout: Layout, named: Sequence[int]) -> str:
    """The one on whose behalf the text is written, if anyone."""
    if not named or not _is_mine(pieces, named[0]):
        return ""
    first = named[0]
    if any(piece.is_finding for piece in pieces[:first]):
        return ""
    speaker = None
    for at, piece in enumerate(pieces):
        if piece.cued("well"):
            return ""
        if piece.cued("self"):
            speaker = at
        elif layout.stops[at] or piece.cued(*_OTHERS, "pronoun"):
            speaker = None
        elif piece.is_finding and speaker is not None and at - speaker <= _NEAR:
            return ""
    aged = any("Age" in piece.names("measures") for piece in pieces[first : first + 3]) or any(
        piece.form.isdigit() for piece in pieces[first : first + 3]
    )
    asks = any(piece.cued("asking") or piece.form == "?" for piece in pieces[first:])
    return _person(pieces[first]) if pieces[first].cued("child") or aged or asks else ""


def _claim_what_precedes(pieces: Sequence[Piece], at: int, found: list[bool]) -> None:
    """As in "asthma in his mother" and "diabetes (father)"."""
    back = at - 1 - (_form(pieces, at - 1) in ("his", "her", "my", "the", "a"))
    if pieces[at].cued("family") and pieces[at].form == "runs":
        back += 1
    elif _form(pieces, back) not in ("in", "(", "عند", "لدي"):
        return
    for place in range(back - 1, max(-1, back - 3), -1):
        if not (pieces[place].is_finding or pieces[place].has("parts")):
            return
        found[place] = True
