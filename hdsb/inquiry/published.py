"""A published inquiry system, run from its ONNX file on a network with the same findings.

Unlike the bundled policy it reads the answers themselves, in the order in which they came.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..errors import BadValueError
from ..network import Network
from ..network.names import Names, fold
from ..reasoning.wording import listing
from ..runtime import OnnxModel
from .policy import Rating
from .prospect import Prospect
from .rules import Ruling

SIGNATURE = {"kind": "hdsb published policy", "version": "1"}
INPUTS = ("answers", "opening", "turn", "memory")
OUTPUTS = ("scores", "go on", "diseases", "next memory")
#: How many numbers a system may carry from one turn to the next.
MEMORY = 3
#: An answer's code. The states that the file lists for the finding follow from `FIRST_STATE`.
UNASKED, UNKNOWN, FIRST_STATE = 0, 1, 2
#: The score of a finding that the system would not ask for now.
UNRATED = -1e6

#: Nodes and their states. None is "unknown".
Answers = tuple[tuple[str, str | None], ...]
#: What the patient opened with, and then what each question or order brought.
Dialogue = tuple[Answers, ...]


class Knowledge(msgspec.Struct, frozen=True):
    """What a file records of its task, in the order of its inputs and outputs."""

    findings: dict[str, tuple[str, ...]]
    #: The labels of the diagnoses in each class that it tells apart.
    diseases: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, eq=False)
class Advice:
    """A system's view at one turn of a dialogue. It is a `Policy` for that turn."""

    places: Mapping[str, int]
    scores: NDArray[np.float32]
    go_on: bool
    #: The folded labels of what its own classifier would diagnose.
    diagnoses: frozenset[str]
    memory: NDArray[np.int64]

    def rate(self, prospect: Prospect, ruling: Ruling) -> Rating:
        """The rules may call for a step that it does not rate. Those go by bits for their cost."""
        by_finding, places = self.scores.tolist(), self.places
        rated = np.array([[by_finding[places[group[0]]]] for group in prospect.facts.groups])
        worth = (prospect.added / prospect.offer.cost).astype(float)
        scores = np.where(rated > UNRATED, rated, UNRATED + worth / (1 + worth))
        return Rating(scores, np.array([self.go_on]))


class Published:
    def __init__(self, model: OnnxModel, network: Network) -> None:
        """Raises `BadValueError`, naming the findings that differ, if the two do not match."""
        self._model, known = model, knowledge(model)
        self._codes = _matched(known, network, model)
        self._places = {node: place for place, node in enumerate(self._codes)}
        self._diseases = [frozenset(map(fold, labels)) for labels in known.diseases]
        self._advice = lru_cache(5_000)(self._advise)

    def advise(self, dialogue: Dialogue) -> Advice:
        # From the start, so that each turn finds the one before it remembered.
        for turns in range(1, len(dialogue)):
            self._advice(dialogue[:turns])
        return self._advice(dialogue)

    def _advise(self, dialogue: Dialogue) -> Advice:
        answers = np.zeros((1, len(self._places)), np.int64)
        opening = np.zeros_like(answers, bool)
        for turn, told in enumerate(dialogue):
            for node, state in told:
                if (place := self._places.get(node)) is not None:
                    answers[0, place] = UNKNOWN if state is None else self._codes[node][state]
                    opening[0, place] = turn == 0
        before = dialogue[:-1]
        memory = self._advice(before).memory if before else np.zeros((1, MEMORY), np.int64)
        inputs = answers, opening, np.array([len(before)], np.int64), memory
        scores, go_on, diseases, memory = self._model.run(dict(zip(INPUTS, inputs, strict=True)))
        diagnoses = self._diseases[int(diseases.argmax())]
        return Advice(self._places, scores[0], bool(go_on[0]), diagnoses, memory)


def holds_one(model: OnnxModel) -> bool:
    return model.metadata.get("kind") == SIGNATURE["kind"]


def knowledge(model: OnnxModel) -> Knowledge:
    try:
        return msgspec.json.decode(model.metadata.get("knowledge", ""), type=Knowledge)
    except msgspec.DecodeError:
        raise model.damaged("it does not record the findings that it knows") from None


def probe(findings: int) -> dict[str, NDArray[Any]]:
    """Fixed inputs: two patients, each with one state of every third finding."""
    answers = (np.arange(2 * findings, dtype=np.int64).reshape(2, -1) % 3 == 0) * FIRST_STATE
    inputs = answers, answers > 0, np.zeros(2, np.int64), np.zeros((2, MEMORY), np.int64)
    return dict(zip(INPUTS, inputs, strict=True))


def _matched(known: Knowledge, network: Network, model: OnnxModel) -> dict[str, dict[str, int]]:
    """For each of the file's findings in turn, the network's id and the code of each state."""
    nodes = {node.id: node for node in network.nodes.values() if node.observable}
    ids, codes = Names(nodes), dict[str, dict[str, int]]()
    lacking, unlike = [], []
    for name, states in known.findings.items():
        node_id = ids.find(name)
        if node_id is None or node_id in codes:
            lacking.append(name)
            continue
        own = Names(nodes[node_id].states)
        codes[node_id] = {own.find(s) or "": code for code, s in enumerate(states, FIRST_STATE)}
        if len(states) != len(codes[node_id]) or codes[node_id].keys() != {*nodes[node_id].states}:
            unlike.append(nodes[node_id].label)
    faults = (
        ("Only the policy has", lacking),
        ("Only the network has", [node.label for node in nodes.values() if node.id not in codes]),
        ("The states differ in", unlike),
    )
    if said := [f"{title}: {listing(names, 10)}." for title, names in faults if names]:
        raise BadValueError(
            f"{model.path.name} was trained on other findings than those of {network.title}. "
            + " ".join(said)
        )
    return codes
