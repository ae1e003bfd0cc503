"""Nodes, tables and their clinical meaning."""

from .formats import DEFAULT_NETWORK, bundled_names, load, save
from .formats.pgmpy_model import from_pgmpy, to_pgmpy
from .measure import Measure
from .network import About, Network, bare_network
from .node import Array, Diagnosis, Figure, Naming, Node, Role, Service, Stage

__all__ = [
    "DEFAULT_NETWORK",
    "About",
    "Array",
    "Diagnosis",
    "Figure",
    "Measure",
    "Naming",
    "Network",
    "Node",
    "Role",
    "Service",
    "Stage",
    "bare_network",
    "bundled_names",
    "from_pgmpy",
    "load",
    "save",
    "to_pgmpy",
]
