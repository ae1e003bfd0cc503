"""Dialogs for what a node, a state or the whole network is called and stands for."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QWidget

from hdsb import Network
from hdsb.editing import meaning
from hdsb.editing.states import rename_state
from hdsb.editing.structure import rename_node
from hdsb.editing.typed import read_measure, read_probability, show_number
from hdsb.network import Naming, Service
from hdsb.network.network import NOT_STATED

from ..dialogs import form, line_edit
from ..fields import choice, prose
from ..theme import Tone
from ..widgets import Text
from .document import Document, Edit
from .edit_dialog import EditDialog
from .typed_grid import TypedGrid

type Input = QLineEdit | QPlainTextEdit | QComboBox


class _Fields:
    """Inputs by the field that each sets. One that is left alone sets nothing."""

    def __init__(self, **inputs: tuple[str, Input]) -> None:
        self.inputs = {name: widget for name, (_, widget) in inputs.items()}
        self.layout = form(*inputs.values())
        self._first = self._texts()
        # The first has the keyboard, and is typed over like any that Tab reaches.
        if isinstance(top := next(iter(self.inputs.values())), QLineEdit):
            top.selectAll()

    def changed(self, **readers: Callable[[str], object]) -> dict[str, Any]:
        texts = {name: text for name, text in self._texts().items() if text != self._first[name]}
        return {name: readers.get(name, str)(text.strip()) for name, text in texts.items()}

    def _texts(self) -> Mapping[str, str]:
        return {name: _text_of(widget) for name, widget in self.inputs.items()}


def _text_of(widget: Input) -> str:
    if isinstance(widget, QComboBox):
        return str(widget.currentData())
    return widget.text() if isinstance(widget, QLineEdit) else widget.toPlainText()


def _line(text: str | None, placeholder: str = "") -> QLineEdit:
    edit = line_edit("", text or "", placeholder)
    edit.setCursorPosition(0)
    return edit


def _lines(text: str, height: int = 3) -> QPlainTextEdit:
    edit = prose("", "" if text == NOT_STATED else text)
    edit.setFixedHeight(height * edit.fontMetrics().lineSpacing() + 12)
    return edit


def _listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.splitlines())))


def _or_none(text: str) -> str | None:
    return text or None


class NodeDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        node, network = document.node, document.network
        self._node = node
        gates = [(n.id, n.label) for n in network.nodes.values() if n.observable and n is not node]
        asking: dict[str, tuple[str, Input]] = {
            "question": ("Question", _line(node.question)),
            "service": ("Service", choice(((each, each) for each in Service), node.service)),
            "panel": ("Panel", _line(node.panel, "nodes with the same panel are one order")),
            "gate": ("Ask first", choice([("", "nothing"), *gates], node.gate or "")),
            "harm": ("Harm", _line(node.harm, "a warning to give with the order")),
        }
        self.fields = _Fields(
            label=("Label", _line(node.label)),
            id=("Name in files", _line(node.id)),
            aliases=("Other names, one a line", _lines("\n".join(node.aliases), 2)),
            group=("Group", _line(node.group, "its group in a large graph")),
            **(asking if node.observable else {}),
            comment=("Comment", _lines(node.comment)),
        )
        self.complaint = QCheckBox("Offer it as a presenting complaint")
        self.complaint.setChecked(node.id in network.about.complaints)
        self.fields.layout.addRow("", self.complaint)
        super().__init__(parent, document, "Names and details", self.fields.layout)

    def edit(self) -> tuple[str, Edit]:
        name, offered = self._node.id, self.complaint.isChecked()
        fields = self.fields.changed(aliases=_listed, panel=_or_none, gate=_or_none)
        new_name = fields.pop("id", None)

        def edit(network: Network) -> Network:
            network = meaning.set_meaning(network, name, **fields)
            network = meaning.set_complaint(network, name, offered)
            return network if new_name is None else rename_node(network, name, new_name)

        return f"change the details of {self._node.label}", edit


class StateDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document, state: str) -> None:
        node, self._node, self._state = document.node, document.node, state
        inputs: dict[str, tuple[str, Input]] = {"name": ("Name", _line(node.state_label(state)))}
        if diagnosis := document.network.diagnoses.get((node.id, state)):
            naming = node.diagnoses.get(state, Naming())
            threshold = _line(show_number(naming.excluded_below), "such as 1%; blank if it is not")
            inputs |= {
                "label": ("Diagnosis", _line(naming.label, diagnosis.label)),
                "icd10": ("ICD-10 code", _line(naming.icd10)),
                "excluded_below": ("Can't miss: excluded under", threshold),
            }
        self.fields = _Fields(**inputs)
        super().__init__(parent, document, "Edit a state", self.fields.layout)

    def edit(self) -> tuple[str, Edit]:
        node, state = self._node, self._state
        naming = self.fields.changed(
            excluded_below=lambda text: read_probability(text, "A threshold") if text else None
        )
        name = naming.pop("name", None)

        def edit(network: Network) -> Network:
            network = meaning.set_naming(network, node.id, state, **naming) if naming else network
            return network if name is None else rename_state(network, node.id, state, name)

        return f"edit {node.describe(state)}", edit


class RangesDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        node = self._node = document.node
        self.unit = _line(node.measure.unit if node.measure else "", "such as mg/L")
        ranges: Mapping[str, Sequence[float]] = node.measure.ranges if node.measure else {}
        self.ranges = TypedGrid(
            "Ranges",
            ("State", "From", "Up to"),
            [*map(node.state_label, node.states)],
            [[*map(show_number, ranges.get(state, (None, None)))] for state in node.states],
        )
        note = Text(
            f"With ranges, {node.label} also takes a number. The ranges must meet, and their outer "
            "ends are the limits of what is plausible. Leave all blank for none.",
            Tone.GREY,
        )
        parts = form(("Unit", self.unit)), self.ranges, note
        super().__init__(parent, document, "Unit and ranges", *parts)

    def edit(self) -> tuple[str, Edit]:
        node = self._node
        ends = dict(zip(node.states, self.ranges.texts(), strict=True))
        measure = read_measure(node, self.unit.text(), ends)
        title = f"set the ranges of {node.label}"
        return title, lambda network: meaning.set_meaning(network, node.id, measure=measure)


class AboutDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        about = document.network.about
        self.fields = _Fields(
            title=("Title", _line(about.title, document.name)),
            scope=("Who it is for", _lines(about.scope)),
            caveat=("Caveat, beside the differential", _line(about.caveat)),
            not_covered=("Not covered, one a line", _lines("\n".join(about.not_covered))),
            source=("Where its numbers came from", _lines(about.source, 4)),
            checks=("How it was checked", _lines(about.checks, 4)),
            costs=("What a cost means", _lines(about.costs, 2)),
            comment=("Comment", _lines(about.comment, 2)),
        )
        note = Text("All but the comment is shown to clinicians and in every report.", Tone.GREY)
        super().__init__(parent, document, "About this network", self.fields.layout, note)
        self.widen(760)

    def edit(self) -> tuple[str, Edit]:
        fields = self.fields.changed(not_covered=_listed)
        return "describe the network", lambda network: meaning.set_about(network, **fields)
