"""Adding, removing, renaming and reordering a node's states."""

from collections.abc import Mapping, Sequence
from copy import replace
from typing import Any

import numpy as np

from ..errors import BadValueError
from ..network import Measure, Network, Node
from ..network.noisy import Noisy
from .change import (
    altered,
    check_room,
    children_of,
    new_name,
    node_of,
    rebuilt,
    refigured,
    unchecked,
    with_rule_if_true,
)
from .rules import Line, lines_of, rule_from


def add_state(
    network: Network, name: str, state: str, like: str | None = None, start: float | None = None
) -> Network:
    """The new state comes last, with probability 0, so no probability changes.

    In the children it has the rows of `like`: by default the normal state, or else the first.
    On a node with ranges it takes over from the number `start` to the end of the range that
    holds it, and is by default like that range's state.
    """
    node = node_of(network, name)
    children = children_of(network, node)
    state = new_name(state, _spellings(node), "state")
    measure, split = _split(node, node.measure, state, start) if node.measure else (None, None)
    model = node.state(like) if like else split or node.normal or node.states[0]
    check_room(network, sum(each.table.size for each in (node, *children)) // len(node.states))
    rule = node.noisy and rule_from(
        (*node.noisy.levels, state),
        [line.having((*line.figures, line.is_factor)) for line in lines_of(node.noisy)],
    )
    table = np.insert(node.table, len(node.states), 0, axis=-1)
    grown = _restated(node, states=(*node.states, state), table=table, measure=measure, noisy=rule)
    sources = {each: each for each in node.states} | {state: model}
    return _with_true_tables(network, {node.id: grown} | _following(network, node, sources))


def _split(node: Node, measure: Measure, state: str, start: float | None) -> tuple[Measure, str]:
    for holder, (low, high) in measure.ranges.items():
        if start is not None and low < start < high:
            ranges = measure.ranges | {holder: (low, start), state: (start, high)}
            return replace(measure, ranges=ranges), holder
    raise BadValueError(
        f"{node.label} has ranges, so a new state needs a number to start from, inside one of them."
    )


def heirs(node: Node, state: str) -> list[str]:
    """The states that can take this one's place, the normal one first."""
    others = [other for other in node.states if other != state]
    if node.measure:
        ends = set(node.measure.ranges[state])
        others = [other for other in others if ends & set(node.measure.ranges[other])]
    return sorted(others, key=lambda other: other != node.normal)


def remove_state(network: Network, name: str, state: str, into: str | None = None) -> Network:
    """Its probability and any range go to the state `into`, and the children lose its rows."""
    node = node_of(network, name)
    state = node.state(state)
    if len(node.states) < 3:
        raise BadValueError(f"{node.label} needs at least two states. Add another first.")
    heir = node.state(into) if into else heirs(node, state)[0]
    if heir not in heirs(node, state):
        beside = " with a range beside it" if node.measure else ""
        raise BadValueError(f"{node.state_label(state)} must go into another state{beside}.")
    table = node.table.copy()
    table[..., node.states.index(heir)] += table[..., node.states.index(state)]
    table = np.delete(np.minimum(table, 1), node.states.index(state), axis=-1)
    kept = {each: each for each in node.states if each != state}
    measure = node.measure
    if measure:
        ends = (*measure.ranges[state], *measure.ranges[heir])
        ranges = {each: measure.ranges[each] for each in kept} | {heir: (min(ends), max(ends))}
        measure = replace(measure, ranges=ranges)
    merged = _restated(refigured(node, table), **_renamed(node, kept), measure=measure)
    changed = {node.id: merged} | _following(network, node, kept)
    edited = _with_true_tables(network, changed)
    edited = rebuilt(edited, {}, unchecked(network.about))
    return with_rule_if_true(edited, node.id, node.noisy and _merged(node.noisy, state, heir))


def _merged(rule: Noisy, state: str, heir: str) -> Noisy | None:
    if state not in rule.levels:
        return None
    gone = rule.levels.index(state)

    def merge(line: Line) -> Line:
        figures = list(line.figures)
        if heir in rule.levels and not line.is_factor:
            figures[rule.levels.index(heir)] += figures[gone]
        return line.having(np.delete(figures, gone))

    return rule_from([s for s in rule.levels if s != state], [*map(merge, lines_of(rule))])


def rename_state(network: Network, name: str, state: str, new: str) -> Network:
    """The new name is also what is shown for it."""
    node = node_of(network, name)
    old = node.state(state)
    new = new_name(new, _spellings(node, but=old), "state")
    if new == old == node.state_label(old):
        return network
    names = {each: new if each == old else each for each in node.states}
    fields = _renamed(node, names)
    fields["state_labels"].pop(new, None)
    if node.measure:
        fields["measure"] = replace(node.measure, ranges=_keyed(node.measure.ranges, names))
    if node.noisy:
        fields["noisy"] = replace(node.noisy, levels=tuple(names[s] for s in node.noisy.levels))
    sources = {now: was for was, now in names.items()}
    changed = {node.id: _restated(node, **fields)} | _following(network, node, sources)
    return _with_true_tables(network, changed)


def reorder_states(network: Network, name: str, order: Sequence[str]) -> Network:
    """Every figure stays with its state."""
    node = node_of(network, name)
    states = tuple(map(node.state, order))
    if sorted(states) != sorted(node.states):
        raise BadValueError(f"Give each state of {node.label} once.")
    table = node.table.take([node.states.index(state) for state in states], axis=-1)
    changed = {node.id: altered(node, states=states, table=table)}
    return _with_true_tables(network, changed | _following(network, node, {s: s for s in states}))


def _spellings(node: Node, but: str = "") -> list[str]:
    return [name for s in node.states if s != but for name in (s, node.state_label(s))]


def _keyed(by_state: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    return {names[state]: value for state, value in by_state.items() if state in names}


def _renamed(node: Node, names: Mapping[str, str]) -> dict[str, Any]:
    """The fields that name states, under their new names. A state without one is dropped."""
    return {
        "states": tuple(names.values()),
        "normal": names.get(node.normal) if node.normal else None,
        "state_labels": _keyed(node.state_labels, names),
        "diagnoses": _keyed(node.diagnoses, names),
        "outside_scope": tuple(names[state] for state in node.outside_scope if state in names),
    }


def _restated(node: Node, **fields: Any) -> Node:
    """A state that is now normal by its name is no longer a diagnosis."""
    node = altered(node, **fields)
    return altered(node, diagnoses={s: n for s, n in node.diagnoses.items() if s != node.normal})


def _following(network: Network, node: Node, sources: Mapping[str, str]) -> dict[str, Node]:
    """The children, where each of the node's new states, in order, acts as an old one did."""
    taken = [node.states.index(old) for old in sources.values()]
    changed = {}
    for child in children_of(network, node):
        table = child.table.take(taken, axis=child.parents.index(node.id))
        rule = child.noisy
        if rule:
            lines = []
            for line in lines_of(rule):
                if line.parent != node.id:
                    lines.append(line)
                else:
                    now = (new for new, old in sources.items() if old == line.state)
                    lines += [replace(line, state=state) for state in now]
            rule = rule_from(rule.levels, lines)
        changed[child.id] = altered(child, table=table, noisy=rule)
    return changed


def _with_true_tables(network: Network, changed: dict[str, Node]) -> Network:
    """A rule is saved only if it gives its table to the last bit, so the table is made from it."""
    nodes = dict(network.nodes) | changed
    for name, node in changed.items():
        if node.noisy:
            given = {parent: nodes[parent].states for parent in node.parents}
            changed[name] = altered(node, table=node.noisy.checked_table(name, node.states, given))
    return rebuilt(network, changed)
