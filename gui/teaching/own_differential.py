"""The learner's own differential, which they keep as they go."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from hdsb import Case, HdsbError
from hdsb.case.completion import MOST, Completion
from hdsb.reasoning.model import Key
from hdsb.teaching.attempt import consider, percents_of
from hdsb.teaching.typed import matching_diagnoses, read_diagnosis

from ..commands import Commands
from ..dialogs import Dialog
from ..entry import Entry
from ..rows import Row, Rows, on_delete
from ..widgets import Text, button, column, row
from .fields import percent_box

_FIRST_PERCENT = 20


class OwnDifferential(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self.entry = Entry("Add a diagnosis", "Type a diagnosis…", self._suggest)
        self.rows = Rows("My differential")
        self.percent = percent_box("How likely it is", _FIRST_PERCENT)
        self.remove = button("Remove", lambda: self._set(None))
        self.all = button("List…", lambda: AddDialog(self, commands.case, self.add).open())
        column(
            Text("My differential (F3)", bold=True),
            row(self.entry, self.all),
            self.rows,
            row(Text("How likely", wrap=False), self.percent, self.remove),
            parent=self,
        )
        self.entry.submitted.connect(self._typed)
        self.rows.picked.connect(self._enable)
        self.rows.entered_row.connect(self._edit)
        self.percent.valueChanged.connect(self._set)
        if line := self.percent.lineEdit():
            line.returnPressed.connect(self.entry.setFocus)
        on_delete(self.rows, lambda: self._set(None))

    def refresh(self) -> None:
        case = self._commands.case
        rows = [
            Row(key, case.network.diagnoses[key].label, "", f"{percent}%", bar=percent / 100)
            for key, percent in percents_of(case.log).items()
        ]
        note = "Keep your own list as you go. The debrief sets it beside the network's."
        self.rows.fill(rows, note)
        self._enable()

    def add(self, key: Key) -> None:
        self._commands.do(
            lambda case: consider(case, {key: _FIRST_PERCENT} | percents_of(case.log))
        )
        self.entry.replace_text("")
        self.rows.select(key)
        self._edit()

    def _suggest(self, text: str) -> list[Completion]:
        found = matching_diagnoses(self._commands.case.network, text)
        return [Completion(diagnosis.label, "", True) for diagnosis in found[:MOST]]

    def _typed(self, text: str) -> None:
        network, desk = self._commands.case.network, self._commands.desk

        def refused(error: HdsbError) -> None:
            self.entry.selectAll()
            desk.informed.emit(str(error))

        desk.attempt(lambda: self.add(read_diagnosis(network, text).key), refused)

    def _edit(self) -> None:
        self._enable()
        self.percent.setFocus()
        self.percent.selectAll()

    def _set(self, percent: int | None) -> None:
        current = self.rows.current
        if current and isinstance(key := current.key, tuple):
            percents = percents_of(self._commands.case.log) | {key: percent or 0}
            self._commands.do(lambda case: consider(case, {k: p for k, p in percents.items() if p}))

    def _enable(self) -> None:
        current = self.rows.current
        for each in (self.percent, self.remove):
            each.setEnabled(current is not None)
        if current and current.bar and round(100 * current.bar) != self.percent.value():
            self.percent.blockSignals(True)
            self.percent.setValue(round(100 * current.bar))
            self.percent.blockSignals(False)


class AddDialog(Dialog):
    def __init__(self, parent: QWidget, case: Case, add: Callable[[Key], object]) -> None:
        self._add = add
        self.rows = Rows("Diagnoses")
        self.rows.fill([Row(d.key, d.label) for d in matching_diagnoses(case.network, None)])
        self.rows.select(self.rows.rows[0].key)
        super().__init__(parent, "Add to my differential", self.rows, confirm="Add")
        self.resize(460, 560)
        self.rows.entered_row.connect(self.submit)

    def submit(self) -> None:
        if (current := self.rows.current) and isinstance(current.key, tuple):
            self.accept()
            self._add(current.key)
