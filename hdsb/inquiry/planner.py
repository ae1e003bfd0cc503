"""One case's next steps: the safety rules first, and a policy's order within them."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..inference import Beliefs
from ..network import Node
from ..reasoning.model import Model
from ..reasoning.value import Group
from ..reasoning.wording import duration
from .facts import AT_THE_BEDSIDE
from .policy import Policy
from .prospect import BLOCKED
from .rules import REDUNDANT, Ruling, Tier, apply_rules
from .situation import Situation
from .step import Step, leading, what_it_tells
from .survey import Survey
from .triage import triage

MOST_STEPS = 5
#: So many open risks each keep a place among them.
RISKS_IN_SIGHT = 3
#: Beside the policy's choice, an optional step is listed if it tells this share of the most that
#: one does for its burden, and the network's `least_value`.
RUNNER_UP = 1 / 4
#: Rounding leaves about this much value on a test that has none.
_NOTHING = 1e-12


class _Entry(NamedTuple):
    tier: int
    group: Group
    #: Its place among the new steps. A repeat has none.
    place: int | None


class Planner:
    def __init__(self, model: Model, beliefs: Beliefs, situation: Situation) -> None:
        self._model = model
        self._beliefs = beliefs
        self._situation = situation
        self._nodes = model.network.nodes
        self._survey = Survey(model, beliefs, situation)
        self._groups = self._survey.groups

    def next_steps(self, policy: Policy) -> tuple[Step, ...]:
        """At most `MOST_STEPS`, best first."""
        repeats = sorted(self._situation.repeats(), key=self._age, reverse=True)
        entries = [
            *(_Entry(self._ruling.tier[i, 0], self._taken(i), i) for i in self._choices(policy)),
            *(_Entry(Tier.REPEAT, group, None) for group in repeats),
        ]
        entries.sort(key=lambda entry: (self._deferred(entry.group), entry.tier))
        # Cheap questions must not crowd out of sight the step that would settle a risk.
        groups = [entry.group for entry in entries]
        shown = list(dict.fromkeys([*groups[:1], *self._settling(entries), *groups]))[:MOST_STEPS]
        return tuple(
            self._repeat(entry.group) if entry.place is None else self._step(entry.place)
            for entry in entries
            if entry.group in shown
        )

    def first_step(self, policy: Policy) -> Group | None:
        """The results that the best new step would bring, without the work of wording it."""
        return min(map(self._taken, self._choices(policy)), key=self._deferred, default=None)

    def recommend(self, hypothesis: Node, state: str | None) -> Step | None:
        """The step with the highest efficiency index (Eq. 2) for one hypothesis."""
        if not self._groups:
            return None
        situation, network = self._situation, self._model.network
        position = None if state is None else hypothesis.states.index(state)
        alone, gain = self._survey.forecast.expected_change(hypothesis.id, position)
        risk = any(
            key[0] == hypothesis.id and state in (None, key[1]) for key in situation.open_risks
        )
        price = situation.terms.cost if risk else situation.burden
        worth = gain / [price(node) for node in self._survey.firsts]
        worth *= (gain >= REDUNDANT * alone) & (self._survey.first != BLOCKED)
        if worth.max() <= _NOTHING:
            return None
        label = (hypothesis if state is None else network.diagnosis(hypothesis.id, state)).label
        return self._through_gate(int(worth.argmax()), f"The most efficient test for {label}", risk)

    def _choices(self, policy: Policy) -> list[int]:
        """The new steps worth listing, best first, and only one for each gate."""
        if not (self._groups and self._model.rows):
            return []
        prospect, ruling = self._survey.prospect, self._ruling
        tier, cost = ruling.tier[:, 0], prospect.offer.cost[:, 0]
        if tier.min() == Tier.NOT_OFFERED:
            return []
        rating = policy.rate(prospect, ruling)
        order = np.lexsort((np.where(tier == Tier.TRIAGE, cost, -rating.scores[:, 0]), tier))
        listed = (tier < Tier.OPTIONAL) | ruling.owed[:, 0]
        if tier.min() < Tier.OPTIONAL or rating.go_on[0]:
            worth = (prospect.added / prospect.offer.burden)[:, 0]
            worth *= (tier == Tier.OPTIONAL) | (tier == Tier.LATER_STAGE)
            least = max(RUNNER_UP * worth.max(), prospect.least_value)
            listed |= (worth >= least) & ~prospect.facts.harmful[:, 0]
            listed[order[0]] = True
        chosen: dict[int, int] = {}
        for i in order[listed[order]].tolist():
            chosen.setdefault(self._survey.first[i], i)
        return list(chosen.values())

    def _settling(self, entries: Sequence[_Entry]) -> list[Group]:
        """For each of the most urgent open risks, the step that tells most about it."""
        if all(entry.place is None for entry in entries):
            return []
        prospect, addresses = self._survey.prospect, self._ruling.addresses[..., 0]
        order = np.argsort(-prospect.doubt.urgency[prospect.risks, 0], kind="stable")
        best = [int(shares.argmax()) for shares in addresses[order] if shares.any()]
        return [self._taken(i) for i in best[:RISKS_IN_SIGHT]]

    def _taken(self, i: int) -> Group:
        """The step's results, or those of the gate that must be answered first."""
        return self._groups[int(self._survey.first[i])]

    def _deferred(self, group: Group) -> bool:
        """While the patient is unstable, bedside steps lead."""
        return self._situation.unstable and self._nodes[group[0]].service not in AT_THE_BEDSIDE

    def _repeat(self, group: Group) -> Step:
        why = f"Due a repeat: last taken {duration(self._age(group))} ago"
        return Step.of(self._situation, group, why, repeat=True)

    def _age(self, group: Group) -> float:
        return max(self._situation.stale[node] for node in group)

    def _step(self, i: int) -> Step:
        prospect, ruling = self._survey.prospect, self._ruling
        addresses, reopens = ruling.addresses[:, i, 0], ruling.reopens[:, i, 0]
        risks = [self._survey.labels[row] for row in prospect.risks.tolist()]
        if self._groups[i] in self._triage:
            why = self._triage[self._groups[i]]
        elif addresses.any():
            why = f"Helps to exclude or confirm {leading(risks, addresses)}"
        elif ruling.owed[i, 0] and reopens.any():
            why = f"Could reopen {leading(risks, prospect.each[prospect.risks, i, 0] * reopens)}"
        else:
            why = what_it_tells(self._survey.labels, prospect, i)
        return self._through_gate(i, why, bool(addresses.any()))

    def _through_gate(self, i: int, why: str, risk: bool) -> Step:
        """The step, or in its place the gate that must be answered first."""
        step = Step.of(self._situation, self._groups[i], why, addresses_risk=risk)
        if self._survey.first[i] == i:
            return step
        why = f"Needed before {step.label}"
        return Step.of(self._situation, self._taken(i), why, addresses_risk=risk)

    @cached_property
    def _triage(self) -> Mapping[Group, str]:
        added = self._survey.forecast.beside.whole
        return triage(
            self._situation, self._beliefs, lambda g: added[self._survey.places[g[0]]] > _NOTHING
        )

    @cached_property
    def _ruling(self) -> Ruling:
        ruling = apply_rules(self._survey.prospect)
        due = [self._survey.places[group[0]] for group in self._triage]
        ruling.tier[[i for i in due if self._survey.first[i] != BLOCKED]] = Tier.TRIAGE
        return ruling
