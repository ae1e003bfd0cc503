"""Findings that a text gives by a network's own names: "ExpCO2 zero", "no Koplik spots"."""

from collections.abc import Iterator

from ..case import Case
from ..errors import HdsbError
from ..network import Node, Role
from ..network.names import fold
from .claims import Claim, Weight, value_claim, weigh
from .context import Context, Setting
from .lexicon import Piece, Span
from .links import Links, denied_state
from .mentions import AMBIGUOUS
from .reader import Passage, Reader
from .values import Value

_BETWEEN = frozenset((":", "=", "-", "is", "was", "of"))
_LONGEST_STATE = 5
_HIDDEN = "The network does not expect this to be observed."


def named_claims(case: Case, links: Links, reader: Reader, passage: Passage) -> Iterator[Claim]:
    """For a node that the vocabulary knows, only its name with a state counts here."""
    text, nodes = passage.parsed.text, links.network.nodes
    found = []
    for piece in links.names.cut(text, passage.tokens):
        for node in (nodes[name] for name in piece.names("nodes")):
            known = links.knows(node)
            # "Sharp pain" need not be the pain that a node with the alias "Pain" describes.
            if known and node.gate and fold(text[piece.start : piece.end]) != fold(node.label):
                continue
            state = _state_after(passage, piece, node, known)
            if known and not node.measure:
                state = state or _state_before(passage, piece, node)
            # A short name has too many near misses, and a known one has been read already.
            if (state or not known) and not (piece.misspelt and (known or not node.observable)):
                found.append((piece, node, state))
    spans = list(dict.fromkeys((piece.start, piece.end) for piece, _, _ in found))
    settings = reader.settings_at(text, spans) if found else {}
    for piece, node, state in found:
        setting = settings[piece.start, piece.end]
        claim = _claim(case, reader, passage, piece, node, state, setting)
        if claim and not node.observable:
            weight = min(claim.weight, Weight.DOUBTFUL)
            claim = Claim(node, claim.answers, weight, claim.spans, claim.remark or _HIDDEN)
        if claim:
            yield claim


def _claim(
    case: Case,
    reader: Reader,
    passage: Passage,
    piece: Piece,
    node: Node,
    state: tuple[str, Span] | None,
    setting: Setting,
) -> Claim | None:
    span, context = (piece.start, piece.end), setting.context(denied=False)
    if state is None and node.measure:
        text, tokens = passage.parsed.text, passage.tokens
        found = reader.quantities.at(text, tokens, _value_place(passage, piece))
        if found:
            span = piece.start, found.end
            value = Value(node.label, context, span, found.number, found.unit, time=found.time)
            return value_claim(case, node, None, value)
    state = state or _state_before(passage, piece, node)
    if state and setting.denied and state[0] != node.normal:
        return None  # "No severe cough" names no state.
    if state:
        weight, remark = weigh(context)
        return Claim(node, (state[0],), weight, (state[1],), remark)
    normal = denied_state(node)
    if normal is None or node.measure:
        return None
    context = setting.context(setting.denied)
    if context is Context.PAST and node.role is Role.RISK_FACTOR:
        context = Context.ABSENT if setting.denied else Context.PRESENT  # A risk factor lasts.
    weight, remark = weigh(context, AMBIGUOUS * setting.ambiguous)
    answers = (normal,) if setting.denied else tuple(s for s in node.states if s != normal)
    if len(answers) > 1 or not (setting.denied or node.is_yes_or_no):
        weight, remark = min(weight, Weight.DOUBTFUL), "The text gives no state."
    return Claim(node, answers, weight, (span,), remark)


def _value_place(passage: Passage, piece: Piece) -> int:
    forms = [token.form for token in passage.tokens[piece.after : piece.after + 1]]
    return piece.after + any(form in _BETWEEN for form in forms)


def _state_after(
    passage: Passage, piece: Piece, node: Node, known: bool
) -> tuple[str, Span] | None:
    tokens, text = passage.tokens, passage.parsed.text
    first = _value_place(passage, piece)
    for after in range(min(len(tokens), first + _LONGEST_STATE), first, -1):
        written = text[tokens[first].start : tokens[after - 1].end]
        if state := _state(node, written):
            # The "no" of "cough no fever" is the fever's.
            ends = after == len(tokens) or not tokens[after].is_word
            if ends or not (known or node.is_yes_or_no):
                return state, (piece.start, tokens[after - 1].end)
    return None


def _state_before(passage: Passage, piece: Piece, node: Node) -> tuple[str, Span] | None:
    last = passage.tokens[piece.first - 1] if piece.first and not node.is_yes_or_no else None
    state = last and _state(node, passage.parsed.text[last.start : last.end])
    return (state, (last.start, piece.end)) if last and state else None


def _state(node: Node, written: str) -> str | None:
    try:
        return node.state(written) if node.has_state(written) else None
    except HdsbError:
        return None
