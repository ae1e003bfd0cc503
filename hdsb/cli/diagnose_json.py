"""`hdsb diagnose --json`: the names and values that it prints."""

from typing import TYPE_CHECKING

from ..case import Assessment
from ..exchange import report

if TYPE_CHECKING:
    from ..intake.proposals import Proposals


def assessment_values(now: Assessment) -> dict[str, object]:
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
