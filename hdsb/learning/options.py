"""The choice of structure, on its own so that the command line starts without the learning."""

from enum import StrEnum


class Structure(StrEnum):
    BEST = "best"
    NAIVE = "naive"
    TREE = "tree"
