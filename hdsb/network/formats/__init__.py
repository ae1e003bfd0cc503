"""Opening and saving networks. Each format has a module of its own."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib import resources
from os import PathLike
from pathlib import Path

from ...errors import FileError, NetworkError, TooLargeError, UnknownNameError
from ...files import MEGABYTE, read_text, write_bytes
from ..names import Names, quote
from ..network import Network
from . import native

DEFAULT_NETWORK = "chest-pain"
MAX_BYTES = 20 * MEGABYTE

#: By a file's ending. The first ending of each format is the usual one.
FORMAT_NAMES = {
    ".hdsb": "HDSB",
    ".bif": "BIF",
    ".bif.gz": "BIF",
    ".xml": "XMLBIF",
    ".xmlbif": "XMLBIF",
    ".bifxml": "XMLBIF",
    ".xdsl": "GeNIe",
    ".net": "Hugin",
    ".net.gz": "Hugin",
    ".dne": "Netica",
    ".dnet": "Netica",
    ".pgmx": "OpenMarkov",
}
#: Formats that HDSB does not read, so that they can be refused by name.
_OTHER_FORMATS = {
    ".cmpx": "AgenaRisk's format",
    ".dsc": "Microsoft's MSBN (DSC) format",
    ".dsl": "GeNIe's old DSL format",
    ".elv": "Elvira's format",
    ".erg": "Ergo's format",
    ".hkb": "Hugin's binary format",
    ".neta": "Netica's binary format",
    ".oobn": "Hugin's object-oriented format",
    ".rda": "R's data format",
    ".rds": "R's data format",
    ".uai": "the UAI competition format",
    ".xbl": "BayesiaLab's format",
    ".xbn": "Microsoft's XBN format",
}
_WRITTEN = (".hdsb", ".bif", ".xml", ".xmlbif", ".bifxml", ".xdsl", ".net")


def _read(format_name: str, path: Path, name: str) -> Network:
    if format_name == "HDSB":
        return native.read(read_text(path, MAX_BYTES), name)
    from . import foreign

    return foreign.read(format_name, path, name, MAX_BYTES)


def _write(format_name: str, network: Network) -> tuple[bytes, tuple[str, ...]]:
    too_large = f"larger than the {MAX_BYTES / MEGABYTE:g} MB that HDSB opens."
    if format_name == "HDSB":
        if len(content := native.write(network).encode()) > MAX_BYTES:
            raise TooLargeError(f"the file would be {too_large}")
        return content, ()
    from . import foreign

    content, lost = foreign.write(format_name, network)
    return content, lost + (f"The file is {too_large}",) * (len(content) > MAX_BYTES)


#: From a file's path and the name to give the network.
READERS: dict[str, Callable[[Path, str], Network]] = {
    ending: partial(_read, name) for ending, name in FORMAT_NAMES.items()
}
#: To a file's content and the sentences of `losses`.
WRITERS: dict[str, Callable[[Network], tuple[bytes, tuple[str, ...]]]] = {
    ending: partial(_write, FORMAT_NAMES[ending]) for ending in _WRITTEN
}


def bundled_names() -> list[str]:
    files = resources.files("hdsb_networks").iterdir()
    return sorted(file.name.removesuffix(".hdsb") for file in files if file.name.endswith(".hdsb"))


@cache
def _bundled(name: str) -> Network:
    return native.read((resources.files("hdsb_networks") / f"{name}.hdsb").read_text("utf-8"), name)


def _ending(name: str, endings: Iterable[str]) -> str | None:
    return next((ending for ending in endings if name.lower().endswith(ending)), None)


def load(source: str | PathLike[str]) -> Network:
    """A bundled network by its name, or the network in a file with an ending in `READERS`."""
    bundled = Names(bundled_names())
    if isinstance(source, str) and (name := bundled.find(source)):
        return _bundled(name)
    path = Path(source)
    if isinstance(source, str) and source == path.stem:
        raise UnknownNameError(
            f"No bundled network is called {quote(source)}.{bundled.suggestion(source)} "
            f"Give {', '.join(bundled_names())} or a file ({', '.join(READERS)})."
        )
    if (ending := _ending(path.name, READERS)) is None:
        other = _ending(path.name.removesuffix(".gz"), _OTHER_FORMATS)
        why = f"{_OTHER_FORMATS[other]} ({other}) is not supported, and " if other else ""
        raise FileError(
            f"Cannot open {path}: {why}a network's name must end in {', '.join(READERS)}."
        )
    try:
        return READERS[ending](path, path.name[: -len(ending)])
    except (NetworkError, TooLargeError) as error:
        if str(error).startswith(str(path)):
            raise
        raise type(error)(f"Cannot open {path}: {error}") from None


def losses(network: Network, ending: str) -> tuple[str, ...]:
    """Sentences that say what a file with this ending could not hold. Nothing is written."""
    return _content(network, ending, f"a {ending} file")[1]


def save(network: Network, path: str | PathLike[str]) -> tuple[str, ...]:
    """Write the network in the format that the name's ending asks for, and return its `losses`.

    A file of that name is replaced whole, or on any failure left as it was.
    """
    content, lost = _content(network, Path(path).suffix, str(path))
    write_bytes(Path(path), content)
    return lost


def _content(network: Network, ending: str, target: str) -> tuple[bytes, tuple[str, ...]]:
    if ending.lower() not in WRITERS:
        raise FileError(f"Cannot write {target}: the name must end in {', '.join(WRITERS)}.")
    try:
        return WRITERS[ending.lower()](network)
    except (NetworkError, TooLargeError) as error:
        raise type(error)(f"Cannot write {target}: {error}") from None
