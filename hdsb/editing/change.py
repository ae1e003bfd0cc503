"""What all edits share: making the new node and network, within the limits, with true sources."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from msgspec.structs import asdict, replace

from ..errors import BadValueError, NetworkError, TooLargeError
from ..network import About, Array, Network, Node
from ..network.formats.tables import MAX_CELLS, MAX_PARENTS
from ..network.names import fold, quote
from ..network.network import NOT_STATED
from ..network.noisy import Noisy
from ..reasoning.wording import printable

MAX_NAME = 200
BEFORE = "Before editing: "
EDITED = "Edited since."


def altered(node: Node, **fields: Any) -> Node:
    """The node with other fields, and the defaults that reading it from a file would give."""
    return Node.create(**asdict(node) | fields)


def refigured(node: Node, table: Array, noisy: Noisy | None = None, **fields: Any) -> Node:
    """The node with other probabilities, which its cited figures no longer vouch for."""
    figures = tuple(replace(figure, text=_outdated(figure.text)) for figure in node.figures)
    return altered(node, table=np.ascontiguousarray(table), noisy=noisy, figures=figures, **fields)


def rebuilt(
    network: Network, changed: Mapping[str, Node | None], about: About | None = None
) -> Network:
    """The network with nodes replaced, removed (None) or added (under a new id), checked anew."""
    nodes = (dict(network.nodes) | dict(changed)).values()
    return Network(network.name, [node for node in nodes if node], about or network.about)


def unchecked(about: About) -> About:
    """Provenance that is still true after the probabilities have changed."""
    checks = about.checks if about.checks == NOT_STATED else _outdated(about.checks)
    return replace(about, source=since_edited(about.source), checks=checks)


def since_edited(statement: str) -> str:
    silent = statement == NOT_STATED or statement.endswith(EDITED)
    return statement if silent else f"{statement} {EDITED}"


def _outdated(text: str) -> str:
    return BEFORE + text.removeprefix(BEFORE)


def node_of(network: Network, name: str) -> Node:
    """The node, without a rule that no longer gives its table: only the table is reasoned with."""
    node = network.nodes[name]
    stale = node.noisy and _table_of(network, node, node.noisy) is None
    return altered(node, noisy=None) if stale else node


def children_of(network: Network, node: Node) -> list[Node]:
    return [node_of(network, child) for child in network.children[node.id]]


def with_rule_if_true(network: Network, name: str, rule: Noisy | None) -> Network:
    """The network with this rule on a node, if it gives the node's table."""
    node = network.nodes[name]
    if rule is None or (table := _table_of(network, node, rule)) is None:
        return network
    return rebuilt(network, {node.id: altered(node, table=table, noisy=rule)})


def _table_of(network: Network, node: Node, rule: Noisy) -> Array | None:
    """The rule's table, if that is the node's own to within rounding."""
    try:
        table = rule.checked_table(node.id, node.states, network.parent_states(node))
    except NetworkError:
        return None
    return table if np.allclose(table, node.table, rtol=1e-9, atol=1e-15) else None


def check_room(network: Network, more_cells: int, parents: int = 0) -> None:
    """Refuses, before any table is made, a network that could not be opened again."""
    cells = more_cells + sum(node.table.size for node in network.nodes.values())
    if cells > MAX_CELLS or parents > MAX_PARENTS:
        raise TooLargeError(
            f"That would pass the limit of {MAX_PARENTS} parents a node or {MAX_CELLS:,} "
            "probabilities a network."
        )


def new_name(text: str, taken: Iterable[str], what: str) -> str:
    """A tidy name that no one could type for one of `taken`."""
    name = printable(text)
    if not 0 < len(name) <= MAX_NAME:
        raise BadValueError(f"A {what} needs a name of 1 to {MAX_NAME} characters.")
    if fold(name) in map(fold, taken):
        raise BadValueError(f"Another {what} is already called {quote(name)}.")
    return name


def node_names(network: Network, but: str = "") -> list[str]:
    others = (node for node in network.nodes.values() if node.id != but)
    return [name for node in others for name in (node.id, node.label, *node.aliases)]


def changed_nodes(before: Network, after: Network) -> list[Node]:
    """The nodes of `after` that an edit has added or touched."""
    kept = {id(node) for node in before.nodes.values()}
    return [node for node in after.nodes.values() if id(node) not in kept]
