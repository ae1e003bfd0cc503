"""The HTML of the Story tab, the what-if preview and a network's sources. All text is escaped."""

from collections.abc import Iterable, Sequence
from html import escape

from hdsb import Assessment, Network
from hdsb.case.assessment import WhatIf
from hdsb.exchange import report
from hdsb.exchange.report import Line, Section
from hdsb.network import Node
from hdsb.reasoning import wording
from hdsb.reasoning.differential import Candidate
from hdsb.reasoning.explanation import Explanation
from hdsb.reasoning.wording import percent

from .theme import Tone

_MOST_ROWS = 12
_IN_CONTEXT = (
    "Each effect is given all the other findings. A finding that fits this diagnosis can still "
    "count against it, if it fits a rival better."
)


def story(now: Assessment, candidate: Candidate, why: Explanation) -> str:
    code = f"ICD-10 {candidate.icd10}. " if candidate.icd10 else ""
    limit = candidate.excluded_below
    risk = "" if limit is None else f"Can't-miss: counts as excluded under {limit * 100:g}%."
    parts = [
        f"<h2>{escape(candidate.label)} {escape(percent(candidate.probability))}</h2>",
        note(code + risk),
    ]
    for title, weights in (("For", why.supporting), ("Against", why.opposing)):
        rows = [(w.label, wording.odds_factor(w.weight)) for w in weights]
        parts.append(
            _table((title, "Effect on the odds"), rows, f"No finding speaks {title.lower()} it.")
        )
    parts.append(note(_IN_CONTEXT) if why.opposing else "")
    rows_ahead = [
        (p.label, percent(p.probability), percent(p.otherwise)) for p in why.story[:_MOST_ROWS]
    ]
    head = ("If this is it, expect", "With it", "Without it")
    parts.append(_table(head, rows_ahead, "It predicts nothing that has not been looked for."))
    account = now.revision.account() if now.revision else ()
    sections = [
        ("The last change", [now.revision.event, *account] if now.revision and account else []),
        ("Not explained by a leading diagnosis", now.outside),
        ("Findings that conflict", [conflict.label for conflict in now.conflicts]),
    ]
    parts.append(
        report.as_html(Section(t, tuple(map(Line, lines))) for t, lines in sections if lines)
    )
    return "".join(parts)


def what_if(now: Assessment, node: Node, results: Sequence[WhatIf]) -> str:
    columns = [
        {c.key: c for c in d} for d in (now.differential, *(r.differential for r in results))
    ]
    priced = [now.has_complaint, *(result.has_complaint for result in results)]
    peak: dict[tuple[str, str], float] = {}
    for candidate in (c for found in columns for c in found.values()):
        peak[candidate.key] = max(peak.get(candidate.key, 0.0), candidate.probability)

    def cell(candidate: Candidate | None, with_figure: bool) -> str:
        if candidate is None:
            return "–"
        return ("⚠ " if candidate.open_risk else "") + (
            percent(candidate.probability) if with_figure else ""
        )

    risks = {risk.key for risk in now.open_risks}
    keys = [
        k
        for i, k in enumerate(sorted(peak, key=lambda k: -peak[k]))
        if i < _MOST_ROWS or k in risks
    ]
    chances = [percent(result.probability) if now.has_complaint else "" for result in results]
    rows = [("Chance of this result", "", *chances)] + [
        (
            now.network.diagnoses[key].label,
            *map(cell, (found.get(key) for found in columns), priced, strict=True),
        )
        for key in keys
    ]
    return (
        f"<h2>{escape(node.label)}</h2>"
        + _table(("", "Now", *(f"If {result.label}" for result in results)), rows, "")
        + note("⚠ not excluded. – not in the differential. This preview does not change the case.")
    )


def sources(network: Network, nodes: Iterable[Node] = ()) -> str:
    """The network's provenance, after the figures behind `nodes` if any are given."""
    cited = network.about.references
    sections = [
        Section(
            node.label,
            tuple(
                Line(f.text, (cited[f.source] if f.source else "Model-estimated",))
                for f in node.figures
            ),
        )
        for node in nodes
        if node.figures
    ]
    references = (
        [Section("References", tuple(map(Line, cited.values())))] if cited and not sections else []
    )
    return report.as_html([*sections, report.provenance(network), *references])


def note(text: str) -> str:
    return f'<p style="color: {Tone.GREY.ink.name()}">{escape(text)}</p>' if text else ""


def _table(head: Sequence[str], rows: Sequence[Sequence[str]], empty: str) -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        aligns = ("left", *["right"] * len(cells))
        return "".join(
            f'<{tag} align="{a}">{escape(c)}</{tag}>' for c, a in zip(cells, aligns, strict=False)
        )

    body = "".join(f"<tr>{line(cells, 'td')}</tr>" for cells in rows or [(empty,)])
    # At 100%, Qt can round the columns up by a pixel, and then scrolls sideways.
    return (
        '<table width="99%" cellpadding="4" cellspacing="0" style="margin-top: 10px">'
        f'<tr bgcolor="{Tone.GREY.fill.name()}">{line(head, "th")}</tr>{body}</table>'
    )
