"""A node's values over time, and which of them counts as evidence."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from ..network import Node, Stage
from ..reasoning.red_flags import RedFlag, Rule, red_flags
from .events import Reading


@dataclass(frozen=True, eq=False)
class Finding:
    node: Node
    #: The red-flag rules that cover the node.
    rules: tuple[Rule, ...]
    #: By the time taken, so a late result for an earlier sample falls into its place.
    readings: tuple[Reading, ...] = ()
    #: The value that stands: the newest, unless `_displaces` says otherwise.
    counted: Reading | None = None
    #: The value entered last, if it was taken before another.
    filed: Reading | None = None
    set_aside: bool = False

    @classmethod
    def empty(cls, node: Node, rules: Iterable[Rule]) -> Finding:
        return cls(node, tuple(rule for rule in rules if rule.covers(node)))

    def under(self, rules: Iterable[Rule]) -> Finding:
        return replace(self, rules=self.empty(self.node, rules).rules)._recounted()

    def with_reading(self, reading: Reading) -> Finding:
        at = bisect_right(self.readings, reading.taken_at, key=lambda other: other.taken_at)
        readings = (*self.readings[:at], reading, *self.readings[at:])
        if at < len(self.readings):
            return replace(self, readings=readings, filed=reading)._recounted()
        newer = replace(self, readings=readings, filed=None, set_aside=False)
        if self.readings and _moment(self.latest) == _moment(reading):
            return newer._recounted()
        return replace(newer, counted=reading) if self._displaces(reading, self.counted) else newer

    @property
    def latest(self) -> Reading:
        return self.readings[-1]

    @property
    def state(self) -> str | None:
        """The state that the network is told, if any."""
        return None if self.set_aside or self.counted is None else self.counted.state

    @property
    def abnormal(self) -> bool:
        return self.state is not None and self.node.is_abnormal(self.state)

    @property
    def flags(self) -> tuple[RedFlag, ...]:
        """Setting a value aside, or treating it, does not make the patient stable."""
        return self._flags(self.counted, self.latest)

    @property
    def shown(self) -> tuple[Reading, ...]:
        """The value that counts, the latest, and one just filed behind them."""
        return tuple(dict.fromkeys(filter(None, (self.counted, self.latest, self.filed))))

    @property
    def text(self) -> str:
        """The values in words: "Low, 84%; later Normal, 96% (on oxygen), not counted"."""
        parts: list[str] = []
        standing = self.counted.state if self.counted else None
        for reading in self.shown:
            when = "" if not parts else "later " if reading is self.latest else "earlier "
            ignored = reading is self.latest and reading.state not in (None, standing)
            parts.append(f"{when}{value_text(self.node, reading)}{', not counted' * ignored}")
        return "; ".join(parts) + " (set aside)" * self.set_aside

    def replaced(self) -> set[int]:
        """The places in `readings` of those that a later entry for the same moment corrects."""
        replaced: set[int] = set()
        standing: dict[tuple[datetime, bool], list[int]] = {}
        for i, reading in enumerate(self.readings):
            earlier = standing.setdefault(_moment(reading), [])
            for j in list(earlier):
                if reading.state is not None or self._displaces(reading, self.readings[j]):
                    replaced.add(j)
                    earlier.remove(j)
            earlier.append(i)
        return replaced

    def age(self, now: datetime) -> float:
        """Minutes since the latest value was taken."""
        return (now - self.latest.taken_at).total_seconds() / 60

    def is_stale(self, now: datetime) -> bool:
        limit = self.node.stale_after
        return limit is not None and self.latest.state is not None and self.age(now) >= limit

    def _flags(self, *readings: Reading | None) -> tuple[RedFlag, ...]:
        values = [(r.state, r.value) for r in readings if r and r.state is not None]
        return red_flags(self.rules, self.node, values)

    def _recounted(self) -> Finding:
        counted, replaced = None, self.replaced()
        for i, reading in enumerate(self.readings):
            if i not in replaced and self._displaces(reading, counted):
                counted = reading
        return replace(self, counted=counted)

    def _displaces(self, reading: Reading, counted: Reading | None) -> bool:
        standing = counted.state if counted else None
        if reading.state is None:
            # A patient can take back an answer, but a failed measurement undoes nothing.
            return standing is None or (
                self.node.stage is Stage.HISTORY and not self._flags(counted)
            )
        if not reading.treatment:
            return True
        collapse = reading.state != standing and self._flags(reading) and not self._flags(counted)
        return bool(collapse) or self._is_worse(reading.state, standing)

    def _is_worse(self, state: str, than: str | None) -> bool:
        node = self.node
        if state == node.normal:
            return False
        if than is None or than == node.normal:
            return True
        if node.normal is None:
            return False
        # Worse is further from normal on the same side: raising a low pressure too high is not.
        order = (
            sorted(node.states, key=node.measure.ranges.__getitem__)
            if node.measure
            else node.states
        )
        new, old = (order.index(name) - order.index(node.normal) for name in (state, than))
        return new * old > 0 and abs(new) > abs(old)


def _moment(reading: Reading) -> tuple[datetime, bool]:
    return reading.taken_at, bool(reading.treatment)


def value_text(node: Node, reading: Reading) -> str:
    if reading.state is None:
        return "Unknown"
    text = node.state_label(reading.state)
    if node.measure and reading.value is not None:
        text += f", {node.measure.show(reading.value)}"
    return f"{text} (on {reading.treatment})" if reading.treatment else text
