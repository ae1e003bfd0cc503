"""A-SIDDA's association and relevance module, and its two critics."""

import torch
from torch import Tensor

from ...inquiry.published import UNASKED
from .cohort import Cohort
from .settings import Part, Settings
from .simulator import State

#: The paper's t4 and t5.
REWARD, PENALTY = 15.0, -2.0
#: The paper gives no values for its K, l and h.
RECOMMENDED = 5
LOW, HIGH = 0.05, 0.15


def association_graph(present: Tensor) -> Tensor:
    """Eq. 6, from (cases, symptoms): the share of row i's co-occurrences that are with j."""
    together = (present.T.float() @ present.float()).fill_diagonal_(0)
    return together / together.sum(dim=1, keepdim=True).clamp(min=1)


class Association:
    def __init__(self, cohort: Cohort, settings: Settings) -> None:
        self._questions, self._settings = cohort.questions, settings
        self.graph = association_graph(cohort.present)

    def scores(self, state: State) -> Tensor:
        """Eq. 5 for every finding, as (patients, findings)."""
        return self._confirmed(state) @ self.graph.T

    def recommended(self, state: State) -> Tensor:
        """Eq. 7, among the findings not yet asked. Any that tie with the last are kept."""
        relevance = (self._confirmed(state) @ self.graph) * (state.answers == UNASKED)
        last = relevance.topk(min(RECOMMENDED, self._questions.findings)).values[:, -1:]
        # Sums differ in their last digit between runtimes, which must not break a tie.
        return (relevance >= last * (1 - 1e-5)) & (relevance > 0)

    def critics(self, state: State, order: Tensor) -> Tensor:
        """Eqs. 9 and 10, summed. A panel is judged by the best of its findings."""
        asked = self._questions.order_of == order[:, None]
        reward = torch.zeros(len(order))
        if self._settings.has(Part.RECOMMENDATION):
            reward += torch.where((self.recommended(state) & asked).any(dim=1), REWARD, PENALTY)
        if self._settings.has(Part.ASSOCIATION):
            score = (self.scores(state) * asked).amax(dim=1)
            reward += torch.where(score > HIGH, REWARD, torch.where(score > LOW, 1, PENALTY))
        return reward

    def _confirmed(self, state: State) -> Tensor:
        present = self._questions.abnormal(state.answers)
        return (present if self._settings.has(Part.CONTEXT) else present & state.opening).float()
