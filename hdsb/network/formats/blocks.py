"""The grammar that Hugin and Netica share: nested blocks of `name = value;` fields."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..names import quote
from .tokens import Run, Syntax, Tokens
from .words import check_nesting, fault

#: No block's heading comes near this, so prose is refused at once.
_LONGEST_HEAD = 1000
#: The one field whose value may hold an equals sign outside a string.
_EXPRESSIONS = "model_data"
_ESCAPE = re.compile(r'\\(\n\s*|[\\"nt|])')
_ESCAPED = {"\\": "\\", '"': '"', "n": "\n", "t": "\t"}


@dataclass(slots=True)
class Block:
    """`head` is the tokens before its brace, such as `node` and a name."""

    head: list[str]
    line: int
    fields: dict[str, list[Run]] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)

    def get(self, name: str) -> Run | None:
        runs = self.fields.get(name, [])
        if runs[1:]:
            raise fault(runs[1].line, f"{quote(' '.join(self.head))} gives its {name} twice")
        return runs[0] if runs else None

    def texts(self, name: str) -> list[str]:
        """The strings and words of a list. A field that is absent has none."""
        run = self.get(name)
        return [_unquote(token) for token in run.tokens() if token not in "()"] if run else []

    def text(self, name: str) -> str:
        return " ".join(self.texts(name)).strip()


def read_blocks(text: str, syntax: Syntax, refused: Mapping[str, str]) -> Block:
    """The whole file as one block. `refused` gives the reason to stop at a block's first word."""
    tokens = Tokens(text, syntax)
    path, parts = [Block([], 1)], 0
    head: list[str] = []
    line = 1
    while token := tokens.next():
        if not head:
            line, parts = tokens.line, parts + 1
            check_nesting(line, len(path) - 1, parts)
        if token == "=" and len(head) == 1:
            run = tokens.run(';{}"' if head[0] == _EXPRESSIONS else ';{}"=')
            if run.end == "{":
                # A value that is itself a block, such as a font, says nothing about the model.
                path.append(Block(head, line))
            elif run.end == ";":
                path[-1].fields.setdefault(head[0], []).append(run)
            else:
                lack = "a closing quote" if run.end == '"' else "its “;”"
                raise fault(line, f"the value of {quote(head[0])} lacks {lack}")
        elif head and head[0] in refused:
            raise fault(line, f"{quote(' '.join([*head, token]))} {refused[head[0]]}")
        elif token == "{":
            path[-1].blocks.append(block := Block(head, line))
            path.append(block)
        elif token == "}" and path[1:] and not head:
            path.pop()
        elif token not in ("=", "}", ";", '"') and len(head) < _LONGEST_HEAD:
            head.append(token)
            continue
        elif head or token != ";":
            raise fault(line, _unexpected(path, [*head, token]))
        head = []
    if path[1:]:
        raise fault(
            tokens.line, f"the file ends in the middle of the block on line {path[-1].line}"
        )
    if head:
        raise fault(line, _unexpected(path, head))
    return path[0]


def _unexpected(path: list[Block], tokens: list[str]) -> str:
    start = "" if path[0].blocks else "this is not a network: "
    return f"{start}did not expect {quote(' '.join(tokens))}"


def _unquote(token: str) -> str:
    """In Netica, a backslash also carries a string on to the next line, and \\| is nothing."""
    if token[0] != '"':
        return token
    return _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], ""), token[1:-1])
