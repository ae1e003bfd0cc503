"""Batches of simulated patients on one network. Every array's last axis is the patients'."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...inquiry.facts import facts
from ...inquiry.prospect import Doubt, Indices, Mask, Offer, Prospect
from ...reasoning import value
from ...reasoning.blocks import Blocks, Numbers
from .stand_in import StandIn

#: A difference of two single-precision numbers means nothing under this share of them.
_ROUNDING = 1e-6
#: Smaller weights would lead to subnormal numbers, which slow every product.
_LEAST_WEIGHT = 1e-12


@dataclass(frozen=True, eq=False)
class Patients:
    """A patient is what is believed of them: each answer is drawn when it is asked for."""

    #: P(world | findings), as (worlds, patients).
    weights: Numbers
    #: As (steps, patients).
    unasked: Mask


@dataclass(frozen=True, eq=False)
class Fork:
    """Two outcomes of each patient's step: the one that happens, and one of the others.

    Weighting the first by its `chance` and the second by the rest estimates an average over all
    the outcomes without bias, and for a yes or no question exactly.
    """

    happens: Indices
    otherwise: Indices
    chance: Numbers


class Simulator:
    def __init__(self, stand_in: StandIn, rng: np.random.Generator) -> None:
        self.stand_in, self._rng = stand_in, rng
        model, groups = stand_in.model, stand_in.groups
        self._members = list(map(len, groups))
        self._states = stand_in.results.groups
        self._table = np.ascontiguousarray(stand_in.results.matrix.T)
        self._outcomes = np.ascontiguousarray(stand_in.outcomes.matrix.T)
        self._steps = stand_in.outcomes.groups
        self._step_of = self._steps.spread(np.arange(len(self._steps.sizes)))
        sizes = model.blocks.sizes
        states = zip(stand_in.truth, sizes, strict=True)
        has = np.vstack([truth == np.arange(size)[:, None] for truth, size in states])
        self._has: Numbers = has.astype(np.float32)
        self._worlds = [np.flatnonzero(row) for row in has[model.diagnosis_rows]]
        self._tables = [np.ascontiguousarray(self._table[:, worlds]) for worlds in self._worlds]
        self._binary = model.blocks.spread(sizes)[model.diagnosis_rows] == 2
        self._radix = np.cumprod(sizes) // sizes
        self._codes = (self._radix @ stand_in.truth)[:, None]
        self._limit = model.limits[:, None].astype(np.float32)
        place = {name: i for i, group in enumerate(groups) for name in group}
        firsts = [stand_in.network.nodes[group[0]] for group in groups]
        self._gates = np.array([place.get(node.gate or "", i) for i, node in enumerate(firsts)])
        self.cost = np.array([[node.cost] for node in firsts], np.float32)
        self.facts = facts(model, groups)

    def admit(self, count: int) -> Patients:
        """New patients, each with a complaint and past triage."""
        stand_in, steps = self.stand_in, len(self.cost)
        opening = self._rng.choice(len(stand_in.opening), count, p=stand_in.opening)
        weights = _normalised(stand_in.prior[:, None] * self._outcomes[opening].T)
        world, everyone = self._draw(weights), np.arange(count)
        for check in range(steps, len(self._steps.sizes)):
            start = self._steps.starts[check]
            rows = self._outcomes[start : start + self._steps.sizes[check]]
            told = rows[self._draw(rows[:, world])].T
            weights = _normalised(weights * np.where(self._step_of[opening] == check, 1, told))
        unasked = np.ones((len(self._steps.sizes), count), bool)
        unasked[self._step_of[opening], everyone] = False
        return Patients(weights, unasked[:steps])

    def prospect(self, patients: Patients, cautious: Mask) -> Prospect:
        weights, unasked, model = patients.weights, patients.unasked, self.stand_in.model
        chance = self._table @ weights
        present = np.empty((len(self._worlds), *chance.shape), np.float32)
        for out, table, worlds in zip(present, self._tables, self._worlds, strict=True):
            np.dot(table, weights[worlds], out=out)
        with_it, without = (
            value.independent_outcomes(value.Outcomes(side, self._states), self._members)
            for side in (present, np.maximum(chance - present, _ROUNDING * chance))
        )
        either = with_it.matrix + without.matrix
        for_it, against_it = (value.bits(s.matrix, either, s.groups) for s in (with_it, without))
        probability, against = model.split(self._has @ weights)
        is_open = (probability >= self._limit) & (self._limit > 0)
        first: NDArray[np.int64] = np.broadcast_to(np.arange(len(unasked))[:, None], unasked.shape)
        for _ in range(2):
            gates = self._gates[first]
            first = np.where(np.take_along_axis(unasked, gates, axis=0), gates, first)
        return Prospect(
            Doubt(probability, against, self._limit, is_open, coexist=len(model.rows) > 1),
            self.facts,
            Offer(unasked, first, self.cost, self.cost),
            with_it.matrix,
            without.matrix,
            self._asked_outcomes,
            np.maximum(for_it.sum(axis=0) + against_it[self._binary].sum(axis=0), 0),
            np.maximum(for_it + against_it, 0),
            (~unasked).sum(axis=0),
            model.network.about.least_value,
            cautious,
        )

    def fork(self, patients: Patients, steps: Indices) -> Fork:
        rows = self._steps.starts[len(self.cost) - 1] + self._steps.sizes[len(self.cost) - 1]
        chances = (self._outcomes[:rows] @ patients.weights) * (self._step_of[:rows, None] == steps)
        happens, everyone = self._draw(chances), np.arange(len(steps))
        chance = chances[happens, everyone] / chances.sum(axis=0)
        chances[happens, everyone] *= _LEAST_WEIGHT
        return Fork(happens, self._draw(chances), chance)

    def told(self, patients: Patients, outcomes: Indices) -> Patients:
        unasked = patients.unasked.copy()
        unasked[self._step_of[outcomes], np.arange(len(outcomes))] = False
        return Patients(_normalised(patients.weights * self._outcomes[outcomes].T), unasked)

    def verdict(self, of: Patients, judged_by: Patients) -> tuple[Numbers, Numbers]:
        """The chance that a conclusion is right, and that it excludes a risk that is there.

        The conclusion is the likeliest state of every diagnosis node.
        """
        model, chances = self.stand_in.model, self._has @ of.weights
        likeliest = [part.argmax(axis=0) for part in np.split(chances, model.blocks.starts[1:])]
        right = self._codes == self._radix @ np.array(likeliest)
        excluded = chances[model.diagnosis_rows] < self._limit
        probability = self._has[model.diagnosis_rows] @ judged_by.weights
        return (judged_by.weights * right).sum(axis=0), (probability * excluded).sum(axis=0)

    @cached_property
    def _asked_outcomes(self) -> Blocks:
        return Blocks.of(self._steps.sizes[: len(self.cost)])

    def _draw(self, weights: Numbers) -> Indices:
        """A row for each column, in proportion to its weight."""
        running = weights.cumsum(axis=0, dtype=float)
        drawn: Indices = (running <= running[-1] * self._rng.random(weights.shape[1])).sum(axis=0)
        return drawn


def _normalised(weights: Numbers) -> Numbers:
    weights = weights / weights.sum(axis=0)
    return np.ascontiguousarray(np.maximum(weights, np.float32(_LEAST_WEIGHT) * (weights > 0)))
