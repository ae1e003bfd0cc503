"""Safeguards that an edit takes away in passing, which the modeller must be told of."""

from collections.abc import Sequence

from ..network import Network, Node
from ..reasoning.red_flags import standard_rules
from ..reasoning.wording import listing
from .change import changed_nodes


def cautions(before: Network, after: Network) -> list[str]:
    """Red flags go by the names of nodes and states, so a new name alone can switch one off."""
    old, new = changed_nodes(after, before), changed_nodes(before, after)
    said = []
    for rule in standard_rules():
        raising = [node.label for node in old if rule.can_raise(node)]
        if len(raising) > sum(map(rule.can_raise, new)):
            said.append(f"{listing(raising, 3)} no longer raises the red flag “{rule.label}”.")
    was, now = _cant_miss(old), _cant_miss(new)
    if len(was) > len(now):
        gone = [label for label in was if label not in now] or was
        said.append(f"No longer can't-miss: {listing(gone, 5)}.")
    return said


def _cant_miss(nodes: Sequence[Node]) -> list[str]:
    return [each.label for node in nodes for each in node.named_diagnoses if each.cant_miss]
