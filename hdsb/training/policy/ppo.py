"""Proximal policy optimisation (Schulman et al. 2017), after a start by imitation.

An action has two parts: whether to go on, where the rules leave that open, and then which step.
"""

from dataclasses import dataclass, fields

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from .agent import Actor, Critic, log_chances
from .clinic import STOP, Clinic, Turn
from .teacher import teacher

#: Steps of each patient between updates.
TURNS = 4
#: λ of generalised advantage estimation.
SMOOTHING = 0.3
CLIP = 0.2
EPOCHS = 3
BATCH = 1024
ENTROPY = 0.005
#: Advantages are divided by this power of their expected size, so that late steps count too.
LEVELLING = 0.7


@dataclass(frozen=True, eq=False)
class Experience:
    """What was seen (see `Turn`), what was done and what came of it, one row a step."""

    steps: Tensor
    case: Tensor
    listed: Tensor
    room: Tensor
    details: Tensor
    allowed: Tensor
    may_stop: Tensor
    went_on: Tensor
    place: Tensor
    log_chance: Tensor
    advantage: Tensor
    target: Tensor
    reward: Tensor

    def rows(self, chosen: Tensor) -> Experience:
        return Experience(*(getattr(self, field.name)[chosen] for field in fields(self)))


@torch.no_grad()
def gather(
    clinic: Clinic, actor: Actor, critic: Critic, generator: torch.Generator, *, taught: bool
) -> Experience:
    """`TURNS` steps of every patient, chosen by the teacher or by the actor."""
    rows, estimates, turn = [], [], clinic.look()
    value, spread = critic(*_tensors(turn)[:5])
    for _ in range(TURNS):
        *sight, if_going, if_stopping, may_stop, choices = _tensors(turn)
        scores, go = (teacher if taught else actor)(*sight[:3])
        went_on = ~may_stop | (torch.rand(len(go), generator=generator) < torch.sigmoid(go))
        allowed = torch.where(went_on[:, None], if_going, if_stopping)
        chances = log_chances(scores, allowed).exp()
        place = torch.multinomial(chances, 1, generator=generator)[:, 0]
        log_chance, _ = _judge(scores, go, allowed, may_stop, went_on, place)
        live = allowed.any(dim=1)
        result = clinic.act(choices.gather(1, place[:, None])[:, 0].where(live, STOP).numpy())
        turn = result.happened
        reward, chance = torch.from_numpy(result.reward), torch.from_numpy(result.chance)
        following = critic(*_tensors(turn)[:5])
        later = torch.lerp(critic(*_tensors(result.otherwise)[:5])[0], following[0], chance)
        rows.append((*sight, allowed, may_stop, went_on, place, log_chance, reward, value, spread))
        estimates.append((reward + live * later - value, live))
        value, spread = following
    advantages = [torch.zeros_like(value)]
    for surprise, live in reversed(estimates):
        advantages.append(surprise + SMOOTHING * live * advantages[-1])
    *kept, reward, value, spread = (torch.cat(column) for column in zip(*rows, strict=True))
    advantage = torch.cat(advantages[:0:-1])
    levelled = advantage / spread**LEVELLING
    kept += levelled / levelled.std(), advantage + value, reward
    return Experience(*kept)


def improve(
    experience: Experience,
    actor: Actor,
    critic: Critic,
    optimiser: torch.optim.Optimizer,
    generator: torch.Generator,
    *,
    taught: bool,
) -> None:
    for _ in range(EPOCHS):
        for chosen in torch.split(
            torch.randperm(len(experience.place), generator=generator), BATCH
        ):
            batch = experience.rows(chosen)
            value, spread = critic(batch.steps, batch.case, batch.listed, batch.room, batch.details)
            # A Gaussian's likelihood, weighted back towards the plain squared error.
            surprise = ((value - batch.target) / spread) ** 2 / 2 + spread.log()
            loss = (surprise * (spread.detach() / 0.01) ** (2 - 2 * LEVELLING)).mean()
            loss = loss + (_imitation if taught else _clipped)(actor, batch)
            optimiser.zero_grad()
            loss.backward()
            for part in (actor, critic):
                torch.nn.utils.clip_grad_norm_(part.parameters(), 1.0)
            optimiser.step()


def clipped_gain(log_ratio: Tensor, advantage: Tensor) -> Tensor:
    """PPO's objective for each action."""
    ratio = log_ratio.exp()
    return torch.minimum(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)


def _clipped(actor: Actor, batch: Experience) -> Tensor:
    scores, go = actor(batch.steps, batch.case, batch.listed)
    log_chance, entropy = _judge(
        scores, go, batch.allowed, batch.may_stop, batch.went_on, batch.place
    )
    gain = clipped_gain(log_chance - batch.log_chance, batch.advantage)
    return -(gain + ENTROPY * entropy).mean()


def _imitation(actor: Actor, batch: Experience) -> Tensor:
    sight = batch.steps, batch.case, batch.listed
    (scores, go), (wanted, wanted_go) = actor(*sight), teacher(*sight)
    choice = log_chances(wanted, batch.listed).exp() * log_chances(scores, batch.listed)
    going = torch.binary_cross_entropy_with_logits(go, torch.sigmoid(wanted_go))
    return going.mean() - choice.sum(dim=1).mean()


def _judge(
    scores: Tensor, go: Tensor, allowed: Tensor, may_stop: Tensor, went_on: Tensor, place: Tensor
) -> tuple[Tensor, Tensor]:
    """The log-probability of each action, and the entropy of the choices that it was made from."""
    chances, chooses = log_chances(scores, allowed), allowed.any(dim=1)
    going = torch.stack([logsigmoid(-go), logsigmoid(go)], dim=1)
    log_chance = chooses * chances.gather(1, place[:, None])[:, 0]
    log_chance = log_chance + may_stop * going.gather(1, went_on[:, None].long())[:, 0]
    entropy = chooses * (chances.exp() * chances).sum(1) + may_stop * (going.exp() * going).sum(1)
    return log_chance, -entropy


def _tensors(turn: Turn) -> list[Tensor]:
    return [torch.from_numpy(array) for array in vars(turn).values()]
