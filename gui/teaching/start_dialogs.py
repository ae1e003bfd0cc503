"""The dialogs that pick a scenario to play or edit, or draw new ones from a network."""

import secrets
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from hdsb import Network
from hdsb.case.events import Support
from hdsb.network import DEFAULT_NETWORK, bundled_names
from hdsb.network.formats import READERS
from hdsb.teaching.authoring import save_variant, variants
from hdsb.teaching.handout import HANDOUT_SUFFIX, Handout, kind_of, open_handout
from hdsb.teaching.scenario import SUFFIX, Difficulty, Scenario, bundled_scenarios, load_scenario

from ..case_dialogs import ready
from ..dialogs import Dialog, choose_file, form
from ..fields import choice
from ..rows import Row, Rows
from ..theme import Tone
from ..widgets import Text, button
from ..work import Progress
from .fields import SUPPORTS, diagnosis_labels

if TYPE_CHECKING:
    from .commands import TeachCommands

_MODEL_WRITTEN = "The bundled scenarios are model-written, and no clinician has reviewed them."


def _bundled_rows() -> list[Row]:
    return [
        Row(name, scenario.title, aside=scenario.network, detail=scenario.story)
        for name, scenario in bundled_scenarios().items()
    ]


def _scenario_list() -> Rows:
    rows = Rows("Scenarios")
    rows.fill(_bundled_rows())
    rows.select(rows.rows[0].key)
    return rows


class PlayDialog(Dialog):
    def __init__(self, teach: TeachCommands) -> None:
        self._teach = teach
        #: What each file that was opened holds, and whether it leaves the support to the learner.
        self._opened: dict[Path, tuple[Handout, bool]] = {}
        self.scenarios = _scenario_list()
        self.name = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        # Left to complete by itself, the box would turn one learner's name into a longer one.
        self.name.setCompleter(None)  # type: ignore[arg-type]
        self.support = choice(SUPPORTS.items())
        self.set_by = Text("Your educator has set the support.", Tone.GREY)
        super().__init__(
            teach.window,
            "Play a scenario",
            button("&Open a handout or scenario file…", self._browse),
            self.scenarios,
            Text(_MODEL_WRITTEN, Tone.GREY),
            form(("Your name", self.name), ("Support", self.support)),
            self.set_by,
            confirm="Start",
        )
        self.resize(720, 600)
        self.scenarios.picked.connect(self._picked)
        self.scenarios.entered_row.connect(self.submit)
        self.scenarios.setFocus()
        self._picked()

    def submit(self) -> None:
        name, row = self.name.currentText(), self.scenarios.current
        if row is None or not name.strip():
            self.refuse("Type your name. It goes with your attempt." if row else "Pick a scenario.")
            self.name.setFocus()
            return
        opened, free = self._chosen()
        support, desk = Support(self.support.currentData()), self._teach.desk

        def prepare(_: Progress) -> Handout:
            handout = opened or open_handout(str(row.key))
            return handout.with_support(support) if free else handout

        def begin(handout: Handout) -> None:
            desk.attempt(
                lambda: desk.start(handout.begin(name), done=self.accept, failed=self.refuse),
                self.refuse,
            )

        self._teach.run("Bringing in the patient", prepare, begin)

    def _chosen(self) -> tuple[Handout | None, bool]:
        row = self.scenarios.current
        return self._opened[row.key] if row and isinstance(row.key, Path) else (None, True)

    def _picked(self) -> None:
        handout, free = self._chosen()
        typed = self.name.currentText()
        self.name.clear()
        self.name.addItems(list(handout.arms) if handout else [])
        self.name.setCurrentIndex(-1)
        self.name.setEditText(typed)
        if handout:
            drawn = bool(handout.arms)
            self.support.setCurrentIndex(
                -1 if drawn else self.support.findData(handout.start.support.value)
            )
        elif self.support.currentIndex() < 0:
            self.support.setCurrentIndex(0)
        self.support.setEnabled(free)
        self.set_by.setVisible(not free)

    def _browse(self) -> None:
        def opened(path: Path, found: tuple[Handout, bool]) -> None:
            self._opened[path] = found
            own = [
                Row(key, handout.start.title, "▸", detail=key.name)
                for key, (handout, _) in reversed(self._opened.items())
            ]
            self.scenarios.fill([*own, *_bundled_rows()])
            self.scenarios.select(path)
            self.scenarios.scrollTo(self.scenarios.currentIndex())
            self._picked()
            self.name.setFocus()

        def chosen(path: Path) -> None:
            self._teach.run(
                "Opening the file",
                lambda _: (open_handout(path), not kind_of(path)),
                lambda found: opened(path, found),
            )

        pattern = f"Handouts and scenarios (*{HANDOUT_SUFFIX} *{SUFFIX});;All files (*)"
        choose_file(self, "Open a handout or scenario", pattern, chosen)


class OpenDialog(Dialog):
    def __init__(self, teach: TeachCommands) -> None:
        self._teach = teach
        self.scenarios = _scenario_list()
        super().__init__(
            teach.window,
            "Edit or hand out a scenario",
            button("&Open a scenario file…", self._browse),
            self.scenarios,
            Text(f"{_MODEL_WRITTEN} You work on a copy.", Tone.GREY),
            confirm="Open",
        )
        self.resize(720, 560)
        self.scenarios.entered_row.connect(self.submit)
        self.scenarios.setFocus()

    def submit(self) -> None:
        if row := self.scenarios.current:
            self._teach.open_editor(lambda: load_scenario(str(row.key)))

    def _browse(self) -> None:
        def chosen(path: Path) -> None:
            self._teach.open_editor(lambda: load_scenario(path), path)

        choose_file(self, "Open a scenario", f"Scenarios (*{SUFFIX});;All files (*)", chosen)


class _DrawDialog(Dialog):
    """A network, a diagnosis and a difficulty to draw patients by."""

    def __init__(
        self, teach: TeachCommands, title: str, verb: str, *more: tuple[str, QWidget]
    ) -> None:
        self._teach = teach
        self._network: Network | None = None
        self.networks = choice(((name, name) for name in bundled_names()), DEFAULT_NETWORK)
        self.diagnoses = choice(())
        self.difficulty = choice(((d, d.title()) for d in Difficulty), Difficulty.MEDIUM)
        fields = form(
            ("Network", self.networks),
            ("Hidden diagnosis", self.diagnoses),
            ("Difficulty", self.difficulty),
            *more,
        )
        browse = button("Open a network file…", self._browse)
        fields.insertRow(1, "", browse)
        note = "A hard patient's history and examination point less clearly to the diagnosis."
        super().__init__(teach.window, title, fields, Text(note, Tone.GREY), confirm=verb)
        self.setTabOrder(self.networks, browse)
        self.setMinimumWidth(560)
        self.networks.currentIndexChanged.connect(self._load)
        self.finished.connect(lambda: teach.worker.drop("network"))
        self._load()

    def _drawn(self) -> Iterator[Scenario]:
        """Does no work until it is iterated, which is for another thread."""
        assert self._network, "the button is off until the network has loaded"
        difficulty = Difficulty(self.difficulty.currentData())
        seed = secrets.randbits(32)
        return variants(self._network, self.diagnoses.currentData(), difficulty, seed)

    def _browse(self) -> None:
        def chosen(path: Path) -> None:
            self.networks.addItem(path.name, str(path))
            self.networks.setCurrentIndex(self.networks.count() - 1)

        pattern = f"Networks ({' '.join('*' + ending for ending in READERS)})"
        choose_file(self, "Open a network", pattern, chosen)

    def _load(self) -> None:
        source = self.networks.currentData()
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
        self._teach.open_editor(lambda: next(drawn))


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
            self._teach.desk.informed.emit(f"Scenarios written to {folder}: {count}.")
            self.accept()

        def chosen(folder: Path) -> None:
            self._teach.run("Drawing patients", lambda progress: write(folder, progress), written)

        choose_file(self, "Choose a folder for the variants", "", chosen)
