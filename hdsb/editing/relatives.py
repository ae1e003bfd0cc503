"""Which nodes a node depends on."""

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
