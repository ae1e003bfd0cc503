"""`hdsb convert`: a network from one format to another."""

from pathlib import Path
from typing import Annotated

import typer

from ..network import load, save
from ..network.formats import WRITERS
from ..reasoning.wording import printable
from .check import opening_notes
from .options import ForceOption, check_output


def convert(
    network: Annotated[str, typer.Argument(help="A network file, or a bundled network's name.")],
    output: Annotated[Path, typer.Argument(help=f"The file to write: {', '.join(WRITERS)}.")],
    force: ForceOption = False,
) -> None:
    """Write a network in another format, and say what that format cannot hold."""
    check_output(output, force=force)
    loaded = load(network)
    lost = save(loaded, output)
    print(printable(f"Wrote {output}: {len(loaded.nodes):,} nodes."))
    for sentence in (*opening_notes(loaded), *lost):
        print(f"  {printable(sentence)}")
