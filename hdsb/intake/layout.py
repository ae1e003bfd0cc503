"""Where a text's sentences and list items begin and end."""

from collections.abc import Sequence
from dataclasses import dataclass

from .lexicon import Piece
from .tokens import Token

_STOPS = frozenset(".!?;|•")
#: A line at least this long, followed by a small letter, was wrapped and not ended.
_WRAPPED = 55
DENIALS = ("denial", "list_denial", "not")


@dataclass(frozen=True)
class Layout:
    """For each piece: whether it ends a sentence, and its sentence's and its item's numbers."""

    stops: list[bool]
    sentences: list[int]
    items: list[int]


def unwrapped(text: str, tokens: Sequence[Token]) -> list[Token]:
    """Without the line breaks that only keep a paragraph within a width."""
    kept, line_start = [], 0
    for at, token in enumerate(tokens):
        if token.form == "\n":
            length, line_start = token.start - line_start, token.end
            if length >= _WRAPPED and at + 1 < len(tokens) and at:
                last, following = tokens[at - 1], tokens[at + 1]
                # "2." starts an item of a list, and "cough:" a field of a form.
                heads = any(t.form in ".):" for t in tokens[at + 2 : at + 3])
                small = text[following.start].islower() and not (
                    heads and tokens[at + 2].form == ":"
                )
                if last.form not in ".:;!?" and (small or (following.is_number and not heads)):
                    continue
        kept.append(token)
    return kept


def lay_out(pieces: Sequence[Piece]) -> Layout:
    """A line break in the middle of a list is made a filler."""
    layout = Layout([], [], [])
    sentence = item = 0
    for at, piece in enumerate(pieces):
        stop = piece.form in _STOPS and not is_query(pieces, at)
        if piece.form == "\n":
            piece.filler = _continues(pieces, at)
            stop = not piece.filler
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


def _continues(pieces: Sequence[Piece], at: int) -> bool:
    if at == 0 or at + 1 == len(pieces) or not pieces[at + 1].form.isalpha():
        return False
    last = pieces[at - 1]
    # In a form, "Fever: no" ends its line.
    answered = at > 1 and (pieces[at - 2].form in ":-?=" or pieces[at - 2].is_finding)
    return last.form == "," or last.cued("and", "or") or (last.cued(*DENIALS) and not answered)
