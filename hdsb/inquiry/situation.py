"""What can be asked or ordered now, and at what price."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import msgspec

from ..network import Network, Node, Service
from ..reasoning.model import Key
from ..reasoning.red_flags import Rule, standard_rules
from ..reasoning.value import Group


class Pace(StrEnum):
    QUICK = "quick"
    STANDARD = "standard"
    THOROUGH = "thorough"

    @property
    def thrift(self) -> float:
        """What it multiplies the network's `least_value` by."""
        return {"quick": 4.0, "standard": 1.0, "thorough": 0.25}[self]


class Terms(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a site sets for itself, by node id, over what the network says."""

    costs: dict[str, float] = {}
    turnarounds: dict[str, float] = {}
    unavailable: tuple[str, ...] = ()
    red_flags: tuple[Rule, ...] | None = None

    def cost(self, node: Node) -> float:
        return self.costs.get(node.id, node.cost)

    def turnaround(self, node: Node) -> float:
        return self.turnarounds.get(node.id, node.turnaround)

    def offers(self, node: Node) -> bool:
        return node.observable and node.id not in self.unavailable

    @property
    def rules(self) -> tuple[Rule, ...]:
        return standard_rules() if self.red_flags is None else self.red_flags


@dataclass(frozen=True)
class Situation:
    """All that the choice of a step depends on, apart from the beliefs. Times are minutes."""

    network: Network
    terms: Terms
    #: Nodes with any answer on record, unknown included.
    answered: Collection[str] = ()
    #: How long each awaited result should still take.
    pending: Mapping[str, float] = field(default_factory=dict)
    #: The age of each value that is due a repeat.
    stale: Mapping[str, float] = field(default_factory=dict)
    #: The queue before a new order would start; infinite for a service that is out.
    waits: Mapping[Service, float] = field(default_factory=dict)
    open_risks: tuple[Key, ...] = ()
    unstable: bool = False
    pace: Pace = Pace.STANDARD

    def groups(self, wanted: Iterable[str] | None = None) -> list[Group]:
        """The new results that each question or order would bring: all, or those for `wanted`."""
        gone = {*self.answered, *self.pending, *self.terms.unavailable}
        orders: Iterable[Group] = self.network.orders
        if wanted is not None:
            orders = dict.fromkeys(self.network.ordered_with(n) for n in wanted if n not in gone)
        return _without(orders, gone)

    def repeats(self) -> list[Group]:
        """The stale values that each question or order would renew."""
        if not self.stale:
            return []
        fresh = set(self.network.nodes).difference(self.stale)
        return _without(self.network.orders, fresh.union(self.terms.unavailable))

    def first_needed(self, node: Node) -> Node | None:
        """The node itself, or the gate to answer before it; None while a gate is awaited."""
        while node.gate and node.gate not in self.answered:
            node = self.network.nodes[node.gate]
            if node.id in self.pending or not self.terms.offers(node):
                return None
        return node

    def wait(self, node: Node) -> float:
        return self.waits.get(node.service, 0.0)

    def burden(self, node: Node) -> float:
        """The cost, with the present wait counted at the network's price for a minute."""
        wait = self.wait(node)
        price = self.network.about.cost_of_a_minute
        return self.terms.cost(node) + (wait if wait == float("inf") else wait * price)


def _without(orders: Iterable[Group], gone: set[str]) -> list[Group]:
    left = (o if gone.isdisjoint(o) else tuple(n for n in o if n not in gone) for o in orders)
    return list(filter(None, left))
