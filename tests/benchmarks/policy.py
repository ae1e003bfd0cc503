"""Figures of docs/policy.md.

    python -m tests.benchmarks.policy DATA_FOLDER [cases] [unseen] [speed]

The folder holds sd90, muzhi, dxy and mz10, each with train.jsonl and test.jsonl.
"""

import sys
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

import numpy as np

import hdsb
from hdsb.evaluation.comparison import Trial, at_pace, compare
from hdsb.evaluation.patients import from_consultations, simulate
from hdsb.evaluation.table import interval
from hdsb.learning.consultations import read_consultations
from hdsb.learning.naive_bayes import naive_bayes
from hdsb.training.policy.random_networks import random_network
from tests.clinic import case_with
from tests.inference.pgmpy_model import example_network

SETS = ("sd90", "muzhi", "dxy", "mz10")
COLUMNS = (
    ("accuracy", 100, 1),
    ("questions", 1, 2),
    ("top 3", 100, 1),
    ("calibration error", 100, 1),
    ("match rate", 100, 1),
    ("match rate 2", 100, 1),
    ("IReS-1", 1, 3),
    ("IReS-2", 1, 3),
)


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def learned(data, name):
    return naive_bayes(read_consultations(data / name / "train.jsonl"), name, name)


def cases(data):
    for name in SETS:
        network = learned(data, name)
        tests = from_consultations(network, read_consultations(data / name / "test.jsonl"))
        for pace in (*hdsb.Pace, None):
            figures = at_pace(network, tests.patients, pace)
            shown = [interval(figures[figure], *form) for figure, *form in COLUMNS]
            plain = (each.split()[0] for each in shown[2:])
            row(name, pace or "everything", *shown[:2], *plain)


def unseen(data):
    """The bundled policy's lead over greedy at equal cost, at each of its five prices."""
    networks = [learned(data, name) for name in SETS]
    networks += map(example_network, ("hepar2", "win95pts", "pathfinder"))
    networks += map(random_network, range(1000, 1008))
    for network in networks:
        trial = Trial(network, ("bundled", "greedy"), hdsb.Pace.THOROUGH, simulated=True)
        ours, greedy = compare(trial, simulate(network, 500))
        costs, accuracies = zip(*((p.cost, p.accuracy) for p in greedy.curve), strict=True)
        leads = [100 * (p.accuracy - np.interp(p.cost, costs, accuracies)) for p in ours.curve]
        row(network.name, *(f"{lead:+.1f}" for lead in leads))


def speed(data):
    """From a case whose posteriors and joints are known, to its worded suggestions."""
    networks = [*map(hdsb.load, ("alarm", "chest-pain", "acute-care")), learned(data, "sd90")]
    for network in (*networks, *map(example_network, ("hepar2", "pathfinder"))):
        times = []
        for patient in simulate(network, 40, seed=1):
            case = case_with(network, **patient.opening)
            while True:
                now = case.assess()
                survey = now._planner._survey
                _ = now.differential, survey.groups and survey.forecast.found
                start = perf_counter()
                steps = now.next_steps
                times.append(1000 * (perf_counter() - start))
                if not steps:
                    break
                for node in steps[0].nodes:
                    case.observe(node, patient.answers[node])
        row(network.name, f"{median(times):.2f}", f"{quantiles(times, n=20)[-1]:.2f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (cases, unseen, speed)}
    for name in sys.argv[2:] or parts:
        parts[name](Path(sys.argv[1]))
