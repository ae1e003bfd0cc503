"""What the user can do with whole networks, and the editors that are open."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from hdsb import HdsbError, Kind, Network
from hdsb.editing.structure import copy_of, new_network
from hdsb.network import DEFAULT_NETWORK, load
from hdsb.sheets.sheet import TEXT_ENDINGS, WORKBOOK_ENDINGS

from ..case_dialogs import NewCaseDialog
from ..desk import Desk
from ..dialogs import Dialog, form
from ..network_box import NetworkBox, Source, choose_network_file, opened
from ..widgets import Text, button
from ..work import ProgressDialog
from ..worker import Worker
from .document import OWN_ENDING
from .editor import Editor
from .export_dialog import ExportDialog

#: Tables that the learner cannot read go to it all the same, since it says how to save them.
_TABLES = (*TEXT_ENDINGS, *WORKBOOK_ENDINGS, ".xls", ".ods", ".numbers")


class NetworkCommands:
    def __init__(self, window: QWidget, desk: Desk) -> None:
        self._window, self._desk = window, desk
        #: Not the desk's, so that a large file never holds up a patient's alerts.
        self.worker = Worker("networks", window)
        self.editors: list[Editor] = []

    def finish(self) -> bool:
        for editor in list(self.editors):
            if not editor.may_close(self._window.close):
                return False
            editor.close()
        self.worker.stop()
        return True

    def browse(self, parent: QWidget) -> None:
        choose_network_file(parent, partial(self.open, parent))

    def take(self, parent: QWidget, paths: Sequence[Path], network: Network | None = None) -> None:
        """Dropped files. A table of cases can refit `network`."""
        if len(paths) > 1:
            _refuse(parent, "Drop one file at a time.")
        elif paths[0].suffix.lower() in _TABLES:
            self.learn(parent, paths[0], network)
        else:
            self.open(parent, paths[0])

    def open(self, parent: QWidget, path: Path) -> None:
        own = path.resolve() if path.suffix.lower() == OWN_ENDING else None
        for editor in self.editors:
            if own and editor.document.path == own:
                editor.come_forward()
                return

        def show(network: Network) -> None:
            editor = self._edit(network, own)
            if not own:
                editor.confirm_import()

        self._load(parent, lambda: load(path), show)

    def new(self) -> None:
        self._edit(new_network())

    def edit(self) -> None:
        def chosen(source: Source) -> None:
            if isinstance(source, Path):
                self.open(self._window, source)
            else:
                self._load(self._window, lambda: copy_of(opened(source)), self._edit)

        self._choose("Edit a network", "Edit", chosen)

    def learn(
        self,
        parent: QWidget,
        path: Path | None = None,
        network: Network | None = None,
        *,
        refit: bool = False,
    ) -> None:
        from ..learning.dialog import LearnDialog

        dialog = LearnDialog(parent, path, network, refitting=refit)
        dialog.learned.connect(lambda learned: self._edit(learned, saved=False))
        dialog.open()

    def refit(self) -> None:
        def loaded(network: Network) -> None:
            self.learn(self._window, None, network, refit=True)

        self._choose("Refit to local cases", "Continue", partial(self._with, loaded))

    def export(self) -> None:
        def loaded(network: Network) -> None:
            dialog = ExportDialog(self._window, self.worker, network)
            dialog.written.connect(self._desk.informed)
            dialog.open()

        self._choose("Export a network", "Continue", partial(self._with, loaded))

    def start_case(self, parent: QWidget, kind: Kind, network: Network) -> None:
        def show_case() -> None:
            self._window.raise_()
            self._window.activateWindow()

        dialog = NewCaseDialog(parent, self._desk, kind, network)
        dialog.accepted.connect(show_case)
        dialog.open()

    def _edit(self, network: Network, path: Path | None = None, *, saved: bool = True) -> Editor:
        editor = Editor(self, network, path, saved=saved)
        self.editors.append(editor)
        editor.closed.connect(lambda: self.editors.remove(editor))
        editor.come_forward()
        return editor

    def _choose(self, title: str, verb: str, chosen: Callable[[Source], object]) -> None:
        networks, case = NetworkBox(), self._desk.current
        # To a learner, the scenario's network would give the answer away.
        if case and not case.state.play:
            networks.use(case.network, " (this case's)")
        else:
            networks.use(DEFAULT_NETWORK)
        fields = form(("Network", networks))
        fields.addRow("", button("Open a network file…", networks.browse))
        dialog = Dialog(self._window, title, fields, confirm=verb)
        dialog.accepted.connect(lambda: chosen(networks.source))
        dialog.open()

    def _with(self, loaded: Callable[[Network], object], source: Source) -> None:
        self._load(self._window, lambda: opened(source), loaded)

    def _load(
        self, parent: QWidget, job: Callable[[], Network], done: Callable[[Network], object]
    ) -> None:
        title, failed = "Opening the network", partial(_refuse, parent)
        ProgressDialog(parent, self.worker, title, lambda _: job(), done, failed).open()


def _refuse(parent: QWidget, error: HdsbError | str) -> None:
    Dialog(parent, "Nothing was opened", Text(str(error))).open()
