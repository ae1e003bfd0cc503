"""To and from pgmpy's `DiscreteBayesianNetwork`. pgmpy is imported only when it is needed."""

from typing import Any

import numpy as np

from ...errors import HdsbError, NetworkError
from ..network import Network


def to_pgmpy(network: Network) -> Any:
    """A model with the same ids, states and tables. It has no place for clinical meaning."""
    try:
        from pgmpy.factors.discrete import TabularCPD
        from pgmpy.models import DiscreteBayesianNetwork
    except ImportError:
        raise HdsbError('This needs pgmpy. Install it with: pip install "hdsb[pgmpy]"') from None

    nodes = network.nodes
    model = DiscreteBayesianNetwork()
    model.name = network.name
    model.add_nodes_from(nodes)
    model.add_edges_from((parent, node.id) for node in nodes.values() for parent in node.parents)
    for node in nodes.values():
        table = TabularCPD(
            node.id,
            len(node.states),
            node.table.reshape(-1, len(node.states)).T.copy(),
            evidence=list(node.parents),
            evidence_card=list(node.table.shape[:-1]),
            state_names={name: list(nodes[name].states) for name in (node.id, *node.parents)},
        )
        model.add_cpds(table)
    return model


def from_pgmpy(model: Any, name: str = "") -> Network:
    """A bare network from a `DiscreteBayesianNetwork`. Names that are not text become text."""
    from .draft import Draft
    from .words import fault

    kinds = {kind.__name__ for kind in type(model).__mro__}
    if "DiscreteBayesianNetwork" not in kinds or "FunctionalBayesianNetwork" in kinds:
        raise NetworkError(
            f"HDSB takes pgmpy's DiscreteBayesianNetwork, and this is a {type(model).__name__}."
        )
    cpds = {cpd.variable: cpd for cpd in model.get_cpds()}
    draft = Draft()
    for node in model.nodes:
        if node not in cpds:
            raise fault(0, "it has no table of probabilities", str(node))
        draft.declare(str(node), _states(cpds[node], node), 0)
    for node in model.nodes:
        cpd = cpds[node]
        parents = cpd.variables[1:]
        if set(parents) != set(model.get_parents(node)):
            raise fault(0, "its table's parents are not those of its arcs", str(node))
        table = draft.start(str(node), [str(parent) for parent in parents], 0)
        values = np.moveaxis(np.array(cpd.values, np.float64), 0, -1)
        for axis, parent in enumerate(parents):
            # A table names its parents' states itself, and may list them in another order.
            own, listed = draft.states[str(parent)], _states(cpd, parent)
            if sorted(own) != sorted(listed):
                raise fault(0, f"its table and {parent} disagree on that node's states", str(node))
            values = values.take([listed.index(state) for state in own], axis)
        table.set_rows(values.reshape(-1, table.shape[-1]))
        draft.finish(table)
    return draft.network(name or str(model.name or "network"))


def _states(cpd: Any, node: object) -> list[str]:
    return [str(state) for state in cpd.state_names[node]]
