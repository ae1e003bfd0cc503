"""`hdsb train`: the commands that need PyTorch."""

import sys
from importlib.util import find_spec

import typer

from ..errors import HdsbError

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@app.callback()
def train() -> None:
    """Train a model. This needs the `train` extra."""
    if getattr(sys, "frozen", False):
        raise HdsbError(
            "Training needs PyTorch, which the installed program leaves out. Train in a copy of "
            'HDSB\'s source, after: pip install ".[train]". The models that it writes work here.'
        )
    if not all(map(find_spec, ("torch", "onnx", "onnxscript"))):
        raise HdsbError('Training needs PyTorch. In HDSB\'s folder, run: pip install ".[train]"')
