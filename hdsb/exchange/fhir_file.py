"""Reading a FHIR JSON file into the parts of its resources that an import looks at."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

import msgspec

from ..errors import FileError
from ..files import MEGABYTE, read_text
from ..network.names import quote
from .fhir_codes import TEST_DATA, Code

MAX_BYTES = 25 * MEGABYTE
#: Lists that are gone through many times are short, so that time grows only with the file's size.
_FEW = msgspec.Meta(max_length=50)
#: The years whose local time every platform can work out.
_YEARS = range(1971, 3000)
#: The form of a resource's type. A result under a mistyped one must not vanish unremarked.
_KIND = re.compile(r"[A-Z][a-z][A-Za-z]+")


class _Element(msgspec.Struct, frozen=True, rename="camel"):
    pass


class Coding(_Element, frozen=True):
    system: str = ""
    code: str = ""
    display: str = ""


class Concept(_Element, frozen=True):
    coding: tuple[Coding, ...] = ()
    text: str = ""

    @property
    def codes(self) -> list[Code]:
        return [(coding.system.strip(), coding.code.strip()) for coding in self.coding]

    @property
    def words(self) -> list[str]:
        return [text for text in (self.text, *(c.display for c in self.coding)) if text.strip()]

    def has(self, code: str) -> bool:
        return any(coding.code == code for coding in self.coding)


class Identifier(_Element, frozen=True):
    system: str = ""
    value: str = ""
    type: Concept = Concept()


class Reference(_Element, frozen=True):
    reference: str = ""
    type: str = ""
    identifier: Identifier = Identifier()
    display: str = ""


class Quantity(_Element, frozen=True):
    value: float | None = None
    comparator: str = ""
    unit: str = ""
    system: str = ""
    code: str = ""


class Period(_Element, frozen=True):
    start: str = ""


class Extension(_Element, frozen=True):
    url: str = ""
    value_string: str = ""


class Meta(_Element, frozen=True):
    version_id: str = ""
    last_updated: str = ""
    security: tuple[Coding, ...] = ()
    tag: tuple[Coding, ...] = ()


class Name(_Element, frozen=True):
    text: str = ""
    family: str = ""
    given: tuple[str, ...] = ()


class Patient(_Element, frozen=True):
    identifier: Annotated[tuple[Identifier, ...], _FEW] = ()
    name: Annotated[tuple[Name, ...], _FEW] = ()
    birth_date: str = ""


class Component(_Element, frozen=True):
    """A code and its value. An Observation is one too."""

    code: Concept = Concept()
    modifier_extension: tuple[Any, ...] = ()
    value_quantity: Quantity | None = None
    value_codeable_concept: Concept | None = None
    value_string: str | None = None
    value_boolean: bool | None = None
    value_integer: Annotated[int, msgspec.Meta(ge=-(2**31), lt=2**31)] | None = None
    data_absent_reason: Concept | None = None

    @property
    def values(self) -> list[Quantity | Concept | str | bool | int]:
        found = (
            self.value_quantity,
            self.value_codeable_concept,
            self.value_string,
            self.value_boolean,
            self.value_integer,
        )
        return [value for value in found if value is not None]


class Observation(Component, frozen=True):
    status: str = ""
    identifier: Annotated[tuple[Identifier, ...], _FEW] = ()
    implicit_rules: str = ""
    extension: Annotated[tuple[Extension, ...], _FEW] = ()
    focus: tuple[Any, ...] = ()
    effective_date_time: str = ""
    effective_instant: str = ""
    effective_period: Period = Period()
    issued: str = ""
    component: tuple[Component, ...] = ()

    @property
    def effective(self) -> str:
        """A period counts from its start, so that a value is never newer than it may be."""
        return self.effective_date_time or self.effective_instant or self.effective_period.start


class _Request(_Element, frozen=True):
    method: str = ""
    url: str = ""


class _Entry(_Element, frozen=True):
    full_url: str = ""
    resource: dict[str, Any] | None = None
    request: _Request = _Request()
    modifier_extension: tuple[Any, ...] = ()


class _Bundle(_Element, frozen=True):
    entry: tuple[_Entry, ...] = ()


class _Common(_Element, frozen=True):
    resource_type: str
    id: str = ""
    meta: Meta = Meta()
    contained: tuple[dict[str, Any], ...] = ()


@dataclass(frozen=True, eq=False)
class Resource:
    kind: str
    id: str
    #: The full URL of its entry, or of its container's.
    url: str
    meta: Meta
    subject: Reference | None = None
    content: Patient | Observation | None = None
    container: Resource | None = None
    #: Whether its entry has a modifier extension.
    modified: bool = False
    #: Whether it stands for an entry that deletes the resource.
    deleted: bool = False

    @property
    def is_test_data(self) -> bool:
        return any(c.code.upper() == TEST_DATA for c in (*self.meta.security, *self.meta.tag))


def read_resources(path: Path) -> list[Resource]:
    """Every resource of a Bundle or a single Observation, however nested, in the file's order."""
    text = read_text(path, MAX_BYTES)
    try:
        return list(_resources(_document(text), "the file", _Entry()))
    except msgspec.DecodeError as error:
        cause = f"it is not valid JSON ({error})"
    except RecursionError:
        cause = "it is nested too deeply"
    except FileError as error:
        cause = str(error)
    raise FileError(f"Cannot import {path}: {cause}.")


def parse_time(text: str) -> datetime | None:
    """The moment that the text names, or None unless it has a time of day and a zone."""
    try:
        time = datetime.fromisoformat(text.strip())
    except ValueError:
        return None
    return time.astimezone(UTC) if time.tzinfo and time.year in _YEARS else None


def _document(text: str) -> dict[str, Any]:
    if not text.strip():
        raise FileError("it is empty")
    if text.lstrip().startswith("<"):
        raise FileError("it is XML, and HDSB reads FHIR as JSON")
    document = _without_nulls(msgspec.json.decode(text))
    if not isinstance(document, dict) or "resourceType" not in document:
        raise FileError("it is not a FHIR resource, since it has no resourceType")
    if (kind := document["resourceType"]) not in ("Bundle", "Observation"):
        raise FileError(f"it holds {quote(str(kind))}, not a Bundle or an Observation")
    return document


def _without_nulls(value: Any) -> Any:
    """Many serialisers write null for what is absent."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_without_nulls(item) for item in value if item is not None]
    return value


def _resources(
    fields: dict[str, Any], place: str, entry: _Entry, container: Resource | None = None
) -> Iterator[Resource]:
    def read[T](kind: type[T], value: object = fields, part: str = "") -> T:
        try:
            return msgspec.convert(value, kind)
        except msgspec.ValidationError as error:
            # Skipping it will not do: it may be the correction of another, or name another patient.
            raise FileError(f"{part}{place} is not valid FHIR R4 ({error})") from None

    common = read(_Common)
    kind, content = common.resource_type, None
    if not _KIND.fullmatch(kind):
        raise FileError(f"{place} has the resourceType {quote(kind)}, which FHIR does not have")
    if kind in ("Patient", "Observation"):
        content = read(Patient) if kind == "Patient" else read(Observation)
    about, subject = fields.get("subject", fields.get("patient")), None
    # A few other kinds of resource have a list of subjects.
    if about is not None and (kind == "Observation" or isinstance(about, dict)):
        subject = read(Reference, about, "the subject of ")
    modified = bool(entry.modifier_extension)
    resource = Resource(
        kind, common.id, entry.full_url, common.meta, subject, content, container, modified
    )
    yield resource
    for inner in common.contained:
        yield from _resources(inner, f"a resource inside {place}", entry, resource)
    for number, inner_entry in enumerate(read(_Bundle).entry if kind == "Bundle" else (), 1):
        if inner_entry.request.method == "DELETE":
            *_, gone, gone_id = "", "", *inner_entry.request.url.split("/_history/")[0].split("/")
            yield Resource(gone, gone_id, inner_entry.full_url, Meta(), deleted=True)
        if inner_entry.resource is not None:
            yield from _resources(inner_entry.resource, f"entry {number} of {place}", inner_entry)
