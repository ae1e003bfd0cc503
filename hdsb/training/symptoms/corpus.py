"""The paper's preparation: clean the texts, merge duplicates, drop rare labels, and split."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...errors import BadValueError
from .table import Example

Words = tuple[str, ...]


@dataclass(frozen=True)
class Text:
    words: Words
    #: How far each label holds, up to 1. Duplicates that disagree make it less.
    labels: dict[str, float]


@dataclass(frozen=True)
class Corpus:
    labels: tuple[str, ...]
    train: list[Text]
    validation: list[Text]
    test: list[Text]
    dropped_labels: int


def prepare(
    examples: Sequence[Example], clean: Callable[[str], list[str]], least_texts: int, seed: int
) -> Corpus:
    """Rows that the file sets aside are kept as they are, so that figures on them compare.

    A split that the file lacks is a tenth of the distinct texts. A held-out text keeps its rare
    labels, which then count as missed.
    """
    given: dict[str, list[Text]] = {"validation": [], "test": []}
    counts: defaultdict[Words, Counter[str]] = defaultdict(Counter)
    for example in examples:
        words = tuple(clean(example.text))
        if example.split in given:
            given[example.split].append(Text(words, dict.fromkeys(example.labels, 1.0)))
        elif words:
            counts[words].update(example.labels)
    texts = [
        Text(words, {label: n / max(count.values()) for label, n in count.items()})
        for words, count in sorted(counts.items())
    ]
    frequency = Counter(label for text in texts for label in text.labels)
    random.Random(seed).shuffle(texts)
    tenth = max(1, len(texts) // 10)
    for split, held in given.items():
        if not held:
            given[split], texts = texts[:tenth], texts[tenth:]
    labels = {label for text in texts for label in text.labels if frequency[label] >= least_texts}
    if len(labels) < 2:
        raise BadValueError(
            f"Fewer than two labels have {least_texts} different texts or more. "
            "Add texts, or lower --least-texts."
            if least_texts > 1
            else "The texts left for training have fewer than two labels. Add texts."
        )
    train = [text for text in texts if not labels.isdisjoint(text.labels)]
    dropped = len(frequency) - len(labels)
    return Corpus(tuple(sorted(labels)), train, given["validation"], given["test"], dropped)
