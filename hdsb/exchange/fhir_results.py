"""The results that a FHIR file holds, and which of them stand by the file's own account."""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ..case.events import Reading
from ..case.validity import MAX_NAME
from ..errors import BadValueError
from ..network import Network, Node
from ..network.names import quote
from ..reasoning.wording import listing, printable
from .fhir_file import Component, Observation, Resource, parse_time
from .fhir_values import Matcher, read_treatment, read_value

_CORRECTIONS = ("amended", "corrected")
_WITHDRAWN = ("cancelled", "entered-in-error")
#: A result moves only upwards through these.
_PROGRESS = {"final": 1, **dict.fromkeys(_CORRECTIONS, 2), **dict.fromkeys(_WITHDRAWN, 3)}
_UNUSABLE = {
    "registered": "it has no result yet",
    # A case has no mark for an unverified value, so it would pass for a final one.
    "preliminary": "it is preliminary",
    "cancelled": "it was cancelled",
    "entered-in-error": "it was entered in error",
}


@dataclass(frozen=True, eq=False)
class Result:
    """One value: an Observation's own, or a component's."""

    resource: Resource
    observation: Observation
    part: Component
    #: Each node that its code fits.
    nodes: Sequence[Node]
    taken_at: datetime | None
    #: Whether HDSB exported it from this network.
    own: bool
    #: Whether the file takes it back, by its status or by a later version.
    withdrawn: bool

    @property
    def corrects(self) -> bool:
        return self.observation.status in _CORRECTIONS


#: A result's reading, or the reason why it has none.
Verdicts = dict[Result, Reading | str]


def read_results(
    network: Network, resources: Sequence[Resource], doubts: Mapping[Resource, str]
) -> Verdicts:
    """Each result in the file's order. `doubts` holds the resources not about the patient."""
    outdated = _outdated(resources)
    faults = {**outdated, **doubts}
    verdicts: Verdicts = {}
    moments: dict[Hashable, list[Result]] = defaultdict(list)
    for result in _results(Matcher(network), resources, outdated):
        if fault := _status_fault(result) or faults.get(result.resource) or _scope_fault(result):
            verdicts[result] = fault
            continue
        verdicts[result] = _reading(network, result)
        if len(result.nodes) == 1 and result.taken_at:
            moments[result.nodes[0].id, result.taken_at].append(result)
    for rivals in moments.values():
        verdicts.update(_losers(rivals, verdicts))
    return verdicts


def _results(
    matcher: Matcher, resources: Iterable[Resource], outdated: Container[Resource]
) -> Iterator[Result]:
    for resource in resources:
        if isinstance(found := resource.content, Observation):
            heads_panel = found.component and not found.values
            time = parse_time(found.effective)
            withdrawn = found.status in _WITHDRAWN or resource in outdated
            for part in found.component if heads_panel else (found, *found.component):
                nodes, own = matcher.nodes(part.code), matcher.is_own(part.code)
                yield Result(resource, found, part, nodes, time, own, withdrawn)


def _status_fault(result: Result) -> str:
    status = result.observation.status
    if status == "final" or result.corrects:
        return ""
    other = f"its status is {quote(status)}, not final" if status else "it has no status"
    return _UNUSABLE.get(status, other)


def _scope_fault(result: Result) -> str:
    """Why the value may not mean what its code says of the patient."""
    observation = result.observation
    modifiers = observation.modifier_extension or result.part.modifier_extension
    if modifiers or observation.implicit_rules or result.resource.modified:
        return "it has a modifier that may change its meaning"
    if observation.focus:
        return "its focus is not the patient (a fetus or a device, for example)"
    if result.resource.container is not None:
        return "it is contained in another resource"
    return ""


def _reading(network: Network, result: Result) -> Reading | str:
    if not result.nodes:
        return "this network has no finding with its code"
    if len(result.nodes) > 1:
        return f"its code fits several findings: {listing(n.label for n in result.nodes[:5])}"
    if result.taken_at is None:
        given = result.observation.effective
        if not given:
            return "it does not say when it was taken"
        return f"{quote(given)} is not a date with a time of day and a time zone"
    node = result.nodes[0]
    try:
        state, value = read_value(network, node, result.part, own=result.own)
    except BadValueError as error:
        return str(error)
    treatment = printable(read_treatment(result.observation, result.part)[:MAX_NAME])
    return Reading(node.id, state, result.taken_at, value, treatment)


def _outdated(resources: Sequence[Resource]) -> dict[Resource, str]:
    """The Observations that the file also holds in a later version, or deletes."""
    progress: dict[Resource, int] = {}
    by_id: dict[Hashable, list[Resource]] = defaultdict(list)
    by_identifier: dict[Hashable, list[Resource]] = defaultdict(list)
    for resource in resources:
        if isinstance(found := resource.content, Observation) and resource.container is None:
            progress[resource] = _PROGRESS.get(found.status, 0)
            if resource.id or resource.url:
                by_id[resource.id or resource.url].append(resource)
            # One accession number may cover all the tests on a sample.
            test = frozenset(found.code.codes)
            for identifier in found.identifier:
                if identifier.value:
                    by_identifier[identifier.system, identifier.value, test].append(resource)
    outdated: list[Resource] = []
    for versions in by_id.values():
        outdated += _behind(versions, _version, _updated, progress.get)
    for versions in by_identifier.values():
        # Separate records do not share a count of versions.
        outdated += _behind(versions, progress.get)
    reasons = dict.fromkeys(outdated, "the file holds a later version of it")
    for gone in {r.id for r in resources if r.deleted and r.kind == "Observation"}:
        reasons |= dict.fromkeys(by_id.get(gone, ()), "the file also deletes it")
    return reasons


def _version(resource: Resource) -> int | None:
    version = resource.meta.version_id
    return int(version) if version.isdecimal() and len(version) <= 64 else None


def _updated(resource: Resource) -> datetime | None:
    return parse_time(resource.meta.last_updated)


def _behind[T](rivals: Sequence[T], *measures: Callable[[T], Any]) -> list[T]:
    """Those that are not level with the foremost, by the measures that all of them have."""
    if len(rivals) < 2:
        return []
    columns = ([measure(rival) for rival in rivals] for measure in measures)
    ranks = list(zip(*(column for column in columns if None not in column), strict=True))
    foremost = max(ranks, default=())
    return [rival for rival, rank in zip(rivals, ranks, strict=False) if rank < foremost]


def _losers(rivals: Sequence[Result], verdicts: Verdicts) -> dict[Result, str]:
    """Of the results for one node and one moment, those that do not stand."""
    # Our own export lists a moment's values in the order in which they revise each other.
    if all(result.own for result in rivals):
        return {}
    standing = [result for result in rivals if result.corrects] or rivals
    if standing[0].corrects:
        older = set(_behind(standing, lambda result: parse_time(result.observation.issued)))
        standing = [result for result in standing if result not in older]
    # A correction that cannot be read still says that the first value was wrong.
    kept = set(standing)
    losers = {result: "the file corrects it" for result in rivals if result not in kept}
    readings = {r: verdict for r in standing if isinstance(verdict := verdicts[r], Reading)}
    if len({(reading.state, reading.value) for reading in readings.values()}) > 1:
        return losers | dict.fromkeys(readings, "the file has another value for the same time")
    repeats = sorted(readings, key=lambda result: not readings[result].treatment)[1:]
    return losers | dict.fromkeys(repeats, "the file has it twice")
