"""BIF 0.15, the Bayesian Interchange Format, as JavaBayes and bnlearn write it.

Commas and bars between tokens mean nothing, and any text without braces may stand between blocks.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from urllib.parse import unquote

from ..names import quote
from ..network import Network
from .draft import Draft
from .spelling import Spelling, bare_word, row_texts
from .tables import Order
from .tokens import C_COMMENT, Syntax, Tokens
from .words import Words, check_nesting, fault, unsupported

_SYNTAX = Syntax(comment=C_COMMENT, opener="/", string=r'"[^"\n]*+"', marks="{}()[];", blanks=",|")
#: A property is free text, in which // starts no comment.
_PROPERTY = re.compile(r'((?:"[^"]*+"|[^;"{}]++)*+);?')
#: A row with no comment or string in it, as nearly all are, is taken in one step.
_PLAIN_ROW = re.compile(r'\s*+\(([^"/(){}\[\];|]*+)\)([^"/(){};|\n]*+);')
_STOPS = '{}()[];"'
#: What would end a property early, here or in pgmpy, which looks for keywords inside strings.
_UNSAFE = re.compile(r'[\x00-\x1f"%;={}\\]|/(?=[/*])|^\s|\s$|v(?=ariable)|p(?=robability|roperty)')


@dataclass
class _Probability:
    """A block as written, kept until every variable that it may name is known."""

    names: list[str]
    line: int
    rows: list[tuple[list[str], list[float], int]] = field(default_factory=list)
    others: list[tuple[str, Words]] = field(default_factory=list)


def read(text: str, name: str) -> Network:
    return _Reader(text).network(name)


class _Reader:
    def __init__(self, text: str) -> None:
        self._tokens = Tokens(text, _SYNTAX)
        self._draft = Draft()
        self._parts = 0

    def network(self, name: str) -> Network:
        blocks = []
        while (run := self._tokens.run("{}")).end:
            self._count()
            head, line = run.tokens(), self._tokens.line
            opening = len(head) - head[::-1].index("(") if "(" in head else 0
            if run.end == "{" and head[-2:-1] == ["variable"]:
                self._variable(head[-1].strip('"'), line)
            elif run.end == "{" and head[: opening or 1][-2:] == ["probability", "("]:
                self._tokens.check(head[-1], ")")
                blocks.append(self._probability(self._names(head[opening:-1], ")"), line))
            elif run.end == "{" and "network" in head:
                self._network()
            else:
                start = "" if self._draft.entries else "this is not a network: "
                found = quote(" ".join([*head[-5:], run.end]))
                raise fault(line, f"{start}{found} starts no variable or probability block")
        for block in blocks if self._draft.entries else ():
            self._fill(block)
        return self._draft.network(name)

    def _network(self) -> None:
        properties: dict[str, str] = {}
        for word in self._entries(None, properties):
            raise fault(self._tokens.line, f"did not expect {quote(word)} in the network block")
        self._draft.title = properties.get("title", "")
        self._draft.comments.append(properties.get("comment", ""))

    def _variable(self, node: str, line: int) -> None:
        tokens, states = self._tokens, None
        properties: dict[str, str] = {}
        for word in self._entries(node, properties):
            if word != "type" or states is not None:
                raise fault(tokens.line, f"did not expect {quote(word)}", node)
            if (kind := tokens.next()) != "discrete":
                raise unsupported(tokens.line, node, quote(kind))
            tokens.expect("[", node)
            count = " ".join(self._list("]", node))
            tokens.expect("{", node)
            states = self._list("}", node)
            if count != str(len(states)):
                raise fault(
                    tokens.line,
                    f"it declares {count[:20]} states and lists {len(states)}. "
                    "A name with a space or a comma needs double quotes",
                    node,
                )
        if states is None:
            raise fault(line, "it has no type", node)
        self._draft.declare(node, states, line).take(properties)

    def _probability(self, names: list[str], line: int) -> _Probability:
        if not names:
            raise fault(line, "a probability block names no node")
        tokens, block, node = self._tokens, _Probability(names, line), names[0]
        self._plain_rows(block)
        for word in self._entries(node, {}):
            if word == "(":
                start, given = tokens.line, self._list(")", node)
                block.rows.append((given, self._figures(node).numbers(node), start))
            elif word in ("table", "default"):
                self._count()
                block.others.append((word, self._figures(node)))
            else:
                raise fault(tokens.line, f"did not expect {quote(word)}", node)
            self._plain_rows(block)
        return block

    def _plain_rows(self, block: _Probability) -> None:
        tokens, node = self._tokens, block.names[0]
        while row := tokens.take(_PLAIN_ROW):
            figures = Words(row[2].replace(",", " "), line := tokens.line).numbers(node)
            block.rows.append((row[1].replace(",", " ").split(), figures, line))

    def _fill(self, block: _Probability) -> None:
        node, *parents = block.names
        table = self._draft.start(node, parents, block.line)
        for word, figures in block.others:
            if word == "table":
                table.set_all(figures, Order.COLUMNS)
            else:
                table.set_default(figures.numbers(node), figures.line)
        for row in block.rows:
            table.set_row(*row)
        self._draft.finish(table)

    def _entries(self, node: str | None, properties: dict[str, str]) -> Iterator[str]:
        """The first token of each entry of a block. Its properties go into `properties`."""
        while (word := self._tokens.next()) != "}":
            if word == "property" and (found := self._tokens.take(_PROPERTY)):
                self._count()
                properties |= read_property(found[1].replace('"', ""))
            elif not word:
                self._tokens.check(word, "}", node)
            elif word != ";":
                yield word

    def _figures(self, node: str) -> Words:
        run = self._tokens.run(_STOPS)
        self._tokens.check(run.end, ";", node)
        return run.words()

    def _list(self, end: str, node: str) -> list[str]:
        run = self._tokens.run(_STOPS)
        self._tokens.check(run.end, end, node)
        return self._names(run.tokens(), end)

    def _names(self, tokens: list[str], end: str) -> list[str]:
        for mark in _SYNTAX.marks.intersection(tokens):
            self._tokens.check(mark, end)
        return [token.strip('"') for token in tokens]

    def _count(self) -> None:
        self._parts += 1
        check_nesting(self._tokens.line, 0, self._parts)


def read_property(text: str) -> dict[str, str]:
    """A property of BIF or XMLBIF, which by custom is `name = value`."""
    key, _, value = text.partition("=")
    return {key.strip(): unquote(value.strip())}


def escaped(value: str, unsafe: re.Pattern[str]) -> str:
    """The format has no escapes of its own, so the characters in `unsafe` go as in a URL."""

    def escape(found: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in found[0].encode(errors="replace"))

    return unsafe.sub(escape, value)


def spelling(network: Network) -> Spelling:
    return Spelling(network, bare_word, bare_word)


def write(network: Network, names: Spelling) -> str:
    about = {"title": network.about.title, "comment": network.about.comment}
    lines = ["network unknown {", *_properties(about), "}"]
    for node in network.nodes.values():
        states = names.states[node.id].values()
        lines += [
            f"variable {names.ids[node.id]} {{",
            f"  type discrete [ {len(states)} ] {{ {', '.join(states)} }};",
            *_properties(names.properties(node)),
            "}",
        ]
    for node in network.nodes.values():
        parents = f" | {', '.join(names.parents(node))}" if node.parents else ""
        lines.append(f"probability ( {names.ids[node.id]}{parents} ) {{")
        # Rows name their states, since programs disagree on the order of a flat table.
        given = product(*(names.states[parent].values() for parent in node.parents))
        for row, figures in zip(given, row_texts(node), strict=True):
            start = f"({', '.join(row)})" if row else "table"
            lines.append(f"  {start} {figures.replace(' ', ', ')};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _properties(properties: Mapping[str, str]) -> list[str]:
    """JavaBayes puts the quotes round the name too, which aGrUM refuses."""
    given = ((key, value) for key, value in properties.items() if value)
    return [f'  property {key} = "{escaped(value, _UNSAFE)}" ;' for key, value in given]
