"""The TOML files beside this module, read and checked."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

from hdsb.network import About, Measure, Role

YES, NO = "yes", "no"
FEMALE, MALE = "female", "male"
AGE = Measure(
    "a",
    {
        "under_2": (0, 2),
        "2_to_9": (2, 10),
        "10_to_17": (10, 18),
        "18_to_29": (18, 30),
        "30_to_44": (30, 45),
        "45_to_64": (45, 65),
        "65_or_over": (65, 120),
    },
)


class Condition(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    ddxplus: str
    label: str
    icd10: str
    excluded_below: float | None = None


class Item(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A symptom or a risk factor."""

    label: str
    group: str
    question: str
    aliases: tuple[str, ...] = ()
    icd10: str = ""
    #: Evidences, any of which makes the answer yes: "E_66", "E_54=V_179,V_192", "E_59=7..10",
    #: "E_55=head,face" for regions, or "E_57=*" for any region.
    ddxplus: str = ""
    #: In place of yes and no, each state with its evidences. The normal state has none.
    states: dict[str, str] = {}
    state_labels: dict[str, str] = {}
    normal: str = NO
    measure: Measure | None = None
    #: The finding that this is a detail of, and that is asked first.
    gate: str | None = None
    #: The same, for a detail that makes sense as a question by itself, such as chest pain.
    parent: str | None = None
    #: It applies only to women, or only from one age up to another.
    female: bool = False
    ages: tuple[int, int] | None = None
    #: How common it is whatever the condition. The data set has it only where it is a clue.
    background: float = 0.0
    outside_scope: bool = False

    @property
    def detail_of(self) -> str | None:
        return self.gate or self.parent

    @property
    def evidences(self) -> dict[str, str]:
        """Each state's evidences, in the node's order."""
        return self.states or {YES: self.ddxplus, NO: ""}


class VitalSign(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A measurement that the data lack. One of its states is called "normal"."""

    label: str
    aliases: tuple[str, ...]
    question: str
    loinc: str
    state_labels: dict[str, str]
    measure: Measure


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    denied: float
    affirmed: float
    risk_factor_share: float
    left_out: dict[str, str]
    about: About


@dataclass(frozen=True, eq=False)
class Sources:
    """In `items`, a finding comes before its details."""

    settings: Settings
    conditions: dict[str, Condition]
    items: dict[str, Item]
    roles: dict[str, Role]
    vital_signs: dict[str, VitalSign]
    regions: dict[str, list[int]]
    #: For each item, the frequencies by condition that replace the data set's.
    corrections: dict[str, dict[str, float]]

    def codes(self, evidences: str) -> frozenset[str]:
        """The evidences of an item, spelt as in the data set's rows."""
        codes = set()
        for term in evidences.split():
            evidence, _, values = term.partition("=")
            if values:
                codes |= {f"{evidence}_@_{value}" for value in self._values(values)}
            else:
                codes.add(evidence)
        return frozenset(codes)

    def _values(self, text: str) -> list[str]:
        if ".." in text:
            low, high = map(int, text.split(".."))
            return [str(value) for value in range(low, high + 1)]
        values = []
        for name in self.regions if text == "*" else text.split(","):
            values += [name] if name.startswith("V_") else [f"V_{n}" for n in self.regions[name]]
        return values


@cache
def read_sources() -> Sources:
    symptoms = _read("symptoms", dict[str, Item])
    risk_factors = _read("risk_factors", dict[str, Item])
    corrections: dict[str, dict[str, float]] = {node: {} for node in symptoms | risk_factors}
    for condition, shares in _read("corrections", dict[str, dict[str, float]]).items():
        for node, share in shares.items():
            corrections[node][condition] = share
    return Sources(
        _read("network", Settings),
        _read("conditions", dict[str, Condition]),
        symptoms | risk_factors,
        dict.fromkeys(symptoms, Role.FINDING) | dict.fromkeys(risk_factors, Role.RISK_FACTOR),
        _read("vital_signs", dict[str, VitalSign]),
        _read("regions", dict[str, list[int]]),
        corrections,
    )


def _read[T](name: str, kind: type[T]) -> T:
    return msgspec.toml.decode((Path(__file__).parent / f"{name}.toml").read_bytes(), type=kind)
