"""All that a learner can ask, examine or order, in an order that owes nothing to the case."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from hdsb import Case, Priority
from hdsb.network import Stage
from hdsb.reasoning.wording import listing
from hdsb.teaching.typed import every_step, matching_steps, step_label

from ..commands import Commands
from ..dialogs import line_edit
from ..fields import choice
from ..rows import Row, Rows
from ..theme import Tone
from ..widgets import Text, button, column, row

_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class StepsView(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self.search = line_edit("Find a step", placeholder="Type to find, then Enter…")
        self.stage = choice([("", "All"), *((stage, stage.title()) for stage in Stage)])
        self.stage.setMinimumContentsLength(9)
        self.stage.setAccessibleName("Which steps to list")
        self.rows = Rows("Steps")
        self.take = button("Ask", self._take)
        self.priority = choice((priority, priority.title()) for priority in reversed(Priority))
        self.priority.setMinimumContentsLength(7)
        self.priority.setAccessibleName("Priority")
        column(
            Text("Ask, examine or order (F2)", bold=True),
            row(self.search, self.stage),
            self.rows,
            row(self.take, self.priority),
            parent=self,
        )
        self.search.textChanged.connect(self._filter)
        self.stage.currentIndexChanged.connect(self._filter)
        self.search.returnPressed.connect(self._take)
        self.search.installEventFilter(self)
        self.rows.picked.connect(self._enable)
        self.rows.entered_row.connect(self._take)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The arrows move through the list while the search line keeps the focus."""
        pressed = event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and event.key() in _MOVES:
            return QApplication.sendEvent(self.rows, event)
        return False

    def refresh(self) -> None:
        case = self._commands.desk.current
        if case is None:
            return
        network, text, stage = case.network, self.search.text(), self.stage.currentData()
        steps = matching_steps(network, text) if text.strip() else every_step(network)
        listed = (nodes for nodes in steps if stage in ("", network.nodes[nodes[0]].stage))
        self.rows.fill([_row(case, nodes) for nodes in listed], "Nothing matches.")
        self._enable()

    def _filter(self) -> None:
        self.rows.select(None)
        self.refresh()
        # With nothing typed, a stray Enter must not spend anything.
        if self.rows.rows and self.search.text().strip():
            self.rows.select(self.rows.rows[0].key)
            self.rows.scrollToTop()
        self._enable()

    def _enable(self) -> None:
        case, current = self._commands.desk.current, self.rows.current
        node = case.network.nodes.find(str(current.key)) if case and current else None
        self.take.setEnabled(node is not None)
        self.take.setText(self._commands.order_verb(node.id) if node else "Ask")
        self.priority.setEnabled(node is not None and node.stage is Stage.TEST)

    def _take(self) -> None:
        if current := self.rows.current:
            chosen = self.priority.currentData() if self.priority.isEnabled() else Priority.ROUTINE
            self._commands.order(str(current.key), Priority(chosen))
            self.search.clear()


def _row(case: Case, nodes: tuple[str, ...]) -> Row:
    state, members = case.state, [case.network.nodes[name] for name in nodes]
    node = members[0]
    awaited = any(order.nodes == nodes for order in state.pending)
    known = [state.findings[name] for name in nodes if name in state.findings]
    detail = listing(member.label for member in members) if members[1:] else node.question
    if len(known) == len(nodes):
        detail = "; ".join(f"{f.node.label}: {f.text}" if known[1:] else f.text for f in known)
    return Row(
        node.id,
        step_label(case.network, nodes),
        "…" if awaited else "✓" if len(known) == len(nodes) else "",
        aside=f"cost {state.terms.cost(node):g} · {state.terms.turnaround(node):g} min",
        detail=detail,
        tone=Tone.GREY if awaited or len(known) == len(nodes) else Tone.PLAIN,
        hint=node.harm,
    )
