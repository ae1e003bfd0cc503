"""The patients that a policy is run on: simulated from a network, or read from a case file."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache

import numpy as np

from ..errors import BadValueError, FileError, HdsbError, UnknownNameError
from ..learning.consultations import Answer, Consultation
from ..network import Network, Role, Stage
from ..network.names import Names, quote
from ..reasoning.model import Key, model_of


class Unlisted(StrEnum):
    """How a case answers a question that it does not list."""

    NO = "no"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Patient:
    #: What is known before the first question. It costs nothing.
    opening: Mapping[str, str | None]
    #: The answer to each question. None, or a node that is left out, is "unknown".
    answers: Mapping[str, str | None]
    #: Every diagnosis that the patient has.
    diagnoses: frozenset[Key]
    #: What the physician went on to find, in order. If simulated, all that is not normal.
    recorded: tuple[str, ...] = ()


@dataclass(frozen=True)
class Cases:
    patients: list[Patient]
    #: Findings that the network lacks. They are left out.
    unknown_findings: list[str]
    #: Diseases that the network lacks. Their cases count as wrong.
    unknown_diseases: list[str]


def openings(network: Network) -> list[tuple[str, str]]:
    """What a patient may present with: a complaint, or else an abnormal symptom, sign or test."""
    if network.complaints:
        return list(network.complaints)
    caused = network.downstream(*(node for node, _ in network.diagnoses))
    nodes = [n for n in network.nodes.values() if n.observable and n.id in caused]
    nodes = [node for node in nodes if node.role is Role.FINDING]
    early = [node for node in nodes if node.stage is not Stage.TEST]
    return [(n.id, s) for n in early or nodes for s in n.states if n.is_abnormal(s)]


def simulate(network: Network, count: int, seed: int = 0) -> list[Patient]:
    """Each patient's opening is drawn by its frequency, and the rest given that opening.

    So the network's probabilities are the true ones for these patients.
    """
    model, rng, options = model_of(network), np.random.default_rng(seed), openings(network)
    nodes = network.nodes
    chances = np.array([model.prior.posteriors[n][nodes[n].states.index(s)] for n, s in options])
    if not chances.any():
        raise BadValueError(f"{network.title} has no finding that a patient could present with.")
    patients = []
    for option, size in zip(options, rng.multinomial(count, chances / chances.sum()), strict=True):
        opening = dict([option])
        drawn = model.engine.infer(opening).sample(rng, size).items() if size else ()
        for i in range(size):
            truth = {name: nodes[name].states[states[i]] for name, states in drawn}
            answers = {name: state for name, state in truth.items() if nodes[name].observable}
            diagnoses = frozenset(key for key in network.diagnoses if truth[key[0]] == key[1])
            found = (n for n in answers if answers[n] != nodes[n].normal and n not in opening)
            patients.append(Patient(opening, answers, diagnoses, tuple(found)))
    return [patients[i] for i in rng.permutation(count)]


def from_consultations(
    network: Network, consultations: Sequence[Consultation], unlisted: Unlisted = Unlisted.NO
) -> Cases:
    """Names are matched to the network's ids and labels, without regard to case."""
    normal = {n.id: n.normal for n in network.nodes.values() if n.observable and n.normal}
    assumed: dict[str, str | None] = dict(normal) if unlisted is Unlisted.NO else {}
    findings: dict[str, None] = {}
    diseases: dict[str, None] = {}
    states = [(n.id, s) for n in network.nodes.values() if n.named_diagnoses for s in n.states]
    by_state = Names(state for _, state in states)

    @cache
    def diagnosis(name: str) -> Key | None:
        """None for a normal state, which is no disease."""
        try:
            return network.diagnosis(name).key
        except UnknownNameError:
            state = by_state.find(name)
        keys = [key for key in states if key[1] == state]
        if len(keys) != 1:
            diseases[name] = None
            return "", name
        return keys[0] if keys[0] in network.diagnoses else None

    @lru_cache(maxsize=None, typed=True)
    def reading(name: str, answer: Answer) -> tuple[str, str | None] | None:
        node = network.nodes.find(name)
        if node is None:
            findings[name] = None
            return None
        return node.id, None if answer is None else node.read(answer)[0]

    def read(answers: Mapping[str, Answer]) -> dict[str, str | None]:
        return dict(filter(None, (reading(*pair) for pair in answers.items())))

    patients = []
    for case in consultations:
        try:
            opening, listed = read(case.explicit), read(case.answers)
            patients.append(
                Patient(
                    opening,
                    ChainMap[str, str | None](listed, assumed),
                    frozenset(filter(None, map(diagnosis, case.diseases))),
                    tuple(n for n in listed if n not in opening and network.nodes[n].observable),
                )
            )
        except HdsbError as error:
            raise FileError(f"{case.place}: {error}") from None
    if diseases and not any(network.diagnoses.keys() & p.diagnoses for p in patients):
        raise FileError(
            f"{network.title} has none of these cases' diseases, such as "
            f"{quote(next(iter(diseases)))}."
        )
    return Cases(patients, list(findings), list(diseases))
