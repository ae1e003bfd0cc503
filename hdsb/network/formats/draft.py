"""A network as another program's file declares it, node by node, until it is whole."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from ...errors import NetworkError
from ..checks import check_size
from ..names import some
from ..network import BARE, NOT_STATED, NOTED_ON_OPENING, About, Network, bare_roles
from ..node import Array, Node
from ..noisy import Link, Noisy
from .spelling import NAMES, original_names
from .tables import Table, Tables
from .words import fault, is_number

#: What programs call a network until its author names it.
_PLACEHOLDER = re.compile(r"unknown|unnamed|untitled|(sub|network)\d*", re.IGNORECASE)


@dataclass
class Entry:
    """One node, under the file's names. `meaning` holds further fields of `Node`."""

    line: int
    meaning: dict[str, Any] = field(default_factory=dict)
    #: The property in which HDSB keeps the names that it had to respell.
    names: str = ""
    parents: tuple[str, ...] = ()
    table: Array | None = None
    noisy: Noisy | None = None

    def place(self, coordinates: Sequence[str]) -> None:
        if len(coordinates) >= 2 and all(map(is_number, coordinates[:2])):
            self.meaning["position"] = float(coordinates[0]), float(coordinates[1])

    def take(self, properties: Mapping[str, str]) -> None:
        """The properties that `spelling.Spelling.properties` writes."""
        self.names = properties.get(NAMES, "")
        self.meaning |= {k: properties[k] for k in ("label", "comment", "group") if k in properties}
        self.place(re.findall(r"[^\s(),]+", properties.get("position", "")[:100]))


class Draft:
    def __init__(self) -> None:
        self.states: dict[str, Sequence[str]] = {}
        self.entries: dict[str, Entry] = {}
        self.tables = Tables(self.states)
        self.title = ""
        self.comments: list[str] = []
        #: Where the file gives the roles or the costs, what to say of them instead of `BARE`.
        self.about: dict[str, str] = {}
        self._notes: dict[str, dict[str, None]] = {}

    def declare(self, node: str, states: Sequence[str], line: int, **meaning: Any) -> Entry:
        if not node:
            raise fault(line, "a node has no name")
        if node in self.entries:
            raise fault(line, "it is declared twice", node)
        if not all(states):
            raise fault(line, "one of its states has no name", node)
        check_size(len(self.entries) + 1)
        self.states[node] = states
        self.tables.positions(node, line)
        self.entries[node] = Entry(line, meaning)
        return self.entries[node]

    def note(self, text: str, node: str) -> None:
        """Something that the user should know of how a node was read."""
        self._notes.setdefault(text, {})[node] = None

    def start(self, node: str, parents: Sequence[str], line: int) -> Table:
        """An empty table, to fill and give to `finish` or to `finish_noisy`."""
        if node in self.entries and self.entries[node].table is not None:
            raise fault(line, "it has two tables of probabilities", node)
        return self.tables.start(node, parents, line)

    def finish(self, table: Table) -> None:
        entry = self.entries[table.node]
        entry.parents, entry.table = table.parents, table.finish()

    def finish_noisy(
        self,
        table: Table,
        order: Sequence[int],
        causes: Sequence[tuple[str, str]],
        rows: Array,
        lines: Sequence[int],
    ) -> None:
        """A noisy-MAX node. `order` gives its states' places, from resting to strongest.

        `rows` has the chances of each state under each (parent, state) of `causes`, and then under
        the leak. They start on `lines`.
        """
        node, states = table.node, self.states[table.node]

        def place(row: int) -> tuple[int, str]:
            name = f"the row for {' = '.join(causes[row])}" if row < len(causes) else "its leak"
            return lines[row], name

        *figures, leak = self.tables.checked(node, rows, place)[:, list(order[1:])].tolist()
        links = (Link(*cause, tuple(row)) for cause, row in zip(causes, figures, strict=True))
        rule = Noisy(
            levels=tuple(states[i] for i in order[1:]),
            leak=tuple(leak),
            causes=tuple(link for link in links if any(link.figures)),
        )
        entry = self.entries[node]
        entry.parents, entry.noisy = table.parents, rule
        entry.table = rule.checked_table(node, states, self.tables.states_of(table.parents))

    def network(self, name: str) -> Network:
        if not self.entries:
            raise NetworkError("this is not a network: it declares no node.")
        for node, entry in self.entries.items():
            if entry.table is None:
                raise fault(entry.line, "it has no table of probabilities", node)
        for node in self.tables.rounded:
            self.note("Rounded rows were scaled to sum to 1", node)
        spelt = {
            node: original_names(node, self.states[node], entry.names)
            for node, entry in self.entries.items()
        }
        roles = bare_roles({node: entry.parents for node, entry in self.entries.items()})
        nodes = [_node(node, entry, roles[node], spelt) for node, entry in self.entries.items()]
        said: dict[str, Any] = {"source": BARE.source, "costs": BARE.costs, **self.about}
        if self._notes:
            notes = (f"{text}: {some(ids)}." for text, ids in self._notes.items())
            said["checks"] = " ".join([NOT_STATED, NOTED_ON_OPENING, *notes])
        title = "" if _PLACEHOLDER.fullmatch(self.title) else self.title
        comment = "\n\n".join(dict.fromkeys(filter(None, self.comments)))
        return Network(name, nodes, About(title=title, comment=comment, **said))


def _node(
    node: str,
    entry: Entry,
    role: Mapping[str, Any],
    spelt: Mapping[str, tuple[str, Mapping[str, str]]],
) -> Node:
    """The node under its original names. `spelt` maps each node to its own and to its states'."""
    node_id, states = spelt[node]
    meaning = {**role, **entry.meaning}
    if "normal" in meaning:
        meaning["normal"] = states[meaning["normal"]]
    for by_state in meaning.keys() & {"state_labels", "diagnoses"}:
        meaning[by_state] = {states[state]: value for state, value in meaning[by_state].items()}
    if rule := entry.noisy:
        links = (
            Link(spelt[link.parent][0], spelt[link.parent][1][link.state], link.figures)
            for link in rule.causes
        )
        rule = Noisy(tuple(states[level] for level in rule.levels), rule.leak, tuple(links))
    return Node.create(
        node_id,
        states=tuple(states.values()),
        parents=tuple(spelt[parent][0] for parent in entry.parents),
        table=entry.table,
        noisy=rule,
        **meaning,
    )


def range_names(ends: Iterable[str]) -> list[str]:
    """Names for the states of a node that a file gives only as the ends of its ranges."""
    return [f"{low} to {high}" for low, high in pairwise(ends)]
