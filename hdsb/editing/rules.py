"""A table as noisy-OR or noisy-MAX strengths."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..errors import BadValueError
from ..network import Array, Network, Node
from ..network.noisy import Link, Noisy
from .change import altered, node_of, rebuilt, refigured, unchecked
from .typed import read_number, read_probability


@dataclass(frozen=True)
class Line:
    """A line of a rule: the leak (no parent), a cause's strengths, or factors on the odds."""

    figures: tuple[float, ...]
    parent: str = ""
    state: str = ""
    is_factor: bool = False

    @property
    def idle(self) -> bool:
        return all(figure == self.is_factor for figure in self.figures)

    def having(self, figures: Iterable[float]) -> Line:
        return replace(self, figures=tuple(map(float, figures)))

    def typed(self, column: int, text: str) -> Line:
        figure = read_number(text, "Factor") if self.is_factor else read_probability(text)
        return self.having((*self.figures[:column], figure, *self.figures[column + 1 :]))

    def describe(self, network: Network) -> str:
        if not self.parent:
            return "with no cause (the leak)"
        cause = network.nodes[self.parent].describe(self.state)
        return f"factor on the odds if {cause}" if self.is_factor else f"caused by {cause}"


def lines_of(rule: Noisy) -> list[Line]:
    return [
        Line(rule.leak),
        *(Line(link.figures, link.parent, link.state) for link in rule.causes),
        *(Line(link.figures, link.parent, link.state, True) for link in rule.odds),
    ]


def rule_from(levels: Sequence[str], lines: Sequence[Line]) -> Noisy:
    """The first line is the leak."""

    def links(factors: bool) -> tuple[Link, ...]:
        kept = (line for line in lines[1:] if line.is_factor == factors and not line.idle)
        return tuple(Link(line.parent, line.state, line.figures) for line in kept)

    return Noisy(tuple(levels), lines[0].figures, links(False), links(True))


def set_rule(network: Network, name: str, rule: Noisy) -> Network:
    """The node's table is made anew from the rule."""
    node = network.nodes[name]
    table = rule.checked_table(node.id, node.states, network.parent_states(node))
    if np.array_equal(table, node.table):
        return rebuilt(network, {node.id: altered(node, noisy=rule)})
    return rebuilt(network, {node.id: refigured(node, table, rule)}, unchecked(network.about))


def rule_form(network: Network, name: str) -> tuple[tuple[str, ...], list[Line]]:
    """The levels, and a line for all that a rule for this node could say, idle lines included."""
    node = node_of(network, name)
    rule = node.noisy or suggested_rule(network, node)
    leak, *used = lines_of(rule)
    lines = {
        (is_factor, parent.id, state): Line(
            (float(is_factor),) * len(rule.levels), parent.id, state, is_factor
        )
        for is_factor in (False, True)
        for parent in map(network.nodes.__getitem__, node.parents)
        for state in parent.states
        if state != parent.normal
    }
    lines |= {(line.is_factor, line.parent, line.state): line for line in used}
    return rule.levels, [leak, *sorted(lines.values(), key=lambda line: line.is_factor)]


def misfit(network: Network, name: str, rule: Noisy) -> float:
    """The most by which the rule would change a figure of the node's table."""
    node = network.nodes[name]
    table = rule.checked_table(node.id, node.states, network.parent_states(node))
    return float(np.abs(table - node.table).max())


def suggested_rule(network: Network, node: Node) -> Noisy:
    """The rule read off the table's rows with no cause and with one cause at a time.

    It gives those rows exactly unless a cause lowers the node, and the whole table if that is a
    noisy-OR or noisy-MAX. The levels are the states in order, away from the normal one.
    """
    if node.normal is None or len(node.states) < 2:
        raise BadValueError(f"A noisy rule needs {node.label} to have a normal state, and another.")
    levels = [state for state in node.states if state != node.normal]
    if node.normal == node.states[-1]:
        levels.reverse()
    table = node.table[..., [node.states.index(state) for state in (node.normal, *levels)]]
    parents = [network.nodes[parent] for parent in node.parents]
    rest = [_resting(parent, table[..., 0], axis) for axis, parent in enumerate(parents)]
    leak = table[tuple(rest)]
    lines = [Line(()).having(leak[1:])]
    for axis, parent in enumerate(parents):
        for i, state in enumerate(parent.states):
            row = table[(*rest[:axis], i, *rest[axis + 1 :])]
            lines.append(Line((), parent.id, state).having(_strengths(row, leak)))
    return rule_from(levels, lines)


def _resting(parent: Node, normal: Array, axis: int) -> int:
    """A parent with no normal state rests in the one where the node is most often normal."""
    if parent.normal is not None:
        return parent.states.index(parent.normal)
    return int(np.moveaxis(normal, axis, 0).reshape(len(parent.states), -1).mean(axis=1).argmax())


def _strengths(row: Array, leak: Array) -> Array:
    """The chance of staying at or under a level is the product of the leak's and the cause's."""
    under = np.divide(row.cumsum(), leak.cumsum(), out=np.ones(len(row)), where=leak.cumsum() > 0)
    under[-1] = 1
    return np.diff(np.minimum.accumulate(under[::-1])[::-1]).round(13)


def without_parent(rule: Noisy, node: Node, parent: Node, prior: Array) -> Noisy:
    """The parent's strengths go into the leak, weighed by its prior. Its odds factors go."""
    own = tuple(link for link in rule.causes if link.parent == parent.id)
    rows = Noisy(rule.levels, rule.leak, own).table(node.states, {parent.id: parent.states})
    leak = (prior @ rows)[[node.states.index(level) for level in rule.levels]]
    first, *others = lines_of(rule)
    kept = [line for line in others if line.parent != parent.id]
    return rule_from(rule.levels, [first.having(np.minimum(leak, 1)) if own else first, *kept])
