"""Our own format, `.hdsb`: TOML that holds tables, clinical meaning, layout and provenance.

Each row of a table names its parents' states, so rows cannot be read in the wrong order. In place
of a table, a node may give a noisy-OR or noisy-MAX rule: `levels`, `leak`, `causes` and `odds`.
"""

import json
import re
import tomllib
from collections import Counter
from itertools import product
from typing import Any

import msgspec

from ...errors import NetworkError
from ..names import quote
from ..network import About, Network
from ..node import Meaning, Node
from ..noisy import Link, Noisy
from .tables import Tables

FORMAT = "hdsb-network"
VERSION = 1


class _NodeEntry(Meaning, frozen=True, kw_only=True):
    default_row: list[float] | None = None
    table: list[list[str | float]] | None = None
    levels: tuple[str, ...] | None = None
    leak: tuple[float, ...] | None = None
    causes: list[list[str | float]] | None = None
    odds: list[list[str | float]] | None = None


class _Document(About, frozen=True, kw_only=True):
    format: str
    version: int
    nodes: dict[str, Any]


def read(text: str, name: str) -> Network:
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise NetworkError(f"this is not valid TOML: {error}.") from None
    return from_document(document, name)


def from_document(document: dict[str, Any], name: str) -> Network:
    """The network that a parsed file, or `to_document`, describes."""
    if document.get("format") != FORMAT:
        raise NetworkError(f'this is not a network: it lacks the line format = "{FORMAT}".')
    if (version := document.get("version")) != VERSION:
        raise NetworkError(
            f"it has format version {version}, and this HDSB reads version {VERSION}. "
            "A newer file needs a newer HDSB."
        )
    try:
        whole = msgspec.convert(document, _Document)
    except msgspec.ValidationError as error:
        raise NetworkError(f"{error}.") from None
    entries = {node_id: _entry(node_id, fields) for node_id, fields in whole.nodes.items()}
    tables = Tables({node_id: entry.states for node_id, entry in entries.items()})
    nodes = [_node(node_id, entry, tables) for node_id, entry in entries.items()]
    return Network(name, nodes, About(**_fields(whole, About)))


def to_document(network: Network) -> dict[str, Any]:
    """The whole network as plain values, laid out as in the file."""
    nodes = {
        node.id: msgspec.to_builtins(_rule_entry(network, node) or _table_entry(network, node))
        for node in network.nodes.values()
    }
    about = msgspec.to_builtins(network.about)
    return {"format": FORMAT, "version": VERSION, **about, "nodes": nodes}


def write(network: Network) -> str:
    # TOML writers put each number of an array on its own line, which no one could read as a table.
    document = to_document(network)
    nodes = document.pop("nodes")
    lines = [line for pair in document.items() for line in _lines(*pair)]
    for node_id, fields in nodes.items():
        lines += ["", f"[nodes.{_key(node_id)}]"]
        lines += [line for pair in fields.items() for line in _lines(*pair)]
    return "\n".join(lines) + "\n"


def _table_entry(network: Network, node: Node) -> _NodeEntry:
    given = product(*(network.nodes[parent].states for parent in node.parents))
    rows = node.table.reshape(-1, len(node.states)).tolist()
    commonest, count = Counter(map(tuple, rows)).most_common(1)[0]
    default = list(commonest) if count > max(8, len(rows) / 4) else None
    table: list[list[str | float]]
    table = [[*states, *row] for states, row in zip(given, rows, strict=True) if row != default]
    return _NodeEntry(**_fields(node, Meaning), default_row=default, table=table)


def _rule_entry(network: Network, node: Node) -> _NodeEntry | None:
    if (rule := network.rule(node.id)) is None:
        return None

    def rows(links: tuple[Link, ...]) -> list[list[str | float]] | None:
        return [[link.parent, link.state, *link.figures] for link in links] or None

    return _NodeEntry(
        **_fields(node, Meaning),
        levels=rule.levels,
        leak=rule.leak,
        causes=rows(rule.causes),
        odds=rows(rule.odds),
    )


def _fields(struct: msgspec.Struct, kind: type[msgspec.Struct]) -> dict[str, Any]:
    return {name: getattr(struct, name) for name in kind.__struct_fields__}


def _entry(node_id: str, fields: object) -> _NodeEntry:
    try:
        return msgspec.convert(fields, _NodeEntry)
    except msgspec.ValidationError as error:
        raise NetworkError(f"node {quote(node_id)}: {error}.") from None


def _node(node_id: str, entry: _NodeEntry, tables: Tables) -> Node:
    table = tables.start(node_id, entry.parents)
    meaning = _fields(entry, Meaning)
    if rule := _rule(node_id, entry):
        dense = rule.checked_table(node_id, entry.states, tables.states_of(entry.parents))
        return Node.create(node_id, table=dense, noisy=rule, **meaning)
    for row in entry.table or ():
        given = [cell for cell in row if isinstance(cell, str)]
        table.set_row(given, [cell for cell in row if not isinstance(cell, str)])
    if entry.default_row is not None:
        table.set_default(entry.default_row)
    return Node.create(node_id, table=table.finish(), **meaning)


def _rule(node_id: str, entry: _NodeEntry) -> Noisy | None:
    """The node's rule, or None if it has a table."""
    parts = (entry.levels, entry.leak, entry.causes, entry.odds)
    if entry.table is not None and all(part is None for part in parts):
        return None
    if (
        entry.levels is None
        or entry.leak is None
        or (entry.table, entry.default_row) != (None,) * 2
    ):
        raise NetworkError(
            f"node {quote(node_id)}: it needs either a `table`, or `levels` and a `leak`."
        )

    def link(row: list[str | float]) -> Link:
        figures = tuple(cell for cell in row[2:] if not isinstance(cell, str))
        if len(row) != len(figures) + 2 or not all(isinstance(cell, str) for cell in row[:2]):
            raise NetworkError(
                f"node {quote(node_id)}: a row of `causes` or `odds` is a parent, its state, and "
                "then figures."
            )
        return Link(str(row[0]), str(row[1]), figures)

    causes, odds = (tuple(map(link, rows or ())) for rows in (entry.causes, entry.odds))
    return Noisy(entry.levels, entry.leak, causes, odds)


def _pair(key: str, value: object) -> str:
    return f"{_key(key)} = {_value(value)}"


def _lines(key: str, value: object) -> list[str]:
    """A field of the network or of a node. Long ones take a line for each part."""
    if key in ("table", "causes", "odds", "figures") and isinstance(value, list | tuple):
        return [f"{key} = [", *(f"  {_value(row)}," for row in value), "]"]
    if key == "references" and isinstance(value, dict):
        return [f"{key}.{_pair(*pair)}" for pair in value.items()]
    return [_pair(key, value)]


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_pair(*pair) for pair in value.items())} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, float):
        return repr(value)
    # JSON's strings, integers and booleans are TOML's too, but for the delete character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
