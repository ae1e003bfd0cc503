"""A simulation's clock, which can be paused, sped up or stepped."""

import time
from collections.abc import Callable
from datetime import datetime, timedelta


class SimulationClock:
    """Starts paused. `speed` is simulated seconds for each real one."""

    def __init__(self, start: datetime, seconds: Callable[[], float] = time.monotonic) -> None:
        self._seconds = seconds
        self._time = start
        self._since = seconds()
        self._speed = 0.0

    @property
    def speed(self) -> float:
        return self._speed

    def now(self) -> datetime:
        return self._time + timedelta(seconds=(self._seconds() - self._since) * self._speed)

    def set_speed(self, speed: float) -> None:
        """Zero pauses."""
        self.step_to(self.now())
        self._speed = speed

    def stop_at(self, time: datetime) -> None:
        """Pause at a time that it has run past."""
        self._time, self._speed = time, 0.0

    def step_to(self, target: datetime) -> None:
        self._time, self._since = max(target, self.now()), self._seconds()
