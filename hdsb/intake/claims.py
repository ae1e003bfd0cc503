"""What a passage says of a network's nodes, before any of it is weighed against the rest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from ..case import Case
from ..case.typed import read_value
from ..errors import HdsbError
from ..network import Node
from ..network.measure import Measure
from ..network.names import quote
from ..network.units import convert, show_unit
from .context import Context
from .lexicon import Span
from .links import Condition, Link, Links
from .mentions import LIMITED, Mention
from .values import ONSET, Value, units_for
from .vocabulary import PAIN, Kind, Measured, Vocabulary

REMARKS = {
    Context.RESOLVED: "The text says that it has resolved.",
    Context.PAST: "The text puts it in the past.",
    Context.UNCERTAIN: "The text leaves it in doubt.",
    Context.HYPOTHETICAL: "The text only supposes it.",
    Context.OTHER_PERSON: "The text says it of someone else.",
}
_UNSETTLED = "The text does not settle this."


class Weight(IntEnum):
    #: It is said of another time or person.
    ASIDE = 0
    DOUBTFUL = 1
    SURE = 2


@dataclass(frozen=True)
class Claim:
    node: Node
    #: Each as it could be typed. With more than one, or none, the user must say.
    answers: tuple[str, ...]
    weight: Weight
    spans: tuple[Span, ...]
    remark: str = ""
    numeric: bool = False
    #: Values under different treatments, or of different times, do not compete.
    occasion: tuple[str, str] = ("", "")


def weigh(context: Context, doubt: str = "") -> tuple[Weight, str]:
    if context in (Context.PRESENT, Context.ABSENT):
        return Weight.DOUBTFUL if doubt else Weight.SURE, doubt
    open_to_doubt = context in (Context.RESOLVED, Context.UNCERTAIN)
    return Weight.DOUBTFUL if open_to_doubt else Weight.ASIDE, REMARKS[context]


class TermClaims:
    """The claims that mentions make. `used` are the mentions that some node does justice to."""

    def __init__(
        self, case: Case, links: Links, vocabulary: Vocabulary, mentions: Sequence[Mention]
    ) -> None:
        self._case, self._links, self._vocabulary = case, links, vocabulary
        self._said: defaultdict[tuple[str, bool], list[Mention]] = defaultdict(list)
        for mention in mentions:
            # Knee pain is leg pain, but no knee pain is not no leg pain.
            present = mention.context is not Context.ABSENT
            for term in sorted(vocabulary.lineage[mention.term]) if present else [mention.term]:
                self._said[term, present].append(mention)
        self.used: set[Mention] = set()
        touched = (link for term, _ in self._said for link in links.by_term.get(term, ()))
        self.claims = [c for link in dict.fromkeys(touched) for c in self._claim(link)]

    def _claim(self, link: Link) -> Iterator[Claim]:
        node, pains = link.node, self._gate_pains(link.node)
        found = [self._meeting(condition, pains) for condition in link.conditions]
        denial = link.states == (node.normal,)
        # "No vomiting" goes half way to denying "Nausea or vomiting".
        partial = any(found) and not any(present for _, present, _ in link.conditions)
        if not (all(found) or partial):
            return
        # "Both legs are swollen" has its own node, and raises no question of one leg.
        narrower = (
            m.term != link.conditions[0][0] and m.term in self._links.by_term for m in found[0]
        )
        if link.asks and node.normal in link.states and all(narrower):
            return
        best = [max(own, key=lambda m: weigh(m.context, m.doubt)[0]) for own in found if own]
        weight, remark = min(weigh(mention.context, mention.doubt) for mention in best)
        # A node that describes a pain means nothing without it.
        ungated = bool(pains) and not self._is_present(node.gate, pains)
        aside = any(mention.context in REMARKS for mention in best)
        if (ungated and (denial or link.asks)) or (denial and aside):
            return
        if weight is Weight.SURE and (ungated or link.asks or not all(found)):
            weight, remark = Weight.DOUBTFUL, _UNSETTLED if all(found) else LIMITED
        elif weight is Weight.SURE and all(mention.misspelt for mention in best):
            remark = "It is misspelt in the text."
        for (term, _, _), own in zip(link.conditions, found, strict=True):
            self.used.update(m for m in own if not ungated and self._covers(term, m.term))
        spans = tuple(m.span for own in found for m in own if weigh(m.context)[0] >= weight)
        yield Claim(node, link.states, weight, spans, remark)

    def _meeting(self, condition: Condition, pains: set[str]) -> list[Mention]:
        term, present, about = condition
        lineage = self._vocabulary.lineage
        wanted = {about} if about else pains
        return [
            mention
            for mention in self._said.get((term, present), ())
            if not (wanted and mention.about)
            or not wanted.isdisjoint(lineage[mention.about])
            or (mention.about == PAIN and not about)
        ]

    def _gate_pains(self, node: Node) -> set[str]:
        """The pain that the node describes, if its gate is one and it is no symptom by itself."""
        vocabulary, links = self._vocabulary, self._links
        own = links.terms_of(node.id)
        while node.gate:
            terms = links.terms_of(node.gate)
            pains = {term for term in terms if PAIN in vocabulary.lineage[term]}
            if pains:
                return set() if all(pains & vocabulary.lineage[term] for term in own) else pains
            node = links.network.nodes[node.gate]
        return set()

    def _is_present(self, gate: str | None, pains: set[str]) -> bool:
        finding = self._case.state.findings.get(gate or "")
        said = (m for term in pains for m in self._said.get((term, True), ()))
        return bool(finding and finding.abnormal) or any(weigh(m.context)[0] for m in said)

    def _covers(self, linked: str, said: str) -> bool:
        """The finding "Pain: yes" does no justice to a toothache."""
        wide, narrow = self._vocabulary.terms[linked], self._vocabulary.terms[said]
        if linked == said or self._vocabulary.kinds[said] is not Kind.SYMPTOM:
            return True
        return not narrow.notable and (not wide.vague or wide.icd10[:3] == narrow.icd10[:3])


def value_claim(case: Case, node: Node, measured: Measured | None, value: Value) -> Claim:
    weight, remark = (Weight.ASIDE, value.doubt) if value.doubt else weigh(value.context)
    if value.level:
        answers, question = _states_at(node, value.level), _UNSETTLED
    else:
        answers, question = _readings(case, node, measured, value)
    if len(answers) != 1:
        weight, remark = min(weight, Weight.DOUBTFUL), f"{question} {remark}".strip()
    occasion = value.treatment, value.time
    return Claim(node, answers, weight, (value.span,), remark, not value.level, occasion)


def is_of_the_complaint(value: Value, links: Links, vocabulary: Vocabulary) -> bool:
    """How long a side symptom has lasted is not the time since onset."""
    complaints = {term for node in links.network.about.complaints for term in links.terms_of(node)}
    if value.measure != ONSET or not value.about or not complaints:
        return True
    return value.about == PAIN or not complaints.isdisjoint(vocabulary.lineage[value.about])


def _readings(
    case: Case, node: Node, measured: Measured | None, value: Value
) -> tuple[tuple[str, ...], str]:
    """Each way to read a number, and the question to put if there is not just one."""
    units = [value.unit]
    required = bool(node.measure and node.measure.unit_required)
    if not value.unit and measured and node.measure:
        units = units_for(measured, value.number) or [node.measure.unit]
        if required or measured.unit_required:
            units = list(dict.fromkeys((node.measure.unit, *node.measure.other_units, *units)))
    elif not value.unit and node.measure and (required or node.measure.confusable):
        units = [node.measure.unit, *node.measure.other_units, *node.measure.confusable]
    elif value.unit and node.measure:
        units = _qualified(node.measure, value.unit) or units
    readings: dict[tuple[str | None, float | None], str] = {}
    errors = []
    for unit in units:
        written = "" if unit.startswith("/") and "/" in value.number else show_unit(unit)
        answer = f"{value.number} {written}".strip() + value.circumstances
        try:
            reading = read_value(case, node, answer)
            readings.setdefault((reading.state, reading.value), answer)
        except HdsbError as error:
            errors.append(str(error))
    if not node.measure and not readings:
        return node.states, f"This network has no ranges for {quote(value.number)}. Choose a state."
    if not readings:
        return (), errors[0]
    states = {state for state, _ in readings}
    if len(readings) > 1 and len(states) == 1 and not required:
        # The unit is in doubt but the state is not, so the state alone is proposed.
        return (f"{states.pop()}{value.circumstances}",), ""
    if value.unit:
        return tuple(readings.values()), f"Is it {' or '.join(readings.values())}?"
    return tuple(readings.values()), f"{quote(value.number)} has no unit. Which is it?"


def _qualified(measure: Measure, unit: str) -> list[str]:
    """A D-dimer in "ng/mL" is in "ng/mL FEU" or "ng/mL DDU". Empty if the unit is whole."""
    if convert(1, unit, measure.unit) is not None:
        return []
    shown = (show_unit(own).partition(" ")[2] for own in (measure.unit, *measure.other_units))
    kinds = [kind for kind in dict.fromkeys(shown) if kind]
    whole = any(kind.casefold() in unit.casefold() for kind in kinds)
    return [] if whole else [f"{unit} {kind}" for kind in kinds]


def _states_at(node: Node, level: str) -> tuple[str, ...]:
    """The word "raised" may be any of the ranges above the normal one."""
    if level == "normal" and node.normal:
        return (node.normal,)
    if node.measure and node.normal:
        order = sorted(node.states, key=node.measure.ranges.__getitem__)
        at = order.index(node.normal)
        side = order[:at] if level == "low" else order[at + 1 :]
        return tuple(side) or (node.normal,)
    return (node.state(level),) if node.has_state(level) else node.states
