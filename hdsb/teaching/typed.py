"""Findings, steps and diagnoses as an educator or a learner types and reads them."""

from collections.abc import Iterable, Mapping

from ..case import Case, Kind
from ..case.typed import read_typed
from ..errors import BadValueError, HdsbError, UnknownNameError
from ..network import Diagnosis, Network, Node, Stage
from ..network.derived import per_network
from ..network.names import fold, quote
from ..reasoning.wording import listing
from .scenario import CALL_FOR_HELP, Value


def step_label(network: Network, nodes: tuple[str, ...]) -> str:
    node = network.nodes[nodes[0]] if nodes else None
    return (node.panel or node.label) if node else CALL_FOR_HELP


@per_network()
def every_step(network: Network) -> tuple[tuple[str, ...], ...]:
    """The results of each question, examination and order, in that order and then by name."""
    steps = {network.ordered_with(node.id) for node in network.nodes.values() if node.observable}
    stages: list[Stage | None] = list(Stage)

    def place(nodes: tuple[str, ...]) -> tuple[object, ...]:
        return stages.index(network.nodes[nodes[0]].stage), fold(step_label(network, nodes)), nodes

    return tuple(sorted(steps, key=place))


def matching_steps(network: Network, typed: str) -> list[tuple[str, ...]]:
    def names(nodes: tuple[str, ...]) -> list[str]:
        members = (network.nodes[name] for name in nodes)
        return [
            step_label(network, nodes),
            *(w for n in members for w in (n.label, n.id, *n.aliases)),
        ]

    return _matching(((nodes, names(nodes)) for nodes in every_step(network)), typed)


def matching_diagnoses(network: Network, typed: str | None) -> list[Diagnosis]:
    """With None, all of them. Their order says nothing of how likely they are."""
    every = sorted(network.diagnoses.values(), key=lambda diagnosis: fold(diagnosis.label))

    def names(diagnosis: Diagnosis) -> list[str]:
        node = network.nodes[diagnosis.node]
        alone = len(node.named_diagnoses) == 1
        return [diagnosis.label, *((node.id, *node.aliases) if alone else (diagnosis.state,))]

    return every if typed is None else _matching(((d, names(d)) for d in every), typed)


def read_diagnosis(network: Network, typed: str) -> Diagnosis:
    """By a whole name, or by a part of a name that only one has."""
    found = matching_diagnoses(network, typed)
    try:
        return found[0] if len(found) == 1 else network.diagnosis(typed.strip())
    except UnknownNameError:
        labels = [diagnosis.label for diagnosis in found]
        what = f"fits {listing(labels, 4)}" if labels else "is no diagnosis of this network"
        raise UnknownNameError(f"{quote(typed)} {what}. Pick one from the list.") from None


def _matching[T](named: Iterable[tuple[T, list[str]]], typed: str) -> list[T]:
    """Those whose names hold every typed word: a whole name first, then a word's start."""
    text, found = fold(typed), []
    for item, names in named:
        folded = list(map(fold, names))
        label, joined = f" {folded[0]}", f" {' '.join(folded)}"
        if text and all(word in joined for word in text.split()):
            starts = [sum(f" {word}" in each for word in text.split()) for each in (label, joined)]
            found.append(((text == folded[0], text in folded, *starts), item))
    return [item for _, item in sorted(found, key=lambda pair: pair[0], reverse=True)]


def read_scenario_value(node: Node, value: Value) -> tuple[str, float | None]:
    # A state that is called 3 arrives as the number 3.0.
    return node.read(f"{value:g}" if isinstance(value, float) and not node.measure else value)


def read_finding(network: Network, text: str) -> tuple[str, Value]:
    """A node's id and its value, from a line such as "BP 85/50" or "no cough"."""
    case = Case(network, kind=Kind.SIMULATION)
    reading = read_typed(case, text)
    node = network.nodes[reading.node]
    if reading.state is None or reading.treatment or reading.taken_at != case.now:
        raise BadValueError(f"Give {node.label} a value, with no time or treatment. {node.choices}")
    if node.measure and reading.value is not None:
        return node.id, node.measure.show(reading.value).strip()
    return node.id, reading.state


def with_finding(
    network: Network, values: Mapping[str, Value], node: str, value: Value
) -> dict[str, Value]:
    """The values with this one, in place of any that its node has under any of its names."""

    def same(name: str) -> bool:
        try:
            return network.nodes[name].id == node
        except HdsbError:
            return False

    return {name: kept for name, kept in values.items() if not same(name)} | {node: value}


def describe_state(node: Node, state: str, number: float | None) -> str:
    shown = f", {node.measure.show(number)}" if node.measure and number is not None else ""
    return node.describe(state) + shown


def describe_value(network: Network, name: str, value: Value) -> str:
    """In the clinic's words, or as it was written if that cannot be read."""
    try:
        node = network.nodes[name]
        return describe_state(node, *read_scenario_value(node, value))
    except HdsbError:
        return f"{name}: {value} (not understood)"
