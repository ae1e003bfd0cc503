"""Training a hierarchy by DQN or Double DQN, from a replay of its latest dialogues."""

import copy
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import mse_loss, nll_loss

from ...inquiry.published import UNRATED
from .cohort import Cohort
from .hierarchy import HOLD, Hierarchy
from .layers import adam, descend
from .settings import Settings
from .simulator import Turns, play
from .trainer import Trainer

RATE = 2e-3
UPDATES = 16
#: Exploration falls to the papers' ε over the first `SETTLING` of the run.
EPSILON, SETTLING = 0.1, 0.2
#: The replay holds so many rounds.
REPLAYED = 8


def bootstrap(target: Tensor, online: Tensor | None) -> Tensor:
    """The next state's value from the target network: at its own best action, or at `online`'s."""
    best = (target if online is None else online).argmax(dim=1, keepdim=True)
    return target.gather(1, best)[:, 0]


def option_rewards(reward: Tensor, starts: Tensor, discount: float) -> Tensor:
    """A-SIDDA's Eq. 1: the discounted rewards, summed from each row of `starts` to the next."""
    rows = torch.arange(len(reward))
    option = torch.searchsorted(starts, rows, right=True) - 1
    discounted = reward * discount ** (rows - starts[option] + 1)
    return torch.zeros(len(starts)).index_add_(0, option, discounted)


class Dqn(Trainer):
    system: Hierarchy

    def __init__(self, cohort: Cohort, settings: Settings, generator: torch.Generator) -> None:
        super().__init__(cohort, settings, generator)
        self.system = self.modules = system = Hierarchy(cohort, settings)
        self.optimisers = [
            adam(system.controller),
            adam(system.workers),
            adam(system.classifier, cases=len(cohort)),
        ]

    def round(self, done: int) -> None:
        settings, cohort, system = self._settings, self._cohort, self.system
        gone = done / settings.rounds
        explore = partial(self._explore, max(EPSILON, 1 - gone / SETTLING))
        cases = self._draw(len(cohort), settings.dialogues)
        played = play(cohort, cases, partial(system.choose, explore=explore))
        self.replay = [*self.replay, list(vars(played).values())][-REPLAYED:]
        turns = Turns.joined([Turns(*columns) for columns in self.replay])
        asking, rules = turns.asking, system.rules
        found = torch.zeros(len(turns.order), dtype=torch.bool)
        found[asking] = turns.memory[asking + 1, 2] > turns.memory[asking, 2]
        reward = torch.zeros(len(found))
        reward[asking] = torch.where(found[asking], rules.found, rules.not_found).float()
        starts = (turns.memory[:, 1] <= 1).nonzero()[:, 0]
        earned = option_rewards(reward * rules.shares_rewards, starts, rules.controller_discount)
        target, rate = copy.deepcopy(system), RATE * (1 - gone)
        controller, workers, classifier = self.optimisers
        for _ in range(UPDATES):
            options = self._draw(len(starts), settings.dialogues // 2)
            losses = self._controller_losses(target, turns, starts, earned, options)
            descend(controller, losses[0], rate)
            descend(classifier, losses[1], rate)
            if len(asking):
                rows = asking[self._draw(len(asking), settings.dialogues)]
                descend(workers, self._worker_loss(target, turns, rows, reward, found), rate)

    def _controller_losses(
        self, target: Hierarchy, turns: Turns, starts: Tensor, earned: Tensor, options: Tensor
    ) -> tuple[Tensor, Tensor]:
        """A-SIDDA's Eq. 3, and the classifier's cross-entropy on the same states."""
        cohort, system, rules = self._cohort, self.system, self.system.rules
        rows = starts[options]
        believed, disease = system.classify(turns.answers[rows]), cohort.disease[turns.case[rows]]
        worker, held, _ = turns.memory[rows].unbind(dim=1)
        delegated = held > 0
        with torch.no_grad():
            state = turns.state(cohort, starts[options[delegated] + 1])
            then = system.view(state), system.classify(state.answers)
            online = system.control(*then) if self._settings.double else None
            later = rules.controller_discount * bootstrap(target.control(*then), online)
        now = system.view(turns.state(cohort, rows[delegated]))
        values = system.control(now, believed[delegated]).gather(1, worker[delegated, None])[:, 0]
        errors = values - earned[options[delegated]] / rules.right - later
        return errors.square().sum() / len(rows), nll_loss(believed, disease)

    def _worker_loss(
        self, target: Hierarchy, turns: Turns, rows: Tensor, reward: Tensor, found: Tensor
    ) -> Tensor:
        cohort, system, rules = self._cohort, self.system, self.system.rules
        state, order, earned = turns.state(cohort, rows), turns.order[rows], reward[rows]
        worker, held, _ = turns.memory[rows].unbind(dim=1)
        if system.association:
            earned = earned + system.association.critics(state, order)
        wanted = earned / rules.found
        going = ~found[rows] & (held < HOLD) & (state.turn + 1 < rules.turns)
        with torch.no_grad():
            then = system.view(turns.state(cohort, rows[going] + 1)), worker[going], held[going]
            online = system.work(*then) if self._settings.double else None
            later = bootstrap(target.work(*then), online)
            ended = later <= (0 if rules.hands_back else UNRATED)
            wanted[going] += rules.worker_discount * later.masked_fill(ended, 0)
        values = system.work(system.view(state), worker, held - 1)
        return mse_loss(values.gather(1, order[:, None])[:, 0], wanted)

    def _explore(self, epsilon: float, values: Tensor) -> Tensor:
        """With the chance `epsilon`, a patient's possible actions get random values."""
        noise = self._uniform(*values.shape)
        random = self._uniform(len(values), 1) < epsilon
        return torch.where(random & (values > UNRATED), noise, values)
