"""Figures and ranges as a modeller types and reads them."""

import decimal
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from ..errors import BadValueError
from ..network import Measure, Node
from ..network.names import quote
from ..sheets import cells
from ..sheets.marks import Decimal


def number_in(text: str) -> tuple[float, bool] | None:
    """The value of "0,3", "30 %" or "3E-01", and whether it has a percent sign. Else None.

    No probability or percentage runs to thousands, so its one mark is the decimal one.
    """
    found = cells.read_number(text.strip(), Decimal("comma" if "," in text else "point"))
    if found is None or found.comparator or found.unit not in ("", "%"):
        return None
    return hundredth(found.value) if found.unit else found.value, bool(found.unit)


def hundredth(value: float) -> float:
    """Divided as a decimal, so that 7% is the same number as 0.07."""
    return float(decimal.Decimal(str(value)).scaleb(-2))


def read_probability(text: str, what: str = "A probability") -> float:
    """A bare number over 1 is refused: were 90 a percentage, 1 and 0.5 would have two meanings."""
    found = number_in(text)
    if found is None or not 0 <= found[0] <= 1:
        raise BadValueError(
            f"{what} is a number from 0 to 1, such as 0.9, or a percentage with its sign, such as "
            f"90%. {quote(text.strip())} is neither."
        )
    return found[0]


def read_number(text: str, what: str) -> float:
    """A point is always decimal, as it is shown. "1,500" could be either, and is refused."""
    found = number_in(text)
    if found is None or found[1]:
        raise BadValueError(f"{what}: {quote(text.strip())} is not a number such as 30 or 2.5.")
    other = cells.read_number(text.strip(), Decimal.POINT)
    if other and other.value != found[0]:
        raise BadValueError(
            f"{what}: {quote(text.strip())} could be {other.value:g} or {found[0]:g}. "
            "Type it with no comma."
        )
    return found[0]


def show_figure(figure: float, digits: int = 6) -> str:
    """Short, but never 0 or 1 unless it is."""
    while (text := f"{figure:.{digits}g}") == "1" and figure != 1:
        digits += 1
    return text


def show_percent(probability: float) -> str:
    """Finer than a clinician's percentage, since a small swing must still show."""
    if not 1e-6 <= probability <= 1 - 1e-6:
        return "<0.0001%" if probability < 1e-6 else ">99.9999%"
    return f"{decimal.Decimal(show_figure(probability, 3)).scaleb(2):f}%"


def show_number(number: float | None) -> str:
    """In full, so that reading it back changes nothing."""
    return "" if number is None else repr(float(number)).removesuffix(".0")


def read_measure(node: Node, unit: str, ranges: Mapping[str, Sequence[str]]) -> Measure | None:
    """From each state's low and high end as typed, or None if all is blank."""
    if not (unit.strip() or any(end.strip() for ends in ranges.values() for end in ends)):
        return None
    read = {}
    for state, (low, high) in ranges.items():
        what = f"The range of {node.state_label(state)}"
        read[state] = read_number(low, what), read_number(high, what)
    try:
        # The factors from other units hold only for the unit that they were given for.
        if node.measure and node.measure.unit == unit.strip():
            return replace(node.measure, ranges=read)
        return Measure(unit.strip(), read)
    except ValueError as error:
        raise BadValueError(f"{node.label}: {error}.") from None
