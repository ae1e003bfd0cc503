"""Edits to a node's probabilities. A row is one combination of the parents' states, counted with
the last parent changing fastest, and a column is one of the node's own states."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import BadValueError
from ..network import Array, Network, Node
from .arrays import shares
from .change import rebuilt, refigured, unchecked
from .typed import show_figure

#: Figures that are typed to ten places still count as summing to 1.
_SLACK = 1e-10


def row_states(network: Network, node: Node, row: int) -> list[str]:
    """The state of each parent in a row."""
    index = np.unravel_index(row, node.table.shape[:-1])
    return [network.nodes[name].states[i] for name, i in zip(node.parents, index, strict=True)]


def condition(network: Network, node: Node, row: int) -> str:
    """A row in words, such as "Flu: yes, Age: old"."""
    given = zip(node.parents, row_states(network, node, row), strict=True)
    return ", ".join(network.nodes[name].describe(state) for name, state in given)


def headings(network: Network, name: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Each axis's node and states. While these stay the same, so does what each place means."""
    node = network.nodes[name]
    return tuple((each, network.nodes[each].states) for each in (*node.parents, node.id))


def set_table(network: Network, name: str, table: ArrayLike) -> Network:
    """The whole table, in its own shape or as rows. It takes the place of any noisy rule."""
    node = network.nodes[name]
    figures = np.array(table, float)
    rows = node.table.size // len(node.states), len(node.states)
    if figures.shape not in (node.table.shape, rows):
        raise BadValueError(f"{node.label} needs {rows[0]:,} rows of {rows[1]} figures.")
    figures = figures.reshape(node.table.shape)
    if np.array_equal(figures, node.table):
        return network
    return rebuilt(network, {node.id: refigured(node, figures)}, unchecked(network.about))


def set_figure(network: Network, name: str, row: int, column: int, figure: float) -> Network:
    """The row is made up to 1 as in `with_figures`."""
    node = network.nodes[name]
    return set_table(network, node.id, with_figures(network, node, [row], [column], [[figure]]))


def with_figures(
    network: Network, node: Node, rows: Sequence[int], columns: Sequence[int], figures: ArrayLike
) -> Array:
    """The table's rows with these (rows, columns) figures, each made up to 1 by its other states.

    The states to the right of the last column make it up, in proportion, so that a row can be
    typed from left to right. If they cannot, all the others do.
    """
    table, given = node.table.reshape(-1, len(node.states)).copy(), np.array(figures, float)
    for places, size in zip((rows, columns), table.shape, strict=True):
        if not 0 < len(set(places)) == len(places) or not 0 <= min(places) <= max(places) < size:
            raise BadValueError(f"The table of {node.label} has no such place.")
    if given.shape != (len(rows), len(columns)) or not ((given >= 0) & (given <= 1)).all():
        raise BadValueError("Give a probability, from 0 to 1, for each place.")
    block = table[list(rows)]
    block[:, columns] = given
    others = np.isin(np.arange(len(node.states)), columns, invert=True)
    room = 1 - given.sum(axis=1)
    wrong = room < -_SLACK if others.any() else np.abs(room) > _SLACK
    if wrong.any():
        at = int(wrong.argmax())
        where = condition(network, node, rows[at]) or node.label
        raise BadValueError(
            f"The figures for {where} sum to {show_figure(math.fsum(given[at]))}, not 1."
        )
    # A row that still sums to 1 is left to the last bit.
    off = np.abs(block.sum(axis=1) - 1) > 1e-14
    if others.any():
        block[off] = _made_up(block[off], others, max(columns))
    else:
        block[off] = shares(block[off])
    table[list(rows)] = block
    return table


def _made_up(block: Array, others: NDArray[np.bool_], last: int) -> Array:
    right = np.arange(block.shape[1]) > last
    enough = (block[:, ~right].sum(axis=1) <= 1 + 1e-14) & right.any()
    for chosen, free in ((enough, right), (~enough, others)):
        rows = block[chosen]
        room = 1 - rows[:, ~free].sum(axis=1, keepdims=True)
        rows[:, free] = np.where(room > 1e-15, room, 0) * shares(rows[:, free])
        block[chosen] = rows
    return block
