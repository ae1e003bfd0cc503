"""Patients of many networks, inquired into side by side, and the reward for each step."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...inquiry.features import features
from ...inquiry.prospect import Indices, Mask
from ...inquiry.rules import Tier, apply_rules
from ...network import load
from ...reasoning.blocks import Numbers
from .random_networks import random_network
from .simulator import Patients, Simulator
from .stand_in import stand_in

STOP = -1
#: A right diagnosis earns 1. A can't-miss diagnosis that ends excluded loses this much as well.
MISS = 2.5
#: Going back to an earlier stage adds this share to a step's price.
GOING_BACK = 0.25
#: A patient's price of cost lies between these multiples of the network's `least_value`.
THRIFT = (1 / 8, 12.0)
#: Each bundled network's part of the patients. Random networks have the rest.
BUNDLED = {"chest-pain": 0.3125, "alarm": 0.1875, "acute-care": 0.0625, "asia": 0.005}
#: The critic also sees each diagnosis's probability and which steps are left, up to this many.
DETAILS = 128


@dataclass(frozen=True, eq=False)
class Turn:
    """Patients before a step. The first axis is the patients'."""

    steps: Numbers
    case: Numbers
    listed: Mask
    #: For the critic alone: the network's place in the clinic, and `DETAILS` numbers.
    room: Indices
    details: Numbers
    #: The places of the shortlist to choose from: on going on, and on stopping.
    if_going: Mask
    if_stopping: Mask
    may_stop: Mask
    #: The step that each place stands for.
    choices: Indices

    @classmethod
    def joined(cls, turns: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(t).values() for t in turns), strict=True)))


@dataclass(frozen=True, eq=False)
class Result:
    """What came of a step, and what else might have. See `Fork`."""

    #: Averaged over both.
    reward: Numbers
    chance: Numbers
    happened: Turn
    otherwise: Turn


@dataclass(frozen=True, eq=False)
class Visits:
    """All that changes in a room. The last axis is the patients'."""

    weights: Numbers
    unasked: Mask
    #: The price of cost, `Prospect.cautious`, and the furthest stage so far.
    value: Numbers
    cautious: Mask
    stage: Numbers

    @property
    def patients(self) -> Patients:
        return Patients(self.weights, self.unasked)


class Room:
    """The patients of one network. One who is done gives way to a new one."""

    def __init__(self, simulator: Simulator, number: int, count: int, rng: np.random.Generator):
        self._simulator, self._number, self._rng = simulator, number, rng
        self.count = count
        self.visits = self._admit(count)

    def look(self, visits: Visits) -> Turn:
        prospect = self._simulator.prospect(visits.patients, visits.cautious)
        ruling = apply_rules(prospect)
        seen = features(prospect, ruling, visits.value)
        places = seen.shortlist, np.arange(self.count)[:, None]
        probability = prospect.doubt.probability
        known = (visits.stage[None], np.log(probability + 1e-4) / 4 + 1, 2 * np.sqrt(probability))
        rows = np.vstack([*known, ~visits.unasked])[:DETAILS]
        details = np.zeros((self.count, DETAILS), np.float32)
        details[:, : len(rows)] = rows.T
        return Turn(
            seen.steps,
            seen.case,
            seen.listed,
            np.full(self.count, self._number),
            details,
            seen.listed & (ruling.tier[places] == ruling.first_tier[:, None]),
            seen.listed & ruling.owed[places],
            ruling.first_tier == Tier.OPTIONAL,
            prospect.offer.first[places],
        )

    def act(self, steps: Indices) -> Result:
        """Takes each patient's step, or `STOP`."""
        simulator, before, done = self._simulator, self.visits, steps == STOP
        steps = np.where(done, 0, steps)
        fork, stage = simulator.fork(before.patients, steps), simulator.facts.stage[steps, 0]
        price = before.value * simulator.cost[steps, 0] * (1 + GOING_BACK * (stage < before.stage))
        newcomers, ends, gains = self._admit(int(done.sum())), [], []
        for outcomes in (fork.happens, fork.otherwise):
            told = simulator.told(before.patients, outcomes)
            # The old conclusion is judged again on the new findings. That leaves its expectation
            # as it was, and takes out the luck of an answer that changes no conclusion.
            right, missed = simulator.verdict(told, judged_by=told)
            was_right, was_missed = simulator.verdict(before.patients, judged_by=told)
            gains.append(right - was_right - MISS * (missed - was_missed))
            lasting = before.value.copy(), before.cautious.copy(), np.maximum(stage, before.stage)
            ends.append(Visits(told.weights, told.unasked, *lasting))
            for name, array in vars(newcomers).items():
                getattr(ends[-1], name)[..., done] = array
        self.visits = ends[0]
        reward = fork.chance * gains[0] + (1 - fork.chance) * gains[1] - price
        return Result((reward * ~done).astype(np.float32), fork.chance, *map(self.look, ends))

    def _admit(self, count: int) -> Visits:
        patients = self._simulator.admit(count)
        thrift = np.exp(self._rng.uniform(math.log(THRIFT[0]), math.log(THRIFT[1]), count))
        return Visits(
            patients.weights,
            patients.unasked,
            thrift * self._simulator.stand_in.network.about.least_value,
            thrift < np.exp(self._rng.normal(0.5, 1, count)),
            np.zeros(count),
        )


class Clinic:
    def __init__(self, rooms: Sequence[Room]) -> None:
        self.rooms = rooms
        self._splits = np.cumsum([room.count for room in rooms])[:-1]

    @classmethod
    def mixed(cls, patients: int, random: int, sample: int, rng: np.random.Generator) -> Self:
        """The bundled networks and `random` random ones, each a stand-in from `sample` patients."""
        shares = [(load(name), part, sample) for name, part in BUNDLED.items()]
        rest = (1 - sum(BUNDLED.values())) / max(random, 1)
        shares += [(random_network(seed), rest, sample // 15) for seed in range(random)]
        rooms = []
        for number, (network, part, size) in enumerate(shares):
            simulator = Simulator(stand_in(network, rng, size), rng)
            # Larger batches no longer fit the processor's cache.
            count = max(1, round(part * patients))
            rooms += [
                Room(simulator, number, min(128, count - i), rng) for i in range(0, count, 128)
            ]
        return cls(rooms)

    def look(self) -> Turn:
        return Turn.joined([room.look(room.visits) for room in self.rooms])

    def act(self, steps: Indices) -> Result:
        parts = zip(self.rooms, np.split(steps, self._splits), strict=True)
        results = [room.act(part) for room, part in parts]
        return Result(
            np.concatenate([result.reward for result in results]),
            np.concatenate([result.chance for result in results]),
            Turn.joined([result.happened for result in results]),
            Turn.joined([result.otherwise for result in results]),
        )
