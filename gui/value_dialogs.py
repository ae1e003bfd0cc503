"""Dialogs through which values enter a case. Each is bound to its case, and says whose it is."""

from collections.abc import Sequence
from datetime import datetime

from PySide6.QtWidgets import QComboBox, QWidget

from hdsb import Case
from hdsb.case import Order
from hdsb.case import events as ev
from hdsb.case.times import read_time
from hdsb.case.typed import UNKNOWN, read_value
from hdsb.errors import BadValueError
from hdsb.exchange import fhir_import
from hdsb.network import Node

from .desk import Desk
from .dialogs import Dialog, form, line_edit
from .identity import Identity
from .rows import Row, Rows
from .theme import Tone
from .widgets import Text, button

_WIDEST = 760


class ValueDialog(Dialog):
    """Values for some nodes, with when they were taken and under what treatment."""

    def __init__(
        self,
        parent: QWidget,
        desk: Desk,
        case: Case,
        names: Sequence[str],
        order: Order | None = None,
    ) -> None:
        self._desk, self._case, self._order = desk, case, order
        nodes = [case.network.nodes[name] for name in names]
        self.values = {node.id: _value_box(node) for node in nodes}
        self.taken = line_edit("Taken at", placeholder="now, 14:05 or 2027-01-31 14:05")
        self.treatment = line_edit("Under treatment", placeholder="none, or such as oxygen")
        fields = form(
            *((node.label, self.values[node.id]) for node in nodes),
            ("Taken at", self.taken),
            ("Under treatment", self.treatment),
        )
        if len(nodes) > 1:
            rest = button("The rest are normal", self._fill_normal)
            fields.insertRow(len(nodes), "", rest)
        title = "Enter a result" if order else "Enter a value"
        super().__init__(parent, title, Identity(case.log), fields, confirm="Record")
        if len(nodes) > 1:
            self.setTabOrder(self.values[nodes[-1].id], rest)

    def submit(self) -> None:
        self._desk.act(self._case, self._record, self.accept, self.refuse)

    def _fill_normal(self) -> None:
        for name, box in self.values.items():
            node = self._case.network.nodes[name]
            if node.normal is not None and not box.currentText().strip():
                box.setCurrentIndex(node.states.index(node.normal))

    def _record(self, case: Case) -> None:
        taken_at = read_time(case.now, self.taken.text()) or self._sample_time(case)
        readings = tuple(
            read_value(
                case, case.network.nodes[name], box.currentText(), taken_at, self.treatment.text()
            )
            for name, box in self.values.items()
            if box.currentText().strip()
        )
        if not readings:
            raise BadValueError("Choose or type at least one value.")
        case.record(ev.Observed(readings, self._order.id if self._order else None))

    def _sample_time(self, case: Case) -> datetime | None:
        """Now, unless a value has come since the order: then only the user knows which is newer."""
        for name in self.values if self._order else ():
            finding = case.state.findings.get(name)
            if self._order and finding and finding.latest.taken_at > self._order.placed_at:
                raise BadValueError(
                    f"{finding.node.label} has been entered since this was ordered. "
                    "Say when this sample was taken."
                )
        return None


def _value_box(node: Node) -> QComboBox:
    box = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    # Left to complete by itself, the box would turn the age "4" into the state "40 to 49".
    box.setCompleter(None)  # type: ignore[arg-type]
    box.addItems([*map(node.state_label, node.states), UNKNOWN.title()])
    box.setCurrentIndex(-1)
    if edit := box.lineEdit():
        hint = node.choices.removeprefix("It takes ").rstrip(".")
        edit.setPlaceholderText(hint)
        # The hint ends with the units, which are what must not be cut off.
        box.setMinimumWidth(min(box.fontMetrics().horizontalAdvance(hint) + 50, _WIDEST))
    return box


class ImportDialog(Dialog):
    """What a FHIR file would add to the case, and what it would not."""

    def __init__(
        self, parent: QWidget, desk: Desk, case: Case, preview: fhir_import.Preview
    ) -> None:
        self._desk, self._case, self._preview = desk, case, preview
        about = (
            f"The file is about {preview.patient}."
            if preview.patient
            else "The file names no patient."
        )
        check = (
            "The record number matches."
            if preview.verified
            else (
                "No record number confirms that this is the same patient. Check before you import."
            )
        )
        self.lines = Rows("Results in the file", wrap=True)
        self.lines.fill(
            [Row(i, "Will be imported", "✓", detail=text) for i, text in enumerate(preview.matched)]
            + [
                Row(-1 - i, "Skipped", "✗", detail=t, tone=Tone.ORANGE)
                for i, t in enumerate(preview.skipped)
            ],
            "The file holds no results.",
        )
        who = Text(f"{about} {check}", Tone.PLAIN if preview.verified else Tone.RED, most=400)
        count = Text(
            f"{len(preview.matched)} to import, {len(preview.skipped)} skipped.", Tone.GREY
        )
        super().__init__(
            parent, "Import results", Identity(case.log), who, self.lines, count, confirm="Import"
        )
        self.confirm.setEnabled(bool(preview.readings))
        self.resize(700, 500)

    def submit(self) -> None:
        self._desk.act(
            self._case,
            lambda case: fhir_import.accept(case, self._preview),
            self.accept,
            self.refuse,
        )
