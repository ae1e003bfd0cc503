"""Importing teaching, modelling and learning once the window is up, a little at a time.

At start-up they would delay the window, and at first use each would block it. It is done on the
GUI thread, since these modules define Qt classes.
"""

from importlib import import_module

from PySide6.QtCore import QObject, QTimer

_FIRST_MS, _BETWEEN_MS = 300, 20
#: In such an order that each adds little to those before it.
_MODULES = (
    "hdsb.teaching.attempt",
    "hdsb.teaching.classroom",
    "hdsb.teaching.tables",
    ".teaching.editor",
    ".teaching.commands",
    ".teaching.play_view",
    "hdsb.editing.structure",
    ".modelling.meaning_dialogs",
    ".modelling.nodes_tab",
    ".modelling.commands",
    "hdsb.learning.new_network",
    ".learning.dialog",
)


class ReadAhead(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._left = list(_MODULES)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._step)
        self._timer.start(_FIRST_MS)

    @property
    def idle(self) -> bool:
        return not self._timer.isActive()

    def _step(self) -> None:
        import_module(self._left.pop(0), __package__)
        if self._left:
            self._timer.start(_BETWEEN_MS)
