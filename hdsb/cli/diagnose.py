"""`hdsb diagnose`: assess a set of findings."""

from pathlib import Path
from typing import Annotated

import typer

from ..case import Case
from ..case import events as ev
from ..case.case import wall_clock
from ..case.policies import chosen
from ..case.typed import read_typed
from ..errors import BadValueError
from ..exchange import report
from ..inquiry.situation import Pace
from ..network import load
from ..reasoning.wording import UNSTABLE
from ..ward.site import load_site
from .diagnose_json import assessment_values
from .diagnose_text import enter_text, text_sections, text_values
from .options import (
    DecimalOption,
    ForceOption,
    JsonOption,
    NetworkArgument,
    SheetOption,
    check_output,
    given_text,
    refuse,
)
from .output import print_json


def diagnose(
    network: NetworkArgument,
    finding: Annotated[
        list[str] | None,
        typer.Option("--finding", "-f", metavar="NODE=VALUE", help="A state, a number or unknown."),
    ] = None,
    text: Annotated[
        str | None,
        typer.Option("--text", "-t", help="A note in English or Arabic, or - to read it."),
    ] = None,
    pace: Annotated[
        Pace, typer.Option(case_sensitive=False, help="How far the next steps go.")
    ] = Pace.STANDARD,
    policy: Annotated[
        Path | None, typer.Option(help="A file from `hdsb train policy`, for the next steps.")
    ] = None,
    as_json: JsonOption = False,
    cases: Annotated[
        Path | None, typer.Option(help="Assess each row of this table (.csv, .xlsx) instead.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Save its results as .csv or .xlsx.")
    ] = None,
    sheet: SheetOption = None,
    decimal: DecimalOption = None,
    force: ForceOption = False,
) -> None:
    """Print the differential, its reasons and the next steps for the findings."""
    started, loaded, site = wall_clock(), load(network), load_site()
    terms, own_policy = site.terms(loaded), policy and chosen(policy, loaded, keep=False)

    def new_case() -> Case:
        case = Case(loaded, clock=lambda: started)
        case.use_terms(terms)
        case.set_pace(pace)
        if own_policy:
            case.record(own_policy)
        return case

    if cases:
        from ..exchange.case_table import CaseTable
        from ..sheets.sheet import read_sheet
        from .diagnose_table import diagnose_table
        from .progress import waiting

        refuse("a table of cases", {"finding": finding, "text": text})
        if output:
            refuse("a results file", {"json": as_json})
            check_output(output, ("csv", "xlsx"), cases, force=force)
        with waiting("Reading"):
            table = CaseTable(read_sheet(cases, sheet, decimal=decimal), loaded)
        diagnose_table(table, new_case, output, as_json=as_json)
        return
    refuse("one case", {"output": output, "sheet": sheet, "decimal": decimal, "force": force})
    case = new_case()
    readings: dict[tuple[object, ...], ev.Reading] = {}
    for typed in finding or ():
        reading = read_typed(case, typed)
        earlier = readings.setdefault((reading.node, reading.treatment, reading.taken_at), reading)
        if (earlier.state, earlier.value) != (reading.state, reading.value):
            label = case.network.nodes[reading.node].label
            raise BadValueError(f"{label} is given twice, with different values.")
    given = {reading.node for reading in readings.values()}
    read = None if text is None else enter_text(case, given_text(text), site, given)
    if readings:
        case.record(ev.Observed(tuple(readings.values())))
    now = case.assess()
    if as_json:
        print_json(assessment_values(now) | ({"text": text_values(read)} if read else {}))
    else:
        sections = [*report.assessment_sections(now), report.provenance(now.network)]
        # A long list of what was read must not push "Unstable" out of sight.
        first = sum(section.title == UNSTABLE for section in sections[:1])
        sections[first:first] = text_sections(read, now) if read else ()
        print(report.as_text(sections), end="")
