"""`hdsb teach`: check scenarios, make variants and handouts, debrief attempts, gather a class.

Each command imports what it needs, so that the others, and the window, start no slower.
"""

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..case.events import Support
from ..errors import BadValueError
from ..exchange.report import Line, Section, as_text
from ..files import MEGABYTE, read_text
from ..network import load
from ..reasoning.wording import printable
from ..teaching import scenario as files
from .options import ForceOption, NetworkArgument, check_output, refuse
from .progress import progress

if TYPE_CHECKING:
    from ..teaching.tables import Table

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Scenarios, debriefs and classes."
)
_Scenario = Annotated[str, typer.Argument(help="A bundled scenario's name, or a file.")]
_MOST_MISSTEPS = 15


@app.command()
def scenarios(
    scenario: Annotated[str | None, typer.Argument(help="Print this one's file.")] = None,
) -> None:
    """List the bundled scenarios, or print one to start from."""
    if scenario:
        print(files.write(files.load_scenario(scenario)), end="")
        return
    bundled = files.bundled_scenarios().items()
    lines = tuple(Line(f"{name}: {each.title} ({each.network})") for name, each in bundled)
    print(as_text([Section("Bundled scenarios, all model-written", lines)]), end="")


@app.command()
def check(scenario: _Scenario) -> None:
    """Say what is impossible in a scenario, or show its patient and how the policy fares."""
    from ..teaching.casting import cast
    from ..teaching.preview import preview

    print(as_text(preview(cast(files.load_scenario(scenario)))), end="")


@app.command()
def variants(
    network: NetworkArgument,
    folder: Path,
    diagnosis: Annotated[str | None, typer.Option(help="Without it, a mixture.")] = None,
    difficulty: files.Difficulty = files.Difficulty.MEDIUM,
    count: Annotated[int, typer.Option(min=1)] = 5,
    seed: int = 1,
) -> None:
    """Write scenarios drawn from a network."""
    from ..teaching import authoring

    made = authoring.variants(load(network), diagnosis, difficulty, seed)
    with progress("Variants", count) as advance:
        for scenario in islice(made, count):
            print(printable(f"{authoring.save_variant(scenario, folder)}: {scenario.diagnosis}"))
            advance()


@app.command()
def handout(
    scenario: _Scenario,
    file: Annotated[Path, typer.Argument(help="Where to write it: NAME.hdsbhandout.")],
    support: Annotated[Support | None, typer.Option(help="In place of the scenario's own.")] = None,
    learners: Annotated[
        Path | None, typer.Option(help="Names, one a line, to assign at random to full or off.")
    ] = None,
    draw: Annotated[int, typer.Option(help="The same names and draw give the same halves.")] = 1,
    force: ForceOption = False,
) -> None:
    """Write the copy for learners, which does not show the answer in a text editor."""
    from ..teaching.handout import HANDOUT_SUFFIX, prepare, save_handout
    from ..teaching.preview import disagreements
    from ..teaching.roster import read_names

    check_output(file, (HANDOUT_SUFFIX[1:],), force=force)
    if support and learners:
        raise BadValueError("Give --support or --learners, and not both.")
    made = prepare(files.load_scenario(scenario))
    if learners:
        made = made.randomised(read_names(read_text(learners, 2 * MEGABYTE)), draw)
    save_handout(made.with_support(support) if support else made, file)
    for warning in disagreements(made):
        typer.echo(printable(warning), err=True)
    for name, arm in made.arms.items():
        print(f"{name}: support {arm}")


@app.command()
def debrief(attempt: Path) -> None:
    """Print the debrief of an attempt."""
    from ..teaching.debrief import debrief
    from ..teaching.handout import open_attempt

    print(as_text(debrief(open_attempt(attempt)).sections()), end="")


@app.command("class")
def gather_class(
    folder: Path,
    csv: Annotated[Path | None, typer.Option(help="Also write a row for each attempt.")] = None,
    hide_names: Annotated[bool, typer.Option("--hide-names", help="Number the learners.")] = False,
    force: ForceOption = False,
) -> None:
    """Score every attempt in a folder."""
    from ..teaching import tables
    from ..teaching.classroom import gather

    if csv:
        check_output(csv, force=force)
    else:
        refuse("a class with no --csv", {"force": force})
    room = gather(folder)
    room = room.without_names() if hide_names else room
    if csv:
        tables.save_csv(tables.in_full(room), csv)
    missteps = tables.missteps(room)
    del missteps.rows[_MOST_MISSTEPS:]
    print(f"Attempts: {len(room.results)}. Skipped: {len(room.skipped)}.")
    summaries = tables.by_learner(room), tables.by_scenario(room)
    for table in (*summaries, missteps, tables.experiment(room), tables.skipped(room)):
        if table.rows:
            _print(table)


def _print(table: Table) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column
    from rich.table import Table as RichTable

    from ..teaching.tables import cell_text

    columns = (Column(name, overflow="fold") for name in table.columns)
    shown = RichTable(*columns, title=table.title, title_justify="left", box=box.SIMPLE_HEAD)
    for row in table.rows:
        shown.add_row(*map(cell_text, row))
    console = Console(markup=False, emoji=False, highlight=False)
    console.width = console.width if console.is_terminal else 200
    console.print(shown)
