"""A learned symptom model, as `hdsb train symptoms` writes it, and how text is put to it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import batched
from pathlib import Path
from typing import Annotated, Any
from zlib import crc32

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..errors import HdsbError
from ..runtime import OnnxModel
from .tokens import is_arabic, words_of, written_words

METADATA_KEY = "hdsb.symptoms"
#: The paper's limits on one text: words for Word2Vec, and tokens for BERT.
MOST_WORDS, MOST_TOKENS = 50, 200
_PIECES = 24

Ids = NDArray[np.int64]


class Card(msgspec.Struct, frozen=True, kw_only=True):
    """What a model file says of itself. It has either `tokenizer`, or `words` and `buckets`."""

    labels: tuple[str, ...]
    trained_on: str
    arabic_only: bool = False
    words: tuple[str, ...] = ()
    buckets: Annotated[int, msgspec.Meta(ge=1)] = 1
    #: A BERT encoder's tokenizer, as the JSON of the `tokenizers` library.
    tokenizer: str = ""


def encoder_of(card: Card) -> Callable[[Sequence[str]], Ids]:
    """From words to a model's input: (tokens,) for BERT, and (words, pieces) for Word2Vec.

    A word's pieces are itself, if it is known, and its runs of three and four letters, hashed.
    They give a meaning to misspelt and inflected words. Zero is padding.
    """
    if card.tokenizer:
        return _bert_encoder(card.tokenizer)
    known = {word: number for number, word in enumerate(card.words, 1)}

    @lru_cache(maxsize=50_000)
    def pieces(word: str) -> list[int]:
        marked = f"<{word[:_PIECES]}>"
        runs = [marked[i : i + n] for i in range(len(marked)) for n in (3, 4)]
        hashed = [1 + len(known) + crc32(r.encode()) % card.buckets for r in runs if len(r) > 2]
        return [known.get(word, 0), *hashed, *[0] * _PIECES][:_PIECES]

    return lambda words: np.array([pieces(word) for word in words[:MOST_WORDS]], np.int64)


def _bert_encoder(description: str) -> Callable[[Sequence[str]], Ids]:
    try:
        import tokenizers
    except ImportError:
        raise HdsbError('A BERT model needs its tokenizer. Run: pip install ".[bert]"') from None
    # Two interfaces: the `bert` extra installs 1.0, and transformers holds `train` to 0.x.
    library: Any = tokenizers
    tokenizer = library.Tokenizer.from_str(description)
    if hasattr(tokenizer, "compile"):
        tokenizer.padding, tokenizer.truncation = None, library.Truncation(MOST_TOKENS)
        tokenizer = tokenizer.compile()
    else:
        tokenizer.no_padding()
        tokenizer.enable_truncation(MOST_TOKENS)
    return lambda words: np.array(tokenizer.encode(" ".join(words)).ids, np.int64)


class SymptomModel:
    def __init__(self, path: Path) -> None:
        self._model = OnnxModel(path)
        try:
            self.card = msgspec.json.decode(self._model.metadata[METADATA_KEY], type=Card)
            self._encode = encoder_of(self.card)
        except HdsbError:
            raise
        except Exception:  # The tokenizer's errors have no narrower base.
            raise self._model.damaged("it is not a symptom model") from None

    def words(self, text: str) -> list[str]:
        return model_words(text, self.card)

    def probabilities(self, words: Sequence[str]) -> NDArray[np.float32]:
        """One for each label. A long text is read in parts, and the highest is kept."""
        best = np.zeros(len(self.card.labels), np.float32)
        for part in batched(words, MOST_WORDS, strict=False):
            found = self._model.run({"ids": self._encode(part)[None]})[0]
            if found.shape != (1, len(best)) or not np.isfinite(found).all():
                raise self._model.damaged("its answers do not fit its labels")
            np.maximum(best, found[0], out=best)
        return best


def model_words(text: str, card: Card) -> list[str]:
    """BERT has learned the usual spellings, so for it letter variants and case are left."""
    words = written_words(text) if card.tokenizer else words_of(text)
    return [word for word in words if is_arabic(word)] if card.arabic_only else words
