"""The joint of each row node with a whole group of nodes, such as the results of a panel.

Here a lane is one joint outcome of the members that lie behind it, so lanes multiply as they meet.
"""

import itertools
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from ..errors import TooLargeError
from ..network import Array
from ..network.checks import MAX_PANEL_OUTCOMES
from .lanes import Rows
from .propagation import Calibrated
from .scopes import Scope, union
from .tree import Tree

#: An array has at most 64 axes, and single-state members add axes but no outcomes.
_MAX_MEMBERS = 60
#: The rows go to the group if it has this many times as many outcomes as they have states.
_FEWER = 2

#: By clique, the rows that meet the group there: P(row | cell, evidence), as (states, cells).
_Stations = dict[int, dict[str, Array]]


@dataclass(frozen=True, eq=False)
class _Outcomes:
    """P(joint outcome of `members` | scope, evidence), as (cells, outcomes), the last fastest."""

    scope: Scope
    members: tuple[str, ...]
    values: Array

    @property
    def count(self) -> int:
        return len(self.values.T)


def count_outcomes(tree: Tree, group: Sequence[str]) -> int:
    """The group's joint outcomes. Raises `TooLargeError` if there are too many."""
    outcomes = math.prod(tree.places[name].size for name in group)
    if outcomes > MAX_PANEL_OUTCOMES or len(group) > _MAX_MEMBERS:
        raise TooLargeError(
            f"This group of {len(group):,} findings is too large: the limits are "
            f"{MAX_PANEL_OUTCOMES:,} joint outcomes and {_MAX_MEMBERS} findings."
        )
    return outcomes


def group_joints(
    calibrated: Calibrated,
    rows: Sequence[str],
    group: Sequence[str],
    plan_rows: Callable[[tuple[str, ...]], Rows],
) -> dict[str, Array]:
    """P(row, *group | evidence) for each row, with an axis for it and for each member."""
    if not rows:
        return {}
    tree = calibrated.tree
    members = list(dict.fromkeys(group))
    shape = [tree.places[name].size for name in members]
    joints = {row: np.empty((tree.places[row].size, *shape)) for row in rows}
    # The rows' states and the group's outcomes must meet, and the fewer should do the travelling.
    states = sum(len(joint) for joint in joints.values())
    if members and states <= tree.lanes_at_once and math.prod(shape) > _FEWER * states:
        stations = _rows_brought_near(calibrated, plan_rows(tuple(joints)), members)
    else:
        stations = _rows_at_their_hosts(calibrated, list(joints))
    for part in _parts(tree, shape):
        for row, joint in _joints(calibrated, stations, dict(zip(members, part, strict=True))):
            joints[row][:, *part] = joint
    return {row: _with_repeats(joint, row, members, group) for row, joint in joints.items()}


def _rows_at_their_hosts(calibrated: Calibrated, rows: Sequence[str]) -> _Stations:
    readouts, stations = calibrated.readouts(rows), _Stations()
    for row in rows:
        place = calibrated.tree.places[row]
        stations.setdefault(place.host, {})[row] = readouts[place.host][place.lines]
    return stations


def _rows_brought_near(calibrated: Calibrated, rows: Rows, members: Sequence[str]) -> _Stations:
    """Each row at the nearest clique on a path between members, which screens it from them."""
    tree, stations = calibrated.tree, _Stations()
    paths = [set(tree.with_ancestors([tree.places[name].host])) for name in members]
    above_any, lowest_above_all = set[int]().union(*paths), min(set.intersection(*paths))
    near: dict[int, list[str]] = {}
    for row in rows.layout.ids:
        joins = min(above_any.intersection(tree.with_ancestors([tree.places[row].host])))
        near.setdefault(min(joins, lowest_above_all), []).append(row)
    ((_, lanes),) = rows.batches
    carried = lanes.at(near, calibrated.readouts(rows.layout.ids), calibrated.conditional)
    for (clique, names), lines in zip(near.items(), carried, strict=True):
        stations[clique] = {row: lines[rows.layout.spans[row][0]].copy() for row in names}
    return stations


def _parts(tree: Tree, shape: Sequence[int]) -> Iterator[tuple[slice, ...]]:
    """Ranges of the members' states that cover all outcomes, each few enough to fit in memory."""
    room = tree.lanes_at_once
    ranges = []
    for size in shape:
        step = min(size, room)
        room //= step
        ranges.append([slice(start, min(start + step, size)) for start in range(0, size, step)])
    return itertools.product(*ranges)


def _joints(
    calibrated: Calibrated, stations: _Stations, part: dict[str, slice]
) -> Iterator[tuple[str, Array]]:
    tree, readouts = calibrated.tree, calibrated.readouts(list(part))
    arrived: dict[int, list[tuple[int, _Outcomes]]] = {}
    for name, states in part.items():
        place = tree.places[name]
        cells = tree.scopes.projection(tree.cliques[place.host].scope, place.scope).first_cells()
        values = readouts[place.host][place.lines][states][:, cells].T
        arrived.setdefault(place.host, []).append(
            (place.host, _Outcomes(place.scope, (name,), values))
        )

    # A hub sends the same product to one neighbour after another.
    merge = lru_cache(1)(partial(_product, tree))
    for here, there, separator in _route(tree, list(arrived), stations):
        sent = tuple(outcomes for origin, outcomes in arrived[here] if origin != there)
        # What the separator determines crosses it as it is, and is multiplied in later.
        if not all(set(outcomes.scope) <= set(separator) for outcomes in sent):
            merged = merge(sent)
            crossing = tree.scopes.crossing(tree.cliques[here].scope, merged.scope, separator)
            values = crossing.move(calibrated.conditional(here, there), merged.values)
            sent = (_Outcomes(separator, merged.members, values),)
        arrived.setdefault(there, []).extend((here, outcomes) for outcomes in sent)

    for host, rows in stations.items():
        lines = np.concatenate(list(rows.values())) * calibrated.beliefs[host]
        factors = [outcomes for _, outcomes in arrived.get(host, ())]
        members, joints = _weigh(tree, tree.cliques[host].scope, lines, factors, merge)
        shape = [part[name].stop - part[name].start for name in members]
        axes = [1 + members.index(name) for name in part]
        joints = joints.reshape(-1, *shape).transpose(0, *axes)
        stop = 0
        for row in rows:
            start, stop = stop, stop + tree.places[row].size
            yield row, joints[start:stop]


def _weigh(
    tree: Tree,
    scope: Scope,
    lines: Array,
    factors: Sequence[_Outcomes],
    merge: Callable[[tuple[_Outcomes, ...]], _Outcomes],
) -> tuple[tuple[str, ...], Array]:
    """`lines` (n, cells) times the factors' joint outcomes, and the order of members in those."""
    left = sorted(factors, key=lambda factor: factor.count)
    members: tuple[str, ...] = ()
    # A factor may multiply either side of the matrix product, so it goes to the smaller.
    while left and len(lines) * left[0].count < math.prod(factor.count for factor in left):
        factor = left.pop(0)
        spread = tree.scopes.projection(scope, factor.scope).spread(factor.values)
        lines = (lines[:, None] * np.ascontiguousarray(spread.T)).reshape(-1, len(spread))
        members += factor.members
    merged = merge(tuple(left))
    joints = tree.scopes.projection(scope, merged.scope).dot(lines, merged.values)
    return members + merged.members, joints


def _route(
    tree: Tree, sources: Collection[int], targets: Collection[int]
) -> list[tuple[int, int, Scope]]:
    """Each (clique, neighbour, separator) with a source behind it and a target ahead.

    A step comes after all the steps that feed it.
    """
    sources_below, targets_below = dict.fromkeys(sources, 1), dict.fromkeys(targets, 1)
    up, down = [], []
    for i in tree.with_ancestors((*sources, *targets))[:-1]:
        clique = tree.cliques[i]
        parent = clique.parent
        assert parent is not None
        behind, ahead = sources_below.get(i, 0), targets_below.get(i, 0)
        sources_below[parent] = sources_below.get(parent, 0) + behind
        targets_below[parent] = targets_below.get(parent, 0) + ahead
        if behind and ahead < len(targets):
            up.append((i, parent, clique.separator))
        if ahead and behind < len(sources):
            down.append((parent, i, clique.separator))
    return up + down[::-1]


def _product(tree: Tree, factors: Sequence[_Outcomes]) -> _Outcomes:
    """The joint outcomes of factors that are independent given their scopes."""
    if not factors:
        return _Outcomes((), (), np.ones((1, 1)))
    if len(factors) == 1:
        return factors[0]
    # Halving keeps every table but the last far smaller than the result.
    half = len(factors) // 2
    one, other = _product(tree, factors[:half]), _product(tree, factors[half:])
    scope = union(one.scope, other.scope)
    slow, fast = (tree.scopes.projection(scope, f.scope).spread(f.values) for f in (one, other))
    values = np.einsum("ci,cj->cij", slow, fast).reshape(len(slow), -1)
    return _Outcomes(scope, one.members + other.members, values)


def _with_repeats(joint: Array, row: str, members: Sequence[str], group: Sequence[str]) -> Array:
    """From axes (row, *members) to (row, *group), where a node named twice agrees with itself."""
    if row not in members and len(members) == len(group):
        return joint
    # A row that is also a member came out as a second, separate draw of it.
    distinct, table = (members, joint.sum(axis=0)) if row in members else ([row, *members], joint)
    states = dict(zip(distinct, np.indices(table.shape, sparse=True), strict=True))
    full = np.zeros([table.shape[distinct.index(name)] for name in (row, *group)])
    full[tuple(states[name] for name in (row, *group))] = table
    return full
