"""Other programs' formats, imported together when one is first used."""

from pathlib import Path

from ...files import read_bytes, read_text
from ..network import Network
from . import bif, genie, genie_writer, hugin, netica, openmarkov, xmlbif
from .losses import compare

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
    if format_name in _XML_READERS:
        return _XML_READERS[format_name](read_bytes(path, limit), name)
    return _TEXT_READERS[format_name](read_text(path, limit), name)


def write(format_name: str, network: Network) -> tuple[bytes, tuple[str, ...]]:
    """The file's content and its losses. It is read back, so no wrong table is ever written."""
    spelling, writer = _WRITERS[format_name]
    names = spelling(network)
    content = writer(network, names).encode(errors="replace")
    if format_name in _XML_READERS:
        copy = _XML_READERS[format_name](content, network.name)
    else:
        copy = _TEXT_READERS[format_name](content.decode(), network.name)
    return content, tuple(compare(network, copy, format_name, names.changes()))
