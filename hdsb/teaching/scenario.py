"""A scenario as an educator writes it, and its file: `.hdsbscenario`, which is TOML.

Names are as typed, so a scenario may be unfinished or wrong. `casting` checks it against its
network. docs/scenario-format.md describes each field.
"""

import tomllib
from enum import StrEnum
from functools import cache, lru_cache
from importlib import resources
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

import msgspec

from ..case.events import MAX_SEED, Support
from ..case.packing import pack_network
from ..errors import FileError, HdsbError, NetworkError, UnknownNameError
from ..files import MEGABYTE, read_text, write_bytes
from ..network import Network, Service, bundled_names, load
from ..network.formats import native
from ..network.names import Names, quote

FORMAT = "hdsb-scenario"
VERSION = 1
SUFFIX = ".hdsbscenario"
MAX_BYTES = 25 * MEGABYTE
MOST_ITEMS = 200
MOST_MINUTES = 100_000
MOST_POINTS = 1_000_000_000
CALL_FOR_HELP = "Call for help"

#: A state's name, a number, or text with a unit.
Value = str | bool | float
Minute = Annotated[float, msgspec.Meta(ge=0, le=MOST_MINUTES)]
Span = Annotated[float, msgspec.Meta(gt=0, le=MOST_MINUTES)]
Points = Annotated[float, msgspec.Meta(gt=0, le=MOST_POINTS)]
Line = Annotated[str, msgspec.Meta(max_length=200)]
Prose = Annotated[str, msgspec.Meta(max_length=10_000)]
_FEW = msgspec.Meta(max_length=MOST_ITEMS)


class Verdict(StrEnum):
    REQUIRED = "required"
    ACCEPTABLE = "acceptable"
    HARMFUL = "harmful"


class Difficulty(StrEnum):
    """Of a variant: by how probable its diagnosis is after the history and examination."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class _Part(
    msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True
):
    pass


class Change(_Part, frozen=True, kw_only=True):
    """From minute `at`, the patient has these findings and perhaps a new disease."""

    at: Span
    findings: dict[str, Value] = {}
    develops: Line = ""
    announce: Prose = ""
    #: Whether the learner is told the new findings, and need not look for them.
    reported: bool = False


class Misleading(_Part, frozen=True, kw_only=True):
    """The first result of `finding` wrongly `reads` this."""

    finding: Line
    reads: Value
    corrected_after: Span | None = None


class Outage(_Part, frozen=True, kw_only=True):
    service: Service
    at: Minute
    minutes: Span


class Mark(_Part, frozen=True, kw_only=True):
    """The educator's opinion of a step that is taken from minute `after` to minute `by`."""

    step: Line
    mark: Verdict
    after: Minute = 0.0
    by: Minute | None = None
    why: Prose = ""

    @property
    def window(self) -> str:
        return window_text(self.mark, self.after, self.by)


class Scenario(_Part, frozen=True, kw_only=True):
    title: Line
    author: Line = ""
    network: Line
    story: Prose = ""
    diagnosis: Line
    also: Annotated[tuple[Line, ...], _FEW] = ()
    seed: Annotated[int, msgspec.Meta(ge=0, le=MAX_SEED)] = 1
    budget: Points | None = None
    time_limit: Span | None = None
    support: Support = Support.OFF
    hint_price: Points | None = None
    teaching_points: Annotated[tuple[Prose, ...], _FEW] = ()
    presenting: dict[str, Value] = {}
    findings: dict[str, Value] = {}
    changes: Annotated[tuple[Change, ...], _FEW] = ()
    misleading: Annotated[tuple[Misleading, ...], _FEW] = ()
    outages: Annotated[tuple[Outage, ...], _FEW] = ()
    marks: Annotated[tuple[Mark, ...], _FEW] = ()
    #: The text of a `.hdsb` file. Without it, `network` is a bundled name.
    embedded_network: str = ""


def window_text(verdict: Verdict, after: float, by: float | None) -> str:
    """When a mark holds, such as " from minute 20 by minute 30". Empty if it always does."""
    end = "by" if verdict is Verdict.REQUIRED else "until"
    start = f" from minute {after:g}" if after else ""
    return start if by is None else f"{start}{',' * bool(start)} {end} minute {by:g}"


def network_of(scenario: Scenario) -> Network:
    if scenario.embedded_network:
        return _embedded(scenario.embedded_network, scenario.network)
    bundled = Names(bundled_names())
    if name := bundled.find(scenario.network):
        return load(name)
    raise UnknownNameError(
        f"No bundled network is called {quote(scenario.network)}, and none is embedded."
        f"{bundled.suggestion(scenario.network)}"
    )


def on_network(scenario: Scenario, network: Network) -> Scenario:
    """The scenario with this network: by name if it is exactly a bundled one, else embedded."""
    named = network.name in bundled_names()
    bundled = named and pack_network(load(network.name)) == pack_network(network)
    text = "" if bundled else native.write(network)
    return msgspec.structs.replace(scenario, network=network.name, embedded_network=text)


def checked(fields: object) -> Scenario:
    """The scenario that plain values describe, within the format's limits."""
    try:
        return msgspec.convert(fields, Scenario, strict=False)
    except msgspec.ValidationError as error:
        raise FileError(f"{str(error).replace('$.', '')}.") from None


def read(text: str) -> Scenario:
    try:
        document: dict[str, Any] = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise FileError(f"it is not a scenario, or not valid TOML: {error}.") from None
    if document.pop("format", None) != FORMAT:
        raise FileError(f'it is not a scenario: it lacks the line format = "{FORMAT}".')
    if (version := document.pop("version", None)) not in (VERSION, str(VERSION)):
        raise FileError(f"it has format version {version}, and this HDSB reads version {VERSION}.")
    return checked(document)


def write(scenario: Scenario) -> str:
    import tomli_w

    fields = msgspec.to_builtins(checked(msgspec.to_builtins(scenario)))
    network = {key: fields.pop(key) for key in ("embedded_network",) if key in fields}
    document = {"format": FORMAT, "version": VERSION, **fields, **network}
    return tomli_w.dumps(document, multiline_strings=True)


def save_scenario(scenario: Scenario, path: str | PathLike[str]) -> None:
    write_bytes(Path(path), write(scenario).encode())


def load_scenario(source: str | PathLike[str]) -> Scenario:
    """A bundled scenario by its name, or the scenario in a file."""
    names, path = Names(bundled_scenarios()), Path(source)
    if isinstance(source, str) and (name := names.find(source)):
        return bundled_scenarios()[name]
    if isinstance(source, str) and source == path.stem and not path.exists():
        raise UnknownNameError(
            f"No bundled scenario is called {quote(source)}.{names.suggestion(source)}"
        )
    text = read_text(path, MAX_BYTES)
    try:
        return read(text)
    except HdsbError as error:
        raise FileError(f"Cannot open {path}: {error}") from None


@cache
def bundled_scenarios() -> dict[str, Scenario]:
    files = sorted((resources.files("hdsb_resources") / "scenarios").iterdir(), key=str)
    return {
        file.name.removesuffix(SUFFIX): read(file.read_text("utf-8"))
        for file in files
        if file.name.endswith(SUFFIX)
    }


@lru_cache(maxsize=4)
def _embedded(text: str, name: str) -> Network:
    try:
        return native.read(text, name)
    except NetworkError as error:
        raise NetworkError(f"The embedded network cannot be used: {error}") from None
