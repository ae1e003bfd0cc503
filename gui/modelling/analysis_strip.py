"""Says that a tab's analysis is under way, and lets the user stop it or start it again."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from hdsb import HdsbError

from ..widgets import button, row
from ..worker import Worker

#: Most analyses end sooner, and the strip would only flicker.
_PATIENCE_MS = 200


class AnalysisStrip(QWidget):
    """`again` starts the analysis afresh, and `say` puts a sentence in place of its result."""

    def __init__(
        self, worker: Worker, again: Callable[[], object], say: Callable[[str], object]
    ) -> None:
        super().__init__()
        self._worker, self._channel = worker, f"analysis {id(self)}"
        self._again, self._say = again, say
        self.bar, self.switch = QProgressBar(maximum=0), button("Stop", self._switch)
        self.bar.setAccessibleName("Progress")
        row(self.bar, self.switch, parent=self)
        self._later = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._later.timeout.connect(self.show)
        self.hide()

    def run[T](
        self,
        job: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[HdsbError], object],
    ) -> None:
        def then[U](call: Callable[[U], object]) -> Callable[[U], None]:
            def finish(outcome: U) -> None:
                self.drop()
                call(outcome)

            return finish

        self.bar.show()
        self.switch.setText("Stop")
        self._later.start()
        self._worker.ask(self._channel, job, then(done), then(failed))

    def drop(self) -> None:
        self._worker.drop(self._channel)
        self._later.stop()
        self.hide()

    def _switch(self) -> None:
        if self._channel in self._worker.channels:
            self._worker.drop(self._channel)
            self.bar.hide()
            self.switch.setText("Start again")
            self._say("Stopped.")
        else:
            self._again()
