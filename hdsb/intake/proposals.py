"""What a text would add to a case. Nothing is added until `accept` is called."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ..case import Case
from ..case import events as ev
from ..case.findings import value_text
from ..case.typed import read_value
from ..case.validity import MAX_TEXT
from ..errors import BadValueError
from ..network import Node
from ..reasoning.wording import UNSTABLE
from ..ward.site import Site
from .bare_pain import BarePain
from .claims import Claim, TermClaims, Weight, is_of_the_complaint, value_claim, weigh
from .context import Context
from .doubts import CHANGE, LIMIT
from .flags import flags_of, term_flags, value_flags
from .lexicon import Span
from .links import Links, links_of
from .mentions import Mention
from .named import named_claims
from .reader import Passage, check_length, reader_for
from .suggestions import MOST, Suggestion, model_for, suggest
from .values import Value
from .vocabulary import Kind, Vocabulary

PRESENT, ABSENT = "Present", "Absent"
_CONFLICT = "The text gives more than one value. Which holds now?"
_MOST_OPTIONS, _MOST_NAMED = 9, 4
_CLAUSE_END, _AROUND = re.compile(r"[.,;!?،؛؟](?!\d)|[\r\n•]"), 24


@dataclass(frozen=True)
class Option:
    #: As it could be typed, and in the words of the case.
    answer: str
    text: str
    abnormal: bool


@dataclass(frozen=True)
class Proposal:
    label: str
    #: None for something that the network does not know.
    node: Node | None
    #: None while a question stands.
    chosen: Option | None
    options: tuple[Option, ...]
    ticked: bool
    #: Where the text says so. Empty for a learned suggestion.
    spans: tuple[Span, ...]
    #: Why it is not ticked, or what else to know.
    remark: str = ""
    icd10: str = ""
    #: With no node: the red flags that it raises once it is accepted as abnormal.
    flags: tuple[str, ...] = ()

    @property
    def value(self) -> str:
        """The chosen value in words, or else the question."""
        if self.chosen:
            return self.chosen.text
        few = self.options if len(self.options) <= _MOST_NAMED else ()
        return f"{' or '.join(option.text for option in few) or 'which value'}?"


@dataclass(frozen=True)
class Proposals:
    text: str
    proposals: tuple[Proposal, ...]
    #: The labels of the red flags that the text raises. No one has confirmed them.
    red_flags: tuple[str, ...]

    def around(self, span: Span) -> str:
        """With the nearby words of its clause, so that "no fever" is not quoted as "fever"."""
        start, end = max(0, span[0] - _AROUND), span[1] + _AROUND
        *earlier, before = _CLAUSE_END.split(self.text[start : span[0]])
        after, *later = _CLAUSE_END.split(self.text[span[1] : end])
        if start and not earlier:
            before = "…" + before.partition(" ")[2]
        if end < len(self.text) and not later:
            after = after.rpartition(" ")[0] + "…"
        return f"{before}{self.text[slice(*span)]}{after}".strip()

    def warning(self, standing: Iterable[str] = ()) -> str:
        """What to say of the red flags, but for those `standing` in the case. It may be blank."""
        flags = sorted(set(self.red_flags).difference(standing))
        return f"Unconfirmed: {', '.join(flags)}. If so, {UNSTABLE.lower()}." if flags else ""


def propose(case: Case, text: str, site: Site, *, suggestions: bool = True) -> Proposals:
    """In the text's order, and then the learned suggestions. It does not change the case."""
    check_length(text)
    reader = reader_for(site)
    vocabulary, passage = reader.vocabulary, reader.read(text)
    links = links_of(case.network, reader)
    pain = BarePain(case, links, passage)
    terms = TermClaims(case, links, vocabulary, pain.mentions)
    measured = [
        value
        for value in pain.values
        if value.measure in links.measured and is_of_the_complaint(value, links, vocabulary)
    ]
    values = [
        value_claim(case, links.measured[v.measure], vocabulary.tables.measures[v.measure], v)
        for v in measured
    ]
    claims = [*terms.claims, *values]
    taken, valued = (_Spans(s for claim in own for s in claim.spans) for own in (claims, values))
    named = [
        claim
        for claim in named_claims(case, links, reader, passage)
        # "Troponin raised" has been read as any raised value, and not as the state "Raised".
        if not (valued if claim.node.observable else taken).overlap(claim.spans[0])
        or (claim.node.observable and not links.knows(claim.node))
    ]
    found = _settled(case, [*claims, *named])
    # A fever that was read from "T 39" is no second finding, and nor is a word of a node's name.
    covered = _Spans(claim.spans[0] for claim in (*named, *values) if claim.node.observable)
    left = [m for m in pain.left_over(terms.used, measured) if not covered.overlap(m.span)]
    found += _outside_terms(case, vocabulary, left)
    unknown_values = [v for v in passage.values if not (v.about or covered.overlap(v.span))]
    found += _outside_values(case, vocabulary, unknown_values)
    found.sort(key=lambda proposal: proposal.spans[0])
    if suggestions:
        likely = suggest(passage, model_for(site))
        found += list(islice(_suggested(case, links, vocabulary, likely, found), MOST))
    return Proposals(text, tuple(found), _red_flags(case, passage, [*claims, *named]))


def corrected(case: Case, proposal: Proposal, answer: str) -> Proposal:
    """With the value that the user gave, and ticked. Raises an error if it cannot be read."""
    option = next((o for o in proposal.options if o.answer == answer), None)
    if option is None:
        if proposal.node is None:
            raise BadValueError(f"This network does not know {proposal.label}, so takes no value.")
        option = _option(case, proposal.node, answer)
    return replace(proposal, chosen=option, ticked=True)


def accept(case: Case, proposals: Iterable[Proposal], text: str = "") -> None:
    """Record those that are ticked, and `text` as a note, as one entry that one undo takes back."""
    readings, notes, plain = [], [], []
    for proposal in proposals:
        if not (proposal.ticked and (chosen := proposal.chosen)):
            continue
        if proposal.node:
            readings.append(read_value(case, proposal.node, chosen.answer))
        elif chosen.abnormal:
            code = f" ({proposal.icd10})" * bool(proposal.icd10)
            value = f": {chosen.text}" * (chosen.answer != PRESENT)
            notes.append(ev.Noted(f"{proposal.label}{code}{value}", True, proposal.flags))
        else:
            plain.append(f"{proposal.label}: {chosen.text}")
    known = case.state.texts(findings=True)
    standing = {flag.label for flag in case.state.evidence.flags}
    notes = [n for n in dict.fromkeys(notes) if n.text not in known or set(n.raises) - standing]
    for long in (f"Not in the network. {'; '.join(plain)}" * bool(plain), text.strip()):
        parts = (long[start : start + MAX_TEXT] for start in range(0, len(long), MAX_TEXT))
        notes += [ev.Noted(part) for part in parts if part.strip()]
    if readings or notes:
        case.record(ev.Observed(tuple(readings), notes=tuple(notes)))


class _Spans:
    def __init__(self, spans: Iterable[Span]) -> None:
        self._places = sorted({place for span in set(spans) for place in range(*span)})

    def overlap(self, span: Span) -> bool:
        return bisect_left(self._places, span[0]) != bisect_left(self._places, span[1])


def _option(case: Case, node: Node, answer: str) -> Option:
    reading = read_value(case, node, answer)
    abnormal = reading.state is not None and reading.state != node.normal
    when = answer.rpartition(" at ")[2] if " at " in answer and not node.has_state(answer) else ""
    return Option(answer, value_text(node, reading) + f", at {when}" * bool(when), abnormal)


def _settled(case: Case, claims: Sequence[Claim]) -> list[Proposal]:
    groups = defaultdict(list)
    for claim in claims:
        groups[claim.node.id, claim.occasion].append(claim)
    return [_proposal(case, sorted(group, key=lambda c: c.spans)) for group in groups.values()]


def _proposal(case: Case, claims: Sequence[Claim]) -> Proposal:
    """Sure claims that agree are ticked. Anything else is left for the user to settle."""
    node = claims[0].node
    best = max(claim.weight for claim in claims)
    # A number that needs its unit is not answered by a word elsewhere, or by another number.
    rivals = [c for c in claims if c.weight is best or (c.numeric and c.weight is Weight.DOUBTFUL)]
    rivals.sort(key=lambda claim: claim.numeric)
    said = {a: read_value(case, node, a) for claim in rivals for a in claim.answers}
    states = {reading.state for reading in said.values()}
    # "High" is no choice beside "High, 39 °C".
    measured = {reading.state for reading in said.values() if reading.value is not None}
    answers = [a for a, r in said.items() if r.value is not None or r.state not in measured]
    agreed = len(states) == 1 and all(len(claim.answers) == 1 for claim in rivals)
    chosen = _option(case, node, rivals[-1].answers[0]) if agreed else None
    remarks = [claim.remark for claim in rivals[::-1]]
    ticked = agreed and all(claim.weight is Weight.SURE for claim in rivals)
    remark = min(remarks, key=len) if ticked else next(filter(None, remarks), _CONFLICT)
    standing = case.state.findings.get(node.id)
    if chosen and standing and standing.state not in (None, *states):
        remark = f"The case has {standing.text}. {remark}".strip()
    offered = answers if len(answers) > 1 and not agreed else [*answers[-1:], *node.states]
    options = {o.text: o for o in (_option(case, node, a) for a in offered[:_MOST_OPTIONS])}
    spans = tuple(dict.fromkeys(span for claim in rivals for span in claim.spans))
    return Proposal(
        node.label, node, chosen, tuple(options.values()), ticked, tuple(sorted(spans)), remark
    )


_EITHER = Option(PRESENT, PRESENT, True), Option(ABSENT, ABSENT, False)


def _outside_terms(
    case: Case, vocabulary: Vocabulary, mentions: Sequence[Mention]
) -> Iterator[Proposal]:
    by_term = defaultdict(list)
    for mention in mentions:
        if vocabulary.kinds[mention.term] in (Kind.SYMPTOM, Kind.RESULT):
            by_term[mention.term].append(mention)
    for term, own in by_term.items():
        weight, remark = max(weigh(mention.context, mention.doubt) for mention in own)
        rivals = [mention for mention in own if weigh(mention.context, mention.doubt)[0] is weight]
        options = {_EITHER[mention.context is Context.ABSENT] for mention in rivals}
        chosen = options.pop() if len(options) == 1 else None
        ticked, spans = bool(chosen) and weight is Weight.SURE, tuple(m.span for m in rivals)
        icd10 = vocabulary.terms[term].icd10
        flags = tuple(sorted(term_flags(case.state.terms.rules, vocabulary, term)))
        remark = remark if chosen else _CONFLICT
        yield Proposal(term, None, chosen, _EITHER, ticked, spans, remark, icd10, flags)


def _outside_values(
    case: Case, vocabulary: Vocabulary, values: Sequence[Value]
) -> Iterator[Proposal]:
    seen = set()
    for value in values:
        text = value.words
        if value.context is Context.PRESENT and (value.measure, text) not in seen:
            seen.add((value.measure, text))
            flags = tuple(sorted(value_flags(case.state.terms.rules, vocabulary, value)))
            option, spans = Option(text, text, bool(flags)), (value.span,)
            ticked = not value.doubt
            yield Proposal(
                value.measure, None, option, (option,), ticked, spans, value.doubt, flags=flags
            )


def _suggested(
    case: Case,
    links: Links,
    vocabulary: Vocabulary,
    suggestions: Iterable[Suggestion],
    said: Sequence[Proposal],
) -> Iterator[Proposal]:
    """Each under its node, unless the text or the case has already spoken to that node."""
    spoken = {*(p.node.id for p in said if p.node), *case.state.findings}
    for suggestion in suggestions:
        mentions = [Mention(suggestion.label, Context.PRESENT, (0, 0), 0)]
        terms = TermClaims(
            case, links, vocabulary, mentions * (suggestion.label in vocabulary.terms)
        )
        own = [c for c in terms.claims if terms.used and c.node.normal not in c.answers]
        # The narrowest node is the one that the symptom itself is linked to.
        own.sort(key=lambda claim: suggestion.label not in links.terms_of(claim.node.id))
        if own and own[0].node.id not in spoken:
            spoken.add(own[0].node.id)
            yield replace(_proposal(case, own[:1]), ticked=False, spans=(), remark="")
        # A node that waits for its gate is in the network all the same.
        elif not (own or suggestion.label in links.by_term):
            yield Proposal(
                suggestion.label, None, _EITHER[0], _EITHER, False, (), "", suggestion.icd10
            )


def _red_flags(case: Case, passage: Passage, claims: Sequence[Claim]) -> tuple[str, ...]:
    rules, vocabulary = case.state.terms.rules, passage.parsed.vocabulary
    flags: set[str] = set()
    for term in {m.term for m in passage.mentions if m.context is Context.PRESENT}:
        flags |= term_flags(rules, vocabulary, term)
    for value in {replace(v, span=(0, 0)) for v in passage.values if v.context is Context.PRESENT}:
        if value.doubt not in (CHANGE, LIMIT):
            flags |= value_flags(rules, vocabulary, value)
    sure = {(c.node.id, c.answers[0]) for c in claims if c.weight is Weight.SURE}
    for node, answer in sure:
        reading = read_value(case, case.network.nodes[node], answer)
        if reading.state is not None:
            flags |= flags_of(rules, case.network.nodes[node], reading.state, reading.value)
    return tuple(sorted(flags))
