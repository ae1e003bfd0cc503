"""`hdsb diagnose`: assess a set of findings."""

import gc
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from ..case import Assessment, Case
from ..case import events as ev
from ..case.case import wall_clock
from ..case.policies import chosen
from ..case.typed import read_typed
from ..errors import BadValueError
from ..exchange import report
from ..inquiry.situation import Pace
from ..network import load
from ..reasoning.wording import UNSTABLE, printable
from ..ward.site import Site, load_site
from .symptoms import given_text
from .tables import DecimalOption, ForceOption, SheetOption, check_output, refuse

if TYPE_CHECKING:
    from ..intake.proposals import Proposals


def diagnose(
    network: Annotated[str, typer.Argument(help="A bundled network's name, or a file.")],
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
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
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
        diagnose_table(table, new_case, output, _values if as_json else None)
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
    read = None if text is None else _enter_text(case, given_text(text), site, given)
    if readings:
        case.record(ev.Observed(tuple(readings.values())))
    now = case.assess()
    if as_json:
        # msgspec writes an infinite ranking index as null.
        values = _values(now) | ({"text": _text_values(read)} if read else {})
        print(msgspec.json.format(msgspec.json.encode(values)).decode())
    else:
        sections = [*report.assessment_sections(now), report.provenance(now.network)]
        # A long list of what was read must not push "Unstable" out of sight.
        first = sum(section.title == UNSTABLE for section in sections[:1])
        sections[first:first] = _text_sections(read, now) if read else ()
        print(report.as_text(sections), end="")


def _enter_text(case: Case, text: str, site: Site, given: set[str]) -> Proposals:
    """Enter what the text is clear about, but for the nodes that are `given` by name."""
    # The vocabulary is many objects that live as long as the command, so collecting finds nothing.
    gc.disable()
    try:
        from ..intake.proposals import accept, propose

        read = propose(case, text, site, suggestions=False)
    finally:
        gc.freeze()
        gc.enable()
    kept = tuple(p for p in read.proposals if not (p.node and p.node.id in given))
    accept(case, kept)
    return replace(read, proposals=kept)


def _text_sections(read: Proposals, now: Assessment) -> list[report.Section]:
    entered: list[report.Line] = []
    open_questions: list[report.Line] = []
    for proposal in read.proposals:
        said = ", ".join(dict.fromkeys(f"“{printable(read.around(s))}”" for s in proposal.spans))
        where = "" if proposal.node else " (not in this network)"
        line = f"{proposal.label}{where}: {proposal.value}, from {said}"
        details = (proposal.remark,) if proposal.remark else ()
        (entered if proposal.ticked else open_questions).append(report.Line(line, details))
    flags = read.warning(flag.label for flag in now.red_flags)
    sections = [
        report.Section("Red flag in the text", (report.Line(flags),) * bool(flags), True),
        report.Section("Read from the text. Check each", (*entered,) or (report.Line("Nothing."),)),
        report.Section("Not entered. Settle one with --finding", tuple(open_questions)),
    ]
    return [section for section in sections if section.lines]


def _text_values(read: Proposals) -> dict[str, object]:
    proposals = [
        {
            "node": p.node and p.node.id,
            "label": p.label,
            "value": p.chosen and p.chosen.text,
            "options": [option.answer for option in p.options],
            "entered": p.ticked,
            "spans": p.spans,
            "remark": p.remark,
        }
        for p in read.proposals
    ]
    return {"proposals": proposals, "red_flags": read.red_flags}


def _values(now: Assessment) -> dict[str, object]:
    explained = now.differential[: report.MOST_DIAGNOSES] if now.has_complaint else ()
    return {
        "network": now.network.name,
        "findings": dict(now.findings),
        "entered": {node: finding.text for node, finding in now.state.findings.items()},
        "hypotheses": now.hypotheses,
        "differential": now.differential,
        "open_risks": now.open_risks,
        "red_flags": now.red_flags,
        "next_steps": now.next_steps,
        "enough": now.enough,
        "settled": now.settled,
        "advice": now.advice,
        "explanations": [
            {"node": c.node, "state": c.state, **vars(now.explain(*c.key))} for c in explained
        ],
        "unexplained": now.unexplained,
        "conflicts": now.conflicts,
        "outside_scope": now.state.outside_scope,
        "not_covered": now.network.about.not_covered,
    }
