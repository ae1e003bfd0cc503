"""The engine, and the beliefs that one propagation leaves."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache, partial

import numpy as np

from ..errors import BadValueError, TooLargeError
from ..network import Array, Network
from .clash import impossible_findings
from .elimination import HOPELESS_CELLS
from .evidence import Findings, Likelihoods, read_evidence
from .groups import count_outcomes, group_joints
from .joints import joint_matrix, plan_columns
from .lanes import plan_rows
from .leave_out import leave_each_out
from .plan import Plan, make_plan
from .propagation import Calibrated, Collected, collect
from .results import ByNode, Joints, Layout, LeftOut
from .sampling import sample
from .scopes import Indices
from .tree import Tree

MAX_BYTES = 1_000_000_000
_MAX_LANE_BYTES = 256_000_000
_CACHED_LISTS = 16


class Engine:
    """Exact inference on one network. It compiles once, and may be shared between threads.

    `findings` maps node names to states, or to numbers where the node has ranges. `likelihoods`
    holds uncertain findings: for each node, P(what was seen | state), by state or in their order.
    Findings that cannot occur together raise `ImpossibleFindingsError`.
    """

    def __init__(self, network: Network, *, max_bytes: int = MAX_BYTES) -> None:
        """Raises `TooLargeError`, before making any table, if a query could pass `max_bytes`."""
        plan = self.plan(network, max_bytes)
        self.network = network
        #: The cells in all the cliques' tables, which is what a query's time grows with.
        self.cells = plan.cells
        self._max_bytes = max_bytes
        self._tree = Tree(network, plan, int(min(max_bytes - plan.bytes, _MAX_LANE_BYTES)))
        self._plan_rows = lru_cache(_CACHED_LISTS)(partial(plan_rows, self._tree))
        self._plan_columns = lru_cache(_CACHED_LISTS)(partial(plan_columns, self._tree))

    @staticmethod
    def plan(network: Network, max_bytes: int = MAX_BYTES) -> Plan:
        """The tree's shape and size, with no table made. It refuses what the engine would."""
        plan = make_plan(network)
        if plan is None or plan.bytes > max_bytes:
            need = _size(plan.bytes) if plan else f"more than {_size(8 * HOPELESS_CELLS)}"
            raise TooLargeError(
                f"Exact inference on {network.title} would need {need} of memory; the limit is "
                f"{_size(max_bytes)}. Fewer loops, parents or states would make it smaller."
            )
        return plan

    def __repr__(self) -> str:
        return f"<Engine for {self.network.name!r}, {self.cells:,} cells>"

    def infer(
        self, findings: Findings | None = None, likelihoods: Likelihoods | None = None
    ) -> Beliefs:
        """Propagates once. Ask the result for several things about the same findings."""
        collected = self._collect(findings, likelihoods)
        if collected.log_probability == -math.inf:
            raise impossible_findings(self._tree, collected.evidence)
        return Beliefs(self, collected)

    def posteriors(
        self, findings: Findings | None = None, likelihoods: Likelihoods | None = None
    ) -> Mapping[str, Array]:
        """P(node | findings) over each node's states. An observed node's is all on one state."""
        return self.infer(findings, likelihoods).posteriors

    def joints(
        self,
        rows: Sequence[str],
        columns: Sequence[str],
        findings: Findings | None = None,
        likelihoods: Likelihoods | None = None,
    ) -> Joints:
        """P(row, column | findings) for every row node and column node."""
        return self.infer(findings, likelihoods).joints(rows, columns)

    def group_joints(
        self,
        rows: Sequence[str],
        group: Sequence[str],
        findings: Findings | None = None,
        likelihoods: Likelihoods | None = None,
    ) -> Mapping[str, Array]:
        """P(row, *group | findings) for each row node, as (its states, *each member's states)."""
        return self.infer(findings, likelihoods).group_joints(rows, group)

    def probability(
        self, findings: Findings | None = None, likelihoods: Likelihoods | None = None
    ) -> float:
        """P(findings): 0 if they are impossible, but also if it is under about 1e-323."""
        with np.errstate(over="ignore", under="ignore"):
            return float(np.exp(self.log_probability(findings, likelihoods)))

    def log_probability(
        self, findings: Findings | None = None, likelihoods: Likelihoods | None = None
    ) -> float:
        """The natural logarithm of P(findings), which is -inf only if they are impossible."""
        return self._collect(findings, likelihoods).log_probability

    def _collect(self, findings: Findings | None, likelihoods: Likelihoods | None) -> Collected:
        return collect(self._tree, read_evidence(self.network, findings, likelihoods))


class Beliefs:
    """Everything that follows from one set of findings. `Engine.infer` makes it.

    Rows, columns and group members may be any nodes, observed or repeated ones too.
    """

    def __init__(self, engine: Engine, collected: Collected) -> None:
        self._network = engine.network
        self._tree = engine._tree
        self._plan_rows = engine._plan_rows
        self._plan_columns = engine._plan_columns
        self._max_bytes = engine._max_bytes
        self._collected = collected
        self._calibrated = Calibrated(self._tree, collected)

    @property
    def findings(self) -> Mapping[str, str]:
        """The state of each observed node."""
        nodes, states = self._network.nodes, self._collected.evidence.states
        return ByNode(self._network, {name: nodes[name].states[i] for name, i in states.items()})

    @property
    def log_probability(self) -> float:
        """The natural logarithm of P(findings)."""
        return self._collected.log_probability

    @cached_property
    def posteriors(self) -> Mapping[str, Array]:
        """P(node | findings) over each node's states, in the network's order."""
        vector, places, nodes = self._calibrated.marginals, self._tree.places, self._network.nodes
        return ByNode(self._network, {name: vector[places[name].states] for name in nodes})

    def joints(self, rows: Sequence[str], columns: Sequence[str]) -> Joints:
        """P(row, column | findings) for every row node and column node."""
        planned, across = self._plan_rows(tuple(rows)), self._plan_columns(tuple(columns))
        self._check_size(planned.layout.states * across.layout.states)
        matrix = joint_matrix(self._calibrated, planned, across, self._plan_rows)
        return Joints(self._network, planned.layout, across.layout, matrix)

    def group_joints(self, rows: Sequence[str], group: Sequence[str]) -> Mapping[str, Array]:
        """P(row, *group | findings) for each row node, as (its states, *each member's states).

        Raises `TooLargeError` for a group of more than 20,000 joint outcomes.
        """
        down, members = Layout(self._network, rows), Layout(self._network, group).ids
        self._check_size(down.states * count_outcomes(self._tree, members))
        joints = group_joints(self._calibrated, down.ids, members, self._plan_rows)
        return ByNode(self._network, joints)

    def without_each(self, rows: Sequence[str]) -> Mapping[str, LeftOut]:
        """For each finding, what all the others say of the row nodes. Likelihoods stay in."""
        planned = self._plan_rows(tuple(rows))
        self._check_size(planned.layout.states * len(self._collected.evidence.states))
        return ByNode(self._network, leave_each_out(self._collected, self._calibrated, planned))

    def sample(self, rng: np.random.Generator, count: int) -> Mapping[str, Indices]:
        """`count` patients drawn from P(all nodes | findings): each node's state indices."""
        if count < 0:
            raise BadValueError(f"Cannot draw {count} patients.")
        self._check_size(count * len(self._network.nodes))
        return ByNode(self._network, sample(self._calibrated, rng, count))

    def _check_size(self, numbers: int) -> None:
        if 8 * numbers > self._max_bytes:
            raise TooLargeError(
                f"The answer would need {_size(8 * numbers)} of memory; the limit is "
                f"{_size(self._max_bytes)}. Ask for it in parts."
            )


def _size(count: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB"):
        if count < 999.5:
            return f"{count:.3g} {unit}"
        count /= 1000
    return f"{count:.3g} TB" if count < 999.5 else f"{count:,.0f} TB"
