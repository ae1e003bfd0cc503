"""Named habits of reasoning, each with its evidence. docs/rubric.md gives the rules in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..case import Status
from ..case import events as ev
from ..inquiry.facts import AT_THE_BEDSIDE
from ..network import Stage
from ..reasoning import value
from ..reasoning.wording import listing, percent
from ..ward.script import ARRIVAL, minute_of, script_of
from .trace import Action, Stance, Trace
from .typed import step_label

#: A diagnosis this probable is as well supported as any need be.
SURE = 0.9
#: Closing is premature while the answer has under this share of the support that was within reach.
UNSETTLED = 2 / 3
#: A rival has clearly overtaken a diagnosis at this many times its probability.
OVERTAKEN = 3
#: An anchor is kept though the findings have moved the odds this many times against it.
SHIFTED = 5
#: A lead that is held at under this percentage is only a possibility kept in mind.
BELIEVED = 50
#: A test is redundant under this share of the network's `least_value`, …
WORTHLESS = 0.1
#: … unless it removes this share of the uncertainty about an open can't-miss diagnosis …
ADDRESSES = 0.02
#: … that is not yet this certain.
CERTAIN = 0.999
#: Minutes within which a repeat, with no news between, is redundant.
TOO_SOON = 30


class Habit(StrEnum):
    PREMATURE_CLOSURE = "Premature closure"
    ANCHORING = "Anchoring"
    BASE_RATES = "Ignoring base rates"
    REDUNDANT_TESTS = "Redundant tests"


@dataclass(frozen=True)
class Sighting:
    habit: Habit
    evidence: tuple[str, ...]


def within_reach(trace: Trace) -> float:
    """The probability that a diagnosis needs for full marks: the policy's, up to `SURE`."""
    return min(trace.par.probability, SURE)


def sightings(trace: Trace, redundant: dict[int, str]) -> tuple[Sighting, ...]:
    found = {
        Habit.PREMATURE_CLOSURE: _premature_closure(trace),
        Habit.ANCHORING: _anchoring(trace),
        Habit.BASE_RATES: _base_rates(trace),
        Habit.REDUNDANT_TESTS: redundant.values(),
    }
    every = (Sighting(habit, tuple(evidence)) for habit, evidence in found.items())
    return tuple(sighting for sighting in every if sighting.evidence)


def redundant_tests(trace: Trace) -> dict[int, str]:
    """Why each redundant test was, by its entry's number. A marked step is never redundant."""
    found = {}
    for action in trace.actions:
        test = action.order and trace.log.network.nodes[action.nodes[0]].stage is Stage.TEST
        if action.order and test and action.happened and not action.mark:
            new = [node for node in action.nodes if node not in trace.known(action.number)]
            if why := _worthless(trace, action, new) if new else _too_soon(trace, action):
                found[action.number] = f"{action.order.label}, at minute {action.minute:g}: {why}."
    return found


def _worthless(trace: Trace, action: Action, new: list[str]) -> str:
    model, network, terms = trace.model, trace.log.network, trace.log.state.terms
    nodes = [network.nodes[name] for name in new]
    bedside = nodes[0].service in AT_THE_BEDSIDE
    if bedside and any(rule.can_raise(node) for rule in terms.rules for node in nodes):
        return ""
    beliefs = model.beliefs(trace.known(action.number))
    # A panel's results are added up one by one: its joint outcomes are too slow for a whole class.
    found = value.outcomes(model, beliefs, model.rows, [(name,) for name in new])
    whole, each = value.information(model, found)
    if whole.sum() >= WORTHLESS * network.about.least_value * terms.cost(nodes[0]):
        return ""
    chances = trace.chances(action.number)
    risks = (model.limits > 0) & (chances >= model.limits) & (chances < CERTAIN)
    p = chances[risks]
    entropy = -p * np.log2(p) - (1 - p) * np.log2(1 - p)
    if (each[risks].sum(axis=1) >= ADDRESSES * entropy).any():
        return ""
    key, chance = trace.leader(action.number)
    return (
        f"it cost {terms.cost(nodes[0]):g} and could hardly change the differential, which "
        f"{trace.label(key)} led at {percent(chance)}"
    )


def _too_soon(trace: Trace, action: Action) -> str:
    log, script = trace.log, script_of(trace.log)
    if script is None or not script.misreadings.keys().isdisjoint(action.nodes):
        return ""
    stale = (log.network.nodes[node].stale_after for node in action.nodes)
    soon = min([TOO_SOON, *(minutes for minutes in stale if minutes is not None)])
    for entry in reversed(log.entries[: action.number - 1]):
        event = entry.event
        if isinstance(event, ev.Announced) and event.cue != ARRIVAL:
            return ""
        if isinstance(event, ev.Announced | ev.SimulatedResult):
            for reading in (r for r in event.readings if r.node == action.nodes[0]):
                taken = minute_of(log, reading.taken_at)
                same = script.phase_at(taken) is script.phase_at(action.minute)
                if not same or action.minute - taken >= soon:
                    return ""
                return f"it repeated the test of minute {taken:g}, and nothing had changed"
    return ""


def _premature_closure(trace: Trace) -> Iterator[str]:
    state, network = trace.log.state, trace.log.network
    seen = {order.nodes for order in state.orders.values() if order.status is Status.RESULTED}
    awaited = {a.nodes for a in trace.actions if not a.withdrawn} - seen
    untaken = [
        step_label(network, nodes)
        for nodes in dict.fromkeys(trace.par.steps)
        if nodes not in seen
        and (nodes in awaited or trace.play.affords(network.nodes[nodes[0]].cost, state.cost))
    ]
    key, chance = trace.leader(trace.end)
    own = trace.chance(trace.committed.key, trace.end)
    unsettled = chance < within_reach(trace) and own < UNSETTLED * within_reach(trace)
    if trace.play.time_up or not untaken or not (unsettled or trace.needlessly_open):
        return
    if unsettled:
        ahead = f" and {trace.label(key)} led at only {percent(chance)}" if chance > own else ""
        yield (
            f"You committed at minute {trace.minutes:g}, when {trace.label(trace.committed.key)} "
            f"had {percent(own)}{ahead}."
        )
    if risks := trace.needlessly_open:
        words = (f"{trace.label(risk)} ({percent(p)})" for risk, p in risks.items())
        yield f"You committed without excluding {listing(words, 5)}."
    yield f"You could have gone on. HDSB also used: {listing(untaken, 6)}."


def _anchoring(trace: Trace) -> Iterator[str]:
    key, since = trace.committed.key, trace.stances[-1]
    for stance in reversed(trace.stances):
        if stance.lead != key:
            break
        since = stance
    rival, rival_now = trace.leader(trace.end)
    now = trace.chance(key, trace.end)
    if rival_now < OVERTAKEN * now:
        return
    then, rival_then = (trace.chance(each, since.number) for each in (key, rival))
    if then > 0 and then * rival_now >= SHIFTED * now * rival_then:
        yield (
            f"You put {trace.label(key)} first at minute {since.minute:g}, when it had "
            f"{percent(then)} and {trace.label(rival)} had {percent(rival_then)}."
        )
        yield (
            f"Your own findings then took it to {percent(now)} and {trace.label(rival)} to "
            f"{percent(rival_now)}, but you kept it first and committed to it."
        )


def _base_rates(trace: Trace) -> Iterator[str]:
    judged = set()
    for stance in trace.stances:
        key = stance.lead
        if key is None or stance.percents[key] < BELIEVED:
            continue
        # Each lead is judged when it is taken up, and the commitment once more.
        if key not in judged or stance.number == trace.end:
            judged.add(key)
            if evidence := _base_rate_evidence(trace, stance):
                yield evidence
                return


def _base_rate_evidence(trace: Trace, stance: Stance) -> str:
    key = stance.lead
    assert key is not None
    rival, rival_chance = trace.leader(stance.number)
    chance = trace.chance(key, stance.number)
    if chance == 0 or rival_chance < OVERTAKEN * chance:
        return ""
    priors, position = trace.model.outlook({}).probability, trace.model.position
    prior, rival_prior = (float(priors[position[each]]) for each in (key, rival))
    # Posterior over prior is P(findings | diagnosis), up to a factor that both share.
    if chance / prior < max(1.0, rival_chance / rival_prior):
        return ""
    return (
        f"At minute {stance.minute:g} you put {trace.label(key)} first, at "
        f"{stance.percents[key]}%. The findings did fit it well, but {trace.label(rival)} is "
        f"{rival_prior / prior:.0f} times as common in this network, and had "
        f"{percent(rival_chance)} to its {percent(chance)}."
    )
