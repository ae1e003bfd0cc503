"""A grid's cells, each made only when it is looked at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from hdsb.reasoning.wording import printable

from ..rows import Index
from ..theme import Tone
from ..widgets import tip

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemNeverHasChildren
_TYPED = _FIXED | Qt.ItemFlag.ItemIsEditable


@dataclass(frozen=True)
class Cell:
    """With `typed`, the text to start from, it can be typed in. A choice is a value and a text."""

    text: str
    typed: str | None = None
    choices: Sequence[tuple[str, str]] = ()
    tone: Tone = Tone.PLAIN
    #: From 0 to 1: how deeply it is shaded.
    depth: float = 0.0

    @property
    def shown(self) -> str:
        return "▾ " * bool(self.choices) + printable(self.text[:300])

    @property
    def fill(self) -> QColor | None:
        if self.depth:
            colour = QColor(Tone.BLUE.ink)
            colour.setAlphaF(0.3 * self.depth)
            return colour
        return Tone.GREY.fill if self.typed is None and not self.choices else None


class CellsModel(QAbstractTableModel):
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
        if not index.isValid():
            return Qt.ItemFlag.NoItemFlags
        return _FIXED if self.cell(index.row(), index.column()).typed is None else _TYPED

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        cell = self.cell(index.row(), index.column())
        match role:
            case _Role.DisplayRole:
                return cell.shown
            case _Role.AccessibleTextRole:
                return cell.text
            case _Role.EditRole:
                return cell.typed
            case _Role.ToolTipRole:
                return tip((cell.typed or cell.text)[:2000])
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
