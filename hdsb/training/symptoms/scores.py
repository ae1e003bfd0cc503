"""The paper's measures: precision@k (Eq. 2), recall@k (Eq. 3) and its hit rates."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean

TOP = 5


@dataclass(frozen=True)
class Scores:
    texts: int
    #: For k from 1 to 5. With one label a text, precision@1 is the accuracy.
    precision: tuple[float, ...]
    recall: tuple[float, ...]
    #: The share of texts with a right label among the five.
    hit_rate: float
    #: For the texts with G labels: the shares with at least 1, 2, … G of them among the five.
    groups: dict[int, tuple[float, ...]]


def score(ranked: Sequence[Sequence[str]], truths: Sequence[Collection[str]]) -> Scores:
    """`ranked` holds each text's labels, likeliest first. There must be at least one text."""
    sizes = [len(truth) for truth in truths]
    hits = [
        [
            sum(label in truth for label in labels[:k])
            for labels, truth in zip(ranked, truths, strict=True)
        ]
        for k in range(1, TOP + 1)
    ]
    groups = {}
    for size in sorted({size for size in sizes if size <= TOP}):
        found = [n for n, own in zip(hits[-1], sizes, strict=True) if own == size]
        groups[size] = tuple(fmean(n >= least for n in found) for least in range(1, size + 1))
    return Scores(
        len(sizes),
        tuple(fmean(row) / k for k, row in enumerate(hits, 1)),
        tuple(fmean(n / size for n, size in zip(row, sizes, strict=True)) for row in hits),
        fmean(n > 0 for n in hits[-1]),
        groups,
    )
