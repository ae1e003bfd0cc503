"""The joint of every row node with every column node, from one calibrated tree."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..network import Array
from .lanes import Rows
from .propagation import Calibrated
from .results import Layout
from .scopes import Indices
from .tree import Tree


@dataclass(frozen=True)
class Columns:
    """A list of nodes, and by host the lines of its readout that are their states.

    With the hosts' lines one under another, `order` puts them in the list's order.
    """

    layout: Layout
    lines: dict[int, Indices]
    order: Indices


def plan_columns(tree: Tree, names: tuple[str, ...]) -> Columns:
    layout = Layout(tree.network, names)
    lines: dict[int, list[int]] = {}
    positions: dict[int, list[int]] = {}
    for name, spans in layout.spans.items():
        place = tree.places[name]
        for span in spans:
            lines.setdefault(place.host, []).extend(range(place.lines.start, place.lines.stop))
            positions.setdefault(place.host, []).extend(range(span.start, span.stop))
    order = np.array([i for hosted in positions.values() for i in hosted], np.intp).argsort()
    return Columns(layout, {host: np.array(own) for host, own in lines.items()}, order)


def joint_matrix(
    calibrated: Calibrated,
    rows: Rows,
    columns: Columns,
    plan_rows: Callable[[tuple[str, ...]], Rows],
) -> Array:
    """P(row state, column state | evidence), as (the rows' states, the columns' states)."""
    tree, marginals = calibrated.tree, calibrated.marginals
    down = marginals.take(rows.states)
    if np.count_nonzero(down) == len(down):
        return _by_lanes(calibrated, rows, columns)
    # A row that is certain is independent of everything, so it needs no lanes.
    names = rows.layout.ids
    is_open = [np.count_nonzero(marginals[tree.places[name].states]) > 1 for name in names]
    matrix = np.outer(down, marginals.take(tree.states_of(columns.layout.ids)))
    lines = np.repeat(np.array(is_open), [tree.places[name].size for name in names])
    matrix[lines] = _by_lanes(calibrated, plan_rows(tuple(compress(names, is_open))), columns)
    return matrix


def _by_lanes(calibrated: Calibrated, rows: Rows, columns: Columns) -> Array:
    matrix = np.empty((rows.layout.states, columns.layout.states))
    if not matrix.size:
        return matrix
    places, beliefs = calibrated.tree.places, calibrated.beliefs
    readouts = calibrated.readouts(rows.layout.ids + columns.layout.ids)
    weights = {i: readouts[i].take(own, axis=0) * beliefs[i] for i, own in columns.lines.items()}
    for span, lanes in rows.batches:
        weighed = lanes.weigh(weights, readouts, calibrated.conditional)
        matrix[span] = weighed.take(columns.order, axis=0).T
    # The lanes take a leaf as a row and as a column to be two separate draws of it.
    for name in rows.layout.spans.keys() & columns.layout.spans.keys():
        diagonal = np.diag(calibrated.marginals[places[name].states])
        for row in rows.layout.spans[name]:
            for column in columns.layout.spans[name]:
                matrix[row, column] = diagonal
    return matrix
