"""The systems that can be trained, and the parts of each that can be left out."""

from dataclasses import dataclass
from enum import StrEnum

from ...errors import BadValueError


class Method(StrEnum):
    BUNDLED = "bundled"
    HRL = "hrl"
    A_SIDDA = "a-sidda"
    FILTERS = "filters"
    MEDRIA = "medria"


class Part(StrEnum):
    RECOMMENDATION = "recommendation"
    ASSOCIATION = "association"
    #: Without it, A-SIDDA goes by the self-report alone.
    CONTEXT = "context"
    MAIN_FILTER = "main-filter"
    WORKER_FILTER = "worker-filter"
    ANSWER_WEIGHTS = "answer-weights"
    SYMPTOM_WEIGHTS = "symptom-weights"
    VAE = "vae"
    WARM_START = "warm-start"
    FINE_TUNING = "fine-tuning"
    SHAPING = "shaping"


PARTS = {
    Method.A_SIDDA: (Part.RECOMMENDATION, Part.ASSOCIATION, Part.CONTEXT),
    Method.FILTERS: (
        Part.MAIN_FILTER,
        Part.WORKER_FILTER,
        Part.ANSWER_WEIGHTS,
        Part.SYMPTOM_WEIGHTS,
    ),
    Method.MEDRIA: (Part.VAE, Part.WARM_START, Part.FINE_TUNING, Part.SHAPING),
}


def usual_rounds(cases: int) -> int:
    """Few cases are soon learned by heart, so they get fewer rounds."""
    return min(max(cases // 100, 30), 150)


@dataclass(frozen=True)
class Settings:
    method: Method
    rounds: int
    seed: int = 0
    without: tuple[Part, ...] = ()
    #: Double DQN in place of DQN.
    double: bool = False
    #: How many dialogues a round plays.
    dialogues: int = 512
    #: The width of the hidden layers.
    width: int = 256

    def __post_init__(self) -> None:
        parts = PARTS.get(self.method, ())
        if foreign := [part for part in self.without if part not in parts]:
            own = f"Its parts are {', '.join(parts)}" if parts else "It has none to leave out"
            raise BadValueError(f"{self.method} has no part called {foreign[0]}. {own}.")
        if self.double and self.method in (Method.MEDRIA, Method.BUNDLED):
            raise BadValueError(f"{self.method} does not learn by DQN, so it cannot be double.")

    def has(self, part: Part) -> bool:
        return part in PARTS.get(self.method, ()) and part not in self.without
