"""A network: its nodes, and who it is for and where its numbers came from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, ValuesView
from functools import cached_property
from typing import Annotated, Any

import msgspec
import numpy as np

from ..errors import NetworkError, UnknownNameError
from .checks import check_links, check_nodes, topological_order
from .names import Names, quote
from .node import Array, Diagnosis, Node, Role, Stage
from .noisy import Noisy

NOT_STATED = "Not stated."
#: In `About.checks`, this starts what a reader had to say about another program's file.
NOTED_ON_OPENING = "Noted on opening:"


class About(
    msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True
):
    """What holds for the network as a whole. docs/network-format.md describes each field."""

    title: str = ""
    scope: str = NOT_STATED
    caveat: str = ""
    complaints: tuple[str, ...] = ()
    not_covered: tuple[str, ...] = ()
    source: str = NOT_STATED
    checks: str = NOT_STATED
    costs: str = NOT_STATED
    comment: str = ""
    references: dict[str, str] = {}
    least_value: Annotated[float, msgspec.Meta(gt=0, le=1e9)] = 0.01
    cost_of_a_minute: Annotated[float, msgspec.Meta(ge=0, le=1e9)] = 0.1


#: What holds for a network that comes with no clinical meaning.
BARE = About(
    source="A file with no clinical meaning. Its roots are taken as the diagnoses and its "
    "leaves as the findings.",
    costs="Every finding is taken to cost 1.",
)


class Nodes(Mapping[str, Node]):
    """Nodes by id, in the file's order. A look-up also takes a label or alias, in any case."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        self._by_id = {node.id: node for node in nodes}

    @cached_property
    def _names(self) -> Names:
        nodes = self._by_id.values()
        return Names(self._by_id, ((name, n.id) for n in nodes for name in (n.label, *n.aliases)))

    def find(self, name: str) -> Node | None:
        """The node, or None. Quicker than catching the error, which looks for a near miss."""
        node_id = self._names.find(name)
        return None if node_id is None else self._by_id[node_id]

    def __getitem__(self, name: str) -> Node:
        node = self._by_id.get(name) or self.find(str(name))
        if node is None:
            raise self.unknown(str(name))
        return node

    def each(self, names: Sequence[str]) -> list[Node]:
        """As many look-ups, and several times quicker where all are ids."""
        try:
            return list(map(self._by_id.__getitem__, names))
        except KeyError:
            return [self[name] for name in names]

    def values(self) -> ValuesView[Node]:
        return self._by_id.values()

    def unknown(self, name: str) -> UnknownNameError:
        suggestion = self._names.suggestion(name)
        return UnknownNameError(f"This network has nothing called {quote(name)}.{suggestion}")

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_id)

    def __len__(self) -> int:
        return len(self._by_id)


class Network:
    """An immutable, checked Bayesian network with its clinical meaning."""

    def __init__(self, name: str, nodes: Sequence[Node], about: About | None = None) -> None:
        self.name = name
        self.about = about or About()
        check_nodes(nodes)
        check_links(nodes, self.about.complaints, self.about.references)
        self.nodes = Nodes(nodes)
        #: Node ids, parents before their children.
        self.order = topological_order(nodes)
        children: dict[str, list[str]] = {node.id: [] for node in nodes}
        for node in nodes:
            node.table.setflags(write=False)
            for parent in node.parents:
                children[parent].append(node.id)
        self.children = {node_id: tuple(ids) for node_id, ids in children.items()}

    def __repr__(self) -> str:
        return f"<Network {self.name!r}, {len(self.nodes)} nodes>"

    @property
    def title(self) -> str:
        return self.about.title or self.name

    @cached_property
    def diagnoses(self) -> dict[tuple[str, str], Diagnosis]:
        """Every diagnosis, by node id and state."""
        return {d.key: d for node in self.nodes.values() for d in node.named_diagnoses}

    @cached_property
    def panels(self) -> dict[str, tuple[str, ...]]:
        """Each panel's node ids, by its name."""
        panels: dict[str, tuple[str, ...]] = {}
        for node in self.nodes.values():
            if node.panel:
                panels[node.panel] = (*panels.get(node.panel, ()), node.id)
        return panels

    @cached_property
    def orders(self) -> tuple[tuple[str, ...], ...]:
        """The node ids that each question, test or panel brings."""
        offered = (node.id for node in self.nodes.values() if node.observable)
        return tuple(dict.fromkeys(map(self.ordered_with, offered)))

    @cached_property
    def complaints(self) -> dict[tuple[str, str], str]:
        """The label of each presenting complaint, by node id and state."""
        complaints = {}
        for node in (self.nodes[name] for name in self.about.complaints):
            states = [state for state in node.states if node.is_abnormal(state)]
            for state in states:
                complaints[node.id, state] = node.describe(state) if states[1:] else node.label
        return complaints

    def parent_states(self, node: Node) -> dict[str, tuple[str, ...]]:
        return {parent: self.nodes[parent].states for parent in node.parents}

    def downstream(self, *sources: str) -> set[str]:
        """The ids of the sources and of all their descendants."""
        reached = set(sources)
        for node in self.order:
            if node in reached:
                reached.update(self.children[node])
        return reached

    def upstream(self, *ends: str) -> set[str]:
        """The ids of the ends and of all their ancestors, on which alone they depend."""
        waiting, reached = list(ends), set(ends)
        while waiting:
            parents = set(self.nodes[waiting.pop()].parents) - reached
            reached |= parents
            waiting += parents
        return reached

    def upstream_part(self, *ends: str) -> Network:
        """These nodes and all their ancestors, which have the same probabilities on their own."""
        kept = self.upstream(*ends)
        nodes = (node for node in self.nodes.values() if node.id in kept)
        ungated = [msgspec.structs.replace(node, gate=None) for node in nodes]
        return Network(self.name, ungated, msgspec.structs.replace(self.about, complaints=()))

    def ordered_with(self, name: str) -> tuple[str, ...]:
        """The ids of all the results that one order for this node brings."""
        node = self.nodes[name]
        return self.panels[node.panel] if node.panel else (node.id,)

    def rule(self, name: str) -> Noisy | None:
        """The node's noisy rule, if it has one that still gives its table, which may be edited."""
        node = self.nodes[name]
        if node.noisy is None:
            return None
        try:
            table = node.noisy.checked_table(node.id, node.states, self.parent_states(node))
        except NetworkError:
            return None
        return node.noisy if np.array_equal(table, node.table) else None

    def diagnosis(self, name: str, state: str | None = None) -> Diagnosis:
        """A diagnosis by its own label, or by its node and, where that has several, its state."""
        if state is None and self.nodes.find(name) is None:
            by_label = {d.label: d for d in self.diagnoses.values()}
            if label := Names(by_label).find(name):
                return by_label[label]
        node = self.nodes[name]
        wanted = None if state is None else node.state(state)
        matches = [d for d in node.named_diagnoses if wanted in (None, d.state)]
        if not matches:
            what = node.label if wanted is None else node.describe(wanted)
            raise UnknownNameError(f"{quote(what)} is not a diagnosis.")
        if len(matches) > 1:
            states = ", ".join(d.state for d in matches[:12])
            raise UnknownNameError(f"{node.label} holds several diagnoses. Name a state: {states}.")
        return matches[0]


def bare_roles(parents: Mapping[str, Sequence[str]]) -> dict[str, dict[str, Any]]:
    """Each node's role and stage: roots are diagnoses, leaves findings, and the rest mechanisms."""
    with_children = {parent for names in parents.values() for parent in names}
    roles = {}
    for node_id, names in parents.items():
        inner = Role.MECHANISM if node_id in with_children else Role.FINDING
        role = inner if names else Role.DIAGNOSIS
        roles[node_id] = {"role": role, "stage": Stage.TEST if role is Role.FINDING else None}
    return roles


def bare_network(
    name: str, tables: Mapping[str, tuple[Sequence[str], Sequence[str], Array]]
) -> Network:
    """A network from each node's (states, parents, table) alone, with its `bare_roles`."""
    roles = bare_roles({node_id: parents for node_id, (_, parents, _) in tables.items()})
    nodes = [
        Node.create(
            node_id, states=tuple(states), parents=tuple(parents), table=table, **roles[node_id]
        )
        for node_id, (states, parents, table) in tables.items()
    ]
    return Network(name, nodes, BARE)
