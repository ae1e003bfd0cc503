"""What the editor's tabs share: only the one in sight is worked out and drawn."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from .document import Document


class Tab(QWidget):
    #: What is being worked out for it is no longer wanted, even if it is out of sight.
    outdated = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        #: Where the keyboard goes when the user turns to this tab.
        self.start: QWidget = self
        self._stale = True
        document.changed.connect(self.outdate)

    def outdate(self) -> None:
        self.outdated.emit()
        self._stale = not self.isVisible()
        if not self._stale:
            self.present()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.outdate()

    def present(self) -> None:
        """Show the document as it stands. No figure of an earlier network may stay in sight."""
