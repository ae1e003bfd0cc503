"""A plot that matplotlib draws to fit its place."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from .theme import Tone
from .timeline_plot import Canvas
from .worker import Worker

_REDRAWING = QEvent.Type.Show, QEvent.Type.Resize, QEvent.Type.PaletteChange


class PlotView(QWidget):
    """Draws off the GUI thread while in sight, when its plot, size or colours have changed."""

    def __init__(self, worker: Worker, name: str) -> None:
        super().__init__()
        self.image: QImage | None = None
        self._text = ""
        self._worker, self._channel = worker, f"plot {id(self)}"
        self._draw: Callable[[Canvas], QImage] | None = None
        self._drawn: Canvas | None = None
        self._later = QTimer(self, singleShot=True, interval=40)
        self._later.timeout.connect(self._redraw)
        self.setAccessibleName(name)
        self.setMinimumHeight(200)
        channel = self._channel
        self.destroyed.connect(lambda: worker.drop(channel))

    def show_plot(
        self,
        draw: Callable[[Canvas], QImage] | None,
        *,
        keep: bool = False,
        absence: str = "There is nothing to plot.",
    ) -> None:
        """The old picture goes at once, unless `keep` lets it stand until the new one is ready."""
        self._draw, self._drawn = draw, None
        self._worker.drop(self._channel)
        if not (keep and self.image):
            self.put(None, "Drawing…" if draw else absence)
        self._later.start()

    def put(self, image: QImage | None, text: str = "") -> None:
        self.image, self._text = image, text
        self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() in _REDRAWING:
            self._later.start()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Tone.PLAIN.fill)
            if self.image:
                painter.drawImage(0, 0, self.image)
            painter.setPen(Tone.GREY.ink)
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._text)

    def _redraw(self) -> None:
        draw, canvas = self._draw, Canvas.of(self)
        if draw and self.isVisible() and canvas != self._drawn:
            self._drawn = canvas
            self._worker.ask(
                self._channel, lambda: draw(canvas), self.put, lambda e: self.put(None, str(e))
            )
