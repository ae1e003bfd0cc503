"""Expectation-maximisation: a network's tables from cases in which any node may be unknown."""

import math
from collections.abc import Mapping

import msgspec
import numpy as np

from ..inference import Engine
from ..inference.tree import Tree
from ..network import Array, Network
from .batches import Pause, batches, no_pause, tree_of
from .columns import Codes

MOST_ROUNDS = 50
#: It stops once a round raises the penalised log-likelihood by less than this for each case.
TOLERANCE = 1e-3


class Expectation:
    """`codes` is (cases, nodes in the network's order), and every case must be possible.

    The network's structure is planned once, for all rounds.
    """

    def __init__(self, network: Network, codes: Codes) -> None:
        self._plan = Engine.plan(network)
        rows, repeats = np.unique(codes, axis=0, return_counts=True)
        # A node with nothing seen at or below it would only give its own table back.
        relevant = dict(zip(network.nodes, (rows >= 0).T.copy(), strict=True))
        for name in reversed(network.order):
            for parent in network.nodes[name].parents:
                relevant[parent] |= relevant[name]
        self._weights = {name: own * repeats for name, own in relevant.items() if own.any()}
        self._rows, self._repeats = rows, repeats
        self._codes = dict(zip(network.nodes, rows.T, strict=True))

    def counts(self, network: Network, pause: Pause) -> tuple[dict[str, Array], float]:
        """The expected counts of each table that the cases bear on, and their log-likelihood."""
        tree = tree_of(network, self._plan)
        families = {name: _Family(tree, name) for name in self._weights}
        likelihood = 0.0
        for batch in batches(tree, self._rows, pause):
            likelihood += float(self._repeats[batch.rows] @ batch.log_probability)
            for name, family in families.items():
                weights, codes = self._weights[name][batch.rows], self._codes[name][batch.rows]
                family.add(batch.beliefs[family.host].T, weights, codes)
        return {name: family.counts() for name, family in families.items()}, likelihood


class _Family:
    """Sums of the beliefs of a clique that holds a node's family. A leaf has one for each state."""

    def __init__(self, tree: Tree, name: str) -> None:
        node = tree.network.nodes[name]
        self._shape, self._is_leaf = node.table.shape, name not in tree.variables
        self._members = [tree.variables[n] for n in (*node.parents, name) if n in tree.variables]
        holders = (i for i, c in enumerate(tree.cliques) if set(self._members) <= set(c.scope))
        self.host = min(holders, key=lambda i: tree.cliques[i].cells)
        self._tree, self._clique = tree, tree.cliques[self.host]
        self._sums = np.zeros((len(node.states) if self._is_leaf else 1, self._clique.cells))

    def add(self, beliefs: Array, weights: Codes, codes: Codes) -> None:
        states = np.arange(len(self._sums))[:, None]
        self._sums += (weights * (codes == states) if self._is_leaf else weights) @ beliefs

    def counts(self) -> Array:
        scopes, rising = self._tree.scopes, tuple(sorted(self._members))
        projection = scopes.projection(self._clique.scope, rising)
        table = np.array([projection.total(line) for line in self._sums]).T
        table = table.reshape(*scopes.shape(rising), -1)
        return table.transpose(*map(rising.index, self._members), -1).reshape(self._shape)


def maximise(
    network: Network, codes: Codes, weight: float, pause: Pause = no_pause
) -> tuple[Network, bool]:
    """The network with new tables, and whether they settled. `pause` is called often.

    Each row of an old table counts as `weight` cases, so what it holds impossible stays so.
    """
    # A node with one state has nothing to learn, and tells nothing.
    codes = np.where([len(node.states) > 1 for node in network.nodes.values()], codes, -1)
    expectation, fitted, reached = Expectation(network, codes), network, -math.inf
    for _ in range(MOST_ROUNDS):
        counts, score = expectation.counts(fitted, pause)
        tables = {}
        for name, seen in counts.items():
            old, now = network.nodes[name].table, fitted.nodes[name].table
            score += weight * float(old[now > 0] @ np.log(now[now > 0]))
            total = seen + weight * old
            tables[name] = total / total.sum(axis=-1, keepdims=True)
        fitted = _with_tables(network, tables)
        if score - reached < TOLERANCE * max(1, len(codes)):
            return fitted, True
        reached = score
    return fitted, False


def _with_tables(network: Network, tables: Mapping[str, Array]) -> Network:
    """A new table no longer follows its old rule, nor the published figures behind it."""
    nodes = [
        msgspec.structs.replace(node, table=tables[node.id], noisy=None, figures=())
        if node.id in tables
        else node
        for node in network.nodes.values()
    ]
    return Network(network.name, nodes, network.about)
