"""A BiLSTM and a sigmoid layer over the vectors of a text's words, and its training."""

import copy
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

_BATCH = 64
_LEARNING_RATE = 3e-3
_DROPOUT = 0.4
_PATIENCE = 10


class Classifier(nn.Module):
    """Gives logits, (texts, labels). Each unit's highest state over the text stands for it."""

    def __init__(self, embedding: nn.Module, size: int, units: int, labels: int) -> None:
        super().__init__()
        self.embedding = embedding
        self.norm = nn.LayerNorm(size)
        self.dropout = nn.Dropout(_DROPOUT)
        self.lstm = nn.LSTM(size, units, batch_first=True, bidirectional=True)
        self.dense = nn.Linear(2 * units, labels)
        # Nearly every label is absent from any one text.
        nn.init.constant_(self.dense.bias, -torch.tensor(float(labels)).log().item())

    def forward(self, inputs: Tensor) -> Tensor:
        states, _ = self.lstm(self.dropout(self.norm(self.embedding(inputs))))
        logits: Tensor = self.dense(self.dropout(states.amax(1)))
        return logits


@dataclass(frozen=True)
class Sample:
    inputs: Tensor
    #: The place of each of the text's labels, and how far it holds.
    labels: dict[int, float]


def batches(inputs: Sequence[Tensor], chance: random.Random | None = None) -> Iterator[list[int]]:
    """The places of texts of one length, so that nothing is padded."""
    by_length = defaultdict(list)
    order = chance.sample(range(len(inputs)), len(inputs)) if chance else range(len(inputs))
    for place in order:
        by_length[len(inputs[place])].append(place)
    found = [p[i : i + _BATCH] for p in by_length.values() for i in range(0, len(p), _BATCH)]
    yield from chance.sample(found, len(found)) if chance else found


def fit(
    model: Classifier,
    train: Sequence[Sample],
    validation: Sequence[Sample],
    epochs: int,
    seed: int,
    progress: Callable[[int, float], object],
) -> None:
    """Adam on binary cross-entropy. Keeps the averaged weights that validated best."""
    chance, inputs = random.Random(seed), [sample.inputs for sample in train]
    optimiser = torch.optim.Adam(model.parameters(), _LEARNING_RATE, fused=True)
    # The average looks back about two epochs.
    decay = 1 - 1 / (2 * len(list(batches(inputs))))
    average = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(decay))  # type: ignore[no-untyped-call]
    best, best_epoch, best_weights = -1.0, 0, model.state_dict()
    for epoch in range(1, epochs + 1):
        model.train()
        for places in batches(inputs, chance):
            logits, targets = _run(model, [train[place] for place in places])
            loss = nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")
            optimiser.zero_grad()
            (loss / _BATCH).backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            average.update_parameters(model)
        merit = _reciprocal_rank(average.module, validation)
        progress(epoch, merit)
        if merit >= best:
            best, best_epoch = merit, epoch
            best_weights = copy.deepcopy(average.module.state_dict())
        elif epoch - best_epoch >= _PATIENCE:
            break
    model.load_state_dict(best_weights)
    model.eval()


def _run(model: nn.Module, samples: Sequence[Sample]) -> tuple[Tensor, Tensor]:
    logits = model(torch.stack([sample.inputs for sample in samples]))
    targets = torch.zeros(logits.shape)
    for row, sample in zip(targets.numpy(), samples, strict=True):
        row[list(sample.labels)] = list(sample.labels.values())
    return logits, targets


@torch.no_grad()
def _reciprocal_rank(model: nn.Module, samples: Sequence[Sample]) -> float:
    """The mean, over texts, of 1 / rank summed over their labels, against the best possible."""
    model.eval()
    total = 0.0
    for places in batches([sample.inputs for sample in samples]):
        logits, targets = _run(model, [samples[place] for place in places])
        weights = 1 / torch.arange(1, logits.shape[1] + 1)
        gained = targets.gather(1, logits.argsort(1, descending=True)) @ weights
        possible = targets.sort(1, descending=True).values @ weights
        total += (gained / possible.clamp(min=1e-9)).sum().item()
    return total / max(1, len(samples))
