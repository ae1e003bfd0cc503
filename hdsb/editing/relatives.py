"""A node's ancestors and neighbours."""

from collections.abc import Iterable

from ..network import Network


def upstream(network: Network, ids: Iterable[str]) -> set[str]:
    """These nodes and all their ancestors: the only ones that their probabilities depend on."""
    waiting = list(ids)
    reached = set(waiting)
    while waiting:
        parents = set(network.nodes[waiting.pop()].parents) - reached
        reached |= parents
        waiting += parents
    return reached


def neighbourhood(network: Network, name: str, most: int) -> frozenset[str]:
    """A node, its parents and then its children, up to `most` nodes in all."""
    node = network.nodes[name]
    return frozenset((node.id, *node.parents, *network.children[node.id])[:most])
