"""Carrying many what-ifs through the tree at once, on separators only.

A lane is one state of one row node. It travels as P(state | separator, evidence).
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..network import Array
from .results import Layout
from .scopes import Crossing, Indices, Projection, Scope, union
from .tree import Place, Tree

#: Lanes that a separator of more cells than this already determines cross it as they are.
WIDE_SEPARATOR = 256

#: Given a clique and the neighbour that lanes leave it for: P(clique | their separator, evidence).
TableFor = Callable[[int, int], Array]


@dataclass(frozen=True, eq=False, slots=True)
class _Block:
    """Names some lanes that vary only with `scope`. In a run it has values, (cells, lanes)."""

    scope: Scope
    labels: Indices


@dataclass(frozen=True, slots=True)
class _Start:
    """The lanes that begin at one host: its readout at `index`, which was `values` at first."""

    host: int
    block: _Block
    index: tuple[Indices, Indices]
    values: Array


@dataclass(frozen=True, slots=True)
class _Step:
    """From one clique to the next: `crossed` and then `spread` make up `merged`."""

    here: int
    there: int
    crossed: list[tuple[_Block, Crossing]]
    spread: list[tuple[_Block, Projection]]
    merged: _Block
    sent: list[_Block]


@dataclass(frozen=True, slots=True)
class _Arrival:
    """All the lanes at one host. Side by side, `order` puts the blocks' lanes in their order."""

    blocks: list[tuple[_Block, Projection]]
    order: Indices


class Lanes:
    """The way of some lanes through the tree. It depends on structure alone, so it is kept."""

    def __init__(self, tree: Tree, lanes: Sequence[tuple[Place, int]]) -> None:
        """Each lane is a node's place and a line of its host's readout."""
        self._tree = tree
        self._starts = _plan_starts(tree, lanes)
        self._from_below = {start.host: [(start.host, start.block)] for start in self._starts}
        self._up = []
        for i in tree.with_ancestors(self._from_below):
            if (parent := tree.cliques[i].parent) is not None:
                step = self._step(i, parent, [block for _, block in self._from_below[i]])
                self._up.append(step)
                self._from_below.setdefault(parent, []).extend((i, block) for block in step.sent)
        self._down: dict[int, _Step] = {}
        self._arrivals: dict[int, _Arrival] = {}

    def weigh(
        self, lines: Mapping[int, Array], readouts: Sequence[Array], table_for: TableFor
    ) -> Array:
        """Carries the lanes to each host in `lines`, and multiplies its (n, cells) by them there.

        The result is the hosts' (n, lanes), one under another.
        """
        values = self._carry(lines, readouts, table_for)
        weighed = []
        for host, weights in lines.items():
            arrival = self._arrivals.get(host) or self._plan_arrival(host)
            parts = [to_block.dot(weights, values[block]) for block, to_block in arrival.blocks]
            weighed.append(np.concatenate(parts, axis=1).take(arrival.order, axis=1))
        return np.concatenate(weighed)

    def at(
        self, cliques: Collection[int], readouts: Sequence[Array], table_for: TableFor
    ) -> Iterator[Array]:
        """P(lane | cell, evidence) in each of `cliques`, as (lanes, cells)."""
        values = self._carry(cliques, readouts, table_for)
        for clique in cliques:
            arrival = self._arrivals.get(clique) or self._plan_arrival(clique)
            parts = [to_block.spread(values[block]).T for block, to_block in arrival.blocks]
            yield np.concatenate(parts)[arrival.order]

    def _carry(
        self, targets: Iterable[int], readouts: Sequence[Array], table_for: TableFor
    ) -> dict[_Block, Array]:
        cliques = self._tree.cliques
        values = {
            start.block: start.values
            if readouts[start.host] is cliques[start.host].readout
            else readouts[start.host][start.index]
            for start in self._starts
        }
        down = [self._step_down(i) for i in self._tree.with_ancestors(targets)[-2::-1]]
        for step in self._up + down:
            parts = []
            if step.crossed:
                table = table_for(step.here, step.there)
                parts = [crossing.move(table, values[block]) for block, crossing in step.crossed]
            for block, projection in step.spread:
                parts.append(projection.spread(values[block]))
            if parts:
                values[step.merged] = np.concatenate(parts, axis=1) if len(parts) > 1 else parts[0]
        return values

    def _blocks_at(self, clique: int, *, except_from: int | None = None) -> list[_Block]:
        blocks = [block for i, block in self._from_below.get(clique, ()) if i != except_from]
        return blocks if clique == self._tree.root else blocks + self._down[clique].sent

    def _step_down(self, clique: int) -> _Step:
        if step := self._down.get(clique):
            return step
        parent = self._tree.cliques[clique].parent
        assert parent is not None
        step = self._step(parent, clique, self._blocks_at(parent, except_from=clique))
        # Later steps name this one's blocks, so racing threads must all take the same one.
        return self._down.setdefault(clique, step)

    def _step(self, here: int, there: int, blocks: Sequence[_Block]) -> _Step:
        scopes, lower = self._tree.scopes, self._tree.cliques[min(here, there)]
        clique, separator = self._tree.cliques[here].scope, lower.separator
        crossed, spread, sent = [], [], []
        for block in blocks:
            if not set(block.scope) <= set(separator):
                crossed.append((block, scopes.crossing(clique, block.scope, separator)))
            elif lower.separator_cells > WIDE_SEPARATOR and block.scope != separator:
                sent.append(block)
            else:
                spread.append((block, scopes.projection(separator, block.scope)))
        if len(spread) == 1 and not crossed:
            sent.append(spread.pop()[0])
        merged = _Block(separator, _labels([block for block, _ in (*crossed, *spread)]))
        if crossed or spread:
            sent.append(merged)
        return _Step(here, there, crossed, spread, merged, sent)

    def _plan_arrival(self, host: int) -> _Arrival:
        scope, blocks = self._tree.cliques[host].scope, self._blocks_at(host)
        projected = [(block, self._tree.scopes.projection(scope, block.scope)) for block in blocks]
        return self._arrivals.setdefault(host, _Arrival(projected, _labels(blocks).argsort()))


@dataclass(frozen=True)
class Rows:
    """A list of nodes, and the lanes for their states, in batches that each fit in memory.

    `states` gives their entries in a vector over all nodes' states.
    """

    layout: Layout
    states: Indices
    batches: list[tuple[slice, Lanes]]


def plan_rows(tree: Tree, names: tuple[str, ...]) -> Rows:
    layout = Layout(tree.network, names)
    places = [tree.places[name] for name in layout.ids]
    lanes = [(p, line) for p in places for line in range(p.lines.start, p.lines.stop)]
    size = tree.lanes_at_once
    spans = [slice(first, first + size) for first in range(0, len(lanes), size)]
    batches = [(span, Lanes(tree, lanes[span])) for span in spans]
    return Rows(layout, tree.states_of(layout.ids), batches)


def _plan_starts(tree: Tree, lanes: Sequence[tuple[Place, int]]) -> list[_Start]:
    by_host: dict[int, list[int]] = {}
    for label, (place, _) in enumerate(lanes):
        by_host.setdefault(place.host, []).append(label)
    starts = []
    for host, labels in by_host.items():
        clique = tree.cliques[host]
        scope = union(*{lanes[label][0].scope for label in labels})
        cells = tree.scopes.projection(clique.scope, scope).first_cells()
        index = np.array([lanes[label][1] for label in labels]), cells[:, None]
        starts.append(_Start(host, _Block(scope, np.array(labels)), index, clique.readout[index]))
    return starts


def _labels(blocks: Sequence[_Block]) -> Indices:
    return np.concatenate([np.empty(0, np.intp), *(block.labels for block in blocks)])
