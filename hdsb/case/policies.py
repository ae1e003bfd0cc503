"""A policy file in place of the bundled policy: choosing it, keeping it, and what it is told.

A case records the file's name and digest. It holds no path, so a case from elsewhere cannot make
the program open a file.
"""

from functools import lru_cache
from pathlib import Path

from ..errors import FileError, HdsbError
from ..files import read_bytes, write_bytes
from ..folders import home
from ..inquiry.learned import Learned
from ..inquiry.policy import Policy
from ..inquiry.policy_file import PolicyFile, open_policy
from ..inquiry.published import Dialogue, Published, holds_one
from ..network import Network
from ..runtime import MAX_BYTES
from . import events as ev
from .state import State

#: The files that this process has opened, by digest.
_opened: dict[str, PolicyFile] = {}


def chosen(path: Path, network: Network, *, keep: bool) -> ev.PolicySet:
    """The event that puts the file to use. `keep` also does `keep_copy`.

    Raises an `HdsbError` if the file is no policy, or knows other findings than the network.
    """
    model = open_policy(path)
    if holds_one(model):
        _published(model, network)
    policy = ev.PolicySet(path.name, model.digest)
    _opened[policy.digest] = model
    if keep:
        keep_copy(policy)
    return policy


def keep_copy(policy: ev.PolicySet) -> None:
    """So that a file that this process has opened still serves its case after a restart."""
    if not (model := _opened.get(policy.digest)):
        return
    copy = _copy(policy.digest)
    if copy.is_file() and read_bytes(copy, MAX_BYTES) == model.content:
        return
    try:
        copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"Cannot keep a copy of {policy.name}: {error.strerror}.") from None
    write_bytes(copy, model.content)


def policy_of(state: State) -> Policy | None:
    """None if the case uses the bundled policy, or its file is not to be had on this computer."""
    if not (digest := state.policy.digest):
        return None
    try:
        if digest not in _opened:
            if (kept := open_policy(_copy(digest))).digest != digest:
                return None
            _opened[digest] = kept
        if not holds_one(model := _opened[digest]):
            return Learned(model, state.pace.thrift)
        return _published(model, state.network).advise(dialogue(state))
    except HdsbError:
        return None


def dialogue(state: State) -> Dialogue:
    """The opening is all that was entered up to and with the first abnormal finding.

    Each later question or order is one turn. An awaited result counts as asked, and unknown.
    """
    abnormal = {node for node, finding in state.findings.items() if finding.abnormal}
    opening = state.evidence.findings
    for evidence in state.evidence.back_to():
        if not abnormal.isdisjoint(evidence.findings):
            opening = evidence.findings
    answers = {node: finding.state for node, finding in state.findings.items()}
    for order in state.pending:
        answers |= {node: None for node in order.awaited if node not in answers}
    turns: dict[tuple[str, ...], list[tuple[str, str | None]]] = {(): []}
    for node, answer in answers.items():
        turn = () if node in opening else state.network.ordered_with(node)
        turns.setdefault(turn, []).append((node, answer))
    return tuple(map(tuple, turns.values()))


_published = lru_cache(8)(Published)


def _copy(digest: str) -> Path:
    return home() / "policies" / f"{digest}.onnx"
