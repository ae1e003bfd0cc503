"""A case: an append-only list of events, and the actions that add to it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Protocol
from uuid import uuid4

from ..errors import BadValueError, CaseError
from ..inquiry.situation import Pace, Terms
from ..network import Network
from ..network.names import fold
from ..reasoning.model import model_of
from . import events as ev
from .assessment import Assessment
from .log import Log
from .orders import Order
from .policies import chosen
from .state import State
from .times import CLOCK_SLACK
from .validity import check_fit

#: Text made of these words alone names no treatment: "room air at rest", "arrival", "the left".
_NO_TREATMENT = re.compile(
    r"((on|at|the|room|air|r/?a|none|no|nil|nothing|no oxygen|no treatment|rest|arrival|admission"
    r"|presentation|examination|exam|repeat|recheck|monitor|ecg|left|right|both|arms?|sides?"
    r"|standing|sitting|lying|exertion)([ ,.]+|$))*"
)
_EARLIEST = timedelta(days=365)
_JUDGEMENTS = (ev.Diagnosed, ev.RiskClosed, ev.AlertsAcknowledged)


class Journal(Protocol):
    """Where a case is kept."""

    def commit(self, log: Log, change: Callable[[Log], Log]) -> Log:
        """Bring `log` up to date, apply `change`, and save the result whole or not at all."""


def wall_clock() -> datetime:
    return datetime.now(UTC)


class Case:
    """Every action either happens whole or raises an `HdsbError` and leaves the case as it was.

    A patient case runs on the wall clock. A simulation's time stands still until it is advanced.
    """

    def __init__(
        self,
        network: Network,
        *,
        kind: ev.Kind = ev.Kind.PATIENT,
        seed: int = 0,
        clock: Callable[[], datetime] = wall_clock,
    ) -> None:
        if not 0 <= seed <= ev.MAX_SEED:
            raise BadValueError(f"A seed is a whole number from 0 to {ev.MAX_SEED}.")
        if kind not in tuple(ev.Kind):
            raise BadValueError(f"A case's kind is one of {', '.join(ev.Kind)}.")
        self.log = Log.start(network, ev.Header(uuid4().hex, ev.Kind(kind), clock(), seed))
        #: Who is making the entries, such as their initials.
        self.user = ""
        self.journal: Journal | None = None
        self._clock = clock
        self._simulated_time = self.log.header.opened_at

    @classmethod
    def resume(cls, log: Log, clock: Callable[[], datetime] = wall_clock) -> Case:
        case = cls(log.network, clock=clock)
        case.log, case._simulated_time = log, log.last_at
        return case

    @property
    def id(self) -> str:
        return self.log.header.id

    @property
    def network(self) -> Network:
        return self.log.network

    @property
    def state(self) -> State:
        return self.log.state

    @property
    def is_simulation(self) -> bool:
        return self.log.header.kind is ev.Kind.SIMULATION

    @property
    def now(self) -> datetime:
        """The case's time. It never runs backwards, even if the computer's clock is set back."""
        return max(self._simulated_time if self.is_simulation else self._clock(), self.log.last_at)

    def advance_to(self, time: datetime) -> None:
        """Move a simulation's time on. A patient case has no time but the wall clock's."""
        self._simulated_time = max(self._simulated_time, time)

    def assess(self) -> Assessment:
        return Assessment(self.log, self.now)

    def reading(
        self, node: str, value: object, *, taken_at: datetime | None = None, treatment: str = ""
    ) -> ev.Reading:
        """A checked reading from a state's name, a number, text with a unit, or None for unknown.

        A time with no zone is local.
        """
        found, now = self.network.nodes[node], self.now
        state, number = (None, None) if value is None else found.read(value)
        taken_at = taken_at or now
        if taken_at.date() < (self.log.header.opened_at - _EARLIEST).date():
            raise BadValueError(f"{found.label}: the time it was taken is over a year ago.")
        if taken_at.year > now.year + 1 or taken_at.astimezone(UTC) > now + CLOCK_SLACK:
            raise BadValueError(f"{found.label}: the time it was taken is in the future.")
        taken_at = taken_at.astimezone(UTC)
        treatment = "" if _NO_TREATMENT.fullmatch(fold(treatment)) else treatment.strip()
        return ev.Reading(found.id, state, min(taken_at, now), number, treatment)

    def observe(
        self, node: str, value: object, *, taken_at: datetime | None = None, treatment: str = ""
    ) -> None:
        """Enter or revise a finding. Raises `ImpossibleFindingsError` if it cannot hold."""
        reading = self.reading(node, value, taken_at=taken_at, treatment=treatment)
        self.record(ev.Observed((reading,)), possible_only=True)

    def retract(self, node: str) -> None:
        """Withdraw every value of a node."""
        self.record(ev.Retracted(self.network.nodes[node].id))

    def set_aside(self, node: str, aside: bool = True) -> None:
        """Keep a finding on record but out of the reasoning, or bring it back."""
        self.record(ev.SetAside(self.network.nodes[node].id, aside))

    def note(self, text: str, *, finding: bool = False) -> None:
        """Keep free text, or with `finding` an abnormal finding that the network does not know."""
        self.record(ev.Noted(text.strip(), finding))

    def diagnose(self, diagnosis: str, state: str | None = None) -> None:
        """Record the clinician's judgement. It is not evidence."""
        self.record(ev.Diagnosed(*self.network.diagnosis(diagnosis, state).key))

    def close_risk(self, diagnosis: str, state: str | None = None, *, reason: str) -> None:
        key = self.network.diagnosis(diagnosis, state).key
        self.record(ev.RiskClosed(*key, reason.strip()))

    def withdraw(self, diagnosis: str, state: str | None = None) -> None:
        """Take back a diagnosis, or the closing of a risk."""
        self.record(ev.JudgementWithdrawn(*self.network.diagnosis(diagnosis, state).key))

    def acknowledge_alerts(self) -> None:
        self.record(ev.AlertsAcknowledged())

    def acknowledge_outside(self, findings: Iterable[str]) -> None:
        """Say that these lines of an assessment's `look_outside` have been seen."""
        self.record(ev.OutsideAcknowledged(tuple(findings)))

    def order(self, test: str, priority: ev.Priority = ev.Priority.ROUTINE) -> Order:
        """Record an order for a test, or for the whole panel that holds it. Nothing is sent."""
        node, terms = self.network.nodes[test], self.state.terms
        if priority not in tuple(ev.Priority):
            raise BadValueError(f"A priority is one of {', '.join(ev.Priority)}.")
        nodes = self.network.ordered_with(node.id)
        self.record(
            ev.Ordered(nodes, ev.Priority(priority), terms.cost(node), terms.turnaround(node))
        )
        return self.state.orders[len(self.log.entries)]

    def enter_result(
        self,
        order: int,
        values: Mapping[str, object],
        *,
        taken_at: datetime | None = None,
        treatment: str = "",
    ) -> None:
        """Enter some or all of an order's results. They are kept even if they cannot hold."""
        if not values:
            raise BadValueError("Enter at least one result.")
        readings = (
            self.reading(*pair, taken_at=taken_at, treatment=treatment) for pair in values.items()
        )
        self.record(ev.Observed(tuple(readings), order))

    def cancel(self, order: int) -> None:
        self.record(ev.Cancelled(order))

    def identify(self, name: str, record: str) -> None:
        self.record(ev.Identified(name.strip(), record.strip()))

    def use_terms(self, terms: Terms) -> None:
        """Apply a site's costs, turnarounds, available tests and red flags from now on."""
        # A scenario has its own terms, so that a whole class plays under the same.
        if terms != self.state.terms and not (self.state.closed or self.state.play):
            self.record(ev.TermsSet(terms))

    def set_pace(self, pace: Pace | str) -> None:
        """How far the next steps go: quick, standard or thorough."""
        if fold(pace) not in tuple(Pace):
            raise BadValueError(f"A pace is one of {', '.join(Pace)}.")
        if fold(pace) != self.state.pace:
            self.record(ev.PaceSet(Pace(fold(pace))))

    def use_policy(self, file: str | Path | None) -> None:
        """Take the next steps from a trained policy's file, or with None from the bundled one."""
        keep = self.journal is not None
        event = ev.PolicySet() if file is None else chosen(Path(file), self.network, keep=keep)
        if event != self.state.policy:
            self.record(event)

    def undo(self) -> None:
        if not self.log.undoable:
            raise CaseError("There is nothing to undo.")
        self.record(ev.Undone(self.log.undoable[-1]))

    def redo(self) -> None:
        if not self.log.redoable:
            raise CaseError("There is nothing to redo.")
        self.record(ev.Redone(self.log.redoable[-1]))

    def record(self, event: ev.Event, *, possible_only: bool = False) -> None:
        """Add an event by `user`, now. Unless `possible_only`, no inference is done."""

        seen = self.state.evidence

        def change(log: Log) -> Log:
            if isinstance(event, _JUDGEMENTS) and log.state.evidence is not seen:
                raise CaseError("New findings have just come in. Check them, and try again.")
            log = _with(log, self.now, self.user, event)
            if possible_only:
                model_of(log.network).beliefs(log.state.evidence.findings)
            return log

        self._commit(change)

    def record_reports(self, basis: Log, reports: Sequence[tuple[datetime, str, ev.Event]]) -> bool:
        """Add agents' events, each with its time and author, unless the case has left `basis`."""
        taken = False

        def change(log: Log) -> Log:
            nonlocal taken
            taken = log.header.id == basis.header.id and len(log.entries) == len(basis.entries)
            for report in reports if taken else ():
                log = _with(log, *report)
            return log

        self._commit(change)
        return taken

    def _commit(self, change: Callable[[Log], Log]) -> None:
        def caught_up(log: Log) -> Log:
            # What other programs have saved stands, even if this change is refused.
            self.log = log
            return change(log)

        self.log = self.journal.commit(self.log, caught_up) if self.journal else change(self.log)


def _with(log: Log, at: datetime, by: str, event: ev.Event) -> Log:
    extended = log.extended([ev.Entry(len(log.entries) + 1, max(at, log.last_at), by, event)])
    check_fit(log.state, event)
    return extended
