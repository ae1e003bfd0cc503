"""A progress bar that runs one job at a time on a worker, and can stop it."""

from collections.abc import Callable
from itertools import count

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar

from hdsb import HdsbError
from hdsb.progress import Progress

from .worker import Worker

_NUMBERS = count()


class JobBar(QProgressBar):
    """A job that is stopped or overtaken, or whose worker is stopped, ends at its next report."""

    #: The job has finished or failed, and its outcome is about to be handed on.
    ended = Signal()

    def __init__(self) -> None:
        super().__init__(maximum=0)
        self.setAccessibleName("Progress")
        self._asked: tuple[Worker, str] | None = None
        self._reached = [0, 0]
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show)

    @property
    def running(self) -> bool:
        return self._asked is not None

    def run[T](
        self,
        worker: Worker,
        job: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[HdsbError], object],
    ) -> None:
        self.stop()
        # A channel of its own, so that the job can tell that it has been overtaken.
        channel, reached = f"job {next(_NUMBERS)}", [0, 0]
        self._asked, self._reached = (worker, channel), reached

        def progress(finished: int, total: int) -> None:
            if channel not in worker.channels:
                raise HdsbError("Stopped.")
            reached[:] = finished, total

        def then[U](call: Callable[[U], object]) -> Callable[[U], None]:
            def finish(outcome: U) -> None:
                self.stop()
                self.ended.emit()
                call(outcome)

            return finish

        self._show()
        self._timer.start()
        worker.ask(channel, lambda: job(progress), then(done), then(failed))

    def stop(self) -> None:
        self._timer.stop()
        if self._asked:
            (worker, channel), self._asked = self._asked, None
            worker.drop(channel)

    def _show(self) -> None:
        finished, total = self._reached
        self.setMaximum(total)
        self.setValue(finished)
