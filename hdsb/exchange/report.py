"""The handover report: one set of sections, as plain text or as HTML for printing."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from html import escape

from ..case import Assessment, Kind, Log
from ..case.times import clock_time
from ..errors import ImpossibleFindingsError
from ..inquiry.step import Step
from ..network import Network
from ..reasoning import wording
from ..reasoning.differential import Candidate
from ..reasoning.explanation import Weight
from ..reasoning.wording import listing, percent

MOST_DIAGNOSES = 10
MOST_EXPLAINED = 3
NOT_SENT = "HDSB sent no order to anyone, and due times are estimates."


@dataclass(frozen=True)
class Line:
    text: str
    details: tuple[str, ...] = ()


@dataclass(frozen=True)
class Section:
    title: str
    lines: tuple[Line, ...]
    urgent: bool = False


def handover(log: Log, at: datetime) -> list[Section]:
    """The whole report. If the findings cannot hold together it says so, and gives no number."""
    state, patient = log.state, log.header.kind is Kind.PATIENT
    heading = _section(
        "Handover: patient case" if patient else "Handover: SIMULATION, not a real patient",
        [
            state.who,
            f"As of {at.astimezone():%Y-%m-%d %H:%M %Z}",
        ],
    )
    try:
        body = assessment_sections(Assessment(log, at)) if state.supported else [_findings(log, at)]
    except ImpossibleFindingsError as error:
        withheld = [str(error), "No probability is given, and no can't-miss diagnosis is excluded."]
        body = [*_warnings(log), _section("No assessment", withheld, True), _findings(log, at)]
    notes = _section("Notes", state.texts(findings=False))
    sections = [heading, *body, _orders(log, at), notes, provenance(log.network)]
    return [section for section in sections if section.lines]


def assessment_sections(now: Assessment) -> list[Section]:
    """What the assessment says, most pressing first."""
    sections = [
        *_warnings(now.log),
        _section("Differential reopened", [alert.message for alert in now.reopened], True),
        _findings(now.log, now.at),
        _section("Diagnosed by the clinician", _confirmed(now)),
        _section("Not excluded", [_risk(now, risk) for risk in now.open_risks], True),
        Section("Differential", tuple(_differential(now))),
        _section("Closed by the clinician", _closed_risks(now)),
        _section(wording.LOOK_OUTSIDE, _outside(now), bool(now.look_outside)),
        _section("Conflicting findings", [conflict.label for conflict in now.conflicts]),
        Section("Next", tuple(map(_step, now.next_steps)) or (Line(now.advice),)),
        _section("Policy", [now.policy_note] if now.policy_note else []),
    ]
    return [section for section in sections if section.lines]


def provenance(network: Network) -> Section:
    about = network.about
    return _section(
        f"Network: {network.title}",
        [
            f"For: {about.scope}",
            wording.not_covered(about.not_covered),
            f"Source: {about.source}",
            f"Checks: {about.checks}",
            f"Costs: {about.costs}",
            wording.NOT_A_DEVICE,
        ],
    )


def as_text(sections: Iterable[Section], width: int = 100) -> str:
    """Users' text is always indented, so that it cannot pass for a heading or a formula."""

    def wrap(text: str, first: str, rest: str) -> str:
        return textwrap.fill(
            wording.printable(text), width, initial_indent=first, subsequent_indent=rest
        )

    blocks = []
    for section in sections:
        lines = [
            wording.printable(section.title).upper()
            if section.urgent
            else wording.printable(section.title)
        ]
        for line in section.lines:
            lines += [
                wrap(line.text, "  • ", "    "),
                *(wrap(d, "      ", "        ") for d in line.details),
            ]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks) + "\n"


def as_html(sections: Iterable[Section], urgent_colour: str = "#b3261e") -> str:
    parts = []
    for section in sections:
        colour = f' style="color: {urgent_colour}"' if section.urgent else ""
        parts.append(f"<h3{colour}>{escape(section.title)}</h3><ul>")
        for line in section.lines:
            details = "".join(f"<br><small>{escape(detail)}</small>" for detail in line.details)
            parts.append(f"<li>{escape(line.text)}{details}</li>")
        parts.append("</ul>")
    return "".join(parts)


def _section(title: str, lines: Iterable[str], urgent: bool = False) -> Section:
    return Section(title, tuple(map(Line, lines)), urgent)


def _warnings(log: Log) -> list[Section]:
    flags = dict.fromkeys(flag.label for flag in log.state.evidence.flags)
    return [
        _section(wording.UNSTABLE, flags, True),
        _section(wording.OUTSIDE_SCOPE, log.state.outside_scope, True),
    ]


def _findings(log: Log, at: datetime) -> Section:
    lines = []
    for finding in log.state.findings.values():
        times = dict.fromkeys(clock_time(reading.taken_at, at) for reading in finding.shown)
        due = ", due a repeat" if finding.is_stale(at) else ""
        lines.append(f"{finding.node.label}: {finding.text} [{' and '.join(times)}{due}]")
    lines += [f"{text} [not in this network]" for text in log.state.texts(findings=True)]
    return _section("Findings", lines)


def _confirmed(now: Assessment) -> Iterator[str]:
    for diagnosis in now.confirmed:
        entry = now.state.confirmed[diagnosis.key].entry
        who = ", ".join(filter(None, (entry.by, clock_time(entry.at, now.at))))
        yield f"{diagnosis.label} [{who}]" + (
            f", now {percent(diagnosis.probability)}" if now.has_complaint else ""
        )


def _differential(now: Assessment) -> Iterator[Line]:
    if not now.has_complaint:
        yield Line("None: no abnormal finding has been entered.")
        return
    if caveat := now.network.about.caveat:
        yield Line(caveat)
    for rank, candidate in enumerate(now.differential[:MOST_DIAGNOSES]):
        details = []
        if rank < MOST_EXPLAINED or candidate.open_risk:
            why = now.explain(*candidate.key)
            story = [f"{p.label} ({percent(p.probability)})" for p in why.story[:3]]
            parts = ("For", _weights(why.supporting)), ("Against", _weights(why.opposing))
            details = [
                f"{t}: {'; '.join(words)}" for t, words in (*parts, ("Expect", story)) if words
            ]
        index = wording.index(candidate.ranking_index)
        yield Line(
            f"{candidate.label} {percent(candidate.probability)} (RI {index})", tuple(details)
        )
    if rest := now.differential[MOST_DIAGNOSES:]:
        yield Line(f"{len(rest)} more, the highest at {percent(rest[0].probability)}")
    if not now.differential:
        yield Line("None: the findings bear on none of this network's diagnoses.")


def _weights(weights: tuple[Weight, ...]) -> list[str]:
    return [f"{weight.label} ({wording.odds_factor(weight.weight)})" for weight in weights[:5]]


def _risk(now: Assessment, risk: Candidate) -> str:
    if not now.has_complaint or risk.excluded_below is None:
        return risk.label
    return (
        f"{risk.label} {percent(risk.probability)} (excluded under {risk.excluded_below * 100:g}%)"
    )


def _closed_risks(now: Assessment) -> Iterator[str]:
    reopened = {risk.key for risk in now.open_risks}
    for key, made in now.state.closed_risks.items():
        who = ", ".join(filter(None, (made.entry.by, clock_time(made.entry.at, now.at))))
        again = " It is open again." if key in reopened else ""
        yield f"{now.network.diagnoses[key].label}: {made.reason} [{who}]{again}"


def _outside(now: Assessment) -> list[str]:
    seen = now.state.acknowledged
    return [f"{text} (acknowledged)" if text in seen else text for text in now.outside]


def _step(step: Step) -> Line:
    return Line(f"{step.label if step.nodes[1:] else step.question} ({step.price})", (step.why,))


def _orders(log: Log, at: datetime) -> Section:
    lines = []
    for order in log.state.orders.values():
        repeated = any(
            o.nodes == order.nodes and o.id > order.id for o in log.state.orders.values()
        )
        if order.pending or (order.status == "failed" and not repeated):
            due = f", due {clock_time(order.due_at, at)}" if order.pending and order.due_at else ""
            if order.pending and not order.due_at and order.service in log.state.queues.out:
                due = f", {order.service} is out of service"
            part = order.awaited != order.nodes
            awaited = listing(log.network.nodes[node].label for node in order.awaited)
            lines.append(
                f"{order.label}: {order.status_text}{due} [{order.priority}, ordered "
                f"{clock_time(order.placed_at, at)}]{f' Still awaited: {awaited}' if part else ''}"
            )
    if lines and log.header.kind is Kind.PATIENT:
        lines.append(NOT_SENT)
    return _section("Pending and failed orders", lines or ["None."])
