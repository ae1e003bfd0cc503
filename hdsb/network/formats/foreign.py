"""Other programs' formats, imported together when one is first used."""

from pathlib import Path

from ...files import read_bytes, read_text
from ..network import Network
from . import bif, genie, genie_writer, hugin, netica, openmarkov, xmlbif
from .comparison import compare
from .spelling import Spelling

_TEXT_READERS = {"BIF": bif.read, "Hugin": hugin.read, "Netica": netica.read}
#: An XML file declares its own text encoding.
_XML_READERS = {"XMLBIF": xmlbif.read, "GeNIe": genie.read, "OpenMarkov": openmarkov.read}
_WRITERS = {
    "BIF": (bif.spelling, bif.write),
    "XMLBIF": (xmlbif.spelling, xmlbif.write),
    "GeNIe": (genie_writer.spelling, genie_writer.write),
    "Hugin": (hugin.spelling, hugin.write),
}


def read(format_name: str, path: Path, name: str, limit: int) -> Network:
    reader = read_bytes if format_name in _XML_READERS else read_text
    return parse(format_name, reader(path, limit), name)


def parse(format_name: str, content: str | bytes, name: str) -> Network:
    """`content` is bytes for the formats that are XML, and otherwise text."""
    if isinstance(content, bytes):
        return _XML_READERS[format_name](content, name)
    return _TEXT_READERS[format_name](content, name)


def spelling(format_name: str, network: Network) -> Spelling:
    """The names that other programs will see."""
    return _WRITERS[format_name][0](network)


def write(format_name: str, network: Network) -> tuple[bytes, tuple[str, ...]]:
    """The file's content and its losses. It is read back, so no wrong table is ever written."""
    names = spelling(format_name, network)
    content = _WRITERS[format_name][1](network, names).encode(errors="replace")
    written = content if format_name in _XML_READERS else content.decode()
    copy = parse(format_name, written, network.name)
    return content, tuple(compare(network, copy, format_name, names.changes()))
