"""What a form's boxes and a clinician's signs say: "[ ] fever", "cough ☐ Yes ☑ No", "°rash"."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from .lexicon import Piece

_TICKS, _BLANKS = frozenset("☑☒✓✔✅"), frozenset("☐□◻⬜✗✘❌✖")
_NOUGHTS = frozenset(("°", "ø", "∅", "⊖", "0"))
_LONGEST_LABEL = 12


class Mark(Enum):
    YES = auto()
    NO = auto()
    #: An empty box may be a question not yet asked, and a cross may mean either.
    BLANK = auto()


def marks_in(pieces: Sequence[Piece]) -> dict[int, Mark]:
    """By the place of each piece that a mark bears on."""
    found: dict[int, Mark] = {}
    boxes = {at: box for at in range(len(pieces)) if (box := _box(pieces, at))}
    leading = worded = False
    for at, piece in enumerate(pieces):
        if piece.form == "\n":
            leading = worded = False
        elif at in boxes:
            ticked, after = boxes[at]
            leading = leading or not worded
            answer = _answer(pieces, after, boxes)
            if ticked and answer:
                found.update(dict.fromkeys(_question(pieces, at), answer))
            elif not ticked:
                label = _label(pieces, after, 1, boxes) if leading else _question(pieces, at)
                for place in label:
                    found.setdefault(place, Mark.BLANK)
        elif piece.form in _NOUGHTS and _is_a_nought(pieces, at):
            for place in range(at + 1, min(len(pieces), at + 4)):
                found[place] = Mark.NO
                if not pieces[place].has("parts"):
                    break
        worded = worded or piece.is_finding
    return found


def _box(pieces: Sequence[Piece], at: int) -> tuple[bool, int] | None:
    """Whether it is ticked, and the place after it."""
    form = pieces[at].form
    if form in _TICKS or form in _BLANKS:
        return form in _TICKS, at + 1
    if form not in ("[", "("):
        return None
    rest = [piece.form for piece in pieces[at + 1 : at + 3]]
    if rest[:1] in (["]"], [")"]):
        return False, at + 2
    return (True, at + 3) if rest in (["x", "]"], ["x", ")"]) else None


def _answer(pieces: Sequence[Piece], at: int, boxes: dict[int, tuple[bool, int]]) -> Mark | None:
    """The word of "☑ No", but not that of "☑ No fever"."""
    if at == len(pieces) or not pieces[at].cued("answer_no", "present"):
        return None
    before = pieces[max(0, at - 4) : at]
    paired = at + 1 in boxes or any(p.cued("answer_no", "present") for p in before)
    if not paired and any(piece.senses for piece in pieces[at + 1 : at + 2]):
        return None
    return Mark.NO if pieces[at].cued("answer_no") else Mark.YES


def _question(pieces: Sequence[Piece], at: int) -> list[int]:
    """The finding before a box, past any other box and its answer."""
    for place in range(at - 1, max(-1, at - _LONGEST_LABEL), -1):
        if pieces[place].form == "\n":
            break
        if pieces[place].is_finding or pieces[place].has("parts"):
            return list(_label(pieces, place, -1, {}))
    return []


def _label(
    pieces: Sequence[Piece], at: int, step: int, boxes: dict[int, tuple[bool, int]]
) -> Iterator[int]:
    for place in range(at, at + step * _LONGEST_LABEL, step):
        if not 0 <= place < len(pieces) or place in boxes or pieces[place].form == "\n":
            return
        if step < 0 and not (pieces[place].form.isalpha() or pieces[place].form == "/"):
            return
        yield place


def _is_a_nought(pieces: Sequence[Piece], at: int) -> bool:
    """Not the degrees of "39° fever", nor the score of "troponin 0 chest pain"."""
    last = pieces[at - 1].form if at else "\n"
    if not any(piece.is_finding or piece.has("parts") for piece in pieces[at + 1 : at + 2]):
        return False
    return last in ",.;\n" if pieces[at].form == "0" else not last[0].isdigit()
