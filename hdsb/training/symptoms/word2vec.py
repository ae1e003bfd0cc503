"""Word2Vec with negative sampling, after Mikolov et al. (2013): skip-gram and CBOW."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import torch
from torch import Generator, Tensor
from torch.nn.functional import embedding, logsigmoid, normalize

from ...errors import HdsbError

# Table 3 of Faris et al., but for its least count of 5, which would leave a small corpus few words.
_WINDOW, _LEAST_COUNT, _DOWN_SAMPLING, _EPOCHS = 40, 2, 0.01, 30
_MOST_WORDS = 200_000
# A batch shares its noise words, so that they cost one matrix product. They are weighted to count
# as `_NEGATIVES` for each prediction.
_NEGATIVES, _SHARED_NOISE = 5, 64
# Every pair of words in a passage is scored, so a longer text is cut to keep the cost linear.
_PASSAGE_WORDS = 200
_BATCH_WORDS = 1024
_LEARNING_RATE = 0.3


def word2vec(
    texts: Sequence[Sequence[str]], size: int, skip_gram: bool, seed: int
) -> tuple[tuple[str, ...], Tensor]:
    """The words, commonest first, and their centred vectors: (words, size)."""
    commonest = Counter(word for text in texts for word in text).most_common(_MOST_WORDS)
    counts = {word: count for word, count in commonest if count >= _LEAST_COUNT}
    passages = _passages(texts, {word: number for number, word in enumerate(counts)})
    if len(counts) < 2:
        raise HdsbError("The texts share too few words to learn from. Add texts.")
    frequency = torch.tensor([*counts.values()], dtype=torch.float64)
    rarity = _DOWN_SAMPLING * frequency.sum() / frequency
    keeping, noise_bounds = rarity.sqrt() + rarity, (frequency**0.75).cumsum(0)

    chance = Generator().manual_seed(seed)
    # Each word's vector as an input, and then each word's as an output.
    table = torch.zeros(2 * len(counts), size)
    table[: len(counts)].uniform_(-1 / size, 1 / size, generator=chance)
    squares = torch.full((len(table), 1), 1e-6)
    for _ in range(_EPOCHS):
        for ids in _batches(passages, chance):
            near = _windows(torch.rand(ids.shape, generator=chance) < keeping[ids], chance)
            draws = torch.rand(_SHARED_NOISE, generator=chance) * noise_bounds[-1]
            noise = torch.searchsorted(noise_bounds[:-1], draws)
            wanted = torch.cat([ids.flatten(), len(counts) + torch.cat([ids.flatten(), noise])])
            rows, places = torch.unique(wanted, return_inverse=True)
            # Only these rows are touched, so a step's cost does not grow with the vocabulary.
            used = embedding(rows, table).requires_grad_()
            (gradient,) = torch.autograd.grad(_loss(embedding(places, used), near, skip_gram), used)
            # AdaGrad by row. Plain descent would overshoot on a word that fills much of a batch.
            squares[rows] += gradient.square().mean(1, keepdim=True)
            table.index_add_(0, rows, gradient * (-_LEARNING_RATE * squares[rows].rsqrt()))
    vectors = table[: len(counts)]
    return tuple(counts), normalize(vectors - vectors.mean(0), dim=1) * 0.2 * size**0.5


def _passages(texts: Sequence[Sequence[str]], numbers: dict[str, int]) -> list[Tensor]:
    """The known words' numbers: one (passages, words) for each length, so nothing is padded."""
    by_length: defaultdict[int, array[int]] = defaultdict(lambda: array("i"))
    for text in texts:
        known = [numbers[word] for word in text if word in numbers]
        for start in range(0, len(known) - 1, _PASSAGE_WORDS):
            passage = known[start : start + _PASSAGE_WORDS]
            by_length[len(passage)].extend(passage)
    return [torch.frombuffer(ids, dtype=torch.int32).view(-1, n) for n, ids in by_length.items()]


def _batches(passages: Sequence[Tensor], chance: Generator) -> Iterator[Tensor]:
    found = [
        (group, rows)
        for group in passages
        for rows in torch.split(
            torch.randperm(len(group), generator=chance), _BATCH_WORDS // group.shape[1]
        )
    ]
    for place in torch.randperm(len(found), generator=chance).tolist():
        group, rows = found[place]
        yield group[rows]


def _windows(kept: Tensor, chance: Generator) -> Tensor:
    """(passages, words) → (passages, words, words): 1 where the second is in the first's window.

    Each word draws its window's width, and words that are not kept take no room in it.
    """
    position = kept.cumsum(1).float()
    distance = (position[:, :, None] - position[:, None]).abs()
    width = torch.randint(1, _WINDOW + 1, (*kept.shape, 1), generator=chance)
    return ((distance > 0) & (distance <= width) & kept[:, :, None] & kept[:, None]).float()


def _loss(vectors: Tensor, near: Tensor, skip_gram: bool) -> Tensor:
    """Negative sampling, summed. `vectors` holds the words' inputs, their outputs, and noise."""
    words = near.shape[:2]
    inputs, outputs, noise = torch.split(vectors, [words.numel(), words.numel(), _SHARED_NOISE])
    inputs, outputs = inputs.view(*words, -1), outputs.view(*words, -1)
    neighbours = near.sum(2, keepdim=True)
    if skip_gram:  # A word predicts each of its neighbours.
        predictions = neighbours
        right = near * logsigmoid(inputs @ outputs.mT)
    else:  # The mean of its neighbours predicts a word.
        predictions = neighbours.clamp(max=1)
        inputs = near / neighbours.clamp(min=1) @ inputs
        right = predictions * logsigmoid((inputs * outputs).sum(2, keepdim=True))
    wrong = predictions * logsigmoid(inputs @ -noise.T)
    return -right.sum() - wrong.sum() * _NEGATIVES / _SHARED_NOISE
