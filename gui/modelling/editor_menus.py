"""The editor's menu bar, and with it every keyboard shortcut."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from hdsb import Kind

from ..widgets import action, literal
from .meaning_dialogs import AboutDialog

if TYPE_CHECKING:
    from .editor import Editor


class EditorMenus:
    def __init__(self, editor: Editor) -> None:
        self._editor, bar = editor, editor.menuBar()
        self._add_network(bar.addMenu("&Network"))
        self._add_edit(bar.addMenu("&Edit"))
        self.node = bar.addMenu("N&ode")
        self._add_node(self.node)
        self._add_view(bar.addMenu("&View"))

    def show_history(self) -> None:
        history = self._editor.document.history
        self.undo.setText(f"&Undo {literal(history.undoable[:60])}".strip())
        self.redo.setText(f"&Redo {literal(history.redoable[:60])}".strip())

    def _add_network(self, menu: QMenu) -> None:
        editor, networks = self._editor, self._editor.networks
        action(menu, "&Open a network…", partial(networks.browse, editor), "Ctrl+Shift+O")
        action(menu, "&Save", editor.save, "Ctrl+S")
        action(menu, "Save &as…", editor.save_as, "Ctrl+Shift+S")
        action(menu, "E&xport for another program…", editor.export)
        menu.addSeparator()
        action(menu, "A&bout this network…", partial(editor.commands.open, AboutDialog), "Ctrl+I")
        action(menu, "&Refit to local cases…", editor.refit)
        menu.addSeparator()
        patient, simulation = (
            partial(editor.start_case, k) for k in (Kind.PATIENT, Kind.SIMULATION)
        )
        action(menu, "Start a &patient case…", patient, "Ctrl+N")
        action(menu, "Start a si&mulation…", simulation, "Ctrl+Shift+N")
        menu.addSeparator()
        action(menu, "&Close the editor", editor.close, "Ctrl+W")

    def _add_edit(self, menu: QMenu) -> None:
        document, table = self._editor.document, self._editor.nodes.pane.table
        # These stay enabled: an edit that is still under way can be undone as soon as it is done.
        self.undo = action(menu, "", document.undo, "Ctrl+Z")
        self.redo = action(menu, "", document.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        menu.addSeparator()
        action(menu, "&Copy the table", self._in_sight(table.copy), "Ctrl+Shift+C")
        action(menu, "&Paste into the table", self._in_sight(table.paste), "Ctrl+Shift+V")

    def _add_node(self, menu: QMenu) -> None:
        commands = self._editor.commands

        def add(text: str, chosen: Callable[[], object], *keys: str) -> None:
            action(menu, text, self._in_sight(chosen), *keys)

        add("Add a &node…", commands.add_node, "Ctrl+M")
        add("Add a &parent…", partial(commands.add_arc, upwards=True), "Ctrl+P")
        add("Add a &child…", partial(commands.add_arc, upwards=False), "Ctrl+Shift+P")
        add("Add a s&tate…", commands.add_state)
        menu.addSeparator()
        add("Names and &details…", commands.details, "Ctrl+D")
        add("&Unit and ranges…", commands.ranges, "Ctrl+U")
        add("&Sensitivity and specificity…", commands.accuracy, "Ctrl+E")
        add("Noisy-&OR strengths…", commands.strengths, "Ctrl+R")
        menu.addSeparator()
        add("&Remove the node", commands.remove_node)

    def _add_view(self, menu: QMenu) -> None:
        editor, nodes = self._editor, self._editor.nodes
        for at, (title, tab) in enumerate(editor.titled_tabs, 1):
            action(menu, f"&{title}", partial(editor.turn_to, tab), f"Ctrl+{at}")
        menu.addSeparator()
        action(menu, "&Find a node", partial(editor.turn_to, nodes, nodes.search), "Ctrl+F")
        action(
            menu, "Go to the st&ates", partial(editor.turn_to, nodes, nodes.pane.states), "Ctrl+L"
        )
        action(menu, "Go to the ta&ble", partial(editor.turn_to, nodes, nodes.pane.table), "Ctrl+T")
        action(menu, "Go to the gra&ph", partial(editor.turn_to, nodes, nodes.graph), "Ctrl+G")
        action(menu, "Zoom &in", partial(nodes.graph.zoom, 1.25), "Ctrl++", "Ctrl+=")
        action(menu, "Zoom o&ut", partial(nodes.graph.zoom, 1 / 1.25), "Ctrl+-")
        action(menu, "Fit the &graph", nodes.graph.fit, "Ctrl+0")

    def _in_sight(self, chosen: Callable[[], object]) -> Callable[[], None]:
        """What acts on the selected node first shows it."""
        editor = self._editor

        def act() -> None:
            if editor.settle():
                editor.tabs.setCurrentWidget(editor.nodes)
                chosen()

        return act
