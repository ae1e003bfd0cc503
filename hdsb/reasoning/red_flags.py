"""Red flags: rules outside the network that say the patient needs action now."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources

import msgspec

from ..errors import BadValueError
from ..network import Node
from ..network.names import fold


class Rule(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Applies to a node by its LOINC code, or by its id, label or alias.

    Where the node has ranges in a unit that `unit` converts to, the limits decide. Otherwise the
    state's name does.
    """

    label: str
    loinc: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    below: float | None = None
    above: float | None = None
    unit: str = ""

    def __post_init__(self) -> None:
        if not (self.loinc or self.names):
            raise ValueError("a red flag needs loinc or names")
        if not self.states and self.below is None and self.above is None:
            raise ValueError("a red flag needs states, below or above")

    def covers(self, node: Node) -> bool:
        own = {_plain(name) for name in (node.id, node.label, *node.aliases)}
        return node.codes.get("loinc") in self.loinc or not own.isdisjoint(map(_plain, self.names))

    def can_raise(self, node: Node) -> bool:
        return self.covers(node) and any(self.is_met(node, state, None) for state in node.states)

    def is_met(self, node: Node, state: str, value: float | None) -> bool:
        limits = self.limits(node)
        if limits is None or node.measure is None:
            return not {fold(state), fold(node.state_label(state))}.isdisjoint(
                map(fold, self.states)
            )
        below, above = limits
        if value is not None:
            return value < below or value > above
        # With no number, an abnormal range that reaches past a limit is given no benefit of doubt.
        low, high = node.measure.ranges[state]
        return state != node.normal and (low < below or high > above)

    def excess(self, node: Node, value: float | None) -> float:
        limits = self.limits(node)
        return (
            max(0.0, limits[0] - value, value - limits[1]) if limits and value is not None else 0.0
        )

    def limits(self, node: Node) -> tuple[float, float] | None:
        if node.measure is None or (self.below is None and self.above is None):
            return None
        measure, unit = node.measure, self.unit or node.measure.unit
        try:
            return (
                -float("inf") if self.below is None else measure.in_own_unit(self.below, unit),
                float("inf") if self.above is None else measure.in_own_unit(self.above, unit),
            )
        except BadValueError:
            return None


@dataclass(frozen=True)
class RedFlag:
    label: str
    #: Blank if it comes from a finding that the network does not know.
    node: str
    #: How far the worst number lies past the limit, in the node's unit; zero with no number.
    excess: float = 0.0


def red_flags(
    rules: Iterable[Rule], node: Node, values: Iterable[tuple[str, float | None]]
) -> tuple[RedFlag, ...]:
    """The flags that any of a node's values, each a state and perhaps a number, raises."""
    held = list(values)
    return tuple(
        RedFlag(rule.label, node.id, max(rule.excess(node, value) for _, value in held))
        for rule in rules
        if rule.covers(node) and any(rule.is_met(node, *value) for value in held)
    )


@cache
def standard_rules() -> tuple[Rule, ...]:
    file = resources.files("hdsb_resources") / "red_flags.toml"
    return msgspec.toml.decode(file.read_bytes(), type=dict[str, tuple[Rule, ...]])["red_flags"]


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))
