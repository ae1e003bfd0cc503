"""A finding's table as its sensitivity and specificity for one parent's state."""

from dataclasses import dataclass

import numpy as np

from ..errors import BadValueError
from ..inference.arithmetic import log
from ..network import Array, Network, Node
from ..network.noisy import Noisy
from .arrays import shares
from .change import with_rule_if_true
from .rules import Line, lines_of, rule_from
from .slopes import parents_prior
from .tables import set_table
from .typed import show_figure

#: A shift of the log-odds that takes any figure as near to 0 or 1 as it can go.
_FURTHEST = 700.0


@dataclass(frozen=True)
class Accuracy:
    """P(not normal | the state) and P(normal | any other state), over all the other parents."""

    sensitivity: float
    specificity: float


def accuracy(network: Network, name: str, parent: str, state: str) -> Accuracy:
    split = _Split(network, name, parent, state)
    (present, _), (absent, _) = split.sides
    return Accuracy(
        _mean(split.positive[present], split.weights[present]),
        _mean(split.negative[absent], split.weights[absent]),
    )


def set_accuracy(network: Network, name: str, parent: str, state: str, to: Accuracy) -> Network:
    """The odds of a positive result are scaled by one factor in the rows with the state, and by
    another in the rest, so the other parents keep their odds ratios.

    The abnormal states keep their proportions. A noisy rule takes the two factors among its own.
    """
    if not (0 <= to.sensitivity <= 1 and 0 <= to.specificity <= 1):
        raise BadValueError("Sensitivity and specificity are each from 0 to 1.")
    split = _Split(network, name, parent, state)
    node, normal = split.node, split.normal
    positive, negative = split.positive.copy(), split.negative.copy()
    wanted = (to.sensitivity, 1 - to.sensitivity), (1 - to.specificity, to.specificity)
    factors = []
    for (rows, what), (yes, no) in zip(split.sides, wanted, strict=True):
        log_odds = log(positive[rows]) - log(negative[rows])
        if (log_odds == log_odds[0]).all() or not yes * no:
            positive[rows], negative[rows] = yes, no
            with np.errstate(invalid="ignore"):
                shift = float(log(np.array(yes)) - log(np.array(no)) - log_odds[0])
        else:
            shift = _shift(log_odds, split.weights[rows], yes, what)
            positive[rows], negative[rows] = _chance(log_odds + shift), _chance(-log_odds - shift)
        factors.append(float(np.exp(min(shift, _FURTHEST))))
    abnormal = shares(np.delete(node.table, normal, axis=-1)) * positive[..., None]
    edited = set_table(network, node.id, np.insert(abnormal, normal, negative, axis=-1))
    if edited is network or node.noisy is None or node.table.shape[:-1] == (2,):
        return edited
    by_state = {s: factors[s != split.state] for s in split.parent.states}
    return with_rule_if_true(edited, node.id, _scaled(node.noisy, split.parent, by_state))


class _Split:
    """A table's rows with a parent's state and without it, each weighed by how often it occurs."""

    def __init__(self, network: Network, name: str, parent: str, state: str) -> None:
        self.node = node = network.nodes[name]
        self.parent = network.nodes[parent]
        self.state = self.parent.state(state)
        if self.parent.id not in node.parents or len(self.parent.states) < 2:
            raise BadValueError(f"{node.label} does not depend directly on {self.parent.label}.")
        if node.normal is None or len(node.states) < 2:
            raise BadValueError(
                f"{node.label} needs a normal state, to stand for a negative result, and another."
            )
        self.normal = node.states.index(node.normal)
        self.negative = node.table[..., self.normal]
        self.positive = np.delete(node.table, self.normal, axis=-1).sum(axis=-1)
        self.weights = parents_prior(network, node.id)
        present = np.zeros(self.weights.shape, bool)
        by_state = np.moveaxis(present, node.parents.index(self.parent.id), 0)
        by_state[self.parent.states.index(self.state)] = True
        self.sides = (present, "sensitivity"), (~present, "specificity")


def _mean(figures: Array, weights: Array) -> float:
    return min(1.0, float(shares(weights) @ figures))


def _chance(log_odds: Array) -> Array:
    chance: Array = np.exp(-np.logaddexp(0, -log_odds))
    return chance


def _shift(log_odds: Array, weights: Array, wanted: float, what: str) -> float:
    """What to add to the log-odds so that their chances have the wanted mean."""
    low, high = -_FURTHEST, _FURTHEST
    least, most = (_mean(_chance(log_odds + end), weights) for end in (low, high))
    if not least - 1e-12 <= wanted <= most + 1e-12:
        ends = (least, most) if what == "sensitivity" else (1 - most, 1 - least)
        first, last = (show_figure(end if end > 1e-100 else 0, 3) for end in ends)
        raise BadValueError(
            f"Some rows of this table are certain, so its {what} can only be from {first} to "
            f"{last}. Edit those rows first."
        )
    for _ in range(64):
        middle = (low + high) / 2
        below = _mean(_chance(log_odds + middle), weights) < wanted
        low, high = (middle, high) if below else (low, middle)
    return high


def _scaled(rule: Noisy, parent: Node, factors: dict[str, float]) -> Noisy:
    lines = lines_of(rule)
    own = {line.state: line for line in lines if line.is_factor and line.parent == parent.id}
    lines = [line for line in lines if line not in own.values()]
    for state, factor in factors.items():
        line = own.get(state) or Line((1.0,) * len(rule.levels), parent.id, state, True)
        lines.append(line.having(figure * factor for figure in line.figures))
    return rule_from(rule.levels, lines)
