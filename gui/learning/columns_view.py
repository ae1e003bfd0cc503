"""A table's columns, each with a tick for whether it is learned from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import (
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from hdsb.learning.cases import Cases
from hdsb.learning.columns import Numbers
from hdsb.learning.refit import LocalCases
from hdsb.reasoning.wording import printable

from ..rows import Index
from ..theme import Tone, outlined
from ..widgets import tip

_WIDEST = 260


@dataclass(frozen=True)
class Line:
    heading: str
    holds: str
    known: str
    remark: str
    used: bool
    usable: bool
    is_numbers: bool = False


def offered_lines(cases: Cases) -> list[Line]:
    """Columns that are left out come first, and then those with a remark."""
    lines = [
        Line(
            offer.column.heading,
            offer.kind,
            _share(int(offer.column.known.sum()), len(offer.column.known)),
            " ".join(filter(None, (offer.warning, *offer.column.notes))),
            offer.used,
            offer.usable,
            isinstance(offer.column, Numbers),
        )
        for offer in cases.offers
    ]
    return sorted(lines, key=lambda line: (line.used, not line.remark, not line.usable))


def matched_lines(cases: LocalCases) -> list[Line]:
    """Those that match a node come first, since a ward's table has many that do not."""
    nodes, lines = {match.place: match.node for match in cases.matches}, []
    for place, heading in enumerate(cases.sheet.header):
        remark = cases.warnings.get(place, "")
        if node := nodes.get(place):
            known = _share(int((cases.known(node) >= 0).sum()), len(cases.rows))
            lines.append(Line(heading, f"{node.label} ({node.role})", known, remark, True, True))
        else:
            lines.append(Line(heading, "", "", remark, False, False))
    return sorted(lines, key=lambda line: (not line.used, not line.remark))


def _share(known: int, rows: int) -> str:
    return f"{known:,} of {rows:,}"


class ColumnsView(QTreeWidget):
    """Space ticks or unticks the current column."""

    ticked = Signal(str, bool)

    def __init__(self) -> None:
        super().__init__()
        self.lines: Sequence[Line] = ()
        self.setAccessibleName("Columns to learn from")
        self.setHeaderLabels(["Column", "Holds", "Known", "Remark"])
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.setAllColumnsShowFocus(True)
        self.setItemDelegate(_Ticks(self))
        self.itemChanged.connect(self._changed)

    @property
    def current(self) -> Line | None:
        at = self.currentIndex().row()
        return self.lines[at] if 0 <= at < len(self.lines) else None

    def fill(self, lines: Sequence[Line], ticks: Mapping[str, bool]) -> None:
        """`ticks` holds what the user has changed."""
        was = self.current
        self.lines = ()
        self.clear()
        self.addTopLevelItems([_item(line, ticks.get(line.heading, line.used)) for line in lines])
        self.lines = lines
        for column in range(3):
            self.resizeColumnToContents(column)
            self.setColumnWidth(column, min(self.columnWidth(column) + 14, _WIDEST))
        same = (i for i, line in enumerate(lines) if was and line.heading == was.heading)
        if item := self.topLevelItem(next(same, 0)):
            self.setCurrentItem(item)

    def _changed(self, item: QTreeWidgetItem) -> None:
        heading = self.lines[self.indexOfTopLevelItem(item)].heading
        self.ticked.emit(heading, item.checkState(0) is Qt.CheckState.Checked)


class _Ticks(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.palette = outlined(option.palette)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        # Without this, the tick boxes touch.
        return super().sizeHint(option, index) + QSize(0, 5)


def _item(line: Line, ticked: bool) -> QTreeWidgetItem:
    texts = [printable(text)[:400] for text in (line.heading, line.holds, line.known, line.remark)]
    item = QTreeWidgetItem(texts)
    states = Qt.CheckState
    item.setCheckState(0, states.Checked if ticked and line.usable else states.Unchecked)
    if not line.usable:
        item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)
        item.setForeground(0, Tone.GREY.ink)
    item.setForeground(3, (Tone.ORANGE if line.usable and not line.used else Tone.GREY).ink)
    for column, text in enumerate(texts):
        item.setToolTip(column, tip(text))
    return item
