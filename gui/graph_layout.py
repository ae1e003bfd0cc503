"""Which nodes the graph shows, and where. No Qt here."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from fast_sugiyama import from_edges

from hdsb.network import Network, Node, Role

WIDTH = 124
COLUMN = 134
TITLE = 33
STATE = 14
MOST_STATES = 4
GROUP_HEIGHT = 46
#: A larger network opens on the part that the case touches.
MOST_SHOWN_WHOLE = 45

_GAP = 30
_LEAST_COLUMNS = 5
#: Among more arcs, swapping neighbours to save crossings takes ten times as long as all the rest.
_MOST_POLISHED = 100
_GROUPS = {
    Role.DIAGNOSIS: "Diagnoses",
    Role.FINDING: "Findings",
    Role.RISK_FACTOR: "Risk factors",
    Role.MECHANISM: "Mechanisms",
}

Point = tuple[float, float]


@dataclass(frozen=True)
class Layout:
    """Top left corners. An edge is (parent, child, direct); an indirect one runs out of sight."""

    nodes: Mapping[str, Point]
    edges: Sequence[tuple[str, str, bool]]
    #: Each group's place and how many of its nodes are folded away.
    groups: Mapping[str, tuple[Point, int]]


def height(node: Node, brief: bool = False) -> int:
    """A brief node shows its observed state alone."""
    return TITLE + STATE * (1 if brief else min(len(node.states), MOST_STATES)) + 4


def group_of(node: Node) -> str:
    return node.group or _GROUPS[node.role]


def lay_out(
    network: Network,
    touched: Collection[str],
    expanded: Collection[str],
    brief: Collection[str] = (),
) -> Layout:
    """The whole of a small network; of a large one, the touched nodes and the expanded groups."""
    large = len(network.nodes) > MOST_SHOWN_WHOLE
    everything = list(network.nodes.values())
    nodes = [n for n in everything if not large or n.id in touched or group_of(n) in expanded]
    edges = _edges(network, {node.id for node in nodes})
    columns = max(_LEAST_COLUMNS, round(math.sqrt(len(nodes)) / 2))
    heights = {node.id: height(node, node.id in brief) for node in nodes}
    places = (None if large else _own_places(nodes)) or _layered(nodes, edges, columns, heights)
    folded = dict.fromkeys(map(group_of, everything) if large else (), 0)
    for node in everything if large else ():
        folded[group_of(node)] += node.id not in places
    names = [name for name, count in folded.items() if count or name in expanded]
    top = max((y + heights[name] + _GAP for name, (_, y) in places.items()), default=0)
    groups = {
        name: ((x, top + line * (GROUP_HEIGHT + 8)), folded[name])
        for line, chunk in enumerate(_chunks(names, columns))
        for name, x in _centred(chunk)
    }
    return Layout(places, edges, groups)


def bows(layout: Layout) -> dict[tuple[str, str], float]:
    """How far to curve each arc in a single file of boxes, where a straight one would be hidden."""
    lines = Counter(y for _, y in layout.nodes.values())
    files = defaultdict(list)
    for x, y in sorted(layout.nodes.values()):
        if lines[y] == 1:
            files[x].append(y)
    found = {}
    for parent, child, _ in layout.edges:
        (x, top), (other_x, bottom) = layout.nodes[parent], layout.nodes[child]
        if x == other_x and (passed := sum(top < y < bottom for y in files[x])):
            found[parent, child] = (-1) ** passed * (_GAP + _GAP * passed)
    return found


def _edges(network: Network, visible: set[str]) -> list[tuple[str, str, bool]]:
    edges = []
    #: For a node out of sight, the visible nodes that lead to it through others out of sight.
    upstream: dict[str, set[str]] = {}
    for name in network.order:
        parents = network.nodes[name].parents
        direct = visible.intersection(parents)
        indirect = set().union(*(upstream.get(parent, ()) for parent in parents)) - direct
        if name in visible:
            edges += [(parent, name, parent in direct) for parent in sorted(direct | indirect)]
        else:
            upstream[name] = direct | indirect
    return edges


def _own_places(nodes: Sequence[Node]) -> dict[str, Point] | None:
    """The file's layout, unless it was drawn for smaller boxes. A few with no place go below."""
    places = {node.id: node.position for node in nodes if node.position is not None}
    placed = [node for node in nodes if node.id in places]
    if not placed or 2 * len(placed) < len(nodes) or overlap(placed, places):
        return None
    left = min(x for x, _ in places.values())
    y = max(places[node.id][1] + height(node) for node in placed) + _GAP
    for line in _chunks([node.id for node in nodes if node.id not in places], _LEAST_COLUMNS):
        places |= {name: (left + i * COLUMN, y) for i, name in enumerate(line)}
        y += TITLE + STATE * MOST_STATES + _GAP
    return places


def overlap(nodes: Iterable[Node], places: Mapping[str, Point]) -> bool:
    """Whether any box would cover a part of another."""
    for upper, lower in combinations(sorted(nodes, key=lambda node: places[node.id][1]), 2):
        (x, y), (other_x, other_y) = places[upper.id], places[lower.id]
        if abs(x - other_x) < WIDTH and other_y - y < height(upper):
            return True
    return False


def _layered(
    nodes: Sequence[Node],
    edges: Iterable[tuple[str, str, bool]],
    columns: int,
    heights: Mapping[str, int],
) -> dict[str, Point]:
    """Sugiyama's layers and order, with a layer that is too wide wrapped onto further lines."""
    # The library varies between runs unless given sorted integers, and drops isolated nodes.
    number = {node.id: i for i, node in enumerate(nodes)}
    pairs = tuple(sorted((number[parent], number[child]) for parent, child, _ in edges))
    ranked = dict(_ranks(pairs))
    parents = {parent for parent, _ in pairs}
    last = max((rank[0] for rank in ranked.values()), default=1)
    for i, node in enumerate(nodes):
        ranked.setdefault(i, (0, len(nodes), i))
        if node.role is Role.FINDING and i not in parents:
            ranked[i] = last, *ranked[i][1:]
    layers = defaultdict(list)
    for i in sorted(ranked, key=lambda i: (ranked[i], i)):
        layers[ranked[i][0]].append(nodes[i].id)
    places: dict[str, Point] = {}
    y = 0.0
    for layer in layers.values():
        for line in _chunks(layer, columns):
            places |= {name: (x, y) for name, x in _centred(line)}
            y += max(heights[name] for name in line) + _GAP / 2
        y += _GAP / 2
    return places


@lru_cache(maxsize=8)
def _ranks(pairs: tuple[tuple[int, int], ...]) -> Mapping[int, tuple[int, int, float]]:
    """Each node's layer, component and place. A finding often changes only the boxes' heights."""
    ranked: dict[int, tuple[int, int, float]] = {}
    if not pairs:
        return ranked
    polish = len(pairs) <= _MOST_POLISHED
    components = from_edges(pairs, vertex_spacing=1, dummy_vertices=False, transpose=polish)
    for component, (points, *_) in enumerate(sorted(components, key=lambda c: min(c[0]))):
        levels = sorted({y for _, (_, y) in points}, reverse=True)
        ranked |= {int(i): (levels.index(y), component, x) for i, (x, y) in points}
    return ranked


def _chunks(names: Sequence[str], columns: int) -> list[Sequence[str]]:
    return [names[start : start + columns] for start in range(0, len(names), columns)]


def _centred(line: Sequence[str]) -> list[tuple[str, float]]:
    return [(name, (i - len(line) / 2) * COLUMN) for i, name in enumerate(line)]
