"""Names that another program will accept, and the way back to the user's own.

A respelt name is kept in a property as `written=original`. It applies only while the written name
is still there, so it survives reordering in the other program and yields to renaming.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from urllib.parse import quote, unquote

from ..network import Network
from ..node import Node, plain_label

NAMES = "hdsb_names"

type Speller = Callable[[str], str]

_SIGNS = {"<=": "le", ">=": "ge", "≤": "le", "≥": "ge", "<": "lt", ">": "gt", "+": "plus"}
_SIGN = re.compile("|".join(map(re.escape, _SIGNS)))
_KEYWORD = re.compile(
    "network|variable|probability|property|type|discrete|default|table|net|node|potential|data|"
    "class|continuous|decision|utility|function|instance|temporal|states|label|name|position"
)


def identifier(name: str) -> str:
    """ASCII letters, digits and underscores, starting with a letter."""
    if not re.fullmatch(r"\w+", name, re.ASCII):
        name = _SIGN.sub(lambda found: f" {_SIGNS[found[0]]} ", name)
        name = "".join(
            c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)
        )
        name = "_".join(re.findall(r"\w+", name, re.ASCII))
    return name if name[:1].isalpha() else f"x{name}"


def bare_word(name: str) -> str:
    """An identifier that is no keyword of BIF or of Hugin."""
    name = identifier(name)
    return f"{name}_" if _KEYWORD.fullmatch(name) else name


class Spelling:
    """A network's names as a file will have them."""

    def __init__(self, network: Network, node: Speller, state: Speller) -> None:
        self.ids = distinct(network.nodes, node)
        self.states = {n.id: distinct(n.states, state) for n in network.nodes.values()}

    def parents(self, node: Node) -> list[str]:
        return [self.ids[parent] for parent in node.parents]

    def changes(self) -> list[tuple[str, str]]:
        """Each (original, written) name that differs."""
        pairs = (pair for names in (self.ids, *self.states.values()) for pair in names.items())
        return list(dict.fromkeys(pair for pair in pairs if pair[0] != pair[1]))

    def properties(self, node: Node) -> dict[str, str]:
        """What a format with no field for them can keep as free text, where the node has it."""
        own = _pairs({node.id: self.ids[node.id]})
        states = _pairs(self.states[node.id])
        position = node.position and "({}, {})".format(*map(round, node.position))
        properties = {
            "position": position,
            "label": "" if node.label == plain_label(node.id) else node.label,
            "group": node.group,
            "comment": node.comment,
            NAMES: f"{own}:{states}" if own or states else "",
        }
        return {key: value for key, value in properties.items() if value}


def distinct(names: Iterable[str], spell: Speller) -> dict[str, str]:
    """Each name's spelling, with a number added where two would differ at most in case."""
    written = {name: spell(name) for name in names}
    taken: set[str] = set()
    tried: dict[str, int] = {}
    # A name that needs no change has the first claim on itself.
    for name in sorted(written, key=lambda name: written[name] != name):
        stem = written[name]
        while written[name].lower() in taken:
            tried[stem.lower()] = number = tried.get(stem.lower(), 1) + 1
            written[name] = f"{stem}_{number}"
        taken.add(written[name].lower())
    return written


def original_names(node: str, states: Sequence[str], names: str) -> tuple[str, dict[str, str]]:
    """The node's original id, and each state's original name, given the `NAMES` property."""
    own, _, others = names.partition(":")
    ids, known = (_read_pairs(pairs) for pairs in (own, others))
    return ids.get(node, node), {state: known.get(state, state) for state in states}


def _pairs(written: Mapping[str, str]) -> str:
    changed = ((new, old) for old, new in written.items() if new != old)
    return " ".join("=".join(quote(name, "", errors="replace") for name in p) for p in changed)


def _read_pairs(text: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in text.split())
    return {unquote(written): unquote(original) for written, sign, original in pairs if sign}


def row_texts(node: Node) -> list[str]:
    """Each row's figures, to the last bit, with the last parent's state changing fastest."""
    return [" ".join(map(repr, row)) for row in node.table.reshape(-1, len(node.states)).tolist()]
