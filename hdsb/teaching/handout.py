"""The two files that pass between an educator and a class: the handout, and an attempt.

Each is a heading over base64, which survives email and shows nothing in a text editor. Each holds
the exact network and patient, so a class shares them whatever its versions of HDSB.
"""

import base64
import binascii
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from os import PathLike
from pathlib import Path

import msgspec

from ..case import Case, Log
from ..case import events as ev
from ..case.packing import pack_network, unpack_network
from ..case.play import REFUSED
from ..errors import BadValueError, CaseError, FileError, HdsbError
from ..files import MEGABYTE, read_bytes, write_bytes
from ..network import Network
from ..network.derived import per_network
from ..network.names import fold, quote
from ..reasoning.wording import printable
from ..ward.script import script_of
from ..ward.sealing import seal, unseal
from .attempt import begin, brief_of, opening, play_of
from .casting import cast
from .learners import set_par
from .roster import assign
from .scenario import Scenario, load_scenario

VERSION = 1
HANDOUT_SUFFIX = ".hdsbhandout"
ATTEMPT_SUFFIX = ".hdsbattempt"
MAX_BYTES = 30 * MEGABYTE
#: Enough of a file to hold its heading.
HEADING_BYTES = 64
_ADVICE = {
    "handout": "Open it in HDSB, with Teach > Play a scenario.",
    "attempt": "Send it to your educator as it is.",
}


@dataclass(frozen=True, eq=False)
class Handout:
    """A scenario made ready for learners."""

    network: Network
    start: ev.Scripted
    #: In an experiment, the support that each learner drew.
    arms: Mapping[str, ev.Support] = field(default_factory=dict)

    def with_support(self, support: ev.Support) -> Handout:
        return Handout(self.network, msgspec.structs.replace(self.start, support=support))

    def randomised(self, learners: Iterable[str], draw: int = 1) -> Handout:
        return replace(self, arms=assign(learners, draw))

    def begin(self, learner: str) -> Case:
        name, support = printable(learner), self.start.support
        if self.arms:
            listed = next((each for each in self.arms if fold(each) == fold(name)), None)
            if listed is None:
                raise BadValueError(f"{quote(name)} is not on this handout's list of learners.")
            name, support = listed, self.arms[listed]
        start = msgspec.structs.replace(
            self.start, learner=name, support=support, randomised=bool(self.arms)
        )
        return begin(self.network, start)


class _HandoutFile(msgspec.Struct):
    network: bytes
    start: ev.Scripted
    arms: dict[str, ev.Support]


class _AttemptFile(msgspec.Struct):
    network: bytes
    header: ev.Header
    entries: tuple[ev.Entry, ...]


def prepare(scenario: Scenario) -> Handout:
    """Draw the patient and let the policy play them. Raises `ScenarioError`."""
    made = cast(scenario)
    return Handout(made.network, opening(made, set_par(made).par))


def save_handout(handout: Handout, path: str | PathLike[str]) -> None:
    content = _HandoutFile(_sealed(handout.network), handout.start, dict(handout.arms))
    _write(Path(path), "handout", content)


def open_handout(source: str | PathLike[str]) -> Handout:
    """A handout's file, or else a scenario, bundled or in a file, which is prepared now."""
    kind = kind_of(Path(source))
    if not kind:
        return prepare(load_scenario(source))
    try:
        content = _read(Path(source), "handout", _HandoutFile)
        return Handout(_network(content.network), content.start, content.arms)
    except HdsbError as error:
        raise FileError(f"Cannot open {source}: {error}") from None


def save_attempt(log: Log, path: str | PathLike[str]) -> None:
    if play_of(log).committed is None:
        raise CaseError("Commit to a diagnosis before you hand in the attempt.")
    _write(Path(path), "attempt", _AttemptFile(_sealed(log.network), log.header, log.entries))


def open_attempt(path: str | PathLike[str]) -> Log:
    try:
        return read_attempt(Path(path))
    except HdsbError as error:
        raise FileError(f"Cannot open {path}: {error}") from None


def read_attempt(path: Path) -> Log:
    """Like `open_attempt`, but an error leaves out the path, which may name a learner."""
    content = _read(path, "attempt", _AttemptFile)
    try:
        log = Log.start(_network(content.network), content.header).extended(content.entries)
        if any(type(entry.event) in REFUSED for entry in log.entries):
            raise CaseError("it holds events that no learner can make.")
        _check_brief(log)
    except HdsbError, OverflowError:
        raise FileError("it is damaged.") from None
    if not isinstance(log.entries[-1].event, ev.Committed):
        raise FileError("it is not finished.")
    return log


def kind_of(path: Path) -> str:
    """What the file's heading says that it is: "handout", "attempt" or nothing."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            words = file.read(HEADING_BYTES).decode("utf-8-sig", "replace").split()
    except OSError:
        return ""
    return words[1] if words[:1] == ["HDSB"] and words[1:2] and words[1] in _ADVICE else ""


def _check_brief(log: Log) -> None:
    answer, par, network = brief_of(log).answer, brief_of(log).par, log.network
    if par is None or script_of(log) is None:
        raise CaseError("it has no scenario.")
    named = {answer.diagnosis, par.diagnosis, *answer.also, *(key for _, key in answer.develops)}
    steps = all(step and step[0] in network.nodes for step in par.steps)
    if not (steps and named <= network.diagnoses.keys()):
        raise CaseError("its scenario does not fit its network.")


def _write(path: Path, kind: str, content: object) -> None:
    heading = f"HDSB {kind} {VERSION}\n{_ADVICE[kind]}\n\n"
    write_bytes(path, heading.encode() + base64.encodebytes(seal(content)))


def _read[T](path: Path, kind: str, form: type[T]) -> T:
    found = kind_of(path)
    if found != kind:
        what = "an HDSB attempt" if kind == "attempt" else "a handout or a scenario"
        raise FileError(f"it is {f'an HDSB {found}, and ' if found else ''}not {what}.")
    try:
        content = read_bytes(path, MAX_BYTES)
    except HdsbError:
        raise FileError(f"it cannot be read, or is over {MAX_BYTES // MEGABYTE} MB.") from None
    heading, _, body = content.partition(_ADVICE[kind].encode())
    version = heading[:HEADING_BYTES].split()[2:3]
    if version and version[0].isdigit() and int(version[0]) != VERSION:
        raise FileError(
            f"it has format version {int(version[0])}, and this HDSB reads version {VERSION}."
        )
    try:
        return unseal(base64.b64decode(body), form)
    except binascii.Error:
        raise FileError("it is damaged.") from None


@per_network()
def _sealed(network: Network) -> bytes:
    return seal(pack_network(network))


@lru_cache(maxsize=8)
def _network(content: bytes) -> Network:
    try:
        return unpack_network(unseal(content, bytes))
    except msgspec.DecodeError, RecursionError:
        raise FileError("it is damaged.") from None
