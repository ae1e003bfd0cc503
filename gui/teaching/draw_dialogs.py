"""The dialogs that draw new scenarios from a network: one to write on, or many to a folder."""

import secrets
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from PySide6.QtWidgets import QSpinBox, QWidget

from hdsb import Network
from hdsb.network import DEFAULT_NETWORK
from hdsb.progress import Progress
from hdsb.teaching.authoring import save_variant, variants
from hdsb.teaching.scenario import Difficulty, Scenario

from ..case_dialogs import ready
from ..dialogs import Dialog, choose_file, form
from ..fields import choice
from ..network_box import NetworkBox
from ..theme import Tone
from ..widgets import Text, button
from .fields import diagnosis_labels

if TYPE_CHECKING:
    from .commands import TeachCommands


class _DrawDialog(Dialog):
    """A network, a diagnosis and a difficulty to draw patients by."""

    def __init__(
        self, teach: TeachCommands, title: str, verb: str, *more: tuple[str, QWidget]
    ) -> None:
        self._teach = teach
        self._network: Network | None = None
        self.networks = NetworkBox()
        self.networks.use(DEFAULT_NETWORK)
        self.diagnoses = choice(())
        self.difficulty = choice(((d, d.title()) for d in Difficulty), Difficulty.MEDIUM)
        fields = form(
            ("Network", self.networks),
            ("Hidden diagnosis", self.diagnoses),
            ("Difficulty", self.difficulty),
            *more,
        )
        browse = button("&Open a network file…", self.networks.browse)
        fields.insertRow(1, "", browse)
        note = "A hard patient's history and examination point less clearly to the diagnosis."
        super().__init__(teach.window, title, fields, Text(note, Tone.GREY), confirm=verb)
        self.setTabOrder(self.networks, browse)
        self.widen(560)
        self.networks.changed.connect(self._load)
        self.finished.connect(lambda: teach.worker.drop("network"))
        self._load()

    def _drawn(self) -> Iterator[Scenario]:
        """Does no work until it is iterated, which is for another thread."""
        assert self._network, "the button is off until the network has loaded"
        difficulty = Difficulty(self.difficulty.currentData())
        seed = secrets.randbits(32)
        return variants(self._network, self.diagnoses.currentData(), difficulty, seed)

    def _load(self) -> None:
        source = self.networks.source
        self.diagnoses.clear()
        self.confirm.setEnabled(False)
        self.refuse("")
        self._teach.worker.ask("network", lambda: ready(source), self._loaded, self.refuse)

    def _loaded(self, network: Network) -> None:
        self._network = network
        self.diagnoses.addItem("Any, at random", "")
        for label in diagnosis_labels(network):
            self.diagnoses.addItem(label, label)
        self.confirm.setEnabled(True)


class WriteDialog(_DrawDialog):
    def __init__(self, teach: TeachCommands) -> None:
        super().__init__(teach, "Write a scenario", "Start writing")

    def submit(self) -> None:
        drawn = self._drawn()
        # The educator is about to make it their own, and the debrief names its author.
        self._teach.open_editor(lambda: msgspec.structs.replace(next(drawn), author=""))


class VariantsDialog(_DrawDialog):
    def __init__(self, teach: TeachCommands) -> None:
        self.count = QSpinBox(minimum=1, maximum=1_000_000, value=5)
        super().__init__(teach, "Generate variants", "Choose a folder…", ("How many", self.count))

    def submit(self) -> None:
        drawn, count = self._drawn(), self.count.value()

        def write(folder: Path, progress: Progress) -> Path:
            for done, scenario in enumerate(islice(drawn, count)):
                progress(done, count)
                save_variant(scenario, folder)
            return folder

        def written(folder: Path) -> None:
            many = f"{count:,} scenario{'s' * (count != 1)}"
            self._teach.desk.informed.emit(f"Wrote {many} to {folder}.")
            self.accept()

        def chosen(folder: Path) -> None:
            self._teach.run("Drawing patients", lambda progress: write(folder, progress), written)

        choose_file(self, "Choose a folder for the variants", "", chosen)
