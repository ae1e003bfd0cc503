"""The rule that the actor imitates before it learns from rewards."""

import torch
from torch import Tensor

from ...inquiry.features import STEP_FEATURES


def teacher(steps: Tensor, case: Tensor, listed: Tensor) -> tuple[Tensor, Tensor]:
    """Answers as `Actor` does: by doubt removed for the price, and earlier stages first."""

    def column(name: str) -> Tensor:
        return steps[..., STEP_FEATURES.index(name)]

    def gain(name: str) -> Tensor:
        return torch.exp(3 * column(name)) - 0.03

    worth = gain("information") / 8 + gain("squared error removed") / 2
    worth = torch.log(worth + 2 * gain("excluded risks caught") + 0.01)
    scores = 4 * worth - column("examination") - 2 * column("test")
    return scores, 4 * torch.where(listed, worth, -5).amax(dim=1)
