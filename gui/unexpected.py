"""What happens when HDSB meets a fault of its own: the user is told, and the window carries on."""

import sys
import threading
import traceback
from pathlib import PurePath
from time import monotonic

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QPlainTextEdit, QWidget

from .dialogs import Dialog
from .widgets import Text, button

#: A fault that comes back within so many seconds is a timer's or a repaint's, and not news.
_ECHO = 1.0


def describe(error: BaseException) -> str:
    """The kinds of error and the places in the code. A message could quote a patient's record."""
    lines: list[str] = []
    seen: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in seen:
        lines.append(f"{'After ' if seen else ''}{type(cause).__name__}")
        for frame, line in reversed(list(traceback.walk_tb(cause.__traceback__))):
            # The start of a path may hold the user's name.
            file = "/".join(PurePath(frame.f_code.co_filename).parts[-2:])
            lines.append(f"  {file}:{line} in {frame.f_code.co_name}")
        seen.append(cause)
        cause = cause.__cause__ or cause.__context__
    return "\n".join(lines)


class FaultDialog(Dialog):
    def __init__(self, parent: QWidget | None, details: str) -> None:
        self.details = QPlainTextEdit(details, readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName("Details of the error")
        super().__init__(
            parent,
            "HDSB met an unexpected error",
            Text(
                "The last action may not have been completed. Every earlier entry in your cases is "
                "saved. Check the case, and if anything looks wrong, close HDSB and open it again."
            ),
            Text("These details hold no patient data. Send them to whoever supports HDSB."),
            self.details,
        )
        copy = button("&Copy the details", lambda: QApplication.clipboard().setText(details))
        self.buttons.addButton(copy, QDialogButtonBox.ButtonRole.ActionRole)
        self.details.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # The user may be typing a finding, and its Enter must not dismiss this unread.
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or self.confirm.hasFocus():
            super().keyPressEvent(event)


class FaultReporter(QObject):
    """Takes the place of Python's tracebacks, which a desktop would copy to the system's log."""

    _raised = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._last_seen: dict[str, float] = {}
        self._showing = ""
        # Held, since with no window open it has no parent to keep it.
        self._dialog: FaultDialog | None = None
        # Queued, since a fault can come from any thread, or from the middle of painting.
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = lambda _, error, __: self.report(error)
        threading.excepthook = lambda fault: self.report(fault.exc_value)
        sys.unraisablehook = lambda fault: self._log(fault.exc_value)

    def report(self, error: BaseException | None) -> None:
        if details := self._log(error):
            self._raised.emit(details)

    def _log(self, error: BaseException | None) -> str:
        """The details, unless they only echo a fault that is known."""
        if error is None:
            return ""
        details, now = describe(error), monotonic()
        last, self._last_seen[details] = self._last_seen.get(details), now
        if last is not None and now - last < _ECHO:
            return ""
        print(f"hdsb: unexpected {details}", file=sys.stderr, flush=True)
        return details

    def _show(self, details: str) -> None:
        if self._showing:
            return
        self._showing = details
        dialog = FaultDialog(
            QApplication.activeModalWidget() or QApplication.activeWindow(), details
        )
        dialog.destroyed.connect(self._dismissed)
        self._dialog = dialog
        dialog.setModal(True)
        dialog.show()

    def _dismissed(self) -> None:
        self._last_seen[self._showing] = monotonic()
        self._showing, self._dialog = "", None
