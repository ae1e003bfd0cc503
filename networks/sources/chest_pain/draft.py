"""The network as the sources estimate it, before it is fitted."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from hdsb.network import Naming, Network, Node, Role
from hdsb.network.noisy import Link, Noisy

from .sources import Entry, Figures, Sources

NAME = "chest-pain"
_SHARED = ("label", "group", "role", "aliases", "states", "state_labels", "normal", "gate")
_SHARED_TOO = ("question", "stale_after", "measure", "codes", "outside_scope", "figures")


def draft_network(sources: Sources) -> Network:
    return Network(NAME, [_node(node_id, sources) for node_id in sources.entries], sources.about)


def with_rules(network: Network, rules: Mapping[str, Noisy]) -> Network:
    """The network with other figures for some of its nodes."""
    nodes = [
        replace(node, noisy=rule, table=rule.table(node.states, network.parent_states(node)))
        if (rule := rules.get(node.id))
        else node
        for node in network.nodes.values()
    ]
    return Network(network.name, nodes, network.about)


def _node(node_id: str, sources: Sources) -> Node:
    entry = sources.entries[node_id]
    rule = _rule(entry)
    parents = {
        link.parent: sources.entries[link.parent].states for link in (*rule.causes, *rule.odds)
    }
    fields: dict[str, Any] = {name: getattr(entry, name) for name in (*_SHARED, *_SHARED_TOO)}
    if entry.role is Role.DIAGNOSIS:
        threshold = sources.thresholds.get(node_id)
        below = threshold.below if threshold else None
        fields["diagnoses"] = {"Yes": Naming(icd10=entry.icd10, excluded_below=below)}
    if entry.order:
        order = sources.prices.orders[entry.order]
        for name in ("stage", "service", "panel", "harm"):
            fields[name] = getattr(order, name)
        fields |= {"cost": sources.prices.cost(order), "turnaround": float(order.turnaround)}
    table = rule.checked_table(node_id, entry.states, parents)
    return Node.create(node_id, parents=tuple(parents), table=table, noisy=rule, **fields)


def _rule(entry: Entry) -> Noisy:
    resting = "Normal" if "Normal" in entry.states else entry.states[0]
    levels = entry.levels or tuple(state for state in entry.states if state != resting)

    def each(figures: Figures) -> tuple[float, ...]:
        return figures if isinstance(figures, tuple) else (figures,) * len(levels)

    def links(given: Mapping[str, Figures]) -> tuple[Link, ...]:
        named = ((name.partition("="), figures) for name, figures in given.items())
        return tuple(Link(parent, state or "Yes", each(f)) for (parent, _, state), f in named)

    return Noisy(levels, each(entry.leak), links(entry.causes), links(entry.odds))
