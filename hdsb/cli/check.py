"""`hdsb check`: whether network files are sound, and what they say."""

import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from ..errors import HdsbError, TooLargeError
from ..inference import Engine, posteriors_in_parts
from ..network import Network, load
from ..network.network import NOTED_ON_OPENING
from ..reasoning.wording import printable


def check(
    networks: Annotated[list[str], typer.Argument(help="Network files, or bundled names.")],
    priors: Annotated[
        bool, typer.Option("--priors", help="Print each node's probabilities with no findings.")
    ] = False,
    sense: Annotated[
        bool, typer.Option(help="Say what each diagnosis does to each finding.")
    ] = True,
) -> None:
    """Open each network and report on it. The exit status is 2 if any is refused."""
    refused = False
    for source in networks:
        try:
            network = load(source)
            print(printable(f"{source}: {_size(network)}"), flush=True)
            for line in _remarks(network, priors, sense):
                print(f"  {printable(line)}", flush=True)
        except HdsbError as error:
            print(f"hdsb: {printable(str(error))}", file=sys.stderr)
            refused = True
    if refused:
        raise typer.Exit(2)


def opening_notes(network: Network) -> list[str]:
    """What the reader had to say about another program's file."""
    _, start, notes = network.about.checks.partition(NOTED_ON_OPENING)
    return [start + notes] if start else []


def _size(network: Network) -> str:
    nodes = network.nodes.values()
    counts = {
        ("node", "nodes"): len(nodes),
        ("arc", "arcs"): sum(len(node.parents) for node in nodes),
        ("probability", "probabilities"): sum(node.table.size for node in nodes),
        ("diagnosis", "diagnoses"): len(network.diagnoses),
        ("finding", "findings"): sum(node.observable for node in nodes),
    }
    return ", ".join(f"{count:,} {words[count != 1]}" for words, count in counts.items()) + "."


def _remarks(network: Network, priors: bool, sense: bool) -> Iterator[str]:
    yield from opening_notes(network)
    if not network.orders:
        yield "It has no finding to ask about or order."
    try:
        Engine.plan(network)
    except TooLargeError as error:
        yield f"The file is sound, but too large for a case. {error}"
    if priors:
        for name, prior in posteriors_in_parts(network).items():
            states = zip(network.nodes[name].states, prior, strict=True)
            yield f"{name}: {', '.join(f'{state} {_figure(chance)}' for state, chance in states)}"
    if sense:
        yield from _sense(network)
    elif not network.diagnoses:
        yield "It has no diagnosis, so a case would have no differential."


def _sense(network: Network) -> list[str]:
    from ..editing.sense import sense_check

    try:
        return [effect.text for effect in sense_check(network)]
    except TooLargeError as error:
        return [str(error)]


def _figure(chance: float) -> str:
    """Rounding never shows certainty."""
    return ">0.999999" if 0.999999 < chance < 1 else f"{chance:.6g}"
