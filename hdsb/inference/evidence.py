"""Findings and likelihoods as a caller gives them, checked and put in the engine's terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import BadValueError
from ..network import Array, Network, Node
from .arithmetic import log

Findings = Mapping[str, object]
Likelihood = Mapping[str, float] | Sequence[float] | Array
Likelihoods = Mapping[str, Likelihood]


@dataclass(frozen=True)
class Evidence:
    """By node id: each finding's state index, and the logarithm of each likelihood."""

    states: dict[str, int]
    log_weights: dict[str, Array]

    @property
    def nodes(self) -> Mapping[str, object]:
        """Its keys are the nodes that have a finding, a likelihood or both."""
        return self.states | self.log_weights if self.log_weights else self.states


def read_evidence(
    network: Network, findings: Findings | None, likelihoods: Likelihoods | None
) -> Evidence:
    states: dict[str, int] = {}
    for name, value in (findings or {}).items():
        node = network.nodes[name]
        exact = isinstance(value, str) and value in node.states
        state = node.states.index(value if exact else node.read(value)[0])
        if (earlier := states.setdefault(node.id, state)) != state:
            one, other = (node.state_label(node.states[i]) for i in (earlier, state))
            raise BadValueError(f"{node.label} is given twice, as {one} and as {other}.")
    log_weights: dict[str, Array] = {}
    for name, likelihood in (likelihoods or {}).items():
        node = network.nodes[name]
        if node.id in log_weights:
            raise BadValueError(f"{node.label} is given two likelihoods.")
        log_weights[node.id] = log(_weights(node, likelihood))
    return Evidence(states, log_weights)


def _weights(node: Node, likelihood: Likelihood) -> Array:
    def fault(what: str) -> BadValueError:
        return BadValueError(f"The likelihood for {node.label} {what}.")

    if isinstance(likelihood, Mapping):
        by_state = {node.state(str(name)): weight for name, weight in likelihood.items()}
        if len(by_state) < len(likelihood):
            raise fault("names a state twice")
        if missing := [state for state in node.states if state not in by_state]:
            raise fault(f"has no weight for {node.state_label(missing[0])}")
        likelihood = [by_state[state] for state in node.states]
    try:
        weights = np.array(likelihood, np.float64)
    except TypeError, ValueError, OverflowError:
        raise fault("must be numbers") from None
    if weights.shape != (len(node.states),):
        raise fault(f"needs {len(node.states)} weights, one for each state")
    if not (np.isfinite(weights).all() and weights.min() >= 0):
        raise fault("must be finite numbers, none below 0")
    if not weights.any():
        raise fault("needs a weight above 0")
    return weights
