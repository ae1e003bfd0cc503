"""Drawing a whole patient from a network, and the same patient after a change."""

from collections.abc import Callable, Mapping
from contextlib import suppress

import numpy as np

from ..errors import BadValueError, ImpossibleFindingsError
from ..network import Network, Role
from ..reasoning.model import Key, model_of

#: The state of every node.
Patient = dict[str, str]


def diseases(network: Network, keys: list[Key]) -> dict[str, str]:
    """These diagnoses, and every other diagnosis node normal or, lacking that, as is commonest."""
    model = model_of(network)
    nodes, chances = (network.nodes[row] for row in model.rows), model.prior.posteriors
    return {n.id: n.normal or n.states[chances[n.id].argmax()] for n in nodes} | dict(keys)


def patients(network: Network, given: Mapping[str, str]) -> Callable[[list[int]], Patient]:
    """For each seed, a patient who has what is given, within the network's scope if that can be.

    One inference serves every seed. Raises `ImpossibleFindingsError`.
    """
    engine = model_of(network).engine
    in_scope = {
        node.id: [float(state not in node.outside_scope) for state in node.states]
        for node in network.nodes.values()
        if node.outside_scope and node.id not in given
    }
    try:
        beliefs = engine.infer(given, in_scope)
    except ImpossibleFindingsError, BadValueError:
        beliefs = engine.infer(given)

    def drawn(seed: list[int]) -> Patient:
        states = beliefs.sample(np.random.default_rng(seed), 1)
        return {node.id: node.states[states[node.id][0]] for node in network.nodes.values()}

    return drawn


def draw(network: Network, given: Mapping[str, str], seed: list[int]) -> Patient:
    return patients(network, given)(seed)


def after(network: Network, patient: Patient, changed: dict[str, str], seed: list[int]) -> Patient:
    """The patient once `changed` holds. What it causes is redrawn, and no sign heals by chance."""
    nodes, caused = network.nodes, network.downstream(*changed)
    lasting = [n for n in nodes.values() if n.observable or n.role is not Role.MECHANISM]
    kept = {n.id: patient[n.id] for n in lasting if n.id not in caused or n.role is Role.DIAGNOSIS}
    redrawn = draw(network, kept | changed, seed)
    healed = {
        node.id: patient[node.id]
        for node in lasting
        if node.id not in changed and redrawn[node.id] == node.normal != patient[node.id]
    }
    if healed and any(nodes[node].is_abnormal(state) for node, state in changed.items()):
        with suppress(ImpossibleFindingsError):
            return draw(network, {n.id: redrawn[n.id] for n in lasting} | changed | healed, seed)
    return redrawn
