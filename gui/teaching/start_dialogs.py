"""The dialogs that pick a scenario to play or to edit."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QComboBox

from hdsb.case.events import Support
from hdsb.progress import Progress
from hdsb.teaching.handout import HANDOUT_SUFFIX, Handout, kind_of, open_handout
from hdsb.teaching.scenario import SUFFIX, bundled_scenarios, load_scenario

from ..dialogs import Dialog, choose_file, form
from ..fields import choice
from ..rows import Row, Rows
from ..theme import Tone
from ..widgets import Text, button
from .fields import SUPPORTS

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


class Playable(NamedTuple):
    """What a file holds. `free` if it is a scenario, which leaves the support to the learner."""

    handout: Handout
    free: bool


def read_playable(path: Path) -> Playable:
    return Playable(open_handout(path), not kind_of(path))


class PlayDialog(Dialog):
    def __init__(self, teach: TeachCommands) -> None:
        self._teach = teach
        self._opened: dict[Path, Playable] = {}
        self.scenarios = _scenario_list()
        self.name = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        # Left to complete by itself, the box would turn one learner's name into a longer one.
        self.name.setCompleter(None)  # type: ignore[arg-type]
        self.support = choice(SUPPORTS.items())
        self.support.setPlaceholderText("Full or off, as drawn for your name")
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
        support = Support(self.support.currentData()) if free else None
        desk = self._teach.desk

        def prepare(_: Progress) -> Handout:
            handout = opened or open_handout(str(row.key))
            return handout.with_support(support) if support else handout

        def begin(handout: Handout) -> None:
            desk.attempt(
                lambda: desk.start(handout.begin(name), done=self.accept, failed=self.refuse),
                self.refuse,
            )

        self._teach.run("Bringing in the patient", prepare, begin)

    def offer(self, path: Path, found: Playable) -> None:
        """Put a file at the top of the list, and pick it."""
        self._opened[path] = found
        own = [
            Row(key, each.handout.start.title, "▸", detail=key.name)
            for key, each in reversed(self._opened.items())
        ]
        self.scenarios.fill([*own, *_bundled_rows()])
        self.scenarios.select(path)
        self.scenarios.scrollTo(self.scenarios.currentIndex())
        self._picked()
        self.name.setFocus()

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
        def chosen(path: Path) -> None:
            self._teach.run(
                "Opening the file",
                lambda _: read_playable(path),
                lambda found: self.offer(path, found),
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
