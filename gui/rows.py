"""The one kind of list in the window: a mark, a title, a figure, and perhaps a bar and a detail."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QFont,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QShortcut,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QWidget,
)

from hdsb.reasoning.wording import printable

from .theme import Tone
from .widgets import tip

Index = QModelIndex | QPersistentModelIndex
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_WRAP = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap
_PAD = 4
_ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter
_MOVES = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Home, Qt.Key.Key_End


@dataclass(frozen=True)
class Row:
    key: Hashable
    title: str
    mark: str = ""
    figure: str = ""
    #: A quieter figure, in a column of its own at the far right.
    aside: str = ""
    detail: str = ""
    tone: Tone = Tone.PLAIN
    bar: float | None = None
    hint: str = ""

    @property
    def spoken(self) -> str:
        return ", ".join(
            filter(None, (self.title, self.figure, self.aside, self.detail, self.hint))
        )


class Rows(QListView):
    """`picked` and the others carry a row's key, and come from the user alone."""

    picked = Signal(object)
    entered_row = Signal(object)
    menu_requested = Signal(object, QPoint)

    def __init__(self, name: str, *, wrap: bool = False, selected: Tone = Tone.BLUE) -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        self.empty_text = ""
        self.selected_tone = selected
        self._filling = False
        self._served: Sequence[QWidget] = ()
        self._model = QStringListModel(self)
        self.setAccessibleName(name)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setUniformItemSizes(not wrap)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(44)
        self.selectionModel().selectionChanged.connect(self._selection_changed)
        self.doubleClicked.connect(lambda index: self.entered_row.emit(self.rows[index.row()].key))

    @property
    def current(self) -> Row | None:
        chosen = self.selectionModel().selectedIndexes()
        return self.rows[chosen[0].row()] if chosen else None

    def fill(self, rows: Sequence[Row], empty_text: str = "") -> None:
        """Replace the rows, and keep the selection and the scroll position."""
        self.empty_text = empty_text
        if rows != self.rows:
            current, scroll = self.current, self.verticalScrollBar().value()
            self.rows = rows
            self._model.setStringList([row.spoken for row in rows])
            self.select(current and current.key)
            self._enable()
            if scroll:
                self.doItemsLayout()
                self.verticalScrollBar().setValue(scroll)
        self.viewport().update()

    def select(self, key: Hashable) -> None:
        self._filling = True
        if (index := self.index_of(key)).isValid():
            self.setCurrentIndex(index)
        else:
            self.clearSelection()
        self._filling = False

    def follow(self, search: QWidget) -> None:
        """The down arrow leads here from the line that searches this list."""
        down = QShortcut(QKeySequence(Qt.Key.Key_Down), search, self.setFocus)
        down.setContext(Qt.ShortcutContext.WidgetShortcut)

    def serve(self, *buttons: QWidget) -> None:
        """They act on the selected row, so they are off while there is none."""
        self._served = buttons
        self._enable()

    def offer_menu(self, show: Callable[[Any, QPoint], object]) -> None:
        """Enter and a double click bring up a row's menu, as a right click does."""
        self.menu_requested.connect(show)
        self.entered_row.connect(self.request_menu)

    def request_menu(self, key: Hashable) -> None:
        self.menu_requested.emit(key, self.place_of(key))

    def index_of(self, key: Hashable) -> QModelIndex:
        return self._model.index(next((i for i, r in enumerate(self.rows) if r.key == key), -1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Qt knows Shift+F10 only on Windows, and many keyboards have no Menu key.
        menu = event.keyCombination() == Qt.KeyboardModifier.ShiftModifier | Qt.Key.Key_F10
        if not (menu or event.key() in _ENTER):
            super().keyPressEvent(event)
            if event.key() in _MOVES:
                self._take_outlined()
        elif (row := self._take_outlined()) is None:
            super().keyPressEvent(event)
        elif menu:
            self.request_menu(row.key)
        else:
            self.entered_row.emit(row.key)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        index = self.indexAt(event.pos()) if by_mouse else self.currentIndex()
        if index.isValid():
            key = self.rows[index.row()].key
            self.menu_requested.emit(key, event.globalPos() if by_mouse else self.place_of(key))

    def place_of(self, key: Hashable) -> QPoint:
        return self.viewport().mapToGlobal(self.visualRect(self.index_of(key)).center())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(Tone.GREY.ink)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(
                    self.viewport().rect().adjusted(12, 2, -12, -2), flags, self.empty_text
                )

    def _take_outlined(self) -> Row | None:
        """Qt outlines the first row when the focus arrives, but selects only a row moved to."""
        if not self.current and self.currentIndex().isValid():
            self.setCurrentIndex(self.currentIndex())
        return self.current

    def _enable(self) -> None:
        for each in self._served:
            each.setEnabled(self.current is not None)

    def _selection_changed(self) -> None:
        self._enable()
        if not self._filling and self.current:
            self.picked.emit(self.current.key)


def on_delete(rows: Rows, remove: Callable[[], object]) -> None:
    shortcut = QShortcut(QKeySequence(QKeySequence.StandardKey.Delete), rows, remove)
    shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: Rows) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        view = self._view
        row, metrics = view.rows[index.row()], view.fontMetrics()
        line = metrics.height()
        detail = line if row.detail else 0
        if row.detail and not view.uniformItemSizes():
            room = QRect(0, 0, view.viewport().width() - line - 3 * _PAD, 0)
            detail = min(metrics.boundingRect(room, _WRAP, row.detail).height(), 4 * line)
        return QSize(10, line + detail + 2 * _PAD + (0 if row.bar is None else 3))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self._view
        row, metrics, whole = view.rows[index.row()], view.fontMetrics(), view.visualRect(index)
        line = metrics.height()
        if view.selectionModel().isSelected(index):
            painter.fillRect(whole, view.selected_tone.fill)
            painter.fillRect(whole.x(), whole.y(), 3, whole.height(), view.selected_tone.ink)
        if view.hasFocus() and index == view.currentIndex():
            painter.setPen(Tone.GREY.ink)
            painter.drawRect(whole.toRectF().adjusted(0.5, 0.5, -0.5, -0.5))
        box = QRect(whole.x() + _PAD + 1, whole.y() + _PAD, whole.width() - 2 * _PAD - 1, line)
        painter.setFont(view.font())
        painter.setPen(row.tone.ink)
        painter.drawText(box, _LEFT, row.mark)
        box.setLeft(box.left() + line + 2)
        below = QRect(box.left(), box.bottom() + 1, box.width(), whole.bottom() - box.bottom() - 2)
        painter.setPen(Tone.GREY.ink)
        if row.detail and view.uniformItemSizes():
            painter.drawText(below, _WRAP, self._elided(row.detail, below.width()))
        elif row.detail:
            painter.drawText(below, _WRAP, row.detail)
        if row.aside:
            painter.drawText(box, _RIGHT, row.aside)
            box.setRight(box.right() - max(metrics.horizontalAdvance(row.aside), 7 * line // 2) - 6)
        if row.bar is not None:
            painter.fillRect(box.left(), box.bottom() + 2, box.width(), 4, Tone.GREY.fill)
            ink = (Tone.RED if row.tone is Tone.RED else Tone.BLUE).ink
            painter.fillRect(box.left(), box.bottom() + 2, round(box.width() * row.bar), 4, ink)
        painter.setPen(row.tone.ink)
        if row.figure:
            bold = QFont(view.font())
            bold.setBold(True)
            painter.setFont(bold)
            painter.drawText(box, _RIGHT, row.figure)
            box.setRight(box.right() - painter.fontMetrics().horizontalAdvance(row.figure) - 6)
            painter.setFont(view.font())
        painter.drawText(box, _LEFT, self._elided(row.title, box.width()))

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        if index.isValid():
            row = self._view.rows[index.row()]
            text = "\n".join(filter(None, (row.title, row.detail, row.hint)))
            QToolTip.showText(event.globalPos(), tip(text), view)
        return index.isValid()

    def _elided(self, text: str, width: int) -> str:
        metrics = self._view.fontMetrics()
        return metrics.elidedText(printable(text[:400]), Qt.TextElideMode.ElideRight, width)
