"""What a policy is: anything that can rate the steps that the rules offer."""

from dataclasses import dataclass
from typing import Protocol

from ..reasoning.blocks import Numbers
from .prospect import Mask, Prospect
from .rules import Ruling


@dataclass(frozen=True, eq=False)
class Rating:
    #: Higher goes first within a tier. The shape is (steps, patients).
    scores: Numbers
    #: Whether an optional step is still worth its cost, as (patients,).
    go_on: Mask


class Policy(Protocol):
    def rate(self, prospect: Prospect, ruling: Ruling) -> Rating: ...

    def __hash__(self) -> int: ...
