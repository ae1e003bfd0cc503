"""What every network must satisfy, whatever file it came from."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

import numpy as np

from ..errors import NetworkError, TooLargeError
from .names import quote
from .node import Node, Role

MAX_NODES = 10_000
MAX_PANEL_OUTCOMES = 20_000
_LONGEST_CYCLE = 20


def check_size(nodes: int) -> None:
    if nodes > MAX_NODES:
        raise TooLargeError(f"the network has more than the limit of {MAX_NODES:,} nodes.")


def check_nodes(nodes: Sequence[Node]) -> None:
    if not nodes:
        raise NetworkError("the network has no nodes.")
    check_size(len(nodes))
    if (twice := repeated(node.id for node in nodes)) is not None:
        raise NetworkError(f"two nodes are called {quote(twice)}.")
    by_id = {node.id: node for node in nodes}
    for node in nodes:
        if fault := _table_fault(node, by_id) or _meaning_fault(node, by_id):
            raise NetworkError(f"node {quote(node.id)}: {fault}.")
    _sorted({node.id: [node.gate] for node in nodes if node.gate}, "gates")
    _check_panels(nodes)


def check_links(
    nodes: Sequence[Node], complaints: Sequence[str], references: Mapping[str, str]
) -> None:
    ids = {node.id for node in nodes}
    for complaint in complaints:
        if complaint not in ids:
            raise NetworkError(f"the complaint {quote(complaint)} is not a node.")
    for node in nodes:
        for figure in node.figures:
            if figure.source and figure.source not in references:
                raise NetworkError(
                    f"node {quote(node.id)}: the source {quote(figure.source)} is not a reference."
                )


def topological_order(nodes: Sequence[Node]) -> tuple[str, ...]:
    return _sorted({node.id: node.parents for node in nodes}, "arcs")


def repeated(names: Iterable[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)


def _sorted(graph: Mapping[str, Sequence[str]], what: str) -> tuple[str, ...]:
    try:
        return tuple(TopologicalSorter(graph).static_order())
    except CycleError as error:
        cycle = error.args[1]
        shown = [*cycle[:_LONGEST_CYCLE], "…", cycle[-1]] if cycle[_LONGEST_CYCLE + 2 :] else cycle
        raise NetworkError(f"the {what} form a cycle: {' → '.join(shown)}.") from None


def _table_fault(node: Node, by_id: Mapping[str, Node]) -> str | None:
    if not node.states:
        return "it has no states"
    if (twice := repeated(node.states)) is not None:
        return f"the state {quote(twice)} is listed twice"
    if (twice := repeated(node.parents)) is not None:
        return f"the parent {quote(twice)} is listed twice"
    for parent in node.parents:
        if parent not in by_id:
            return f"its parent {quote(parent)} does not exist"
    shape = (*(len(by_id[parent].states) for parent in node.parents), len(node.states))
    if node.table.shape != shape:
        return f"its table has the shape {node.table.shape}, not {shape}"
    if not (node.table.min() >= 0 and np.abs(node.table.sum(axis=-1) - 1).max() <= 1e-9):
        return "each row of its table must be probabilities that sum to 1"
    return None


def _meaning_fault(node: Node, by_id: Mapping[str, Node]) -> str | None:
    ranges = node.measure.ranges if node.measure else {}
    states = set(node.states)
    normal = [] if node.normal is None else [node.normal]
    for state in (*normal, *node.state_labels, *node.diagnoses, *node.outside_scope, *ranges):
        if state not in states:
            return f"{quote(state)} is not one of its states"
    if ranges and len(ranges) != len(node.states):
        return "each of its states needs a range"
    if node.diagnoses and node.role is not Role.DIAGNOSIS:
        return "it names diagnoses, but its role is not diagnosis"
    if node.normal in node.diagnoses:
        return "its normal state cannot be a diagnosis"
    if node.panel and not node.observable:
        return "it is in a panel, so it needs a stage"
    if node.gate and not (node.gate in by_id and by_id[node.gate].observable):
        return f"its gate {quote(node.gate)} must be a node with a stage"
    if node.position and not all(abs(coordinate) < 1e6 for coordinate in node.position):
        return "its position must be within a million points of the origin"
    return None


def _check_panels(nodes: Sequence[Node]) -> None:
    panels: dict[str, list[Node]] = {}
    for node in nodes:
        if node.panel:
            panels.setdefault(node.panel, []).append(node)
    for name, members in panels.items():
        if len({(n.stage, n.cost, n.turnaround, n.service, n.gate) for n in members}) > 1:
            raise NetworkError(
                f"the nodes of the panel {quote(name)} are one order, so they must agree in "
                "stage, cost, turnaround, service and gate."
            )
        if math.prod(len(node.states) for node in members) > MAX_PANEL_OUTCOMES:
            raise TooLargeError(
                f"the panel {quote(name)} has more than {MAX_PANEL_OUTCOMES:,} joint outcomes."
            )
