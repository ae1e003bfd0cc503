"""The tokenizer of BIF, Hugin and Netica files, which differ in their comments and strings.

It works from a place in the text, so a wrong file is refused where it goes wrong, and a table of
a million figures is taken as one run and split in one call.
"""

import re
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from ..names import quote
from .words import MAX_DEPTH, Words, check_nesting, fault

C_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
ESCAPED_STRING = r'"(?:[^"\\]++|\\.)*+"'


class Syntax:
    """`marks` are tokens of one character, and `blanks` count as white space.

    `comment` and `string` are patterns, and `opener` is the character that starts a comment.
    """

    def __init__(self, *, comment: str, opener: str, string: str, marks: str, blanks: str) -> None:
        self.opener = opener
        self.marks = frozenset(marks + '"')
        self.blanks = blanks
        self._comment, self._string = comment, string
        special = re.escape(marks + blanks + opener)
        word = rf'(?:[^\s"{special}]++|(?!{comment}){opener})++'
        gap = rf"(?:[\s{re.escape(blanks)}]++|{comment})*+"
        self.token = re.compile(rf'{gap}({string}|["{re.escape(marks)}]|{word}|\Z)', re.DOTALL)
        self.prose = re.compile(f"{comment}|{string}", re.DOTALL)
        self.span = cache(self._span)

    def _span(self, stops: str) -> re.Pattern[str]:
        """Everything up to one of `stops` that is in no comment or string."""
        plain = rf'[^"{re.escape(stops + self.opener)}]++'
        quotes = "" if '"' in stops else '|"'
        return re.compile(
            rf"(?:{plain}|{self._comment}|{self._string}|{self.opener}{quotes})*+", re.DOTALL
        )


class Run:
    """A stretch of the text that starts on `line`, and the mark that ended it, if any did."""

    def __init__(self, syntax: Syntax, text: str, line: int, end: str) -> None:
        self._syntax = syntax
        self._text = text
        self.line = line
        self.end = end
        if text.count("(") > MAX_DEPTH:
            check_nesting(line, int(self._depths.max(initial=0)))

    @cached_property
    def _depths(self) -> NDArray[np.int32]:
        """How deep each opening bracket is."""
        codes = np.frombuffer(self._bare.encode("ascii", "ignore"), np.int8)
        opens = codes[(codes == ord("(")) | (codes == ord(")"))] == ord("(")
        return np.where(opens, np.int8(1), np.int8(-1)).cumsum(dtype=np.int32)[opens]

    def grouping(self) -> list[int]:
        """The number of bracketed groups at each depth, the outermost first."""
        return list(map(int, np.bincount(self._depths.clip(0))[1:]))

    @cached_property
    def _bare(self) -> str:
        """The text with each comment made a space and each string a lone quote, on its lines."""
        return self._syntax.prose.sub(
            lambda found: ('"' if found[0][0] == '"' else " ") + "\n" * found[0].count("\n"),
            self._text,
        )

    def tokens(self) -> list[str]:
        """Strings keep their quotes."""
        return list(filter(None, self._syntax.token.findall(self._text)))

    def words(self) -> Words:
        """The figures or bare names of a list, however it is grouped by brackets."""
        text = self._bare
        for blank in "()" + self._syntax.blanks:
            text = text.replace(blank, " ")
        return Words(text, self.line)


class Tokens:
    def __init__(self, text: str, syntax: Syntax) -> None:
        self._text = text.replace("\r\n", "\n").replace("\r", "\n")
        self._syntax = syntax
        self._at = self._counted = 0
        self._line = 1

    @property
    def line(self) -> int:
        """The line on which the last token ended."""
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line

    def next(self) -> str:
        """The next token, which is empty at the end of the text."""
        found = self.take(self._syntax.token)
        return found[1] if found else ""

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Moves past the pattern if it comes next."""
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found

    def expect(self, mark: str, node: str | None = None) -> None:
        self.check(self.next(), mark, node)

    def check(self, found: str, mark: str, node: str | None = None) -> None:
        if not found:
            raise fault(self.line, "the file ends in the middle of a block", node)
        if found != mark:
            raise fault(self.line, f"expected “{mark}” but found {quote(found)}", node)

    def run(self, stops: str) -> Run:
        """The text up to the first of `stops`, which is passed too, or else to the end."""
        line, found = self.line, self.take(self._syntax.span(stops))
        end = self._text[self._at : self._at + 1]
        self._at += len(end)
        return Run(self._syntax, found[0] if found else "", line, end)
