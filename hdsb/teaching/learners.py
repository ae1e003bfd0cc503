"""Simulated learners. The policy sets each scenario's par, and the rest put the rubric to the test.

None of them knows the hidden diagnosis, or which steps are required.
"""

import random
from collections.abc import Callable, Mapping

import msgspec

from ..case import Case, Status
from ..case import events as ev
from ..errors import ImpossibleFindingsError
from ..inquiry.situation import Situation, Terms
from ..network import Stage
from ..reasoning.model import Key, model_of
from ..ward.script import minute_of
from .attempt import Par, Sitting, begin, commit, consider, opening, play_of, suggestions
from .casting import Cast
from .trace import Trace, leader, left_open, possible, ranking

#: Plays an attempt to its end.
Learner = Callable[[Sitting, random.Random], None]

_MOST_STEPS = 1000
_SURE_OF_IT = 80


def set_par(cast: Cast) -> Trace:
    """The policy's attempt, with the steps that are marked harmful kept from it, and its `par`."""
    case = begin(cast.network, msgspec.structs.replace(opening(cast, None), learner="Policy"))
    _work_up(Sitting(case))
    model, known = model_of(cast.network), _known(case)
    key, probability = leader(model, known)
    par = Par(
        tuple(o.nodes for o in case.state.orders.values() if o.status is Status.RESULTED),
        case.state.cost,
        minute_of(case.log, case.now),
        key,
        probability,
        tuple(left_open(model, known, key)),
    )
    _conclude(case)
    return Trace(case.log, par)


def policy(sitting: Sitting, rng: random.Random) -> None:
    """Takes each suggestion, calls for help at a red flag, and believes the network."""
    _work_up(sitting, lambda: _believe(sitting.case))
    _conclude(sitting.case)


def at_random(sitting: Sitting, rng: random.Random) -> None:
    """Takes from 3 to 15 steps at random, but never all, and names the most probable diagnosis."""
    steps = _unasked(sitting.case)
    _take_all(sitting, rng.sample(steps, min(len(steps[1:]), rng.randint(3, 15))))
    _conclude(sitting.case)


def everything(sitting: Sitting, rng: random.Random) -> None:
    """Takes every step, cheapest first, while the budget and the time last."""
    _take_all(sitting, _unasked(sitting.case))
    _conclude(sitting.case)


def stop_at_once(sitting: Sitting, rng: random.Random) -> None:
    """Names the most probable diagnosis on arrival: premature closure."""
    _conclude(sitting.case)


def anchored(sitting: Sitting, rng: random.Random) -> None:
    """Works the case up well, but never leaves one of the first three ideas."""
    case = sitting.case
    first = rng.choice(list(_chances(case))[:3])
    consider(case, {first: _SURE_OF_IT})
    _work_up(sitting)
    commit(case, first, _SURE_OF_IT)


def pattern_matcher(sitting: Sitting, rng: random.Random) -> None:
    """Works the case up well, but ranks diagnoses by their fit alone, however rare they are."""
    case = sitting.case
    model = model_of(case.network)
    priors = dict(zip(model.position, model.outlook({}).probability.tolist(), strict=True))

    def best_fit() -> Key:
        chances = _chances(case)
        return max(chances, key=lambda key: chances[key] / priors[key] if priors[key] else 0)

    _work_up(sitting, lambda: consider(case, {best_fit(): _SURE_OF_IT}))
    commit(case, best_fit(), _SURE_OF_IT)


def over_tester(sitting: Sitting, rng: random.Random) -> None:
    """Works the case up well, and then orders the cheapest test twice, and all that are left."""
    _work_up(sitting)
    nodes = sitting.case.network.nodes
    tests = sorted((n for n in nodes.values() if n.stage is Stage.TEST), key=lambda n: n.cost)
    for node in tests[:1] * 2:
        _take_all(sitting, [node.id])
    _take_all(sitting, [step for step in _unasked(sitting.case) if nodes[step].stage is Stage.TEST])
    _conclude(sitting.case)


LEARNERS: dict[str, Learner] = {
    "policy": policy,
    "random": at_random,
    "order-everything": everything,
    "stop-at-once": stop_at_once,
    "anchored": anchored,
    "pattern-matcher": pattern_matcher,
    "over-tester": over_tester,
}


def simulate(case: Case, learner: str, seed: int = 0) -> Case:
    """Have one of `LEARNERS` play an attempt that has just begun."""
    LEARNERS[learner](Sitting(case), random.Random(seed))
    return case


def _work_up(sitting: Sitting, reflect: Callable[[], object] = lambda: None) -> None:
    case = sitting.case
    flags: set[str] = set()
    for _ in range(_MOST_STEPS):
        reflect()
        if new := {flag.label for flag in case.state.evidence.flags} - flags:
            flags |= new
            case.record(ev.HelpCalled())
        if sitting.time_up:
            return
        try:
            steps = suggestions(case.assess())
        except ImpossibleFindingsError:
            for node in case.state.evidence.findings.keys() - _known(case).keys():
                case.set_aside(node)
            continue
        if steps:
            sitting.take(steps[0].node)
        elif case.state.pending:
            sitting.wait()
        else:
            return


def _take_all(sitting: Sitting, steps: list[str]) -> None:
    case = sitting.case
    for step in steps:
        cost = case.network.nodes[step].cost
        if not sitting.time_up and play_of(case.log).affords(cost, case.state.cost):
            sitting.take(step)
    sitting.wait_for_results()


def _unasked(case: Case) -> list[str]:
    groups = Situation(case.network, Terms(), case.state.findings).groups()
    return sorted((group[0] for group in groups), key=lambda node: case.network.nodes[node].cost)


def _known(case: Case) -> Mapping[str, str]:
    return possible(model_of(case.network), case.state.evidence.findings)


def _chances(case: Case) -> dict[Key, float]:
    return ranking(model_of(case.network), _known(case))


def _as_percent(probability: float) -> int:
    return min(99, max(1, round(100 * probability)))


def _believe(case: Case) -> None:
    leading = list(_chances(case).items())[:3]
    consider(case, {key: _as_percent(p) for key, p in leading})


def _conclude(case: Case) -> None:
    key, probability = leader(model_of(case.network), _known(case))
    commit(case, key, _as_percent(probability))
