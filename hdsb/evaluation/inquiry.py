"""One patient's inquiry under a policy, with exact beliefs and the product's own safety rules."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from ..inquiry.planner import Planner
from ..inquiry.policy import Policy
from ..inquiry.published import Published
from ..inquiry.situation import Pace, Situation, Terms
from ..network import Network
from ..network.names import fold
from ..reasoning.model import Key, model_of
from ..reasoning.red_flags import red_flags
from ..reasoning.risks import standing_risks
from ..reasoning.value import Group
from .patients import Patient

#: Nodes and their answers. None is "unknown".
_Told = frozenset[tuple[str, str | None]]


@dataclass(frozen=True, slots=True)
class Inquiry:
    """What was asked, and how it ended.

    The conclusion is the likeliest state of each diagnosis node. It is right if all of it is.
    """

    asked: tuple[Group, ...]
    cost: float
    right: bool
    #: Each of the patient's diagnoses is among the three most probable.
    top_three: bool
    #: The network's probability that the conclusion is right: given what was asked, and given
    #: every answer that the patient has.
    confidence: float
    expected_right: float
    #: How many of the patient's can't-miss diagnoses ended under their thresholds.
    missed: int
    #: The summed probability of the diagnoses that ended under their thresholds.
    expected_missed: float
    #: Answers that the network held impossible, and that were taken as unknown.
    set_aside: int
    #: Whether a published system's own classifier is right.
    own_right: bool | None = None


@dataclass(frozen=True, slots=True)
class _Conclusion:
    states: frozenset[Key]
    leading: frozenset[Key]
    excluded: frozenset[Key]
    confidence: float
    expected_missed: float


class Inquirer:
    """Remembers what it has worked out, which policies and patients often share.

    A policy must be hashable, and give the same step whenever the answers are the same.
    """

    def __init__(self, network: Network, terms: Terms, pace: Pace) -> None:
        self._model, self._terms, self._pace = model_of(network), terms, pace
        self._may_clash = any(node.table.min() == 0 for node in network.nodes.values())
        self._planner = lru_cache(128)(self._plan)
        self._step = lru_cache(50_000)(lambda told, policy: self._planner(told).first_step(policy))
        self._conclusion = lru_cache(10_000)(self._conclude)
        self._log_chance = lru_cache(10_000)(
            lambda told: self._model.engine.log_probability(_known(told))
        )
        self._unstable = lru_cache(None)(
            lambda node, state: bool(red_flags(terms.rules, network.nodes[node], [(state, None)]))
        )
        self._last: tuple[Patient, _Told] | None = None

    def inquire(
        self,
        patient: Patient,
        policy: Policy | Published | None,
        physician: Callable[[Group], Group | None] = lambda suggested: suggested,
    ) -> Inquiry:
        """Takes the policy's first step until there is none. With no policy, asks everything.

        `physician` says what is asked in place of each suggestion, or None to stop.
        """
        network, answers = self._model.network, patient.answers
        told = self._tell(frozenset(), patient.opening, patient.opening)
        asked = [] if policy else self._situation(told).groups()
        told = self._tell(told, (node for group in asked for node in group), answers)
        dialogue, advice = [tuple(told)], None
        while policy:
            if isinstance(policy, Published):
                advice = policy.advise(tuple(dialogue))
                suggested = self._planner(told).first_step(advice)
            else:
                suggested = self._step(told, policy)
            if not (group := suggested and physician(suggested)):
                break
            asked.append(group)
            before, told = told, self._tell(told, group, answers)
            dialogue.append(tuple(told - before))
        labels = {
            fold(d.label) if (d := network.diagnoses.get(k)) else "" for k in patient.diagnoses
        }
        end, whole = self._conclusion(told), self._whole(patient)
        return Inquiry(
            tuple(asked),
            sum(self._terms.cost(network.nodes[group[0]]) for group in asked),
            (network.diagnoses.keys() & end.states) == patient.diagnoses,
            end.leading >= patient.diagnoses,
            end.confidence,
            self._chance(end.states, whole),
            len(end.excluded & patient.diagnoses),
            end.expected_missed,
            sum(state is None and answers.get(node) is not None for node, state in told),
            advice.diagnoses == labels if advice else None,
        )

    def _tell(self, told: _Told, nodes: Iterable[str], answers: Mapping[str, str | None]) -> _Told:
        """An answer that cannot hold with those before it is taken as unknown."""
        new = [(node, answers.get(node)) for node in nodes]
        if not self._may_clash or self._log_chance(told.union(new)) > -math.inf:
            return told.union(new)
        for node, state in new:
            possible = self._log_chance(told | {(node, state)}) > -math.inf
            told |= {(node, state if possible else None)}
        return told

    def _whole(self, patient: Patient) -> _Told:
        if self._last is None or self._last[0] is not patient:
            answers = {**patient.answers, **patient.opening}
            self._last = patient, self._tell(frozenset(), answers, answers)
        return self._last[1]

    def _chance(self, states: frozenset[Key], told: _Told) -> float:
        known = _known(told)
        if any(known.get(node, state) != state for node, state in states):
            return 0.0
        both = frozenset((known | dict(states)).items())
        return min(1.0, math.exp(self._log_chance(both) - self._log_chance(told)))

    def _situation(self, told: _Told, open_risks: tuple[Key, ...] = ()) -> Situation:
        return Situation(
            self._model.network,
            self._terms,
            answered=dict(told),
            open_risks=open_risks,
            unstable=any(self._unstable(*finding) for finding in _known(told).items()),
            pace=self._pace,
        )

    def _plan(self, told: _Told) -> Planner:
        model, findings = self._model, _known(told)
        situation = self._situation(told, standing_risks(model, findings))
        return Planner(model, model.beliefs(findings), situation)

    def _conclude(self, told: _Told) -> _Conclusion:
        model, findings = self._model, _known(told)
        posteriors, nodes = model.beliefs(findings).posteriors, model.network.nodes
        states = frozenset((row, nodes[row].states[posteriors[row].argmax()]) for row in model.rows)
        probability, keys = model.outlook(findings).probability, list(model.position)
        excluded = probability < model.limits
        return _Conclusion(
            states,
            frozenset(keys[i] for i in (-probability).argsort(kind="stable")[:3]),
            frozenset(keys[i] for i in excluded.nonzero()[0]),
            self._chance(states, told),
            float(probability[excluded].sum()),
        )


def _known(told: _Told) -> dict[str, str]:
    # Sorted, since a set's order changes between runs and with it the last digit of a product.
    return dict(sorted((node, state) for node, state in told if state is not None))
