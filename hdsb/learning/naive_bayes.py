"""A naive Bayes network from consultations: one disease, and symptoms independent given it.

A symptom that a case does not list counts as No. Doctors record what they suspect, so learning
only from listed answers would make nearly every symptom look usual in every disease.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..errors import FileError, TooLargeError
from ..network import About, Array, Naming, Network, Node, Role, Stage
from ..network.checks import MAX_NODES
from ..network.names import fold, quote
from .consultations import Consultation

#: Diseases times symptoms. It keeps the network's file within what can be opened.
MAX_PAIRS = 300_000
#: A disease's frequencies are drawn towards those of all cases by one of these numbers of cases.
SMOOTHINGS = (1, 3, 10, 30, 100)
FOLDS = 5
_MOST_CHECKED = 5000

_Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class _Tally:
    """Each case's disease, and the (case, symptom) pairs that are present or not sure."""

    shape: tuple[int, int]
    disease: _Indices
    present: _Indices
    unsure: _Indices

    def fit(self, cases: NDArray[np.bool_], smoothing: float) -> tuple[Array, Array]:
        """P(disease), and P(symptom | disease) as (diseases, symptoms)."""

        def count(pairs: _Indices) -> Array:
            counts = np.zeros(self.shape)
            case, symptom = pairs[cases[pairs[:, 0]]].T
            np.add.at(counts, (self.disease[case], symptom), 1)
            return counts

        sizes = np.bincount(self.disease[cases], minlength=self.shape[0])
        present, known = count(self.present), sizes[:, None] - count(self.unsure)
        overall = (present.sum(axis=0) + 0.5) / (known.sum(axis=0) + 1)
        return (sizes + 1) / (sizes + 1).sum(), (present + smoothing * overall) / (
            known + smoothing
        )

    def cross_validate(self, smoothing: float) -> tuple[float, float]:
        """The mean log-probability of the true disease, and the accuracy, told every symptom."""
        fold_of = np.random.default_rng(0).permutation(len(self.disease)) % FOLDS
        scores: list[float] = []
        right: list[bool] = []
        for held_out in (fold_of == i for i in range(FOLDS)):
            prior, chance = self.fit(~held_out, smoothing)
            checked = np.flatnonzero(held_out)[:_MOST_CHECKED]
            yes, no = np.log(chance).T, np.log1p(-chance).T
            logs = np.tile(np.log(prior) + no.sum(axis=0), (len(checked), 1))
            for pairs, change in ((self.present, yes - no), (self.unsure, -no)):
                case, symptom = pairs[np.isin(pairs[:, 0], checked)].T
                np.add.at(logs, np.searchsorted(checked, case), change[symptom])
            truth = self.disease[checked]
            scores += list(logs[np.arange(len(truth)), truth] - np.logaddexp.reduce(logs, axis=1))
            right += list(logs.argmax(axis=1) == truth)
        return float(np.mean(scores)), float(np.mean(right))


def naive_bayes(consultations: Sequence[Consultation], name: str, source: str) -> Network:
    """`source` says in the network's provenance where the cases came from."""
    diseases, symptoms, tally = _count(consultations)
    checks = {smoothing: tally.cross_validate(smoothing) for smoothing in SMOOTHINGS}
    smoothing = max(checks, key=checks.__getitem__)
    prior, chances = tally.fit(np.ones(len(consultations), bool), smoothing)
    cause, taken = "Disease", set(map(fold, symptoms))
    while fold(cause) in taken:
        cause += "*"
    disease = Node.create(cause, role=Role.DIAGNOSIS, states=tuple(diseases), table=prior)
    namings = {state: Naming(state) for state in diseases if state != disease.normal}
    nodes = [msgspec.structs.replace(disease, diagnoses=namings)]
    nodes += [
        Node.create(
            symptom,
            label=symptom,
            role=Role.FINDING,
            stage=Stage.HISTORY,
            states=("No", "Yes"),
            parents=(cause,),
            table=np.column_stack([1 - chance, chance]),
        )
        for symptom, chance in zip(symptoms, chances.T, strict=True)
    ]
    about = About(
        scope=f"Patients like those of {source}, each with exactly one of its diseases.",
        source=f"Naive Bayes, learned from the {len(consultations):,} cases of {source}. No means "
        f"denied or not listed. Each disease's frequencies are drawn towards those of all cases, "
        f"with the weight of {smoothing} cases.",
        checks=f"Told every symptom, it was right in {checks[smoothing][1]:.1%} of the cases of a "
        f"{FOLDS}-fold cross-validation. It has not been validated on other patients.",
        costs="Every question is taken to cost 1.",
        least_value=0.018,
    )
    return Network(name, nodes, about)


def _count(consultations: Sequence[Consultation]) -> tuple[list[str], list[str], _Tally]:
    for case in consultations:
        if len(case.diseases) != 1:
            raise FileError(f"{case.place}: to learn from a case, it must have one disease.")
        for symptom, answer in case.answers.items():
            if not (answer is None or isinstance(answer, bool)):
                raise FileError(f"{case.place}: {quote(symptom)} must be true, false or null.")
    diseases = sorted({case.diseases[0] for case in consultations})
    symptoms = sorted({symptom for case in consultations for symptom in case.answers})
    if len(diseases) < 2 or not symptoms:
        raise FileError("The cases must hold at least two diseases and a symptom.")
    if len(symptoms) >= MAX_NODES or len(diseases) * len(symptoms) > MAX_PAIRS:
        raise TooLargeError(
            f"The cases hold {len(diseases):,} diseases and {len(symptoms):,} symptoms. The limits "
            f"are {MAX_NODES - 1:,} symptoms, and {MAX_PAIRS:,} pairs of a disease and a symptom."
        )
    row, column = ({name: i for i, name in enumerate(names)} for names in (diseases, symptoms))

    def pairs(wanted: bool | None) -> _Indices:
        found = [
            (i, column[symptom])
            for i, case in enumerate(consultations)
            for symptom, answer in case.answers.items()
            if answer is wanted
        ]
        return np.array(found, np.intp).reshape(-1, 2)

    disease = np.array([row[case.diseases[0]] for case in consultations])
    tally = _Tally((len(diseases), len(symptoms)), disease, pairs(True), pairs(None))
    return diseases, symptoms, tally
