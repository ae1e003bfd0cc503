"""A network made ready for reasoning: compiled once, and shared by all its cases."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..errors import TooLargeError
from ..inference import Beliefs, Engine
from ..network import Array, Network
from ..network.derived import cached_method, per_network
from .blocks import Blocks
from .hypotheses import abnormal_findings, suspected_nodes

Findings = Mapping[str, str]
Key = tuple[str, str]

MAX_PAIRS = 16_000_000


@dataclass(frozen=True, eq=False)
class Outlook:
    """What a set of findings says of each of `Model.diagnoses`. Small enough to keep."""

    probability: Array
    #: The probability of the node's other states, which 1 − probability would round away.
    against: Array
    suspected: frozenset[str]
    has_complaint: bool

    @property
    def log_odds(self) -> Array:
        return log_ratio(self.probability, self.against)


class Model:
    """`rows` are the diagnosis nodes, and `blocks` their states, end to end."""

    def __init__(self, network: Network) -> None:
        self.network = network
        _check_width(network)
        self.engine = Engine(network)
        self.prior = self.engine.infer()
        self.diagnoses = tuple(network.diagnoses.values())
        self.position = {diagnosis.key: i for i, diagnosis in enumerate(self.diagnoses)}
        #: Each diagnosis's threshold if it is can't-miss, and otherwise zero.
        self.limits = np.array([diagnosis.excluded_below or 0.0 for diagnosis in self.diagnoses])
        nodes = [node for node in network.nodes.values() if node.named_diagnoses]
        self.rows = tuple(node.id for node in nodes)
        self.blocks = Blocks.of(len(node.states) for node in nodes)
        self.diagnosis_rows = np.flatnonzero([s != n.normal for n in nodes for s in n.states])
        self._beliefs = cached_method(self._infer, 2)
        self._outlooks = cached_method(self._outlook, 1024)

    def beliefs(self, findings: Findings) -> Beliefs:
        """Raises `ImpossibleFindingsError`. The order of the findings changes no digit."""
        return self._beliefs(tuple(sorted(findings.items())))

    def outlook(self, findings: Findings) -> Outlook:
        """Raises `ImpossibleFindingsError`."""
        return self._outlooks(tuple(sorted(findings.items())))

    def split(self, by_state: Array) -> tuple[Array, Array]:
        """From a row for each state of `rows`, one for each diagnosis and one for its absence."""
        return by_state[self.diagnosis_rows], self.blocks.rest(by_state)[self.diagnosis_rows]

    def stack(self, posteriors: Mapping[str, Array]) -> Array:
        return np.concatenate([np.empty(0), *(posteriors[node] for node in self.rows)])

    def _infer(self, items: tuple[tuple[str, str], ...]) -> Beliefs:
        return self.engine.infer(dict(items))

    def _outlook(self, items: tuple[tuple[str, str], ...]) -> Outlook:
        findings = dict(items)
        return Outlook(
            *self.split(self.stack(self._beliefs(items).posteriors)),
            suspected_nodes(self.network, findings),
            bool(abnormal_findings(self.network, findings)),
        )


def _check_width(network: Network) -> None:
    nodes = network.nodes.values()
    diagnoses = sum(len(node.states) for node in nodes if node.named_diagnoses)
    results = sum(len(node.states) for node in nodes if node.observable)
    if diagnoses * results > MAX_PAIRS:
        raise TooLargeError(
            f"This network has {diagnoses:,} states of diagnoses and {results:,} of findings. "
            f"A case can weigh at most {MAX_PAIRS:,} pairs of them."
        )


@per_network()
def model_of(network: Network) -> Model:
    return Model(network)


def log_ratio(above: Array, below: Array) -> Array:
    """Infinite where one is zero, and NaN where both are."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio: Array = np.log(above) - np.log(below)
    return ratio


def odds_change(after: Array, before: Array) -> Array:
    """The difference of two log-odds. A certainty that stays one has not changed."""
    with np.errstate(invalid="ignore"):
        return np.where(after == before, 0.0, after - before)
