"""Moving the estimated figures, no further than needed, to meet the published ones.

The chance of any event is linear in one node's table. So the engine is asked once for the weight
of each cell, and the node is then fitted by least squares with no more inference.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from hdsb import Engine
from hdsb.network import Array, Network, Node, Role
from hdsb.network.noisy import Link, Noisy

from .draft import with_rules
from .targets import Event, Kind, Target, likelihoods

#: How far, in log-odds, an estimate is trusted, and how far each kind of published figure is.
ESTIMATE_SPREAD = 0.6
SPREADS = {Kind.PRESENT: 0.12, Kind.ABSENT: 0.12, Kind.SHARE: 0.15, Kind.PREVALENCE: 0.01}
#: The diagnoses explain each other away, so fitting one shifts the rest.
SWEEPS = 3
_ITERATIONS = 25
_DIGITS = 3


def fit(draft: Network, targets: Sequence[Target]) -> Network:
    """Nodes with a prevalence are fitted first, then the others, parents before their children."""
    by_node = {node: [t for t in targets if t.tunes == node] for node in draft.order}
    causes = [node for node, own in by_node.items() if any(t.kind is Kind.PREVALENCE for t in own)]
    effects = [node for node, own in by_node.items() if own and node not in causes]
    # A leaf that defines no population bears on no other's targets, so one engine serves them all.
    conditions = {node for target in targets for part in target.population for node, _ in part}
    leaves = [node for node in effects if not draft.children[node] and node not in conditions]
    inner = [[node] for node in effects if node not in leaves]
    sweeps = [causes] * SWEEPS
    network = draft
    for batch in (*sweeps, *inner, *sweeps, *inner, *sweeps, leaves):
        engine = Engine(network)
        rules = {node: _fit_node(engine, draft.nodes[node], by_node[node]) for node in batch}
        network = with_rules(network, rules)
    return network


def _fit_node(engine: Engine, estimated: Node, targets: Sequence[Target]) -> Noisy:
    network, rule = engine.network, estimated.noisy
    assert rule is not None
    parents = network.parent_states(estimated)
    weights = _cell_weights(engine, network.nodes[estimated.id])
    published = np.array([_scale(target, target.value) for target in targets])
    spreads = np.array([_spread(target) for target in targets])

    # A diagnosis keeps the risk factors that no figure names, or age would bend to fit the others.
    named = {node for target in targets for node, _ in target.finding}
    links = (*rule.causes, *rule.odds)
    movable = [estimated.role is not Role.DIAGNOSIS or link.parent in named for link in links]
    free = np.repeat([True, *movable], len(rule.levels))

    def misfit(shift: Array) -> Array:
        table = _shifted(rule, shift * free).table(estimated.states, parents)
        chance = cache(lambda happened: float((weights(happened) * table).sum()))
        implied = np.array([_scale(target, target.implied(chance)) for target in targets])
        return np.concatenate([(implied - published) / spreads, shift / ESTIMATE_SPREAD])

    return _shifted(rule, _least_squares(misfit, len(free)), digits=_DIGITS)


def _cell_weights(engine: Engine, node: Node) -> Callable[[Event], Array]:
    """For an event, the array whose product with the node's table sums to the event's chance."""
    network = engine.network

    @cache
    def weights(happened: Event) -> Array:
        given = likelihoods(network, happened)
        if network.children[node.id]:
            beliefs = engine.infer(None, given)
            joint = np.moveaxis(beliefs.group_joints([node.id], node.parents)[node.id], 0, -1)
            cells = np.divide(joint, node.table, out=np.zeros_like(joint), where=node.table > 0)
            return cells * math.exp(beliefs.log_probability)
        own = given.get(node.id, [1.0] * len(node.states))
        return of_parents(frozenset(pair for pair in happened if pair[0] != node.id)) * own

    @cache
    def of_parents(happened: Event) -> Array:
        beliefs = engine.infer(None, likelihoods(network, happened))
        first, *rest = node.parents
        joint = beliefs.group_joints([first], rest)[first]
        return joint[..., None] * math.exp(beliefs.log_probability)

    return weights


def _shifted(rule: Noisy, shift: Array, digits: int | None = None) -> Noisy:
    """The rule with each figure's log-odds, or each factor's logarithm, moved. Zeros stay zero.

    A factor never crosses 1, so fitting cannot turn a risk factor into a protection.
    """
    shifts = iter(shift.reshape(-1, len(rule.levels)))

    def moved(figures: tuple[float, ...], *, chances: bool) -> tuple[float, ...]:
        if chances:
            values = np.exp(next(shifts)) * figures
            values /= values.sum() + 1 - sum(figures)
        else:
            logs = np.log(figures)
            values = np.exp(logs * np.exp(next(shifts) / np.maximum(np.abs(logs), 1)))
        return tuple(float(f"{v:.{digits}g}") if digits else v for v in values.tolist())

    def links(given: tuple[Link, ...], *, chances: bool) -> tuple[Link, ...]:
        return tuple(Link(k.parent, k.state, moved(k.figures, chances=chances)) for k in given)

    leak = moved(rule.leak, chances=True)
    return Noisy(
        rule.levels, leak, links(rule.causes, chances=True), links(rule.odds, chances=False)
    )


def _scale(target: Target, value: float) -> float:
    return math.log(value if target.is_ratio else value / (1 - value))


def _spread(target: Target) -> float:
    """A wide published interval pulls less."""
    low, high = target.interval or (1, 1)
    return max(SPREADS[target.kind], math.log(high / low) / 4)


def _least_squares(misfit: Callable[[Array], Array], count: int) -> Array:
    """Gauss-Newton from zero, halving any step that does not help."""
    at, nudge = np.zeros(count), 1e-5
    residual = misfit(at)
    for _ in range(_ITERATIONS):
        slopes = np.column_stack([misfit(at + nudge * e) - residual for e in np.eye(count)]) / nudge
        step = np.linalg.solve(slopes.T @ slopes, -slopes.T @ residual)
        while np.abs(step).max() > 1e-4 and (misfit(at + step) ** 2).sum() > residual @ residual:
            step /= 2
        at = at + step
        residual = misfit(at)
        if np.abs(step).max() <= 1e-4:
            break
    return at
