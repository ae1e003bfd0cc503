"""What the safety rules and a policy see: each diagnosis, each step, and what it would tell.

Every array ends in an axis of patients, so that a case and a batch in training share this code.
The axis has length 1 where all patients have the same value.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..reasoning.blocks import Blocks, Numbers
from .facts import Facts

Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

#: In `Offer.first`: the step waits for a gate that cannot be asked now.
BLOCKED = -1


@dataclass(frozen=True, eq=False)
class Doubt:
    """Where each diagnosis stands. The arrays are (diagnoses, patients)."""

    probability: Numbers
    against: Numbers
    #: The threshold of a can't-miss diagnosis, and zero for any other.
    limit: Numbers
    open: Mask
    #: Whether a patient can have several of them at once.
    coexist: bool

    @cached_property
    def entropy(self) -> Numbers:
        sides = np.maximum([self.probability, self.against], 1e-30)
        entropy: Numbers = np.maximum(-(sides * np.log2(sides)).sum(axis=0), 1e-9)
        return entropy

    @cached_property
    def excluded(self) -> Mask:
        return self.probability < self.limit

    @cached_property
    def urgency(self) -> Numbers:
        """An open risk's odds over the odds of its threshold, and zero for other diagnoses."""
        limit = np.maximum(self.against * self.limit, 1e-30)
        odds: Numbers = self.probability * (1 - self.limit) / limit
        return np.where(self.open, odds, 0)


@dataclass(frozen=True, eq=False)
class Offer:
    """On what terms each step can be had now. The arrays are (steps, patients)."""

    unasked: Mask
    #: The step itself, the gate to answer before it, or `BLOCKED`.
    first: Indices
    cost: Numbers
    #: The cost with the present wait priced in; infinite while the service is out.
    burden: Numbers

    def of_first(self, values: Numbers) -> Numbers:
        """For each step, the value that belongs to `first`."""
        return np.take_along_axis(values, self.first, axis=0)


@dataclass(frozen=True, eq=False)
class Awaited:
    """What the results that are still awaited change."""

    #: What each step would add to them, in the shapes of `Prospect.whole` and `Prospect.each`.
    whole: Numbers
    each: Numbers
    #: The chance that they exclude each risk, as (diagnoses, patients).
    excludes: Numbers
    #: Whether a step would be back before the last of them, as (steps, patients).
    quicker: Mask


@dataclass(frozen=True, eq=False)
class Prospect:
    doubt: Doubt
    facts: Facts
    offer: Offer
    #: P(diagnosis, outcome) and P(its absence, outcome), as (diagnoses, outcomes, patients).
    present: Numbers
    absent: Numbers
    #: Which outcomes belong to which step.
    outcomes: Blocks
    #: Bits for the whole differential, as (steps, patients), as if nothing were awaited.
    whole: Numbers
    #: Bits on each diagnosis against its absence, as (diagnoses, steps, patients).
    each: Numbers
    #: How many questions and orders have been answered or are awaited, as (patients,).
    taken: Indices
    #: The network's `least_value`.
    least_value: float
    #: Whether the rules may owe a question that the policy would leave out, as (patients,).
    cautious: Mask
    awaited: Awaited | None = None

    @property
    def added(self) -> Numbers:
        """`whole`, beside the awaited results."""
        return self.awaited.whole if self.awaited else self.whole

    @cached_property
    def chance(self) -> Numbers:
        """P(outcome), in the shape of `present`."""
        chance: Numbers = self.present + self.absent
        return chance

    @property
    def abnormal(self) -> Numbers:
        """The chance of an abnormal answer, as (steps, patients)."""
        abnormal: Numbers = 1 - self.chance[0, self.outcomes.starts + self.facts.normal[:, 0]]
        return abnormal.clip(min=0)

    @cached_property
    def shares(self) -> Numbers:
        """The share of each diagnosis's entropy that a step removes, in the shape of `each`."""
        return np.minimum(self.each / self.doubt.entropy[:, None], 1)

    @cached_property
    def efficiency(self) -> Numbers:
        """Eq. 2 before the division by cost, for each diagnosis against its absence."""
        shift = self.present - self.doubt.probability[:, None] * self.chance
        return self.total(np.abs(shift, out=shift))

    @cached_property
    def risks(self) -> Indices:
        """The rows of the can't-miss diagnoses."""
        return np.flatnonzero(self.doubt.limit.any(axis=1))

    @cached_property
    def excludes(self) -> Numbers:
        """The chance that a step leaves a risk under its threshold: (risks, steps, patients)."""
        return self.total(self.chance[self.risks] * self._under)

    @cached_property
    def catches(self) -> Numbers:
        """The chance that a risk is there, and at or over its threshold after a step."""
        return self.total(self.present[self.risks] * ~self._under)

    @cached_property
    def reopens(self) -> Numbers:
        """The chance that a step reopens an excluded risk: (risks, steps, patients)."""
        return np.where(self.doubt.excluded[self.risks, None], 1 - self.excludes, 0)

    def total(self, by_outcome: Numbers) -> Numbers:
        """From (rows, outcomes, patients) to (rows, steps, patients)."""
        return self.outcomes.total(by_outcome, axis=1)

    @cached_property
    def _under(self) -> Mask:
        risks = self.risks
        return self.present[risks] < self.doubt.limit[risks, None] * self.chance[risks]
