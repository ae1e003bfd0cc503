"""A node: its table, and what it means in the clinic."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property
from numbers import Real
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..errors import BadValueError, UnknownNameError
from .measure import Measure
from .names import Names, fold, quote
from .noisy import Noisy
from .quantity import read_number, read_quantity

Array = NDArray[np.float64]
Cost = Annotated[float, msgspec.Meta(ge=1e-6, le=1e9)]
Minutes = Annotated[float, msgspec.Meta(ge=0, le=1e6)]

_NORMAL_NAMES = ("normal", "absent", "no", "false", "none", "negative")
_PRESENT = ("yes", "true", "present", "positive")
_ABSENT = ("no", "false", "absent", "negative")


class Role(StrEnum):
    DIAGNOSIS = "diagnosis"
    FINDING = "finding"
    RISK_FACTOR = "risk factor"
    MECHANISM = "mechanism"


class Stage(StrEnum):
    HISTORY = "history"
    EXAMINATION = "examination"
    TEST = "test"


class Service(StrEnum):
    BEDSIDE = "bedside"
    MONITOR = "monitor"
    LABORATORY = "laboratory"
    IMAGING = "imaging"


class Naming(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What one state of a diagnosis node is called. A threshold marks it can't-miss."""

    label: str = ""
    icd10: str = ""
    excluded_below: Annotated[float, msgspec.Meta(gt=0, lt=1)] | None = None


class Diagnosis(msgspec.Struct, frozen=True):
    """A node in one of its states."""

    node: str
    state: str
    label: str
    icd10: str = ""
    excluded_below: float | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.node, self.state

    @property
    def cant_miss(self) -> bool:
        return self.excluded_below is not None


class Figure(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A figure behind a node, in words. `source` is a key of the network's `references`.

    A figure with no source is model-estimated.
    """

    text: str
    source: str = ""


class Meaning(
    msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True
):
    """All of a node but its id and table. docs/network-format.md describes each field."""

    label: str = ""
    aliases: tuple[str, ...] = ()
    role: Role
    group: str = ""
    comment: str = ""
    states: tuple[str, ...]
    state_labels: dict[str, str] = {}
    normal: str | None = None
    diagnoses: dict[str, Naming] = {}
    stage: Stage | None = None
    question: str = ""
    cost: Cost = 1.0
    turnaround: Minutes = 0.0
    service: Service = Service.BEDSIDE
    panel: str | None = None
    gate: str | None = None
    stale_after: Minutes | None = None
    measure: Measure | None = None
    codes: dict[str, str] = {}
    harm: str = ""
    outside_scope: tuple[str, ...] = ()
    figures: tuple[Figure, ...] = ()
    position: tuple[float, float] | None = None
    parents: tuple[str, ...] = ()


class Node(Meaning, frozen=True, kw_only=True, eq=False, dict=True):
    """`table` has an axis for each parent, in order, and then one for the node's own states.

    `noisy` is the rule that the table was made from, if any. Only `table` is reasoned with.
    """

    id: str
    table: Array
    noisy: Noisy | None = None

    @classmethod
    def create(cls, id: str, **fields: Any) -> Node:
        """A node whose label, normal state and question follow from its names unless given."""
        fields["label"] = fields.get("label") or plain_label(id)
        if fields.get("normal") is None:
            fields["normal"] = normal_state(fields["states"])
        fields["question"] = fields.get("question") or f"{fields['label']}?"
        return cls(id=id, **fields)

    @property
    def observable(self) -> bool:
        """Whether it can be asked or ordered. Any node can be observed by hand."""
        return self.stage is not None

    @property
    def is_yes_or_no(self) -> bool:
        return self.has_state("yes") and self.has_state("no")

    def is_abnormal(self, state: str) -> bool:
        return self.role is not Role.RISK_FACTOR and state != self.normal

    def state_label(self, state: str) -> str:
        return self.state_labels.get(state, state)

    def describe(self, state: str) -> str:
        return f"{self.label}: {self.state_label(state)}"

    @property
    def choices(self) -> str:
        """A sentence that says what values it takes."""
        states = ", ".join(self.state_label(state) for state in self.states[:12])
        more = ", …" if len(self.states) > 12 else ""
        number = f", or {self.measure.wanted}" if self.measure else ""
        return f"It takes {states}{more}{number}."

    def has_state(self, name: str) -> bool:
        return self._state_names.find(name) is not None

    def state(self, name: str) -> str:
        """The state that `name` or a label names, without regard to case."""
        state = self._state_names.find(name)
        if state is None:
            suggestion = self._state_names.suggestion(name)
            raise UnknownNameError(
                f"{self.label} has no state {quote(name)}.{suggestion} {self.choices}"
            )
        return state

    def read(self, value: object) -> tuple[str, float | None]:
        """The state for a state's name, a number or text such as "101.3 F", and the number."""
        try:
            if self.measure and isinstance(value, Real) and not isinstance(value, bool):
                return read_number(self.measure, float(value))
            # A state such as "65 or over" is a name, though it starts with a number.
            text = "" if self.has_state(str(value)) else str(value)
            if self.measure and (found := read_quantity(self.measure, text)):
                return found
        except BadValueError as error:
            raise BadValueError(f"{self.label}: {error}") from None
        return self.state(str(value)), None

    @cached_property
    def _state_names(self) -> Names:
        spellings = [(label, state) for state, label in self.state_labels.items()]
        for words in (_PRESENT, _ABSENT):
            matches = [state for state in self.states if fold(state) in words]
            if len(matches) == 1 and len(self.states) == 2:
                spellings += [(word, matches[0]) for word in words]
        return Names(self.states, spellings)

    @cached_property
    def named_diagnoses(self) -> tuple[Diagnosis, ...]:
        """A diagnosis for each state but the normal one; none unless the role is diagnosis."""
        if self.role is not Role.DIAGNOSIS:
            return ()
        states = [state for state in self.states if state != self.normal]
        diagnoses = []
        for state in states:
            naming = self.diagnoses.get(state, Naming())
            plain = len(states) == 1 and fold(state) in _PRESENT
            label = naming.label or (self.label if plain else self.describe(state))
            diagnoses.append(Diagnosis(self.id, state, label, naming.icd10, naming.excluded_below))
        return tuple(diagnoses)


def plain_label(node_id: str) -> str:
    """The label of a node that is given none."""
    return " ".join(node_id.replace("_", " ").split()) or node_id


def normal_state(states: Sequence[str]) -> str | None:
    """The state that is normal by its name, if any is."""
    by_name = {fold(state): state for state in states}
    return next((by_name[name] for name in _NORMAL_NAMES if name in by_name), None)
