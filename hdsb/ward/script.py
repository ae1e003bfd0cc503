"""What a scenario has happen in a simulation: the patient over time, news, errors and outages.

Times are minutes from the start of the case.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import lru_cache

import msgspec

from ..case import Log
from ..case import events as ev
from ..network import Service
from ..network.node import Minutes
from .sealing import unseal

ARRIVAL = "arrival"


class Phase(msgspec.Struct, frozen=True):
    """Every node's state from `minute` on, and the numbers of those that have one."""

    minute: Minutes
    states: dict[str, str]
    numbers: dict[str, float]


class News(msgspec.Struct, frozen=True):
    """Told to the learner at `minute`, with the values that `nodes` then have."""

    minute: Minutes
    text: str
    nodes: tuple[str, ...] = ()


class Misreading(msgspec.Struct, frozen=True):
    """What a node's first result wrongly says, and how long after it the correction comes."""

    state: str
    number: float | None
    corrected_after: Minutes | None


class Outage(msgspec.Struct, frozen=True):
    service: Service
    start: Minutes
    end: Minutes


class Script(msgspec.Struct, frozen=True):
    #: Each of these three is in order of time.
    phases: tuple[Phase, ...]
    news: tuple[News, ...]
    outages: tuple[Outage, ...]
    misreadings: dict[str, Misreading]
    time_limit: Minutes | None

    def __post_init__(self) -> None:
        if not self.phases or self.phases[0].minute:
            raise ValueError("the script has no patient to start with")

    def phase_at(self, minute: float) -> Phase:
        return next(phase for phase in reversed(self.phases) if phase.minute <= max(minute, 0))


def script_of(log: Log) -> Script | None:
    return _script(log.state.play.start.script) if log.state.play else None


def minute_of(log: Log, time: datetime) -> float:
    # A time has only microseconds, and a cue must not fall short of its own minute.
    return round((time - log.header.opened_at) / timedelta(minutes=1), 6)


def true_readings(
    log: Log, script: Script, nodes: Sequence[str], time: datetime
) -> tuple[ev.Reading, ...]:
    phase = script.phase_at(minute_of(log, time))
    return tuple(ev.Reading(n, phase.states[n], time, phase.numbers.get(n)) for n in nodes)


def results(
    log: Log, script: Script, nodes: Sequence[str], time: datetime
) -> tuple[ev.Reading, ...]:
    """What an order that starts at `time` reports. Only a node's first result can be wrong."""

    def reported(true: ev.Reading) -> ev.Reading:
        wrong = script.misreadings.get(true.node)
        if wrong is None or _first_result(log, true.node):
            return true
        return ev.Reading(true.node, wrong.state, time, wrong.number)

    return tuple(map(reported, true_readings(log, script, nodes, time)))


def open_from(log: Log, script: Script, service: Service, time: datetime) -> datetime:
    """The first moment from `time` on at which the service works."""
    for outage in script.outages:
        if outage.service is service and outage.start <= minute_of(log, time) < outage.end:
            time = _time(log, outage.end)
    return time


def cues(log: Log) -> list[tuple[datetime, ev.Event]]:
    """What has yet to be announced, as far as it is known by now, soonest first."""
    script, play = script_of(log), log.state.play
    if script is None or play is None or play.time_up or log.state.closed:
        return []
    due: list[tuple[datetime, ev.Event]]
    due = [(at, event) for at, event in _announcements(log, script) if event.cue not in play.cues]
    if script.time_limit is not None:
        end = _time(log, script.time_limit)
        due = [*((at, event) for at, event in due if at <= end), (end, ev.TimeUp())]
    return sorted(due, key=lambda cue: cue[0])


def next_stop(log: Log) -> datetime | None:
    """When the clock must stop: for news that the learner may act on, or for good."""
    play = log.state.play
    if play and (play.time_up or log.state.closed):
        return log.last_at
    return next((max(at, log.last_at) for at, _ in cues(log)), None)


def _announcements(log: Log, script: Script) -> Iterator[tuple[datetime, ev.Announced]]:
    for number, news in enumerate(script.news):
        at = _time(log, news.minute)
        readings = true_readings(log, script, news.nodes, at)
        yield at, ev.Announced(f"news {number}" if number else ARRIVAL, news.text, readings)
    for node, wrong in script.misreadings.items():
        if wrong.corrected_after is not None and (first := _first_result(log, node)):
            came_at, taken_at = first
            text = f"The result for {log.network.nodes[node].label} has been corrected."
            readings = true_readings(log, script, [node], taken_at)
            at = came_at + timedelta(minutes=wrong.corrected_after)
            yield at, ev.Announced(f"correction {node}", text, readings)


def _first_result(log: Log, node: str) -> tuple[datetime, datetime] | None:
    """When it came, and when its sample was taken."""
    for entry in log.entries:
        for reading in entry.event.readings if isinstance(entry.event, ev.SimulatedResult) else ():
            if reading.node == node:
                return entry.at, reading.taken_at
    return None


def _time(log: Log, minute: float) -> datetime:
    return log.header.opened_at + timedelta(minutes=minute)


@lru_cache(maxsize=64)
def _script(content: bytes) -> Script:
    return unseal(content, Script)
