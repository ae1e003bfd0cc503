"""Training MedRIA: the VAE and the diagnosis model first, and then actor and critic by PPO."""

from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import mse_loss, nll_loss

from ...inquiry.published import UNASKED, UNRATED
from ..policy.ppo import clipped_gain
from .cohort import Cohort
from .layers import adam, descend, perceptron
from .medria import RIGHT, TURNS, Medria, Sight, shaped_rewards
from .settings import Part, Settings
from .simulator import STOP, State, Turns, play
from .trainer import Trainer
from .vae import LATENT

#: The share of the rounds that comes before PPO.
PRETRAINING = 0.4
UPDATES = 32
RATE, PPO_RATE = 2e-3, 3e-4
#: The weight of the VAE's divergence from its prior.
DIVERGENCE = 0.1
DISCOUNT, SMOOTHING, ENTROPY, EPOCHS = 0.95, 0.8, 0.01, 2


def advantages(reward: Tensor, value: Tensor, turn: Tensor, stops: Tensor) -> Tensor:
    """Generalised advantage estimation, on rows that run dialogue by dialogue."""
    advantage = reward + DISCOUNT * value.roll(-1) * ~stops - value
    for late in reversed(range(int(turn.max()))):
        rows = ((turn == late) & ~stops).nonzero()[:, 0]
        advantage[rows] += DISCOUNT * SMOOTHING * advantage[rows + 1]
    return advantage


class Ppo(Trainer):
    system: Medria

    def __init__(self, cohort: Cohort, settings: Settings, generator: torch.Generator) -> None:
        super().__init__(cohort, settings, generator)
        questions, diseases, width = cohort.questions, len(cohort.diseases), settings.width
        self.system = system = Medria(questions, diseases, settings)
        inputs = questions.channels * questions.findings + LATENT * bool(system.vae) + diseases + 1
        self._critic = perceptron(inputs, width, width, width, width, 1)
        self.modules = nn.ModuleList([system, self._critic])
        vae = [system.vae] if system.vae else []
        self.optimisers = [
            adam(system.diagnosis, cases=len(cohort)),
            adam(system.actor, *vae),
            adam(system.actor, self._critic, *(each.decoder for each in vae)),
        ]

    def round(self, done: int) -> None:
        gone = done / self._settings.rounds
        if gone < PRETRAINING:
            for _ in range(UPDATES):
                self._pretrain(RATE * min(1, 2 * (1 - gone / PRETRAINING)))
        else:
            self._reinforce(PPO_RATE * min(1, 2 * (1 - gone) / (1 - PRETRAINING)))

    def _pretrain(self, rate: float) -> None:
        cohort, system = self._cohort, self.system
        cases = self._draw(len(cohort), self._settings.dialogues // 4)
        state = self._partly_observed(cases)
        loss = nll_loss(system.classify(state.answers), cohort.disease[cases])
        descend(self.optimisers[0], loss, rate)
        losses = []
        if vae := system.vae:
            mean, precision = vae.encode(cohort.questions.one_hot(state.answers))
            noise = torch.randn(mean.shape, generator=self._generator)
            guessed = vae.decode(mean + noise * precision.rsqrt())
            fit = (guessed * cohort.questions.one_hot(cohort.answers[cases])).sum()
            divergence = (mean.square() + 1 / precision + precision.log() - 1).sum() / 2
            losses.append((DIVERGENCE * divergence - fit) / len(cases))
        if self._settings.has(Part.WARM_START):
            losses.append(self._imitation(state, cohort.recorded[cases]))
        if losses:
            descend(self.optimisers[1], torch.stack(losses).sum(), rate)

    def _partly_observed(self, cases: Tensor) -> State:
        """Findings are dropped at random, and those of a late stage more often."""
        cohort, questions = self._cohort, self._cohort.questions
        opening, recorded = cohort.opening[cases], questions.by_order(cohort.recorded[cases])
        chance = self._uniform(len(cases), 1) * torch.where(
            recorded, 1, min(1, TURNS / questions.orders)
        )
        last_stage = questions.stage[self._draw(questions.orders, len(cases))]
        asked = (self._uniform(*chance.shape) < chance) & (questions.stage <= last_stage[:, None])
        answers = cohort.answers[cases] * (opening | asked[:, questions.order_of])
        return State(answers, opening, asked.sum(dim=1).clamp(max=TURNS - 1))

    def _imitation(self, state: State, recorded: Tensor) -> Tensor:
        """The physician would ask any recorded finding of the earliest stage, or else stop."""
        questions, sight = self._cohort.questions, self.system.see(state)
        wanted = questions.by_order(recorded & (state.answers == UNASKED)) & sight.allowed[:, :-1]
        wanted &= questions.stage == questions.stage.where(wanted, 99).amin(dim=1, keepdim=True)
        wanted = torch.cat([wanted, ~wanted.any(dim=1, keepdim=True)], dim=1)
        return -((self.system.act(sight) * wanted).sum(dim=1) / wanted.sum(dim=1)).mean()

    def _reinforce(self, rate: float) -> None:
        cohort, system, size = self._cohort, self.system, self._settings.dialogues // 2
        turns = play(
            cohort, self._draw(len(cohort), size), partial(system.choose, explore=self._sample)
        )
        sight, action = system.see(turns.state(cohort)), turns.order % (cohort.questions.orders + 1)
        with torch.no_grad():
            before, value = system.act(sight).gather(1, action[:, None])[:, 0], self._value(sight)
        advantage = advantages(self._rewards(turns, sight), value, turns.turn, turns.order == STOP)
        target, advantage = advantage + value, advantage - advantage.mean()
        advantage /= advantage.std(correction=0) + 1e-6
        for _ in range(EPOCHS):
            for rows in torch.split(torch.randperm(len(action), generator=self._generator), size):
                seen = Sight(*(column[rows] for column in sight))
                chances = system.act(seen)
                taken = chances.gather(1, action[rows, None])[:, 0]
                gain = clipped_gain(taken - before[rows], advantage[rows])
                gain = gain - ENTROPY * (chances.exp() * chances).sum(dim=1)
                loss = mse_loss(self._value(seen), target[rows]) - gain.mean()
                descend(self.optimisers[2], loss, rate)
        if self._settings.has(Part.FINE_TUNING):
            for ends in turns.ends.chunk(4):
                believed = system.classify(turns.answers[ends])
                loss = nll_loss(believed, cohort.disease[turns.case[ends]])
                descend(self.optimisers[0], loss, rate)

    def _rewards(self, turns: Turns, sight: Sight) -> Tensor:
        cohort, believed = self._cohort, sight.context[:, :-1]
        disease = cohort.disease[turns.case]
        right = believed.argmax(dim=1) == disease
        if not self._settings.has(Part.SHAPING):
            return RIGHT * (right & (turns.order == STOP))
        truth = believed.gather(1, disease[:, None])[:, 0].clamp(min=1e-9).log()
        state, recorded = turns.state(cohort), cohort.recorded[turns.case]
        shift = truth.roll(-1) - truth
        return shaped_rewards(cohort.questions, state, recorded, turns.order, shift, right)

    def _value(self, sight: Sight) -> Tensor:
        inputs = torch.cat([sight.one_hot.flatten(1), sight.latent, sight.context], dim=1)
        value: Tensor = self._critic(inputs)[:, 0]
        return value

    def _sample(self, log_chances: Tensor) -> Tensor:
        """One action is drawn, and made certain."""
        drawn = torch.multinomial(log_chances.exp(), 1, generator=self._generator)
        return torch.full_like(log_chances, UNRATED).scatter(1, drawn, 0)
