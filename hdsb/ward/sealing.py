"""Packing a scenario's secrets into bytes, for events and for the files that a class exchanges."""

import zlib

import msgspec

from ..errors import FileError
from ..files import MEGABYTE

MAX_UNSEALED = 100 * MEGABYTE


def seal(value: object) -> bytes:
    """Packed so that a glance does not read it. This is no secrecy."""
    return zlib.compress(msgspec.msgpack.encode(value))


def unseal[T](content: bytes, kind: type[T]) -> T:
    inflater = zlib.decompressobj()
    try:
        packed = inflater.decompress(content, MAX_UNSEALED)
        if not inflater.eof:
            raise ValueError("cut short, or too large")
        return msgspec.msgpack.decode(packed, type=kind)
    except zlib.error, ValueError, msgspec.DecodeError, RecursionError, OverflowError:
        raise FileError("it is damaged.") from None
