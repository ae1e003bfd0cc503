"""A read-only table that sorts by any column, and in which text stays text."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView

from hdsb.teaching.tables import Table, cell_text

from ..rows import Index

_ROOT = QModelIndex()
_WIDEST = 420
_MARGINS = 16
#: Keeps a number apart from the text in the next column.
_GAP = "   "


class _Model(QAbstractTableModel):
    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self.table = Table("", (), [])
        #: The place in the table of each row on screen.
        self.order: list[int] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        cell = self.table.rows[self.order[index.row()]][index.column()]
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return self._alignment(index.column())
        return cell_text(cell) + _GAP if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        if orientation is not Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return self._alignment(section)
        return self.table.columns[section] + _GAP if role == Qt.ItemDataRole.DisplayRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """With no column, the table's own order."""
        self.beginResetModel()
        rows = self.table.rows
        self.order = list(range(len(rows)))
        if 0 <= column < len(self.table.columns):
            falling = order is Qt.SortOrder.DescendingOrder
            self.order.sort(key=lambda i: rows[i][column], reverse=falling)
        self.endResetModel()

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        numbers = any(not isinstance(row[column], str) for row in self.table.rows[:1])
        side = Qt.AlignmentFlag.AlignRight if numbers else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class TableView(QTableView):
    """The signals carry a row's place in the table, however it is sorted. Space sorts."""

    picked = Signal(int)
    entered_row = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.horizontalHeader().setHighlightSections(False)
        self.setSortingEnabled(True)
        self.doubleClicked.connect(lambda index: self.entered_row.emit(self._place(index)))
        self.selectionModel().currentRowChanged.connect(
            lambda index: self.picked.emit(self._place(index)) if index.isValid() else None
        )

    @property
    def table(self) -> Table:
        return self._model.table

    def fill(self, table: Table) -> None:
        header = self.horizontalHeader()
        self._model.table = table
        self._model.sort(header.sortIndicatorSection(), header.sortIndicatorOrder())
        # Qt's own fitting calls into Python eight times for each cell.
        measure = self.fontMetrics().horizontalAdvance
        for column in range(len(table.columns)):
            cells = {row[column] for row in table.rows}
            widest = max((measure(cell_text(cell) + _GAP) for cell in cells), default=0)
            needed = max(widest + _MARGINS, header.sectionSizeHint(column))
            self.setColumnWidth(column, min(needed, _WIDEST))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current, header = self.currentIndex(), self.horizontalHeader()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if current.isValid():
                self.entered_row.emit(self._place(current))
        elif event.key() == Qt.Key.Key_Space and current.isValid():
            column, order = current.column(), Qt.SortOrder
            again = (header.sortIndicatorSection(), header.sortIndicatorOrder())
            rising = again != (column, order.AscendingOrder)
            self.sortByColumn(column, order.AscendingOrder if rising else order.DescendingOrder)
            self.setCurrentIndex(self._model.index(0, column))
        else:
            super().keyPressEvent(event)

    def _place(self, index: QModelIndex) -> int:
        return self._model.order[index.row()]
