"""Hugin's NET language, as Hugin, SamIam, UnBBayes and bnlearn write it."""

import math
import re
from collections.abc import Mapping

from ..names import quote
from ..network import Network
from ..node import Node
from .blocks import Block, read_blocks
from .draft import Draft, range_names
from .spelling import NAMES, Spelling, bare_word, row_texts
from .tokens import ESCAPED_STRING, Syntax
from .words import fault, unsupported

_SYNTAX = Syntax(comment=r"%[^\n]*+", opener="%", string=ESCAPED_STRING, marks="{}();=|", blanks="")
_REFUSED = {
    "instance": "is an instance of a class, and HDSB does not take object-oriented networks",
    "temporal": "is a temporal clone, and HDSB does not take dynamic networks",
}
_KINDS = {
    "continuous": "a continuous node",
    "decision": "a decision node",
    "utility": "a utility node",
    "function": "a function node",
}
_GROUP = "hdsb_group"

type Point = tuple[float, float]


def read(text: str, name: str) -> Network:
    whole = read_blocks(text, _SYNTAX, _REFUSED)
    if len(whole.blocks) == 1 and whole.blocks[0].head[:1] == ["class"]:
        whole = whole.blocks[0]
    draft, about, potentials = Draft(), whole, []
    for block in whole.blocks:
        if block.blocks:
            raise fault(block.blocks[0].line, f"the block on line {block.line} is not closed")
        if block.head == ["net"]:
            about = block
        elif block.head[:1] == ["potential"]:
            potentials.append(block)
        else:
            _node(draft, block)
    for block in potentials:
        _potential(draft, block)
    draft.title = about.text("label")
    draft.comments.append(about.text("HR_Desc"))
    # UnBBayes, which marks its files with a tree, counts down from the top as we do.
    if "tree" not in about.fields:
        placed = {
            n: e.meaning["position"] for n, e in draft.entries.items() if "position" in e.meaning
        }
        for node, position in _upside_down(placed).items():
            draft.entries[node].meaning["position"] = position
    return draft.network(name)


def _upside_down(places: Mapping[str, Point]) -> dict[str, Point]:
    """Hugin counts up from the bottom. Doing this twice changes nothing."""
    heights = [y for _, y in places.values()]
    ends = min(heights, default=0) + max(heights, default=0)
    return {node: (x, ends - y) for node, (x, y) in places.items()}


def _node(draft: Draft, block: Block) -> None:
    *kind, node = block.head or [""]
    for word in _KINDS.keys() & kind:
        raise unsupported(block.line, node, _KINDS[word])
    if kind not in (["node"], ["discrete", "node"]):
        raise fault(block.line, f"did not expect the block {quote(' '.join(block.head))}")
    entry = draft.declare(
        node,
        _states(block),
        block.line,
        label=block.text("label"),
        comment=block.text("HR_Desc"),
        group=block.text(_GROUP),
    )
    entry.names = block.text(NAMES)
    entry.place(block.texts("position"))


def _states(block: Block) -> list[str]:
    """The states' labels. Those of a node of numbers, intervals or truth values may be blank."""
    states = [state.strip() for state in block.texts("states")]
    values, subtype = block.texts("state_values"), block.text("subtype")
    if subtype == "interval":
        values = range_names(values)
    elif subtype == "boolean":
        values = ["false", "true"]
    if len(values) != len(states):
        return states or values
    return [state or value for state, value in zip(states, values, strict=True)]


def _potential(draft: Draft, block: Block) -> None:
    family = block.head[2:-1]
    node, *parents = family or [""]
    if (
        [*block.head[1:2], block.head[-1]] != ["(", ")"]
        or not node
        or parents[:1] not in ([], ["|"])
    ):
        raise fault(block.line, "a potential must be for one node, as in (child | parents)")
    table = draft.start(node, parents[1:], block.line)
    if data := block.get("data"):
        table.set_all(data.words())
        table.check_grouping(data.grouping(), data.line)
    elif block.texts("model_data"):
        raise fault(
            block.line,
            "its table is given only by expressions, which HDSB does not evaluate. Generate the "
            "table in Hugin and save again",
            node,
        )
    else:
        raise fault(block.line, "its potential has no data", node)
    draft.finish(table)


def _state(name: str) -> str:
    """Older programs know no escapes in a string."""
    return " ".join(re.sub(r"[\x00-\x1f\\]", " ", name).replace('"', "'").split()) or "x"


def spelling(network: Network) -> Spelling:
    return Spelling(network, bare_word, _state)


def write(network: Network, names: Spelling) -> str:
    about = {"label": network.about.title, "HR_Desc": network.about.comment}
    lines = ["net", "{", "    node_size = (124 44);", *_fields(about), "}"]
    places = _upside_down({n.id: n.position for n in network.nodes.values() if n.position})
    for node in network.nodes.values():
        states = " ".join(map(_string, names.states[node.id].values()))
        lines += ["", f"node {names.ids[node.id]}", "{", f"    states = ({states});"]
        if node.id in places:
            lines.append("    position = ({} {});".format(*map(round, places[node.id])))
        texts = {"label": node.label, "HR_Desc": node.comment, _GROUP: node.group}
        lines += [*_fields(texts | {NAMES: names.properties(node).get(NAMES, "")}), "}"]
    for node in network.nodes.values():
        parents = f" | {' '.join(names.parents(node))}" if node.parents else ""
        lines += ["", f"potential ({names.ids[node.id]}{parents})", "{", _data(node), "}"]
    return "\n".join(lines) + "\n"


def _data(node: Node) -> str:
    """A row to a line, inside a pair of brackets for each axis of the table."""
    shape = node.table.shape[:-1]
    spans = [math.prod(shape[axis:]) for axis in range(len(shape) + 1)]
    rows = [
        "(" * sum(i % span == 0 for span in spans)
        + f" {figures} "
        + ")" * sum((i + 1) % span == 0 for span in spans)
        for i, figures in enumerate(row_texts(node))
    ]
    return "    data = " + "\n        ".join(rows) + ";"


def _fields(texts: Mapping[str, str]) -> list[str]:
    return [f"    {key} = {_string(text)};" for key, text in texts.items() if text]


def _string(text: str) -> str:
    """Older programs end a string at any double quote, even an escaped one."""
    text = text.replace("\\", "\\\\").replace('"', "'").replace("\r\n", "\n")
    return '"' + re.sub(r"[\x00-\x08\x0b-\x1f]", " ", text).replace("\n", "\\n") + '"'
