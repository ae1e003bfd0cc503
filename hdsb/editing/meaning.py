"""Edits to what nodes mean in the clinic, and to what the network says of itself."""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from ..errors import BadValueError, UnknownNameError
from ..network import About, Naming, Network, Node, Role, Stage
from ..network.names import fold, quote
from ..network.network import NOT_STATED
from ..network.node import Meaning
from .change import altered, new_name, node_names, rebuilt, since_edited

#: The stage that a node takes with a new role.
USUAL_STAGE = {
    Role.DIAGNOSIS: None,
    Role.FINDING: Stage.TEST,
    Role.RISK_FACTOR: Stage.HISTORY,
    Role.MECHANISM: None,
}
#: What the nodes of a panel have in common.
_TERMS = ("stage", "cost", "turnaround", "service", "gate")
_MEANING = Meaning.__struct_fields__
_FIELDS = frozenset(_MEANING) - {"states", "parents"}
_RANGES = {
    "cost": "A cost is from 0.000001 to a thousand million.",
    "turnaround": "A turnaround is from 0 to a million minutes.",
    "stale_after": "A value goes stale after 0 to a million minutes.",
    "diagnoses": "A can't-miss threshold is over 0 and under 1.",
    "least_value": "The least value is over 0, and at most a thousand million.",
    "cost_of_a_minute": "The cost of a minute is from 0 to a thousand million.",
}


def set_meaning(network: Network, names: str | Iterable[str], **fields: Any) -> Network:
    """Gives one node, or several, these fields of docs/network-format.md.

    Unless a stage is given, a new diagnosis or mechanism loses its own, and a new finding or risk
    factor without one takes the usual. A node that joins a panel takes the panel's terms, and new
    terms hold for its whole panel. A node without a stage leaves its panel and is no gate.
    """
    if unknown := sorted(fields.keys() - _FIELDS):
        raise UnknownNameError(f"{quote(unknown[0])} is no part of a node's meaning.")
    nodes = dict(network.nodes)
    for name in [names] if isinstance(names, str) else names:
        old = nodes[network.nodes[name].id]
        node = nodes[old.id] = _with_meaning(network, old, fields)
        terms = {term: getattr(node, term) for term in _TERMS}
        if node.panel and any(getattr(old, term) != value for term, value in terms.items()):
            for mate in map(nodes.__getitem__, network.panels.get(node.panel, ())):
                if mate.panel == node.panel and mate is not node:
                    nodes[mate.id] = altered(mate, **terms)
    for node in nodes.values():
        was_gate = node.gate == network.nodes[node.id].gate
        if node.gate and was_gate and not nodes[node.gate].observable:
            nodes[node.id] = altered(node, gate=None)
    changed = {name: node for name, node in nodes.items() if node is not network.nodes[name]}
    return rebuilt(network, changed, _still_true(network, changed.values())) if changed else network


def set_naming(network: Network, name: str, state: str, **fields: Any) -> Network:
    """Gives one diagnosis a `label`, an `icd10` code or an `excluded_below` threshold."""
    node, state = network.nodes[name], network.diagnosis(name, state).state
    naming = replace(node.diagnoses.get(state, Naming()), **fields)
    named = {s: n for s, n in (node.diagnoses | {state: naming}).items() if n != Naming()}
    return set_meaning(network, node.id, diagnoses=named)


def _with_meaning(network: Network, node: Node, given: dict[str, Any]) -> Node:
    fields = dict(given)
    if (label := fields.pop("label", node.label)) != node.label:
        label = new_name(label, node_names(network, but=node.id), "node")
        asked = fields.pop("question", node.question)
        fields |= relabelled(altered(node, question=asked), label)
    for alias in set(fields.get("aliases", ())) - set(node.aliases):
        new_name(alias, node_names(network, but=node.id), "node")
    if fields.get("normal"):
        fields["normal"] = node.state(fields["normal"])
    if fields.get("gate"):
        fields["gate"] = network.nodes[fields["gate"]].id
    meaning = _checked(Meaning, {name: getattr(node, name) for name in _MEANING} | fields)
    new = altered(node, **asdict(meaning))
    if "normal" in fields and new.normal != fields["normal"]:
        raise BadValueError(
            f"{node.label} has a state called {quote(new.normal or '')}, which is normal by its "
            "name. Rename it, or choose another normal state."
        )
    if len({fold(new.state_label(s)) for s in new.states}) < len(
        {fold(node.state_label(s)) for s in node.states}
    ):
        raise BadValueError(f"Two states of {node.label} would have the same label.")
    new = altered(new, **_consequences(network, node, new, stage_given="stage" in fields))
    return node if all(getattr(new, name) == getattr(node, name) for name in _MEANING) else new


def _consequences(network: Network, old: Node, new: Node, *, stage_given: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if new.role is not old.role and not stage_given:
        fields["stage"] = USUAL_STAGE[new.role] and (old.stage or USUAL_STAGE[new.role])
    if new.panel != old.panel and new.panel in network.panels:
        mate = network.nodes[network.panels[new.panel][0]]
        fields |= {term: getattr(mate, term) for term in _TERMS}
    if new.panel == old.panel and fields.get("stage", new.stage) is None:
        fields["panel"] = None
    named = new.diagnoses.items() if new.role is Role.DIAGNOSIS else ()
    return fields | {"diagnoses": {state: n for state, n in named if state != new.normal}}


def relabelled(node: Node, label: str) -> dict[str, str]:
    """The fields for a new label. A question that only repeated the label follows it."""
    follows = node.question == altered(node, question="").question
    return {"label": label, "question": "" if follows else node.question}


def _still_true(network: Network, changed: Iterable[Node]) -> About:
    """What a network says of its roles and costs may no longer hold."""
    about = network.about
    for node in changed:
        old = network.nodes[node.id]
        if node.cost != old.cost:
            about = replace(about, costs=since_edited(about.costs))
        if (node.role, node.normal) != (old.role, old.normal):
            about = replace(about, source=since_edited(about.source))
    return about


def set_complaint(network: Network, name: str, offered: bool) -> Network:
    """Whether a new case offers this node as a presenting complaint."""
    node, complaints = network.nodes[name], network.about.complaints
    if offered == (node.id in complaints):
        return network
    others = tuple(each for each in complaints if each != node.id)
    return set_about(network, complaints=(*others, node.id) if offered else others)


def set_about(network: Network, **fields: Any) -> Network:
    """Gives the network these fields of docs/network-format.md. Blank means not stated."""
    for name in ("scope", "source", "checks", "costs"):
        if fields.get(name) == "":
            fields[name] = NOT_STATED
    if "complaints" in fields:
        fields["complaints"] = tuple(network.nodes[name].id for name in fields["complaints"])
    about = _checked(About, asdict(network.about) | fields)
    return network if about == network.about else rebuilt(network, {}, about)


def _checked[S: msgspec.Struct](kind: type[S], fields: dict[str, Any]) -> S:
    """Held to what a file may say, so that whatever is saved can be opened again."""
    try:
        return msgspec.convert(msgspec.to_builtins(fields), kind)
    except (msgspec.ValidationError, TypeError) as error:
        plain = (text for name, text in _RANGES.items() if f"`$.{name}" in str(error))
        raise BadValueError(next(plain, f"{error}.")) from None
