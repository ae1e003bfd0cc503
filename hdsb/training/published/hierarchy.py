"""The hierarchy that two of the papers share: a controller, a worker a group, and a classifier."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ...inquiry.published import UNRATED
from . import filters
from .association import Association
from .cohort import Cohort
from .groups import disease_groups
from .layers import perceptron
from .settings import Method, Part, Settings
from .simulator import Choice, State, System

#: A worker keeps control until it finds a symptom, for at most so many turns.
HOLD = 5


@dataclass(frozen=True)
class Rules:
    """A paper's rewards, discounts and limit."""

    turns: int
    found: float
    not_found: float
    right: float
    wrong: float
    controller_discount: float
    worker_discount: float
    #: Whether a worker has an action that returns control.
    hands_back: bool
    #: Whether the controller earns what its workers' questions do.
    shares_rewards: bool


FILTERS_RULES = Rules(25, 1, -1, 44, -44, 0.95, 0.95, hands_back=False, shares_rewards=False)
#: Eq. 8, with N = 28, t1 = 3 and t2 = 2.
A_SIDDA_RULES = Rules(28, 2 * 28, 0, 3 * 28, 0, 0.9, 0.95, hands_back=True, shares_rewards=True)


class View(NamedTuple):
    """A `State` as the decision makers read it."""

    #: (patients, channels, findings). A-SIDDA's recommendations are one more channel.
    channels: Tensor
    #: (patients, orders).
    unasked: Tensor
    #: The share of the turns that is gone, as (patients, 1).
    clock: Tensor


class DecisionMaker(nn.Module):
    """A Q-network on some of the findings, and on `clocks` further numbers."""

    def __init__(
        self, channels: int, symptom_filter: Tensor, clocks: int, actions: int, settings: Settings
    ) -> None:
        super().__init__()
        weighted = settings.method is Method.FILTERS
        self.weighting = (
            filters.Weighting(channels, symptom_filter, settings) if weighted else nn.Identity()
        )
        self.values = perceptron(channels * len(symptom_filter) + clocks, settings.width, actions)

    def forward(self, channels: Tensor, clocks: Tensor) -> Tensor:
        values: Tensor = self.values(torch.cat([self.weighting(channels).flatten(1), clocks], 1))
        return values


class Hierarchy(System):
    """Its memory is the worker, the turns for which that has had control, and the finds."""

    def __init__(self, cohort: Cohort, settings: Settings) -> None:
        super().__init__(questions := cohort.questions)
        sidda = settings.method is Method.A_SIDDA
        self.rules = A_SIDDA_RULES if sidda else FILTERS_RULES
        self.association = Association(cohort, settings) if sidda else None
        self._recommends = settings.has(Part.RECOMMENDATION)
        channels, group = questions.channels + self._recommends, disease_groups(cohort)
        count, of_case = int(group.max()) + 1, group[cohort.disease]
        by_disease = cohort.share(cohort.present, cohort.disease, len(group))
        listed = cohort.opening | cohort.recorded
        known = cohort.share(listed, of_case, count) > 0
        filtered = settings.has(Part.WORKER_FILTER)
        if filtered:
            kept = cohort.share(by_disease >= filters.RARE, group, count) > 0
            known = torch.where(kept.any(dim=1, keepdim=True), kept, known)
        # A group whose cases list nothing has no symptoms of its own to keep to.
        self.asks = questions.by_order(known | ~known.any(dim=1, keepdim=True))
        self._orders = [asks.nonzero()[:, 0] for asks in self.asks]
        self._sees = [asks[questions.order_of].nonzero()[:, 0] for asks in self.asks]
        self.workers = nn.ModuleList(
            DecisionMaker(
                channels,
                filters.worker_filter(by_disease[group == i][:, sees]) * filtered,
                2,
                len(orders),
                settings,
            )
            for i, (sees, orders) in enumerate(zip(self._sees, self._orders, strict=True))
        )
        main = filters.main_filter(cohort.share(cohort.present, of_case, count))
        main *= settings.has(Part.MAIN_FILTER)
        self.controller = DecisionMaker(channels, main, 2, count, settings)
        inputs = questions.channels * questions.findings
        self.classifier = perceptron(inputs, settings.width, len(group))

    def view(self, state: State) -> View:
        channels = self.questions.one_hot(state.answers)
        if self.association and self._recommends:
            channels = torch.cat([channels, self.association.recommended(state)[:, None]], dim=1)
        clock = state.turn[:, None] / self.rules.turns
        return View(channels, self.questions.unasked(state.answers), clock)

    def able(self, view: View) -> Tensor:
        """Whether each worker has a question left and the time for it, as (patients, workers)."""
        return (view.unasked.float() @ self.asks.T.float() > 0) & (view.clock < 1)

    def control(self, view: View, believed: Tensor) -> Tensor:
        """The value of each worker and last of the classifier, as (patients, workers + 1).

        The unit is the reward for a right diagnosis. `believed` is from `classify`, whose
        confidence gives the last value; the controller learns what each worker adds to it.
        """
        confidence = believed.detach().amax(dim=1, keepdim=True).exp()
        verdict = confidence + (1 - confidence) * self.rules.wrong / self.rules.right
        gains = self.controller(view.channels, torch.cat([view.clock, confidence], dim=1))
        return torch.cat([(verdict + gains).where(self.able(view), UNRATED), verdict], dim=1)

    def work(self, view: View, worker: Tensor, held: Tensor) -> Tensor:
        """The value of each order to each patient's worker, as (patients, orders)."""
        clocks = torch.cat([view.clock, held[:, None] / HOLD], dim=1)
        values = torch.full_like(view.unasked, UNRATED, dtype=torch.float)
        for i, (net, sees, orders) in enumerate(
            zip(self.workers, self._sees, self._orders, strict=True)
        ):
            # A graph cannot pick rows by their values, so there every worker rates every patient.
            if torch.compiler.is_exporting():
                own = net(view.channels[:, :, sees], clocks)
                rated = values.scatter(1, orders.expand_as(own), own)
                values = torch.where((worker == i)[:, None], rated, values)
            elif len(rows := (worker == i).nonzero()[:, 0]):
                channels = view.channels[rows].gather(
                    2, sees.expand(len(rows), view.channels.shape[1], -1)
                )
                values[rows[:, None], orders] = net(channels, clocks[rows])
        return values.where(view.unasked, UNRATED)

    def choose(
        self, state: State, memory: Tensor, explore: Callable[[Tensor], Tensor] = lambda q: q
    ) -> Choice:
        view, (worker, held, found_before) = self.view(state), memory.unbind(dim=1)
        found = self.questions.abnormal(state.answers).sum(dim=1)
        busy = (held > 0) & (held < HOLD) & (found <= found_before)
        busy = busy & self.able(view).gather(1, worker[:, None])[:, 0]
        if self.rules.hands_back:
            # That action earns nothing and ends the worker's task, so its value is known to be 0.
            busy = busy & (self.work(view, worker, held).amax(dim=1) > 0)
        values = explore(self.control(view, self.classify(state.answers)))
        best, appointed = values[:, :-1].max(dim=1)
        worker, held = torch.where(busy, worker, appointed), held * busy
        go_on = busy | (best > values[:, -1])
        memory = torch.stack([worker, (held + 1) * go_on, found], dim=1)
        return Choice(explore(self.work(view, worker, held)), go_on, memory)

    def classify(self, answers: Tensor) -> Tensor:
        logits: Tensor = self.classifier(self.questions.one_hot(answers).flatten(1))
        return logits.log_softmax(dim=1)
