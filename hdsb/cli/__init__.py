"""The `hdsb` command."""

import atexit
import gc
import os
import sys
from pathlib import Path

import typer

from ..errors import HdsbError
from ..reasoning.wording import printable
from . import (
    check,
    convert,
    diagnose,
    evaluate,
    learn,
    networks,
    self_test,
    symptoms,
    teach,
    train,
    train_policy,
    train_symptoms,
    window,
)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(window.open_window)
app.command("open")(window.open_file)
app.command()(diagnose.diagnose)
app.command()(symptoms.symptoms)
app.command()(networks.networks)
app.command()(check.check)
app.command()(convert.convert)
app.command()(evaluate.evaluate)
app.command()(learn.learn)
app.command()(self_test.self_test)
train.app.command()(train_policy.policy)
train.app.command()(train_symptoms.symptoms)
app.add_typer(teach.app, name="teach")
app.add_typer(train.app, name="train")


def main() -> None:
    _prepare_streams()
    # Python's last collection would take a tenth of a short command's time.
    atexit.register(gc.freeze)
    arguments = sys.argv[1:]
    # "Open with", and a drop on the program's icon, give a file alone. No command has a dot.
    if len(arguments) == 1 and Path(arguments[0]).suffix and not arguments[0].startswith("-"):
        arguments.insert(0, "open")
    try:
        app(arguments)
    except HdsbError as error:
        print(f"hdsb: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)


def _prepare_streams() -> None:
    # A windowed program on Windows has none, and a progress bar would crash on finding None.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    # A redirected stream on Windows would otherwise fail on the first "CO₂".
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
