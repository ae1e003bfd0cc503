"""The choices before learning: the sheet, the diagnosis, the columns and what to make."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from hdsb import HdsbError, Network
from hdsb.learning.cases import Choices, likely_target, read_cuts
from hdsb.learning.options import Structure
from hdsb.learning.refit import WEIGHT
from hdsb.reasoning.wording import printable
from hdsb.sheets.marks import Decimal
from hdsb.sheets.sheet import Sheet

from ..dialogs import Dialog, TextDialog, form
from ..fields import Number, choice
from ..theme import Tone
from ..widgets import STRETCH, Text, button, column, row
from .columns_view import ColumnsView, Line

_INTRODUCTION = (
    "Choose a table (CSV or Excel) with a row for each patient, a column for each finding, and a "
    "column for the diagnosis. Leave a cell blank where the finding is not known."
)
CHOOSE_TARGET = "Choose the column that holds the diagnosis."
_TICK_FINDINGS = (
    "Tick the columns to learn from. Use only what is known before the diagnosis is made."
)
_TICK_NODES = "Tick the columns to refit to. Headings that match a node: {:,} of {:,}."
_STRUCTURES = {
    Structure.BEST: "Whichever predicts better",
    Structure.NAIVE: "Independent findings (naive Bayes)",
    Structure.TREE: "Linked findings (tree-augmented)",
}
_MARKS = {"": "As the file shows", Decimal.POINT: "Point: 1.5", Decimal.COMMA: "Comma: 1,5"}


class SetupPage(QWidget):
    file_wanted = Signal()
    #: The file must be read again.
    source_changed = Signal()
    #: The columns must be looked at again.
    choices_changed = Signal()

    def __init__(self, network: Network | None, *, refitting: bool) -> None:
        super().__init__()
        self._ticks: dict[str, bool] = {}
        self._codes: set[str] = set()
        self._cuts: dict[str, list[float]] = {}
        self._normal: str | None = None
        self.file = Text(_INTRODUCTION, most=300)
        self.browse = button("Choose a &file…", self.file_wanted.emit)
        self.sheet, self.target, self.normal = choice(()), choice(()), choice(())
        self.decimal = choice(_MARKS.items())
        refit = [("refit", f"A refit of {network.title}")] if network else []
        self.goal = choice([("new", "A new network"), *refit], "refit" if refitting else "new")
        self.structure = choice(_STRUCTURES.items())
        self.weight = Number(WEIGHT)
        self.weight.setToolTip("The more cases, the nearer each table stays to its old figures")
        self.every_column = QCheckBox("&Keep findings that add little to the rest")
        self.columns = ColumnsView()
        self.remark, self.notes = Text(most=300), Text(tone=Tone.GREY, most=400)
        self.cut = button("Set its &ranges…", self._ask_cuts)
        self.codes = QCheckBox("Its numbers are c&odes")
        self._left = form(
            ("Sheet", self.sheet),
            ("Diagnosis column", self.target),
            ("Value for no disease", self.normal),
            ("Decimal mark", self.decimal),
        )
        self._right = form(
            ("Make", self.goal),
            ("Structure", self.structure),
            ("Cases that an old row counts as", self.weight),
        )
        self._right.addRow(self.every_column)
        self.body = QWidget()
        forms = row(self._left, self._right)
        forms.setSpacing(24)
        self._left.setSpacing(6)
        self._right.setSpacing(6)
        self.advice = Text(bold=True)
        current = row(self.remark, self.codes, self.cut)
        current.setStretch(0, 1)
        column(self.advice, self.columns, current, self.notes, parent=self.body)
        top = row(self.file, self.browse)
        top.setStretch(0, 1)
        whole = column(top, forms, self.body, STRETCH, parent=self)
        whole.setSpacing(10)
        whole.setStretch(2, 1)
        forms.setStretch(0, 1)
        forms.setStretch(1, 1)
        self._connect()
        self.start("")

    def _connect(self) -> None:
        self.sheet.currentIndexChanged.connect(self._sheet_changed)
        self.decimal.currentIndexChanged.connect(lambda: self.source_changed.emit())
        self.target.currentIndexChanged.connect(self._aim_changed)
        self.goal.currentIndexChanged.connect(self._aim_changed)
        self.normal.currentIndexChanged.connect(self._normal_changed)
        self.columns.ticked.connect(self._tick)
        self.columns.currentItemChanged.connect(self._show_current)
        self.codes.clicked.connect(self._set_codes)
        order = (self.browse, self.sheet, self.target, self.normal, self.decimal, self.goal)
        rest = (self.structure, self.weight, self.every_column, self.columns, self.codes, self.cut)
        for first, second in zip(order + rest, (order + rest)[1:], strict=False):
            self.setTabOrder(first, second)

    @property
    def refitting(self) -> bool:
        return bool(self.goal.currentData() == "refit")

    @property
    def left_out(self) -> list[str]:
        return [line.heading for line in self.columns.lines if not self._is_ticked(line)]

    def choices(self, *, with_ticks: bool) -> Choices:
        """Without the ticks, every column is judged as it would be by default."""
        return Choices(
            self.target.currentData() or "",
            leave_out=self.left_out if with_ticks else (),
            keep=[
                line.heading for line in self.columns.lines if with_ticks and self._is_ticked(line)
            ],
            categories=tuple(self._codes),
            cuts={
                heading: cuts for heading, cuts in self._cuts.items() if heading not in self._codes
            },
            normal=self._normal,
        )

    def start(self, name: str) -> None:
        """For a new file, or with no name for none."""
        self.file.put(printable(name) or _INTRODUCTION)
        _offer(self.sheet, (), "")
        self._forget()
        self._show_fields()

    def show_sheet(self, sheet: Sheet) -> None:
        size = f"{len(sheet.rows):,} rows and {len(sheet.header):,} columns"
        self.file.put(printable(f"{sheet.path.name}: {size}"))
        _offer(self.sheet, ((name, name) for name in sheet.names), sheet.name)
        headings = [("", "Choose…"), *((heading, heading) for heading in sheet.header)]
        _offer(self.target, headings, self.target.currentData() or likely_target(sheet) or "")
        self._show_fields()

    def show_columns(
        self,
        lines: Sequence[Line],
        notes: Sequence[str] = (),
        values: Sequence[str] = (),
        normal: str | None = None,
    ) -> None:
        none = ("", "None: each value is a diagnosis")
        _offer(self.normal, [none, *((value, value) for value in values)], normal or "")
        self.columns.fill(lines, self._ticks)
        self.notes.say(printable(" ".join(notes)))
        self._show_fields()
        self._show_current()

    def _is_ticked(self, line: Line) -> bool:
        return line.usable and self._ticks.get(line.heading, line.used)

    def _forget(self) -> None:
        self._ticks, self._codes, self._cuts, self._normal = {}, set(), {}, None
        _offer(self.target, (), "")
        self.show_columns(())

    def _show_fields(self) -> None:
        opened, new = self.file.text() != _INTRODUCTION, not self.refitting
        read = self.target.count() > 0
        for layout, field, shown in (
            (self._left, self.sheet, self.sheet.count() > 1),
            (self._left, self.target, read and new),
            (self._left, self.normal, read and new),
            (self._left, self.decimal, opened),
            (self._right, self.goal, read and self.goal.count() > 1),
            (self._right, self.structure, read and new),
            (self._right, self.every_column, read and new),
            (self._right, self.weight, read and not new),
        ):
            layout.setRowVisible(field, shown)
        aim = _TICK_FINDINGS if self.target.currentData() else CHOOSE_TARGET
        lines = self.columns.lines
        matched = _TICK_NODES.format(sum(line.usable for line in lines), len(lines))
        self.advice.put(aim if new else matched * bool(lines))
        self.body.setVisible(read)
        self.codes.setVisible(new)
        self.cut.setVisible(new)

    def _show_current(self) -> None:
        line = self.columns.current
        coded = bool(line and line.heading in self._codes)
        self.remark.put(printable(f"{line.heading}: {line.remark}") if line and line.remark else "")
        self.codes.setChecked(coded)
        self.codes.setEnabled(coded or bool(line and line.is_numbers))
        self.cut.setEnabled(bool(line and line.is_numbers))

    def _sheet_changed(self) -> None:
        self._forget()
        self.source_changed.emit()

    def _aim_changed(self) -> None:
        self._ticks, self._normal = {}, None
        self.show_columns(())
        self.choices_changed.emit()

    def _normal_changed(self) -> None:
        self._normal = self.normal.currentData()

    def _tick(self, heading: str, ticked: bool) -> None:
        self._ticks[heading] = ticked

    def _set_codes(self) -> None:
        if line := self.columns.current:
            self._codes ^= {line.heading}
            self.choices_changed.emit()

    def _ask_cuts(self) -> None:
        if (line := self.columns.current) is None:
            return

        def given(text: str, dialog: Dialog) -> None:
            try:
                self._cuts[line.heading] = read_cuts(line.heading, text) if text else []
            except HdsbError as error:
                dialog.refuse(error)
            else:
                dialog.accept()
                self.choices_changed.emit()

        prompt = "Cut it at these numbers, such as 10 50. Leave this empty to have them learned."
        heading = Text(printable(line.heading), bold=True, most=200)
        dialog = TextDialog(self, "Ranges", prompt, given, heading, confirm="Set")
        dialog.line.setText(" ".join(f"{cut:.15g}" for cut in self._cuts.get(line.heading, ())))
        dialog.open()


def _offer(box: QComboBox, options: Iterable[tuple[str, str]], chosen: str) -> None:
    with QSignalBlocker(box):
        box.clear()
        for value, text in options:
            box.addItem(printable(text)[:120], value)
        box.setCurrentIndex(max(0, box.findData(chosen)))
