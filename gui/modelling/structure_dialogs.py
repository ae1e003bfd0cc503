"""Dialogs that add a node, an arc or a state, and that remove a state."""

from PySide6.QtWidgets import QWidget

from hdsb import HdsbError
from hdsb.case.completion import matching_nodes
from hdsb.editing import states, structure
from hdsb.editing.typed import read_number
from hdsb.network import Node, Role

from ..dialogs import form, line_edit
from ..fields import choice, prose
from ..rows import Row, Rows
from ..theme import Tone
from ..widgets import Text
from .document import Document, Edit
from .edit_dialog import EditDialog


def node_row(node: Node) -> Row:
    return Row(node.id, node.label, _MARKS[node.role], hint=node.role.value)


_MARKS = {Role.DIAGNOSIS: "■", Role.FINDING: "●", Role.RISK_FACTOR: "▲", Role.MECHANISM: "◇"}
LEGEND = "  ".join(f"{mark}\u00a0{role.replace(' ', '\u00a0')}" for role, mark in _MARKS.items())


class AddNodeDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self.name = line_edit("Name")
        self.role = choice(((role, role) for role in Role), Role.FINDING)
        self.states = prose("States", "\n".join(structure.YES_NO))
        self.states.setFixedHeight(6 * self.states.fontMetrics().height())
        nodes = document.network.nodes.values()
        self.cause = choice([("", "nothing yet"), *((node.id, node.label) for node in nodes)])
        fields = form(
            ("Name", self.name),
            ("Role", self.role),
            ("States, one a line", self.states),
            ("It depends on", self.cause),
        )
        note = Text("Its states start equally likely. Give it figures next.", Tone.GREY)
        super().__init__(parent, document, "Add a node", fields, note, confirm="Add")

    def edit(self) -> tuple[str, Edit]:
        name, role = self.name.text(), Role(self.role.currentData())
        names = [line for line in self.states.toPlainText().splitlines() if line.strip()]
        parents = list(filter(None, [self.cause.currentData()]))
        return f"add {name}", lambda net: structure.add_node(net, name, role, names, parents)


class AddArcDialog(EditDialog):
    """Offers only the nodes that would close no cycle."""

    def __init__(self, parent: QWidget, document: Document, *, upwards: bool) -> None:
        self._node, self._upwards = document.node, upwards
        possible = structure.possible_parents if upwards else structure.possible_children
        self._possible = possible(document.network, self._node.id)
        self.search, self.nodes = line_edit("Search", placeholder="Search…"), Rows("Nodes")
        label = self._node.label
        prompt = f"What does {label} depend on?" if upwards else f"What depends on {label}?"
        note = Text("The arc changes no probability until you edit the table.", Tone.GREY)
        parts = Text(prompt, most=200), self.search, self.nodes, note
        title = "Add a parent" if upwards else "Add a child"
        super().__init__(parent, document, title, *parts, confirm="Add the arc")
        self.resize(540, 460)
        self.nodes.follow(self.search)
        self.search.textChanged.connect(self._list)
        self.nodes.entered_row.connect(self.submit)
        self._list()

    def edit(self) -> tuple[str, Edit]:
        if (chosen := self.nodes.current) is None:
            raise HdsbError("Choose a node from the list.")
        other = self.document.network.nodes[str(chosen.key)]
        above, below = (other, self._node) if self._upwards else (self._node, other)
        title = f"add the arc {above.label} → {below.label}"
        return title, lambda network: structure.add_arc(network, above.id, below.id)

    def _list(self) -> None:
        nodes, text = self._possible, self.search.text()
        if text.strip():
            offered = {node.id for node in nodes}
            nodes = [n for n in matching_nodes(self.document.network, text) if n.id in offered]
        self.nodes.fill([*map(node_row, nodes)], "No such node could be joined without a cycle.")
        self.nodes.select(nodes[0].id if nodes else None)


class AddStateDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        node = self._node = document.node
        self.name, self.start = line_edit("Name"), line_edit("Its range starts at")
        options = [(state, node.state_label(state)) for state in node.states]
        split = [("", "the state whose range it splits")] if node.measure else []
        self.like = choice([*split, *options], "" if split else node.normal or "")
        self.start.setPlaceholderText(node.measure.wanted if node.measure else "")
        applies = {self.start: node.measure, self.like: document.network.children[node.id]}
        fields = form(
            ("Name", self.name),
            ("Its range starts at", self.start),
            ("On the children it acts like", self.like),
            hidden=[field for field, wanted in applies.items() if not wanted],
        )
        note = Text(f"A new state of {node.label} starts with probability 0.", Tone.GREY, most=300)
        super().__init__(parent, document, "Add a state", fields, note, confirm="Add")

    def edit(self) -> tuple[str, Edit]:
        node, name, like = self._node, self.name.text(), self.like.currentData() or None
        start = read_number(self.start.text(), "The start") if node.measure else None
        title = f"add the state {name} to {node.label}"
        return title, lambda network: states.add_state(network, node.id, name, like, start)


class RemoveStateDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document, state: str) -> None:
        node, self._node, self._state = document.node, document.node, state
        self.heir = choice((each, node.state_label(each)) for each in states.heirs(node, state))
        rows = " The children's tables lose its rows." * bool(document.network.children[node.id])
        note = Text(f"Remove {node.describe(state)}?{rows}", most=300)
        fields = form(("Its probability goes to", self.heir))
        super().__init__(parent, document, "Remove a state", note, fields, confirm="Remove")

    def edit(self) -> tuple[str, Edit]:
        node, state, heir = self._node, self._state, self.heir.currentData()
        title = f"remove {node.describe(state)}"
        return title, lambda network: states.remove_state(network, node.id, state, heir)
