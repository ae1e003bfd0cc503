"""What an endurance run measures."""

from dataclasses import dataclass, field
from time import perf_counter, process_time, thread_time


@dataclass
class Timing:
    """The longest stretches away from the event loop, in an action or in what it set off."""

    action: str
    count: int = 0
    #: The GUI thread's own work, which other programs on the machine hardly change.
    cpu_ms: float = 0
    wall_ms: float = 0
    #: With the workers' time, for which the GUI thread waits if one holds the interpreter's lock.
    process_ms: float = 0
    #: The control or the text of the action that gave `wall_ms`.
    detail: str = ""


@dataclass(frozen=True)
class Sample:
    actions: int
    megabytes: float
    blocks: int
    widgets: int
    threads: int


@dataclass
class Outcome:
    timings: list[Timing] = field(default_factory=list)
    #: At the start and after each hundredth of the run.
    samples: list[Sample] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    #: Those that outlive the window.
    threads: list[str] = field(default_factory=list)
    widgets: list[str] = field(default_factory=list)
    cpu_seconds: float = 0


class Stopwatch:
    """Runs inside `with`, so that the user's own thinking does not count."""

    def __init__(self):
        self.timings = {}
        self.timing, self.detail = Timing("Start"), ""
        self._since = None

    def begin(self, action, detail=""):
        self.timing = self.timings.setdefault(action, Timing(action))
        self.timing.count += 1
        self.detail = detail

    def __enter__(self):
        self._since = thread_time(), perf_counter(), process_time()

    def __exit__(self, *_):
        self.lap()
        self._since = None

    def lap(self):
        """The event loop has come round."""
        if self._since is None:
            return
        now, timing = (thread_time(), perf_counter(), process_time()), self.timing
        cpu, wall, process = (1000 * (b - a) for a, b in zip(self._since, now, strict=True))
        if wall > timing.wall_ms:
            timing.wall_ms, timing.detail = wall, self.detail
        timing.cpu_ms = max(timing.cpu_ms, cpu)
        timing.process_ms = max(timing.process_ms, process)
        self._since = now
