"""Exact inference for many cases at once, on the engine's junction tree.

The engine's cost for one case is mostly overhead, and learning asks about every case many times.
Here each clique's table has a trailing axis of cases.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ..inference import MAX_BYTES, Engine
from ..inference.arithmetic import LOGARITHMIC, log
from ..inference.plan import Plan
from ..inference.scopes import Scope
from ..inference.tree import Tree
from ..network import Array, Network
from .columns import Codes

#: Called often during long work. It may raise an error to stop.
type Pause = Callable[[], object]

_NUMBERS_AT_ONCE = 2_000_000
_MOST_CASES_AT_ONCE = 2048


def no_pause() -> None:
    """For a caller that never stops the work."""


@dataclass(frozen=True, eq=False)
class Batch:
    rows: slice
    #: For each clique, P(cell | case) as (cells, cases). All zero for an impossible case.
    beliefs: list[Array]
    log_probability: Array


def tree_of(network: Network, plan: Plan | None = None) -> Tree:
    """`plan` may be that of any network with the same nodes and arcs."""
    return Tree(network, plan or Engine.plan(network), MAX_BYTES)


def batches(tree: Tree, codes: Codes, pause: Pause) -> Iterator[Batch]:
    """`codes` is (cases, nodes in the network's order), with -1 for an unknown."""
    cells = sum(clique.cells for clique in tree.cliques)
    at_once = max(1, min(_MOST_CASES_AT_ONCE, _NUMBERS_AT_ONCE // cells))
    factors = []
    places = [tree.places[name] for name in tree.network.nodes]
    for column in np.flatnonzero((codes >= 0).any(axis=0)).tolist():
        place = places[column]
        # The last place, which is where an unknown falls, says nothing.
        logs = np.zeros((tree.cliques[place.host].cells, place.size + 1))
        logs[:, :-1] = log(tree.cliques[place.host].readout[place.lines].T)
        factors.append((column, place.host, logs))
    for first in range(0, len(codes), at_once):
        pause()
        rows = slice(first, first + at_once)
        own = codes[rows]
        tables = [np.repeat(t[:, None], len(own), axis=1) for t in tree.tables(LOGARITHMIC)]
        for column, host, logs in factors:
            tables[host] += logs.take(own[:, column], axis=1)
        yield Batch(rows, tables, _propagate(tree, tables))


def posteriors(network: Network, codes: Codes, target: str, pause: Pause) -> Array:
    """P(target | case) as (cases, states). The target must be unknown in every case."""
    tree = tree_of(network)
    place = tree.places[target]
    readout = tree.cliques[place.host].readout[place.lines]
    return np.vstack([(readout @ b.beliefs[place.host]).T for b in batches(tree, codes, pause)])


def log_probabilities(network: Network, codes: Codes, pause: Pause) -> Array:
    """The logarithm of each case's probability, which is -inf only if it is impossible."""
    return np.concatenate([b.log_probability for b in batches(tree_of(network), codes, pause)])


def _propagate(tree: Tree, tables: list[Array]) -> Array:
    """Turns tables of logarithms into beliefs, in place, and returns each log P(case)."""

    def shaped(table: Array, own: Scope, within: Scope) -> Array:
        sizes = zip(within, tree.scopes.shape(within), strict=True)
        return table.reshape(*(size if variable in own else 1 for variable, size in sizes), -1)

    def outside(separator: Scope, scope: Scope) -> tuple[int, ...]:
        return tuple(axis for axis, variable in enumerate(scope) if variable not in separator)

    cliques, log_probability = tree.cliques, np.zeros(tables[0].shape[1])
    views = [shaped(t, c.scope, c.scope) for t, c in zip(tables, cliques, strict=True)]
    for clique, table in zip(cliques, views, strict=True):
        axes = outside(clique.separator, clique.scope)
        peak = table.max(axis=axes, keepdims=True)
        table -= np.where(peak > -np.inf, peak, 0)
        # The peak is now 1, so a sum below that is a state of the separator that cannot occur.
        total = np.maximum(np.exp(table, out=table).sum(axis=axes, keepdims=True), 1)
        table /= total
        message = peak + np.log(total)
        if clique.parent is None:
            log_probability += message.ravel()
        else:
            views[clique.parent] += shaped(message, clique.separator, cliques[clique.parent].scope)
    for clique, table in zip(cliques[::-1], views[::-1], strict=True):
        if clique.parent is not None:
            axes = outside(clique.separator, cliques[clique.parent].scope)
            table *= shaped(views[clique.parent].sum(axis=axes), clique.separator, clique.scope)
    return log_probability
