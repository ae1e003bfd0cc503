"""Longer work behind a progress bar, and names for the files that it writes."""

import re
from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from hdsb import HdsbError

from .dialogs import Dialog
from .widgets import Text
from .worker import Worker

Progress = Callable[[int, int], None]


class ProgressDialog(Dialog):
    """Runs `job`, which reports how much is done of how much, and is stopped there by Cancel."""

    def __init__[T](
        self,
        parent: QWidget,
        worker: Worker,
        title: str,
        job: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[HdsbError], object],
    ) -> None:
        self.bar = QProgressBar(maximum=0)
        self.bar.setAccessibleName(title)
        super().__init__(parent, title, Text(f"{title}…"), self.bar, confirm="Wait")
        self.confirm.hide()
        reached, channel = [0, 0], f"progress {id(self)}"

        def progress(count: int, total: int) -> None:
            if channel not in worker.channels:
                raise HdsbError("Cancelled.")
            reached[:] = count, total

        def show() -> None:
            self.bar.setMaximum(reached[1])
            self.bar.setValue(reached[0])

        def then(call: Callable[..., object]) -> Callable[[object], None]:
            def finish(outcome: object) -> None:
                self.accept()
                call(outcome)

            return finish

        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(show)
        self._timer.start()
        self.finished.connect(lambda: worker.drop(channel))
        worker.ask(channel, lambda: job(progress), then(done), then(failed))

    def submit(self) -> None:
        """Enter does not end the wait."""


def file_name(*parts: str) -> str:
    """A name to offer for a file, of characters that every system takes."""
    return "-".join(re.findall(r"\w+", " ".join(parts)))[:80]
