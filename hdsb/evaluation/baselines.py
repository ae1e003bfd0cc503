"""The policies that the learned one is compared with. Each takes its stopping point."""

import zlib
from dataclasses import dataclass

import numpy as np

from ..inquiry.policy import Rating
from ..inquiry.prospect import Prospect
from ..inquiry.rules import Ruling, Tier
from ..network import Array


@dataclass(frozen=True)
class Greedy:
    """Information gain over cost, while that is at least `least` bits."""

    least: float

    def rate(self, prospect: Prospect, ruling: Ruling) -> Rating:
        return _while_worth(prospect.added, prospect, ruling, self.least)


@dataclass(frozen=True)
class Efficiency:
    """The highest efficiency index (Eq. 2) for any diagnosis, while that is at least `least`."""

    least: float

    def rate(self, prospect: Prospect, ruling: Ruling) -> Rating:
        return _while_worth(prospect.efficiency.max(axis=0), prospect, ruling, self.least)


@dataclass(frozen=True)
class Random:
    """Any step that tells something, until `most` are answered. The same case gets the same one."""

    most: float

    def rate(self, prospect: Prospect, ruling: Ruling) -> Rating:
        rng = np.random.default_rng(zlib.crc32(prospect.doubt.probability.tobytes()))
        return Rating(rng.random(ruling.tier.shape), prospect.taken < self.most)


@dataclass(frozen=True)
class Checklist:
    """Everything, by stage and then by cost, until `most` are answered."""

    most: float

    def rate(self, prospect: Prospect, ruling: Ruling) -> Rating:
        cost = prospect.offer.cost
        scores = -prospect.facts.stage - cost / (2 * cost.max())
        return Rating(np.broadcast_to(scores, ruling.tier.shape), prospect.taken < self.most)


def _while_worth(gain: Array, prospect: Prospect, ruling: Ruling, least: float) -> Rating:
    """A step behind a gate is valued together with that gate."""
    offer, optional = prospect.offer, np.isin(ruling.tier, (Tier.OPTIONAL, Tier.LATER_STAGE))
    price = np.where(optional, offer.burden, offer.cost)
    worth = (gain + offer.of_first(gain)) / (price + offer.of_first(price))
    return Rating(worth, (worth * optional).max(axis=0) >= least)
