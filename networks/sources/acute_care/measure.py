"""Accuracy on DDXPlus: python -m networks.sources.acute_care.measure DATA_FOLDER"""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

import hdsb
from hdsb.evaluation.comparison import at_pace
from hdsb.evaluation.metrics import Estimate
from hdsb.evaluation.patients import Patient
from hdsb.evaluation.table import interval
from hdsb.network import Network

from .build import CONDITION, NAME
from .ddxplus import Row, conditions, findings, openings, read_rows
from .sources import YES, read_sources

DENIED, AFFIRMED = 0.1, 0.02


def misreported(answers: Mapping[str, str], rng: np.random.Generator) -> dict[str, str]:
    """With 10% of what is there denied and 2% of what is not affirmed, risk factors included."""
    items, told = read_sources().items, dict(answers)
    for (node, item), luck in zip(items.items(), rng.random(len(items)).tolist(), strict=True):
        if answers[node] != item.normal:
            told[node] = item.normal if luck < DENIED else answers[node]
        elif luck < AFFIRMED:
            others = [state for state in item.evidences if state != item.normal]
            told[node] = others[rng.integers(len(others))]
    return told


def patients(network: Network, rows: Sequence[Row], *, noisy: bool) -> list[Patient]:
    """Each opens with age, sex, one symptom, and the normal vital signs that the data lack."""
    rng, made = np.random.default_rng(1), []
    stable = {node: network.nodes[node].normal for node in read_sources().vital_signs}
    for row in rows:
        answers, options = findings(row), openings(row)
        opening = stable | {node: answers[node] for node in ("age", "sex")}
        opening |= dict.fromkeys(options[rng.integers(len(options))], YES)
        told = misreported(answers, rng) if noisy else answers
        (truth,) = conditions(row)
        made.append(Patient(opening, {**told, **opening}, frozenset({(CONDITION, truth)})))
    return made


def summary(network: Network, chosen: Sequence[Patient], pace: hdsb.Pace | None) -> str:
    figures = at_pace(network, chosen, pace)
    at_risk = sum(network.diagnoses[key].cant_miss for each in chosen for key in each.diagnoses)
    missed: Estimate | None = figures["missed"]
    assert missed
    cells = (
        pace or "told everything",
        f"{len(chosen):,}",
        interval(figures["accuracy"], 100, 1),
        interval(figures["questions"], 1, 2) if pace else "",
        f"{missed.value * len(chosen):.0f} of {at_risk:,}",
    )
    return " | ".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=f"Measure the {NAME} network on DDXPlus.")
    parser.add_argument("data", type=Path, help="the DDXPlus folder, or a folder that holds it")
    parser.add_argument("--split", choices=("fit", "test"), default="fit")
    parser.add_argument("--patients", type=int, default=4_000)
    arguments = parser.parse_args()
    if arguments.patients < 1:
        parser.error("a sample needs at least one patient")
    try:
        rows = read_rows(arguments.data, arguments.split)
    except OSError as error:
        parser.error(str(error))
    network = hdsb.load(NAME)
    single = [row for row in rows if len(row.pathology_candidates) == 1]
    print(f"{len(single):,} of {len(rows):,} rows have a single candidate.")
    order = np.random.default_rng(0).permutation(len(single))[: arguments.patients]
    for noisy, title in ((False, "As recorded"), (True, "Misreported")):
        chosen = patients(network, [single[i] for i in order], noisy=noisy)
        for pace in (hdsb.Pace.QUICK, hdsb.Pace.STANDARD, None):
            print(f"| {title} | {summary(network, chosen, pace)} |", flush=True)


if __name__ == "__main__":
    main()
