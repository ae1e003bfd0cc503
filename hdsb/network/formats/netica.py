"""Netica's DNET-1 text format."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from ...errors import NetworkError
from ..names import quote
from ..network import Network
from .blocks import Block, read_blocks
from .draft import Draft, range_names
from .tables import Table
from .tokens import C_COMMENT, ESCAPED_STRING, Syntax
from .words import Words, fault, unsupported

_SYNTAX = Syntax(comment=C_COMMENT, opener="/", string=ESCAPED_STRING, marks="{}();=", blanks=",")
_INHERITS = "inherits its fields, which HDSB does not follow. Save the file again from Netica"
_REFUSED = {"define": f"is a class from which a node {_INHERITS}"}
_KINDS = {
    "DECISION": "a decision node",
    "UTILITY": "a utility node",
    "DISCONNECTED": "a disconnected link",
}
_CONSTANTS = ("CONSTANT", "ASSUME")
_IMPOSSIBLE = "@imposs"
_UNDEFINED = frozenset(("@undef", "*"))
_MOST_UNNAMED_STATES = 1000

type Support = NDArray[np.bool_]


def read(text: str, name: str) -> Network:
    nets = read_blocks(text, _SYNTAX, _REFUSED).blocks
    if not nets or nets[0].head[:1] != ["bnet"]:
        raise NetworkError("this is not a network: it has no bnet block.")
    if nets[1:]:
        raise fault(nets[1].line, "something follows the network, and a file may hold only one")
    net, draft = nets[0], Draft()
    draft.title = net.text("title")
    draft.comments.append(net.text("comment"))
    blocks = [block for block in net.blocks if _is_node(block)]
    chance = {block.head[1]: block for block in blocks if _declare(draft, block)}
    impossible = {node: _table(draft, node, block) for node, block in chance.items()}
    support = cache(partial(_support, draft))
    for node, rows in impossible.items():
        if rows:
            _check_impossible(draft, node, rows, support)
    for block in net.blocks:
        if block.head[:1] == ["NodeSet"] and block.head[1:]:
            for node in draft.entries.keys() & block.texts("Nodes"):
                draft.entries[node].meaning.setdefault("group", block.head[1])
    return draft.network(name)


def _is_node(block: Block) -> bool:
    if block.head[:1] == ["node"] and block.head[2:3] == ["("]:
        raise fault(block.line, f"it {_INHERITS}", block.head[1])
    if block.head[:1] == ["node"] and len(block.head) == 2:
        for inner in block.blocks:
            if inner.head[:1] == ["node"]:
                raise fault(inner.line, f"the block on line {block.line} is not closed")
        return True
    if block.head[:1] == ["node"] or block.fields.keys() & {"states", "parents", "probs"}:
        raise fault(block.line, f"did not expect the block {quote(' '.join(block.head))}")
    return False


def _declare(draft: Draft, block: Block) -> bool:
    """Whether it is a node of the model, and not a constant, as Netica's text boxes are."""
    node, kind = block.head[1], block.text("kind") or "NATURE"
    if kind in _CONSTANTS:
        draft.comments += [block.text("title"), block.text("comment")]
        draft.note("Text boxes and constants are not nodes, and their text is in the comment", node)
        return False
    if kind != "NATURE":
        raise unsupported(block.line, node, _KINDS.get(kind, f"of the kind {quote(kind)}"))
    if any(delay != "0" for field in ("delays", "persist") for delay in block.texts(field)):
        raise unsupported(block.line, node, "a dynamic node, with a delay in time")
    states, titles = _states(node, block), block.texts("statetitles")
    entry = draft.declare(
        node,
        states,
        block.line,
        label=" ".join(block.text("title").split()),
        comment=block.text("comment"),
        state_labels={s: t for s, t in zip(states, titles, strict=False) if t and t != s},
    )
    for visual in block.blocks:
        if visual.head[:1] == ["visual"] and "position" not in entry.meaning:
            entry.place(visual.texts("center"))
    if "evidence" in block.fields or "likelihood" in block.fields:
        draft.note("Findings that were saved in the file are not entered", node)
    return True


def _states(node: str, block: Block) -> list[str]:
    levels = block.texts("levels")
    if block.text("discrete") == "FALSE":
        if not levels:
            raise unsupported(block.line, node, "a continuous node with no ranges")
        levels = range_names(levels)
    named = block.texts("states") or block.texts("statetitles") or levels
    count = block.text("numstates")
    if not named and count.isdecimal() and len(count) < 9 and int(count) <= _MOST_UNNAMED_STATES:
        return [f"state{i}" for i in range(int(count))]
    return named


def _table(draft: Draft, node: str, block: Block) -> list[int]:
    """Returns the rows that are marked impossible."""
    table, impossible = draft.start(node, block.texts("parents"), block.line), []
    if probs := block.get("probs"):
        impossible = _probabilities(table, _defined(node, probs.words()))
        table.check_grouping(probs.grouping(), probs.line)
    elif outcomes := block.get("functable"):
        if block.text("discrete") == "FALSE":
            raise unsupported(block.line, node, "a continuous function of its parents")
        positions = draft.tables.positions(node)
        numbered = {f"#{i}": i for i in positions.values()}
        table.set_outcomes(_defined(node, outcomes.words()), positions | numbered)
    elif "equation" in block.fields:
        raise fault(
            block.line,
            "it has only an equation, which HDSB does not evaluate. In Netica, use Equation to "
            "Table and save again",
            node,
        )
    else:
        raise fault(block.line, "it has no table of probabilities", node)
    draft.finish(table)
    return impossible


def _defined(node: str, words: Words) -> Words:
    for mark in _UNDEFINED.intersection(words.items):
        line = words.line_of(words.items.index(mark))
        raise fault(line, "its table has a row that was never filled in", node)
    return words


def _probabilities(table: Table, words: Words) -> list[int]:
    """Returns the rows that have a mark in place of figures, since their states cannot occur."""
    size, items, rows = table.shape[-1], words.items, []
    if _IMPOSSIBLE in items:
        marked, even = [_IMPOSSIBLE] * size, [repr(1 / size)] * size
        rows = [i // size for i in range(0, len(items), size) if items[i : i + size] == marked]
        for row in rows:
            items[row * size : (row + 1) * size] = even
    table.set_all(words)
    return rows


def _support(draft: Draft, node: str, hidden: tuple[int, ...]) -> Support:
    """Where a node's table is above 0 for some states of the `hidden` axes."""
    return np.asarray(np.asarray(draft.entries[node].table).any(axis=hidden))


def _check_impossible(
    draft: Draft, node: str, rows: list[int], support: Callable[[str, tuple[int, ...]], Support]
) -> None:
    """Even chances in these rows change no answer if the parents' own tables rule them out."""
    parents = draft.entries[node].parents
    states = np.unravel_index(rows, [len(draft.states[parent]) for parent in parents] or 1)
    given = dict(zip(parents, states, strict=False))
    possible = np.ones(len(rows), bool)
    for parent in parents:
        family = (*draft.entries[parent].parents, parent)
        hidden = tuple(axis for axis, name in enumerate(family) if name not in given)
        possible &= support(parent, hidden)[tuple(given[name] for name in family if name in given)]
    if possible.any():
        draft.note(
            "Rows marked impossible, which the parents' tables do not rule out, were given even "
            "chances. Check them",
            node,
        )
    else:
        draft.note("Rows that are marked impossible, and are so, were given even chances", node)
