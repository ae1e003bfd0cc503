"""A plot that matplotlib draws to fit its place."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage

from .centre_view import Picture
from .timeline_plot import Canvas
from .worker import Worker


class PlotView(Picture):
    """Draws off the GUI thread, when it is shown or resized or is given something new."""

    def __init__(self, worker: Worker, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._worker, self._channel = worker, f"plot {id(self)}"
        self._draw: Callable[[Canvas], QImage] | None = None
        self._later = QTimer(self, singleShot=True, interval=40)
        self._later.timeout.connect(self._redraw)
        self.resized.connect(self._later.start)
        channel = self._channel
        self.destroyed.connect(lambda: worker.drop(channel))

    def show_plot(self, draw: Callable[[Canvas], QImage] | None, *, keep: bool = False) -> None:
        """The old picture goes at once, unless `keep` lets it stand until the new one is ready."""
        self._draw = draw
        self._worker.drop(self._channel)
        if not (keep and self.image):
            self.put(None, "Drawing…" if draw else "There is nothing to plot.")
        self._later.start()

    def showEvent(self, event: object) -> None:
        self._later.start()

    def _redraw(self) -> None:
        draw, canvas = self._draw, Canvas.of(self)
        if draw and self.isVisible():
            self._worker.ask(
                self._channel, lambda: draw(canvas), self.put, lambda e: self.put(None, str(e))
            )
