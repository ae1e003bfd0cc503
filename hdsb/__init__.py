"""Diagnostic decision support on Bayesian networks."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .case import Assessment, Case, Kind, Priority
    from .errors import HdsbError, ImpossibleFindingsError
    from .inference import Engine
    from .inquiry.situation import Pace
    from .intake.symptoms import find_symptoms
    from .network import Network, from_pgmpy, load, save, to_pgmpy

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

#: Each is imported only if those before it lack the name that is wanted.
_HOMES = (".errors", ".network", ".inference", ".inquiry.situation", ".case", ".intake.symptoms")


def __getattr__(name: str) -> object:
    # Nothing is imported until it is used, so that the program can set NumPy up before it loads.
    for home in _HOMES if name in __all__ else ():
        if found := getattr(import_module(home, __name__), name, None):
            globals()[name] = found
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
