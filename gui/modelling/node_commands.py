"""What the user can do to the selected node."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from hdsb import Network
from hdsb.editing import structure
from hdsb.editing.rules import Line, misfit, rule_form, rule_from
from hdsb.editing.states import reorder_states

from .document import Document
from .edit_dialog import EditDialog
from .figure_dialogs import AccuracyDialog, RuleDialog
from .meaning_dialogs import NodeDialog, RangesDialog, StateDialog
from .structure_dialogs import AddArcDialog, AddNodeDialog, AddStateDialog, RemoveStateDialog


class NodeCommands:
    def __init__(self, window: QWidget, document: Document, settle: Callable[[], bool]) -> None:
        self._window, self._document, self._settle = window, document, settle

    def open(self, make: Callable[[QWidget, Document], EditDialog]) -> None:
        """A dialog waits for any edit that is under way, so that it shows what will be edited."""
        document = self._document
        if self._settle():
            document.when_idle(lambda: make(self._window, document).open())

    def add_node(self) -> None:
        self.open(AddNodeDialog)

    def details(self) -> None:
        self.open(NodeDialog)

    def ranges(self) -> None:
        self.open(RangesDialog)

    def add_state(self) -> None:
        self.open(AddStateDialog)

    def edit_state(self, state: str) -> None:
        self.open(lambda window, document: StateDialog(window, document, state))

    def remove_state(self, state: str) -> None:
        node = self._document.node
        if len(node.states) > 2:
            self.open(lambda window, document: RemoveStateDialog(window, document, state))
        else:
            self._document.report(f"{node.label} needs at least two states. Add another first.")

    def move_state(self, state: str, step: int) -> None:
        node = self._document.node

        def move(network: Network) -> Network:
            order = list(network.nodes[node.id].states)
            at = order.index(network.nodes[node.id].state(state))
            if not 0 <= at + step < len(order):
                return network
            order.insert(at + step, order.pop(at))
            return reorder_states(network, node.id, order)

        self._document.edit(f"move {node.describe(state)}", move)

    def add_arc(self, *, upwards: bool) -> None:
        self.open(lambda window, document: AddArcDialog(window, document, upwards=upwards))

    def remove_arc(self, parent: str, child: str) -> None:
        above, below = (self._document.network.nodes[name].label for name in (parent, child))
        note = f"Removed the arc {above} → {below}, and averaged the table over {above}."
        self._document.edit(
            f"remove the arc {above} → {below}",
            lambda network: (structure.remove_arc(network, parent, child), note),
        )

    def remove_node(self) -> None:
        node = self._document.node
        averaged = ", and averaged its children's tables over it"
        note = f"Removed {node.label}{averaged * bool(self._document.network.children[node.id])}."
        self._document.edit(
            f"remove {node.label}", lambda network: (structure.remove_node(network, node.id), note)
        )

    def accuracy(self) -> None:
        if self._has_causes():
            self.open(AccuracyDialog)

    def strengths(self) -> None:
        document, name = self._document, self._document.node.id

        def read(network: Network) -> tuple[Sequence[str], list[Line], float]:
            levels, lines = rule_form(network, name)
            return levels, lines, misfit(network, name, rule_from(levels, lines))

        def show(found: tuple[Sequence[str], list[Line], float]) -> None:
            if document.node.id == name and not document.busy:
                RuleDialog(self._window, document, *found).open()

        if (document.node.noisy or self._has_causes()) and self._settle():
            document.ask(read, show)

    def _has_causes(self) -> bool:
        node = self._document.node
        if not node.parents:
            self._document.report(f"{node.label} depends on nothing. Add a parent first.")
        elif node.normal is None:
            self._document.report(f"Give {node.label} a normal state first, in Roles and costs.")
        return bool(node.parents) and node.normal is not None
