"""A suggestion, and the reason for it in plain words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..network import Array
from ..reasoning.value import Group
from ..reasoning.wording import duration, listing
from .prospect import Prospect
from .situation import Situation

#: A second diagnosis is named if the step tells this share of what it tells about the first.
_WORTH_NAMING = 1 / 4


@dataclass(frozen=True)
class Step:
    """A question or an order. `nodes` are all the results that it brings, and include `node`."""

    node: str
    nodes: Group
    label: str
    question: str
    why: str
    cost: float
    #: Minutes before it could start; infinite while its service is out.
    wait: float
    addresses_risk: bool = False
    repeat: bool = False
    harm: str = ""

    @classmethod
    def of(
        cls,
        situation: Situation,
        group: Group,
        why: str,
        *,
        addresses_risk: bool = False,
        repeat: bool = False,
    ) -> Step:
        nodes = situation.network.nodes
        node = nodes[group[0]]
        label = node.panel if node.panel and len(group) > 1 else node.label
        question = " ".join(nodes[name].question for name in group)
        cost, wait = situation.terms.cost(node), situation.wait(node)
        return cls(
            node.id, group, label, question, why, cost, wait, addresses_risk, repeat, node.harm
        )

    @property
    def price(self) -> str:
        """The cost, the wait and any harm, in words."""
        wait = "out of service" if math.isinf(self.wait) else f"wait {duration(self.wait)}"
        return ", ".join(
            filter(None, (f"cost {self.cost:g}", wait if self.wait else "", self.harm))
        )


def leading(labels: Sequence[str], weights: Array) -> str:
    """The one or two labels with the most weight."""
    return listing(labels[i] for i in np.argsort(-weights, kind="stable")[:2] if weights[i] > 0)


def what_it_tells(labels: Sequence[str], prospect: Prospect, step: int) -> str:
    """Two diagnoses are separated if the answers that raise one lower the other."""
    bits = (prospect.awaited or prospect).each[:, step, 0]
    start = prospect.outcomes.starts[step]
    outcomes = slice(start, start + prospect.outcomes.sizes[step])
    shifts = (
        prospect.present[:, outcomes, 0]
        - prospect.doubt.probability * prospect.chance[:, outcomes, 0]
    )
    first, *others = (i for i in np.argsort(-bits)[:4] if bits[i] >= _WORTH_NAMING * bits.max())
    for other in others:
        if shifts[first] @ shifts[other] < 0:
            return f"Separates {labels[first]} from {labels[other]}"
    return f"Tells most about {listing(labels[i] for i in (first, *others[:1]))}"
