"""A learner's attempt: a simulation that starts from a scenario and ends in a commitment."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import lru_cache
from statistics import median

import msgspec

from ..case import Assessment, Case, Kind, Log, Priority
from ..case import events as ev
from ..case.play import Play
from ..errors import BadValueError, CaseError
from ..inquiry.step import Step
from ..network import Network, Stage
from ..reasoning.model import Key
from ..reasoning.wording import UNSTABLE, listing, percent, printable
from ..ward.script import minute_of, next_stop
from ..ward.sealing import seal, unseal
from ..ward.site import Site
from ..ward.ward import Ward
from .casting import Answer, Cast
from .scenario import Scenario

#: Unless the scenario says, a hint costs this many times the network's middling step.
HINT_STEPS = 3
_HINTED = 3
NO_STEP = "No further step is both affordable and worth taking."


class Par(msgspec.Struct, frozen=True):
    """How the policy did on the same patient."""

    steps: tuple[tuple[str, ...], ...]
    cost: float
    minutes: float
    diagnosis: Key
    probability: float
    #: The other can't-miss diagnoses that even it could not exclude.
    left_open: tuple[Key, ...]


class Brief(msgspec.Struct, frozen=True):
    """What an attempt is judged by. It travels with it, so a new policy changes no old score."""

    scenario: Scenario
    answer: Answer
    #: None only while the policy itself is playing for it.
    par: Par | None


def opening(cast: Cast, par: Par | None) -> ev.Scripted:
    """The first event of every attempt at this scenario, with no learner's name yet."""
    scenario = msgspec.structs.replace(cast.scenario, embedded_network="")
    return ev.Scripted(
        scenario.title.strip(),
        "",
        scenario.support,
        False,
        scenario.budget,
        cast.terms,
        seal(cast.script),
        seal(Brief(scenario, cast.answer, par)),
    )


def begin(network: Network, start: ev.Scripted) -> Case:
    """An attempt with the presenting findings in, and its clock at minute 0."""
    if not printable(start.learner):
        raise BadValueError("Give the learner's name.")
    case = Case(network, kind=Kind.SIMULATION)
    case.record(start)
    Ward(Site(), [case]).run_until(case.now)
    return case


def play_of(log: Log) -> Play:
    if log.state.play is None:
        raise CaseError("This case is not an attempt at a scenario.")
    return log.state.play


def brief_of(log: Log) -> Brief:
    return open_brief(play_of(log).start.brief)


@lru_cache(maxsize=64)
def open_brief(content: bytes) -> Brief:
    return unseal(content, Brief)


def percents_of(log: Log) -> dict[Key, int]:
    """The learner's own differential, highest first."""
    return {belief.key: belief.percent for belief in play_of(log).differential}


def consider(case: Case, percents: Mapping[Key, int]) -> None:
    """Replace the learner's own differential. Diagnoses can coexist, so it need not add to 100."""
    ranked = sorted(percents.items(), key=lambda pair: -pair[1])
    beliefs = tuple(ev.Belief(*key, held) for key, held in ranked)
    if beliefs != play_of(case.log).differential:
        case.record(ev.Considered(beliefs))


def commit(case: Case, diagnosis: Key, confidence: int) -> None:
    case.record(ev.Committed(ev.Belief(*diagnosis, confidence)))


def hint_price(log: Log) -> float:
    costs = [node.cost for node in log.network.nodes.values() if node.observable]
    return brief_of(log).scenario.hint_price or HINT_STEPS * median(costs or [1.0])


def suggestions(now: Assessment, fee: float = 0.0) -> list[Step]:
    """The policy's next steps, less any that are harmful or that cannot be paid for after `fee`."""
    log, play = now.log, play_of(now.log)
    answer, minute = brief_of(log).answer, minute_of(log, now.at)
    return [
        step
        for step in now.next_steps
        if not answer.forbids(log.network.ordered_with(step.node), minute)
        and play.affords(step.cost, log.state.cost + fee)
    ]


def step_hint(log: Log, at: datetime) -> ev.Hinted:
    now = Assessment(log, at)
    if steps := suggestions(now, hint_price(log)):
        text = f"Next step: {steps[0].label}. {steps[0].why}."
    else:
        text = "Wait for your results." if log.state.pending else NO_STEP
    return ev.Hinted(f"{UNSTABLE}. {text}" if now.red_flags else text, hint_price(log))


def differential_hint(log: Log, at: datetime) -> ev.Hinted:
    now = Assessment(log, at)
    leading = [f"{c.label} {percent(c.probability)}" for c in now.differential[:_HINTED]]
    text = f"Most probable: {listing(leading or ['none'])}."
    if now.open_risks:
        text += f" Not excluded: {listing(risk.label for risk in now.open_risks)}."
    return ev.Hinted(text, hint_price(log))


class Sitting:
    """Plays an attempt with no window, through the same ward and services."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self._ward = Ward(Site(), [case])

    @property
    def minute(self) -> float:
        return minute_of(self.case.log, self.case.now)

    @property
    def time_up(self) -> bool:
        return play_of(self.case.log).time_up

    def take(self, step: str, priority: Priority = Priority.ROUTINE) -> None:
        """Ask, examine or order. An answer or a sign is waited for, and a test's result is not."""
        order = self.case.order(step, priority)
        self._ward.run_until(self.case.now)
        test = self.case.network.nodes[step].stage is Stage.TEST
        while not (test or self.time_up) and (self.case.state.orders[order.id].pending):
            self.wait()

    def wait(self, minutes: float | None = None) -> None:
        """Let `minutes` pass, or else wait for the next result. News ends the wait early."""
        case = self.case
        self._ward.run_until(case.now)
        due = min(self._ward.due.values(), default=case.now)
        until = due if minutes is None else case.now + timedelta(minutes=minutes)
        self._ward.run_until(min(until, next_stop(case.log) or until))

    def wait_for_results(self) -> None:
        while self.case.state.pending and not self.time_up:
            self.wait()
