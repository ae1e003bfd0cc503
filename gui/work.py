"""Longer work behind a progress bar, and names for the files that it writes."""

import re
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from hdsb import HdsbError
from hdsb.progress import Progress

from .dialogs import Dialog
from .job_bar import JobBar
from .widgets import Text
from .worker import Worker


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
        self.bar = JobBar()
        self.bar.setAccessibleName(title)
        super().__init__(parent, title, Text(f"{title}…"), self.bar, confirm="Wait")
        self.confirm.hide()
        self.cancel.setAutoDefault(False)
        self.finished.connect(self.bar.stop)
        self.bar.ended.connect(self.accept)
        self.bar.run(worker, job, done, failed)

    def submit(self) -> None:
        """Enter does not end the wait."""


def file_name(*parts: str) -> str:
    """A name to offer for a file, of characters that every system takes."""
    return "-".join(re.findall(r"\w+", " ".join(parts)))[:80]
