"""`hdsb learn`: a network from cases."""

from pathlib import Path
from typing import Annotated

import typer

from ..learning.consultations import read_consultations
from ..learning.naive_bayes import naive_bayes
from ..network import save
from ..reasoning.wording import printable


def learn(
    cases: Annotated[Path, typer.Argument(help="An inquiry case file: JSON, one case a line.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .hdsb file to write.")],
) -> None:
    """Learn a naive Bayes network from inquiry cases."""
    network = naive_bayes(read_consultations(cases), printable(output.stem), printable(cases.name))
    save(network, output)
    diseases = next(iter(network.nodes.values())).states
    size = f"{len(diseases):,} diseases and {len(network.orders):,} symptoms"
    print(printable(f"Wrote {output}: {size}. {network.about.checks}"))
