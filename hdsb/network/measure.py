"""Numeric findings: from a number with a unit to one of a node's states."""

from itertools import pairwise

import msgspec

from ..errors import BadValueError
from .names import quote
from .units import convert, same_unit, show_unit

#: The units of time, longest first.
_TIMES = ("a", "mo", "wk", "d", "h", "min")
_MOST_COUNTED = 120


class Measure(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The unit (a UCUM code) and each state's range, from its low end up to but not its high end.

    The outer ends, both included, are the limits of what is plausible. `other_units` gives the
    factor into `unit` for units that depend on the substance. `paired` accepts "85/50" and reads
    the first number. `unit_required` is for a test that laboratories report in several units,
    and `confusable` asks for the unit only of a number that would mean something else in these.
    """

    unit: str
    ranges: dict[str, tuple[float, float]]
    other_units: dict[str, float] = {}
    paired: bool = False
    unit_required: bool = False
    confusable: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        ranges = sorted(self.ranges.values())
        # The top of a scale, such as a coma score of 15, can be a range of its own.
        point = len(ranges) > 1 and ranges[-1][0] == ranges[-1][1]
        if not ranges or not all(low < high for low, high in (ranges[:-1] if point else ranges)):
            raise ValueError("each range needs a low end below its high end")
        if any(below[1] != above[0] for below, above in pairwise(ranges)):
            raise ValueError("the ranges must meet, with no gap and no overlap")
        if not all(factor > 0 for factor in self.other_units.values()):
            raise ValueError("a unit's factor must be above zero")
        for unit in self.confusable:
            self.in_own_unit(0, unit)

    @property
    def limits(self) -> tuple[float, float]:
        return min(self.ranges.values())[0], max(self.ranges.values())[1]

    @property
    def wanted(self) -> str:
        """What to type, such as "a number in mmHg"."""
        units = (self.unit, *self.other_units) if self.unit_required else (self.unit,)
        shown = " or ".join(map(show_unit, units))
        return f"a number in {shown}" if shown else "a number"

    def show(self, value: float) -> str:
        """A value as people say it: "2 weeks", where the unit is years and that is exact."""
        if self.unit in _TIMES and 0 < value < _MOST_COUNTED and (value < 2 or value * 4 % 1):
            for unit in _TIMES[_TIMES.index(self.unit) :]:
                count = round(convert(value, self.unit, unit) or 0)
                if 0 < count <= _MOST_COUNTED and convert(count, unit, self.unit) == value:
                    return f"{count} {show_unit(unit).removesuffix('s' if count == 1 else '')}"
        return self._show_in_own_unit(value)

    def _show_in_own_unit(self, value: float) -> str:
        unit = show_unit(self.unit)
        digits = f"{value:.10g}"
        # A converted value is shortened, unless that would move it into another range.
        if len(digits) > 7 and self._state(short := float(f"{value:.4g}")) == self._state(value):
            digits = f"{short:.10g}"
        return f"{digits}{'' if unit[:1] in '%/' else ' '}{unit}"

    def show_range(self, state: str) -> str:
        (low, high), show = self.ranges[state], self._show_in_own_unit
        if low == self.limits[0]:
            return f"under {show(high)}"
        if low == high:
            return show(low)
        if (low, high) == max(self.ranges.values()):
            return f"{show(low)} or more"
        return f"{low:g} to under {show(high)}"

    def in_own_unit(self, value: float, unit: str) -> float:
        for other, factor in self.other_units.items():
            if same_unit(unit, other):
                return round(value * factor, 9)
        converted = convert(value, unit, self.unit)
        for other, factor in self.other_units.items():
            if converted is None and (scaled := convert(value, unit, other)) is not None:
                converted = round(scaled * factor, 9)
        if converted is None:
            how = self.wanted.replace("a number in", "in").replace("a number", "as a number")
            raise BadValueError(f"{quote(unit)} is not a unit for this. Give it {how}.")
        return converted

    def state(self, value: float) -> str:
        """The state whose range holds `value`, which is in this measure's unit."""
        state = self._state(value)
        if state is None:
            (low, high), show = self.limits, self._show_in_own_unit
            raise BadValueError(
                f"{show(value)} is not plausible: expected {low:g} to {show(high)}. "
                "Check the number and its unit."
            )
        return state

    def state_beyond(self, comparator: str, bound: float) -> str:
        """The state that holds every value on one side of `bound`: <, <=, > or >=."""
        self.state(bound)
        lowest, highest = (end(self.ranges, key=self.ranges.__getitem__) for end in (min, max))
        top, bottom = self.ranges[lowest][1], self.ranges[highest][0]
        if (comparator == "<" and bound <= top) or (comparator == "<=" and bound < top):
            return lowest
        if comparator in (">", ">=") and bound >= bottom:
            return highest
        raise BadValueError("it is only a bound, which does not settle the state.")

    def is_plausible(self, value: float) -> bool:
        return self._state(value) is not None

    def _state(self, value: float) -> str | None:
        top = max(self.ranges.values())
        for state, (low, high) in self.ranges.items():
            if low <= value < high or (value == high and (low, high) == top):
                return state
        return None
