"""Reading a text: what it mentions, and the numbers in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ..errors import BadValueError, TooLargeError
from ..ward.site import Site
from . import MAX_CHARACTERS
from .context import Setting, settings_of
from .layout import lay_out, unwrapped
from .lexicon import Lexicon, Piece, Span
from .mentions import Hosts, Mention, Parsed, mentions_in
from .quantities import Quantities
from .tokens import Token, tokenise
from .value_reader import ValueReader
from .values import Value
from .vocabulary import Vocabulary
from .vocabulary_files import load_vocabulary


@dataclass(frozen=True)
class Passage:
    """A text that has been read."""

    parsed: Parsed
    tokens: Sequence[Token]
    mentions: Sequence[Mention]
    values: Sequence[Value]


def check_length(text: str) -> None:
    if not isinstance(text, str):
        raise BadValueError(f"The text must be a string, and not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise TooLargeError(
            f"The text is longer than the limit of {MAX_CHARACTERS:,} characters. "
            "Give the part that is about this visit."
        )


class Reader:
    """It may be shared between threads."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.quantities = Quantities(vocabulary)
        self._lexicon = Lexicon.of(vocabulary)

    def read(self, text: str) -> Passage:
        check_length(text)
        tokens = unwrapped(text, tokenise(text))
        parsed = self._parse(text, tokens)
        numbers = ValueReader(parsed, tokens, self.quantities)
        values = numbers.named()
        mentions = mentions_in(parsed, numbers.spent)
        values += numbers.of_symptoms(Hosts(parsed, mentions))
        return Passage(
            parsed,
            tokens,
            sorted((*mentions, *numbers.implied), key=lambda mention: mention.span),
            sorted(values, key=lambda value: value.span),
        )

    def settings_at(self, text: str, spans: Sequence[Span]) -> dict[Span, Setting]:
        """The setting of phrases that the vocabulary need not know. They must not overlap."""
        parsed = self._parse(text, unwrapped(text, tokenise(text)), spans)
        by_start = {
            int(name): setting
            for piece, setting in zip(parsed.pieces, parsed.settings, strict=True)
            for name in piece.names("given")
        }
        return {span: by_start[span[0]] for span in spans if span[0] in by_start}

    def cut(self, text: str) -> list[Piece]:
        return self._lexicon.cut(text, tokenise(text))

    def _parse(self, text: str, tokens: Sequence[Token], given: Sequence[Span] = ()) -> Parsed:
        pieces = self._lexicon.cut(text, tokens, given)
        layout = lay_out(pieces)
        settings = settings_of(pieces, layout, self.vocabulary)
        return Parsed(text, pieces, layout, settings, self.vocabulary)


def reader_for(site: Site) -> Reader:
    """The site's files are read once, when first needed."""
    return _reader(site.vocabulary_files)


@lru_cache(maxsize=2)
def _reader(additions: tuple[Path, ...]) -> Reader:
    return Reader(load_vocabulary(additions))
