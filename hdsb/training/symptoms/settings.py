"""What can be chosen about a training run. It imports no PyTorch, so that commands can show it."""

from dataclasses import dataclass

SKIP_GRAM, CBOW = "skip-gram", "cbow"


@dataclass(frozen=True)
class Settings:
    #: `SKIP_GRAM`, `CBOW`, or a BERT encoder's name or folder.
    embedding: str = SKIP_GRAM
    dimensions: int = 200
    units: int = 256
    epochs: int = 50
    #: A label with fewer different texts than this is dropped.
    least_texts: int = 1
    arabic_only: bool = False
    seed: int = 0
