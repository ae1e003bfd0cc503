"""OpenMarkov's ProbModelXML, for Bayesian networks of tables and noisy-MAX or noisy-MIN nodes."""

import numpy as np

from ..names import quote
from ..network import Network
from .draft import Draft
from .markup import Element, parse
from .tables import Order, Table
from .words import fault, unsupported

#: Whether the strongest state is the last one. A MIN is a MAX over the states in reverse.
_MODELS = {"OR / MAX": True, "GeneralizedMax": True, "AND / MIN": False, "GeneralizedMin": False}


def read(content: bytes, name: str) -> Network:
    root = parse(content, "probmodelxml")
    net, draft = root.one("probnet"), Draft()
    draft.comments.append(net.one("comment").text)
    for variable in net.one("variables").children:
        _variable(draft, variable)
    if draft.entries and (kind := net.get("type")) != "BayesianNetwork":
        raise fault(net.line, f"it is of the type {quote(kind)}, and not a Bayesian network")
    for potential in net.all("potentials", "potential"):
        _potential(draft, potential)
    for link in net.all("links", "link"):
        _link(draft, link)
    for finding in root.all("evidence", "evidencecase", "finding"):
        draft.note("Findings that were saved in the file are not entered", finding.get("variable"))
    return draft.network(name)


def _variable(draft: Draft, variable: Element) -> None:
    node, line = variable.get("name"), variable.line
    if (role := variable.get("role")) != "chance":
        raise unsupported(line, node, f"a {role[:30]} node" if role else "a node with no role")
    if variable.get("type") not in ("finiteStates", "discretized"):
        raise unsupported(line, node, "a continuous node")
    if "timeslice" in variable.attributes:
        raise unsupported(line, node, "a dynamic node, in a slice of time")
    found = variable.all("additionalproperties", "property")
    properties = {element.get("name"): element.get("value") for element in found}
    title = properties.get("Title", "")
    entry = draft.declare(
        node,
        [state.get("name") for state in variable.all("states", "state")],
        line,
        label="" if title == node else title,
        comment=variable.one("comment", node).text,
    )
    place = variable.one("coordinates", node)
    entry.place([place.get("x"), place.get("y")])


def _family(potential: Element) -> list[str]:
    """The node, then its parents. A noisy model lists them twice."""
    lists = potential.all("variables")
    first, *others = [[v.get("name") for v in names.children] for names in lists] or [[]]
    if not first or any(other != first for other in others):
        raise fault(potential.line, "a potential must have one list of variables")
    return first


def _potential(draft: Draft, potential: Element) -> None:
    node, *parents = _family(potential)
    table, kind = draft.start(node, parents, potential.line), potential.get("type")
    role = potential.get("role")
    if parents and role not in ("", "conditionalProbability"):
        raise fault(potential.line, f"its potential is a {quote(role)}, not a conditional", node)
    if kind == "ICIModel":
        _noisy(draft, table, potential)
        return
    if kind == "Table":
        table.set_all(potential.one("values", node).words(), Order.FIRST_PARENT)
    elif kind == "Uniform":
        table.set_default([1 / table.shape[-1]] * table.shape[-1])
    else:
        raise fault(
            potential.line,
            f"HDSB does not read potentials of the type {quote(kind)}. Change it to a table",
            node,
        )
    draft.finish(table)


def _noisy(draft: Draft, table: Table, potential: Element) -> None:
    node, size = table.node, table.shape[-1]
    if (model := potential.one("model", node).text) not in _MODELS:
        raise fault(potential.line, f"HDSB does not read the canonical model {quote(model)}", node)
    order = range(size) if _MODELS[model] else range(size - 1, -1, -1)
    parts = {}
    for part in potential.all("subpotentials", "potential"):
        # The leak names the node alone. The first name may be that of a stand-in for the node.
        parent = tuple(_family(part)[1:])
        if parent in parts or not (len(parent) < 2 and set(parent) <= set(table.parents)):
            raise fault(part.line, "a part of its model is for no parent, or is given twice", node)
        parts[parent] = part.one("values", node).words()
    figures: list[float] = []
    lines: list[int] = []
    for parent in [*((parent,) for parent in table.parents), ()]:
        what = quote(parent[0]) if parent else "the leak"
        if (words := parts.get(parent)) is None:
            raise fault(potential.line, f"its model has no figures for {what}", node)
        count = len(draft.states[parent[0]]) if parent else 1
        if len(words.items) != count * size:
            need = f"{what} needs {count * size} figures and has {len(words.items)}"
            raise fault(words.line, need, node)
        figures += words.numbers(node)
        lines += [words.line] * count
    causes = [(parent, state) for parent in table.parents for state in draft.states[parent]]
    draft.finish_noisy(table, order, causes, np.reshape(figures, (-1, size)), lines)


def _link(draft: Draft, link: Element) -> None:
    """The tables alone define the model, so a link is only checked against them."""
    ends = [variable.get("name") for variable in link.all("variable")]
    if len(ends) != 2 or link.get("directed") == "false":
        raise fault(link.line, "a link must be an arc from one node to another")
    for end in ends:
        draft.tables.positions(end, link.line)
    if ends[0] not in draft.entries[ends[1]].parents:
        draft.note("Arcs on which the table does not depend were left out", ends[1])
