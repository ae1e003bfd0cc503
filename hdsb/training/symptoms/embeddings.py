"""The two ways from words to vectors: Word2Vec learned from the texts, or a frozen BERT."""

import torch
from torch import Tensor, nn

from ...errors import HdsbError
from ...network.names import quote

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
