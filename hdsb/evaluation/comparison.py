"""Several policies on the same patients, under the same safety rules and costs."""

import multiprocessing
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

from ..inquiry.learned import Learned
from ..inquiry.policy_file import bundled_policy
from ..inquiry.situation import Pace, Terms
from ..network import Network
from .contenders import contender
from .curves import Contrast, Curve, Point
from .inquiry import Inquirer, Inquiry
from .metrics import Estimate, summarise
from .patients import Patient
from .relevance import Relevance

_CHUNK = 16


@dataclass(frozen=True)
class Trial:
    network: Network
    #: As `contender` takes them. The first is compared with the others.
    policies: tuple[str, ...]
    pace: Pace = Pace.STANDARD
    terms: Terms = Terms()  # noqa: RUF009  It is frozen.
    #: Whether the patients are simulated from the network. See `Curve`.
    simulated: bool = False


@dataclass(frozen=True)
class Result:
    policy: str
    #: The stopping point that `figures` are for.
    stop: str
    figures: dict[str, Estimate | None]
    curve: list[Point]
    #: How the first policy does against this one.
    first_against_it: Contrast | None
    set_aside: int


def compare(
    trial: Trial,
    patients: Sequence[Patient],
    jobs: int = 1,
    advance: Callable[[], object] = lambda: None,
    population: Sequence[Patient] = (),
) -> list[Result]:
    """`advance` is called after each patient. The results do not depend on `jobs`.
    Associations between symptoms are counted in `population`, or else among the patients.

    A later policy is reported at the first stopping point that is as accurate as the first
    policy, or else at its last. Asking everything is reported whole.
    """
    runner, by_patient = _Runner(trial), []
    for inquiries in _run(runner, patients, jobs):
        by_patient.append(inquiries)
        advance()
    relevance = Relevance(trial.network, population or patients)
    results: list[Result] = []
    for entrant, own in zip(runner.contenders, zip(*by_patient, strict=True), strict=True):
        stops, runs = list(entrant.stops), list(zip(*own, strict=True))
        curve, shown = Curve(runs, expected=trial.simulated), stops.index(entrant.usual)
        points, contrast = curve.points(stops), None
        if not results:
            first, first_shown, to_match = curve, shown, points[shown].accuracy
        else:
            contrast = first.against(curve, first_shown)
            if entrant.stops[entrant.usual]:
                shown = next((i for i, p in enumerate(points) if p.accuracy >= to_match), -1)
        figures = summarise(patients, runs[shown], relevance)
        set_aside = sum(inquiry.set_aside for inquiry in runs[shown])
        results.append(Result(entrant.name, stops[shown], figures, points, contrast, set_aside))
    return results


def at_pace(
    network: Network, patients: Sequence[Patient], pace: Pace | None
) -> dict[str, Estimate | None]:
    """The bundled policy's figures alone or, with no pace, those of asking everything."""
    inquirer = Inquirer(network, Terms(), pace or Pace.STANDARD)
    policy = Learned(bundled_policy(), pace.thrift) if pace else None
    inquiries = [inquirer.inquire(patient, policy) for patient in patients]
    return summarise(patients, inquiries, Relevance(network, patients))


class _Runner:
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.contenders = [contender(name, trial.network, trial.pace) for name in trial.policies]
        self._inquirer = Inquirer(trial.network, trial.terms, trial.pace)

    def __call__(self, patient: Patient) -> list[list[Inquiry]]:
        """For each policy, the inquiry at each of its stopping points."""
        return [
            [self._inquirer.inquire(patient, policy) for policy in entrant.stops.values()]
            for entrant in self.contenders
        ]


def _run(runner: _Runner, patients: Sequence[Patient], jobs: int) -> Iterator[list[list[Inquiry]]]:
    jobs = min(jobs, len(patients) // _CHUNK)
    if jobs < 2:
        yield from map(runner, patients)
        return
    # Forking would copy the locks of onnxruntime's and the progress bar's threads.
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, context, _start_worker, (runner.trial,)) as pool:
        yield from pool.map(_in_worker, patients, chunksize=_CHUNK)


_worker: list[_Runner] = []


def _start_worker(trial: Trial) -> None:
    _worker.append(_Runner(trial))


def _in_worker(patient: Patient) -> list[list[Inquiry]]:
    return _worker[0](patient)
