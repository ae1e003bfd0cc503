"""The debrief of a finished attempt, and its words, for the window, the terminal and the PDF."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..case import Log
from ..exchange.report import Line, Section
from ..progress import Progress, no_progress
from ..reasoning.model import Key
from ..reasoning.wording import NOT_A_DEVICE, listing, percent
from .replay import Frame, replay
from .rubric import HARM, SOUND, Score, amount, score_trace
from .trace import Trace
from .typed import step_label

MOST_PLOTTED = 6
_NO_HABIT = "No sign of premature closure, anchoring, ignoring base rates or redundant tests."


@dataclass(frozen=True, eq=False)
class Debrief:
    trace: Trace
    score: Score
    frames: tuple[Frame, ...]
    learner: str

    @property
    def title(self) -> str:
        return self.trace.play.start.title

    @property
    def verdict(self) -> str:
        """The outcome and the reasoning, which are judged apart."""
        trace, sound = self.trace, self.score.support >= SOUND
        chance = percent(trace.chance(trace.committed.key, trace.end))
        if sound and (risks := trace.needlessly_open):
            outcome = "Right, but" if trace.right else "Not the patient's diagnosis, and"
            return f"{outcome} you had not excluded {listing(map(trace.label, risks), 3)}."
        if trace.right and sound:
            return "Right, and well supported by what you knew."
        if trace.right:
            return f"Right, but not well supported: on what you knew it had {chance}."
        if sound:
            return (
                f"Not the patient's diagnosis, but a sound one: on what you knew it had {chance}."
            )
        return f"Not the patient's diagnosis, and on what you knew it had only {chance}."

    @property
    def plotted(self) -> dict[Key, str]:
        """The answer, the commitment, and the diagnoses that either side rated highest."""
        trace, keys = self.trace, self.trace.model.position

        def peak(key: Key) -> float:
            return max(max(f.network[key], f.learner.get(key, 0) / 100) for f in self.frames)

        first = (trace.brief.answer.diagnosis, trace.committed.key)
        ranked = list(dict.fromkeys((*first, *sorted(keys, key=peak, reverse=True))))
        return {key: trace.label(key) for key in ranked[:MOST_PLOTTED]}

    def side_by_side(self, frame: Frame) -> list[tuple[str, int | None, float]]:
        """All that the learner listed and the network's leaders: a label, and both figures."""
        ranked = sorted(frame.network, key=frame.network.__getitem__, reverse=True)
        shown = {*ranked[:MOST_PLOTTED], *frame.learner, self.trace.brief.answer.diagnosis}
        keys = (key for key in ranked if key in shown)
        return [(self.trace.label(k), frame.learner.get(k), frame.network[k]) for k in keys]

    def summary(self) -> list[Section]:
        trace, score = self.trace, self.score
        start, scenario = trace.play.start, trace.brief.scenario
        who = f"{self.learner} · support {start.support} · score {score.total:.0f} of 100"
        habits = [Line(sighting.habit.value, sighting.evidence) for sighting in score.habits]
        sections = [
            Section(f"Debrief: {self.title}", (Line(who), *_outcome(self))),
            Section("Harmful steps", tuple(_harms(score)), urgent=True),
            Section("Can't-miss diagnoses left open", tuple(_open(trace)), urgent=True),
            Section("Habits of reasoning", tuple(habits) or (Line(_NO_HABIT),)),
            Section("Required steps", tuple(_duties(score))),
            Section("Teaching points", tuple(map(Line, scenario.teaching_points))),
            Section("Score", tuple(_parts(score))),
            Section("How HDSB worked up the same patient", tuple(_par(trace))),
        ]
        return [section for section in sections if section.lines]

    def sections(self) -> list[Section]:
        """The summary, then every step, then what the figures rest on."""
        steps = tuple(
            Line(
                f"{number}. {heading(frame)}",
                tuple(filter(None, (frame.detail, *appraisal(frame)))),
            )
            for number, frame in enumerate(self.frames, 1)
        )
        trace = self.trace
        basis = (
            f"Scenario by: {trace.brief.scenario.author or 'not stated'}.",
            f"Probabilities and values come from the network {trace.log.network.title}. A step's "
            "value is how much it could be expected to tell about the differential, for its cost. "
            "HDSB also weighs safety, so it does not always suggest the best value.",
            NOT_A_DEVICE,
        )
        return [*self.summary(), Section("Steps", steps), Section("Basis", tuple(map(Line, basis)))]


def debrief(log: Log, progress: Progress = no_progress, learner: str | None = None) -> Debrief:
    """`learner` is shown in place of the learner's own name."""
    trace = Trace(log)
    score = score_trace(trace)
    return Debrief(
        trace, score, replay(trace, score, progress), learner or trace.play.start.learner
    )


def heading(frame: Frame) -> str:
    return f"Minute {frame.minute:g}: {frame.title}" + (f" ({frame.verdict})" * bool(frame.verdict))


def share_text(share: float) -> str:
    if share >= 0.9995:
        return "best"
    return "<1%" if share < 0.01 else f"{min(share, 0.99):.0%}"


def appraisal(frame: Frame) -> list[str]:
    """What the step was worth against the best then, and what HDSB would have done."""
    choice = frame.choice
    if choice is None:
        return []
    if choice.own is None:
        worth = "A repeat, to which the network gives no value."
    elif choice.best is None or choice.share is None:
        worth = "No step could tell anything more by then."
    elif share_text(choice.share) == "best":
        worth = f"For its cost of {choice.own.cost:g}, no step was likely to tell more."
    else:
        worth = (
            f"Cost for cost, it was likely to tell {share_text(choice.share)} as much as the best "
            f"step then, {choice.best.label} (cost {choice.best.cost:g}, against "
            f"{choice.own.cost:g} for yours)."
        )
    if choice.followed:
        return [worth, "HDSB would have suggested it too."]
    if step := choice.suggested:
        return [worth, f"HDSB would have suggested: {step.label}. {step.why}."]
    return [worth, "HDSB would have suggested no further step."]


def _outcome(debriefed: Debrief) -> Iterator[Line]:
    trace = debriefed.trace
    answer, committed = trace.brief.answer, trace.committed
    had = f"The patient had {trace.label(answer.diagnosis)}"
    if answer.also:
        had += f", and also {listing(map(trace.label, answer.also))}"
    if later := answer.accepted(trace.minutes)[1:]:
        had += f", and developed {listing(map(trace.label, later))}"
    yield Line(f"{had}. You committed to {trace.label(committed.key)}, at {committed.percent}%.")
    yield Line(debriefed.verdict)
    par = trace.par
    spent = ((trace.log.state.cost, trace.minutes), (par.cost, par.minutes))
    own, policy = (f"cost {cost:g} and took {amount(time, 'minute')}" for cost, time in spent)
    yield Line(f"Your work-up {own}. Following HDSB's suggestions {policy}.")


def _harms(score: Score) -> Iterator[Line]:
    for mark, minute in score.harms.items():
        yield Line(f"{mark.label}, at minute {minute:g}", (mark.why,) if mark.why else ())


def _open(trace: Trace) -> Iterator[Line]:
    for key, chance in trace.left_open.items():
        limit = 100 * trace.model.limits[trace.model.position[key]]
        excused = " HDSB left it open too." if key in trace.par.left_open else ""
        yield Line(
            f"{trace.label(key)}: {percent(chance)}, excluded only under {limit:g}%.{excused}"
        )


def _duties(score: Score) -> Iterator[Line]:
    for duty in score.duties:
        mark = duty.mark
        yield Line(f"{mark.label}{mark.window}: {duty.outcome}", (mark.why,) if mark.why else ())


def _parts(score: Score) -> Iterator[Line]:
    for part in score.parts:
        yield Line(f"{part.name}: {part.earned:.1f} of {part.available}", (part.why,))
    available = sum(part.available for part in score.parts)
    if available != 100:
        yield Line(f"No required step fell due, so these {available} points are scaled to 100.")
    if score.harms:
        yield Line(f"Harmful steps: {HARM} off for each, from {score.before_harm:.1f}.")


def _par(trace: Trace) -> Iterator[Line]:
    par = trace.par
    steps = ", ".join(step_label(trace.log.network, nodes) for nodes in par.steps)
    yield Line(
        f"It ended with {trace.label(par.diagnosis)} at {percent(par.probability)}.",
        (f"Its steps: {steps or 'none'}.",),
    )
