"""XML with line numbers, within limits and with no entities; and writing it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any
from xml.parsers import expat

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from ...errors import NetworkError, TooLargeError
from ..names import quote
from .words import Words, check_nesting, fault

#: Each declared attribute is looked at for each element, so many would take quadratic time.
MAX_DECLARED_ATTRIBUTES = 100
#: A namespace's name is copied into the tag of each element, so it expands as an entity does.
MAX_NAMESPACE = 500
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'

_ROOTS = {
    "bif": ("an XMLBIF", ".xml"),
    "smile": ("a GeNIe", ".xdsl"),
    "probmodelxml": ("an OpenMarkov", ".pgmx"),
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(slots=True)
class Element:
    """Tags and the names of attributes are in lower case, with no namespace."""

    tag: str
    attributes: dict[str, str]
    line: int
    children: list[Element] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def all(self, *path: str) -> Iterator[Element]:
        """The elements that the tags lead to, one level for each."""
        for child in self.children:
            if child.tag == path[0]:
                yield from child.all(*path[1:]) if path[1:] else (child,)

    def one(self, tag: str, node: str | None = None) -> Element:
        """The only such child, or an empty one if there is none."""
        found = list(self.all(tag))
        if found[1:]:
            raise fault(found[1].line, f"<{self.tag}> has more than one <{tag}>", node)
        return found[0] if found else Element(tag, {}, self.line)

    def words(self) -> Words:
        return Words("".join(self.pieces), self.line)


class _Builder:
    def __init__(self) -> None:
        self.parser: Any = DefusedXMLParser(target=self)
        self._expat = self.parser.parser
        # A long default for an attribute would otherwise be copied into every element.
        self._expat.specified_attributes = True
        self._expat.AttlistDeclHandler = self._declare
        self._path = [Element("", {}, 0)]
        self._elements = self._declared = 0

    @property
    def line(self) -> int:
        return int(self._expat.CurrentLineNumber)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        lowered = {name.lower(): value for name, value in attributes.items()}
        element = Element(tag.rpartition("}")[2].lower(), lowered, self.line)
        self._elements += 1
        check_nesting(element.line, len(self._path), self._elements)
        self._path[-1].children.append(element)
        self._path.append(element)

    def start_ns(self, _: str, name: str) -> None:
        if len(name) > MAX_NAMESPACE:
            raise TooLargeError(
                f"line {self.line}: a namespace passes the limit of {MAX_NAMESPACE} characters."
            )

    def data(self, text: str) -> None:
        self._path[-1].pieces.append(text)

    def comment(self, text: str) -> None:
        # A comment inside a table must not shift the lines of the rows after it.
        self.data("\n" * text.count("\n"))

    def end(self, _: str) -> None:
        self._path.pop()

    def close(self) -> Element:
        return self._path[0].children[0]

    def _declare(self, *_: object) -> None:
        self._declared += 1
        if self._declared > MAX_DECLARED_ATTRIBUTES:
            raise TooLargeError(
                f"line {self.line}: its DTD passes the limit of {MAX_DECLARED_ATTRIBUTES} "
                "attributes."
            )


def parse(content: bytes, root_tag: str) -> Element:
    """The root element. The text's encoding is the one that the file declares."""
    builder = _Builder()
    try:
        builder.parser.feed(content)
        root: Element = builder.parser.close()
    except DefusedXmlException:
        raise fault(
            builder.line, "it declares an XML entity, and the limit is none, for safety"
        ) from None
    except (ParseError, expat.ExpatError) as error:
        raise _not_well_formed(content, error) from None
    except (ValueError, LookupError) as error:
        raise NetworkError(f"its text encoding is not supported ({error}). Use UTF-8.") from None
    if root.tag == root_tag:
        return root
    if root.tag in _ROOTS:
        kind, ending = _ROOTS[root.tag]
        raise NetworkError(f"this is {kind} file, so its name must end in {ending}.")
    raise NetworkError(
        f"this is not {_ROOTS[root_tag][0]} network: its root element is {quote(root.tag)}."
    )


def _not_well_formed(content: bytes, error: Any) -> NetworkError:
    line = error.position[0] if hasattr(error, "position") else error.lineno
    reason = expat.ErrorString(error.code)
    if error.code == expat.errors.codes[expat.errors.XML_ERROR_INVALID_TOKEN]:
        reason = "a character is out of place, or not in the text encoding that the file declares"
    start = "this is not well-formed XML" if b"<" in content else "this is not a network in XML"
    return fault(line, f"{start}: {reason}")


def legal(text: str) -> str:
    """The text with a space for each character that XML cannot hold."""
    return _NOT_XML.sub(" ", text)


def tag(name: str, content: str | list[str] = "", /, **attributes: object) -> list[str]:
    """An element's lines. Its content is text, or the lines of its children."""
    pairs = "".join(f' {key}="{_escape(str(value))}"' for key, value in attributes.items())
    if not content:
        return [f"<{name}{pairs} />"]
    if isinstance(content, str):
        return [f"<{name}{pairs}>{_escape(content)}</{name}>"]
    return [f"<{name}{pairs}>", *(f"\t{line}" for line in content), f"</{name}>"]


def _escape(text: str) -> str:
    # A parser would turn these into spaces or line feeds.
    text = escape(legal(text), quote=False).replace('"', "&quot;")
    return text.replace("\r", "&#13;").replace("\n", "&#10;").replace("\t", "&#9;")
