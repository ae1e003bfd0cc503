"""A plot as the content of a file."""

import io
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf")


def new_figure(width: float, height: float) -> Figure:
    """In inches. matplotlib is slow to import, so that waits until here."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def as_file(figure: Figure, kind: str) -> bytes:
    """`kind` is one of `FORMATS`."""
    figure.savefig(content := io.BytesIO(), format=kind, dpi=130)
    return content.getvalue()
