"""One case's beliefs and situation, as the `Prospect` that the rules and a policy read."""

from functools import cached_property

import numpy as np

from ..inference import Beliefs
from ..network import Node
from ..reasoning.blocks import Numbers
from ..reasoning.model import Model
from .facts import facts
from .forecast import Forecast
from .prospect import BLOCKED, Awaited, Doubt, Indices, Offer, Prospect
from .situation import Pace, Situation

#: A gate is not asked if any other answer than the expected one is less likely than this.
FOREGONE = 1e-4
#: Beyond the `_FEW` most probable, a diagnosis is negligible under this share of its threshold, or
#: of 2%. It still counts in the information on the whole differential.
_FEW, _NEGLIGIBLE = 16, 1 / 200


class Survey:
    """`groups` are the steps not yet asked or ordered, and `firsts` the first node of each."""

    def __init__(self, model: Model, beliefs: Beliefs, situation: Situation) -> None:
        self._model = model
        self._beliefs = beliefs
        self._situation = situation
        self.groups = situation.groups()
        self.firsts = model.network.nodes.each([group[0] for group in self.groups])
        self.forecast = Forecast(model, beliefs, self.groups, list(situation.pending))

    @cached_property
    def places(self) -> dict[str, int]:
        return {node: i for i, group in enumerate(self.groups) for node in group}

    @cached_property
    def first(self) -> Indices:
        """`Offer.first`."""
        gates = {node.gate: node for node in self.firsts if node.gate}
        if not gates:
            return np.arange(len(self.firsts))
        before = {gate: self._place_before(node, gate) for gate, node in gates.items()}
        places = (before.get(node.gate or "") for node in self.firsts)
        return np.array([i if place is None else place for i, place in enumerate(places)])

    def _place_before(self, node: Node, gate: str) -> int | None:
        """The step to take before this node, `BLOCKED`, or None if its gate is passed."""
        first = self._situation.first_needed(node)
        # A man is not asked about pregnancy.
        if first is node or self._beliefs.posteriors[gate].max() > 1 - FOREGONE:
            return None
        return BLOCKED if first is None else self.places[first.id]

    @cached_property
    def _chances(self) -> tuple[Numbers, Numbers]:
        """Of each diagnosis, and of its absence."""
        return self._model.split(self._model.stack(self._beliefs.posteriors))

    @cached_property
    def _rows(self) -> Indices:
        """The diagnoses that the prospect holds. Of many, it leaves out the negligible ones."""
        probability, limits = self._chances[0], self._model.limits
        least = np.where(limits > 0, np.minimum(limits, 0.02), 0.02) * _NEGLIGIBLE
        return np.flatnonzero(probability >= np.minimum(least, np.sort(probability)[-_FEW:][0]))

    @cached_property
    def labels(self) -> list[str]:
        """Those of the prospect's diagnoses."""
        return [self._model.diagnoses[row].label for row in self._rows.tolist()]

    @cached_property
    def prospect(self) -> Prospect:
        model, situation, forecast = self._model, self._situation, self.forecast
        is_open = np.zeros((len(model.diagnoses), 1), bool)
        is_open[[model.position[key] for key in situation.open_risks]] = True
        sides = (*self._chances, model.limits, *forecast.split)
        probability, against, limits, present, absent = map(self._kept, sides)
        asked = {model.network.ordered_with(n) for n in (*situation.answered, *situation.pending)}
        return Prospect(
            Doubt(probability, against, limits, is_open[self._rows], len(model.rows) > 1),
            facts(model, self.groups),
            self._offer(),
            present,
            absent,
            forecast.found.groups,
            _for_one_patient(forecast.alone.whole),
            self._kept(forecast.alone.each),
            np.array([len(asked)]),
            model.network.about.least_value,
            np.array([situation.pace is not Pace.QUICK]),
            self._awaited() if situation.pending else None,
        )

    def _kept(self, by_diagnosis: Numbers) -> Numbers:
        return _for_one_patient(by_diagnosis[self._rows])

    def _offer(self) -> Offer:
        situation, firsts = self._situation, self.firsts
        cost = np.array([situation.terms.cost(node) for node in firsts])
        burden = np.array([situation.burden(node) for node in firsts]) if situation.waits else cost
        unasked = np.ones((len(firsts), 1), bool)
        return Offer(unasked, self.first[:, None], *map(_for_one_patient, (cost, burden)))

    def _awaited(self) -> Awaited:
        situation, beside = self._situation, self.forecast.beside
        latest = max(situation.pending.values())
        return Awaited(
            _for_one_patient(beside.whole),
            self._kept(beside.each),
            self._kept(self.forecast.chance_awaited_under(self._model.limits)),
            np.array([situation.terms.turnaround(node) < latest for node in self.firsts])[:, None],
        )


def _for_one_patient(array: Numbers) -> Numbers:
    """In single precision, as in training. Numbers too small for it would slow every product."""
    return (array.astype(np.float32) * (array > 1e-18))[..., None]
