"""Reading GeNIe's and SMILE's `.xdsl`: the model, its diagnostic tags and its drawing."""

import re

import numpy as np

from ..names import quote
from ..network import Network
from ..node import Naming, Role, Stage, normal_state
from .draft import Draft, range_names
from .markup import Element, parse
from .spelling import NAMES
from .tables import Table
from .words import fault, unsupported

#: Between the names of a submodel and of one inside it, in a node's group.
NESTED = " / "
SOURCE = "A GeNIe file. Its targets are taken as the diagnoses and its observations as findings."
COSTS = "The GeNIe file's own. A finding with none costs 1, or as little as the cheapest."

_KINDS = {
    "decision": "a decision node",
    "utility": "a utility node",
    "mau": "a utility node",
    "equation": "a continuous (equation) node",
}
_LEAST_COST, _MOST_COST = 1e-6, 1e9


def read(content: bytes, name: str) -> Network:
    root, draft = parse(content, "smile"), Draft()
    elements = root.one("nodes").children
    for element in elements:
        _declare(draft, element)
    for dynamic in root.all("dynamic"):
        if dynamic.children:
            raise unsupported(dynamic.line, dynamic.children[0].get("id"), "a dynamic node")
    drawing = root.one("extensions").one("genie")
    if drawing.get("app").startswith("aGrUM"):
        _check_agrum(elements)
    for element in elements:
        _table(draft, element)
    _roles(draft, elements)
    _costs(draft, root.one("observationcost"))
    draft.title = drawing.get("name").strip()
    _drawing(draft, drawing, "")
    return draft.network(name)


def _declare(draft: Draft, element: Element) -> None:
    node, line = element.get("id"), element.line
    if element.tag in _KINDS:
        raise unsupported(line, node, _KINDS[element.tag])
    if element.get("dynamic"):
        raise unsupported(line, node, "a dynamic node")
    if element.tag not in ("cpt", "deterministic", "noisymax"):
        kind = quote(element.tag)
        raise fault(line, f"HDSB does not read {kind} nodes. Make it a general chance node", node)
    states = [state.get("id") for state in element.all("state")]
    values = range_names(element.one("intervals", node).words().items)
    values = values or element.one("pointvalues", node).words().items
    if not any(states) and len(states) in (0, len(values)):
        states = values
    entry = draft.declare(node, states, line)
    entry.names = "".join(p.text for p in element.all("property") if p.get("id") == NAMES)


def _check_agrum(elements: list[Element]) -> None:
    """aGrUM 3.3.1 reads and writes these tables with the first parent's state changing fastest.

    Its file is then in GeNIe's order if the network came from a GeNIe file, and otherwise not.
    """
    for element in elements:
        node = element.get("id")
        if element.one("parents", node).words().items[1:]:
            raise fault(
                element.line,
                "aGrUM wrote this file, and may have put the rows of a table with several parents "
                "in another order than GeNIe's. Use the original file, or save as .bif or .net",
                node,
            )


def _table(draft: Draft, element: Element) -> None:
    node = element.get("id")
    table = draft.start(node, element.one("parents", node).words().items, element.line)
    if element.tag == "noisymax":
        _noisy(draft, table, element)
        return
    if element.tag == "cpt":
        table.set_all(element.one("probabilities", node).words())
    else:
        table.set_outcomes(
            element.one("resultingstates", node).words(), draft.tables.positions(node)
        )
    draft.finish(table)


def _noisy(draft: Draft, table: Table, element: Element) -> None:
    """The node's states run from strongest to resting.

    `strengths` lists each parent's states, by number, in that order too, and `parameters` has a
    row for each in turn, net of the leak, and then the leak's.
    """
    node, size = table.node, table.shape[-1]
    strengths, words = (element.one(tag, node).words() for tag in ("strengths", "parameters"))
    causes: list[tuple[str, str]] = []
    resting = []
    for parent, states in draft.tables.states_of(table.parents).items():
        numbers = [str(i) for i in range(len(states))]
        order = strengths.items[len(causes) : len(causes) + len(states)]
        if sorted(order) != sorted(numbers):
            raise fault(
                strengths.line, f"its strengths must rank each state of {quote(parent)}", node
            )
        causes += [(parent, states[int(i)]) for i in order]
        resting.append(len(causes) - 1)
    if len(strengths.items) != len(causes):
        raise fault(strengths.line, "it has more strengths than its parents have states", node)
    if len(words.items) != (need := size * (len(causes) + 1)):
        raise fault(words.line, f"it needs {need} parameters and has {len(words.items)}", node)
    rows = np.reshape(words.numbers(node), (-1, size))
    for row in resting:
        if rows[row, :-1].any():
            cause = quote(" = ".join(causes[row]))
            raise fault(words.line, f"{cause} is ranked as no cause, yet has an effect", node)
    draft.finish_noisy(table, range(size - 1, -1, -1), causes, rows, [words.line] * len(rows))


def _roles(draft: Draft, elements: list[Element]) -> None:
    """A file with no targets keeps its roots as diagnoses, and with no observations its leaves."""
    kinds = {element.get("diagtype") for element in elements}
    if not kinds & {"target", "observation"}:
        return
    draft.about["source"] = SOURCE
    for element in elements:
        node, kind = element.get("id"), element.get("diagtype")
        entry = draft.entries[node]
        states = list(zip(draft.states[node], element.all("state"), strict=False))
        if kind == "target":
            entry.meaning |= {"role": Role.DIAGNOSIS, "stage": None}
            _faults(draft, node, [name for name, state in states if not _is_set(state, "fault")])
        elif kind == "observation":
            entry.meaning |= {"role": Role.FINDING, "stage": Stage.TEST}
            usual = [name for name, state in states if _is_set(state, "default")]
            if usual and normal_state(draft.states[node]) is None:
                entry.meaning["normal"] = usual[0]
        elif ("observation" if entry.parents else "target") in kinds:
            entry.meaning |= {"role": Role.MECHANISM, "stage": None}


def _is_set(element: Element, flag: str) -> bool:
    return element.get(flag) in ("true", "1")


def _faults(draft: Draft, node: str, sound: list[str]) -> None:
    """`sound` is the states that are not marked as faults, of which one can be normal."""
    if 0 < len(sound) < len(draft.states[node]):
        draft.entries[node].meaning["normal"] = normal_state(sound) or sound[0]
        if sound[1:]:
            draft.note("Only one state can be normal, so the others count as diagnoses", node)


def _costs(draft: Draft, costs: Element) -> None:
    known = {}
    for element in costs.all("node"):
        node = element.get("id")
        draft.tables.positions(node, element.line)
        figures = element.one("cost", node).words().numbers(node)
        if not all(figure <= _MOST_COST for figure in figures):
            raise fault(element.line, f"its cost must be at most {_MOST_COST:,.0f}", node)
        if len(set(figures)) > 1:
            draft.note("Costs that depend on other nodes were taken at their highest", node)
        # GeNIe marks a test that is free, or not worth costing, with 0 or less.
        if max(figures, default=0) > 0:
            known[node] = max(*figures, _LEAST_COST)
    if known:
        draft.about["costs"] = COSTS
        least = min(1.0, *known.values())
        for node, entry in draft.entries.items():
            if node in known or entry.meaning.get("stage"):
                entry.meaning["cost"] = known.get(node, least)


def _drawing(draft: Draft, model: Element, group: str) -> None:
    comment = _prose(model.one("comment"))
    draft.comments.append(f"{group}: {comment}" if group and comment else comment)
    for element in model.children:
        if element.tag == "submodel":
            name = element.one("name").text or element.get("id")
            # Each node repeats its path, so a long name in a deep file is cut short.
            _drawing(draft, element, (f"{group}{NESTED}{name}" if group else name)[:500])
        elif element.tag == "textbox":
            draft.comments.append(_prose(element.one("caption")))
        elif element.tag == "node" and (node := element.get("id")) in draft.entries:
            _icon(draft, node, element, group)


def _icon(draft: Draft, node: str, icon: Element, group: str) -> None:
    entry = draft.entries[node]
    if "group" in entry.meaning:
        draft.note("Only the first drawing of a node was kept", node)
        return
    name = icon.one("name", node).text
    comments = [_prose(icon.one("comment", node))]
    faults = {}
    for state in icon.all("state"):
        if (state_id := state.get("id")) in draft.tables.positions(node):
            remarks = (_prose(state.one(tag, node)) for tag in ("comment", "fix"))
            comments += [f"{state_id}: {remark}" for remark in remarks if remark]
            if state.get("faultname"):
                faults[state_id] = Naming(state.get("faultname"))
    entry.meaning |= {
        # GeNIe repeats the id where the node has no name, and an id reads better with spaces.
        "label": "" if name == node and not entry.names else name,
        "comment": "\n".join(filter(None, comments)),
        "question": _prose(icon.one("question", node)),
        "group": group,
    }
    if entry.meaning.get("role") is Role.DIAGNOSIS:
        normal = entry.meaning.get("normal") or normal_state(draft.states[node])
        entry.meaning["diagnoses"] = {s: naming for s, naming in faults.items() if s != normal}
    entry.place(icon.one("position", node).words().items)


def _prose(element: Element) -> str:
    return re.sub(r"\\([\\n])", lambda found: found[1].replace("n", "\n"), element.text).strip()
