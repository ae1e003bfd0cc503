"""A node's neighbours."""

from ..network import Network


def neighbourhood(network: Network, name: str, most: int) -> frozenset[str]:
    """A node, its parents and then its children, up to `most` nodes in all."""
    node = network.nodes[name]
    return frozenset((node.id, *node.parents, *network.children[node.id])[:most])
