"""Says how far a tab's analysis has come, and lets the user stop it or start it again."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from hdsb import HdsbError
from hdsb.progress import Progress

from ..job_bar import JobBar
from ..widgets import button, row
from .tab import Tab

#: Most analyses end sooner, and the strip would only flicker.
_PATIENCE_MS = 200


class AnalysisStrip(QWidget):
    """`again` starts the analysis afresh, and `say` puts a sentence in place of its result."""

    def __init__(self, tab: Tab, again: Callable[[], object], say: Callable[[str], object]) -> None:
        super().__init__()
        self._worker, self._again, self._say = tab.document.analysis, again, say
        self.bar, self.switch = JobBar(), button("&Stop", self._switch)
        row(self.bar, self.switch, parent=self)
        self._later = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._later.timeout.connect(self.show)
        self.bar.ended.connect(self.drop)
        tab.outdated.connect(self.drop)
        self.hide()

    def run[T](
        self,
        job: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[HdsbError], object],
    ) -> None:
        self.bar.show()
        self.switch.setText("&Stop")
        self._later.start()
        self.bar.run(self._worker, job, done, failed)

    def drop(self) -> None:
        self.bar.stop()
        self._later.stop()
        self.hide()

    def _switch(self) -> None:
        if self.bar.running:
            self.bar.stop()
            self.bar.hide()
            self.switch.setText("&Start again")
            self._say("Stopped.")
        else:
            self._again()
