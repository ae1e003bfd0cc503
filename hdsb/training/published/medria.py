"""MedRIA's actor and diagnosis model, and its rewards."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from ...inquiry.published import UNASKED, UNRATED
from .cohort import Questions
from .layers import perceptron
from .settings import Part, Settings
from .simulator import STOP, Choice, State, System
from .vae import Vae

#: The paper's N_T, alpha, m and reward for the right diagnosis, all from its emergency task.
TURNS, MATCHED, HASTE, RIGHT = 21, 0.2, 0.2, 2.0
_AFTER_ALL_STAGES = 3


class Sight(NamedTuple):
    """A `State` as the actor and the critic read it."""

    one_hot: Tensor
    #: The VAE's posterior mean, with no columns if there is no VAE.
    latent: Tensor
    #: The diagnosis model's probabilities, and then the share of the turns that is gone.
    context: Tensor
    #: Each order and, last, stopping.
    allowed: Tensor


def stage_reached(questions: Questions, state: State) -> Tensor:
    """The latest stage of anything asked for. What the patient opened with does not count."""
    asked = questions.by_order((state.answers != UNASKED) & ~state.opening)
    return (asked * questions.stage).amax(dim=1)


class Medria(System):
    def __init__(self, questions: Questions, diseases: int, settings: Settings) -> None:
        super().__init__(questions)
        width, features = settings.width, questions.channels * questions.findings
        self.vae = Vae(questions, width) if settings.has(Part.VAE) else None
        self.diagnosis = perceptron(features, width, width, width, width, diseases)
        self.actor = perceptron(features + diseases + 1, width, questions.orders + 1)

    @torch.no_grad()
    def see(self, state: State) -> Sight:
        """No gradient flows back from here: the encoder stays as it was trained."""
        questions = self.questions
        one_hot, clock = questions.one_hot(state.answers), state.turn[:, None] / TURNS
        latent = self.vae.encode(one_hot)[0] if self.vae else clock[:, :0]
        orders = questions.unasked(state.answers) & (clock < 1)
        orders = orders & (questions.stage >= stage_reached(questions, state)[:, None])
        context = torch.cat([self.classify(state.answers).exp(), clock], dim=1)
        return Sight(one_hot, latent, context, torch.cat([orders, clock >= 0], dim=1))

    def act(self, sight: Sight) -> Tensor:
        """The log-probability of each order and, last, of stopping."""
        features = self.vae.decode(sight.latent).exp() if self.vae else sight.one_hot
        logits: Tensor = self.actor(torch.cat([features.flatten(1), sight.context], dim=1))
        return logits.where(sight.allowed, 2 * UNRATED).log_softmax(dim=1)

    def choose(
        self, state: State, memory: Tensor, explore: Callable[[Tensor], Tensor] = lambda p: p
    ) -> Choice:
        """Stopping is set against all the orders together, since many may be equally good."""
        chances = explore(self.act(self.see(state))).clamp(min=UNRATED)
        return Choice(chances[:, :-1], chances[:, -1].exp() < 0.5, memory)

    def classify(self, answers: Tensor) -> Tensor:
        logits: Tensor = self.diagnosis(self.questions.one_hot(answers).flatten(1))
        return logits.log_softmax(dim=1)


def shaped_rewards(
    questions: Questions,
    state: State,
    recorded: Tensor,
    order: Tensor,
    shift: Tensor,
    right: Tensor,
) -> Tensor:
    """R_short for an order and R_long for `STOP`, one for each row of `state`.

    `shift` is the change that the answer makes in the log-probability of the true disease, and
    `right` says whether the diagnosis model is right now.
    """
    stops, wanted = order == STOP, questions.by_order(recorded & (state.answers == UNASKED))
    entered = torch.where(stops, _AFTER_ALL_STAGES, questions.stage[order])
    left = questions.stage >= stage_reached(questions, state)[:, None]
    left &= questions.stage < entered[:, None]
    haste = HASTE * (wanted & left).sum(dim=1)
    matched = wanted[torch.arange(len(order)), order] & ~stops
    return torch.where(stops & right, RIGHT, matched * (shift.abs() + MATCHED) - haste)
