"""The assessment: everything that the views show, computed from a case's events alone."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from ..errors import BadValueError
from ..inference import Beliefs
from ..inquiry.learned import Learned
from ..inquiry.planner import Planner
from ..inquiry.policy import Policy
from ..inquiry.policy_file import bundled_policy
from ..inquiry.situation import Situation
from ..inquiry.step import Step
from ..network import Array, Network, Node
from ..reasoning import value
from ..reasoning.differential import Candidate, Revision, candidate, differential, revision
from ..reasoning.explanation import Conflict, Explainer, Explanation
from ..reasoning.hypotheses import Hypothesis, ranked_hypotheses
from ..reasoning.model import Model, Outlook, model_of
from ..reasoning.red_flags import RedFlag
from ..reasoning.wording import LOOK_OUTSIDE, OUTSIDE_SCOPE, listing
from . import events as ev
from . import watch
from .log import Log
from .narration import narrate
from .policies import policy_of
from .state import State
from .watch import Alert

#: With no diagnosis this probable, running out of steps is no reassurance.
CLEAR = 0.8
_MINUTE = timedelta(minutes=1)


@dataclass(frozen=True)
class WhatIf:
    """One result of a test: its chance, and what the differential would then be."""

    state: str
    label: str
    probability: float
    differential: tuple[Candidate, ...]
    has_complaint: bool


@dataclass(frozen=True, eq=False)
class Moment:
    """A point of the timeline: the probability of each of the network's diagnoses."""

    entry: ev.Entry
    label: str
    probabilities: Mapping[tuple[str, str], float]
    suspected: frozenset[str]


@dataclass(frozen=True, eq=False)
class Assessment:
    """An immutable view of a case at the time `at`. Each part is computed when first read.

    Creating one raises `ImpossibleFindingsError` if the findings cannot hold together.
    """

    log: Log
    at: datetime

    def __post_init__(self) -> None:
        _ = self._beliefs

    @property
    def network(self) -> Network:
        return self.log.network

    @property
    def state(self) -> State:
        return self.log.state

    @property
    def findings(self) -> Mapping[str, str]:
        """The state of each node that counts as evidence."""
        return self._beliefs.findings

    @property
    def posteriors(self) -> Mapping[str, Array]:
        return self._beliefs.posteriors

    @property
    def has_complaint(self) -> bool:
        """Whether any finding is abnormal. Until one is, no percentage should be shown."""
        return self._outlook.has_complaint

    @cached_property
    def hypotheses(self) -> tuple[Hypothesis, ...]:
        """Algorithm 1, by falling ranking index."""
        return ranked_hypotheses(self.network, self._outlook.suspected, self.posteriors)

    @cached_property
    def differential(self) -> tuple[Candidate, ...]:
        """The diagnoses among the hypotheses and every open risk, most probable first."""
        risks = watch.open_risks(self._model, self.state, self.state.evidence)
        return differential(self._model, self._outlook, risks)

    @property
    def open_risks(self) -> tuple[Candidate, ...]:
        """Can't-miss diagnoses not yet excluded, confirmed or closed."""
        return tuple(candidate for candidate in self.differential if candidate.open_risk)

    @property
    def confirmed(self) -> tuple[Candidate, ...]:
        """The clinician's diagnoses, with their present probabilities."""
        risks = {risk.key for risk in self.open_risks}
        return tuple(
            candidate(self._model, self._outlook, key, open_risk=key in risks)
            for key in self.state.confirmed
        )

    @property
    def red_flags(self) -> tuple[RedFlag, ...]:
        return self.state.evidence.flags

    @cached_property
    def alerts(self) -> tuple[Alert, ...]:
        """What has shaken a diagnosis or a closed risk, and has not been acknowledged."""
        return watch.alerts(self._model, self.state, unseen=True)

    @cached_property
    def reopened(self) -> tuple[Alert, ...]:
        """Why the differential is open again, acknowledged or not, until the next judgement."""
        return watch.alerts(self._model, self.state, unseen=False)

    @cached_property
    def revision(self) -> Revision | None:
        """What the last revising event did. None before the first."""
        if self.log.revised is None:
            return None
        entry, state = self.log.revised
        for evidence in state.evidence.back_to():
            if outlook := evidence.outlook(self._model):
                risks = watch.open_risks(self._model, state, evidence)
                before = outlook, differential(self._model, outlook, risks)
                return revision(
                    narrate(self.log, entry), before, (self._outlook, self.differential)
                )
        return None

    @cached_property
    def timeline(self) -> tuple[Moment, ...]:
        """A moment for each change in the findings that still stands, given a complaint."""
        return tuple(
            Moment(
                evidence.entry,
                narrate(self.log, evidence.entry),
                dict(zip(self._model.position, outlook.probability.tolist(), strict=True)),
                outlook.suspected,
            )
            for evidence, outlook in watch.trail(self._model, self.state.evidence)
            if evidence.entry and outlook.has_complaint
        )

    def explain(self, diagnosis: str, state: str | None = None) -> Explanation:
        """The findings for and against a diagnosis, and its story."""
        unasked = [
            node.id
            for node in self.network.nodes.values()
            if node.observable and node.id not in self.state.findings
        ]
        return self._explainer.explain(self.network.diagnosis(diagnosis, state).key, unasked)

    @cached_property
    def unexplained(self) -> tuple[str, ...]:
        """The ids of abnormal findings that no leading diagnosis explains."""
        return self._explainer.unexplained(self.differential)

    @cached_property
    def outside(self) -> tuple[str, ...]:
        """In words, the findings that are unexplained, or unknown to the network."""
        words = [self.network.nodes[n].describe(self.findings[n]) for n in self.unexplained]
        return tuple(dict.fromkeys(words + self.state.texts(findings=True)))

    @property
    def look_outside(self) -> tuple[str, ...]:
        """Those of `outside` that the clinician has not acknowledged."""
        return tuple(text for text in self.outside if text not in self.state.acknowledged)

    @property
    def conflict(self) -> float:
        """Jensen's measure for all the findings, in bits. Above zero, they conflict."""
        return self._explainer.conflict

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        return self._explainer.conflicts

    def efficiency(self, test: str, hypothesis: str, state: str | None = None) -> float:
        """Eq. 2 for one result. `state` sets one state of the hypothesis against the rest."""
        node, target = self.network.nodes[test], self.network.nodes[hypothesis]
        position = None if state is None else target.states.index(target.state(state))
        found = value.outcomes(self._model, self._beliefs, [target.id], [(node.id,)])
        return float(value.expected_change(found, position)[0]) / self.state.terms.cost(node)

    def information(self, *tests: str) -> float:
        """The bits that these results, taken together, would give on all the diagnosis nodes."""
        group = tuple(dict.fromkeys(self.network.nodes[test].id for test in tests))
        if not (group and self._model.rows):
            return 0.0
        found = value.outcomes(self._model, self._beliefs, self._model.rows, [group])
        return float(value.information(self._model, found)[0][0])

    def value(self, test: str) -> float:
        """The value for the whole differential: bits over cost, with all of a panel's results."""
        cost = self.state.terms.cost(self.network.nodes[test])
        return self.information(*self.network.ordered_with(test)) / cost

    def recommend(self, hypothesis: str, state: str | None = None) -> Step | None:
        """The paper's Recommend Test: the best efficiency index for one hypothesis, if any."""
        node = self.network.nodes[hypothesis]
        return self._planner.recommend(node, None if state is None else node.state(state))

    def what_if(self, test: str) -> tuple[WhatIf, ...]:
        """Each possible result of an unobserved node. The case does not change."""
        node = self.network.nodes[test]
        if node.id in self.findings:
            raise BadValueError(f"{node.label} is already known.")
        chances = zip(node.states, self.posteriors[node.id].tolist(), strict=True)
        results = ((state, p, self._supposing(node, state)) for state, p in chances if p > 0)
        return tuple(
            WhatIf(state, node.state_label(state), p, then.differential, then.has_complaint)
            for state, p, then in results
        )

    @cached_property
    def stale(self) -> Mapping[str, float]:
        """The age in minutes of each value that is due a repeat."""
        findings = self.state.findings.items()
        return {node: found.age(self.at) for node, found in findings if found.is_stale(self.at)}

    @cached_property
    def next_steps(self) -> tuple[Step, ...]:
        """At most five, best first. There are none before the presenting complaint."""
        if not (self.has_complaint or self.red_flags):
            return ()
        policy = self._own_policy or Learned(bundled_policy(), self.state.pace.thrift)
        return self._planner.next_steps(policy)

    @cached_property
    def policy_note(self) -> str:
        """Where the next steps come from; empty if the case has chosen no policy file."""
        if not self.state.policy.digest:
            return ""
        name = self.state.policy.name
        if self._own_policy:
            return f"Suggested by {name}, in place of the bundled policy."
        return f"{name} is missing or damaged here, so the bundled policy is used."

    @property
    def enough(self) -> bool:
        """No further step is worth its cost, nothing is awaited, and the safety rules allow it."""
        unsafe = self.red_flags or self.open_risks or self.state.outside_scope
        return self.has_complaint and not (unsafe or self.state.pending or self.next_steps)

    @property
    def settled(self) -> bool:
        """It is enough, a diagnosis is clear or confirmed, and nothing points outside the list."""
        clear = self.state.confirmed or any(c.probability >= CLEAR for c in self.differential)
        return self.enough and bool(clear) and not self.look_outside

    @property
    def advice(self) -> str:
        """What to say when there is no step to suggest; empty while there is one."""
        if self.next_steps:
            return ""
        if not self.has_complaint:
            return "Enter the presenting complaint."
        if self.enough and not self.look_outside:
            doubt = "" if self.settled else ", but no diagnosis is clear. Consider other causes"
            return f"No further step is worth its cost{doubt}."
        parts = (
            ("Still unstable", dict.fromkeys(flag.label for flag in self.red_flags)),
            ("Not excluded", [risk.label for risk in self.open_risks]),
            ("Not offered here, but needed before other steps", self._missing_gates()),
            ("Awaiting", [order.label for order in self.state.pending]),
            (OUTSIDE_SCOPE, self.state.outside_scope),
            (LOOK_OUTSIDE, self.look_outside),
        )
        return " ".join(f"{title}: {listing(words)}." for title, words in parts if words)

    @cached_property
    def _own_policy(self) -> Policy | None:
        return policy_of(self.state)

    @cached_property
    def _model(self) -> Model:
        return model_of(self.network)

    @cached_property
    def _beliefs(self) -> Beliefs:
        return self._model.beliefs(self.state.evidence.findings)

    @cached_property
    def _outlook(self) -> Outlook:
        return self._model.outlook(self.findings)

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self._model, self._beliefs)

    @cached_property
    def _planner(self) -> Planner:
        state = self.state
        pending = {
            node: ((order.due_at or self.at + order.turnaround) - self.at) / _MINUTE
            for order in state.pending
            for node in order.awaited
        }
        waits = {s: max(0.0, (at - self.at) / _MINUTE) for s, at in state.queues.free_at.items()}
        situation = Situation(
            self.network,
            state.terms,
            answered=state.findings,
            pending=pending,
            stale={node: age for node, age in self.stale.items() if node not in pending},
            waits=waits | dict.fromkeys(state.queues.out, math.inf),
            open_risks=tuple(risk.key for risk in self.open_risks),
            unstable=bool(self.red_flags),
            pace=state.pace,
        )
        return Planner(self._model, self._beliefs, situation)

    def _missing_gates(self) -> list[str]:
        nodes, state = self.network.nodes, self.state
        gates = {node.gate for node in nodes.values() if node.id not in state.findings}
        lacking = (node for node in state.terms.unavailable if node not in state.findings)
        return [nodes[node].label for node in lacking if node in gates]

    def _supposing(self, node: Node, state: str) -> Assessment:
        event = ev.Observed((ev.Reading(node.id, state, self.at),))
        entry = ev.Entry(len(self.log.entries) + 1, self.at, "", event)
        return Assessment(self.log.extended([entry]), self.at)
