"""The shape of the junction tree and the memory it needs, worked out before any table exists.

Only a node with children and more than one state is a variable of the tree. Every node, variable
or not, is read from one clique, its host, through its table given that clique's variables.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..network import Network
from .elimination import Elimination, eliminate
from .scopes import Scope

#: What one more clique costs in NumPy calls, in the units of `_Shaper._work`.
CLIQUE_OVERHEAD = 24_000
#: The children of a clique of more cells than this are gathered under smaller cliques.
BUNDLE_ABOVE = 3000
#: Such a clique is at least this many times smaller.
BUNDLE_SHRINK = 8
#: How many of the latest siblings a clique is tried against, which keeps a wide tree linear.
_SIBLINGS_TRIED = 24


@dataclass(frozen=True)
class PlannedClique:
    """`scope` ends with `separator`, the variables shared with the parent.

    `tables` names the nodes whose tables are multiplied in, and `hosted` those read from here.
    """

    scope: Scope
    separator: Scope
    parent: int | None
    tables: tuple[str, ...]
    hosted: tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    """Cliques, children before parents. `variables` maps node ids to places in `sizes`.

    `bytes` covers the compiled tables and the costliest query, apart from its lanes.
    """

    cliques: tuple[PlannedClique, ...]
    variables: dict[str, int]
    sizes: tuple[int, ...]
    cells: int
    bytes: int


@dataclass(eq=False)
class _Draft:
    scope: set[int]
    tables: list[int] = field(default_factory=list)
    hosted: list[int] = field(default_factory=list)
    states: int = 0
    children: list[_Draft] = field(default_factory=list)

    def absorb(self, other: _Draft) -> None:
        self.scope |= other.scope
        self.tables += other.tables
        self.hosted += other.hosted
        self.states += other.states
        self.children += other.children


def make_plan(network: Network) -> Plan | None:
    """The plan, or None for a network that no machine could hold."""
    nodes = list(network.nodes.values())
    sizes = [len(node.states) for node in nodes]
    inner = {n.id: i for i, n in enumerate(nodes) if network.children[n.id] and sizes[i] > 1}
    families = [
        [inner[name] for name in (*node.parents, node.id) if name in inner] if size > 1 else []
        for node, size in zip(nodes, sizes, strict=True)
    ]
    elimination = eliminate(sizes, families)
    if elimination is None:
        return None
    root = _Shaper(sizes).tree(elimination, families)
    return _finish(root, list(network.nodes), sizes)


class _Shaper:
    """Turns an elimination order into the tree that is quickest to run."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self._sizes = sizes

    def tree(self, elimination: Elimination, families: Sequence[Sequence[int]]) -> _Draft:
        root = self._clique_tree(elimination.steps, families)
        for draft in _children_first(root):
            self._merge_children(draft)
        for draft in _children_first(root):
            draft.children = self._bundled(draft)
        return root

    def _clique_tree(
        self, steps: Sequence[tuple[int, set[int]]], families: Sequence[Sequence[int]]
    ) -> _Draft:
        """The maximal cliques, and a small one to host each node. An empty root joins them all."""
        turn = {variable: i for i, (variable, _) in enumerate(steps)}

        def first_turn(variables: Iterable[int]) -> int:
            return min((turn[variable] for variable in variables), default=len(steps))

        drafts: list[_Draft] = []
        heirs: dict[int, _Draft] = {}
        above: dict[_Draft, int] = {}
        for i, (variable, others) in enumerate(steps):
            draft = heirs.get(i) or _Draft({variable, *others})
            drafts.append(draft)
            above[draft] = parent = first_turn(others)
            # A clique takes the place of the one above it where that lies wholly within it.
            if others and len(others) > len(steps[parent][1]):
                heirs[parent] = draft
        drafts.append(_Draft(set()))

        smallest: dict[int, _Draft] = {}
        for draft in sorted(above, key=lambda draft: -self._cells(draft.scope)):
            smallest.update(dict.fromkeys(draft.scope, draft))
        for node, family in enumerate(families):
            home = drafts[first_turn(family)]
            if node in turn:
                home.tables.append(node)
                home, family = smallest[node], [node]
            home.children.append(_Draft(set(family), hosted=[node], states=self._sizes[node]))
        for draft, parent in above.items():
            drafts[parent].children.append(draft)
        return drafts[-1]

    def _merge_children(self, parent: _Draft) -> None:
        """Merges children into their parent or each other, wherever that saves time."""
        # Single variables go first, so that they share a few hosts and their lanes start together.
        children = sorted(parent.children, key=lambda c: (len(c.scope) > 1, -self._cells(c.scope)))
        parent.children = []
        apart: list[_Draft] = []
        for child in children:
            homes = (parent, *apart[-_SIBLINGS_TRIED:])
            costs = [self._merging_cost(home, child, home is parent) for home in homes]
            if (least := min(costs)) <= CLIQUE_OVERHEAD:
                homes[costs.index(least)].absorb(child)
            else:
                apart.append(child)
        parent.children += apart

    def _bundled(self, parent: _Draft) -> list[_Draft]:
        """The children, some gathered under a smaller clique to save passes over a large one."""
        cells = self._cells(parent.scope)
        if cells <= BUNDLE_ABOVE:
            return parent.children
        bundles: list[_Draft] = []
        for child in sorted(parent.children, key=lambda c: -self._cells(c.scope & parent.scope)):
            separator = child.scope & parent.scope
            recent = bundles[-_SIBLINGS_TRIED:]
            best = min(recent, key=lambda b: self._cells(b.scope | separator), default=None)
            if best is not None and BUNDLE_SHRINK * self._cells(best.scope | separator) <= cells:
                best.absorb(_Draft(separator, children=[child]))
            else:
                bundles.append(_Draft(separator, children=[child]))
        return [bundle if len(bundle.children) > 1 else bundle.children[0] for bundle in bundles]

    def _merging_cost(self, home: _Draft, child: _Draft, is_parent: bool) -> int:
        edges = len(home.children), len(child.children)
        merged = self._work(home.scope | child.scope, home.states + child.states, sum(edges))
        return (
            merged
            - self._work(home.scope, home.states, edges[0] + is_parent)
            - self._work(child.scope, child.states, edges[1])
        )

    def _work(self, scope: set[int], hosted_states: int, children: int) -> int:
        """The time that a clique takes in a refresh. The weights are tuned on the benchmark."""
        return self._cells(scope) * (24 + 3 * hosted_states + 2 * children)

    def _cells(self, scope: Iterable[int]) -> int:
        return math.prod([self._sizes[variable] for variable in scope])


def _children_first(root: _Draft) -> list[_Draft]:
    drafts = [root]
    for draft in drafts:
        drafts += draft.children
    return drafts[::-1]


def _finish(root: _Draft, ids: Sequence[str], sizes: Sequence[int]) -> Plan:
    drafts = _children_first(root)
    parents = {child: draft for draft in drafts for child in draft.children}
    place = {draft: i for i, draft in enumerate(drafts)}
    shared = {d: d.scope & parents[d].scope if d in parents else set() for d in drafts}
    # Numbering each variable at the last clique that holds it puts every separator last.
    in_order = [variable for d in drafts for variable in sorted(d.scope - shared[d])]
    number = {variable: i for i, variable in enumerate(in_order)}
    cliques = [
        PlannedClique(
            scope=tuple(sorted(number[variable] for variable in draft.scope)),
            separator=tuple(sorted(number[variable] for variable in shared[draft])),
            parent=place[parents[draft]] if draft in parents else None,
            tables=tuple(ids[node] for node in draft.tables),
            hosted=tuple(ids[node] for node in draft.hosted),
        )
        for draft in drafts
    ]
    cells = {draft: math.prod(sizes[variable] for variable in draft.scope) for draft in drafts}
    # Each clique has its prior, that in logarithms, its product with the evidence, its
    # conditional, its belief and its messages; a table for each child when findings are left out;
    # and its readout with working copies. One clique at a time has scratch tables too.
    kept = sum(cells[d] * (6 + len(d.children) + 2 * d.states) for d in drafts)
    scratch = max(cells[d] * (4 + len(d.children) + 3 * d.states) for d in drafts)
    return Plan(
        cliques=tuple(cliques),
        variables={ids[node]: variable for node, variable in number.items()},
        sizes=tuple(sizes[node] for node in in_order),
        cells=sum(cells.values()),
        bytes=8 * (kept + scratch),
    )
