"""Triangulation: the order in which to sum the variables out, and the cliques that it makes."""

import heapq
import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

#: So many cells fit no machine, and the search ends there.
HOPELESS_CELLS = 2**40
#: Under this many cells, a better order would save less time than looking for it takes.
_GOOD_ENOUGH_CELLS = 20_000
#: Past this many, no other greedy order comes near to fitting either.
_FAR_TOO_MANY_CELLS = 2**33
#: Past this many, the tables near a gigabyte, and orders chosen partly by chance are tried too.
_WORTH_A_SEARCH_CELLS = 10_000_000
_MOST_TRIES = 48
#: The tries times the variables, which keeps the search to about a second.
_MOST_STEPS = 30_000


@dataclass(frozen=True)
class Elimination:
    """Each variable in order, with its neighbours as it goes, and the cells of those cliques."""

    steps: list[tuple[int, set[int]]]
    cells: int


def eliminate(sizes: Sequence[int], families: Sequence[Sequence[int]]) -> Elimination | None:
    """The smallest of several greedy orders, or None where its cells pass `HOPELESS_CELLS`.

    Each family ends up inside one clique. A variable in no family is left out.
    """
    best = None
    # Fewest new links first; then with links weighed by size; then simply smallest clique first.
    for weights in ([1] * len(sizes), sizes, [0] * len(sizes)):
        graph = _Graph(sizes, weights, families)
        best = _greedy(graph, best.cells if best else HOPELESS_CELLS) or best
        if best is None or not _GOOD_ENOUGH_CELLS < best.cells < _FAR_TOO_MANY_CELLS:
            break
    if best and _WORTH_A_SEARCH_CELLS < best.cells < _FAR_TOO_MANY_CELLS:
        chance = random.Random(0)
        for _ in range(min(_MOST_TRIES, _MOST_STEPS // len(sizes))):
            bias = [chance.uniform(1, 2) for _ in sizes]
            best = _greedy(_Graph(sizes, sizes, families, bias), best.cells) or best
    return best


class _Graph:
    """An undirected graph that keeps each variable's cost of elimination up to date.

    Counting it afresh after each step would take many seconds on a large, dense network.
    """

    def __init__(
        self,
        sizes: Sequence[int],
        weights: Sequence[int],
        families: Iterable[Sequence[int]],
        bias: Sequence[float] | None = None,
    ) -> None:
        """`bias` is a factor on each variable's cost."""
        self._bias = bias or [1] * len(sizes)
        self.neighbours: dict[int, set[int]] = {}
        self._sizes = sizes
        self._weights = weights
        # By variable: its clique's cells, its neighbours' total weight, and the sum over its
        # unlinked pairs of neighbours of the product of their weights.
        self._cells = list(sizes)
        self._around = [0] * len(sizes)
        self._fill = [0] * len(sizes)
        for family in families:
            for variable in family:
                self.neighbours.setdefault(variable, set())
            self._link_all(family)

    def cost(self, variable: int) -> tuple[float, int, int]:
        """(weight of the new links, cells of the clique, the variable), the best being least."""
        if self._cells[variable] >= HOPELESS_CELLS:
            return math.inf, HOPELESS_CELLS, variable
        return self._fill[variable] * self._bias[variable], self._cells[variable], variable

    def remove(self, variable: int) -> set[int]:
        """Takes the variable out and links its neighbours. Returns those whose cost changed."""
        changed = self._link_all(self.neighbours[variable]) | self.neighbours[variable]
        weights, around = self._weights, self._around
        for other in self.neighbours.pop(variable):
            self.neighbours[other].remove(variable)
            self._cells[other] //= self._sizes[variable]
            around[other] -= weights[variable]
            strangers = around[other] - (around[variable] - weights[other])
            self._fill[other] -= weights[variable] * strangers
        return changed - {variable}

    def _link_all(self, variables: Iterable[int]) -> set[int]:
        neighbours, weights, fill = self.neighbours, self._weights, self._fill
        changed: set[int] = set()
        for pair in combinations(variables, 2):
            if pair[1] in neighbours[pair[0]]:
                continue
            common = neighbours[pair[0]] & neighbours[pair[1]]
            changed |= common
            link, shared = weights[pair[0]] * weights[pair[1]], 0
            for variable in common:
                fill[variable] -= link
                shared += weights[variable]
            for one, other in (pair, pair[::-1]):
                fill[one] += weights[other] * (self._around[one] - shared)
                self._around[one] += weights[other]
                self._cells[one] *= self._sizes[other]
                neighbours[one].add(other)
        return changed


def _greedy(graph: _Graph, to_beat: int) -> Elimination | None:
    queue = sorted(map(graph.cost, graph.neighbours))
    steps, total = [], 0
    while graph.neighbours:
        _, cells, variable = cost = heapq.heappop(queue)
        if variable not in graph.neighbours or cost != graph.cost(variable):
            continue
        total += cells
        if total >= to_beat:
            return None
        steps.append((variable, graph.neighbours[variable]))
        for other in graph.remove(variable):
            heapq.heappush(queue, graph.cost(other))
    return Elimination(steps, total)
