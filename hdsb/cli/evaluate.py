"""`hdsb evaluate`: run policies over many patients."""

import os
import random
from pathlib import Path
from typing import Annotated

import typer

from ..errors import BadValueError
from ..evaluation.patients import Patient, Unlisted, from_consultations, simulate
from ..files import write_bytes
from ..inquiry.situation import Pace
from ..learning.consultations import MAX_CASES, read_consultations
from ..network import Network, load
from ..pictures import FORMATS
from ..reasoning.wording import listing, printable
from .options import ForceOption, NetworkArgument, check_output, refuse
from .output import print_json
from .progress import progress

_SIMULATED = 200
#: Associations between symptoms are counted among so many simulated patients.
_POPULATION = 2000


def evaluate(
    network: NetworkArgument,
    cases: Annotated[
        Path | None, typer.Option(help="An inquiry case file. Without it, patients are simulated.")
    ] = None,
    policy: Annotated[
        list[str] | None,
        typer.Option(
            "--policy",
            "-p",
            help="bundled, greedy, efficiency, random, everything or an .onnx file. Repeat it to "
            "compare the first with the others. The default is all five.",
        ),
    ] = None,
    pace: Annotated[Pace, typer.Option(case_sensitive=False)] = Pace.STANDARD,
    patients: Annotated[
        int | None,
        typer.Option(
            min=1, max=MAX_CASES, help=f"How many: by default {_SIMULATED}, or all the cases."
        ),
    ] = None,
    unlisted: Annotated[
        Unlisted, typer.Option(case_sensitive=False, help="The answer that a case does not list.")
    ] = Unlisted.NO,
    seed: Annotated[int, typer.Option(min=0, help="Picks the patients.")] = 0,
    plot: Annotated[
        Path | None, typer.Option(help="Draw accuracy against cost: .png, .svg or .pdf.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=60, help="Processes: by default one a core, up to 8.")
    ] = None,
    physician: Annotated[
        bool, typer.Option("--physician", help="Compare with the findings that the cases record.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with the curves.")] = False,
    force: ForceOption = False,
) -> None:
    """Compare inquiry policies on a case file or on simulated patients."""
    from ..evaluation import comparison, contenders, table
    from ..evaluation.physician import beside_physician
    from ..evaluation.plot import picture

    if physician:
        refuse("--physician", {"plot": plot, "jobs": jobs})
        if not cases:
            raise BadValueError("--physician needs --cases, since it follows real records.")
    if plot:
        check_output(plot, FORMATS, cases, force=force)
    else:
        refuse("a run with no --plot", {"force": force})
    loaded = load(network)
    if not (loaded.diagnoses and loaded.orders):
        raise BadValueError(f"{loaded.title} needs a diagnosis and a finding to be evaluated.")
    if cases:
        population = _from_file(loaded, cases, unlisted)
        chosen = random.Random(seed).sample(population, min(patients or MAX_CASES, len(population)))
    else:
        population = simulate(loaded, _POPULATION)
        chosen = simulate(loaded, patients or _SIMULATED, seed)
    jobs = jobs or min(os.cpu_count() or 1, 8)
    trial = comparison.Trial(loaded, tuple(policy or contenders.NAMES), pace, simulated=not cases)
    who = f"cases of {cases.name}" if cases else "simulated patients"
    title = printable(f"{loaded.title}: {len(chosen):,} {who}, {pace} pace")

    def show(results: object, text: str) -> None:
        if as_json:
            print_json({"title": title, "results": results})
        else:
            print(f"{title}\n\n{text}")

    if physician:
        with progress("Patients", len(chosen)) as advance:
            agreements = beside_physician(trial, chosen, advance)
        show(agreements, table.agreement_text(agreements))
        return
    with progress("Patients", len(chosen)) as advance:
        results = comparison.compare(trial, chosen, jobs, advance, population)
    show(results, table.as_text(results, simulated=not cases))
    if plot:
        write_bytes(plot, picture(results, title, plot.suffix[1:].lower()))


def _from_file(network: Network, path: Path, unlisted: Unlisted) -> list[Patient]:
    found = from_consultations(network, read_consultations(path), unlisted)
    for names, effect in (
        (found.unknown_findings, "findings, which are left out"),
        (found.unknown_diseases, "diseases, whose cases count as wrong"),
    ):
        if names:
            typer.echo(
                printable(f"The network lacks these {effect}: {listing(names, 5)}"), err=True
            )
    return found.patients
