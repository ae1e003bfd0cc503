"""A class's results as tables, for the window, the terminal and CSV."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from statistics import fmean

from ..evaluation.metrics import Estimate
from ..reasoning.wording import printable
from ..sheets.writing import Cell, save_table
from .classroom import Classroom, Result
from .experiment import comparisons
from .habits import Habit
from .rubric import POINTS


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[Cell, ...]]


def cell_text(cell: Cell) -> str:
    return printable(cell) if isinstance(cell, str) else f"{round(cell, 1):.10g}"


def grouped(classroom: Classroom, by: Callable[[Result], str]) -> dict[str, list[Result]]:
    groups: dict[str, list[Result]] = defaultdict(list)
    for result in classroom.first_attempts:
        groups[by(result)].append(result)
    return dict(groups)


def by_learner(classroom: Classroom) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (learner, len(own), _mean_score(own), sum(r.right for r in own), _habits(own))
        for learner, own in grouped(classroom, lambda r: r.learner).items()
    ]
    return Table("Learners", ("Learner", "Scenarios", "Mean score", "Right", "Habits"), rows)


def by_scenario(classroom: Classroom) -> Table:
    columns = ("Scenario", "Learners", "Mean score", "Right", "Mean cost", "HDSB's cost")
    rows: list[tuple[Cell, ...]] = [
        (
            scenario,
            len(own),
            _mean_score(own),
            sum(r.right for r in own),
            fmean(r.cost for r in own),
            fmean(r.policy_cost for r in own),
            fmean(r.minutes for r in own),
            fmean(r.policy_minutes for r in own),
        )
        for scenario, own in sorted(grouped(classroom, lambda r: r.scenario).items())
    ]
    return Table("Scenarios", (*columns, "Mean minutes", "HDSB's minutes"), rows)


def missteps(classroom: Classroom) -> Table:
    """The commonest first."""
    groups = grouped(classroom, lambda r: r.scenario)
    counts = Counter((m, s) for s, own in groups.items() for r in own for m in r.score.missteps)
    ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    rows: list[tuple[Cell, ...]] = [(m, s, n, len(groups[s])) for (m, s), n in ranked]
    return Table("Missteps", ("Misstep", "Scenario", "Learners", "Of"), rows)


def attempts(classroom: Classroom) -> Table:
    """A row for each of `classroom.results`, in their order."""
    columns = ("Learner", "Scenario", "Attempt", "Support", "Score", "Diagnosis", "Right")
    rows: list[tuple[Cell, ...]] = [
        (
            *(r.learner, r.scenario, r.number, r.support.value, r.score.total, r.diagnosis),
            *(_yes(r.right), r.confidence, r.cost, r.minutes),
        )
        for r in classroom.results
    ]
    return Table("Attempts", (*columns, "Confidence", "Cost", "Minutes"), rows)


def experiment(classroom: Classroom) -> Table:
    columns = ("Scenario", "Measure", "Learners on", "Learners off")
    rows: list[tuple[Cell, ...]] = [
        (c.scenario, c.measure, *c.learners, *map(_interval, (c.on, c.off, c.difference)))
        for c in comparisons(classroom)
    ]
    return Table(
        "Experiment", (*columns, "Support on", "Support off", "Difference (on − off)"), rows
    )


def skipped(classroom: Classroom) -> Table:
    return Table("Skipped", ("File", "Why"), [(s.name, s.reason) for s in classroom.skipped])


def in_full(classroom: Classroom) -> Table:
    """`attempts`, with every part of the score and each habit, for a spreadsheet."""
    brief = attempts(classroom)
    more = ("Randomised", "HDSB's cost", "HDSB's minutes", *(f"Points: {p}" for p in POINTS))
    rows = []
    for row, r in zip(brief.rows, classroom.results, strict=True):
        earned: dict[str, Cell] = {part.name: part.earned for part in r.score.parts}
        seen = {sighting.habit for sighting in r.score.habits}
        rows.append(
            (
                *(*row, _yes(r.randomised), r.policy_cost, r.policy_minutes),
                *(earned.get(name, "") for name in POINTS),
                len(r.score.harms),
                *(_yes(habit in seen) for habit in Habit),
                "; ".join(r.score.missteps),
            )
        )
    habits = (habit.value for habit in Habit)
    return Table(brief.title, (*brief.columns, *more, "Harmful steps", *habits, "Missteps"), rows)


def save_csv(table: Table, path: str | PathLike[str]) -> None:
    rows = (
        [printable(cell) if isinstance(cell, str) else round(cell, 2) for cell in row]
        for row in table.rows
    )
    save_table(Path(path), table.columns, rows)


def _interval(estimate: Estimate) -> str:
    def number(value: float) -> str:
        return f"{round(value, 1) + 0:.1f}".replace("-", "−")

    if math.isinf(estimate.low):
        return number(estimate.value)
    return f"{number(estimate.value)} ({number(estimate.low)} to {number(estimate.high)})"


def _mean_score(results: list[Result]) -> float:
    return fmean(result.score.total for result in results)


def _habits(results: list[Result]) -> str:
    counts = Counter(sighting.habit.value for r in results for sighting in r.score.habits)
    return ", ".join(habit + f" ×{n}" * (n > 1) for habit, n in counts.most_common())


def _yes(holds: bool) -> str:
    return "yes" if holds else "no"
