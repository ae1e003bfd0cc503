"""What is fixed about each step, whatever the case."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..network import Array, Network, Service, Stage
from ..network.derived import per_network
from ..reasoning.model import Model
from ..reasoning.value import Group

STAGES: tuple[Stage | None, ...] = tuple(Stage)
AT_THE_BEDSIDE = (Service.BEDSIDE, Service.MONITOR)


@dataclass(frozen=True, eq=False)
class Facts:
    """The arrays are (steps, 1)."""

    #: The ids of its results.
    groups: Sequence[Group]
    #: Its place in `STAGES`.
    stage: Array
    bedside: NDArray[np.bool_]
    harmful: NDArray[np.bool_]
    #: How many results it brings.
    results: Array
    #: Which of its outcomes has every result normal or, where no state is, the commonest.
    normal: NDArray[np.intp]
    #: The rough chance of any other outcome, before any finding.
    usually_abnormal: Array


def facts(model: Model, groups: Sequence[Group]) -> Facts:
    known = _known(model.network)
    rows = [known.get(group) or known.setdefault(group, _row(model, group)) for group in groups]
    table = np.frombuffer(b"".join(rows)).reshape(len(rows), -1)
    stage, bedside, harmful, results, normal, abnormal = table.T[..., None]
    return Facts(groups, stage, bedside > 0, harmful > 0, results, normal.astype(np.intp), abnormal)


@per_network()
def _known(network: Network) -> dict[Group, bytes]:
    return {}


def _row(model: Model, group: Group) -> bytes:
    """Packed, since joining bytes is several times quicker than converting lists."""
    nodes = [model.network.nodes[name] for name in group]
    chances = [model.prior.posteriors[name] for name in group]
    usual = [
        int(chance.argmax()) if node.normal is None else node.states.index(node.normal)
        for node, chance in zip(nodes, chances, strict=True)
    ]
    row = (
        STAGES.index(nodes[0].stage),
        nodes[0].service in AT_THE_BEDSIDE,
        bool(nodes[0].harm),
        len(nodes),
        np.ravel_multi_index(usual, [len(chance) for chance in chances]),
        1 - math.prod(chance[i] for chance, i in zip(chances, usual, strict=True)),
    )
    return np.array(row, float).tobytes()
