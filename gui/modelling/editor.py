"""The editor: a window of its own, so that the patients' window stays in use beside it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from hdsb import Kind, Network
from hdsb.editing.tornado import Bar
from hdsb.reasoning.wording import printable

from ..dialogs import Dialog, choose_file
from ..drops import DropWindow
from ..theme import Tone, is_dark
from ..widgets import Text, button, column, fit_screen, named_tabs, row, tip
from ..work import file_name
from .document import OWN_ENDING, Document
from .editor_menus import EditorMenus
from .export_dialog import ExportDialog
from .meaning_dialogs import AboutDialog
from .meanings_tab import MeaningsTab
from .message_strip import MessageStrip
from .node_commands import NodeCommands
from .nodes_tab import NodesTab
from .sense_tab import SenseTab
from .tab import Tab
from .tornado_tab import TornadoTab

if TYPE_CHECKING:
    from .commands import NetworkCommands

type Then = Callable[[], object]


class Editor(DropWindow):
    """`saved` is false for a network that exists nowhere else, such as one just learned."""

    closed = Signal()

    def __init__(
        self, networks: NetworkCommands, network: Network, path: Path | None, *, saved: bool
    ) -> None:
        super().__init__()
        self._dark, self._discarded = is_dark(), False
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.networks = networks
        document = self.document = Document(network, path, self, saved)
        self.commands = NodeCommands(self, document, self.settle)
        self.nodes, self.meanings = NodesTab(document, self.commands), MeaningsTab(document)
        self.sense, self.tornado = SenseTab(document), TornadoTab(document)
        self.titled_tabs = (
            ("Nodes", self.nodes),
            ("Roles and costs", self.meanings),
            ("Sense check", self.sense),
            ("Tornado", self.tornado),
        )
        self.strip = MessageStrip()
        self._arrange()
        self.menus = EditorMenus(self)
        document.changed.connect(self._present)
        document.saved.connect(self._present)
        document.told.connect(self.strip.tell)
        document.moved.connect(self.strip.move_on)
        self.tabs.currentChanged.connect(self.strip.move_on)
        self.nodes.graph.menu_requested.connect(self._node_menu)
        self.nodes.nodes.menu_requested.connect(self._node_menu)
        self.meanings.confirmed.connect(partial(self.turn_to, self.sense))
        self.sense.node_wanted.connect(self._show_table)
        self.tornado.figure_wanted.connect(self._show_figure)
        self.dropped.connect(lambda paths: self._with_network(partial(networks.take, self, paths)))
        self._present()
        self.nodes.start.setFocus()

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def confirm_import(self) -> None:
        self.meanings.ask_to_confirm()
        self.turn_to(self.meanings)

    def turn_to(self, tab: Tab, focus: QWidget | None = None) -> None:
        if self.settle():
            self.tabs.setCurrentWidget(tab)
            (focus or tab.start).setFocus()

    def settle(self) -> bool:
        """Enter a cell that is being typed in. Returns False if its text is refused."""
        return self.nodes.pane.table.settle() and self.meanings.table.settle()

    def save(self, then: Then = lambda: None) -> None:
        if self.document.path is None:
            self.save_as(then)
        elif self.settle():
            self.document.save(self.document.path, then)

    def save_as(self, then: Then = lambda: None) -> None:
        document, pattern = self.document, f"HDSB networks (*{OWN_ENDING})"
        name = str(document.path.with_suffix("")) if document.path else file_name(document.name)
        if self.settle():
            save = partial(document.save, done=then)
            choose_file(self, "Save the network", pattern, save, OWN_ENDING[1:], name)

    def export(self) -> None:
        def show(network: Network) -> None:
            dialog = ExportDialog(self, self.networks.worker, network)
            dialog.written.connect(lambda text: self.strip.tell(text, Tone.GREEN))
            dialog.open()

        self._with_network(show)

    def refit(self) -> None:
        self._with_network(lambda network: self.networks.learn(self, None, network, refit=True))

    def start_case(self, kind: Kind) -> None:
        self._with_network(partial(self.networks.start_case, self, kind))

    def may_close(self, then: Then = lambda: None) -> bool:
        """Whether nothing would be lost. If not, it may ask, close itself and call `then`."""

        def leave() -> None:
            if self.may_close(then):
                self.close()
                then()

        if self._discarded:
            return True
        if any(dialog.isVisible() for dialog in self.findChildren(QDialog)) or not self.settle():
            self.come_forward()
        elif self.document.busy:
            self.document.when_idle(leave)
        elif self.document.unsaved:
            self._ask_to_save(leave)
        else:
            return True
        return False

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.may_close():
            self.document.stop()
            self.closed.emit()
        else:
            event.ignore()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._dark != is_dark():
            self._dark = is_dark()
            QTimer.singleShot(0, self, self.document.changed.emit)

    def _arrange(self) -> None:
        self.heading = Text(bold=True, scale=1.15, wrap=False, most=48)
        self.counts = Text(tone=Tone.GREY, most=70)
        self.undo, self.redo = (
            button("Undo", self.document.undo),
            button("Redo", self.document.redo),
        )
        header = row(
            self.heading,
            self.counts,
            self.undo,
            self.redo,
            button("About…", partial(self.commands.open, AboutDialog), "Its scope and sources"),
            button("Save", self.save),
            button("Start a simulation…", partial(self.start_case, Kind.SIMULATION)),
            button("Start a patient case…", partial(self.start_case, Kind.PATIENT)),
        )
        header.setStretch(1, 1)
        self.counts.setContentsMargins(8, 0, 0, 0)
        self.tabs = named_tabs("Views of the network")
        for title, tab in self.titled_tabs:
            self.tabs.addTab(tab, title)
        body = QWidget()
        column(header, self.tabs, self.strip, parent=body, margin=6).setStretch(1, 1)
        self.setCentralWidget(body)
        if not fit_screen(self, 1366, 768):
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _present(self) -> None:
        document, network = self.document, self.document.network
        self.heading.put(printable(network.about.title or document.name))
        arcs = sum(len(node.parents) for node in network.nodes.values())
        counts = (len(network.nodes), "node"), (arcs, "arc")
        facts = [f"{count:,} {noun}{'s' * (count != 1)}" for count, noun in counts]
        self.counts.put(" · ".join(facts + ["not saved"] * document.unsaved))
        name = printable(document.path.name if document.path else document.name)
        self.setWindowTitle(f"{name.replace('[*]', '')}[*] – HDSB editor")
        self.setWindowModified(document.unsaved)
        history = document.history
        for each, title in ((self.undo, history.undoable), (self.redo, history.redoable)):
            each.setEnabled(bool(title))
            each.setToolTip(tip(title))
        self.menus.show_history()

    def _with_network(self, use: Callable[[Network], object]) -> None:
        if self.settle():
            self.document.as_named(use)

    def _node_menu(self, name: str, place: QPoint) -> None:
        self.nodes.graph.node_picked.emit(name)
        self.menus.node.popup(place)

    def _show_table(self, name: str) -> None:
        self.document.select(name)
        self.turn_to(self.nodes, self.nodes.pane.table)

    def _show_figure(self, bar: Bar) -> None:
        self._show_table(bar.node)
        if bar.in_rule:
            self.commands.strengths()
        else:
            self.nodes.pane.table.show_figure(bar.row, bar.column)

    def _ask_to_save(self, leave: Then) -> None:
        def discard() -> None:
            self._discarded = True
            dialog.reject()
            leave()

        question = Text(f"Save “{self.heading.text()}” before closing? Otherwise the work is lost.")
        dialog = Dialog(self, "Unsaved work", question, confirm="Save")
        dialog.buttons.addButton(
            button("Discard", discard), QDialogButtonBox.ButtonRole.DestructiveRole
        )
        dialog.accepted.connect(lambda: self.save(leave))
        self.come_forward()
        dialog.open()
        dialog.confirm.setFocus()
