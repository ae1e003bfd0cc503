"""Adding, removing and renaming nodes, and the arcs between them."""

from collections.abc import Mapping, Sequence
from copy import replace

import numpy as np

from ..errors import BadValueError, NetworkError, TooLargeError
from ..network import About, Array, Network, Node, Role, bundled_names
from .arrays import shares
from .change import (
    altered,
    check_room,
    children_of,
    new_name,
    node_names,
    node_of,
    rebuilt,
    refigured,
    unchecked,
)
from .meaning import USUAL_STAGE, relabelled
from .rules import lines_of, rule_from, without_parent
from .slopes import prior

YES_NO = ("yes", "no")
MAX_STATES = 1000


def new_network() -> Network:
    """A network must have a node, so it starts with one diagnosis."""
    return Network("untitled", [_new_node("Diagnosis", Role.DIAGNOSIS, YES_NO)], About())


def named(network: Network, name: str) -> Network:
    """The same network under another name, as it would open from a file of that name."""
    return Network(name, list(network.nodes.values()), network.about)


def copy_of(network: Network) -> Network:
    """A network to edit. No one, and no site's terms, can take it for a bundled one."""
    if network.name not in bundled_names():
        return network
    about = replace(network.about, title=f"{network.title}, a local copy")
    return named(rebuilt(network, {}, about), f"{network.name}-local")


def add_node(
    network: Network,
    name: str,
    role: Role = Role.FINDING,
    states: Sequence[str] = YES_NO,
    parents: Sequence[str] = (),
) -> Network:
    """It comes last. Its states are equally likely in every row, so it changes nothing else."""
    node = _new_node(new_name(name, node_names(network), "node"), role, states)
    check_room(network, node.table.size)
    edited = rebuilt(network, {node.id: node}, unchecked(network.about))
    for parent in parents:
        edited = add_arc(edited, parent, node.id)
    return edited


def place_nodes(network: Network, places: Mapping[str, tuple[float, float]]) -> Network:
    """Where their boxes are drawn. It changes no figure, so the network's checks still stand."""
    moved = (name for name, place in places.items() if network.nodes[name].position != place)
    changed = {name: replace(network.nodes[name], position=places[name]) for name in moved}
    return rebuilt(network, changed) if changed else network


def _new_node(name: str, role: Role, states: Sequence[str]) -> Node:
    if not 2 <= len(states) <= MAX_STATES:
        raise BadValueError(f"A node needs from 2 to {MAX_STATES:,} states.")
    names: list[str] = []
    for state in states:
        names.append(new_name(state, names, "state"))
    table = np.full(len(names), 1 / len(names))
    return Node.create(name, role=role, stage=USUAL_STAGE[role], states=tuple(names), table=table)


def remove_node(network: Network, name: str) -> Network:
    """Its arcs go as in `remove_arc`, and it is no longer a gate or a complaint."""
    node = network.nodes[name]
    if len(network.nodes) == 1:
        raise BadValueError("A network needs at least one node. Add another first.")
    children = children_of(network, node)
    weights = _weights(network, node) if children else np.empty(0)
    changed = {child.id: _without(network, child, node, weights) for child in children}
    for other in network.nodes.values():
        if other.gate == node.id:
            changed[other.id] = altered(changed.get(other.id, other), gate=None)
    complaints = tuple(each for each in network.about.complaints if each != node.id)
    about = unchecked(replace(network.about, complaints=complaints))
    return rebuilt(network, {**changed, node.id: None}, about)


def rename_node(network: Network, name: str, new: str) -> Network:
    """Changes its id everywhere. A label that only repeated the id follows it."""
    node = network.nodes[name]
    old, new = node.id, new_name(new, node_names(network, but=node.id), "node")
    if new == old:
        return network

    def swap(each: str) -> str:
        return new if each == old else each

    changed = {}
    for other in network.nodes.values():
        if old in other.parents or other.gate == old:
            rule = other.noisy and rule_from(
                other.noisy.levels,
                [replace(line, parent=swap(line.parent)) for line in lines_of(other.noisy)],
            )
            parents, gate = tuple(map(swap, other.parents)), other.gate and swap(other.gate)
            changed[other.id] = altered(other, parents=parents, gate=gate, noisy=rule)
    follows = node.label == altered(node, label="").label
    changed[old] = altered(node, id=new, **relabelled(node, "" if follows else node.label))
    complaints = tuple(map(swap, network.about.complaints))
    return rebuilt(network, changed, replace(network.about, complaints=complaints))


def possible_parents(network: Network, name: str) -> list[Node]:
    """The nodes from which an arc to this one would be new and close no cycle."""
    node = network.nodes[name]
    barred = network.downstream(node.id).union(node.parents)
    return [other for other in network.nodes.values() if other.id not in barred]


def possible_children(network: Network, name: str) -> list[Node]:
    node = network.nodes[name]
    barred = network.upstream(node.id).union(network.children[node.id])
    return [other for other in network.nodes.values() if other.id not in barred]


def add_arc(network: Network, parent: str, child: str) -> Network:
    """Each of the child's rows is repeated for the parent's states, so no probability changes."""
    above, below = network.nodes[parent], node_of(network, child)
    if above.id in below.parents:
        raise NetworkError(f"There is already an arc from {above.label} to {below.label}.")
    if above.id in network.downstream(below.id):
        raise NetworkError(f"An arc from {above.label} to {below.label} would close a cycle.")
    check_room(network, below.table.size * (len(above.states) - 1), len(below.parents) + 1)
    table = below.table[..., None, :].repeat(len(above.states), axis=-2)
    if below.noisy:
        given = network.parent_states(below) | {above.id: above.states}
        table = below.noisy.checked_table(below.id, below.states, given)
    return rebuilt(
        network, {below.id: altered(below, parents=(*below.parents, above.id), table=table)}
    )


def remove_arc(network: Network, parent: str, child: str) -> Network:
    """The child's rows are averaged over the parent's states, each weighed by its prior.

    In a noisy rule, the parent's strengths go into the leak so weighed, and its odds factors go.
    """
    above, below = network.nodes[parent], node_of(network, child)
    if above.id not in below.parents:
        raise NetworkError(f"There is no arc from {above.label} to {below.label}.")
    edited = _without(network, below, above, _weights(network, above))
    return rebuilt(network, {below.id: edited}, unchecked(network.about))


def _weights(network: Network, node: Node) -> Array:
    try:
        return prior(network, node.id)
    except TooLargeError:
        # Taking arcs away is the cure for such a network, so it must stay possible.
        return np.full(len(node.states), 1 / len(node.states))


def _without(network: Network, child: Node, parent: Node, weights: Array) -> Node:
    given = network.parent_states(child)
    del given[parent.id]
    rule = child.noisy and without_parent(child.noisy, child, parent, weights)
    if rule:
        table = rule.checked_table(child.id, child.states, given)
    else:
        table = shares(np.tensordot(weights, child.table, (0, child.parents.index(parent.id))))
    return refigured(child, table, rule, parents=tuple(given))
