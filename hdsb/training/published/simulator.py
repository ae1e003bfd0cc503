"""The patient simulator: many dialogues at once, each answered from one case."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ...inquiry.published import MEMORY
from .cohort import Cohort, Questions

#: In place of an order: the dialogue ends with a diagnosis.
STOP = -1


class State(NamedTuple):
    """Where each dialogue stands. The first two are (patients, findings)."""

    answers: Tensor
    opening: Tensor
    #: How many orders have been answered since the opening.
    turn: Tensor


class Choice(NamedTuple):
    #: (patients, orders), and `UNRATED` for those that it would not take now.
    scores: Tensor
    go_on: Tensor
    memory: Tensor

    @property
    def order(self) -> Tensor:
        return torch.where(self.go_on, self.scores.argmax(dim=1), STOP)


class System(nn.Module, ABC):
    """What every published system is, and all that its ONNX file holds."""

    def __init__(self, questions: Questions) -> None:
        super().__init__()
        self.questions = questions

    @abstractmethod
    def choose(self, state: State, memory: Tensor) -> Choice: ...

    @abstractmethod
    def classify(self, answers: Tensor) -> Tensor:
        """The log-probability of each disease, as (patients, diseases)."""

    def forward(
        self, answers: Tensor, opening: Tensor, turn: Tensor, memory: Tensor
    ) -> tuple[Tensor, ...]:
        """As `INPUTS` and `OUTPUTS` in `hdsb.inquiry.published` name them."""
        scores, go_on, memory = self.choose(State(answers, opening, turn), memory)
        return scores[:, self.questions.order_of], go_on, self.classify(answers).exp(), memory


@dataclass(frozen=True, eq=False)
class Turns:
    """A row for each turn, dialogue by dialogue. So the row after an order holds its answer."""

    case: Tensor
    answers: Tensor
    turn: Tensor
    order: Tensor
    #: What the system carried away from this turn.
    memory: Tensor

    def state(self, cohort: Cohort, rows: Tensor | slice = slice(None)) -> State:
        return State(self.answers[rows], cohort.opening[self.case[rows]], self.turn[rows])

    @property
    def ends(self) -> Tensor:
        return (self.order == STOP).nonzero()[:, 0]

    @property
    def asking(self) -> Tensor:
        return (self.order != STOP).nonzero()[:, 0]

    @classmethod
    def joined(cls, parts: Sequence[Turns]) -> Turns:
        return cls(*map(torch.cat, zip(*(vars(part).values() for part in parts), strict=True)))


@torch.no_grad()
def play(cohort: Cohort, cases: Tensor, choose: Callable[[State, Tensor], Choice]) -> Turns:
    """One dialogue for each of `cases`, from its opening until `choose` stops."""
    answers = cohort.answers[cases] * cohort.opening[cases]
    memory = torch.zeros(len(cases), MEMORY, dtype=torch.long)
    going, dialogues, rows = torch.arange(len(cases)), [], list[Turns]()
    while len(going):
        case, turn = cases[going], torch.full_like(going, len(rows))
        choice = choose(State(answers, cohort.opening[case], turn), memory)
        order = choice.order
        rows.append(Turns(case, answers, turn, order, choice.memory))
        dialogues.append(going)
        brought = cohort.questions.order_of == order[:, None]
        answers = torch.where(brought, cohort.answers[case], answers)
        going, answers, memory = (each[choice.go_on] for each in (going, answers, choice.memory))
    by_dialogue = torch.cat(dialogues).argsort(stable=True)
    return Turns(*(column[by_dialogue] for column in vars(Turns.joined(rows)).values()))
