"""What can happen to a case. These structures are also its stored form, so they only ever grow."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, ClassVar

import msgspec

from ..inquiry.situation import Pace, Terms
from ..network import Service

Time = Annotated[datetime, msgspec.Meta(tz=True)]
Percent = Annotated[int, msgspec.Meta(ge=1, le=99)]
MAX_SEED = 2**31 - 1


class Kind(StrEnum):
    PATIENT = "patient"
    SIMULATION = "simulation"


class Priority(StrEnum):
    """Most pressing first. The values are FHIR's."""

    STAT = "stat"
    URGENT = "urgent"
    ROUTINE = "routine"


class Support(StrEnum):
    """How much of HDSB's reasoning a learner is shown."""

    FULL = "full"
    HINTS = "hints"
    OFF = "off"


class Reading(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One value of a node. A state of None means asked, but unknown."""

    node: str
    state: str | None
    taken_at: Time
    #: The number, in the unit of the node's ranges, if one was given.
    value: float | None = None
    #: The treatment that it was taken under, such as "oxygen".
    treatment: str = ""


class _Event(msgspec.Struct, frozen=True, tag=True, omit_defaults=True, forbid_unknown_fields=True):
    undoable: ClassVar[bool] = True


class Observed(_Event, frozen=True):
    """Values that a person entered or imported, perhaps as the result of an order."""

    readings: tuple[Reading, ...]
    order: int | None = None
    #: What was accepted with them from one text, so that one undo takes it all back.
    notes: tuple[Noted, ...] = ()


class Retracted(_Event, frozen=True):
    node: str


class SetAside(_Event, frozen=True):
    """The node's values stay on record and stop counting, or with `aside` false count again."""

    node: str
    aside: bool = True


class Noted(_Event, frozen=True):
    """Free text. With `finding`, it is an abnormal finding that the network does not know."""

    text: str
    finding: bool = False
    #: The labels of the red flags that it raises, and of those raised by a note that it ends.
    raises: tuple[str, ...] = ()
    ends: tuple[str, ...] = ()


class Diagnosed(_Event, frozen=True):
    node: str
    state: str


class RiskClosed(_Event, frozen=True):
    node: str
    state: str
    reason: str


class JudgementWithdrawn(_Event, frozen=True):
    """Takes back `Diagnosed` or `RiskClosed`."""

    node: str
    state: str


class OutsideAcknowledged(_Event, frozen=True):
    """The clinician has seen "Look outside this list" for these findings."""

    findings: tuple[str, ...]


class AlertsAcknowledged(_Event, frozen=True):
    pass


class Ordered(_Event, frozen=True):
    """The number of this event's entry is the order's id. `turnaround` is in minutes."""

    nodes: tuple[str, ...]
    priority: Priority
    cost: Annotated[float, msgspec.Meta(ge=0)]
    turnaround: Annotated[float, msgspec.Meta(ge=0, le=1e6)]


class Cancelled(_Event, frozen=True):
    order: int


class MarkedFailed(_Event, frozen=True):
    order: int


class Developed(_Event, frozen=True):
    """The hidden patient of a simulation comes to have this state. It is not a finding."""

    node: str
    state: str


class _Lasting(_Event, frozen=True):
    """Undo passes over these: they are not the user's reasoning about the case."""

    undoable: ClassVar[bool] = False


class Identified(_Lasting, frozen=True):
    name: str
    record: str


class Closed(_Lasting, frozen=True):
    """The case is closed, or with `closed` false reopened."""

    closed: bool = True


class TermsSet(_Lasting, frozen=True):
    terms: Terms


class PaceSet(_Lasting, frozen=True):
    pace: Pace


class PolicySet(_Lasting, frozen=True):
    """A policy file's name and SHA-256 digest. With neither, the bundled policy."""

    name: str = ""
    digest: str = ""


class QueuesChanged(_Lasting, frozen=True):
    """When each busy service could start a new order, and which are out of service."""

    free_at: dict[Service, Time] = {}
    out: tuple[Service, ...] = ()


class Started(_Lasting, frozen=True):
    order: int


class Overdue(_Lasting, frozen=True):
    order: int


class SimulatedResult(_Lasting, frozen=True):
    order: int
    readings: tuple[Reading, ...]


class SimulatedFailure(_Lasting, frozen=True):
    order: int


class Scripted(_Lasting, frozen=True):
    """The first event of a learner's attempt. `script` and `brief` hold the answer, sealed."""

    title: str
    learner: str
    support: Support
    #: Whether the support was drawn at random for this learner.
    randomised: bool
    budget: float | None
    terms: Terms
    script: bytes
    brief: bytes


class Announced(_Lasting, frozen=True):
    """News from a scenario's script, perhaps with values that no one asked for."""

    cue: str
    text: str
    readings: tuple[Reading, ...] = ()


class TimeUp(_Lasting, frozen=True):
    pass


class Belief(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    node: str
    state: str
    percent: Percent

    @property
    def key(self) -> tuple[str, str]:
        return self.node, self.state


class Considered(_Lasting, frozen=True):
    """The whole of a learner's own differential, from now on."""

    beliefs: tuple[Belief, ...]


class Hinted(_Lasting, frozen=True):
    text: str
    price: Annotated[float, msgspec.Meta(ge=0, le=1e9)]


class HelpCalled(_Lasting, frozen=True):
    pass


class Committed(_Lasting, frozen=True):
    """A learner's answer, with their confidence. It ends the attempt."""

    answer: Belief


class Undone(_Lasting, frozen=True):
    entry: int


class Redone(_Lasting, frozen=True):
    entry: int


Event = (
    Observed
    | Retracted
    | SetAside
    | Noted
    | Diagnosed
    | RiskClosed
    | JudgementWithdrawn
    | OutsideAcknowledged
    | AlertsAcknowledged
    | Ordered
    | Cancelled
    | MarkedFailed
    | Developed
    | Identified
    | Closed
    | TermsSet
    | PaceSet
    | PolicySet
    | QueuesChanged
    | Started
    | Overdue
    | SimulatedResult
    | SimulatedFailure
    | Scripted
    | Announced
    | TimeUp
    | Considered
    | Hinted
    | HelpCalled
    | Committed
    | Undone
    | Redone
)

#: Events that only a learner's attempt holds, after its `Scripted`.
PLAYED = (Announced, TimeUp, Considered, Hinted, HelpCalled, Committed)
#: Events that invent something, and so can never be in a patient case.
SIMULATED = (SimulatedResult, SimulatedFailure, Developed, Scripted, *PLAYED)


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An event with its place in the case, counted from 1, its time and its author."""

    number: int
    at: Time
    by: str
    event: Event


class Header(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What a case is for life. The seed picks a simulation's hidden patient."""

    id: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{32}$")]
    kind: Kind
    opened_at: Time
    seed: Annotated[int, msgspec.Meta(ge=0, le=MAX_SEED)] = 0
