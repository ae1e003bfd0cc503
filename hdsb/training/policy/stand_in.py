"""A network in a form that can be updated for hundreds of patients at once.

A world is one state of every diagnosis, and of every node that ties findings together. Beliefs are
then a weight for each world. There are two approximations: rare worlds are only sampled, and risk
factors are taken as independent given the world.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ...evaluation.patients import openings
from ...inquiry.prospect import Indices
from ...inquiry.situation import Situation, Terms
from ...inquiry.triage import triage
from ...network import Network, Node, Role
from ...reasoning.blocks import Blocks, Numbers
from ...reasoning.model import Model
from ...reasoning.value import Group, Outcomes, independent_outcomes

#: Worlds times the states of all the findings, which is what a step takes time for.
MOST_CELLS = 700_000
MOST_WORLDS = 7000
#: A risk factor's frequency in a world is drawn towards its usual one by this many patients.
_SHRINK = 5


@dataclass(frozen=True, eq=False)
class StandIn:
    model: Model
    #: The steps that a policy chooses among. Triage is over before it starts.
    groups: list[Group]
    #: P(world), as (worlds,).
    prior: Numbers
    #: P(state | world) for each of the steps' results, with a row for each world.
    results: Outcomes
    #: The same for the joint outcomes of each step, and then for each result of triage.
    outcomes: Outcomes
    #: The state of each diagnosis node in each world, as (diagnosis nodes, worlds).
    truth: Indices
    #: The chance that a patient presents with each of `outcomes`.
    opening: Numbers

    @property
    def network(self) -> Network:
        return self.model.network


def stand_in(network: Network, rng: np.random.Generator, sample: int) -> StandIn:
    """The worlds are found among `sample` patients."""
    model = Model(network)
    patients = model.prior.sample(rng, sample)
    defining = [node.id for node in network.nodes.values() if _defines_a_world(network, node)]
    # A random projection tells the worlds apart far quicker than sorting their rows would.
    codes = sum(patients[name] * rng.integers(2**55) for name in defining)
    _, example, world, counts = np.unique(
        codes, return_index=True, return_inverse=True, return_counts=True
    )
    width = sum(len(node.states) for node in network.nodes.values() if node.observable)
    kept, weights = _thinned(counts, min(MOST_WORLDS, MOST_CELLS // width), rng)

    def likelihoods(node: Node) -> Numbers:
        usual, shrink = model.prior.posteriors[node.id][:, None], 0
        if node.id in defining or network.children[node.id]:
            rows = np.eye(len(node.states))[patients[node.id]]
            shrink = 0 if node.id in defining else _SHRINK
        else:
            rows = node.table[tuple(patients[parent] for parent in node.parents)]
        columns = np.broadcast_to(rows, (sample, len(node.states))).T
        totals = np.array([np.bincount(world, column) for column in columns])
        table: Numbers = ((totals + shrink * usual) / (counts + shrink))[:, kept]
        return table

    situation = Situation(network, Terms())
    first = triage(situation, model.prior)
    groups = [group for group in situation.groups() if group not in first]
    orders = [*groups, *((name,) for group in first for name in group)]
    nodes = [network.nodes[name] for group in orders for name in group]
    table = np.vstack([likelihoods(node) for node in nodes]).T.astype(np.float32)
    states, members = Blocks.of(len(node.states) for node in nodes), list(map(len, orders))
    outcomes = independent_outcomes(Outcomes(table, states), members)
    asked = Blocks.of(states.sizes[: sum(map(len, groups))])
    prior = (weights / weights.sum()).astype(np.float32)
    presenting = set(openings(network))
    complaints = [
        len(presenting.intersection(zip(group, outcome, strict=True)))
        for group in orders
        for outcome in product(*(network.nodes[name].states for name in group))
    ]
    opening = (prior @ outcomes.matrix) * complaints
    return StandIn(
        model,
        groups,
        prior,
        Outcomes(table[:, : asked.sizes.sum()], asked),
        outcomes,
        np.array([patients[row][example[kept]] for row in model.rows]),
        opening / opening.sum(),
    )


def _defines_a_world(network: Network, node: Node) -> bool:
    """A node with one child ties no two findings together, unless it is one itself."""
    ties = len(network.children[node.id]) + (node.observable and bool(node.parents))
    return bool(node.named_diagnoses) or (ties > 1 and node.role is not Role.RISK_FACTOR)


def _thinned(counts: Indices, most: int, rng: np.random.Generator) -> tuple[Indices, Numbers]:
    """The commonest worlds, and a sample that stands for the rest, which hold the hard cases."""
    order = np.argsort(-counts, kind="stable")
    if len(order) <= most:
        return order, counts[order].astype(float)
    common, rare = np.split(order, [most // 2])
    drawn = rng.choice(rare, most // 2, replace=False, p=counts[rare] / counts[rare].sum())
    each = np.full(len(drawn), counts[rare].sum() / len(drawn))
    return np.concatenate([common, drawn]), np.concatenate([counts[common], each])
