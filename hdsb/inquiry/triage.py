"""The checks that come before any reasoning, for a patient who has just come in."""

from collections.abc import Callable

from ..inference import Beliefs
from ..network import Network, Node, Stage
from ..network.derived import per_network
from ..reasoning.red_flags import Rule
from ..reasoning.value import Group
from ..reasoning.wording import listing
from .facts import AT_THE_BEDSIDE
from .situation import Pace, Situation


def triage(
    situation: Situation, beliefs: Beliefs, informative: Callable[[Group], bool] = bool
) -> dict[Group, str]:
    """The steps that are needed whatever they are worth to the differential, and why.

    A network that starts from a presenting complaint meets patients of whom nothing is known. So
    it makes one check at the bedside for each red flag, and asks whether the patient is in its
    scope. A follow-up on scope waits until its gate is abnormal, and the quick pace leaves it out.
    A question of scope that bears on no diagnosis is not asked: nothing says whom it applies to.
    """
    network, findings = situation.network, beliefs.findings
    if not network.about.complaints:
        return {}
    flags: dict[Group, list[str]] = {}
    for label, nodes in _checks(network, situation.terms.rules).items():
        if not any(node in findings or node in situation.pending for node in nodes):
            for group in situation.groups(nodes)[:1]:
                flags.setdefault(group, []).append(label)

    def applies(node: Node) -> bool:
        gate = network.nodes[node.gate] if node.gate else None
        if gate is None or situation.pace is Pace.QUICK:
            return gate is None
        return gate.id in findings and findings[gate.id] != gate.normal

    scope = situation.groups(node.id for node in _of_scope(network) if applies(node))
    why = "Shows whether this network suits the patient"
    return dict.fromkeys(filter(informative, scope), why) | {
        group: f"Looks for red flags: {listing(labels)}" for group, labels in flags.items()
    }


@per_network(4)
def _checks(network: Network, rules: tuple[Rule, ...]) -> dict[str, list[str]]:
    """For each red flag, the bedside nodes that can raise it: cheapest first, signs first."""
    nodes = [n for n in network.nodes.values() if n.observable and n.service in AT_THE_BEDSIDE]
    checks: dict[str, list[str]] = {rule.label: [] for rule in rules}
    for node in sorted(nodes, key=lambda node: (node.cost, node.stage is Stage.HISTORY)):
        for label in {rule.label for rule in rules if rule.can_raise(node)}:
            checks[label].append(node.id)
    return checks


@per_network()
def _of_scope(network: Network) -> list[Node]:
    return [node for node in network.nodes.values() if node.outside_scope]
