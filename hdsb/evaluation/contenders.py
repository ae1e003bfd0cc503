"""The policies that can be evaluated by name, each with its stopping points."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..errors import UnknownNameError
from ..inquiry.learned import Learned
from ..inquiry.policy import Policy
from ..inquiry.policy_file import bundled_policy, open_policy
from ..inquiry.published import Published, holds_one
from ..inquiry.situation import Pace
from ..network import Network
from ..network.names import Names, quote
from .baselines import Checklist, Efficiency, Greedy, Random

NAMES = ("bundled", "greedy", "efficiency", "random", "everything")

#: Multiples of the pace's price. The greedy steps are fine, since a straight line between two
#: points lies under the curve and would flatter the policy that it is compared with.
_THRIFTS = (16, 8, 4, 2, 1)
_LEASTS = (math.inf, *(2 ** (k / 2) for k in range(14, -3, -1)))
_OWN = "as it decides"
_COUNTS = (*range(0, 16, 2), *range(16, 33, 4))


@dataclass(frozen=True)
class Contender:
    name: str
    #: The policy at each stopping point, earliest first. None asks everything.
    stops: Mapping[str, Policy | Published | None]
    #: The stopping point to report, unless it is matched with another policy's.
    usual: str


def contender(name: str, network: Network, pace: Pace) -> Contender:
    """`name` is one of `NAMES`, or an ONNX file."""
    known, price = Names(NAMES), pace.thrift * network.about.least_value
    match known.find(name):
        case "greedy" | "efficiency" as found:
            kind = Greedy if found == "greedy" else Efficiency
            stops = {f"under {k * price:.2g}": kind(k * price) for k in _LEASTS}
            return Contender(found, stops, f"under {2 * price:.2g}")
        case "random":
            return Contender("random", {f"after {n}": Random(n) for n in _COUNTS}, "after 16")
        case "everything":
            counted: dict[str, Policy | None] = {f"after {n}": Checklist(n) for n in _COUNTS}
            return Contender("everything", counted | {"never": None}, "never")
        case "bundled":
            name, model = "bundled", bundled_policy()
        case _ if name.lower().endswith(".onnx"):
            model = open_policy(Path(name))
            if holds_one(model):
                return Contender(name, {_OWN: Published(model, network)}, _OWN)
        case _:
            raise UnknownNameError(
                f"No policy is called {quote(name)}.{known.suggestion(name)} Give "
                f"{', '.join(NAMES)} or an .onnx file."
            )
    thrifts = (k * pace.thrift for k in _THRIFTS)
    learned = {f"price ×{thrift:g}": Learned(model, thrift) for thrift in thrifts}
    return Contender(name, learned, f"price ×{pace.thrift:g}")
