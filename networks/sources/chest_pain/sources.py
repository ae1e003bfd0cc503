"""The TOML files beside this one, read into checked records."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from hdsb.network import About, Figure, Measure, Role, Service, Stage

FOLDER = Path(__file__).parent

#: One figure for every level of a node, or a figure for each.
Figures = float | tuple[float, ...]
#: A ratio alone, or with the ends of its interval.
Estimate = float | tuple[float, float, float]


class Record(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Order(Record, frozen=True, kw_only=True):
    stage: Stage
    service: Service = Service.BEDSIDE
    panel: str | None = None
    fee: float = 0
    source: str = ""
    staff: float = 0
    turnaround: float = 0
    harm: str = ""
    harm_source: str = ""
    harm_points: float = 0


class Prices(Record, frozen=True, kw_only=True):
    staff_minute: float
    waiting_minute: float
    orders: dict[str, Order]

    def cost(self, order: Order) -> float:
        time = order.staff * self.staff_minute + order.turnaround * self.waiting_minute
        return float(round(order.fee + time + order.harm_points))


class Threshold(Record, frozen=True, kw_only=True):
    below: float
    why: str
    source: str = ""


class Entry(Record, frozen=True, kw_only=True):
    """A node as its source file gives it."""

    label: str
    group: str
    role: Role
    aliases: tuple[str, ...] = ()
    states: tuple[str, ...] = ("No", "Yes")
    state_labels: dict[str, str] = {}
    normal: str | None = None
    icd10: str = ""
    order: str | None = None
    gate: str | None = None
    question: str = ""
    stale_after: float | None = None
    measure: Measure | None = None
    codes: dict[str, str] = {}
    outside_scope: tuple[str, ...] = ()
    figures: tuple[Figure, ...] = ()
    levels: tuple[str, ...] | None = None
    leak: Figures
    causes: dict[str, Figures] = {}
    odds: dict[str, Figures] = {}


class Ratio(Record, frozen=True, kw_only=True):
    finding: str
    label: str = ""
    yes: Estimate | None = None
    no: Estimate | None = None
    fit: bool = True
    note: str = ""


class Share(Record, frozen=True, kw_only=True):
    finding: str
    share: float
    tunes: str = ""


class Study(Record, frozen=True, kw_only=True):
    source: str
    of: str
    name: str = ""
    given: str
    ratios: tuple[Ratio, ...] = ()
    shares: tuple[Share, ...] = ()


class Prevalence(Record, frozen=True, kw_only=True):
    given: str
    share: float
    source: str = ""
    note: str = ""


class Published(Record, frozen=True, kw_only=True):
    #: Each population, as alternatives that exclude one another.
    complaints: dict[str, tuple[str, ...]]
    prevalences: dict[str, Prevalence]
    studies: tuple[Study, ...]


class _NodeFile(Record, frozen=True, kw_only=True):
    group: str
    role: Role = Role.FINDING
    nodes: dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Sources:
    about: About
    prices: Prices
    thresholds: dict[str, Threshold]
    entries: dict[str, Entry]
    published: Published


def read_sources() -> Sources:
    entries = {}
    for path in sorted((FOLDER / "nodes").glob("*.toml")):
        file = _read(path, _NodeFile)
        for node_id, fields in file.nodes.items():
            shared = {"group": file.group, "role": file.role}
            entries[node_id] = msgspec.convert(shared | fields, Entry)
    return Sources(
        _read(FOLDER / "about.toml", About),
        _read(FOLDER / "orders.toml", Prices),
        _read(FOLDER / "thresholds.toml", dict[str, Threshold]),
        entries,
        _read(FOLDER / "published.toml", Published),
    )


def _read[T](path: Path, kind: type[T]) -> T:
    return msgspec.toml.decode(path.read_bytes(), type=kind)
