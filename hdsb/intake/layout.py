"""Where a text's sentences and list items begin and end."""

from collections.abc import Sequence
from dataclasses import dataclass

from .lexicon import Piece

_STOPS = frozenset(".!?;|•")
#: A line at least this long, followed by a small letter, was wrapped and not ended.
_WRAPPED = 55
_DENIALS = ("denial", "list_denial", "not")


@dataclass(frozen=True)
class Layout:
    """For each piece: whether it ends a sentence, and its sentence's and its item's numbers."""

    stops: list[bool]
    sentences: list[int]
    items: list[int]


def lay_out(text: str, pieces: Sequence[Piece]) -> Layout:
    """A line break that only wraps a sentence is made a filler."""
    layout = Layout([], [], [])
    sentence = item = line_start = 0
    for at, piece in enumerate(pieces):
        stop = piece.form in _STOPS and not is_query(pieces, at)
        if piece.form == "\n":
            piece.filler = _wraps(text, pieces, at, piece.start - line_start)
            stop, line_start = not piece.filler, piece.end
        layout.stops.append(stop)
        layout.sentences.append(sentence)
        layout.items.append(item)
        sentence += stop
        item += stop or piece.form == "," or piece.cued("but")
    return layout


def is_query(pieces: Sequence[Piece], at: int) -> bool:
    """Whether this is the question mark of "?PE", which doubts what follows it."""
    return (
        pieces[at].form == "?"
        and at + 1 < len(pieces)
        and pieces[at + 1].start == pieces[at].end
        and pieces[at + 1].form.isalpha()
        and (at == 0 or pieces[at - 1].end < pieces[at].start or not pieces[at - 1].form.isalnum())
    )


def _wraps(text: str, pieces: Sequence[Piece], at: int, length: int) -> bool:
    if at == 0 or at + 1 == len(pieces) or not pieces[at + 1].form.isalpha():
        return False
    last = pieces[at - 1]
    # In a form, "Fever: no" ends its line.
    answered = at > 1 and (pieces[at - 2].form in ":-?=" or pieces[at - 2].is_finding)
    if last.form == "," or last.cued("and", "or") or (last.cued(*_DENIALS) and not answered):
        return True
    return length >= _WRAPPED and last.form.isalpha() and text[pieces[at + 1].start].islower()
