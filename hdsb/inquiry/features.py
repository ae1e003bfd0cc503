"""The numbers that the learned policy reads. None names a finding, so any network will do.

A step's gains are set against its price: its burden times the gain in the chance of a right
diagnosis that each unit of cost must buy. So one policy serves every pace and scale of costs.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..network import Array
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

Floats = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Features:
    #: (patients, SHORTLIST, STEP_FEATURES) and (patients, CASE_FEATURES).
    steps: Floats
    case: Floats
    #: Which step each place of the shortlist holds, and whether it holds one.
    shortlist: Indices
    listed: Mask
    #: A rough order for all the steps, as (steps, patients).
    promise: Array


def features(prospect: Prospect, ruling: Ruling, value: Array | float) -> Features:
    """`value` is the least gain for a unit of cost: one number, or one for each patient."""
    doubt, facts, offer = prospect.doubt, prospect.facts, prospect.offer
    offered = ruling.tier != Tier.NOT_OFFERED
    # A step for an open risk does not lose its place to a queue.
    burden = np.where(offered & (ruling.tier >= Tier.OPTIONAL), offer.burden, offer.cost)
    price = (burden * value).astype(prospect.each.dtype)
    kept = offered * share(prospect.added, prospect.whole).clip(0, 1)
    shares = prospect.shares * kept
    error = np.minimum(doubt.probability, doubt.against)

    squared = _squared_error_removed(prospect) * kept
    sharpens = squared.sum(axis=0)
    affordable = np.exp(-price / (error[:, None] + 1e-6))
    settles = error * np.minimum((shares * affordable).sum(axis=1), 1)
    risks, open_risks = prospect.risks, doubt.open[prospect.risks, None]
    caught = (prospect.catches * doubt.excluded[risks, None]).sum(axis=0) * kept
    promise = np.log(prospect.added * kept / 4 + sharpens + 2 * caught + 1e-9) - 0.7 * np.log(price)

    gated = offered & (offer.first != np.arange(len(offered))[:, None])
    behind = np.zeros_like(sharpens)
    steps, patients = np.nonzero(gated)
    gates = np.broadcast_to(offer.first, gated.shape)[steps, patients]
    np.maximum.at(behind, (gates, patients), sharpens[steps, patients])
    gate_price = np.zeros_like(sharpens)
    gate_price[steps, patients] = price[gates, patients]

    gains = (
        prospect.added * kept,
        prospect.each.sum(axis=0) * kept,
        sharpens,
        (error[:, None] - prospect.total(np.minimum(prospect.present, prospect.absent))).sum(0),
        prospect.total(prospect.present.max(axis=0)[None])[0] - doubt.probability.max(axis=0),
        prospect.efficiency.max(axis=0) * kept,
        prospect.efficiency.sum(axis=0) * kept,
        (shares * settles[:, None]).sum(axis=0),
        ruling.addresses.sum(axis=0),
        (prospect.excludes * open_risks).sum(axis=0) * kept,
        caught,
        behind,
    )
    first = ruling.tier == ruling.first_tier
    plain = (
        np.log(price) / 3 + 1.5,
        np.log1p(gate_price / price),
        _against_best(sharpens, axis=0),
        _against_best(sharpens / price, axis=0),
        share((squared * _against_best(shares, axis=1)).sum(axis=0), sharpens),
        share((squared * _against_best(shares / price, axis=1)).sum(axis=0), sharpens),
        ruling.addresses.max(axis=0, initial=0),
        np.sqrt(prospect.reopens.max(axis=0, initial=0)),
        prospect.abnormal,
        np.log((prospect.abnormal + 0.01) / (facts.usually_abnormal + 0.01)) / 2,
        np.log(facts.results) / 2,
        facts.stage == 1,
        facts.stage == 2,
        facts.harmful,
        first,
        ruling.owed,
    )
    table = np.empty((len(STEP_FEATURES), *offered.shape), np.float32)
    for row, column in zip(table, (*gains, *plain), strict=True):
        row[:] = column
    table[3:5] *= kept
    table[: len(GAINS)] = _log(table[: len(GAINS)] / price, 0.03)

    rank = np.where(offered, promise + 100 * first + 50 * ruling.owed, -np.inf)
    places = np.minimum(np.arange(SHORTLIST), len(rank) - 1)
    shortlist = np.argsort(-rank, axis=0, kind="stable")[places].T
    everyone = np.arange(len(shortlist))[:, None]
    listed = offered[shortlist, everyone] & (np.arange(SHORTLIST) == places)

    leading = np.sort(doubt.probability, axis=0)[::-1]
    case = (
        leading[0],
        leading[1:].max(axis=0, initial=0),
        np.minimum(error.sum(axis=0), 3),
        _log(10 * error.sum(axis=0), 0.003),
        _log(10 * settles.sum(axis=0), 0.003),
        _log(doubt.entropy.sum(axis=0), 0.003),
        _log(100 * (doubt.probability * doubt.excluded).sum(axis=0), 0.01),
        np.log1p(doubt.open.sum(axis=0)),
        np.log1p(np.minimum(doubt.urgency.max(axis=0), 1e4)) / 4,
        np.full(len(shortlist), doubt.coexist),
        np.log1p(np.minimum(offered.sum(axis=0), 100)) / 3,
        np.log1p(np.minimum((sharpens > price).sum(axis=0), 50)) / 2,
        ruling.first_tier == Tier.OPTIONAL,
    )
    chosen = table.transpose(1, 2, 0)[shortlist, everyone] * listed[:, :, None]
    return Features(chosen, np.stack(case, axis=1, dtype=np.float32), shortlist, listed, promise)


def _squared_error_removed(prospect: Prospect) -> Array:
    """The expected fall in p(1 − p): (diagnoses, steps, patients)."""
    doubt = prospect.doubt
    after = prospect.total(prospect.present * share(prospect.absent, prospect.chance))
    return np.maximum((doubt.probability * doubt.against)[:, None] - after, 0)


def _against_best(values: Array, axis: int) -> Array:
    return share(values, values.max(axis=axis, keepdims=True))


def _log(values: NDArray[np.floating], floor: float) -> NDArray[np.floating]:
    return np.log(np.clip(values, 0, 1e4) + floor) / 3
