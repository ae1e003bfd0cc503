"""The paper's experiment: misdiagnoses, time and cost, with decision support and without."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from ..case.events import Support
from ..evaluation.metrics import Estimate
from . import intervals
from .classroom import Classroom, Result

ALL_SCENARIOS = "All scenarios"
_ARMS = (Support.FULL, Support.OFF)


@dataclass(frozen=True)
class Comparison:
    """One measure in the two arms. The unit of analysis is the learner."""

    scenario: str
    measure: str
    learners: tuple[int, int]
    on: Estimate
    off: Estimate
    #: On, less off.
    difference: Estimate


def comparisons(classroom: Classroom) -> list[Comparison]:
    """From the first attempts of learners whose support was drawn at random."""
    results = [r for r in classroom.first_attempts if r.randomised and r.support in _ARMS]
    by_scenario: dict[str, list[Result]] = defaultdict(list)
    arms: dict[str, set[Support]] = defaultdict(set)
    for result in results:
        by_scenario[result.scenario].append(result)
        arms[result.learner].add(result.support)
    # A scenario that only one arm played would pass its own difficulty off as the arm's.
    shared = {s: rs for s, rs in sorted(by_scenario.items()) if len({r.support for r in rs}) == 2}
    found: list[Comparison] = []
    if len(shared) > 1:
        minutes = {s: fmean(r.minutes for r in rs) for s, rs in shared.items()}
        costs = {s: fmean(r.cost for r in rs) for s, rs in shared.items()}
        # Scenarios differ in their scales, so each attempt is set against its scenario's mean.
        found += _compare(
            ALL_SCENARIOS,
            [r for r in results if r.scenario in shared and len(arms[r.learner]) == 1],
            ("Time (% of mean)", lambda r: _percent_of(r.minutes, minutes[r.scenario])),
            ("Cost (% of mean)", lambda r: _percent_of(r.cost, costs[r.scenario])),
        )
    for scenario, own in shared.items():
        found += _compare(
            scenario,
            own,
            ("Time (minutes)", lambda r: r.minutes),
            ("Cost (points)", lambda r: r.cost),
        )
    return found


def _percent_of(value: float, mean: float) -> float:
    return 100 * value / mean if mean else 100.0


def _compare(
    scenario: str, results: Sequence[Result], *measures: tuple[str, Callable[[Result], float]]
) -> Iterator[Comparison]:
    def by_learner(measure: Callable[[Result], float], arm: Support) -> list[float]:
        values: dict[str, list[float]] = defaultdict(list)
        for result in results:
            if result.support is arm:
                values[result.learner].append(measure(result))
        return [fmean(each) for each in values.values()]

    on, off = (by_learner(lambda r: float(not r.right), arm) for arm in _ARMS)
    if not (on and off):
        return
    sizes = len(on), len(off)
    shares = intervals.share(on), intervals.share(off), intervals.share_difference(on, off)
    yield Comparison(scenario, "Misdiagnosed (%)", sizes, *map(_in_percent, shares))
    for name, measure in measures:
        on, off = (by_learner(measure, arm) for arm in _ARMS)
        means = intervals.mean(on), intervals.mean(off), intervals.mean_difference(on, off)
        yield Comparison(scenario, name, sizes, *means)


def _in_percent(share: Estimate) -> Estimate:
    return Estimate(100 * share.value, 100 * share.low, 100 * share.high)
