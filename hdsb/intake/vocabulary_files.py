"""Loading the vocabulary: the bundled files, and a site's additions, which are checked."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

import msgspec

from ..errors import FileError
from ..files import MEGABYTE, read_text
from ..network.names import Names, fold, quote
from .vocabulary import VARIETIES, Kind, Tables, Vocabulary, alternatives, items

MAX_BYTES = 2 * MEGABYTE


def load_vocabulary(additions: Sequence[Path] = ()) -> Vocabulary:
    """An entry of a site's file adds its wordings to one of the same name, or else is new."""
    merged: dict[str, dict[str, Any]] = {}
    folder = resources.files("hdsb_resources") / "vocabulary"
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        for table, entries in tomllib.loads(file.read_text("utf-8")).items():
            merged.setdefault(table, {}).update(entries)
    vocabulary = Vocabulary(msgspec.convert(merged, Tables))
    for path in additions:
        try:
            added = tomllib.loads(read_text(path, MAX_BYTES))
            _check_shape(added, merged)
            _merge(merged, added)
            vocabulary = Vocabulary(msgspec.convert(merged, Tables))
            check_names(vocabulary)
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise FileError(f"Cannot use {path}: {str(error).rstrip('.')}.") from None
    return vocabulary


def _check_shape(added: Mapping[str, Any], merged: Mapping[str, Mapping[str, Any]]) -> None:
    """Entry by entry, since msgspec does not say under which key a fault lies."""
    for table, entries in added.items():
        msgspec.convert({table: {} if isinstance(entries, dict) else entries}, Tables)
        for name, entry in entries.items():
            try:
                msgspec.convert({table: {name: entry}}, Tables)
            except msgspec.ValidationError as error:
                raise ValueError(f"{quote(name)}: {error}") from None
            if table in ("cues", "sides") and name not in merged[table]:
                raise ValueError(f"{quote(name)} is not one of {', '.join(merged[table])}")


def _merge(merged: dict[str, dict[str, Any]], added: Mapping[str, Mapping[str, Any]]) -> None:
    for table, entries in added.items():
        names = {fold(name): name for name in merged[table]}
        for name, entry in entries.items():
            name = names.setdefault(fold(name), name.strip())
            if table != "findings":
                old = merged[table].get(name, {})
                lists = entry.keys() & old.keys() & {*VARIETIES, "made_of"}
                entry = old | entry | {key: items(old[key]) + items(entry[key]) for key in lists}
            merged[table][name] = entry


def check_names(vocabulary: Vocabulary) -> None:
    """Raises `ValueError` if an entry is incomplete, or names one that does not exist."""
    tables, terms = vocabulary.tables, vocabulary.terms

    def need(owner: str, known: Mapping[str, object], *names: str) -> None:
        for name in filter(None, names):
            if name not in known:
                hint = Names(known).suggestion(name)
                raise ValueError(f"{quote(owner)} names {quote(name)}, which is not there.{hint}")

    for kind in Kind:
        for name, term in getattr(tables, kind).items():
            if vocabulary.kinds[name] is not kind:
                raise ValueError(f"{quote(name)} is under both {kind} and {vocabulary.kinds[name]}")
            if kind is Kind.SYMPTOM and not term.icd10:
                raise ValueError(f"{quote(name)} is a new symptom, so it needs its icd10")
            meant = [other.removeprefix("no ") for other in items(term.stands_for)]
            need(name, terms, *items(term.is_a), *meant, term.of, term.in_past, term.in_family)
            need(name, tables.methods, term.seen_on)
    for key, name in vocabulary.recipes.items():
        for known, piece in zip(vocabulary.ingredients(key), key, strict=False):
            need(name, known, piece)
    for name, part in tables.parts.items():
        need(name, tables.parts, part.within)
    for name, measured in tables.measures.items():
        if not measured.units or not all(low < high for low, high in measured.units.values()):
            raise ValueError(f"{quote(name)} needs units, each with its lowest and highest number")
        need(name, terms, measured.high.means if measured.high else "")
        need(name, tables.treatments, measured.treatment)
    for name in tables.numbers:
        if not re.fullmatch(r"\d+(\.\d+)?", name):
            raise ValueError(f"{quote(name)} is not a number")
    for label, meaning in tables.findings.items():
        for text in [meaning] if isinstance(meaning, str) else meaning.values():
            for term_name, _, about in (c for option in alternatives(text) for c in option):
                need(label, terms, term_name, about)
