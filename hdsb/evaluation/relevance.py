"""How well the questions fit the patient: match rates, and the IReS of the A-SIDDA paper."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from ..network import Network
from ..reasoning.value import Group
from .patients import Patient


class Relevance:
    """Associations (Eq. 6) are counted among `patients`."""

    def __init__(self, network: Network, patients: Sequence[Patient]) -> None:
        self._nodes = network.nodes
        #: For each symptom, a bit for each patient who has it.
        self._holders: Counter[str] = Counter()
        self._partners: Counter[str] = Counter()
        for i, patient in enumerate(patients):
            symptoms = self._abnormal(patient.answers)
            self._holders.update(dict.fromkeys(symptoms, 1 << i))
            self._partners.update(dict.fromkeys(symptoms, len(symptoms) - 1))

    def association(self, asked: str, others: Collection[str]) -> float:
        """The mean, over `others`, of the share of `asked`'s co-occurrences that are with it."""
        holders = self._holders
        together = sum((holders[asked] & holders[other]).bit_count() for other in others)
        return together / (self._partners[asked] * len(others)) if together else 0.0

    def of(self, patient: Patient, asked: Sequence[Group]) -> dict[str, tuple[float, float]]:
        """This patient's part of each measure's numerator and denominator."""
        reported = self._abnormal(patient.opening)
        hidden = set(self._abnormal(patient.answers)).difference(patient.opening)
        confirmed, first, second = list(reported), 0.0, 0.0
        for group in asked:
            first += sum(self.association(node, reported) for node in group)
            second += sum(self.association(node, confirmed) for node in group)
            confirmed += hidden.intersection(group)
        found, requests = len(confirmed) - len(reported), sum(map(len, asked))
        return {
            "match rate": (found / requests, 1) if requests else (0, 0),
            "match rate 2": (found / len(hidden), 1) if hidden else (0, 0),
            "IReS-1": (first, requests),
            "IReS-2": (second, requests),
        }

    def _abnormal(self, answers: Mapping[str, str | None]) -> list[str]:
        return [n for n, state in answers.items() if state and self._nodes[n].is_abnormal(state)]
