"""What stands in for a case while it is being opened."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from .theme import Tone
from .widgets import Text, column


class WaitingPage(QWidget):
    """It keeps what is typed ahead, since "no cough" must not arrive as "cough"."""

    def __init__(self, cancel: Callable[[], object]) -> None:
        super().__init__()
        self._cancel = cancel
        self._typed: list[QKeyEvent] = []
        words = Text("Opening the case… Escape cancels.", Tone.GREY)
        words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column(words, parent=self)
        self.setAccessibleName(words.text())
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def begin(self) -> None:
        self._typed = []
        self.setFocus()

    def hand_over(self, line: QWidget) -> None:
        typed, self._typed = self._typed, []
        for event in typed if line.isVisible() and line.isEnabled() else ():
            QApplication.sendEvent(line, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._cancel()
        elif (text := event.text()) and (text.isprintable() or text in "\r\b"):
            # A shortcut is not kept: it may have been meant for the case that has just left.
            self._typed.append(event.clone())
