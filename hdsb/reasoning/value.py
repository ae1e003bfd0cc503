"""What a test is worth: the efficiency index (Eq. 2) and information for the whole differential.

A group is the results of one order: a single node, or the unobserved nodes of a panel.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..inference import Beliefs
from ..network import Array
from .blocks import Blocks, Numbers, against_rest
from .model import Model

Group = tuple[str, ...]

#: Pending results with more joint outcomes than this are sampled rather than enumerated.
MOST_BRANCHES = 32


@dataclass(frozen=True, eq=False)
class Outcomes:
    """P(row state, outcome | findings): the rows' states by each group's outcomes, end to end."""

    matrix: Numbers
    groups: Blocks


def outcomes(
    model: Model, beliefs: Beliefs, rows: Sequence[str], groups: Sequence[Group]
) -> Outcomes:
    nodes = model.network.nodes
    singles = [group[0] for group in groups if len(group) == 1]
    pairs = beliefs.joints(rows, singles).matrix
    if len(singles) == len(groups):
        return Outcomes(pairs, Blocks.of([len(node.states) for node in nodes.each(singles)]))
    parts, start = [], 0
    for group in groups:
        if len(group) == 1:
            parts.append(pairs[:, start : (start := start + len(nodes[group[0]].states))])
        else:
            joints = beliefs.group_joints(rows, group)
            parts.append(np.vstack([joints[row].reshape(len(joints[row]), -1) for row in rows]))
    return Outcomes(np.hstack(parts), Blocks.of(part.shape[1] for part in parts))


def expected_change(found: Outcomes, state: int | None = None) -> Array:
    """Eq. 2 before the division by cost, for each group. The rows are one hypothesis's states.

    With `state`, the hypothesis is that state against the rest.
    """
    joint = found.matrix if state is None else against_rest(found.matrix, state)
    # P(v) × (P(h | v) − P(h)) needs no division, so an impossible result adds nothing.
    prior = found.groups.spread(found.groups.total(joint, axis=1), axis=1)
    shift = joint - prior * joint.sum(axis=0)
    return found.groups.total(np.sqrt(np.mean(shift**2, axis=0)))


def information(
    model: Model, found: Outcomes, split: tuple[Array, Array] | None = None
) -> tuple[Array, Array]:
    """Mutual information in bits, from outcomes whose rows are `model.rows`.

    Returns each group's sum over the diagnosis nodes, shape (groups,), and its information on
    each diagnosis against its absence, shape (diagnoses, groups). `split` spares the work of
    `model.split(found.matrix)`.
    """
    present, absent = split or model.split(found.matrix)
    either = present + absent
    one_node = len(model.rows) == 1
    chance = either[:1] if one_node else model.blocks.spread(model.blocks.total(found.matrix))
    whole = bits(found.matrix, chance, found.groups)
    # The absence of a two-state diagnosis is its node's other state, which is already worked out.
    paired = not one_node and (model.blocks.sizes == 2).all()
    rest = whole[model.diagnosis_rows ^ 1] if paired else bits(absent, either, found.groups)
    each = whole[model.diagnosis_rows] + rest
    return np.maximum(whole.sum(axis=0), 0.0), np.maximum(each, 0.0)


def bits(joint: Array, chance: Array, groups: Blocks) -> Array:
    """Each row's part of the mutual information, as (rows, groups, …).

    `joint` is P(row, outcome) and `chance` P(outcome), both as (rows, outcomes, …).
    """
    tiny = np.finfo(joint.dtype).tiny
    prior = joint[:, : groups.sizes[0]].sum(axis=1, keepdims=True)
    ratio = (joint + tiny) / (chance + tiny)
    ratio /= prior + tiny
    np.log2(ratio, out=ratio)
    ratio *= joint
    return groups.total(ratio, axis=1)


def independent_outcomes(singles: Outcomes, members: Sequence[int]) -> Outcomes:
    """The outcomes of groups whose results are taken as independent given each row.

    `singles` has a group for each result, and `members` says how many of them make each new
    group. The matrix may have further axes.
    """
    matrix, ends = singles.matrix, [*singles.groups.starts.tolist(), singles.matrix.shape[1]]
    if len(members) == len(singles.groups.sizes):
        return singles
    given = share(matrix, matrix[:, : ends[1]].sum(axis=1, keepdims=True))
    parts, sizes, first = [], [], 0
    for count in members:
        joint = matrix[:, ends[first] : ends[first + 1]]
        for result in range(first + 1, first + count):
            joint = outer(joint, given[:, ends[result] : ends[result + 1]])
        parts.append(joint)
        sizes.append(joint.shape[1])
        first += count
    return Outcomes(np.concatenate(parts, axis=1), Blocks.of(sizes))


def outer(one: Array, other: Array) -> Array:
    """For each row, the product of every column of `one` with every column of `other`."""
    return (one[:, :, None] * other[:, None]).reshape(len(one), -1, *one.shape[2:])


def share(part: Array, whole: Array) -> Array:
    """`part` over `whole`, and zero where both are."""
    shares: Array = part / np.maximum(whole, np.finfo(part.dtype).tiny)
    return shares


def branches(
    model: Model, beliefs: Beliefs, pending: Sequence[str]
) -> list[tuple[float, dict[str, str]]]:
    """The ways in which pending results may come back: a probability and the findings, for each.

    Exact up to `MOST_BRANCHES` outcomes; past that, a seeded sample of that many patients.
    """
    nodes = [model.network.nodes[name] for name in pending]
    if math.prod(len(node.states) for node in nodes) <= MOST_BRANCHES:
        row = model.rows[0]
        chances = beliefs.group_joints([row], pending)[row].sum(axis=0)
        results, weights = np.argwhere(chances > 0), chances[chances > 0]
    else:
        patients = beliefs.sample(np.random.default_rng(0), MOST_BRANCHES)
        drawn = np.column_stack([patients[name] for name in pending])
        results, counts = np.unique(drawn, axis=0, return_counts=True)
        weights = counts / MOST_BRANCHES
    return [
        (
            weight,
            {**beliefs.findings, **{n.id: n.states[i] for n, i in zip(nodes, result, strict=True)}},
        )
        for weight, result in zip(weights.tolist(), results.tolist(), strict=True)
    ]
