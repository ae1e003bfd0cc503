"""Checkpoints: tensors and plain values, which belong to one run's settings."""

import io
import pickle
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from ..errors import FileError
from ..files import MEGABYTE, read_bytes, write_bytes

#: A run saves after so many rounds.
EVERY = 10


def save(path: Path, settings: Mapping[str, object], state: Mapping[str, object]) -> None:
    torch.save({"settings": settings, **state}, content := io.BytesIO())
    write_bytes(path, content.getvalue())


@contextmanager
def saved(path: Path, settings: Mapping[str, object]) -> Iterator[Mapping[str, Any]]:
    """Yields the state to restore. A failure to restore it is reported as damage to the file."""
    content = io.BytesIO(read_bytes(path, 4000 * MEGABYTE))
    try:
        state = torch.load(content, weights_only=True)
        if state["settings"] != settings:
            raise FileError(
                f"{path} is from a run with other settings or cases. Give those again, or "
                "delete it."
            )
        yield state
    except RuntimeError, LookupError, ValueError, TypeError, EOFError, pickle.PickleError:
        raise FileError(f"{path} is damaged. Delete it to start again.") from None
