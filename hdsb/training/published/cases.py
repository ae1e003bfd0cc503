"""The cases to train on: read from an inquiry case file, or simulated from a network."""

from collections.abc import Sequence
from pathlib import Path

from ...errors import FileError
from ...evaluation.patients import Unlisted, from_consultations, simulate
from ...learning.consultations import Consultation, read_consultations
from ...learning.naive_bayes import naive_bayes
from ...network import Network
from ...network.names import quote
from ...reasoning.model import Key
from .cohort import Cohort, cohort_of

SIMULATED = 20_000


def simulated_cohort(network: Network, seed: int) -> Cohort:
    return cohort_of(network, simulate(network, SIMULATED, seed))


def read_cohort(path: Path, network: Network | None, unlisted: Unlisted) -> Cohort:
    """With no network, the findings are those of the one that `hdsb learn` makes of the file."""
    consultations = read_consultations(path)
    network = network or _learned(consultations, path)
    found = from_consultations(network, consultations, unlisted)
    strangers = {*found.unknown_findings, *found.unknown_diseases}
    grouped = any(case.group for case in consultations)
    groups: dict[frozenset[Key], str] = {}
    for case, patient in zip(consultations, found.patients, strict=True):
        if lacking := [name for name in (*case.diseases, *case.answers) if name in strangers]:
            raise FileError(f"{case.place}: {network.title} has no {quote(lacking[0])}.")
        if grouped and not case.group:
            raise FileError(f"{case.place}: it has no group, though other cases have one.")
        if (first := groups.setdefault(patient.diagnoses, case.group)) != case.group:
            raise FileError(
                f"{case.place}: its group is {quote(case.group)}, but an earlier case puts the "
                f"same disease in {quote(first)}."
            )
    return cohort_of(network, found.patients, unlisted, groups if grouped else None)


def _learned(consultations: Sequence[Consultation], path: Path) -> Network:
    for case in consultations:
        plain = all(isinstance(answer, bool | None) for answer in case.answers.values())
        if len(case.diseases) != 1 or not plain:
            raise FileError(
                f"{case.place}: without --network, a case must have one disease, and only true, "
                "false or null as answers."
            )
    return naive_bayes(consultations, path.stem, path.name)
