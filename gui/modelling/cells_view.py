"""A grid of cells to type in or choose for, as in a spreadsheet. Text stays text."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from heapq import nlargest

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QItemSelectionModel,
    QItemSelectionRange,
    QModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QApplication,
    QLineEdit,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

from hdsb import HdsbError
from hdsb.reasoning.wording import printable

from ..rows import Index
from ..theme import Tone
from ..widgets import action, literal, passing_menu, tip

#: A column of figures needs this room: one that is cut short could lose its exponent.
WIDEST_FIGURE = "0.00000e-00"

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_Hint = QAbstractItemDelegate.EndEditHint
_OPENING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2, Qt.Key.Key_Space)


@dataclass(frozen=True)
class Cell:
    """With `typed`, the text to start from, it can be typed in. A choice is a value and a text."""

    text: str
    typed: str | None = None
    choices: Sequence[tuple[str, str]] = ()
    tone: Tone = Tone.PLAIN
    #: From 0 to 1: how deeply it is shaded.
    depth: float = 0.0


class _Model(QAbstractTableModel):
    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self.columns: Sequence[str] = ()
        self.rows = 0
        self.cell: Callable[[int, int], Cell] = lambda row, column: Cell("")

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        typed = index.isValid() and self.cell(index.row(), index.column()).typed is not None
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if typed else flags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        cell = self.cell(index.row(), index.column())
        match role:
            case _Role.DisplayRole:
                return "▾ " * bool(cell.choices) + printable(cell.text[:300])
            case _Role.AccessibleTextRole:
                return cell.text
            case _Role.EditRole:
                return cell.typed
            case _Role.ToolTipRole:
                return tip((cell.typed or cell.text)[:2000])
            case _Role.ForegroundRole:
                return cell.tone.ink
            case _Role.BackgroundRole if cell.depth:
                colour = QColor(Tone.BLUE.ink)
                colour.setAlphaF(0.3 * cell.depth)
                return colour
            case _Role.BackgroundRole if cell.typed is None and not cell.choices:
                return Tone.GREY.fill
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        if orientation is Qt.Orientation.Horizontal and section < len(self.columns):
            if role == _Role.DisplayRole:
                return printable(self.columns[section])
            if role == _Role.ToolTipRole:
                return tip(self.columns[section])
        return None


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: CellsView) -> None:
        super().__init__(view)
        self._view = view

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        # The last edit can come back from its thread while the next is being typed.
        if isinstance(editor, QLineEdit) and not editor.isModified():
            editor.setAccessibleName(self._view.columns[index.column()])
            editor.setText(index.data(_Role.EditRole))
            editor.selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(not self._view.offer(index.row(), index.column(), editor.text()))


class CellsView(QTableView):
    """`enter` takes a row, a column and a text or a choice's value, or raises `HdsbError`."""

    refused = Signal(str)

    def __init__(self, name: str, enter: Callable[[int, int, str], object]) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        self._enter = enter
        self._layout: Hashable = None
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        # Sharing the view's selection, the header would ask every selected cell at each paint.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(self._model, self))
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.clicked.connect(self._clicked)

    @property
    def columns(self) -> Sequence[str]:
        return self._model.columns

    def fill(
        self,
        columns: Sequence[tuple[str, Sequence[str]]],
        rows: int,
        cell: Callable[[int, int], Cell],
        layout: Hashable,
    ) -> bool:
        """Each column is a heading and some texts that it must have room for.

        While `layout` stays the same, so do the cursor and any typing. Returns whether it is new.
        """
        model, new = self._model, layout != self._layout
        if new:
            model.beginResetModel()
        model.columns, model.rows = [heading for heading, _ in columns], rows
        model.cell, self._layout = lru_cache(maxsize=2000)(cell), layout
        if new:
            model.endResetModel()
            metrics = self.fontMetrics()
            for i, (heading, texts) in enumerate(columns):
                longest = heading, *nlargest(5, texts, key=len)
                width = max(metrics.horizontalAdvance(text[:60]) for text in longest) + 14
                self.setColumnWidth(i, min(width, 18 * metrics.height()))
        else:
            model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)
            model.dataChanged.emit(model.index(0, 0), model.index(rows - 1, len(columns) - 1))
        return new

    def go_to(self, row: int, column: int) -> None:
        self.setCurrentIndex(self._model.index(row, column))

    def chosen_blocks(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(i) for i in range(selection.count())]

    def chosen_rows(self) -> Sequence[int]:
        """Those with a selected cell, in order."""
        spans = [range(s.top(), s.bottom() + 1) for s in self.chosen_blocks()]
        return spans[0] if len(spans) == 1 else sorted(set().union(*spans))

    def offer(self, row: int, column: int, text: str) -> bool:
        try:
            self._enter(row, column, text)
        except HdsbError as error:
            self.refused.emit(str(error))
            return False
        return True

    def settle(self) -> bool:
        """Enter whatever is being typed. Returns False if that is refused."""
        if typing := self.indexWidget(self.currentIndex()):
            self.commitData(typing)
            if _is_refused(typing):
                return False
            self.closeEditor(typing, _Hint.NoHint)
        return True

    def closeEditor(self, editor: QWidget, hint: _Hint) -> None:
        if hint in (_Hint.NoHint, _Hint.RevertModelCache) or not _is_refused(editor):
            super().closeEditor(editor, hint)
            current = self.currentIndex()
            if hint is _Hint.SubmitModelCache and current.row() + 1 < self._model.rows:
                self.go_to(current.row() + 1, current.column())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current, typing = self.currentIndex(), self.state() is self.State.EditingState
        if event.key() not in _OPENING_KEYS or not current.isValid():
            super().keyPressEvent(event)
        elif not typing and not self._show_choices(current):
            if current.flags() & Qt.ItemFlag.ItemIsEditable:
                self.edit(current)
            else:
                event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not (self.currentIndex().isValid() and self._show_choices(self.currentIndex())):
            event.ignore()

    def _clicked(self, index: QModelIndex) -> None:
        if not QApplication.keyboardModifiers() and len(self.chosen_rows()) == 1:
            self._show_choices(index)

    def _show_choices(self, index: QModelIndex) -> bool:
        cell = self._model.cell(index.row(), index.column())
        if cell.choices:
            menu, layout = passing_menu(self), self._layout
            menu.setAccessibleName(self.columns[index.column()])

            def choose(row: int, column: int, value: str) -> None:
                if layout == self._layout:
                    self.offer(row, column, value)

            for value, text in cell.choices:
                chosen = partial(choose, index.row(), index.column(), value)
                made = action(menu, literal(text[:80]), chosen)
                if text == cell.text:
                    menu.setActiveAction(made)
            menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))
        return bool(cell.choices)


def _is_refused(editor: QWidget) -> bool:
    return isinstance(editor, QLineEdit) and editor.isModified()
