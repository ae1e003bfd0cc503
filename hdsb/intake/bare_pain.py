"""A pain that the text gives no site: is it the pain that the case already has, or another?"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ..case import Case
from .context import Context
from .lexicon import Piece
from .links import Links
from .mentions import Mention
from .reader import Passage
from .values import Value
from .vocabulary import PAIN


class BarePain:
    """It is the case's own only if nothing in its sentence could put it elsewhere.

    `mentions` and `values` are the passage's, with a doubt on what may describe another pain.
    """

    def __init__(self, case: Case, links: Links, passage: Passage) -> None:
        lineage = passage.parsed.vocabulary.lineage
        known = [
            finding.node.label
            for name, finding in case.state.findings.items()
            if finding.abnormal and any(PAIN in lineage[term] for term in links.terms_of(name))
        ]
        self._question = f"The case has {known[0]}. Is this another pain?" if known else ""
        bare = {m for m in passage.mentions if m.term == PAIN and m.context is Context.PRESENT}
        self._own = bare if known else set()
        self.mentions, self.values = passage.mentions, passage.values
        if self._own and _may_be_elsewhere(passage, bare):
            self._own = set()
            self.mentions = list(map(self._doubted, passage.mentions))
            self.values = list(map(self._doubted, passage.values))

    def left_over(self, used: Collection[Mention], measured: Sequence[Value]) -> Iterator[Mention]:
        """The mentions that no node took. The case's own pain is dropped if one took its traits."""
        described = PAIN in {*(m.about for m in used), *(v.about for v in measured)}
        for mention in self.mentions:
            if mention in used:
                continue
            if mention not in self._own:
                yield mention
            elif not described:
                yield replace(mention, doubt=self._question)

    def _doubted[T: (Mention, Value)](self, said: T) -> T:
        return replace(said, doubt=said.doubt or self._question) if said.about == PAIN else said


def _may_be_elsewhere(passage: Passage, pains: Collection[Mention]) -> bool:
    pieces, sentences = passage.parsed.pieces, passage.parsed.layout.sentences
    own = {sentences[pain.at] for pain in pains}
    spans = (*(m.span for m in passage.mentions), *(v.span for v in passage.values))
    read = {place for span in spans for place in range(*span)}
    return any(
        sentence in own and piece.start not in read and _could_place_it(piece)
        for piece, sentence in zip(pieces, sentences, strict=True)
    )


def _could_place_it(piece: Piece) -> bool:
    """A part of the body, a word such as "new", or one that the vocabulary lacks."""
    unknown = piece.form.isalpha() and not (piece.senses or piece.cues or piece.filler)
    return unknown or piece.has("parts", "sides") or piece.cued("narrowing")
