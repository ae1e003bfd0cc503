"""`hdsb train policy`: train the bundled kind of policy, or a published system."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ..errors import BadValueError
from ..evaluation.patients import Unlisted
from ..files import write_bytes
from ..network import load
from ..reasoning.wording import printable
from ..training.published.settings import Method, Part, Settings, usual_rounds
from .options import ForceOption, check_output, refuse
from .progress import progress

#: For the bundled kind. Each takes about 4 s.
ROUNDS = 500


def policy(
    output: Annotated[Path, typer.Option("--output", "-o", help="The .onnx file to write.")],
    method: Annotated[Method, typer.Option(case_sensitive=False)] = Method.BUNDLED,
    cases: Annotated[
        Path | None, typer.Option(help="An inquiry case file for a published system to learn from.")
    ] = None,
    network: Annotated[
        str | None,
        typer.Option(help="The network that it is for. Without cases, patients are simulated."),
    ] = None,
    unlisted: Annotated[
        Unlisted | None,
        typer.Option(
            case_sensitive=False, help="The answer that a case does not list: usually no."
        ),
    ] = None,
    without: Annotated[
        list[Part] | None,
        typer.Option(case_sensitive=False, metavar="PART", help=f"Leave out: {', '.join(Part)}."),
    ] = None,
    double: Annotated[bool, typer.Option("--double", help="Double DQN in place of DQN.")] = False,
    seed: Annotated[int, typer.Option(min=0, max=2**32)] = 0,
    rounds: Annotated[
        int | None, typer.Option(min=1, help="By default, it suits the method and the cases.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Train a policy that suggests the next step. Run it again to resume."""
    check_output(output, ("onnx",), cases, force=force)
    checkpoint, plot = output.with_suffix(".checkpoint"), output.with_suffix(".curve.png")
    check_output(plot, force=force)
    settings = Settings(method, rounds or 0, seed, tuple(sorted(set(without or ()))), double)
    if method is Method.BUNDLED:
        given = {"cases": cases, "network": network, "unlisted": unlisted}
        refuse("the bundled method, which learns on simulated networks", given)
        model, picture = _bundled(output, checkpoint, seed, rounds or ROUNDS)
    else:
        model, picture = _published(output, checkpoint, settings, cases, network, unlisted)
    write_bytes(output, model)
    write_bytes(plot, picture)
    checkpoint.unlink()
    print(f"Wrote {output}, and its learning curve to {plot}.")


def _bundled(output: Path, checkpoint: Path, seed: int, rounds: int) -> tuple[bytes, bytes]:
    from ..training.curve import curve_picture
    from ..training.policy import export, run

    training = run.Run(run.Settings(seed, rounds), checkpoint)
    with progress("Rounds", rounds, training.done) as advance:
        for reward in training.rounds():
            advance(f"reward {reward:.3f}")
    command = f"hdsb train policy -o {output.name} --seed {seed} --rounds {rounds}"
    picture = curve_picture("Bundled method", ["Reward"], list(enumerate(training.curve, 1)))
    return export.as_onnx(training.actor, seed, command), picture


def _published(
    output: Path,
    checkpoint: Path,
    settings: Settings,
    cases: Path | None,
    network: str | None,
    unlisted: Unlisted | None,
) -> tuple[bytes, bytes]:
    if not (cases or network):
        raise BadValueError(f"{settings.method} learns one task. Give --cases, --network or both.")
    from ..training.curve import curve_picture
    from ..training.published.cases import read_cohort, simulated_cohort
    from ..training.published.export import as_onnx
    from ..training.published.run import Run

    if cases:
        cohort = read_cohort(cases, load(network) if network else None, unlisted or Unlisted.NO)
    else:
        refuse("simulated patients", {"unlisted": unlisted})
        cohort = simulated_cohort(load(str(network)), settings.seed)
    settings = replace(settings, rounds=settings.rounds or usual_rounds(len(cohort)))
    run = Run(cohort, settings, checkpoint)
    with progress("Rounds", settings.rounds, run.done) as advance:
        for _ in run.rounds():
            advance(str(run.curve[-1]) if run.curve else "")
    options = [
        *("-o", output.name, "--method", settings.method),
        *(("--cases", cases.name) if cases else ()),
        *(("--network", Path(network).name) if network else ()),
        *(("--unlisted", unlisted) if unlisted else ()),
        *(word for part in settings.without for word in ("--without", part)),
        *(("--double",) * settings.double),
        *("--seed", str(settings.seed), "--rounds", str(settings.rounds)),
    ]
    command = printable(f"hdsb train policy {shlex.join(options)}")
    title = f"{settings.method}, on held-out cases"
    picture = curve_picture(title, ["Accuracy, %", "Questions"], run.curve)
    return as_onnx(run.system, cohort.knowledge, command), picture
