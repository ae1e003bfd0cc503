"""A window that files can be dropped on."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow


class DropWindow(QMainWindow):
    #: Carries the paths of the files, of whatever kind: the receiver can say why it takes none.
    dropped = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        _take(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _take(event):
            # The program that they came from waits until this returns.
            QTimer.singleShot(0, self, lambda: self.dropped.emit(paths))


def _take(event: QDropEvent) -> list[Path]:
    paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
    # To accept a move would have a file manager delete the original.
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(bool(paths))
    return paths
