"""A network's findings and a set of cases, as the tensors that every system trains on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from ...errors import BadValueError, TooLargeError
from ...evaluation.patients import Patient, Unlisted
from ...inquiry.facts import STAGES
from ...inquiry.published import FIRST_STATE, UNASKED, UNKNOWN, Knowledge
from ...network import Network, Node, Role

MAX_FINDINGS = 2000
MAX_STATES = 30
MAX_DISEASES = 2000
MAX_CELLS = 100_000_000
_NEVER = 255


class Questions:
    """What can be asked. An order brings one finding, or all those of a panel.

    Answers are (patients, findings), in the codes of `hdsb.inquiry.published`.
    """

    def __init__(self, network: Network) -> None:
        self.nodes = [network.nodes[name] for order in network.orders for name in order]
        self.findings, self.orders = len(self.nodes), len(network.orders)
        if not self.nodes:
            raise BadValueError(f"{network.title} has no finding to ask for.")
        #: The normal state comes first, so that a channel means the same for every finding.
        self.states = {
            node.id: tuple(sorted(node.states, key=lambda state: state != node.normal))
            for node in self.nodes
        }
        most = max(map(len, self.states.values()))
        if self.findings > MAX_FINDINGS or most > MAX_STATES:
            raise TooLargeError(
                f"These systems take up to {MAX_FINDINGS:,} findings, of up to {MAX_STATES} states."
            )
        self.channels = 1 + most
        self.order_of = torch.tensor([i for i, order in enumerate(network.orders) for _ in order])
        self.stage = torch.tensor([STAGES.index(network.nodes[o[0]].stage) for o in network.orders])
        self._abnormal_from = torch.tensor(list(map(_abnormal_from, self.nodes)), dtype=torch.uint8)
        self._codes = torch.arange(UNKNOWN, UNKNOWN + self.channels, dtype=torch.uint8)[:, None]
        self._brings = torch.eye(self.orders)[self.order_of]

    def one_hot(self, answers: Tensor) -> Tensor:
        """(patients, channels, findings): "not sure", then each state. Unasked is all zeros."""
        return (answers[:, None] == self._codes).float()

    def abnormal(self, answers: Tensor) -> Tensor:
        return answers >= self._abnormal_from

    def unasked(self, answers: Tensor) -> Tensor:
        """The orders that would still bring something, as (patients, orders)."""
        return self.by_order(answers == UNASKED)

    def by_order(self, flags: Tensor) -> Tensor:
        """Whether any finding of each order is flagged."""
        return flags if self.orders == self.findings else flags.float() @ self._brings > 0


@dataclass(frozen=True, eq=False)
class Cohort:
    questions: Questions
    #: The labels of each class. As in MedRIA, each combination of diagnoses is a class.
    diseases: tuple[tuple[str, ...], ...]
    #: The group that the data give each class; empty if they give none.
    groups: tuple[str, ...]
    #: These are (cases, findings). `recorded` is what the physician found after the opening.
    answers: Tensor
    opening: Tensor
    recorded: Tensor
    #: Each case's class.
    disease: Tensor

    def __len__(self) -> int:
        return len(self.disease)

    @property
    def knowledge(self) -> Knowledge:
        return Knowledge(self.questions.states, self.diseases)

    @cached_property
    def present(self) -> Tensor:
        return self.questions.abnormal(self.answers)

    def part(self, cases: Tensor) -> Cohort:
        rows = ("answers", "opening", "recorded", "disease")
        return replace(self, **{name: getattr(self, name)[cases] for name in rows})

    def share(self, flags: Tensor, kinds: Tensor, count: int) -> Tensor:
        """The share of the cases of each kind that have each flag, as (kinds, flags)."""
        totals = torch.zeros(count, flags.shape[1]).index_add_(0, kinds, flags.float())
        return totals / kinds.bincount(minlength=count).clamp(min=1)[:, None]


def cohort_of(
    network: Network,
    patients: Sequence[Patient],
    unlisted: Unlisted = Unlisted.NO,
    groups: Mapping[frozenset[tuple[str, str]], str] | None = None,
) -> Cohort:
    """`groups` is by set of diagnoses. Every patient's diagnoses must be the network's."""
    questions = Questions(network)
    classes = sorted({patient.diagnoses for patient in patients}, key=sorted)
    if len(classes) < 2:
        raise BadValueError("The cases must hold at least two diseases.")
    if len(classes) > MAX_DISEASES or len(patients) * questions.findings > MAX_CELLS:
        raise TooLargeError(
            f"These systems take up to {MAX_DISEASES:,} diseases, and {MAX_CELLS:,} pairs of a "
            "case and a finding."
        )
    places = {node.id: place for place, node in enumerate(questions.nodes)}
    assumed = [
        FIRST_STATE if unlisted is Unlisted.NO and node.normal else UNKNOWN
        for node in questions.nodes
    ]
    answers = np.tile(np.array(assumed, np.uint8), (len(patients), 1))
    opening, recorded = np.zeros((2, *answers.shape), bool)
    for i, patient in enumerate(patients):
        for node in places.keys() & {*patient.opening, *patient.recorded}:
            volunteered = node in patient.opening
            state = (patient.opening if volunteered else patient.answers)[node]
            code = UNKNOWN if state is None else FIRST_STATE + questions.states[node].index(state)
            answers[i, places[node]] = code
            (opening if volunteered else recorded)[i, places[node]] = True
    number = {keys: i for i, keys in enumerate(classes)}
    return Cohort(
        questions,
        tuple(tuple(network.diagnoses[key].label for key in sorted(keys)) for keys in classes),
        tuple(groups[keys] for keys in classes) if groups else (),
        torch.from_numpy(answers),
        torch.from_numpy(opening),
        torch.from_numpy(recorded),
        torch.tensor([number[patient.diagnoses] for patient in patients]),
    )


def _abnormal_from(node: Node) -> int:
    if node.role is Role.RISK_FACTOR:
        return _NEVER
    return FIRST_STATE + (node.normal is not None)
