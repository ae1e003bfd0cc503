"""The symptom filters and the weighted network, which rescale a decision maker's state."""

import torch
from torch import Tensor, nn

from .layers import perceptron
from .settings import Part, Settings

#: Above these frequencies a symptom is common in a disease, and in a group.
COMMON_IN_DISEASE, COMMON_IN_GROUP = 0.2, 0.1
#: A symptom that is under this in every disease of a group is weeded out. The paper gives no value.
RARE = 0.05
#: SENet's ratio, since the paper gives none.
REDUCTION = 16


def worker_filter(frequency: Tensor) -> Tensor:
    """From Eq. 5 as (a group's diseases, symptoms): 1 for a symptom common in only one."""
    return ((frequency > COMMON_IN_DISEASE).sum(dim=0) == 1).float()


def main_filter(frequency: Tensor) -> Tensor:
    """From Eq. 6 as (groups, symptoms): ten times the frequency of a symptom common in only one."""
    only_one = (frequency > COMMON_IN_GROUP).sum(dim=0) == 1
    return 10 * frequency.amax(dim=0) * only_one


class Weighting(nn.Module):
    """Eqs. 7 and 8, on a state of (patients, answers, symptoms)."""

    def __init__(self, answers: int, symptom_filter: Tensor, settings: Settings) -> None:
        super().__init__()
        # The paper adds the unfiltered state back, so that it is not too sparse.
        self._filter = 1 + symptom_filter
        self.over_answers = _excitation(answers) if settings.has(Part.ANSWER_WEIGHTS) else None
        self.over_symptoms = (
            _excitation(len(symptom_filter)) if settings.has(Part.SYMPTOM_WEIGHTS) else None
        )

    def forward(self, state: Tensor) -> Tensor:
        weights = []
        if self.over_answers:
            weights.append(1 + self.over_answers(state.mean(dim=2))[:, :, None])
        if self.over_symptoms:
            weights.append(1 + self.over_symptoms(state.mean(dim=1))[:, None])
        filtered = state * self._filter
        return filtered * sum(weights[1:], weights[0]) if weights else filtered


def _excitation(channels: int) -> nn.Sequential:
    """On a squeezed state, the paper's convolutions of width 1 are linear layers."""
    narrow = max(channels // REDUCTION, 2)
    return nn.Sequential(perceptron(channels, narrow, channels), torch.nn.Sigmoid())
