"""`hdsb train policy`: train the inquiry policy."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import FileError
from ..files import write_bytes
from .progress import progress

ROUNDS = 500


def policy(
    output: Annotated[Path, typer.Option("--output", "-o", help="The .onnx file to write.")],
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    rounds: Annotated[int, typer.Option(min=1, help="Each takes about 4 s.")] = ROUNDS,
) -> None:
    """Train the policy that suggests the next step. Run it again to resume."""
    if output.suffix.lower() != ".onnx":
        raise FileError(f"Cannot write {output}: the name must end in .onnx.")
    from ..training.policy.export import as_onnx
    from ..training.policy.run import Run, Settings

    checkpoint = output.with_suffix(".checkpoint")
    run = Run(Settings(seed, rounds), checkpoint)
    with progress("Rounds", rounds, run.done) as advance:
        for reward in run.rounds():
            advance(f"reward {reward:.3f}")
    command = f"hdsb train policy -o {output.name} --seed {seed} --rounds {rounds}"
    write_bytes(output, as_onnx(run.actor, seed, command))
    checkpoint.unlink()
    print(f"Wrote {output}.")
