"""Which of a network's nodes each term and measure of the vocabulary belongs to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..network import Network, Node, Role
from ..network.derived import per_network
from ..network.names import fold
from .context import Context
from .lexicon import Lexicon, Sense
from .reader import Reader
from .vocabulary import Kind, alternatives

_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_LONGEST_NAME = 120
#: A code that more symptoms share than this is a catch-all, and names none of them.
_MOST_FOR_A_CODE = 2

#: A term, whether it is present, and for a feature what it must be about.
Condition = tuple[str, bool, str]


@dataclass(frozen=True)
class Link:
    """When the conditions all hold, the node is in one of `states`."""

    node: Node
    states: tuple[str, ...]
    conditions: tuple[Condition, ...]
    #: The conditions do not settle it, so the user is asked.
    asks: bool = False


@dataclass
class Links:
    network: Network
    #: The nodes' own labels, ids and aliases.
    names: Lexicon
    by_term: dict[str, list[Link]] = field(default_factory=dict)
    by_node: dict[str, list[Link]] = field(default_factory=dict)
    measured: dict[str, Node] = field(default_factory=dict)

    def knows(self, node: Node) -> bool:
        return node.id in self.by_node or any(n is node for n in self.measured.values())

    def terms_of(self, node: str) -> set[str]:
        """The terms that put a node in an abnormal state."""
        links = self.by_node.get(node, ())
        abnormal = (link for link in links if link.node.normal not in link.states)
        return {term for link in abnormal for term, present, _ in link.conditions if present}


def denied_state(node: Node) -> str | None:
    """The state that a denial of the node means, if any."""
    return node.state("no") if node.is_yes_or_no else node.normal


@per_network(2)
def links_of(network: Network, reader: Reader) -> Links:
    """A node is matched by its label, or failing that by an alias or id, or else by its code."""
    # Naming a diagnosis must not make it evidence.
    nodes = [node for node in network.nodes.values() if node.role is not Role.DIAGNOSIS]
    entries = (
        (name, Sense("nodes", node.id, capitals=len(name) <= 3 and name.isupper()))
        for node in nodes
        for name in _names(node)
    )
    links = Links(network, Lexicon(reader.vocabulary, entries))
    meanings = {fold(label): m for label, m in reader.vocabulary.tables.findings.items()}
    nodes = [node for node in nodes if node.observable]
    for node in nodes:
        own = _as_stated(node, meanings.get(fold(node.label), {})) or _as_named(node, reader)
        for link in own:
            links.by_node.setdefault(node.id, []).append(link)
            for term, _, _ in link.conditions:
                links.by_term.setdefault(term, []).append(link)
    numeric = [node for node in nodes if node.measure or not node.is_yes_or_no]
    _link_measures(links, numeric, reader)
    return links


def _names(node: Node) -> list[str]:
    names = (node.label, *node.aliases, node.id.replace("_", " "))
    spelt = (spelling for name in names for spelling in (name, _CAMEL.sub(" ", name)))
    return [name for name in dict.fromkeys(spelt) if len(name) <= _LONGEST_NAME]


def _as_stated(node: Node, meaning: str | dict[str, str]) -> list[Link]:
    if isinstance(meaning, str):
        return _any_of(node, [option[0][0] for option in alternatives(meaning)])
    links = []
    for key, text in meaning.items():
        names = node.states if key == "ask" else key.split("|")
        states = tuple(node.state(name) for name in names if node.has_state(name))
        asks = key == "ask" or len(states) > 1
        links += [Link(node, states, tuple(c), asks) for c in alternatives(text) if states]
    # Another network's node of this label may have other states altogether.
    return (
        links if any(node.normal not in link.states for link in links) or "ask" in meaning else []
    )


def _any_of(node: Node, terms: list[str]) -> list[Link]:
    normal = denied_state(node)
    if normal is None or not terms:
        return []
    others = tuple(state for state in node.states if state != normal)
    return [
        *(Link(node, others, ((term, True, ""),), len(others) > 1) for term in terms),
        Link(node, (normal,), tuple((term, False, "") for term in terms)),
    ]


def _as_named(node: Node, reader: Reader) -> list[Link]:
    # An alias may be narrower or wider than the label, so it counts only if the label is no name.
    for name in _names(node):
        if terms := list(_terms_named(name, reader)):
            return _any_of(node, terms)
    coded = reader.vocabulary.by_code(node.codes.get("icd10", ""))
    return _any_of(node, coded) if len(coded) <= _MOST_FOR_A_CODE else []


def _terms_named(name: str, reader: Reader) -> Iterator[str]:
    """The term that is the whole of a name, or each of "A or B"."""
    passage, vocabulary = reader.read(name), reader.vocabulary
    found = [m for m in passage.mentions if m.context is Context.PRESENT and not m.misspelt]
    # "Chest tightness" is one symptom, though "tightness" also describes a pain.
    found = [m for m in found if vocabulary.kinds[m.term] is not Kind.FEATURE]
    pieces = passage.parsed.pieces
    whole = all(
        any(m.span[0] <= piece.start < m.span[1] for m in found)
        or piece.cued("or", "known", "previous", "history")
        for piece in pieces
    ) and all(piece.senses or piece.filler for piece in pieces)
    if whole and (len({m.span for m in found}) == 1 or any(p.cued("or") for p in pieces)):
        either = any(p.cued("or") for p in pieces)
        yield from dict.fromkeys(m.term for m in (found if either else found[:1]))


def _link_measures(links: Links, nodes: list[Node], reader: Reader) -> None:
    measures = reader.vocabulary.tables.measures
    free = {node.id: node for node in nodes}

    def link(name: str, node: Node) -> None:
        if name not in links.measured and node.id in free:
            links.measured[name] = free.pop(node.id)

    for labels_only in (True, False):
        for node in list(free.values()):
            for name in _names(node)[: 1 if labels_only else None]:
                pieces = reader.cut(name)
                for measure in pieces[0].names("measures") if len(pieces) == 1 else ():
                    # "Troponin" may be either assay, and then the code says which.
                    code, own = measures[measure].loinc, node.codes.get("loinc")
                    if code == own or own not in {m.loinc for m in measures.values()} or not code:
                        link(measure, node)
    for name, measured in measures.items():
        for node in list(free.values()):
            if measured.loinc and node.codes.get("loinc") == measured.loinc:
                link(name, node)
