"""`hdsb diagnose --json`: the names and values that it prints."""

from ..case import Assessment
from ..exchange import report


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
        "caveat": now.network.about.caveat,
        "not_covered": now.network.about.not_covered,
    }
