"""Opening and saving networks. Each format has a module of its own."""

from functools import cache
from importlib import resources
from os import PathLike
from pathlib import Path

from ...errors import FileError, NetworkError, TooLargeError, UnknownNameError
from ...files import MEGABYTE, read_text, write_bytes
from ..names import Names, quote
from ..network import Network
from . import bif, native

DEFAULT_NETWORK = "chest-pain"
MAX_BYTES = 20 * MEGABYTE
READERS = {".hdsb": native.read, ".bif": bif.read, ".bif.gz": bif.read}
WRITERS = {".hdsb": native.write}
FORMAT_NAMES = {".hdsb": "HDSB", ".bif": "BIF", ".bif.gz": "Compressed BIF"}


def bundled_names() -> list[str]:
    files = resources.files("hdsb_networks").iterdir()
    return sorted(file.name.removesuffix(".hdsb") for file in files if file.name.endswith(".hdsb"))


@cache
def _bundled(name: str) -> Network:
    return native.read((resources.files("hdsb_networks") / f"{name}.hdsb").read_text("utf-8"), name)


def load(source: str | PathLike[str]) -> Network:
    """A bundled network by its name, or the network in a `.hdsb`, `.bif` or `.bif.gz` file."""
    bundled = Names(bundled_names())
    if isinstance(source, str) and (name := bundled.find(source)):
        return _bundled(name)
    path = Path(source)
    if isinstance(source, str) and source == path.stem:
        raise UnknownNameError(
            f"No bundled network is called {quote(source)}.{bundled.suggestion(source)} "
            f"Give {', '.join(bundled_names())} or a file ({', '.join(READERS)})."
        )
    ending = next((ending for ending in READERS if path.name.lower().endswith(ending)), None)
    if ending is None:
        raise FileError(f"Cannot open {path}: a network's name must end in {', '.join(READERS)}.")
    text = read_text(path, MAX_BYTES)
    try:
        return READERS[ending](text, path.name[: -len(ending)])
    except (NetworkError, TooLargeError) as error:
        raise type(error)(f"Cannot open {path}: {error}") from None


def losses(network: Network, ending: str) -> tuple[str, ...]:
    """Sentences that say what a file with this ending could not hold."""
    if ending.lower() not in WRITERS:
        raise FileError(f"A network's name must end in {', '.join(WRITERS)}.")
    return ()


def save(network: Network, path: str | PathLike[str]) -> tuple[str, ...]:
    """Write the network in the format that the name's ending asks for, and return its `losses`."""
    ending = Path(path).suffix.lower()
    if ending not in WRITERS:
        raise FileError(f"Cannot write {path}: the name must end in {', '.join(WRITERS)}.")
    write_bytes(Path(path), WRITERS[ending](network).encode())
    return losses(network, ending)
