"""Four diseases. The opening gives the organ, and one question then tells its two apart."""

import json
import random

from hdsb.evaluation.patients import Unlisted
from hdsb.training.published.cases import read_cohort

DISEASES = {
    "Asthma": ("chest", "Cough", "Wheeze"),
    "Pneumonia": ("chest", "Cough", "Sputum"),
    "Ulcer": ("belly", "Pain", "Heartburn"),
    "Colitis": ("belly", "Pain", "Diarrhoea"),
}
NOISE = ("Tired", "Itch", "Headache")


def toy_lines(count=200, grouped=True):
    rng = random.Random(0)
    for i in range(count):
        disease, (group, opening, telling) = list(DISEASES.items())[i % 4]
        implicit = {telling: True} | {name: True for name in NOISE if rng.random() < 0.1}
        line = {"disease": disease, "explicit": {opening: True}, "implicit": implicit}
        yield line | ({"group": group} if grouped else {})


def written(path, lines):
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


def toy_cohort(folder, grouped=True):
    return read_cohort(written(folder / "toy.jsonl", toy_lines(200, grouped)), None, Unlisted.NO)
