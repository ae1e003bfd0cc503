"""Red flags in a text, whether or not the network has a node for them."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from ..errors import HdsbError
from ..network import Node, Role
from ..network.measure import Measure
from ..reasoning.red_flags import Rule, red_flags
from .values import Value, units_for
from .vocabulary import Vocabulary


def flags_of(rules: Iterable[Rule], node: Node, state: str, number: float | None) -> set[str]:
    return {flag.label for flag in red_flags(rules, node, [(state, number)])}


def term_flags(rules: Iterable[Rule], vocabulary: Vocabulary, term: str) -> set[str]:
    """A rule names a node, so a node stands in for the term, with its wordings as aliases."""
    aliases = tuple(w for w in vocabulary.terms[term].wordings(["en"]) if " " not in w)
    return flags_of(rules, _stand_in(term, aliases, ("no", "yes")), "yes", None)


def value_flags(rules: Iterable[Rule], vocabulary: Vocabulary, value: Value) -> set[str]:
    measured = vocabulary.tables.measures[value.measure]
    aliases, codes = tuple(measured.wordings(["en"])), {"loinc": measured.loinc}
    if value.level:
        node = _stand_in(value.measure, aliases, ("normal", "high", "low"), codes=codes)
        return flags_of(rules, node, value.level, None)
    usual, limits = next(iter(measured.units.items()))
    measure = Measure(usual, {"normal": limits}, paired=measured.paired)
    node = _stand_in(value.measure, aliases, ("normal",), codes=codes, measure=measure)
    flags = set()
    for unit in [value.unit] if value.unit else units_for(measured, value.number):
        with suppress(HdsbError):
            # A bound counts as its number: "sats <85" is no better than 85.
            flags |= flags_of(rules, node, *node.read(f"{value.number.lstrip('<>=')} {unit}"))
    return flags


def _stand_in(
    label: str, aliases: tuple[str, ...], states: tuple[str, ...], **more: object
) -> Node:
    table = np.empty(0)
    return Node.create(
        label, aliases=aliases, role=Role.FINDING, states=states, table=table, **more
    )
