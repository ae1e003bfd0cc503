"""XMLBIF 0.3, as JavaBayes, Weka, aGrUM and pgmpy write it."""

import re
from collections.abc import Mapping

from ...errors import NetworkError
from ..network import Network
from .bif import escaped, read_property
from .draft import Draft
from .markup import DECLARATION, Element, legal, parse, tag
from .spelling import Spelling, row_texts
from .words import fault, unsupported

#: pgmpy fails on a property with a second equals sign.
_UNSAFE = re.compile(r"[\x00-\x1f%=\ufffe\uffff]|^\s|\s$")
_WEKA_RANGE = re.compile(r"'\\'(.+)\\''")
_ONLY = "HDSB reads XMLBIF 0.3."


def read(content: bytes, name: str) -> Network:
    if content.startswith(b"<?XML"):
        raise NetworkError(
            f"it starts “<?XML”, as JavaBayes' XMLBIF 0.2 does, which is not valid XML. {_ONLY}"
        )
    network = parse(content, "bif").one("network")
    if any(network.all("variables")):
        raise NetworkError(f"this is UnBBayes' own variant of XMLBIF. {_ONLY} Save it as .net.")
    if any(network.all("probability")):
        raise NetworkError(f"its <PROBABILITY> tables are those of XMLBIF 0.2. {_ONLY}")
    draft, about = Draft(), _properties(network)
    draft.title = about.get("title", "")
    draft.comments.append(about.get("comment", ""))
    for element in network.children:
        if element.tag == "variable":
            _variable(draft, element)
        elif element.tag not in ("name", "property", "definition"):
            raise fault(element.line, f"XMLBIF 0.3 has no <{element.tag}> in a network")
    for definition in network.all("definition"):
        node = definition.one("for").text
        parents = [given.text for given in definition.all("given")]
        table = draft.start(node, parents, definition.line)
        table.set_all(definition.one("table", node).words())
        draft.finish(table)
    return draft.network(name)


def _variable(draft: Draft, variable: Element) -> None:
    node = variable.one("name").text
    if (kind := variable.get("type").lower()) not in ("", "nature", "chance", "discrete"):
        raise unsupported(variable.line, node, f"a {kind[:30]} node")
    states = [outcome.text for outcome in variable.all("outcome")]
    labels = {state: found[1] for state in states if (found := _WEKA_RANGE.fullmatch(state))}
    draft.declare(node, states, variable.line, state_labels=labels).take(_properties(variable))


def _properties(element: Element) -> dict[str, str]:
    pairs = (read_property(child.text) for child in element.all("property"))
    return {key: value for pair in pairs for key, value in pair.items()}


def _trimmed(name: str) -> str:
    return " ".join(legal(name).split()) or "x"


def spelling(network: Network) -> Spelling:
    return Spelling(network, _trimmed, _trimmed)


def write(network: Network, names: Spelling) -> str:
    about = {"title": network.about.title, "comment": network.about.comment}
    lines = tag("NAME", _trimmed(network.title)) + _property_lines(about)
    for node in network.nodes.values():
        parts = tag("NAME", names.ids[node.id])
        parts += [
            line for state in names.states[node.id].values() for line in tag("OUTCOME", state)
        ]
        lines += tag("VARIABLE", parts + _property_lines(names.properties(node)), TYPE="nature")
    for node in network.nodes.values():
        parts = tag("FOR", names.ids[node.id])
        parts += [line for parent in names.parents(node) for line in tag("GIVEN", parent)]
        lines += tag("DEFINITION", parts + tag("TABLE", row_texts(node)))
    return "\n".join([DECLARATION, *tag("BIF", tag("NETWORK", lines), VERSION="0.3"), ""])


def _property_lines(properties: Mapping[str, str]) -> list[str]:
    texts = (f"{key} = {escaped(value, _UNSAFE)}" for key, value in properties.items() if value)
    return [line for text in texts for line in tag("PROPERTY", text)]
