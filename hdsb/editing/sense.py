"""The sense check: what each diagnosis does to each finding, in words.

A table whose rows are in the wrong order still sums to 1. It shows here, as a sentence that no
clinician would accept.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..errors import TooLargeError
from ..inference import Engine
from ..network import Array, Diagnosis, Network, Node, Role
from ..progress import Progress, no_progress
from ..reasoning.wording import percent
from .arrays import sum_of_others

#: A smaller change in a finding's probability is not listed.
LEAST_CHANGE = 0.01
MAX_PAIRS = 1_000_000

Joints = Mapping[str, Array]


@dataclass(frozen=True, slots=True)
class Effect:
    """`with_it` is P(`finding` = `state` | the diagnosis), and `without` the same in its absence:
    in its node's normal state or, if there is none, in any other state.

    A remark, such as that a diagnosis changes no finding, lacks the parts that it has no use for.
    `doubtful` marks a remark, and a diagnosis that makes a finding more normal.
    """

    text: str
    diagnosis: Diagnosis | None = None
    finding: str | None = None
    state: str | None = None
    with_it: float = 0.0
    without: float = 0.0
    doubtful: bool = True

    @property
    def change(self) -> float:
        return abs(self.with_it - self.without)


def sense_check(
    network: Network, least: float = LEAST_CHANGE, *, progress: Progress = no_progress
) -> tuple[Effect, ...]:
    """Each diagnosis's effects on the findings downstream of it, the strongest first."""
    findings = [node for node in network.nodes.values() if _is_finding(node)]
    if len(network.diagnoses) * len(findings) > MAX_PAIRS:
        raise TooLargeError(
            f"This network has {len(network.diagnoses):,} diagnoses and {len(findings):,} "
            f"findings. The sense check takes at most {MAX_PAIRS:,} pairs of them."
        )
    if not network.diagnoses:
        return (Effect("This network has no diagnosis. Give a node that role."),)
    effects: dict[tuple[str, str], list[Effect]] = {key: [] for key in network.diagnoses}
    remarks, unsettled, fixed = [], set(), set()
    progress(0, 0)
    for done, (finding, joints) in enumerate(_joints(network, findings)):
        progress(done, len(findings))
        if joints is None:
            text = f"{finding.label} is not checked: exact inference would need too much memory."
            remarks.append(Effect(text, finding=finding.id))
            unsettled |= network.upstream(finding.id)
        for name, joint in (joints or {}).items():
            node = network.nodes[name]
            absent = _absent(node, joint)
            for diagnosis in node.named_diagnoses:
                i = node.states.index(diagnosis.state)
                if not (joint[i].any() and absent[i].any()):
                    fixed.add(diagnosis.key)
                    continue
                effect = _effect(diagnosis, finding, joint[i], absent[i])
                # With only rivals to compare with, a more normal finding is the rivals' effect.
                if effect.change >= least and not (effect.doubtful and node.normal is None):
                    effects[diagnosis.key].append(effect)
    listed = []
    for key, diagnosis in network.diagnoses.items():
        listed += sorted(effects[key], key=lambda effect: -effect.change)
        if key in fixed:
            text = f"{diagnosis.label} is impossible, or its absence is."
            listed.append(Effect(text, diagnosis))
        elif not effects[key] and diagnosis.node not in unsettled:
            text = f"{diagnosis.label} makes no finding likelier by {100 * least:g} in 100 or more."
            listed.append(Effect(text, diagnosis))
    return (*listed, *remarks)


def _absent(node: Node, joint: Array) -> Array:
    """For each of a node's states, the joint where it is absent."""
    if node.normal is None:
        return sum_of_others(joint, axis=0)
    return np.broadcast_to(joint[node.states.index(node.normal)], joint.shape)


def _is_finding(node: Node) -> bool:
    return node.role is Role.FINDING or (node.role is Role.MECHANISM and node.observable)


def _joints(network: Network, findings: Sequence[Node]) -> Iterator[tuple[Node, Joints | None]]:
    """For each finding, P(diagnosis node, finding) by diagnosis node upstream of it.

    A network too large to compile whole is taken in parts: a finding needs only its ancestors.
    """
    if not findings:
        return
    ids = [node.id for node in findings]
    part = network.upstream_part(*ids)
    rows = [name for name in part.nodes if network.nodes[name].named_diagnoses]
    try:
        joints = Engine(part).joints(rows, ids) if rows else {}
    except TooLargeError:
        if len(findings) == 1:
            yield findings[0], None
        else:
            yield from _joints(network, findings[: len(findings) // 2])
            yield from _joints(network, findings[len(findings) // 2 :])
        return
    reached = {row: part.downstream(row) for row in rows}
    for node in findings:
        yield node, {row: joints[row, node.id] for row in rows if node.id in reached[row]}


def _effect(diagnosis: Diagnosis, finding: Node, present: Array, absent: Array) -> Effect:
    with_it, without = present / present.sum(), absent / absent.sum()
    risen = int(np.argmax(with_it - without))
    doubtful = finding.states[risen] == finding.normal
    if len(finding.states) == 2 and finding.is_yes_or_no:
        named = finding.states.index(finding.state("yes"))
        how = "more likely" if named == risen else "less likely"
    else:
        named, how = risen, finding.state_label(finding.states[risen])
        how = how.lower() if how.istitle() and how.isalpha() and len(how) > 1 else how
    figures = float(with_it[named]), float(without[named])
    text = (
        f"{diagnosis.label} makes {finding.label} {how}: {' against '.join(map(percent, figures))}."
    )
    return Effect(text, diagnosis, finding.id, finding.states[named], *figures, doubtful)
