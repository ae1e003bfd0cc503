"""A line to type in, with suggestions under it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCompleter, QFrame, QLineEdit

from hdsb.case.completion import Completion


class Entry(QLineEdit):
    """Enter submits the text or the highlighted suggestion. Tab fills in the first suggestion."""

    submitted = Signal(str)

    def __init__(
        self, name: str, placeholder: str, suggest: Callable[[str], Sequence[Completion]]
    ) -> None:
        super().__init__(placeholderText=placeholder)
        self.setAccessibleName(name)
        self.suggestions: Sequence[Completion] = ()
        self._suggest = suggest
        self._model = QStringListModel(self)
        self._completer = QCompleter(self._model, self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setMaxVisibleItems(12)
        self._completer.setWidget(self)
        popup = self._completer.popup()
        assert popup is not None
        self.popup = popup
        self.popup.setFrameStyle(QFrame.Shape.Box | QFrame.Shadow.Plain)
        self.popup.clicked.connect(self._clicked)
        self.textEdited.connect(self._offer)

    def replace_text(self, text: str) -> None:
        self.setText(text)
        self.popup.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        highlighted = (
            self.popup.selectionModel().selectedIndexes() if self.popup.isVisible() else []
        )
        row = highlighted[0].row() if highlighted else None
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.popup.hide()
            if row is not None:
                self._take(self.suggestions[row])
            elif self.text().strip():
                self.submitted.emit(self.text())
            event.accept()
        elif event.key() == Qt.Key.Key_Tab and self.popup.isVisible():
            self.setText(self.suggestions[row or 0].text)
            self._offer()
            event.accept()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        # A file is for the window to open, and its path is nothing to type here.
        if event.mimeData().hasUrls():
            event.ignore()
        else:
            super().dragEnterEvent(event)

    def focusNextPrevChild(self, next: bool) -> bool:
        return False if self.popup.isVisible() else super().focusNextPrevChild(next)

    def event(self, event: QEvent) -> bool:
        # With nothing typed, undo and redo belong to the case and not to this line.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence.StandardKey
            if not self.text() and (event.matches(keys.Undo) or event.matches(keys.Redo)):
                event.ignore()
                return False
        return super().event(event)

    def _clicked(self, index: QModelIndex) -> None:
        self._take(self.suggestions[index.row()])

    def _take(self, completion: Completion) -> None:
        self.setText(completion.text)
        if completion.whole:
            self.submitted.emit(completion.text)
        else:
            self._offer()

    def _offer(self) -> None:
        self.suggestions = self._suggest(self.text())
        self._model.setStringList(
            [f"{s.text}   ({s.hint})" if s.hint else s.text for s in self.suggestions]
        )
        if not self.suggestions:
            self.popup.hide()
            return
        box = self.rect()
        box.setWidth(min(600, max(box.width(), self.popup.sizeHintForColumn(0) + 12)))
        self._completer.complete(box)
        self.popup.setCurrentIndex(QModelIndex())
