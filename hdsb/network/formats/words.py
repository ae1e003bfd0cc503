"""Lists of figures or names that know their line, and the limits that every reader shares."""

import re
from itertools import islice

from ...errors import NetworkError, TooLargeError
from ..names import quote

MAX_DEPTH = 100
#: Blocks and fields, or XML elements: 50 for each node of the largest network.
MAX_PARTS = 500_000


def fault(line: int, text: str, node: str | None = None) -> NetworkError:
    """An error at a line, which is 0 where the source has none."""
    where = f"line {line}: " if line else ""
    who = "" if node is None else f"node {quote(node)}: "
    return NetworkError(f"{where}{who}{text}.")


def unsupported(line: int, node: str, kind: str) -> NetworkError:
    """`kind` completes "it is …", as in "a decision node"."""
    return fault(line, f"it is {kind}, and HDSB takes only discrete chance nodes", node)


def check_nesting(line: int, depth: int, parts: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise TooLargeError(f"line {line}: it is nested past the limit of {MAX_DEPTH} levels.")
    if parts > MAX_PARTS:
        raise TooLargeError(f"line {line}: it has more than the limit of {MAX_PARTS:,} elements.")


class Words:
    """The words of a text that starts on `line`."""

    __slots__ = ("_text", "items", "line")

    def __init__(self, text: str, line: int) -> None:
        self._text = text
        self.line = line
        self.items = text.split()

    def line_of(self, index: int) -> int:
        """The line of one word. Only an error pays for finding it."""
        word = next(islice(re.finditer(r"\S+", self._text), index, None), None)
        return self.line + (self._text.count("\n", 0, word.start()) if word else 0)

    def numbers(self, node: str) -> list[float]:
        try:
            if "_" not in self._text:
                return list(map(float, self.items))
        except ValueError:
            pass
        index, word = next(pair for pair in enumerate(self.items) if not is_number(pair[1]))
        hint = ". Write decimals with a point, and part figures with spaces" * ("," in word)
        raise fault(self.line_of(index), f"expected a number but found {quote(word)}{hint}", node)


def is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    # Python would read 0_1 as 1.
    return "_" not in word
