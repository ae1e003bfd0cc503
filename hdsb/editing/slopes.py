"""How the probability of some findings depends on every figure, from one pass each way.

That probability is linear in each table, so a table's derivatives give its value for any other
table in that place. The engine cannot give them: it has multiplied the tables together, and
dividing one out again fails wherever a figure is 0. So this is variable elimination on the
findings' ancestors alone, in logarithms, run backwards for the derivatives.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import TooLargeError
from ..inference.arithmetic import log
from ..inference.elimination import eliminate
from ..network import Array, Network
from ..progress import Progress, no_progress

#: The cells of all the working tables together, at 8 bytes each.
MAX_WORK = 40_000_000


@dataclass(eq=False)
class _Factor:
    """`logs` has an axis for each of `scope`, which is sorted. It is the product of `parts`,
    summed over their other variables."""

    scope: tuple[int, ...]
    logs: Array
    parts: tuple[_Factor, ...] = ()

    def over(self, scope: Sequence[int], logs: Array | None = None) -> Array:
        """Its values, or others of their shape, made to broadcast over a wider scope."""
        new = tuple(axis for axis, variable in enumerate(scope) if variable not in self.scope)
        return np.expand_dims(self.logs if logs is None else logs, new)


def log_slopes(
    network: Network,
    findings: Mapping[str, int],
    weights: Mapping[str, Array],
    progress: Progress = no_progress,
) -> tuple[float, dict[str, Array]]:
    """log P, and by node id the logarithm of ∂P/∂(each figure), in its table's shape.

    P is the probability of the findings, given as state indices, with the states of other nodes
    counted by `weights`. The nodes that are left out have no bearing on it.
    """
    bearing = network.upstream(*findings, *weights)
    nodes = [node for node in network.nodes.values() if node.id in bearing]
    fixed = {node.id: 0 for node in nodes if len(node.states) == 1} | dict(findings)
    number = {node.id: i for i, node in enumerate(nodes)}
    slopes, views, leaves = {}, [], []
    for node in nodes:
        family = (*node.parents, node.id)
        free = [number[name] for name in family if name not in fixed]
        # The ellipsis keeps a single cell a view.
        cells = (*(fixed.get(name, slice(None)) for name in family), ...)
        axes = sorted(range(len(free)), key=free.__getitem__)
        leaves.append(_Factor(tuple(sorted(free)), log(node.table[cells]).transpose(axes)))
        slopes[node.id] = np.full(node.table.shape, -np.inf)
        views.append(slopes[node.id][cells].transpose(axes))
    counted = [
        _Factor((), log(values[fixed[name]])) if name in fixed
        else _Factor((number[name],), log(values))
        for name, values in weights.items()
    ]  # fmt: skip
    total = _Forward([len(node.states) for node in nodes], progress).run([*leaves, *counted])
    derivatives = _backward(total, progress)
    for view, leaf in zip(views, leaves, strict=True):
        view[...] = derivatives[leaf]
    return float(total.logs), slopes


def parents_prior(network: Network, name: str) -> Array:
    """The joint probability of a node's parents' states, with an axis for each."""
    node = network.nodes[name]
    _, slopes = log_slopes(network, {}, {node.id: np.ones(len(node.states))})
    prior: Array = np.exp(slopes[node.id][..., 0])
    return prior


def prior(network: Network, name: str) -> Array:
    """A node's probabilities with no findings."""
    node = network.nodes[name]
    return parents_prior(network, name).ravel() @ node.table.reshape(-1, len(node.states))


class _Forward:
    def __init__(self, sizes: Sequence[int], progress: Progress) -> None:
        self._sizes, self._progress = sizes, progress
        self._work = 0

    def run(self, factors: Sequence[_Factor]) -> _Factor:
        plan = eliminate(self._sizes, [factor.scope for factor in factors])
        if plan is None or plan.cells > MAX_WORK:
            raise _too_large()
        turn = {variable: i for i, (variable, _) in enumerate(plan.steps)}
        buckets: list[list[_Factor]] = [[] for _ in range(len(turn) + 1)]

        def place(factor: _Factor) -> None:
            buckets[min(map(turn.__getitem__, factor.scope), default=-1)].append(factor)

        for factor in factors:
            place(factor)
        for variable, bucket in zip(turn, buckets, strict=False):
            whole = self._product(bucket)
            rest = tuple(other for other in whole.scope if other != variable)
            place(_Factor(rest, _total(whole.logs, whole.scope, rest), (whole,)))
        return self._product(buckets[-1])

    def _product(self, factors: Sequence[_Factor]) -> _Factor:
        whole, *others = sorted(factors, key=lambda factor: (factor.logs.size, factor.scope))
        for other in others:
            self._progress(0, 0)
            scope = tuple(sorted({*whole.scope, *other.scope}))
            self._work += math.prod(self._sizes[variable] for variable in scope)
            if self._work > MAX_WORK:
                raise _too_large()
            whole = _Factor(scope, whole.over(scope) + other.over(scope), (whole, other))
        return whole


def _backward(total: _Factor, progress: Progress) -> dict[_Factor, Array]:
    """The log derivative of the total by each cell of each factor that it was made from."""
    found = {}
    waiting = [(total, np.zeros(()))]
    while waiting:
        progress(0, 0)
        factor, slope = waiting.pop()
        if not factor.parts:
            found[factor] = slope
        elif len(factor.parts) == 1:
            (whole,) = factor.parts
            spread = np.broadcast_to(factor.over(whole.scope, slope), whole.logs.shape)
            waiting.append((whole, spread))
        else:
            for part, other in (factor.parts, factor.parts[::-1]):
                product = slope + other.over(factor.scope)
                waiting.append((part, _total(product, factor.scope, part.scope)))
    return found


def _total(logs: Array, scope: Sequence[int], kept: Sequence[int]) -> Array:
    """The logarithm of the sum over all the variables but those that are kept."""
    axes = tuple(axis for axis, variable in enumerate(scope) if variable not in kept)
    if not axes:
        return logs
    peak = np.maximum(logs.max(axis=axes, keepdims=True), np.finfo(float).min)
    total: Array = log(np.exp(logs - peak).sum(axis=axes)) + peak.squeeze(axes)
    return total


def _too_large() -> TooLargeError:
    return TooLargeError(
        f"Working this out exactly would pass the limit of {MAX_WORK:,} cells. Fewer findings, "
        "loops, parents or states would make it smaller."
    )
