"""The vocabulary's entries, and how they relate. docs/text.md describes the format."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import product
from math import prod
from typing import Annotated

import msgspec

from ..network.names import quote

VARIETIES = ("en", "ar", "egyptian", "levantine", "gulf", "maghrebi")
ICD10 = re.compile(r"[A-Z]\d\d(\.\w{1,4})?")
_MOST_WORDS, _MOST_FORMS = 12, 500

#: Items between commas, or an array of them.
Listed = str | tuple[str, ...]

#: The term that every pain is a kind of.
PAIN = "Pain"


class Kind(StrEnum):
    """The values are the tables of a vocabulary file."""

    SYMPTOM = "symptoms"
    FEATURE = "features"
    RESULT = "results"
    HISTORY = "history"


class Worded(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    en: Listed = ""
    ar: Listed = ""
    egyptian: Listed = ""
    levantine: Listed = ""
    gulf: Listed = ""
    maghrebi: Listed = ""

    def wordings(self, varieties: Sequence[str] = VARIETIES) -> Iterator[str]:
        """Each in full: "lost|losing weight" is two."""
        for variety in varieties:
            for wording in items(getattr(self, variety)):
                if "|" in wording or wording[0] == "!":
                    yield from map(" ".join, product(*_choices(wording)))
                else:
                    yield wording

    def __post_init__(self) -> None:
        for wording in (w for variety in VARIETIES for w in items(getattr(self, variety))):
            if "|" not in wording and wording.count(" ") < _MOST_WORDS - 1:
                continue
            choices = _choices(wording)
            if len(choices) > _MOST_WORDS or prod(map(len, choices)) > _MOST_FORMS:
                raise ValueError(f"{quote(wording)} is too long. Put commas between wordings")


class Term(Worded, frozen=True, kw_only=True):
    icd10: Annotated[str, msgspec.Meta(pattern=f"^({ICD10.pattern})?$")] = ""
    is_a: Listed = ""
    made_of: Listed = ""
    stands_for: Listed = ""
    #: It says little once a narrower term is there, as "pain" beside "chest pain".
    vague: bool = False
    #: A broader node does not do it justice, so it is also kept as outside the network.
    notable: bool = False
    of: str = ""
    adjoining: bool = False
    seen_on: str = ""
    only_past: bool = False
    in_past: str = ""
    in_family: str = ""


class Feeling(Worded, frozen=True, kw_only=True):
    leads: bool = False
    #: With a part, it never makes the term that it makes alone: a weak heart is no weakness.
    local: bool = False


class Part(Worded, frozen=True, kw_only=True):
    within: str = ""
    vague: bool = False
    act: bool = False


class High(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    start: float = msgspec.field(name="from")
    means: str


class Measured(Worded, frozen=True, kw_only=True):
    loinc: str = ""
    #: The numbers that are plausible in each unit, the usual unit first.
    units: dict[str, tuple[float, float]] = {}
    unit_required: bool = False
    paired: bool = False
    high: High | None = None
    treatment: str = ""


class Tables(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    symptoms: dict[str, Term] = {}
    features: dict[str, Term] = {}
    results: dict[str, Term] = {}
    history: dict[str, Term] = {}
    feelings: dict[str, Feeling] = {}
    parts: dict[str, Part] = {}
    changes: dict[str, Worded] = {}
    functions: dict[str, Worded] = {}
    sides: dict[str, Worded] = {}
    methods: dict[str, Worded] = {}
    measures: dict[str, Measured] = {}
    treatments: dict[str, Worded] = {}
    units: dict[str, Worded] = {}
    numbers: dict[str, Worded] = {}
    cues: dict[str, Worded] = {}
    findings: dict[str, str | dict[str, str]] = {}


@dataclass(frozen=True, eq=False)
class Vocabulary:
    tables: Tables

    @cached_property
    def terms(self) -> dict[str, Term]:
        return {name: term for kind in Kind for name, term in getattr(self.tables, kind).items()}

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: kind for kind in Kind for name in getattr(self.tables, kind)}

    @cached_property
    def lineage(self) -> dict[str, frozenset[str]]:
        """Each term with all that it is a kind of."""
        found = {}
        for name in self.terms:
            line = [name]
            for term in line:
                line += [other for other in items(self.terms[term].is_a) if other not in line]
            found[name] = frozenset(line)
        return found

    @cached_property
    def lasting(self) -> frozenset[str]:
        """The terms that are themselves about the past."""
        return frozenset(term.in_past for term in self.terms.values())

    @cached_property
    def recipes(self) -> dict[tuple[str, ...], str]:
        """The term made by a feeling, with any part and side, or by a change and a function."""
        return {
            key: name
            for name, term in self.terms.items()
            for recipe in items(term.made_of)
            for key in product(*(map(str.strip, piece.split("|")) for piece in recipe.split("+")))
        }

    def ingredients(self, recipe: tuple[str, ...]) -> tuple[Mapping[str, Worded], ...]:
        """The table of each part of a recipe."""
        tables = self.tables
        if recipe[0] in tables.changes:
            return tables.changes, tables.functions
        return tables.feelings, tables.parts, tables.sides

    def enclosing(self, part: str) -> list[str]:
        """The part, and each that it lies within."""
        line = [part]
        while (outer := self.tables.parts[line[-1]].within) and outer not in line:
            line.append(outer)
        return line

    def by_code(self, code: str) -> list[str]:
        """The broadest symptoms with this ICD-10 code, or else with the code above it."""
        code = code.strip().upper()
        while len(code) >= 3:
            if same := self._coded.get(code):
                return [name for name in same if len(self.lineage[name].intersection(same)) == 1]
            code = code[:-1]
        return []

    @cached_property
    def _coded(self) -> dict[str, list[str]]:
        coded: dict[str, list[str]] = {}
        for name, term in self.tables.symptoms.items():
            if not term.stands_for:
                coded.setdefault(term.icd10, []).append(name)
        return coded


def items(listed: Listed) -> list[str]:
    if not listed:
        return []
    whole = " ".join((listed if isinstance(listed, str) else ",".join(listed)).split())
    return list(filter(None, map(str.strip, whole.replace("،", ",").split(","))))


def _choices(wording: str) -> list[list[str]]:
    # The ! that marks a denial leads the whole wording, whichever word is chosen.
    words = [word.split("|") for word in wording.removeprefix("!").split()]
    return [["!"], *words] if wording.startswith("!") else words


def alternatives(text: str) -> list[list[tuple[str, bool, str]]]:
    """A node's meaning: for each alternative, (term, whether it is present, what it is about)."""

    def condition(piece: str) -> tuple[str, bool, str]:
        term, _, about = piece.removeprefix("no ").partition(" about ")
        return term, not piece.startswith("no "), about

    return [[condition(piece.strip()) for piece in item.split("+")] for item in items(text)]
