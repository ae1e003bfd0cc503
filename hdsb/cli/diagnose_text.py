"""`hdsb diagnose --text`: enter a note, and say what was read from it."""

import gc
from dataclasses import replace
from typing import TYPE_CHECKING

from ..case import Assessment, Case
from ..exchange import report
from ..reasoning.wording import printable
from ..ward.site import Site

if TYPE_CHECKING:
    from ..intake.proposals import Proposals


def enter_text(case: Case, text: str, site: Site, given: set[str]) -> Proposals:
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


def text_sections(read: Proposals, now: Assessment) -> list[report.Section]:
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


def text_values(read: Proposals) -> dict[str, object]:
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
