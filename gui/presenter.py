"""From the case on screen to the one value that every view draws."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from PySide6.QtCore import QObject, QTimer, Signal

from hdsb import Assessment, Case, HdsbError
from hdsb.case import Log
from hdsb.inquiry.step import Step
from hdsb.reasoning.differential import Candidate
from hdsb.reasoning.explanation import Explanation

from .desk import Desk
from .worker import Worker

#: Figures that a newer event has overtaken stay on screen no longer than this.
_PATIENCE_MS = 200
_KEEPS_FOR = timedelta(minutes=1)
_ADVISING = (
    "findings",
    "orders",
    "queues",
    "confirmed",
    "closed_risks",
    "terms",
    "pace",
    "policy",
)
_DRAWN = (
    "hypotheses",
    "revision",
    "outside",
    "conflicts",
    "alerts",
    "reopened",
    "next_steps",
    "policy_note",
)


@dataclass(frozen=True, eq=False)
class Shown:
    """`now` has all that the views read already worked out. It is None while awaited or failed."""

    log: Log
    at: datetime
    now: Assessment | None = None
    error: HdsbError | None = None
    explained: tuple[Candidate, Explanation] | None = None
    #: The node marked red, and which of its diagnoses if it has several.
    selected: tuple[str, str | None] | None = None
    #: What Recommend Test answered, or the suggestion that the user picked.
    chosen: Step | None = None

    @property
    def figures(self) -> Assessment | None:
        """The assessment, if its percentages may be shown."""
        return self.now if self.now and self.now.has_complaint else None

    @property
    def steps(self) -> tuple[Step, ...]:
        steps = self.now.next_steps if self.now else ()
        if self.now and self.log.state.play:
            from hdsb.teaching.attempt import suggestions

            steps = tuple(suggestions(self.now))
        if self.chosen is None or self.chosen in steps:
            return steps
        return (self.chosen, *(step for step in steps if step.node != self.chosen.node))

    @property
    def step(self) -> Step | None:
        """The step marked orange."""
        return self.chosen or next(iter(self.steps), None)

    @property
    def absence(self) -> str:
        """Why there are no figures."""
        if self.error:
            return "No figures can be given."
        return "Enter the presenting complaint." if self.now else "Working…"


class Presenter(QObject):
    #: Carries a `Shown`.
    changed = Signal(object)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.shown: Shown | None = None
        self.worker = Worker("assessments", self)
        self._desk = desk
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._withhold)
        self._asked_at = datetime.min
        desk.switched.connect(self._switched)
        desk.case_changed.connect(self._case_changed)
        desk.ticked.connect(self._ticked)

    def stop(self) -> None:
        self._patience.stop()
        self.worker.stop()

    def select(self, node: str, state: str | None = None) -> None:
        if self.shown and self.shown.selected != (node, state):
            self._show(replace(self.shown, selected=(node, state)))
            self._assess()

    def choose(self, step: Step | None) -> None:
        if self.shown:
            self._show(replace(self.shown, chosen=step))

    def recommend(self, node: str, state: str | None = None) -> None:
        """The paper's Recommend Test."""
        case = self._desk.current
        if case is None or not case.state.supported:
            return
        log, at = case.log, case.now

        def answered(step: Step | None) -> None:
            if step is None:
                label = log.network.nodes[node].label
                self._desk.informed.emit(
                    f"No further test would add to what is known or awaited about {label}."
                )
            self.choose(step)

        self.select(node, state)
        self.worker.ask(
            "recommend",
            lambda: Assessment(log, at).recommend(node, state),
            answered,
            self._desk.report,
        )

    def _switched(self) -> None:
        self.shown = None
        for channel in ("assess", "recommend"):
            self.worker.drop(channel)
        self._withhold()
        self._assess()

    def _case_changed(self, case: Case) -> None:
        if case is self._desk.current:
            self.worker.drop("recommend")
            self._assess()
            if case.state.supported and not self._patience.isActive():
                self._patience.start()

    def _ticked(self) -> None:
        case = self._desk.current
        # Values go stale and queues drain with no event to say so.
        if case and self.worker.idle and case.now - self._asked_at >= _KEEPS_FOR:
            self._assess()

    def _assess(self) -> None:
        case, shown = self._desk.current, self.shown
        if case is None or shown is None:
            return
        log, at, selected = case.log, case.now, shown.selected
        if not log.state.supported:
            # What is never worked out cannot reach a view, a tooltip or a screen reader.
            self._asked_at = at
            self._withhold()
            return
        fresh = shown.log is log and at - shown.at < _KEEPS_FOR
        kept = shown.now if fresh else None
        self._asked_at = kept.at if kept else at
        self.worker.ask(
            "assess",
            lambda: _prepare(kept or Assessment(log, at), selected),
            self._assessed,
            lambda error: self._assessed(Shown(log, at, error=error)),
        )

    def _assessed(self, new: Shown) -> None:
        self._patience.stop()
        if old := self.shown:
            before, after = old.log.state, new.log.state
            same = all(getattr(before, p) is getattr(after, p) for p in _ADVISING)
            self._show(replace(new, selected=old.selected, chosen=old.chosen if same else None))

    def _withhold(self) -> None:
        """Show the record as it stands, with no figures."""
        if case := self._desk.current:
            self._show(
                Shown(case.log, case.now, selected=self.shown.selected if self.shown else None)
            )

    def _show(self, shown: Shown) -> None:
        self.shown = shown
        self.changed.emit(shown)


def _prepare(now: Assessment, selected: tuple[str, str | None] | None) -> Shown:
    """Runs on the worker, so that the views find everything ready."""
    for part in _DRAWN:
        getattr(now, part)
    if not (now.has_complaint and now.differential):
        return Shown(now.log, now.at, now)
    node, state = selected or ("", None)
    wanted = (c for c in now.differential if c.node == node and state in (None, c.state))
    focus = next(wanted, now.differential[0])
    return Shown(now.log, now.at, now, explained=(focus, now.explain(*focus.key)))
