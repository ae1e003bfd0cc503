"""A finished attempt as the rubric reads it: what was done, and what was known at the time."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from weakref import ref

import numpy as np

from ..case import Log, Order
from ..case import events as ev
from ..errors import CaseError, ImpossibleFindingsError
from ..network import Array
from ..reasoning.model import Key, Model, model_of
from ..ward.script import minute_of
from .attempt import Par, brief_of, play_of
from .casting import Marked
from .scenario import Verdict

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Action:
    """A question, examination or order, or with no `order` a call for help."""

    number: int
    minute: float
    order: Order | None
    mark: Marked | None
    #: The learner cancelled it.
    withdrawn: bool

    @property
    def nodes(self) -> tuple[str, ...]:
        return self.order.nodes if self.order else ()

    @property
    def happened(self) -> bool:
        """False only if it was cancelled before it started."""
        return not (self.withdrawn and self.order and self.order.started_at is None)


@dataclass(frozen=True)
class Stance:
    """The learner's own differential, as they left it before doing anything else."""

    number: int
    minute: float
    percents: Mapping[Key, int]

    @property
    def lead(self) -> Key | None:
        """The one diagnosis that stands above all the others."""
        top = [key for key, held in self.percents.items() if held == max(self.percents.values())]
        return top[0] if len(top) == 1 else None


def probabilities(model: Model, findings: Mapping[str, str]) -> Array:
    """Of each of `model.diagnoses`. It is `model.outlook` without the cost of the hypotheses."""
    # Weakly, or the answers would keep every network's engine in memory.
    return _probabilities(ref(model), tuple(findings.items()))


@lru_cache(maxsize=256)
def _probabilities(weak: ref[Model], items: tuple[tuple[str, str], ...]) -> Array:
    model = weak()
    assert model, "the caller holds it"
    return model.stack(model.beliefs(dict(items)).posteriors)[model.diagnosis_rows]


def ranking(model: Model, findings: Mapping[str, str]) -> dict[Key, float]:
    """The diagnoses that the findings bear on, or failing that all, most probable first."""
    chances = probabilities(model, findings)
    moved = np.abs(chances - probabilities(model, {})) > _ROUNDING
    order = np.argsort(-chances, kind="stable")
    kept = order[moved[order]] if moved.any() else order
    return {model.diagnoses[i].key: float(chances[i]) for i in kept.tolist()}


def possible(model: Model, findings: Mapping[str, str]) -> Mapping[str, str]:
    """The findings, less the first-asked of any that the network holds impossible together.

    A misleading result, or a patient who changes, can bring that about.
    """
    while True:
        try:
            probabilities(model, findings)
        except ImpossibleFindingsError as error:
            first = next(node for node in findings if node in error.findings)
            findings = {node: state for node, state in findings.items() if node != first}
        else:
            return findings


def leader(model: Model, findings: Mapping[str, str]) -> tuple[Key, float]:
    """The most probable diagnosis that the findings bear on, and its probability."""
    return next(iter(ranking(model, findings).items()))


def left_open(model: Model, findings: Mapping[str, str], but: Key) -> dict[Key, float]:
    """Each other can't-miss diagnosis that is not excluded, most probable first."""
    chances = zip(model.diagnoses, probabilities(model, findings).tolist(), strict=True)
    return {
        d.key: p
        for d, p in sorted(chances, key=lambda pair: -pair[1])
        if d.excluded_below is not None and p >= d.excluded_below and d.key != but
    }


class Trace:
    """`par` is given only for the policy's own attempt, which began before there was one."""

    def __init__(self, log: Log, par: Par | None = None) -> None:
        self.log, self.play, self.brief = log, play_of(log), brief_of(log)
        par = par or self.brief.par
        if self.play.committed is None or par is None:
            raise CaseError("This attempt is not finished: no diagnosis has been committed to.")
        self.par = par
        self.committed = self.play.committed.answer
        self.model = model_of(log.network)
        self.end = len(log.entries)
        self.minutes = minute_of(log, log.last_at)
        self._evidence = list(log.state.evidence.back_to())[::-1]
        self._numbers = [
            evidence.entry.number if evidence.entry else 0 for evidence in self._evidence
        ]
        self._known: dict[int, Mapping[str, str]] = {}

    def known(self, number: int) -> Mapping[str, str]:
        """The findings just before the entry with this number."""
        i = bisect_left(self._numbers, number) - 1
        if i not in self._known:
            self._known[i] = possible(self.model, self._evidence[i].findings)
        return self._known[i]

    def chances(self, number: int) -> Array:
        """The probability of each of `model.diagnoses`, just before an entry."""
        return probabilities(self.model, self.known(number))

    def chance(self, key: Key, number: int) -> float:
        return float(self.chances(number)[self.model.position[key]])

    def leader(self, number: int) -> tuple[Key, float]:
        return leader(self.model, self.known(number))

    def label(self, key: Key) -> str:
        return self.log.network.diagnoses[key].label

    @property
    def right(self) -> bool:
        return self.committed.key in self.brief.answer.accepted(self.minutes)

    @cached_property
    def left_open(self) -> dict[Key, float]:
        return left_open(self.model, self.known(self.end), self.committed.key)

    @property
    def needlessly_open(self) -> dict[Key, float]:
        """Those of `left_open` that the policy excluded or diagnosed."""
        return {key: p for key, p in self.left_open.items() if key not in self.par.left_open}

    @cached_property
    def first_red_flag(self) -> tuple[float, str] | None:
        """The minute at which the learner first had a red flag before them, and its name."""
        for evidence in self._evidence:
            if evidence.flags and evidence.entry:
                return minute_of(self.log, evidence.entry.at), evidence.flags[0].label
        return None

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        log, answer = self.log, self.brief.answer
        withdrawn = {e.event.order for e in log.entries if isinstance(e.event, ev.Cancelled)}
        actions: list[Action] = []
        met: set[Marked] = set()
        for entry in log.entries:
            if isinstance(entry.event, ev.Ordered | ev.HelpCalled):
                order, minute = log.state.orders.get(entry.number), minute_of(log, entry.at)
                mark = answer.mark_on(order.nodes if order else (), minute)
                if mark and mark.verdict is Verdict.REQUIRED and entry.number not in withdrawn:
                    # A step is required once, and a repeat is judged like any other.
                    repeat = mark in met
                    met.add(mark)
                    mark = None if repeat else mark
                actions.append(Action(entry.number, minute, order, mark, entry.number in withdrawn))
        return tuple(actions)

    @cached_property
    def stances(self) -> tuple[Stance, ...]:
        """Ends with the commitment. A list that is still being typed in is no stance."""
        stances: dict[int, Stance] = {}
        for entry in self.log.entries:
            if isinstance(entry.event, ev.Considered):
                percents = {belief.key: belief.percent for belief in entry.event.beliefs}
                stance = Stance(entry.number, minute_of(self.log, entry.at), percents)
                stances[bisect_left(self._numbers, entry.number)] = stance
        last = Stance(self.end, self.minutes, {self.committed.key: self.committed.percent})
        return (*stances.values(), last)
