"""The state of a case: its events folded, with no inference."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property, reduce

from ..errors import ImpossibleFindingsError
from ..inquiry.situation import Pace, Terms
from ..network import Network, Node
from ..network.names import fold
from ..reasoning.model import Key, Model, Outlook
from ..reasoning.red_flags import RedFlag
from . import events as ev
from .findings import Finding
from .orders import Order, Status
from .play import Play


def who(name: str, record: str) -> str:
    """How a case is named wherever it is shown."""
    return " · ".join(filter(None, (name, record and f"record {record}"))) or "No name"


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the network is told, and the red flags, as one entry left them."""

    findings: Mapping[str, str] = field(default_factory=dict)
    flags: tuple[RedFlag, ...] = ()
    entry: ev.Entry | None = None
    previous: Evidence | None = field(default=None, repr=False)
    _outlooks: dict[Model, Outlook | None] = field(default_factory=dict, init=False, repr=False)

    def outlook(self, model: Model) -> Outlook | None:
        """None if the findings cannot hold together. Kept, since the watch reads every one."""
        if model not in self._outlooks:
            try:
                self._outlooks[model] = model.outlook(self.findings)
            except ImpossibleFindingsError:
                self._outlooks[model] = None
        return self._outlooks[model]

    def back_to(self, start: Evidence | None = None) -> Iterator[Evidence]:
        """This and each before it, as far as and including `start`."""
        evidence: Evidence | None = self
        while evidence is not None:
            yield evidence
            evidence = None if evidence is start else evidence.previous


@dataclass(frozen=True, eq=False)
class Judgement:
    """A confirmed diagnosis or a closed risk, with what was known when it was made."""

    entry: ev.Entry
    made_on: Evidence
    #: What was known when the clinician last acknowledged the alerts.
    seen_on: Evidence
    reason: str = ""


@dataclass(frozen=True, eq=False)
class State:
    network: Network
    name: str = ""
    record: str = ""
    closed: bool = False
    findings: Mapping[str, Finding] = field(default_factory=dict)
    evidence: Evidence = field(default_factory=Evidence)
    notes: tuple[ev.Entry, ...] = ()
    acknowledged: frozenset[str] = frozenset()
    confirmed: Mapping[Key, Judgement] = field(default_factory=dict)
    closed_risks: Mapping[Key, Judgement] = field(default_factory=dict)
    orders: Mapping[int, Order] = field(default_factory=dict)
    terms: Terms = field(default_factory=Terms)
    pace: Pace = Pace.STANDARD
    policy: ev.PolicySet = field(default_factory=ev.PolicySet)
    queues: ev.QueuesChanged = field(default_factory=ev.QueuesChanged)
    #: None unless the case is a learner's attempt at a scenario.
    play: Play | None = None

    @property
    def supported(self) -> bool:
        """Whether probabilities, warnings and suggestions may be shown."""
        return self.play is None or self.play.start.support is ev.Support.FULL

    @cached_property
    def pending(self) -> tuple[Order, ...]:
        return tuple(order for order in self.orders.values() if order.pending)

    @property
    def who(self) -> str:
        return who(self.name, self.record)

    @property
    def age_and_sex(self) -> str:
        """Such as "67 years, Male", as far as the network has these nodes and they are known."""
        words = []
        for finding in self.findings.values():
            node, reading = finding.node, finding.counted
            if fold(node.id) in ("age", "sex") and reading and finding.state:
                number = (
                    node.measure and reading.value is not None and node.measure.show(reading.value)
                )
                words.append((fold(node.id), number or node.state_label(finding.state)))
        return ", ".join(word for _, word in sorted(words))

    @property
    def cost(self) -> float:
        hints = self.play.hint_cost if self.play else 0
        return sum(order.cost for order in self.orders.values() if order.charged) + hints

    @property
    def outside_scope(self) -> tuple[str, ...]:
        """In words, the findings that show the network is not meant for this patient."""
        found = (
            (self.network.nodes[node], state) for node, state in self.evidence.findings.items()
        )
        return tuple(node.describe(state) for node, state in found if state in node.outside_scope)

    def can_order(self, node: Node) -> bool:
        """A scenario's terms only keep a step from being suggested: a learner may take any."""
        return node.observable if self.play else self.terms.offers(node)

    def texts(self, *, findings: bool) -> list[str]:
        """The findings that the network does not know, or else the plain notes."""
        notes = (entry.event for entry in self.notes)
        return [
            note.text for note in notes if isinstance(note, ev.Noted) and note.finding == findings
        ]

    def after(self, entry: ev.Entry) -> State:
        """The state once `entry` has happened. One about an undone order does nothing."""
        match entry.event:
            case ev.Observed(readings, order, notes):
                noted = (ev.Entry(entry.number, entry.at, entry.by, note) for note in notes)
                state = reduce(State.after, noted, self)
                return state._with_readings(entry, readings, order)
            case ev.SimulatedResult(order, readings) if self._is_pending(order):
                return self._with_readings(entry, readings, order)
            case ev.Retracted(node):
                kept = {name: finding for name, finding in self.findings.items() if name != node}
                return self._with_findings(entry, kept, [node])
            case ev.SetAside(node, aside) if node in self.findings:
                changed = replace(self.findings[node], set_aside=aside)
                return self._with_findings(entry, {**self.findings, node: changed}, [node])
            case ev.Noted() as note:
                return self._with_note(entry, note)
            case ev.Diagnosed(node, state):
                # The states of one node exclude each other.
                others = {key: made for key, made in self.confirmed.items() if key[0] != node}
                made = Judgement(entry, self.evidence, self.evidence)
                cleared = self._without_judgement((node, state))
                return replace(cleared, confirmed={**others, (node, state): made})
            case ev.RiskClosed(node, state, reason):
                made = Judgement(entry, self.evidence, self.evidence, reason)
                cleared = self._without_judgement((node, state))
                return replace(cleared, closed_risks={**cleared.closed_risks, (node, state): made})
            case ev.JudgementWithdrawn(node, state):
                return self._without_judgement((node, state))
            case ev.OutsideAcknowledged(seen):
                return replace(self, acknowledged=self.acknowledged.union(seen))
            case ev.AlertsAcknowledged():
                confirmed, closed = (
                    {key: replace(made, seen_on=self.evidence) for key, made in judged.items()}
                    for judged in (self.confirmed, self.closed_risks)
                )
                return replace(self, confirmed=confirmed, closed_risks=closed)
            case ev.Ordered() as ordered:
                return self._with_order(self._new_order(entry, ordered))
            case ev.Started(order) if self._is_pending(order):
                started = replace(
                    self.orders[order], status=Status.IN_PROGRESS, started_at=entry.at
                )
                return self._with_order(started)
            case ev.Overdue(order) if self._is_pending(order):
                return self._with_order(replace(self.orders[order], overdue=True))
            case ev.Cancelled(order) if self._is_pending(order):
                return self._with_order(replace(self.orders[order], status=Status.CANCELLED))
            case ev.MarkedFailed(order) | ev.SimulatedFailure(order) if self._is_pending(order):
                return self._with_order(replace(self.orders[order], status=Status.FAILED))
            case ev.Identified(name, record):
                return replace(self, name=name, record=record)
            case ev.Closed(closed):
                return replace(self, closed=closed)
            case ev.TermsSet(terms):
                findings = {n: found.under(terms.rules) for n, found in self.findings.items()}
                return replace(self, terms=terms)._with_findings(entry, findings, findings)
            case ev.PaceSet(pace):
                return replace(self, pace=pace)
            case ev.PolicySet() as policy:
                return replace(self, policy=policy)
            case ev.QueuesChanged() as queues:
                return replace(self, queues=queues)
            case ev.Scripted() as start:
                return replace(self, name=start.title, terms=start.terms, play=Play(start))
            case event if self.play and isinstance(event, ev.PLAYED):
                return replace(self, play=self.play.after(event))._played(entry)
        return self

    def _played(self, entry: ev.Entry) -> State:
        if isinstance(entry.event, ev.Announced):
            # News is the result of no order, so it is filed under its own number.
            return self._with_readings(entry, entry.event.readings, entry.number)
        if isinstance(entry.event, ev.Committed):
            dropped = {o.id: replace(o, status=Status.CANCELLED) for o in self.pending}
            return replace(self, closed=True, orders={**self.orders, **dropped})
        return self

    def _with_note(self, entry: ev.Entry, note: ev.Noted) -> State:
        evidence = self.evidence
        kept = (flag for flag in evidence.flags if flag.node or flag.label not in note.ends)
        flags = tuple(dict.fromkeys((*kept, *(RedFlag(label, "") for label in note.raises))))
        if flags != evidence.flags:
            evidence = Evidence(evidence.findings, flags, entry, evidence)
        return replace(self, notes=(*self.notes, entry), evidence=evidence)

    def _is_pending(self, order: int) -> bool:
        return order in self.orders and self.orders[order].pending

    def _with_order(self, order: Order) -> State:
        return replace(self, orders={**self.orders, order.id: order})

    def _new_order(self, entry: ev.Entry, event: ev.Ordered) -> Order:
        node = self.network.nodes[event.nodes[0]]
        return Order(
            id=entry.number,
            label=node.panel or node.label,
            nodes=event.nodes,
            service=node.service,
            priority=event.priority,
            cost=event.cost,
            turnaround=timedelta(minutes=event.turnaround),
            placed_at=entry.at,
            placed_by=entry.by,
            awaited=event.nodes,
        )

    def _without_judgement(self, key: Key) -> State:
        confirmed, closed = (
            {other: made for other, made in judged.items() if other != key}
            for judged in (self.confirmed, self.closed_risks)
        )
        return replace(self, confirmed=confirmed, closed_risks=closed)

    def _with_readings(
        self, entry: ev.Entry, readings: Sequence[ev.Reading], for_order: int | None
    ) -> State:
        findings = dict(self.findings)
        for reading in readings:
            earlier = findings.get(reading.node) or Finding.empty(
                self.network.nodes[reading.node], self.terms.rules
            )
            findings[reading.node] = earlier.with_reading(reading)
        state = self._with_findings(entry, findings, [reading.node for reading in readings])
        for order in self.pending:
            # A value typed or imported while its order waits is that order's result, unless it
            # was taken before the minute in which the order was placed.
            placed = order.placed_at.replace(second=0, microsecond=0)
            came = {
                reading.node
                for reading in readings
                if order.id == for_order
                or (for_order is None and reading.state and reading.taken_at >= placed)
            }
            if not came.isdisjoint(order.awaited):
                awaited = tuple(node for node in order.awaited if node not in came)
                status = order.status if awaited else Status.RESULTED
                state = state._with_order(replace(order, awaited=awaited, status=status))
        return state

    def _with_findings(
        self, entry: ev.Entry, findings: Mapping[str, Finding], touched: Collection[str]
    ) -> State:
        told = dict(self.evidence.findings)
        flags = [flag for flag in self.evidence.flags if flag.node not in touched]
        for node in dict.fromkeys(touched):
            finding = findings.get(node)
            if finding and finding.state is not None:
                told[node] = finding.state
            else:
                told.pop(node, None)
            flags += finding.flags if finding else ()
        evidence = self.evidence
        if told != evidence.findings or set(flags) != set(evidence.flags):
            evidence = Evidence(told, tuple(flags), entry, evidence)
        return replace(self, findings=findings, evidence=evidence)
