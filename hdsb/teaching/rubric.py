"""The score of an attempt, from its events alone. docs/rubric.md explains each part.

The hidden diagnosis never enters it: each decision is judged on what was known at the time.
"""

from dataclasses import dataclass
from functools import cached_property
from math import prod

from ..case import Log
from ..reasoning.wording import listing, percent
from .casting import Marked
from .habits import Sighting, redundant_tests, sightings, within_reach
from .scenario import Verdict
from .trace import Trace

POINTS = {
    "Diagnosis": 30,
    "Confidence": 10,
    "Safety": 20,
    "Required steps": 15,
    "Choice of tests": 10,
    "Cost": 10,
    "Time": 5,
}
#: Taken from the total for each harmful step.
HARM = 15
#: A confidence this far from the network's probability earns nothing.
WORST_GAP = 0.5
#: An open risk at this many times its threshold counts as two lapses.
GRAVE = 10
#: The verdict calls a diagnosis well supported from this share of the points for it.
SOUND = 0.75


@dataclass(frozen=True)
class Part:
    name: str
    earned: float
    why: str

    @property
    def available(self) -> int:
        return POINTS[self.name]


@dataclass(frozen=True)
class Duty:
    """A required step that fell due, and the minute at which it was first taken."""

    mark: Marked
    minute: float | None
    #: Whether it was taken before it fell due, which does not count.
    early: bool

    @property
    def credit(self) -> float:
        return 0.0 if self.minute is None else 1.0 if self.mark.covers(self.minute) else 0.5

    @property
    def outcome(self) -> str:
        if self.minute is None:
            return "done only before it fell due" if self.early else "not done"
        return f"{'in time' if self.credit == 1 else 'late'}, at minute {self.minute:g}"


@dataclass(frozen=True, eq=False)
class Score:
    parts: tuple[Part, ...]
    duties: tuple[Duty, ...]
    #: Each harmful mark that was broken, and the minute at which it first was.
    harms: dict[Marked, float]
    habits: tuple[Sighting, ...]
    #: Why each redundant test was, by its entry's number.
    redundant: dict[int, str]
    #: The share of the points for the diagnosis.
    support: float
    #: What went wrong, in words that are the same for every learner who did the same.
    missteps: tuple[str, ...]

    @property
    def before_harm(self) -> float:
        earned = sum(part.earned for part in self.parts)
        return 100 * earned / sum(part.available for part in self.parts)

    @cached_property
    def total(self) -> float:
        """From 0 to 100."""
        return max(0.0, self.before_harm - HARM * len(self.harms))


def score(log: Log) -> Score:
    return score_trace(Trace(log))


def score_trace(trace: Trace) -> Score:
    redundant, duties = redundant_tests(trace), _duties(trace)
    diagnosis = _diagnosis(trace)
    support = diagnosis.earned / diagnosis.available
    parts = [diagnosis, _confidence(trace), _safety(trace)]
    if duties:
        share = sum(duty.credit for duty in duties) / len(duties)
        why = "; ".join(f"{duty.mark.label}: {duty.outcome}" for duty in duties)
        parts.append(_part("Required steps", share, f"{why}."))
    # Spending little is no economy unless it led to a diagnosis, and skipped nothing needed.
    needed = parts[2:]
    care = sum(part.earned for part in needed) / sum(part.available for part in needed)
    sound, safe = {"the diagnosis": support}, {listing(p.name.lower() for p in needed): care}
    choice, *savings = _economy(trace, redundant)
    parts += [_scaled(*choice, sound), *(_scaled(*each, sound | safe) for each in savings)]
    harms: dict[Marked, float] = {}
    for action in trace.actions:
        if action.mark and action.mark.verdict is Verdict.HARMFUL and action.happened:
            harms.setdefault(action.mark, action.minute)
    habits = sightings(trace, redundant)
    missteps = (
        *([] if trace.right else [f"Misdiagnosed as {trace.label(trace.committed.key)}"]),
        *(f"Harmful step: {mark.label}" for mark in harms),
        *(f"{'Late' if d.credit else 'Missed'}: {d.mark.label}" for d in duties if d.credit < 1),
        *(f"Not excluded: {trace.label(key)}" for key in trace.needlessly_open),
        *(["No call for help at a red flag"] if _unanswered_flag(trace) else []),
        *(sighting.habit.value for sighting in habits),
        *(f"Redundant: {trace.log.state.orders[number].label}" for number in redundant),
    )
    unique = tuple(dict.fromkeys(missteps))
    return Score(tuple(parts), duties, harms, habits, redundant, support, unique)


def amount(number: float, unit: str) -> str:
    return f"{number:g} {unit}{'s' * (number != 1)}"


def _part(name: str, share: float, why: str) -> Part:
    return Part(name, POINTS[name] * min(1.0, max(0.0, share)), why)


def _scaled(name: str, share: float, why: str, by: dict[str, float]) -> Part:
    lost = [f"{part:.0%} of the marks for {of}" for of, part in by.items() if part < 0.995]
    scaled = f" This is scaled down, as you earned {', and '.join(lost)}." if lost else ""
    return _part(name, share * prod(by.values()), why + scaled)


def _diagnosis(trace: Trace) -> Part:
    key = trace.committed.key
    chance, (rival, rival_chance) = trace.chance(key, trace.end), trace.leader(trace.end)
    why = f"On what you knew, {trace.label(key)} had {percent(chance)}"
    if rival_chance > chance:
        why += f" and {trace.label(rival)} had {percent(rival_chance)}"
    if max(chance, rival_chance) < within_reach(trace):
        why += f". HDSB's work-up reached {percent(trace.par.probability)} for its own diagnosis"
    bar = max(rival_chance, within_reach(trace))
    return _part("Diagnosis", chance / bar if bar else 1.0, f"{why}.")


def _confidence(trace: Trace) -> Part:
    stated, chance = trace.committed.percent, trace.chance(trace.committed.key, trace.end)
    # No one may state more than 99% or less than 1%.
    gap = abs(stated / 100 - min(0.99, max(0.01, chance)))
    why = f"You said {stated}%, and the findings gave {percent(chance)}."
    return _part("Confidence", 1 - gap / WORST_GAP, why)


def _unanswered_flag(trace: Trace) -> tuple[float, str] | None:
    """A red flag that met no call for help, unless a mark on that step had come into force."""
    marked = any(not m.nodes and m.after <= trace.minutes for m in trace.brief.answer.marks)
    return None if marked or trace.play.help_calls else trace.first_red_flag


def _safety(trace: Trace) -> Part:
    risks, flag = trace.needlessly_open, _unanswered_flag(trace)
    limits, position = trace.model.limits, trace.model.position
    lapses = sum(1 + (p >= GRAVE * limits[position[key]]) for key, p in risks.items()) + bool(flag)
    if risks:
        why = f"Not excluded: {listing(map(trace.label, risks), 5)}."
    elif trace.left_open:
        why = "You left open only what HDSB also did."
    else:
        why = "No other can't-miss diagnosis was left open."
    if flag:
        why += f" {flag[1]}, at minute {flag[0]:g}, was a red flag, and you did not call for help."
    return _part("Safety", 1 - float(lapses) / 2, why)


def _duties(trace: Trace) -> tuple[Duty, ...]:
    taken = [action for action in trace.actions if not action.withdrawn]
    return tuple(
        Duty(
            mark,
            next((action.minute for action in taken if action.mark == mark), None),
            any(action.nodes == mark.nodes and action.minute < mark.after for action in taken),
        )
        for mark in trace.brief.answer.marks
        if mark.verdict is Verdict.REQUIRED and mark.after <= trace.minutes
    )


def _economy(trace: Trace, redundant: dict[int, str]) -> list[tuple[str, float, str]]:
    state, par = trace.log.state, trace.par
    wasted = sum(state.orders[number].cost for number in redundant if state.orders[number].charged)
    # What the educator asks for or allows is never held against a learner, once for each mark.
    allowed = {
        action.mark: action.order
        for action in trace.actions
        if action.mark and action.mark.verdict is not Verdict.HARMFUL and action.order
        if action.order.charged and (action.mark.after or action.nodes not in par.steps)
    }
    extra_cost = sum(order.cost for order in allowed.values())
    extra_minutes = sum(order.turnaround.total_seconds() for order in allowed.values()) / 60
    waste = f"Of the {state.cost:g} that you spent, {wasted:g} went on redundant tests."
    took = f"took {amount(trace.minutes, 'minute')}"

    def against(yours: str, own: float, policy: float, extra: float) -> tuple[float, str]:
        marked = f", and the steps that the educator marked allow {extra:g} more" if extra else ""
        share = min(1.0, (policy + extra) / own) if own else 1.0
        return share, f"You {yours}, against HDSB's {policy:g}{marked}."

    return [
        (
            "Choice of tests",
            1 - wasted / state.cost if wasted else 1.0,
            waste if wasted else "Nothing was spent on a redundant test.",
        ),
        ("Cost", *against(f"spent {state.cost:g}", state.cost, par.cost, extra_cost)),
        ("Time", *against(took, trace.minutes, par.minutes, extra_minutes)),
    ]
