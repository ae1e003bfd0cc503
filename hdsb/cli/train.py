"""`hdsb train`: the commands that need PyTorch."""

from importlib.util import find_spec

import typer

from ..errors import HdsbError

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@app.callback()
def train() -> None:
    """Train a model. This needs the `train` extra."""
    if not all(map(find_spec, ("torch", "onnx", "onnxscript"))):
        raise HdsbError('Training needs PyTorch. In HDSB\'s folder, run: pip install ".[train]"')
