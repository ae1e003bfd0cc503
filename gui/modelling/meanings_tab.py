"""One table of every node's label, role, normal state, stage and cost."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QModelIndex, Signal

from hdsb import Network
from hdsb.editing.meaning import set_meaning, set_naming
from hdsb.editing.typed import read_number, read_probability, show_figure, show_number
from hdsb.network import Node, Role, Stage
from hdsb.network.network import NOTED_ON_OPENING

from ..theme import Tone
from ..widgets import Panel, Text, button, column, row
from .cells_model import Cell
from .cells_view import WIDEST_FIGURE, CellsView
from .document import Document
from .tab import Tab

_NODE, _ROLE, _NORMAL, _STAGE, _COST, _MINUTES, _THRESHOLD, _STATES = range(8)
_NO_NORMAL, _NO_STAGE = "(none is normal)", "(never asked)"
_ROLES = [(role.value, role.value) for role in Role]
_STAGES = [*((stage.value, stage.value) for stage in Stage), ("", _NO_STAGE)]
_HINT = (
    "Only a node with a stage is suggested. Where no state is normal, every state is abnormal. "
    "To change several nodes together, select their cells with Shift, then type or press Enter."
)


class MeaningsTab(Tab):
    confirmed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._nodes: list[Node] = []
        self.table = CellsView("Roles, normal states, stages and costs", self._enter)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.request, self._notes = Panel(Tone.BLUE), Text(most=700)
        self.confirm = button("These are right", self._confirm)
        heading = Text("Check what HDSB takes each node to be", Tone.BLUE, bold=True)
        words = column(heading, self._notes)
        row(words, self.confirm, parent=self.request, margin=8).setStretch(0, 1)
        self.request.hide()
        hint = Text(_HINT, Tone.GREY)
        column(self.request, self.table, hint, parent=self, margin=6).setStretch(1, 1)
        self.start = self.table
        self.table.refused.connect(document.report)
        self.table.selectionModel().currentRowChanged.connect(self._moved)
        document.moved.connect(self._follow)

    def ask_to_confirm(self) -> None:
        about = self.document.network.about
        _, noted, notes = about.checks.partition(NOTED_ON_OPENING)
        self._notes.put(f"{noted}{notes}\n{about.source} {about.costs}".strip())
        self.request.show()

    def present(self) -> None:
        nodes = self._nodes = list(self.document.network.nodes.values())
        normals = [f"▾ {node.state_label(node.normal)}" for node in nodes if node.normal]
        columns: list[tuple[str, Sequence[str]]] = [
            ("Label", [node.label for node in nodes] + ["m" * 12]),
            ("Role", ["▾ risk factor  "]),
            ("Normal state", [f"▾ {_NO_NORMAL}", *normals]),
            ("Stage", [f"▾ {_NO_STAGE}"]),
            ("Cost", [WIDEST_FIGURE]),
            ("Minutes", [WIDEST_FIGURE]),
            ("Can't miss: excluded under", ()),
            ("States", ()),
        ]
        at = self.table.currentIndex().column()
        layout = tuple(node.id for node in nodes)
        new = self.table.fill(columns, len(nodes), lambda r, c: _cell(nodes[r], c), layout)
        if new:
            self.table.go_to(nodes.index(self.document.node), at if at >= 0 else _ROLE)
        self._follow()

    def _follow(self) -> None:
        current = self.table.currentIndex()
        if self.document.node not in self._nodes:
            return
        if (line := self._nodes.index(self.document.node)) != current.row():
            self.table.go_to(line, current.column())

    def _moved(self, index: QModelIndex) -> None:
        if index.isValid() and self.isVisible():
            self.document.select(self._nodes[index.row()].id)

    def _confirm(self) -> None:
        self.confirmed.emit()
        self.request.hide()

    def _enter(self, line: int, column: int, text: str) -> None:
        lines = () if column == _NODE else self.table.chosen_rows()
        offered = (self._nodes[i] for i in (lines if line in lines else [line]))
        nodes = [n for n in offered if (c := _cell(n, column)).choices or c.typed is not None]
        whose = nodes[0].label if len(nodes) == 1 else f"{len(nodes)} nodes"
        what = "threshold" if column == _THRESHOLD else self.table.columns[column].lower()
        self.document.edit(f"set the {what} of {whose}", _edit(nodes, column, text.strip()))


def _cell(node: Node, column: int) -> Cell:
    if column == _NODE:
        return Cell(node.label, node.label)
    if column == _STATES:
        return Cell(", ".join(map(node.state_label, node.states[:40])), tone=Tone.GREY)
    if column == _ROLE:
        return Cell(node.role.value, choices=_ROLES)
    if column == _NORMAL:
        choices = [*((state, node.state_label(state)) for state in node.states), ("", _NO_NORMAL)]
        if node.normal is not None:
            return Cell(node.state_label(node.normal), choices=choices)
        matters = node.role is not Role.RISK_FACTOR
        return Cell(_NO_NORMAL, choices=choices, tone=Tone.ORANGE if matters else Tone.GREY)
    if column == _STAGE:
        tone = Tone.PLAIN if node.stage else Tone.GREY
        return Cell(node.stage or _NO_STAGE, choices=_STAGES, tone=tone)
    if column == _THRESHOLD:
        if len(node.named_diagnoses) != 1:
            return Cell(
                "by state, in the Nodes tab" if node.named_diagnoses else "", tone=Tone.GREY
            )
        text = show_number(node.named_diagnoses[0].excluded_below)
        return Cell(text, text)
    number = node.cost if column == _COST else node.turnaround
    return Cell(show_figure(number), show_number(number)) if node.observable else Cell("")


def _edit(nodes: Sequence[Node], column: int, text: str) -> Callable[[Network], Network]:
    if column == _THRESHOLD:
        threshold = read_probability(text, "A threshold") if text else None

        def mark(network: Network) -> Network:
            for diagnosis in (node.named_diagnoses[0] for node in nodes):
                network = set_naming(network, *diagnosis.key, excluded_below=threshold)
            return network

        return mark
    fields: dict[str, Any]
    if column == _NODE:
        fields = {"label": text}
    elif column == _COST:
        fields = {"cost": read_number(text, "Cost")}
    elif column == _MINUTES:
        fields = {"turnaround": read_number(text, "Minutes")}
    elif column == _ROLE:
        fields = {"role": Role(text)}
    elif column == _STAGE:
        fields = {"stage": Stage(text) if text else None}
    else:
        fields = {"normal": text or None}
    return lambda network: set_meaning(network, [node.id for node in nodes], **fields)
