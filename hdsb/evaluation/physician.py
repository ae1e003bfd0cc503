"""MedRIA's evaluation: a policy beside the physician whose findings a case records."""

import math
import random
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations

from ..errors import BadValueError
from ..inquiry.facts import STAGES
from ..network import Network
from ..reasoning.value import Group
from .baselines import Checklist
from .comparison import Trial
from .contenders import contender
from .inquiry import Inquirer, Inquiry
from .metrics import Estimate, ratios
from .patients import Patient


@dataclass(frozen=True)
class Agreement:
    policy: str
    figures: dict[str, Estimate | None]


def kendall_distance(first: Sequence[Hashable], second: Sequence[Hashable]) -> float | None:
    """The share of the pairs in both that they put in opposite orders. None if there is no pair."""
    places = {item: place for place, item in enumerate(second)}
    pairs = list(combinations([places[item] for item in first if item in places], 2))
    return sum(a > b for a, b in pairs) / len(pairs) if pairs else None


class Physician:
    """Accepts a suggestion that is in the record, and else asks something that is."""

    def __init__(self, network: Network, patient: Patient, seed: int) -> None:
        #: The questions and orders of the record, in its order.
        self.orders = tuple(dict.fromkeys(map(network.ordered_with, patient.recorded)))
        self.overruled = 0
        self._network, self._opening, self._left = network, patient.opening, list(self.orders)
        self._random = random.Random(seed)

    def __call__(self, suggested: Group) -> Group | None:
        if not self._left:
            return None
        order = self._network.ordered_with(suggested[0])
        if order not in self._left:
            stages = [STAGES.index(self._network.nodes[each[0]].stage) for each in self._left]
            earliest = min(stages)
            among = [each for each, s in zip(self._left, stages, strict=True) if s == earliest]
            order = self._random.choice(among)
            self.overruled += 1
        self._left.remove(order)
        return tuple(node for node in order if node not in self._opening)


def beside_physician(
    trial: Trial, patients: Sequence[Patient], advance: Callable[[], object] = lambda: None
) -> list[Agreement]:
    """docs/evaluation.md defines each figure. `advance` is called after each patient."""
    network = trial.network
    if not any(patient.recorded for patient in patients):
        raise BadValueError("These cases record nothing that a physician went on to find.")
    entrants = [contender(name, network, trial.pace) for name in trial.policies]
    inquirer = Inquirer(network, trial.terms, trial.pace)
    rows: list[list[dict[str, tuple[float, float]]]] = [[] for _ in entrants]
    for seed, patient in enumerate(patients):
        for entrant, own in zip(entrants, rows, strict=True):
            policy = entrant.stops[entrant.usual] or Checklist(math.inf)
            physician = Physician(network, patient, seed)
            alone = inquirer.inquire(patient, policy)
            together = inquirer.inquire(patient, policy, physician)
            steps = [network.ordered_with(group[0]) for group in alone.asked]
            distance = kendall_distance(steps, physician.orders)
            own.append(
                {
                    "physician's questions": (len(physician.orders), 1),
                    **_measures("alone", patient, alone),
                    "Kendall distance": (distance or 0, distance is not None),
                    **_measures("together", patient, together),
                    "physician's share": (physician.overruled, len(physician.orders)),
                }
            )
        advance()
    return [Agreement(e.name, ratios(own)) for e, own in zip(entrants, rows, strict=True)]


def _measures(how: str, patient: Patient, inquiry: Inquiry) -> dict[str, tuple[float, float]]:
    found = {node for group in inquiry.asked for node in group}.intersection(patient.recorded)
    return {
        f"questions {how}": (len(inquiry.asked), 1),
        f"recall {how}": (len(found), len(patient.recorded)),
        f"accuracy {how}": (inquiry.right, 1),
    }
