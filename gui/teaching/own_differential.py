"""The learner's own differential, and the dialog in which they commit to a diagnosis."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from hdsb import Case, HdsbError
from hdsb.case.completion import MOST, Completion
from hdsb.reasoning.model import Key
from hdsb.reasoning.wording import listing
from hdsb.teaching.attempt import commit, consider, play_of
from hdsb.teaching.typed import matching_diagnoses, read_diagnosis

from ..commands import Commands
from ..desk import Desk
from ..dialogs import Dialog, form
from ..entry import Entry
from ..lists import on_delete
from ..rows import Row, Rows
from ..theme import Tone
from ..widgets import Text, button, column, row
from .fields import diagnosis_box, percent_box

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
            Row(
                b.key, case.network.diagnoses[b.key].label, "", f"{b.percent}%", bar=b.percent / 100
            )
            for b in play_of(case.log).differential
        ]
        note = "Keep your own list as you go. The debrief sets it beside the network's."
        self.rows.fill(rows, note)
        self._enable()

    def add(self, key: Key) -> None:
        self._commands.do(lambda case: consider(case, {key: _FIRST_PERCENT} | _percents(case)))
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
            percents = _percents(self._commands.case) | {key: percent or 0}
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
        super().__init__(parent, "Add to my differential", self.rows, confirm="Add")
        self.resize(460, 560)
        self.rows.entered_row.connect(self.submit)

    def submit(self) -> None:
        if (current := self.rows.current) and isinstance(current.key, tuple):
            self.accept()
            self._add(current.key)


class CommitDialog(Dialog):
    def __init__(
        self, parent: QWidget, desk: Desk, case: Case, done: Callable[[], object], key: Key | None
    ) -> None:
        self._desk, self._case, self._done = desk, case, done
        percents = _percents(case)
        key = key or next(iter(percents), None)
        label = case.network.diagnoses[key].label if key else ""
        self.diagnosis = diagnosis_box(case.network, label, "Choose…")
        self.confidence = percent_box("Confidence", percents.get(key, 50) if key else 50)
        note = "This ends the attempt, and cannot be undone."
        if pending := [order.label for order in case.state.pending]:
            note += f" You will not see: {listing(pending, 4)}."
        fields = form(("Diagnosis", self.diagnosis), ("Confidence", self.confidence))
        parts = fields, Text(note, Tone.ORANGE if pending else Tone.GREY)
        super().__init__(parent, "Commit to a diagnosis", *parts, confirm="Commit")

    def submit(self) -> None:
        label = self.diagnosis.currentData()
        self.confidence.interpretText()

        def record(case: Case) -> None:
            key = next(key for key, each in case.network.diagnoses.items() if each.label == label)
            commit(case, key, self.confidence.value())

        def committed() -> None:
            self.accept()
            self._done()

        if label:
            self._desk.act(self._case, record, committed, self.refuse)
        else:
            self.refuse("Choose a diagnosis.")


def _percents(case: Case) -> dict[Key, int]:
    return {belief.key: belief.percent for belief in play_of(case.log).differential}
