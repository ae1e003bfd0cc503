"""The training and evaluation behind docs/published.md. Each result is kept in a work folder."""

import json
import random
import sys
from functools import cache, wraps
from time import process_time

import msgspec
import torch

from hdsb.evaluation.comparison import Trial, at_pace, compare
from hdsb.evaluation.metrics import ratios
from hdsb.evaluation.patients import Unlisted, from_consultations
from hdsb.evaluation.physician import beside_physician
from hdsb.evaluation.relevance import Relevance
from hdsb.inquiry.situation import Pace
from hdsb.learning.consultations import read_consultations
from hdsb.learning.naive_bayes import naive_bayes
from hdsb.training.published.cases import read_cohort
from hdsb.training.published.cohort import cohort_of
from hdsb.training.published.export import as_onnx
from hdsb.training.published.run import Run
from hdsb.training.published.settings import Method, Part, Settings, usual_rounds
from hdsb.training.published.simulator import play
from tests.benchmarks.staged_cases import staged_appendicitis


def kept(job):
    """So that an interrupted benchmark goes on where it stopped."""

    @wraps(job)
    def run(data, work, *names):
        path = work / f"{' '.join([job.__name__, *names])}.json"
        if not path.exists():
            path.write_bytes(msgspec.json.encode(job(data, work, *names)))
            print(f"Done: {path.stem}", file=sys.stderr, flush=True)
        return json.loads(path.read_text())

    return run


@cache
def task(data, name):
    """The network, the cohort to train on, and the test patients."""
    if name == "appendicitis":
        network, train, test = staged_appendicitis(data)
        return network, cohort_of(network, train, Unlisted.UNKNOWN), test
    network = naive_bayes(read_consultations(data / name / "train.jsonl"), name, name)
    test = from_consultations(network, read_consultations(data / name / "test.jsonl")).patients
    return network, read_cohort(data / name / "train.jsonl", network, Unlisted.NO), test


@kept
def trained(data, work, name, method, *switches):
    """As `hdsb train policy` does. The figures are on the test cases, without the safety rules."""
    network, cohort, test = task(data, name)
    without = tuple(Part(part) for part in switches if part != "double")
    settings = Settings(Method(method), usual_rounds(len(cohort)), 0, without, "double" in switches)
    checkpoint, started = work / f"{' '.join([name, method, *switches])}.checkpoint", process_time()
    checkpoint.unlink(missing_ok=True)
    run = Run(cohort, settings, checkpoint)
    list(run.rounds())
    if not switches:
        (work / f"{name} {method}.onnx").write_bytes(as_onnx(run.system, cohort.knowledge, ""))
    minutes = (process_time() - started) / 60
    checkpoint.unlink()
    figures = {} if name == "appendicitis" else unruled(network, run.system, cohort, test)
    return {"minutes": minutes, "curve": run.curve, **figures}


@torch.no_grad()
def unruled(network, system, cohort, patients):
    cases, relevance = cohort_of(network, patients), Relevance(network, patients)
    assert cases.diseases == cohort.diseases
    turns = play(cases, torch.arange(len(cases)), system.choose)
    right = system.classify(turns.answers[turns.ends]).argmax(dim=1) == cases.disease
    dialogues = turns.order.split(turns.case.bincount().tolist())
    asked = ([network.orders[order] for order in each[:-1].tolist()] for each in dialogues)
    return ratios(
        [
            {"own accuracy": (hit, 1), "questions": (len(steps), 1), **relevance.of(patient, steps)}
            for patient, hit, steps in zip(patients, right.tolist(), asked, strict=True)
        ]
    )


def policy(data, work, name, method):
    if method == "bundled":
        return method
    trained(data, work, name, method)
    return str(work / f"{name} {method}.onnx")


@kept
def evaluated(data, work, name, method):
    """As `hdsb evaluate --pace quick --patients 2000` does. `method` may also be a pace."""
    network, _, everyone = task(data, name)
    test = random.Random(0).sample(everyone, min(len(everyone), 2000))
    if method in tuple(Pace):
        return at_pace(network, test, Pace(method))
    trial = Trial(network, (policy(data, work, name, method),), Pace.QUICK)
    return compare(trial, test, population=everyone)[0].figures


@kept
def assisted(data, work, name, method):
    network, _, test = task(data, name)
    return beside_physician(Trial(network, (policy(data, work, name, method),)), test)[0].figures
