"""What a run needs of a way to train."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn
from torch.optim import Adam

from .cohort import Cohort
from .settings import Settings
from .simulator import System


class Trainer(ABC):
    """All that it learns is in `modules`, `optimisers` and `replay`, which a checkpoint holds."""

    system: System
    modules: nn.Module
    optimisers: list[Adam]

    def __init__(self, cohort: Cohort, settings: Settings, generator: torch.Generator) -> None:
        self._cohort, self._settings, self._generator = cohort, settings, generator
        #: The columns of each replayed round's `Turns`.
        self.replay: list[list[Tensor]] = []

    @abstractmethod
    def round(self, done: int) -> None: ...

    def _draw(self, among: int, count: int) -> Tensor:
        return torch.randint(among, (count,), generator=self._generator)

    def _uniform(self, *shape: int) -> Tensor:
        return torch.rand(shape, generator=self._generator)
