"""What each possible step would tell, alone and beside the results that are awaited.

Panels and awaited results are taken by their joint outcomes. Where that would be too slow for a
window, the results of a panel, and awaited results, are taken as independent given each diagnosis
in turn. That changes only the order of steps, never a probability that is shown.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..inference import Beliefs
from ..network import Array, Network
from ..reasoning import value
from ..reasoning.model import Model, log_ratio
from ..reasoning.value import Group, Outcomes, outer, share

#: Compiled cells times the outcomes carried through them, past which joints are estimated.
MOST_WORK = 10_000_000
#: In an estimate, awaited outcomes are pooled by the log-odds that they would add.
_POOLS = np.array([-3, -2, -1, -0.3, 0.3, 1, 2, 3])


@dataclass(frozen=True, eq=False)
class Information:
    """Bits for the whole differential, as (groups,), and for each of (diagnoses, groups)."""

    whole: Array
    each: Array


class Forecast:
    def __init__(
        self, model: Model, beliefs: Beliefs, groups: Sequence[Group], pending: Sequence[str]
    ) -> None:
        self._model = model
        self._beliefs = beliefs
        self._groups = groups
        self._pending = [node for node in pending if node not in beliefs.findings and model.rows]
        network = model.network
        lanes = sum(_outcome_count(network, group) for group in groups if len(group) > 1)
        branches = min(_outcome_count(network, self._pending), value.MOST_BRANCHES)
        self.exact = model.engine.cells * (lanes + len(model.rows)) * branches <= MOST_WORK

    @cached_property
    def alone(self) -> Information:
        """As if nothing were awaited."""
        return Information(*value.information(self._model, self.found, self.split))

    @cached_property
    def beside(self) -> Information:
        """What each would add to the awaited results."""
        if not self._pending:
            return self.alone
        if not self.exact:
            each = self._estimate(*self._awaited)
            kept = share(each.sum(axis=0), self.alone.each.sum(axis=0))
            return Information(self.alone.whole * kept, each)
        whole, each = np.zeros_like(self.alone.whole), np.zeros_like(self.alone.each)
        for weight, beliefs in self._branches:
            found = self._outcomes(beliefs, self._model.rows, self._groups)
            branch_whole, branch_each = value.information(self._model, found)
            whole += weight * branch_whole
            each += weight * branch_each
        return Information(whole, each)

    def chance_awaited_under(self, limits: Array) -> Array:
        """The chance that the awaited results leave each diagnosis under its limit."""
        if not self._pending:
            return np.zeros_like(limits)
        present, absent = self._awaited
        chance = present + absent
        under: Array = (chance * (present < limits[:, None] * chance)).sum(axis=1)
        return under

    def expected_change(self, hypothesis: str, state: int | None) -> tuple[Array, Array]:
        """Eq. 2 before the division by cost, for each group: alone, and beside awaited results."""

        def change(beliefs: Beliefs) -> Array:
            return value.expected_change(self._outcomes(beliefs, [hypothesis], self._groups), state)

        alone = change(self._beliefs)
        beside = sum((w * change(b) for w, b in self._branches), np.zeros_like(alone))
        return alone, beside if self._pending else alone

    @cached_property
    def found(self) -> Outcomes:
        return self._outcomes(self._beliefs, self._model.rows, self._groups)

    @cached_property
    def split(self) -> tuple[Array, Array]:
        return self._model.split(self.found.matrix)

    @cached_property
    def _sides(self) -> tuple[Array, Array]:
        """The chance of each diagnosis, and of its absence, as columns."""
        return self._model.split(self._model.stack(self._beliefs.posteriors)[:, None])

    @cached_property
    def _branches(self) -> list[tuple[float, Beliefs]]:
        if not self._pending:
            return []
        found = value.branches(self._model, self._beliefs, self._pending)
        return [(weight, self._model.engine.infer(findings)) for weight, findings in found]

    @cached_property
    def _awaited(self) -> tuple[Array, Array]:
        """P(diagnosis, pool of awaited outcomes), and the same for its absence."""
        model = self._model
        if self.exact:
            stacked = [w * model.stack(beliefs.posteriors) for w, beliefs in self._branches]
            return model.split(np.column_stack(stacked))
        found = self._outcomes(self._beliefs, model.rows, [(node,) for node in self._pending])
        given = [
            np.split(share(joint, side), found.groups.starts[1:], axis=1)
            for joint, side in zip(model.split(found.matrix), self._sides, strict=True)
        ]
        present = absent = np.ones_like(self._sides[0])
        for if_present, if_absent in zip(*given, strict=True):
            present, absent = _pooled(outer(present, if_present), outer(absent, if_absent))
        return present * self._sides[0], absent * self._sides[1]

    def _estimate(self, present: Array, absent: Array) -> Array:
        """`Information.each`, from the chances of each diagnosis and its absence in each pool."""
        if_present, if_absent = map(share, self.split, self._sides, strict=True)
        left = np.zeros_like(if_present)
        for with_it, without in zip(present.T, absent.T, strict=True):
            rows = np.flatnonzero(with_it * without)
            left[rows] += _doubt(
                with_it[rows, None] * if_present[rows], without[rows, None] * if_absent[rows]
            )
        before = _doubt(present, absent).sum(axis=1, keepdims=True)
        each: Array = np.maximum(before - self.found.groups.total(left, axis=1), 0.0)
        return each

    def _outcomes(self, beliefs: Beliefs, rows: Sequence[str], groups: Sequence[Group]) -> Outcomes:
        if self.exact:
            return value.outcomes(self._model, beliefs, rows, groups)
        members = [(node,) for group in groups for node in group]
        singles = value.outcomes(self._model, beliefs, rows, members)
        return value.independent_outcomes(singles, [len(group) for group in groups])


def _outcome_count(network: Network, nodes: Sequence[str]) -> int:
    return math.prod(len(network.nodes[node].states) for node in nodes)


def _pooled(present: Array, absent: Array) -> tuple[Array, Array]:
    pools = np.digitize(np.nan_to_num(log_ratio(present, absent)), _POOLS)
    member = pools[:, :, None] == np.arange(len(_POOLS) + 1)
    return (present[:, :, None] * member).sum(axis=1), (absent[:, :, None] * member).sum(axis=1)


def _doubt(present: Array, absent: Array) -> Array:
    """The entropy of a diagnosis after an outcome, in bits, times the outcome's chance."""

    def term(chance: Array) -> Array:
        return chance * np.log2(np.maximum(chance, 1e-300))

    return term(present + absent) - term(present) - term(absent)
