"""Reading and writing users' files, with errors that name the file."""

import gzip
import os
import tempfile
import zlib
from pathlib import Path

from .errors import FileError, TooLargeError

MEGABYTE = 1_000_000


def read_bytes(path: Path, limit: int) -> bytes:
    """The content of a file of at most `limit` bytes, unpacked if its name ends in `.gz`."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise FileError(f"Cannot read {path}: {_reason(error)}.") from None
    if len(content) > limit:
        raise TooLargeError(f"{path} is larger than the limit of {limit / MEGABYTE:g} MB.")
    return content


def read_text(path: Path, limit: int) -> str:
    """The same, as UTF-8 text."""
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise FileError(
            f"{path} is not in the UTF-8 text encoding. Save it as UTF-8 and try again."
        ) from None


def write_bytes(path: Path, content: bytes) -> None:
    """Write the file whole or not at all, readable by its owner alone."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".hdsb-") as folder:
            handle, draft = tempfile.mkstemp(dir=folder)
            with os.fdopen(handle, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(handle)
            Path(draft).replace(path)
    except OSError as error:
        raise FileError(f"Cannot write {path}: {_reason(error)}.") from None


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
