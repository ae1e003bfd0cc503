"""A grid of cells to type in or choose for, as in a spreadsheet. Text stays text."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from heapq import nlargest

from PySide6.QtCore import (
    QAbstractItemModel,
    QItemSelectionModel,
    QItemSelectionRange,
    QModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QBrush, QContextMenuEvent, QKeyEvent, QPalette
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QApplication,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from hdsb import HdsbError

from ..rows import Index
from .cells_model import Cell, CellsModel
from .choice_menu import ChoiceMenu, is_letter

#: A column of figures needs this room: one that is cut short could lose its exponent.
WIDEST_FIGURE = "0.00000e-00"

_Role = Qt.ItemDataRole
_Hint = QAbstractItemDelegate.EndEditHint
_OPENING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2, Qt.Key.Key_Space)


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: CellsView, model: CellsModel) -> None:
        super().__init__(view)
        self._view, self._model = view, model

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        # Qt's own calls the model's `data` seven times for each cell, and each call can have to
        # wait for a busy worker to give up the interpreter's lock.
        cell, palette = self._model.cell(index.row(), index.column()), option.palette
        palette.setColor(QPalette.ColorRole.Text, cell.tone.ink)
        option.palette, option.text = palette, cell.shown
        option.features = QStyleOptionViewItem.ViewItemFeature.HasDisplay
        if (fill := cell.fill) is not None:
            option.backgroundBrush = QBrush(fill)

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
        self._model = CellsModel(self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self, self._model))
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
        if not current.isValid():
            super().keyPressEvent(event)
        elif event.key() not in _OPENING_KEYS:
            if is_letter(event) and (menu := self._show_choices(current)):
                menu.look_for(event.text())
            else:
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

    def _show_choices(self, index: QModelIndex) -> ChoiceMenu | None:
        row, column, layout = index.row(), index.column(), self._layout
        if not (cell := self._model.cell(row, column)).choices:
            return None

        def choose(value: str) -> None:
            if layout == self._layout:
                self.offer(row, column, value)

        menu = ChoiceMenu(self, cell.choices, cell.text, choose)
        menu.setAccessibleName(self.columns[column])
        menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))
        return menu


def _is_refused(editor: QWidget) -> bool:
    return isinstance(editor, QLineEdit) and editor.isModified()
