"""A folder of attempts, gathered and scored afresh from their events."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from os import PathLike
from pathlib import Path

import msgspec

from ..case.events import Support
from ..case.packing import pack_network
from ..errors import FileError, HdsbError, TooLargeError
from ..network import Network
from ..network.derived import per_network
from ..network.names import fold
from ..progress import Progress, no_progress
from ..reasoning.wording import printable
from .attempt import open_brief
from .handout import read_attempt
from .rubric import Score, score_trace
from .trace import Trace

MOST_FILES = 20_000


@dataclass(frozen=True, eq=False)
class Result:
    """One attempt. `number` counts the learner's attempts at this scenario, from 1."""

    path: Path
    id: str
    learner: str
    scenario: str
    number: int
    started: datetime
    support: Support
    randomised: bool
    diagnosis: str
    confidence: int
    right: bool
    cost: float
    minutes: float
    policy_cost: float
    policy_minutes: float
    score: Score


@dataclass(frozen=True)
class Skipped:
    """`name` is the file's path within the folder."""

    name: str
    reason: str


@dataclass(frozen=True, eq=False)
class Classroom:
    results: tuple[Result, ...]
    skipped: tuple[Skipped, ...]

    @property
    def first_attempts(self) -> list[Result]:
        """Whoever plays a scenario again has seen its debrief, so summaries leave that out."""
        return [result for result in self.results if result.number == 1]

    def without_names(self) -> Classroom:
        """For projecting. The numbers follow random ids, and so say nothing of the names."""
        by_id = dict.fromkeys(r.learner for r in sorted(self.results, key=lambda r: r.id))
        numbers = {learner: number for number, learner in enumerate(by_id, 1)}
        ordered = sorted(self.results, key=lambda r: (numbers[r.learner], r.scenario, r.number))
        return Classroom(
            tuple(replace(r, learner=f"Learner {numbers[r.learner]}") for r in ordered),
            tuple(Skipped(f"File {n}", s.reason) for n, s in enumerate(self.skipped, 1)),
        )


def gather(folder: str | PathLike[str], progress: Progress = no_progress) -> Classroom:
    """Every attempt in the folder or below it, whatever the files are called."""
    folder = Path(folder)
    if not folder.is_dir():
        raise FileError(f"{folder} is not a folder.")
    skipped: list[Skipped] = []
    # The shortest name comes first, so that "a copy" is the duplicate and "a" is kept.
    paths = sorted(_files(folder, skipped), key=lambda path: (len(str(path)), path))
    found: dict[str, tuple[bytes, Result]] = {}
    for done, path in enumerate(paths):
        progress(done, len(paths))
        try:
            log = read_attempt(path)
            if log.header.id in found:
                raise FileError("it is a duplicate of another file here.")
            trace = Trace(log)
            start = trace.play.start
            found[log.header.id] = (
                _version(log.network, start.script, start.brief),
                _result(path, trace),
            )
        except HdsbError as error:
            reason = str(error)
            skipped.append(Skipped(_name(path, folder), reason[:1].upper() + reason[1:]))
    return Classroom(_named(list(found.values())), tuple(sorted(skipped, key=lambda s: s.name)))


def _files(folder: Path, skipped: list[Skipped]) -> Iterator[Path]:
    """All but hidden files and folders, which the system leaves and no one hands in."""

    def unreadable(error: OSError) -> None:
        skipped.append(Skipped(_name(Path(error.filename), folder), "The folder cannot be read."))

    seen = 0
    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = [name for name in folders if not name.startswith(".")]
        seen += len(folders) + len(names)
        if seen > MOST_FILES:
            raise TooLargeError(
                f"{folder} holds over {MOST_FILES:,} files. Choose the class's own."
            )
        yield from (Path(parent, name) for name in names if not name.startswith("."))


def _name(path: Path, folder: Path) -> str:
    return printable(str(path.relative_to(folder)))


def _result(path: Path, trace: Trace) -> Result:
    start = trace.play.start
    return Result(
        path,
        trace.log.header.id,
        printable(start.learner),
        printable(start.title),
        1,
        trace.log.header.opened_at,
        start.support,
        start.randomised,
        trace.label(trace.committed.key),
        trace.committed.percent,
        trace.right,
        trace.log.state.cost,
        trace.minutes,
        trace.par.cost,
        trace.par.minutes,
        score_trace(trace),
    )


@per_network(64)
def _version(network: Network, script: bytes, brief: bytes) -> bytes:
    """What tells two scenarios of one title apart: the network, patient, marks or budget."""
    opened = open_brief(brief)
    rules = msgspec.json.encode((opened.answer, opened.scenario.budget))
    return hashlib.sha256(pack_network(network) + script + rules).digest()


def _named(found: list[tuple[bytes, Result]]) -> tuple[Result, ...]:
    """One spelling for each learner, one title for each version, and each attempt's number."""
    learners: dict[str, str] = {}
    versions: dict[str, dict[bytes, int]] = {}
    tries = Counter[tuple[str, str]]()
    results = []
    for version, result in sorted(found, key=lambda pair: (pair[1].started, pair[1].id)):
        learner = learners.setdefault(fold(result.learner), result.learner)
        known = versions.setdefault(result.scenario, {})
        number = known.setdefault(version, len(known) + 1)
        title = result.scenario + f" (version {number})" * (number > 1)
        tries[learner, title] += 1
        results.append(
            replace(result, learner=learner, scenario=title, number=tries[learner, title])
        )
    return tuple(sorted(results, key=lambda r: (fold(r.learner), r.scenario, r.number)))
