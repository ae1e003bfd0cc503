"""The numbers that the learned policy reads. None names a finding, so any network will do.

A step's gains are set against its price: its burden times the gain in the chance of a right
diagnosis that each unit of cost must buy. So one policy serves every pace and scale of costs.
"""

from dataclasses import dataclass

import numpy as np

from ..reasoning.blocks import Numbers
from ..reasoning.value import share
from .prospect import Indices, Mask, Prospect
from .rules import Ruling, Tier

#: How many steps the policy chooses among.
SHORTLIST = 16

GAINS = (
    "information",
    "information on each diagnosis",
    "squared error removed",
    "errors put right",
    "lead changed",
    "best efficiency index",
    "summed efficiency index",
    "doubt removed where it can be settled",
    "open risks addressed",
    "open risks excluded",
    "excluded risks caught",
    "gain behind this gate",
)
PLAIN = (
    "price",
    "price of its gate",
    "squared error removed against the best step",
    "the same for its cost",
    "power against the best step for its diagnoses",
    "thrift against the best step for its diagnoses",
    "largest share of an open risk",
    "chance of reopening a risk",
    "chance of an abnormal answer",
    "association with the findings",
    "results",
    "examination",
    "test",
    "harm",
    "in the first tier",
    "owed",
)
STEP_FEATURES = GAINS + PLAIN
CASE_FEATURES = (
    "leading probability",
    "second probability",
    "expected errors",
    "expected errors, as a logarithm",
    "errors that can be settled",
    "entropy",
    "chance of a missed risk",
    "open risks",
    "greatest urgency",
    "diagnoses coexist",
    "steps left",
    "steps worth their price",
    "may stop",
)


@dataclass(frozen=True, eq=False)
class Features:
    #: (patients, SHORTLIST, STEP_FEATURES) and (patients, CASE_FEATURES).
    steps: Numbers
    case: Numbers
    #: Which step each place of the shortlist holds, and whether it holds one.
    shortlist: Indices
    listed: Mask
    #: A rough order for all the steps, as (steps, patients).
    promise: Numbers


def features(prospect: Prospect, ruling: Ruling, value: Numbers | float) -> Features:
    """`value` is the least gain for a unit of cost: one number, or one for each patient."""
    reader = _Reader(prospect, ruling, value)
    columns, offered = reader.gains() | reader.plain(), reader.offered
    table = np.empty((len(STEP_FEATURES), *offered.shape), np.float32)
    for row, name in zip(table, STEP_FEATURES, strict=True):
        row[:] = columns[name]
    table[: len(GAINS)] = _log(table[: len(GAINS)] * reader.kept / reader.price, 0.03)

    rough = prospect.whole / 4 + reader.sharpens + 2 * columns["excluded risks caught"]
    promise = np.log(rough * reader.kept + 1e-9) - 0.7 * np.log(reader.price)
    rank = promise + 100 * columns["in the first tier"] + 50 * ruling.owed
    places = np.minimum(np.arange(SHORTLIST), len(rank) - 1)
    shortlist = np.argsort(np.where(offered, -rank, np.inf), axis=0, kind="stable")[places].T
    everyone = np.arange(len(shortlist))[:, None]
    listed = offered[shortlist, everyone] & (np.arange(SHORTLIST) == places)
    steps = table.transpose(1, 2, 0)[shortlist, everyone] * listed[:, :, None]
    whole = reader.case()
    case = np.stack([whole[name] for name in CASE_FEATURES], axis=1, dtype=np.float32)
    return Features(steps, case, shortlist, listed, promise)


class _Reader:
    """A step's arrays are (steps, patients), and may have a first axis of diagnoses."""

    def __init__(self, prospect: Prospect, ruling: Ruling, value: Numbers | float) -> None:
        self._prospect, self._ruling = prospect, ruling
        doubt, offer = prospect.doubt, prospect.offer
        self.offered = ruling.tier != Tier.NOT_OFFERED
        # A step for an open risk does not lose its place to a queue.
        queued = self.offered & (ruling.tier >= Tier.OPTIONAL)
        self.price = (np.where(queued, offer.burden, offer.cost) * value).astype(np.float32)
        #: The share of a step's value that the awaited results leave.
        self.kept = self.offered * share(prospect.added, prospect.whole).clip(0, 1)
        self._shares = prospect.shares * self.kept
        self._error = np.minimum(doubt.probability, doubt.against)
        after = prospect.total(prospect.present * share(prospect.absent, prospect.chance))
        #: The expected fall in each diagnosis's p(1 − p), and its sum.
        self._squared = np.maximum((doubt.probability * doubt.against)[:, None] - after, 0)
        self.sharpens = self._squared.sum(axis=0)
        # Doubt that no affordable step can remove is not worth chipping at.
        affordable = np.exp(-self.price / (self._error[:, None] + 1e-6))
        self._settles = self._error * np.minimum((self._shares * affordable).sum(axis=1), 1)
        own = np.arange(len(self.offered))[:, None]
        steps, patients = self._gated = np.nonzero(self.offered & (offer.first != own))
        self._gates = np.broadcast_to(offer.first, self.offered.shape)[steps, patients], patients

    def gains(self) -> dict[str, Numbers]:
        prospect, doubt, risks = self._prospect, self._prospect.doubt, self._prospect.risks
        errors_after = prospect.total(np.minimum(prospect.present, prospect.absent))
        lead_after = prospect.total(prospect.present.max(axis=0)[None])[0]
        behind = np.zeros_like(self.sharpens)
        np.maximum.at(behind, self._gates, (self.sharpens * self.kept)[self._gated])
        return {
            "information": prospect.whole,
            "information on each diagnosis": prospect.each.sum(axis=0),
            "squared error removed": self.sharpens,
            "errors put right": (self._error[:, None] - errors_after).sum(axis=0),
            "lead changed": lead_after - doubt.probability.max(axis=0),
            "best efficiency index": prospect.efficiency.max(axis=0),
            "summed efficiency index": prospect.efficiency.sum(axis=0),
            "doubt removed where it can be settled": _weighted(prospect.shares, self._settles),
            "open risks addressed": self._ruling.addresses.sum(axis=0),
            "open risks excluded": _weighted(prospect.excludes, doubt.open[risks]),
            "excluded risks caught": _weighted(prospect.catches, doubt.excluded[risks]),
            "gain behind this gate": behind,
        }

    def plain(self) -> dict[str, Numbers]:
        prospect, facts, ruling = self._prospect, self._prospect.facts, self._ruling
        price, sharpens, abnormal = self.price, self.sharpens * self.kept, prospect.abnormal
        gate_price = np.zeros_like(sharpens)
        gate_price[self._gated] = price[self._gates]

        def for_its_diagnoses(merit: Numbers) -> Numbers:
            return share((self._squared * _against_best(merit, 1)).sum(axis=0), self.sharpens)

        lift = (abnormal + 0.01) / (facts.usually_abnormal + 0.01)
        return {
            "price": np.log(price) / 3 + 1.5,
            "price of its gate": np.log1p(gate_price / price),
            "squared error removed against the best step": _against_best(sharpens, 0),
            "the same for its cost": _against_best(sharpens / price, 0),
            "power against the best step for its diagnoses": for_its_diagnoses(self._shares),
            "thrift against the best step for its diagnoses": for_its_diagnoses(
                self._shares / price
            ),
            "largest share of an open risk": ruling.addresses.max(axis=0, initial=0),
            "chance of reopening a risk": np.sqrt(prospect.reopens.max(axis=0, initial=0)),
            "chance of an abnormal answer": abnormal,
            "association with the findings": np.log(lift) / 2,
            "results": np.log(facts.results) / 2,
            "examination": facts.stage == 1,
            "test": facts.stage == 2,
            "harm": facts.harmful,
            "in the first tier": ruling.tier == ruling.first_tier,
            "owed": ruling.owed,
        }

    def case(self) -> dict[str, Numbers]:
        doubt, errors = self._prospect.doubt, self._error.sum(axis=0)
        leading = np.sort(doubt.probability, axis=0)[::-1]
        missed = (doubt.probability * doubt.excluded).sum(axis=0)
        worthwhile = (self.sharpens * self.kept > self.price).sum(axis=0)
        return {
            "leading probability": leading[0],
            "second probability": leading[1:].max(axis=0, initial=0),
            "expected errors": np.minimum(errors, 3),
            "expected errors, as a logarithm": _log(10 * errors, 0.003),
            "errors that can be settled": _log(10 * self._settles.sum(axis=0), 0.003),
            "entropy": _log(doubt.entropy.sum(axis=0), 0.003),
            "chance of a missed risk": _log(100 * missed, 0.01),
            "open risks": np.log1p(doubt.open.sum(axis=0)),
            "greatest urgency": np.log1p(np.minimum(doubt.urgency.max(axis=0), 1e4)) / 4,
            "diagnoses coexist": np.full(len(errors), doubt.coexist),
            "steps left": np.log1p(np.minimum(self.offered.sum(axis=0), 100)) / 3,
            "steps worth their price": np.log1p(np.minimum(worthwhile, 50)) / 2,
            "may stop": self._ruling.first_tier == Tier.OPTIONAL,
        }


def _weighted(by_diagnosis: Numbers, weights: Numbers) -> Numbers:
    total: Numbers = (by_diagnosis * weights[:, None]).sum(axis=0)
    return total


def _against_best(values: Numbers, axis: int) -> Numbers:
    return share(values, values.max(axis=axis, keepdims=True))


def _log(values: Numbers, floor: float) -> Numbers:
    squashed: Numbers = np.log(np.minimum(np.maximum(values, 0), 1e4) + floor) / 3
    return squashed
