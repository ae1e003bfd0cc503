"""What a file lacks of the network that it was written from, found by reading it back."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ...errors import NetworkError
from ..names import quote, some
from ..network import BARE, About, Network
from ..node import Meaning, Node
from . import genie

#: Most important first. A field that is in neither table is reported under its own name.
_NODE_FIELDS = {
    "role": "the role",
    "normal": "the normal state",
    "outside_scope": "the states that put a patient outside the scope",
    "stage": "the stage (history, examination, test or none)",
    "cost": "the cost",
    "harm": "the warning of harm",
    "measure": "the unit and the numeric ranges",
    "question": "the question",
    "turnaround": "the turnaround",
    "service": "the service",
    "panel": "the panel",
    "gate": "the question to answer first",
    "stale_after": "the time after which to repeat the value",
    "codes": "the LOINC and SNOMED codes",
    "state_labels": "the states' labels",
    "aliases": "the other names",
    "figures": "the cited figures",
}
_NETWORK_FIELDS = {
    "scope": "who it is for",
    "caveat": "its caveat",
    "not_covered": "the emergencies that it does not cover",
    "complaints": "its presenting complaints",
    "source": "where its numbers came from",
    "checks": "how it was checked",
    "costs": "what its costs mean",
    "least_value": "the least value of a step",
    "cost_of_a_minute": "the cost of a minute",
}
#: What a reader says of a file that says nothing, which is no loss.
_STOCK_SENTENCES = (BARE.source, BARE.costs, genie.SOURCE, genie.COSTS)

type Test = Callable[[Node, Node], bool]


def compare(
    network: Network, copy: Network, format_name: str, respelt: Sequence[tuple[str, str]]
) -> list[str]:
    """A sentence for each kind of thing that `copy` lacks. It must have the same probabilities."""
    pairs = [(node, _counterpart(node, copy)) for node in network.nodes.values()]
    sentences = []
    for what, differs in _tests(network).items():
        if labels := [node.label for node, other in pairs if differs(node, other)]:
            sentences.append(f"{format_name} cannot hold {what} of: {some(labels)}.")
    blank = About()
    lost = [
        _NETWORK_FIELDS.get(name, f"its {name}")
        for name in About.__struct_fields__
        if getattr(network.about, name)
        not in (getattr(copy.about, name), getattr(blank, name), *_STOCK_SENTENCES)
    ]
    if lost:
        sentences.append(f"{format_name} cannot hold this about the network: {'; '.join(lost)}.")
    if respelt:
        changes = some([f"{quote(old)} as {quote(new)}" for old, new in respelt], 3)
        sentences.append(f"Other programs will show {changes}. HDSB reads the original names back.")
    return sentences


def _counterpart(node: Node, copy: Network) -> Node:
    other = copy.nodes.find(node.id)
    if (
        other is None
        or (other.id, other.states, other.parents) != (node.id, node.states, node.parents)
        or not np.allclose(other.table, node.table, rtol=1e-8, atol=1e-15)
    ):
        raise NetworkError(f"node {quote(node.id)} would not read back as it is.")
    return other


def _tests(network: Network) -> dict[str, Test]:
    def field(name: str) -> Test:
        return lambda node, other: getattr(node, name) != getattr(other, name)

    def naming(name: str) -> Test:
        def values(node: Node) -> dict[str, object]:
            return {s: value for s, n in node.diagnoses.items() if (value := getattr(n, name))}

        return lambda node, other: values(node) != values(other)

    def moved(node: Node, other: Node) -> bool:
        # Files hold whole points.
        far = (math.inf, math.inf)
        return node.position is not None and math.dist(node.position, other.position or far) > 2

    def flattened(node: Node, other: Node) -> bool:
        return other.noisy is None and network.rule(node.id) is not None

    names = dict.fromkeys([*_NODE_FIELDS, *Meaning.__struct_fields__])
    return {
        "the can't-miss threshold": naming("excluded_below"),
        **{
            _NODE_FIELDS.get(name, f"the {name}"): field(name)
            for name in names
            if name not in ("diagnoses", "position")
        },
        "the ICD-10 codes": naming("icd10"),
        "the diagnoses' names": naming("label"),
        "the position": moved,
        "the noisy rule (its full table is written)": flattened,
    }
