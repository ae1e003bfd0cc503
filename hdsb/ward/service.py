"""One service's work: its capacity, its queue by priority, turnarounds and failed samples.

`work` is a pure function of the cases' logs. Every time that it reports follows from the queue,
not from when it was called, so a run is the same at any speed and picks up after a restart.
"""

import heapq
import random
from dataclasses import dataclass, field
from datetime import datetime

from ..case import Kind, Log, Order, Priority, Status
from ..case import events as ev
from ..network import Service
from . import script as scripts
from .patient import patient_at
from .site import STANDARD_SERVICES, ServiceTerms

_URGENCY = {priority: rank for rank, priority in enumerate(Priority)}


@dataclass(frozen=True, eq=False)
class Round:
    """A stretch of time for the services to work through, and the cases that share them."""

    logs: tuple[Log, ...]
    since: datetime
    until: datetime
    out: frozenset[Service]


@dataclass(frozen=True, order=True)
class Report:
    at: datetime
    #: At one instant, what ends comes before what starts in its place.
    starts: bool
    case: str
    order: int
    service: Service = field(compare=False)
    event: ev.Event = field(compare=False)


@dataclass(frozen=True, eq=False)
class Work:
    service: Service
    reports: tuple[Report, ...]
    #: When each pending order should end, by case and order; absent while the service is out.
    due: dict[tuple[str, int], datetime]
    #: When a new routine order could start.
    free_at: datetime


def work(service: Service, terms: ServiceTerms, round: Round) -> Work:
    jobs = [(log, o) for log in round.logs for o in log.state.pending if o.service is service]
    reports: list[Report] = []
    due: dict[tuple[str, int], datetime] = {}

    # A simulation has its ward to itself, so a round has at most one script.
    scripted = next(((log, s) for log in round.logs if (s := scripts.script_of(log))), None)
    if scripted:
        terms = STANDARD_SERVICES[service]

    def open_from(time: datetime) -> datetime:
        return scripts.open_from(*scripted, service, time) if scripted else time

    def run(log: Log, order: Order, start: datetime) -> datetime:
        end = due[log.header.id, order.id] = start + order.turnaround
        if order.status is Status.QUEUED and start <= round.until:
            started = ev.Started(order.id)
            reports.append(Report(start, start < end, log.header.id, order.id, service, started))
        if end <= round.until and not order.overdue:
            outcome = _outcome(log, order, start, terms)
            reports.append(Report(end, False, log.header.id, order.id, service, outcome))
        return end

    ends = [run(log, order, order.started_at) for log, order in jobs if order.started_at]
    # Each place is free when its order ends. With more running than places, the last ones count.
    places = sorted(max(end, round.since) for end in [round.since] * terms.capacity + ends)
    places = places[-terms.capacity :]
    queue = [(log, order) for log, order in jobs if order.started_at is None]
    if service in round.out:
        for log, order in queue:
            late = max(order.placed_at + order.turnaround, round.since)
            if log.header.kind is Kind.PATIENT and late <= round.until and not order.overdue:
                overdue = ev.Overdue(order.id)
                reports.append(Report(late, False, log.header.id, order.id, service, overdue))
    else:
        queue.sort(key=lambda job: (_URGENCY[job[1].priority], job[1].placed_at, job[1].id))
        for log, order in queue:
            heapq.heapreplace(places, run(log, order, open_from(max(places[0], order.placed_at))))
    if scripted and service is Service.MONITOR:
        log = scripted[0]
        cues = (cue for cue in scripts.cues(log) if cue[0] <= round.until)
        reports += [Report(at, True, log.header.id, 0, service, event) for at, event in cues]
    reopens = open_from(round.until)
    free_at = max(places[0], reopens) if reopens > round.until else places[0]
    return Work(service, tuple(reports), due, free_at)


def _outcome(log: Log, order: Order, start: datetime, terms: ServiceTerms) -> ev.Event:
    if log.header.kind is not Kind.SIMULATION:
        return ev.Overdue(order.id)
    if script := scripts.script_of(log):
        return ev.SimulatedResult(order.id, scripts.results(log, script, order.awaited, start))
    attempt = sum(o.nodes == order.nodes and o.id < order.id for o in log.state.orders.values())
    if random.Random(f"{log.header.seed} {order.nodes[0]} {attempt}").random() < terms.failure_rate:
        return ev.SimulatedFailure(order.id)
    patient = patient_at(log, start)
    readings = tuple(ev.Reading(node, patient[node], start) for node in order.awaited)
    return ev.SimulatedResult(order.id, readings)
