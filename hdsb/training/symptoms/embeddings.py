"""The two ways from words to vectors: Word2Vec learned from the texts, or a frozen BERT."""

from collections.abc import Sequence
from zlib import crc32

import torch
from torch import Tensor, nn

from ...errors import HdsbError
from ...network.names import quote

# Table 3 of the paper, but for its least count of 5, which would leave a small corpus few words.
_WINDOW, _LEAST_COUNT, _DOWN_SAMPLING, _EPOCHS = 40, 2, 0.01, 30
_MOST_WORDS = 200_000
_PIECE_DROPOUT = 0.2


class WordVectors(nn.Module):
    """(texts, words, pieces) → (texts, words, size). It goes on learning with the classifier."""

    def __init__(self, vectors: Tensor, buckets: int) -> None:
        super().__init__()
        self.size = vectors.shape[1]
        self.table = nn.Embedding(1 + len(vectors) + buckets, self.size, padding_idx=0)
        with torch.no_grad():
            self.table.weight *= 0.1
            self.table.weight[1 : 1 + len(vectors)] = vectors

    def forward(self, ids: Tensor) -> Tensor:
        if not self.training:
            total: Tensor = self.table(ids).sum(2)
        else:
            # Hiding pieces teaches it to read a word from those that a misspelling leaves.
            ids = ids * (torch.rand(ids.shape) > _PIECE_DROPOUT)
            bags = nn.functional.embedding_bag(
                ids.flatten(0, 1), self.table.weight, mode="sum", padding_idx=0
            )
            total = bags.view(*ids.shape[:2], -1)
        return total / (ids > 0).sum(2, keepdim=True).clamp(min=1).sqrt()


def word2vec(
    texts: Sequence[Sequence[str]], size: int, skip_gram: bool, seed: int
) -> tuple[tuple[str, ...], Tensor]:
    """The words, and their centred vectors: (words, size)."""
    from gensim.models import Word2Vec

    model = Word2Vec(
        vector_size=size,
        sg=int(skip_gram),
        window=_WINDOW,
        min_count=_LEAST_COUNT,
        max_final_vocab=_MOST_WORDS,
        sample=_DOWN_SAMPLING,
        seed=seed,
        workers=1,
        hashfxn=lambda word: crc32(word.encode()),
    )
    model.build_vocab(texts)
    if len(model.wv) < 2:
        raise HdsbError("The texts share too few words to learn from. Add texts.")
    model.train(texts, total_examples=len(texts), epochs=_EPOCHS)
    vectors = torch.tensor(model.wv.vectors)
    centred = nn.functional.normalize(vectors - vectors.mean(0), dim=1)
    return tuple(model.wv.index_to_key), centred * 0.2 * size**0.5


class FrozenBert(nn.Module):
    """(texts, tokens) → the last layer's (texts, tokens, size). Texts must be equally long."""

    def __init__(self, source: str) -> None:
        """`source` is a folder, or a name on the Hugging Face hub. Its code is never run."""
        super().__init__()
        from transformers import AutoModel, AutoTokenizer
        from transformers.utils import logging

        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
            self.tokenizer: str = tokenizer.backend_tokenizer.to_str()
            self.bert = AutoModel.from_pretrained(
                source, trust_remote_code=False, dtype=torch.float32, attn_implementation="eager"
            )
        except (OSError, ValueError, AttributeError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise HdsbError(f"Cannot load the encoder {quote(source)}: {reason}") from None
        self.size: int = self.bert.config.hidden_size
        self.bert.requires_grad_(False).eval()

    def forward(self, ids: Tensor) -> Tensor:
        states: Tensor = self.bert(input_ids=ids).last_hidden_state
        return states
