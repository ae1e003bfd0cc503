"""`hdsb learn`: a network from cases."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import BadValueError
from ..files import write_bytes
from ..learning.options import Structure
from ..network import load, save
from ..network.names import quote
from ..pictures import FORMATS
from ..reasoning.wording import printable
from .options import DecimalOption, ForceOption, SheetOption, check_output, refuse
from .progress import progress_of, waiting

if TYPE_CHECKING:
    from ..learning.validation import Learned
    from ..sheets.sheet import Sheet


def _columns(what: str) -> object:
    return typer.Option(metavar="COLUMN", help=f"{what} Repeat it, or put commas between.")


def learn(
    cases: Annotated[
        Path, typer.Argument(help="A table (.csv, .xlsx), or inquiry cases (.jsonl).")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .hdsb file to write.")],
    target: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column that holds the diagnosis.")
    ] = None,
    sheet: SheetOption = None,
    decimal: DecimalOption = None,
    leave_out: Annotated[list[str] | None, _columns("Do not learn from it.")] = None,
    only: Annotated[list[str] | None, _columns("Learn from no others.")] = None,
    keep: Annotated[
        list[str] | None, _columns("Use it, though it looks like an identifier or the answer.")
    ] = None,
    categories: Annotated[list[str] | None, _columns("Its numbers are codes.")] = None,
    cuts: Annotated[
        list[str] | None,
        typer.Option(metavar="'COLUMN=10 50'", help="Where to cut its numbers into ranges."),
    ] = None,
    normal: Annotated[
        str | None, typer.Option(metavar="VALUE", help="The target's value for no disease.")
    ] = None,
    structure: Annotated[
        Structure | None,
        typer.Option(case_sensitive=False, help="Naive Bayes, tree-augmented, or the better."),
    ] = None,
    every_column: Annotated[
        bool, typer.Option("--every-column", help="Keep findings that add nothing to the rest.")
    ] = False,
    refit: Annotated[
        str | None, typer.Option(metavar="NETWORK", help="Refit this network's tables instead.")
    ] = None,
    weight: Annotated[
        float | None, typer.Option(help="The cases that an old row counts as in a refit: 20.")
    ] = None,
    folds: Annotated[int | None, typer.Option(help="Of the cross-validation: 10.")] = None,
    seed: Annotated[int | None, typer.Option(help="It deals the cases into folds: 0.")] = None,
    plot: Annotated[
        Path | None, typer.Option(help="Save the ROC and calibration plots: .png, .svg or .pdf.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Learn a network from a table of cases, or refit one to it."""
    for_new: dict[str, object] = {"only": only, "keep": keep, "categories": categories}
    for_new |= {"cuts": cuts, "normal": normal, "structure": structure}
    for_new |= {"every-column": every_column}
    for_tables: dict[str, object] = {"target": target, "sheet": sheet, "decimal": decimal}
    for_tables |= {"leave-out": leave_out, "refit": refit, "weight": weight, "folds": folds}
    for_tables |= {"seed": seed, "plot": plot}
    check_output(output, ("hdsb",), cases, force=force)
    name = printable(output.stem)
    if cases.name.lower().removesuffix(".gz").endswith((".jsonl", ".json", ".ndjson")):
        refuse("inquiry cases", for_tables | for_new)
        _learn_from_inquiries(cases, output)
        return
    from ..learning import plots
    from ..learning.cases import Choices, prepare, read_cuts
    from ..learning.new_network import learn as learn_new
    from ..learning.refit import WEIGHT, prepare_local
    from ..learning.refit import refit as refit_old
    from ..learning.validation import FOLDS
    from ..sheets.sheet import read_sheet

    if refit is None:
        refuse("a new network", {"weight": weight})
    else:
        refuse("a refit", for_new)
    if plot:
        check_output(plot, FORMATS, cases, force=force)
    old = None if refit is None else load(refit)
    with waiting("Reading"):
        table = read_sheet(cases, sheet, decimal=decimal)
    folds, seed = FOLDS if folds is None else folds, seed or 0
    if old:
        with waiting("Looking at the columns"):
            local = prepare_local(table, old, leave_out or ())
        weight = WEIGHT if weight is None else weight
        with progress_of("Refitting") as told:
            learned = refit_old(
                local, name, target=target, weight=weight, folds=folds, seed=seed, progress=told
            )
    else:
        given = {
            key: read_cuts(key, text) for key, _, text in (c.rpartition("=") for c in cuts or ())
        }
        lists = (leave_out or (), keep or (), only or (), categories or ())
        with waiting("Looking at the columns"):
            ready = prepare(table, Choices(_target(table, target), *lists, given, normal))
        with progress_of("Learning") as told:
            learned = learn_new(
                ready,
                name,
                structure=structure or Structure.BEST,
                every_column=every_column,
                folds=folds,
                seed=seed,
                progress=told,
            )
    save(learned.network, output)
    _report(learned, output)
    if plot and learned.check:
        write_bytes(plot, plots.picture(learned.check, learned.before, plot.suffix[1:].lower()))
    elif plot:
        raise BadValueError(f"{plot} was not written: with no check, there is nothing to plot.")


def _target(table: Sheet, target: str | None) -> str:
    from ..learning.cases import likely_target

    if target is None:
        guess = likely_target(table) or table.header[-1]
        raise BadValueError(f"Say which column is the diagnosis, as in --target {quote(guess)}.")
    return target


def _report(learned: Learned, output: Path) -> None:
    about = learned.network.about
    lines = (
        f"Wrote {output}. {learned.warning}".strip(),
        about.source,
        about.checks,
        *(f"- {n}" for n in learned.notes),
    )
    print("\n".join(map(printable, lines)))


def _learn_from_inquiries(cases: Path, output: Path) -> None:
    from ..learning.consultations import read_consultations
    from ..learning.naive_bayes import naive_bayes

    network = naive_bayes(read_consultations(cases), printable(output.stem), printable(cases.name))
    save(network, output)
    diseases = next(iter(network.nodes.values())).states
    size = f"{len(diseases):,} diseases and {len(network.orders):,} symptoms"
    print(printable(f"Wrote {output}: {size}. {network.about.checks}"))
