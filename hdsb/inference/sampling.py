"""Whole patients, drawn exactly from the posterior."""

import numpy as np

from ..network import Array
from .propagation import Calibrated
from .scopes import Indices, Scope


def sample(calibrated: Calibrated, rng: np.random.Generator, count: int) -> dict[str, Indices]:
    """Each node's state index in each of `count` patients, in the network's order."""
    tree = calibrated.tree
    sizes = tree.scopes.sizes
    drawn: dict[int, Indices] = {}

    def cells_of(scope: Scope) -> Indices:
        cells = np.zeros(count, np.intp)
        for variable in scope:
            cells = cells * sizes[variable] + drawn[variable]
        return cells

    for clique, belief in zip(tree.cliques[::-1], calibrated.beliefs[::-1], strict=True):
        if own := clique.scope[: len(clique.scope) - len(clique.separator)]:
            table = belief.reshape(-1, clique.separator_cells)
            cells = _draw(table, cells_of(clique.separator), rng)
            for variable in reversed(own):
                cells, drawn[variable] = np.divmod(cells, sizes[variable])

    states = {name: drawn[variable] for name, variable in tree.variables.items()}
    readouts = calibrated.readouts(tree.places)
    host, cells = None, cells_of(())
    for name, place in tree.places.items():
        if place.is_leaf:
            if place.host != host:
                host, cells = place.host, cells_of(tree.cliques[place.host].scope)
            states[name] = _draw(readouts[place.host][place.lines], cells, rng)
    return {name: states[name] for name in tree.network.nodes}


def _draw(weights: Array, columns: Indices, rng: np.random.Generator) -> Indices:
    """For each of `columns`, a line of `weights` in proportion to that column. Never a zero."""
    if len(columns) == 1:
        # Teaching draws one patient at a time, and the search below is then all overhead.
        running = weights[:, columns[0]].cumsum()
        return running[:-1].searchsorted(rng.random(1) * running[-1], "right")
    running = weights.cumsum(axis=0)
    marks = rng.random(len(columns)) * running[-1, columns]
    # A binary search for the first running total above the mark, for all patients at once.
    low = np.zeros(len(columns), np.intp)
    high = np.full(len(columns), len(weights) - 1)
    for _ in range((len(weights) - 1).bit_length()):
        middle = (low + high) // 2
        above = running[middle, columns] > marks
        low, high = np.where(above, low, middle + 1), np.where(above, middle, high)
    return high
