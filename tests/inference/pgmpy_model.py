"""The example networks in pgmpy's wheel."""

from importlib.util import find_spec
from pathlib import Path

from hdsb.network import load


def example_network(name):
    """Found without importing pgmpy, which takes seconds."""
    return load(Path(find_spec("pgmpy").origin).parent / "utils/example_models" / f"{name}.bif.gz")
