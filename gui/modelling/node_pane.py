"""The selected node: its states, its arcs and its table."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from hdsb.editing.typed import show_number
from hdsb.network import Node

from ..rows import Row, Rows, on_delete
from ..theme import Tone
from ..widgets import STRETCH, Text, button, column, row
from .document import Document
from .node_commands import NodeCommands
from .structure_dialogs import node_row
from .table_view import TableView


class NodePane(QWidget):
    def __init__(self, document: Document, commands: NodeCommands) -> None:
        super().__init__()
        self._document, self._commands = document, commands
        self.heading = Text(bold=True, scale=1.25, most=90)
        self.summary, self.note = Text(tone=Tone.GREY, most=200), Text(tone=Tone.GREY, most=260)
        details = _small("Details…", "Names and details", commands.details)
        self.states, self.parents, self.below = Rows("States"), Rows("Parents"), Rows("Children")
        self.table = TableView(document)
        lists = row(
            self._state_list(),
            self._arc_list(self.parents, "parent", upwards=True),
            self._arc_list(self.below, "child", upwards=False),
        )
        lists.setSpacing(14)
        for at, share in enumerate((7, 5, 5)):
            lists.setStretch(at, share)
        tools = row(
            Text("Table", bold=True, wrap=False),
            STRETCH,
            _small("Sensitivity and specificity…", "", commands.accuracy),
            _small("Noisy-OR…", "Noisy-OR strengths", commands.strengths),
            _small("Copy", "Copy the table", self.table.copy),
            _small("Paste", "Paste into the table", self.table.paste),
        )
        top = row(column(self.heading, self.summary), details)
        top.setStretch(0, 1)
        column(top, lists, tools, self.table, self.note, parent=self).setStretch(3, 1)

    def present(self) -> None:
        network, node = self._document.network, self._document.node
        self.heading.put(node.label)
        self.summary.put(_summary(node))
        self.states.fill([_state_row(node, state) for state in node.states])
        for rows, names in ((self.parents, node.parents), (self.below, network.children[node.id])):
            rows.fill([node_row(network.nodes[name]) for name in names], "None")
        for rows in (self.states, self.parents, self.below):
            if rows.rows and not rows.current:
                rows.select(rows.rows[0].key)
        self.table.present()
        self.note.put(
            "This table is made from noisy-OR strengths. Typing in it replaces them."
            if node.noisy
            else "Type 0.3 or 30%. The other states make the sum up to 1."
        )

    def _state_list(self) -> QWidget:
        commands, rows = self._commands, self.states
        edit, remove = (_on(rows, act) for act in (commands.edit_state, commands.remove_state))
        rows.entered_row.connect(commands.edit_state)
        on_delete(rows, remove)
        return _titled(
            rows,
            _small("Add…", "Add a state", commands.add_state),
            _small("Edit…", "Edit the state", edit),
            _small("Remove…", "Remove the state", remove),
            _small("↑", "Move the state up", _on(rows, partial(commands.move_state, step=-1))),
            _small("↓", "Move the state down", _on(rows, partial(commands.move_state, step=1))),
        )

    def _arc_list(self, rows: Rows, what: str, *, upwards: bool) -> QWidget:
        def remove_arc(other: str) -> None:
            own = self._document.node.id
            self._commands.remove_arc(*((other, own) if upwards else (own, other)))

        rows.entered_row.connect(self._document.select)
        on_delete(rows, _on(rows, remove_arc))
        return _titled(
            rows,
            _small("Add…", f"Add a {what}", partial(self._commands.add_arc, upwards=upwards)),
            _small("Remove", f"Remove the arc of this {what}", _on(rows, remove_arc)),
        )


def _on(rows: Rows, act: Callable[[str], object]) -> Callable[[], object]:
    return lambda: rows.current and act(str(rows.current.key))


def _small(text: str, name: str, pressed: Callable[[], object]) -> QPushButton:
    made = button(text, pressed, name)
    made.setAccessibleName(name or text)
    made.setFixedWidth(made.fontMetrics().horizontalAdvance(text) + 16)
    return made


def _titled(rows: Rows, *buttons: QPushButton) -> QWidget:
    rows.setFixedHeight(5 * (rows.fontMetrics().height() + 8) + 2)
    # The list's own hint would make all three as wide as the widest.
    rows.setSizePolicy(rows.sizePolicy().Policy.Ignored, rows.sizePolicy().Policy.Fixed)
    whole = QWidget()
    heading = Text(rows.accessibleName(), bold=True, wrap=False)
    column(heading, rows, row(*buttons, STRETCH), parent=whole)
    return whole


def _summary(node: Node) -> str:
    facts = [node.role.capitalize()]
    if node.stage:
        facts += [node.stage, f"cost {show_number(node.cost)}"]
    return " · ".join(filter(None, (*facts, node.comment)))


def _state_row(node: Node, state: str) -> Row:
    cant_miss = any(each.cant_miss and each.state == state for each in node.named_diagnoses)
    facts = "can't miss" * cant_miss, node.measure.show_range(state) if node.measure else ""
    return Row(
        state,
        node.state_label(state),
        "⚠" * cant_miss,
        aside="normal" * (state == node.normal),
        hint=", ".join(filter(None, facts)),
    )
