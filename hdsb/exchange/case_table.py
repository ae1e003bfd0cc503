"""A table of cases assessed row by row, and the results as a table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..case import Assessment, Case
from ..case import events as ev
from ..errors import HdsbError, UnknownNameError
from ..learning.matching import match_columns
from ..network import Network, Role
from ..network.names import quote
from ..reasoning.red_flags import RedFlag
from ..reasoning.wording import LOOK_OUTSIDE, UNSTABLE, listing, not_covered, percent, printable
from ..sheets.sheet import Row, Sheet
from ..sheets.writing import Cell, as_cell

#: A network with more diagnoses than this gets no column for each.
MOST_COLUMNS = 200
_LISTED = 5
_SUMMARY = (
    "Problem",
    "Red flags",
    "Outside the scope",
    "Leading diagnosis",
    "Probability",
    "Differential",
    "Not excluded",
    LOOK_OUTSIDE,
    "Next",
)


@dataclass(frozen=True)
class Result:
    """A row's assessment, or why it has none."""

    row: Row
    assessment: Assessment | None
    problem: str = ""
    #: From the cells that could be read, so that one bad cell cannot hide them.
    red_flags: tuple[RedFlag, ...] = ()


class CaseTable:
    """A column that names a diagnosis is never evidence. It and unknown ones are copied through."""

    def __init__(self, sheet: Sheet, network: Network) -> None:
        self.sheet, self.network = sheet, network
        matches, self._unknown = match_columns(sheet, network)
        self._findings = [match for match in matches if match.node.role is not Role.DIAGNOSIS]
        self._diagnoses = [match.place for match in matches if match not in self._findings]
        if not self._findings:
            raise UnknownNameError(f"No column of {sheet.title} is a finding of {network.title}.")
        self._copied = sorted([*self._unknown, *self._diagnoses])
        self._shown = (
            [*network.diagnoses.values()] if len(network.diagnoses) <= MOST_COLUMNS else []
        )

    @property
    def notes(self) -> list[str]:
        header, unknown = self.sheet.header, self._unknown
        notes = [f"Not used: {quote(header[p])}.{hint}" for p, hint in unknown.items() if hint]
        for places, why in (
            ([p for p, hint in unknown.items() if not hint], "the network has nothing so named"),
            (self._diagnoses, "a diagnosis is not evidence"),
        ):
            if places:
                notes.append(f"Not used, since {why}: {listing(header[p] for p in places)}.")
        about = self.network.about
        return [*notes, *filter(None, [about.caveat]), not_covered(about.not_covered)]

    @property
    def header(self) -> list[str]:
        copied = (f"{self.sheet.header[place]} (not used)" for place in self._copied)
        chances = (f"P({diagnosis.label})" for diagnosis in self._shown)
        return [*map(printable, ("Row", *_SUMMARY, *chances, *copied))]

    def assess(self, new_case: Callable[[], Case] | None = None) -> Iterator[Result]:
        """A row with any cell that cannot be read is not assessed on the rest of its cells."""
        for row in self.sheet.rows:
            if row.fault:
                yield Result(row, None, f"It does not fit the header: {row.fault}.")
                continue
            case = new_case() if new_case else Case(self.network)
            try:
                problem = " ".join(self._enter(case, row))
                now = None if problem else case.assess()
            except HdsbError as error:
                now, problem = None, str(error)
            yield Result(row, now, problem, case.state.evidence.flags)

    def copied(self, row: Row) -> dict[str, str]:
        return {self.sheet.header[place]: row.cells[place] for place in self._copied}

    def cells(self, result: Result) -> list[Cell]:
        """One for each of `header`."""
        flags = ", ".join(dict.fromkeys(flag.label for flag in result.red_flags))
        cells: list[Cell] = [result.row.number, result.problem, flags and f"{UNSTABLE}. {flags}"]
        if now := result.assessment:
            cells += _summary(now)
            if now.has_complaint:
                nodes = self.network.nodes
                cells += [
                    _uncertain(float(now.posteriors[d.node][nodes[d.node].states.index(d.state)]))
                    for d in self._shown
                ]
        cells += [""] * (1 + len(_SUMMARY) + len(self._shown) - len(cells))
        cells += map(as_cell, self.copied(result.row).values())
        return [printable(cell) if isinstance(cell, str) else cell for cell in cells]

    def _enter(self, case: Case, row: Row) -> list[str]:
        """Returns what could not be read."""
        readings, problems = [], []
        for match in self._findings:
            try:
                if (value := match.value(row.cells[match.place])) is not None:
                    readings.append(case.reading(match.node.id, value))
            except HdsbError as error:
                label = match.node.label
                problems.append(str(error) if str(error).startswith(label) else f"{label}: {error}")
        if readings:
            case.record(ev.Observed(tuple(readings)))
        return problems


def _summary(now: Assessment) -> list[Cell]:
    """With no abnormal finding there are no probabilities, as in the window."""
    listed = now.differential[:_LISTED] if now.has_complaint else ()
    step = now.next_steps[0].question if now.next_steps else now.advice
    quiet = "No finding is abnormal." if now.findings else "No finding is recorded."
    return [
        ", ".join(now.state.outside_scope),
        *((listed[0].label, _uncertain(listed[0].probability)) if listed else ("", "")),
        ", ".join(f"{each.label} {percent(each.probability)}" for each in listed),
        ", ".join(risk.label for risk in now.open_risks),
        ", ".join(now.look_outside),
        step if now.has_complaint or now.red_flags else quiet,
    ]


def _uncertain(probability: float) -> float:
    """Six decimals, which never round to certainty."""
    return min(max(round(probability, 6), 1e-6), 1 - 1e-6)
