"""A case as one file, with its network inside: `.hdsbcase`, which is JSON."""

from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from ..errors import FileError, HdsbError
from ..files import MEGABYTE, read_text, write_bytes
from ..network import Network
from ..network.derived import per_network
from ..network.formats import native
from . import events as ev
from .case import Case, wall_clock
from .log import Log
from .times import CLOCK_SLACK

FORMAT = "hdsb-case"
VERSION = 1
SUFFIX = ".hdsbcase"
MAX_BYTES = 100 * MEGABYTE


class _PackedNetwork(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    document: dict[str, Any]


class _Stamp(msgspec.Struct):
    format: str = ""
    version: int = 0


class _PackedCase(_Stamp, kw_only=True, forbid_unknown_fields=True):
    header: ev.Header
    entries: tuple[ev.Entry, ...]
    network: msgspec.Raw


@per_network()
def pack_network(network: Network) -> bytes:
    return msgspec.json.encode(_PackedNetwork(network.name, native.to_document(network)))


def unpack_network(content: bytes | msgspec.Raw) -> Network:
    packed = msgspec.json.decode(content, type=_PackedNetwork)
    return native.from_document(packed.document, packed.name)


def export_case(log: Log, path: str | PathLike[str]) -> None:
    """Write every event and the exact network to a file that its owner alone can read."""
    network = msgspec.Raw(pack_network(log.network))
    packed = _PackedCase(FORMAT, VERSION, header=log.header, entries=log.entries, network=network)
    write_bytes(Path(path), msgspec.json.encode(packed))


def import_case(path: str | PathLike[str]) -> Case:
    """The case in a file, in memory, with the same id and kind."""
    text = read_text(Path(path), MAX_BYTES)
    try:
        stamp = msgspec.json.decode(text, type=_Stamp)
        if stamp.format != FORMAT:
            raise FileError("it is not an HDSB case.")
        if stamp.version != VERSION:
            raise FileError(
                f"it has format version {stamp.version}, and this HDSB reads version {VERSION}."
            )
        packed = msgspec.json.decode(text, type=_PackedCase)
        log = Log.start(unpack_network(packed.network), packed.header)
        log = log.extended(packed.entries)
        if log.header.kind is ev.Kind.PATIENT and log.last_at > wall_clock() + CLOCK_SLACK:
            raise FileError("its entries are dated in the future. Check both computers' clocks.")
        return Case.resume(log)
    except (msgspec.DecodeError, RecursionError, OverflowError) as error:
        raise FileError(f"Cannot import {path}: it is damaged or not a case ({error}).") from None
    except HdsbError as error:
        raise FileError(f"Cannot import {path}: {error}") from None
