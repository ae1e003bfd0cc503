"""The `hdsb` command."""

import sys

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
    symptoms,
    teach,
    train,
    train_policy,
    train_symptoms,
    window,
)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(window.open_window)
app.command()(diagnose.diagnose)
app.command()(symptoms.symptoms)
app.command()(networks.networks)
app.command()(check.check)
app.command()(convert.convert)
app.command()(evaluate.evaluate)
app.command()(learn.learn)
train.app.command()(train_policy.policy)
train.app.command()(train_symptoms.symptoms)
app.add_typer(teach.app, name="teach")
app.add_typer(train.app, name="train")


def main() -> None:
    # A redirected stream on Windows would otherwise fail on the first "CO₂".
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        app()
    except HdsbError as error:
        print(f"hdsb: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
