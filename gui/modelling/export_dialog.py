"""Writing a network for another program, after saying what its format cannot hold."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from hdsb import HdsbError, Network
from hdsb.exchange.report import Line, Section
from hdsb.network.formats import FORMAT_NAMES, WRITERS, losses, save

from ..dialogs import Dialog, choose_file, form, page
from ..fields import choice, show_sections
from ..work import file_name
from ..worker import Worker
from .document import OWN_ENDING


class ExportDialog(Dialog):
    #: Carries a sentence that says what was written.
    written = Signal(str)

    def __init__(self, parent: QWidget, worker: Worker, network: Network) -> None:
        self._worker, self._network, self._channel = worker, network, f"export {id(self)}"
        self._writing = False
        usual: dict[str, str] = {}
        for ending in sorted(WRITERS, key=lambda ending: ending == OWN_ENDING):
            usual.setdefault(FORMAT_NAMES[ending], ending)
        self.format = choice(((e, f"{name} ({e})") for name, e in usual.items()), ".xdsl")
        self.losses = page("What the format cannot hold")
        fields = form(("Format", self.format))
        super().__init__(parent, "Export", fields, self.losses, confirm="Export…")
        self.resize(720, 480)
        self.format.currentIndexChanged.connect(self._compare)
        self.finished.connect(lambda: worker.drop(self._channel))
        self._compare()

    def submit(self) -> None:
        ending, name = self.format.currentData(), file_name(self._network.name)
        pattern = f"{FORMAT_NAMES[ending]} (*{ending})"
        choose_file(self, "Export the network", pattern, self._write, ending[1:], name)

    def reject(self) -> None:
        if not self._writing:
            super().reject()

    def _compare(self) -> None:
        network, ending = self._network, self.format.currentData()

        def show(lost: Sequence[str]) -> None:
            title = "The file will lack" if lost else "The file will hold all of this network"
            show_sections(self.losses, [Section(title, tuple(map(Line, lost)))])
            self.confirm.setEnabled(True)

        def failed(error: HdsbError) -> None:
            self.losses.clear()
            self.refuse(error)

        self.refuse("")
        self.confirm.setEnabled(False)
        self.losses.setPlainText("Looking for what this format cannot hold…")
        self._worker.ask(self._channel, lambda: losses(network, ending), show, failed)

    def _write(self, path: Path) -> None:
        network, ending = self._network, self.format.currentData()
        if FORMAT_NAMES.get(path.suffix.lower()) != FORMAT_NAMES[ending]:
            self.refuse(f"Not written: for this format, the name must end in {ending}.")
            return

        def done(lost: Sequence[str]) -> None:
            self.accept()
            self.written.emit(f"Exported {path}{', without what was listed' * bool(lost)}.")

        def failed(error: HdsbError) -> None:
            self._writing = False
            self.setEnabled(True)
            self.refuse(error)

        self._writing = True
        self.setEnabled(False)
        self._worker.ask(self._channel, lambda: save(network, path), done, failed)
