"""Writing GeNIe's `.xdsl`."""

import heapq
from collections import Counter
from collections.abc import Mapping
from graphlib import TopologicalSorter
from itertools import count

import numpy as np

from ...errors import NetworkError
from ..names import quote
from ..network import Network
from ..node import Node, Role
from ..noisy import chances
from .genie import NESTED
from .markup import DECLARATION, tag
from .spelling import NAMES, Spelling, identifier, row_texts

_WIDTH, _HEIGHT = 124, 44
_COLUMN, _LINE = 150, 130
_DEEPEST_SUBMODEL = 20

type Point = tuple[float, float]


def spelling(network: Network) -> Spelling:
    return Spelling(network, identifier, identifier)


def write(network: Network, names: Spelling) -> str:
    nodes = _parents_first(network)
    parts = tag("nodes", [line for node in nodes for line in _node(network, node, names)])
    priced = [node for node in nodes if node.observable]
    if any(node.cost != 1 for node in priced):
        costs = (tag("node", tag("cost", repr(n.cost)), id=names.ids[n.id]) for n in priced)
        parts += tag("observationcost", [line for cost in costs for line in cost])
    drawing = _prose("comment", network.about.comment) + _Drawing(nodes, names).lines
    genie = tag("genie", drawing, version="1.0", app="HDSB", name=network.title)
    parts += tag("extensions", genie)
    smile = tag("smile", parts, version="1.0", id=identifier(network.name), numsamples=10000)
    return "\n".join([DECLARATION, *smile, ""])


def _parents_first(network: Network) -> list[Node]:
    """As GeNIe needs them, and otherwise in the network's own order."""
    nodes = list(network.nodes.values())
    place = {node.id: i for i, node in enumerate(nodes)}
    sorter = TopologicalSorter({place[n.id]: [place[p] for p in n.parents] for n in nodes})
    sorter.prepare()
    ready: list[int] = []
    ordered = []
    while sorter.is_active():
        for i in sorter.get_ready():
            heapq.heappush(ready, i)
        sorter.done(i := heapq.heappop(ready))
        ordered.append(nodes[i])
    return ordered


def _node(network: Network, node: Node, names: Spelling) -> list[str]:
    if len(node.states) < 2:
        raise NetworkError(f"node {quote(node.id)} has one state, and GeNIe needs at least two.")
    faults = {diagnosis.state for diagnosis in node.named_diagnoses}
    parts = []
    for state, written in names.states[node.id].items():
        parts += tag("state", id=written, **({"fault": "true"} if state in faults else {}))
    if node.parents:
        parts += tag("parents", " ".join(names.parents(node)))
    kind, definition = _noisy(network, node) or _deterministic(node, names) or _general(node)
    parts += definition
    if respelt := names.properties(node).get(NAMES):
        parts += tag("property", respelt, id=NAMES)
    role = "target" if faults else "observation" if _is_observation(node) else ""
    tags = {"diagtype": role, "ranked": "true"} if role else {}
    return tag(kind, parts, id=names.ids[node.id], **tags)


def _is_observation(node: Node) -> bool:
    return node.observable or node.role is Role.FINDING


def _general(node: Node) -> tuple[str, list[str]]:
    return "cpt", tag("probabilities", " ".join(row_texts(node)))


def _deterministic(node: Node, names: Spelling) -> tuple[str, list[str]] | None:
    if not node.parents or not np.isin(node.table, (0, 1)).all():
        return None
    states = list(names.states[node.id].values())
    outcomes = " ".join(states[i] for i in node.table.argmax(axis=-1).ravel().tolist())
    return "deterministic", tag("resultingstates", outcomes)


def _noisy(network: Network, node: Node) -> tuple[str, list[str]] | None:
    """None unless GeNIe's noisy-MAX can say the same without moving the node's states."""
    rule = network.rule(node.id)
    if rule is None or rule.odds or rule.levels != node.states[-2::-1]:
        return None
    effects = {(c.parent, c.state): c.figures for c in rule.causes if any(c.figures)}
    strengths, rows = [], []
    for parent in node.parents:
        states = network.nodes[parent].states
        order = sorted(range(len(states)), key=lambda i: (parent, states[i]) not in effects)
        if (parent, states[order[-1]]) in effects:
            return None
        strengths += order
        rows += [effects.get((parent, states[i]), (0.0,) * len(rule.levels)) for i in order]
    figures = [float(figure) for row in (*rows, rule.leak) for figure in chances(row)[::-1]]
    ranking = tag("strengths", " ".join(map(str, strengths))) if strengths else []
    return "noisymax", ranking + tag("parameters", " ".join(map(repr, figures)))


class _Drawing:
    """The icons, with each group as a submodel."""

    def __init__(self, nodes: list[Node], names: Spelling) -> None:
        self._names = names
        self._places = _places(nodes)
        taken = {name.lower() for name in names.ids.values()}
        self._ids = (name for i in count(1) if (name := f"submodel{i}") not in taken)
        self.lines = self._model([(node, _path(node.group)) for node in nodes])

    def _model(self, members: list[tuple[Node, list[str]]]) -> list[str]:
        lines = []
        inner: dict[str, list[tuple[Node, list[str]]]] = {}
        for node, path in members:
            if path:
                inner.setdefault(path[0], []).append((node, path[1:]))
            else:
                lines += self._node(node)
        for name, inside in inner.items():
            icon = _icon(name, self._places[inside[0][0].id])
            lines += tag("submodel", icon + self._model(inside), id=next(self._ids))
        return lines

    def _node(self, node: Node) -> list[str]:
        parts = _icon(node.label, self._places[node.id]) + _prose("comment", node.comment)
        for state, naming in node.diagnoses.items():
            if naming.label:
                parts += tag("state", id=self._names.states[node.id][state], faultname=naming.label)
        if node.question != f"{node.label}?":
            parts += _prose("question", node.question)
        return tag("node", parts, id=self._names.ids[node.id])


def _path(group: str) -> list[str]:
    path = group.split(NESTED, _DEEPEST_SUBMODEL) if group else []
    return path if all(name and name == name.strip() for name in path) else [group]


def _places(nodes: list[Node]) -> Mapping[str, Point]:
    """GeNIe needs a place for every node. Those with none go in lines, under their parents."""
    places = {node.id: node.position for node in nodes if node.position}
    top = max((y + _LINE for _, y in places.values()), default=20)
    depths: dict[str, int] = {}
    filled: Counter[int] = Counter()
    for node in nodes:
        depth = depths[node.id] = max((depths[parent] + 1 for parent in node.parents), default=0)
        if node.id not in places:
            # The largest network must stay within the million points that a position may be.
            places[node.id] = 20 + filled[depth] % 5000 * _COLUMN, min(top + depth * _LINE, 999_000)
            filled[depth] += 1
    return places


def _icon(name: str, place: Point) -> list[str]:
    x, y = map(round, place)
    return [
        *tag("name", name),
        *tag("interior", color="e5f6f7"),
        *tag("outline", color="000080"),
        *tag("font", color="000000", name="Arial", size=8),
        *tag("position", f"{x} {y} {x + _WIDTH} {y + _HEIGHT}"),
    ]


def _prose(name: str, text: str) -> list[str]:
    return tag(name, text.replace("\\", "\\\\").replace("\n", "\\n")) if text else []
