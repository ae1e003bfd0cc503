"""An attempt step by step: both differentials, and what each step was worth when it was taken."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..case import Assessment, Log
from ..case import events as ev
from ..case.narration import narrate
from ..errors import ImpossibleFindingsError
from ..inquiry.situation import Situation
from ..inquiry.step import Step
from ..network import Stage
from ..progress import Progress, no_progress
from ..reasoning import value
from ..reasoning.model import Key
from ..reasoning.value import Group
from ..ward.script import ARRIVAL, minute_of
from .attempt import suggestions
from .rubric import Score
from .scenario import Verdict
from .trace import Action, Trace
from .typed import step_label

#: A panel is not tried for the best step unless twice its results' separate bits would make it so.
_SYNERGY = 2


@dataclass(frozen=True)
class Worth:
    """What a step could be expected to tell about the whole differential."""

    label: str
    bits: float
    cost: float

    @property
    def value(self) -> float:
        return self.bits / self.cost


@dataclass(frozen=True)
class Choice:
    """A step beside its alternatives. `own` is None for a repeat, which has no value."""

    own: Worth | None
    best: Worth | None
    #: The policy's first step, and whether the learner's was among its suggestions.
    suggested: Step | None
    followed: bool

    @property
    def share(self) -> float | None:
        if self.own is None or self.best is None or self.best.bits < 1e-6:
            return None
        return self.own.value / self.best.value


@dataclass(frozen=True, eq=False)
class Frame:
    """One thing that happened, and both differentials just after it."""

    minute: float
    title: str
    detail: str
    cost: float
    learner: Mapping[Key, int]
    network: Mapping[Key, float]
    choice: Choice | None = None
    #: The educator's mark, "redundant", or nothing.
    verdict: str = ""


class _Prices:
    """The worth of steps on one set of findings, which stands from one result to the next."""

    def __init__(self, trace: Trace, known: Mapping[str, str]) -> None:
        self._trace, self.known = trace, known
        self._found: dict[Group, Worth] = {}

    def of(self, *groups: Group) -> list[Worth]:
        """Those that are new take one pass together."""
        if new := [group for group in groups if group not in self._found]:
            model, log = self._trace.model, self._trace.log
            outcomes = value.outcomes(model, model.beliefs(self.known), model.rows, new)
            for group, bits in zip(new, value.information(model, outcomes)[0], strict=True):
                cost = log.state.terms.cost(log.network.nodes[group[0]])
                self._found[group] = Worth(step_label(log.network, group), float(bits), cost)
        return [self._found[group] for group in groups]


def replay(trace: Trace, score: Score, progress: Progress = no_progress) -> tuple[Frame, ...]:
    log, frames = trace.log, list[Frame]()
    actions = {action.number: action for action in trace.actions}
    answered = {e.event.order for e in log.entries if isinstance(e.event, ev.SimulatedResult)}
    asked: dict[int, Choice] = {}
    so_far, prices = Log.start(log.network, log.header), _Prices(trace, {})
    for entry in log.entries:
        progress(entry.number, trace.end)
        before, so_far, event = so_far, so_far.extended([entry]), entry.event
        action, choice = actions.get(entry.number), None
        title, detail = narrate(log, entry), ""
        match event:
            case ev.Ordered() if action and action.order:
                if (known := trace.known(action.number)) != prices.known:
                    prices = _Prices(trace, known)
                choice = _choice(trace, action, before, entry, prices)
                if not _is_test(trace, action) and entry.number in answered:
                    # A question and its answer are one step.
                    asked[entry.number] = choice
                    continue
                title = f"Ordered {action.order.label}"
            case ev.SimulatedResult(number):
                label = log.state.orders[number].label
                title, detail = label if number in asked else f"Result: {label}", title
                if choice := asked.get(number):
                    action = actions[number]
            case ev.Announced(cue):
                title, detail = "On arrival" if cue == ARRIVAL else "An update", title
            case ev.Hinted(text):
                title, detail = "Bought a hint", text
            case ev.Considered() if frames:
                percents = {belief.key: belief.percent for belief in event.beliefs}
                frames[-1] = replace(frames[-1], learner=percents)
                continue
            case ev.HelpCalled() | ev.Cancelled() | ev.TimeUp() | ev.Committed():
                pass
            case _:
                continue
        learner = dict(frames[-1].learner) if frames else {}
        if isinstance(event, ev.Committed):
            learner[event.answer.key] = event.answer.percent
        chances = trace.chances(entry.number + 1).tolist()
        frames.append(
            Frame(
                minute_of(log, entry.at),
                title,
                detail,
                so_far.state.cost,
                learner,
                dict(zip(trace.model.position, chances, strict=True)),
                choice,
                _verdict(action, score) if action else "",
            )
        )
    return tuple(frames)


def _is_test(trace: Trace, action: Action) -> bool:
    return trace.log.network.nodes[action.nodes[0]].stage is Stage.TEST


def _verdict(action: Action, score: Score) -> str:
    if action.mark is None:
        return "redundant" if action.number in score.redundant else ""
    late = action.mark.verdict is Verdict.REQUIRED and not action.mark.covers(action.minute)
    return "required, and late" if late else action.mark.verdict.value


def _choice(trace: Trace, action: Action, before: Log, entry: ev.Entry, prices: _Prices) -> Choice:
    rivals = _rivals(trace, action, before)
    new = tuple(node for node in action.nodes if node not in prices.known)
    # Asked for together, every single result takes one pass, and not one each.
    prices.of(*((node,) for group in (*rivals, new) for node in group))
    own = prices.of(new)[0] if new else None
    best = _best(own, rivals, prices)
    try:
        steps = suggestions(Assessment(before, entry.at))
    except ImpossibleFindingsError:
        steps = []
    followed = any(step.node in action.nodes for step in steps)
    return Choice(own, best, next(iter(steps), None), followed)


def _rivals(trace: Trace, action: Action, before: Log) -> list[Group]:
    """The other steps that were affordable, not harmful and behind no gate."""
    state, network = before.state, before.network
    pending = {node: 0.0 for order in state.pending for node in order.awaited}
    situation = Situation(network, state.terms, state.findings, pending)
    return [
        group
        for group in situation.groups()
        if group[0] not in action.nodes
        and situation.first_needed(node := network.nodes[group[0]]) is node
        and trace.play.affords(state.terms.cost(node), state.cost)
        and not trace.brief.answer.forbids(network.ordered_with(node.id), action.minute)
    ]


def _best(best: Worth | None, rivals: list[Group], prices: _Prices) -> Worth | None:
    bounds = {group: sum(prices.of((node,))[0].value for node in group) for group in rivals}
    for group in sorted(rivals, key=bounds.__getitem__, reverse=True):
        if best is None or _SYNERGY * bounds[group] > best.value:
            (rival,) = prices.of(group)
            best = rival if best is None or rival.value > best.value else best
    return best
