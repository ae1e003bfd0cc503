"""Diagnostic decision support on Bayesian networks."""

from typing import TYPE_CHECKING

from .case import Assessment, Case, Kind, Priority
from .errors import HdsbError, ImpossibleFindingsError
from .inference import Engine
from .inquiry.situation import Pace
from .network import Network, from_pgmpy, load, save, to_pgmpy

if TYPE_CHECKING:
    from .intake.symptoms import find_symptoms

__all__ = [
    "Assessment",
    "Case",
    "Engine",
    "HdsbError",
    "ImpossibleFindingsError",
    "Kind",
    "Network",
    "Pace",
    "Priority",
    "find_symptoms",
    "from_pgmpy",
    "load",
    "save",
    "to_pgmpy",
]


def __getattr__(name: str) -> object:
    # Reading text is imported when first used, so that it adds nothing to start-up.
    if name == "find_symptoms":
        from .intake.symptoms import find_symptoms

        return find_symptoms
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
