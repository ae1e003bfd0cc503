"""Completions for a half-typed finding."""

from dataclasses import dataclass

from ..errors import HdsbError
from ..network import Network, Node
from ..network.derived import per_network
from ..network.names import fold
from .typed import MAX_LENGTH, UNKNOWN, split_typed

MOST = 12


@dataclass(frozen=True)
class Completion:
    """`text` is a whole finding if `whole`, and otherwise a name that still needs its value."""

    text: str
    hint: str
    whole: bool


def completions(network: Network, typed: str) -> list[Completion]:
    """The values of the node that the text names, then the nodes that it could be part of."""
    if not typed.strip() or len(typed) > MAX_LENGTH:
        return []
    try:
        named = next(split_typed(network, typed), None)
    except HdsbError:
        named = None
    found = _values(network, *named) if named else []
    if not named or typed.strip()[-1] not in ":=":
        others = (
            node for node in matching_nodes(network, typed) if not named or node is not named[0]
        )
        found += [Completion(f"{_name(network, node)}: ", "", False) for node in others]
    return found[:MOST]


def matching_nodes(network: Network, typed: str) -> list[Node]:
    """Nodes with every typed word in their names: at a word's start first, then askable ones."""
    words = fold(typed).split()
    matches = [(node, names) for node, names in _names(network) if all(w in names for w in words)]
    matches.sort(key=lambda m: (-sum(f" {word}" in m[1] for word in words), not m[0].observable))
    return [node for node, _ in matches] if words else []


def _values(network: Network, node: Node, typed: str) -> list[Completion]:
    hints = {
        node.state_label(state): node.measure.show_range(state) if node.measure else ""
        for state in node.states
    }
    if not node.has_state(UNKNOWN):
        hints[UNKNOWN.title()] = ""
    return [
        Completion(f"{_name(network, node)}: {label}", hint, True)
        for label, hint in hints.items()
        # What is typed as a number is a value already, not the start of a state's name.
        if fold(label).startswith(fold(typed)) and not (node.measure and typed[:1].isdigit())
    ]


def _name(network: Network, node: Node) -> str:
    """The label, unless that would not lead back to this node."""
    try:
        return node.label if network.nodes.find(node.label) is node else node.id
    except HdsbError:
        return node.id


@per_network()
def _names(network: Network) -> list[tuple[Node, str]]:
    nodes = network.nodes.values()
    return [(node, " " + fold(" ".join((node.label, node.id, *node.aliases)))) for node in nodes]
