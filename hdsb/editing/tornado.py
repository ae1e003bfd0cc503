"""One-way sensitivity analysis: how far each figure alone can move a diagnosis's probability."""

import heapq
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..errors import BadValueError, ImpossibleFindingsError
from ..inference.evidence import Findings, read_evidence
from ..network import Array, Diagnosis, Network, Node
from ..progress import Progress, no_progress
from ..reasoning.wording import listing
from .arrays import shares, sum_of_others
from .change import node_of
from .rules import Line, lines_of, rule_from
from .slopes import log_slopes
from .tables import condition

MOST_BARS = 30
#: A bar narrower than this share of the probability is rounding.
_NOISE = 1e-9
_LARGEST_LOG = 600


class Spread(StrEnum):
    """How far each probability is moved. A factor on the odds is always halved and doubled."""

    ODDS = "Half to twice its odds"
    POINTS = "5 points down and up"
    WHOLE = "From 0 to 1"

    def ends(self, figures: Array, rest: Array) -> tuple[Array, Array]:
        """`rest` is 1 − `figures`. The ends are each a stack of the two."""
        if self is Spread.WHOLE:
            none, whole = np.zeros_like(figures), np.ones_like(figures)
            return np.stack((none, whole)), np.stack((whole, none))
        if self is Spread.POINTS:
            low, high = ((figures + step, rest - step) for step in (-0.05, 0.05))
            return np.clip(low, 0, 1), np.clip(high, 0, 1)
        low, high = (figures, 2 * rest), (2 * figures, rest)
        return np.stack(low) / sum(low), np.stack(high) / sum(high)


@dataclass(frozen=True)
class Bar:
    """With the figure at `low` the diagnosis has the probability `at_low`, and likewise `high`.

    `row` and `column` place it in the node's table or, `in_rule`, among the lines of its rule.
    """

    node: str
    row: int
    column: int
    in_rule: bool
    text: str
    figure: float
    low: float
    high: float
    at_low: float
    at_high: float

    @property
    def swing(self) -> float:
        return abs(self.at_high - self.at_low)


@dataclass(frozen=True)
class Tornado:
    diagnosis: Diagnosis
    probability: float
    bars: tuple[Bar, ...]


def tornado(
    network: Network,
    diagnosis: Diagnosis,
    findings: Findings | None = None,
    spread: Spread = Spread.ODDS,
    most: int = MOST_BARS,
    *,
    progress: Progress = no_progress,
) -> Tornado:
    """The figures that the diagnosis hangs on, the widest bar first.

    As a figure moves, the others of its row keep their proportions. A node with a noisy rule is
    varied by the rule's figures.
    """
    target = network.nodes[diagnosis.node]
    observed = read_evidence(network, findings, None).states
    if target.id in observed:
        raise BadValueError(f"{target.label} is among the findings, so no figure can move it.")
    has_it = np.array(target.states) == diagnosis.state
    (log_for, slopes_for), (log_against, slopes_against) = (
        log_slopes(network, observed, {target.id: side.astype(float)}, progress)
        for side in (has_it, ~has_it)
    )
    log_total = float(np.logaddexp(log_for, log_against))
    if log_total == -math.inf:
        raise _impossible(network, observed, progress)
    now = math.exp(log_for - log_total)
    bars: list[Bar] = []
    for done, name in enumerate(slopes_for):
        progress(done, len(slopes_for))
        node = node_of(network, name)
        logs = np.stack((slopes_for[name], slopes_against[name])) - log_total
        slopes = np.exp(np.minimum(logs, _LARGEST_LOG)).reshape(2, -1, len(node.states))
        if node.noisy:
            bars += _rule_bars(network, node, slopes, spread, now)
        else:
            bars += _table_bars(network, node, slopes, spread, now, most)
    wide = (bar for bar in bars if bar.swing > _NOISE * max(bar.at_low, bar.at_high))
    return Tornado(diagnosis, now, tuple(heapq.nlargest(most, wide, key=lambda bar: bar.swing)))


def _table_bars(
    network: Network, node: Node, slopes: Array, spread: Spread, now: float, most: int
) -> Iterator[Bar]:
    """`slopes` is (for and against, rows, states). Every sum has terms of one sign."""
    size = len(node.states)
    if size == 1:
        return
    table = node.table.reshape(-1, size)
    weighed, rest = slopes * table, sum_of_others(table)
    other_rows = sum_of_others(weighed.sum(axis=-1))[..., None]
    # The slope of the rest of the row, which is shared equally where it is now all zeros.
    of_rest = np.divide(
        sum_of_others(weighed), rest, out=sum_of_others(slopes) / (size - 1), where=rest > 0
    )
    low, high = spread.ends(table, rest)
    at_low, at_high = (
        _posterior(other_rows + end[0] * slopes + end[1] * of_rest, now) for end in (low, high)
    )
    swings = np.abs(at_high - at_low)
    if size == 2:
        # The two figures of a row are one.
        swings[:, node.states.index(node.normal) if node.normal else 1] = 0
    flat = swings.ravel()
    for cell in sorted(np.argpartition(-flat, min(most, flat.size - 1))[:most]):
        at = divmod(int(cell), size)
        if swings[at]:
            given = condition(network, node, at[0])
            text = node.describe(node.states[at[1]]) + (given and f", if {given}")
            figures = (float(each[at]) for each in (table, low[0], high[0], at_low, at_high))
            yield Bar(node.id, *at, False, text, *figures)


def _rule_bars(
    network: Network, node: Node, slopes: Array, spread: Spread, now: float
) -> Iterator[Bar]:
    assert node.noisy
    levels, parents = node.noisy.levels, network.parent_states(node)
    lines = lines_of(node.noisy)
    for row, line in enumerate(lines):
        for column, figure in enumerate(line.figures):
            ends, results = list(_moved(line, column, spread)), []
            for moved in ends:
                rule = rule_from(levels, [*lines[:row], moved, *lines[row + 1 :]])
                table = rule.table(node.states, parents)
                results.append(float(_posterior(slopes.reshape(2, -1) @ table.ravel(), now)))
            text = f"{node.describe(levels[column])}, {line.describe(network)}"
            low, high = (moved.figures[column] for moved in ends)
            yield Bar(node.id, row, column, True, text, figure, low, high, *results)


def _moved(line: Line, column: int, spread: Spread) -> Iterator[Line]:
    """The line with one figure at its low end, and at its high end."""
    figures = np.array(line.figures)
    if line.is_factor:
        for factor in (0.5, 2):
            yield line.having(np.where(np.arange(len(figures)) == column, factor, 1) * figures)
        return
    others = np.append(np.delete(figures, column), max(0.0, 1 - math.fsum(figures)))
    for figure, rest in spread.ends(figures[column], others.sum()):
        yield line.having(np.insert(rest * shares(others)[:-1], column, figure))


def _posterior(sides: Array, now: float) -> Array:
    """Where a figure's end would rule the findings out, the figure scales both sides alike."""
    total = sides[0] + sides[1]
    posterior: Array = np.divide(sides[0], total, out=np.full(total.shape, now), where=total > 0)
    return posterior


def _impossible(
    network: Network, observed: Mapping[str, int], progress: Progress
) -> ImpossibleFindingsError:
    clash = dict(observed)
    for name in observed:
        others = {other: state for other, state in clash.items() if other != name}
        if others and log_slopes(network, others, {}, progress)[0] == -math.inf:
            clash = others
    states = {name: network.nodes[name].states[state] for name, state in clash.items()}
    named = listing(network.nodes[name].describe(state) for name, state in states.items())
    return ImpossibleFindingsError(f"This network rules out {named}.", states)
