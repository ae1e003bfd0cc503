"""A table in a few figures: noisy-OR or noisy-MAX with a leak, then factors on the odds."""

import math
from collections.abc import Mapping, Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..errors import NetworkError
from .names import quote

MAX_FACTOR = 1e6
_ROUNDING = 4e-16


class Link(msgspec.Struct, frozen=True):
    """What a parent does while it is in one state: a figure for each of the rule's `levels`."""

    parent: str
    state: str
    figures: tuple[float, ...]


class Noisy(msgspec.Struct, frozen=True):
    """`levels` are all the node's states but the resting one, weakest first.

    The leak, and each cause that is present, brings about one level with the chances given, or
    none. The strongest level wins. Each of `odds` then multiplies each level's odds against the
    resting state: a factor under 1 is an inhibitor, and one over 1 a risk factor.
    """

    levels: tuple[str, ...]
    leak: tuple[float, ...]
    causes: tuple[Link, ...] = ()
    odds: tuple[Link, ...] = ()

    def table(
        self, states: Sequence[str], parents: Mapping[str, Sequence[str]]
    ) -> NDArray[np.float64]:
        """The dense table, with an axis for each of `parents` and then one for `states`."""
        order = {
            state: i for i, state in enumerate([*set(states) - set(self.levels), *self.levels])
        }
        effects = {(link.parent, link.state): link.figures for link in self.causes}
        # One cause at a time, as sums of products: differences of cumulative chances would lose
        # a very small leak to rounding.
        table = np.array(chances(self.leak))
        for parent, names in parents.items():
            rows = np.zeros((len(names), len(order)))
            rows[:, 0] = 1
            for row, state in enumerate(names):
                if (parent, state) in effects:
                    rows[row] = chances(effects[parent, state])
            table = table[..., None, :]
            table = table * rows.cumsum(axis=-1) + (table.cumsum(axis=-1) - table) * rows
        for link in self.odds:
            by_state = np.moveaxis(table, list(parents).index(link.parent), 0)
            by_state[parents[link.parent].index(link.state)] *= (1, *link.figures)
        with np.errstate(invalid="ignore"):
            table = table / table.sum(axis=-1, keepdims=True)
        return np.ascontiguousarray(table[..., [order[state] for state in states]])

    def checked_table(
        self, node: str, states: Sequence[str], parents: Mapping[str, Sequence[str]]
    ) -> NDArray[np.float64]:
        """`table`, or a `NetworkError` that says what is wrong with the rule."""
        fault = self._fault(states, parents)
        if fault is None:
            table = self.table(states, parents)
            if np.isfinite(table).all():
                return table
            fault = "its odds rule out a state that its causes make certain"
        raise NetworkError(f"node {quote(node)}: {fault}.")

    def _fault(self, states: Sequence[str], parents: Mapping[str, Sequence[str]]) -> str | None:
        levels = set(self.levels)
        if not (levels <= set(states) and len(levels) == len(self.levels) == len(states) - 1):
            return "its levels must be all of its states but one, each listed once"
        if fault := self._figures_fault(self.leak, are_chances=True):
            return f"its leak {fault}"
        known = {(parent, state) for parent, names in parents.items() for state in names}
        for kind, links in (("cause", self.causes), ("odds row", self.odds)):
            seen = set()
            for link in links:
                name = f"the {kind} {quote(f'{link.parent} = {link.state}')}"
                if (link.parent, link.state) not in known:
                    return f"{name} is not a state of one of its parents"
                if (link.parent, link.state) in seen:
                    return f"{name} is given twice"
                if fault := self._figures_fault(link.figures, are_chances=kind == "cause"):
                    return f"{name} {fault}"
                seen.add((link.parent, link.state))
        return None

    def _figures_fault(self, figures: Sequence[float], *, are_chances: bool) -> str | None:
        if len(figures) != len(self.levels):
            return f"has {len(figures)} figures for {len(self.levels)} levels"
        if not all(0 <= figure <= (1 if are_chances else MAX_FACTOR) for figure in figures):
            return f"needs figures from 0 to {1 if are_chances else MAX_FACTOR:,.0f}"
        if are_chances and math.fsum(figures) > 1 + 1e-12:
            return f"sums to {math.fsum(figures):g}, which is more than 1"
        return None


def chances(figures: Sequence[float]) -> tuple[float, ...]:
    """The chance of the resting state, and then of each level."""
    rest = 1 - math.fsum(figures)
    # Figures such as 0.7, 0.2 and 0.1 rule the resting state out, though in binary they fall short.
    return rest if rest > _ROUNDING else 0.0, *figures
