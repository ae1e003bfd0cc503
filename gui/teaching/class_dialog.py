"""A class's results: tables and plots, with the names hidden until they are asked for."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QLayout, QWidget

from hdsb import HdsbError
from hdsb.case import Log
from hdsb.errors import FileError
from hdsb.teaching import tables
from hdsb.teaching.classroom import Classroom, Result
from hdsb.teaching.experiment import Comparison, comparisons
from hdsb.teaching.handout import read_attempt

from ..dialogs import Dialog, choose_file
from ..fields import fill_screen
from ..plot_view import PlotView
from ..theme import Tone
from ..widgets import STRETCH, Text, button, column, named_tabs, row
from . import plots
from .table_view import TableView

if TYPE_CHECKING:
    from .commands import TeachCommands

_FIRST = "Each learner's first attempt at each scenario."
_NOTES = {
    "Learners": _FIRST,
    "Scenarios": _FIRST,
    "Missteps": f"{_FIRST} The commonest is on top.",
    "Attempts": "Press Enter on an attempt, or double-click it, for its debrief.",
    "Experiment": "First attempts of learners who were assigned at random, with 95% intervals. "
    "An interval for the difference that spans zero neither shows an effect nor rules one out.",
    "Skipped": "These files are in no table. Their names show only while learners' names do.",
}
_MAKERS: tuple[Callable[[Classroom], tables.Table], ...] = (
    tables.by_learner,
    tables.by_scenario,
    tables.missteps,
    tables.attempts,
    tables.experiment,
    tables.skipped,
)


class ClassDialog(Dialog):
    def __init__(self, teach: TeachCommands, classroom: Classroom) -> None:
        self._teach, self._named, self._room = teach, classroom, classroom
        self._compared: list[Comparison] = []
        self.hide_names = QCheckBox("Hide &names")
        self.hide_names.setChecked(True)
        self.tables = {title: TableView(title) for title in _NOTES}
        self.plots = {
            title: PlotView(teach.worker, f"Plot of {title.lower()}")
            for title in ("Learners", "Scenarios", "Experiment")
        }
        self.tabs = named_tabs("Tables of the class")
        for title in _NOTES:
            self.tabs.addTab(self._page(title), "S&kipped" if title == "Skipped" else f"&{title}")
        learners = len({result.learner for result in classroom.results})
        count = f"Attempts: {len(classroom.results)}. Learners: {learners}."
        skipped = Text(
            f"Files skipped: {len(classroom.skipped)}.", Tone.ORANGE, bold=True, wrap=False
        )
        top = row(Text(count, bold=True, wrap=False), skipped, STRETCH, self.hide_names)
        super().__init__(teach.window, "Class", top, self.tabs)
        skipped.setVisible(bool(classroom.skipped))
        for text, whole in (("Save this &table as CSV…", False), ("Save all as &CSV…", True)):
            save = button(text, partial(self._save, whole))
            self.buttons.addButton(save, QDialogButtonBox.ButtonRole.ActionRole)
        fill_screen(self, teach.window)
        self.hide_names.toggled.connect(self._fill)
        self.tabs.currentChanged.connect(lambda: self.tabs.currentWidget().setFocus())
        self.tables["Attempts"].entered_row.connect(self._debrief)
        self.tables["Experiment"].picked.connect(self._plot_arms)
        self._fill()
        self.tabs.setCurrentIndex(0 if classroom.results else self.tabs.count() - 1)
        self.tabs.currentWidget().setFocus()

    def _page(self, title: str) -> QWidget:
        page, table = QWidget(), self.tables[title]
        body: QWidget | QLayout = table
        if plot := self.plots.get(title):
            both = row(table, plot) if title == "Learners" else column(table, plot)
            both.setStretch(0, 4)
            both.setStretch(1, 3)
            body = both
        column(Text(_NOTES[title], Tone.GREY), body, parent=page, margin=6).setStretch(1, 1)
        page.setFocusProxy(table)
        return page

    def _fill(self) -> None:
        room = self._room = (
            self._named.without_names() if self.hide_names.isChecked() else self._named
        )
        self.refuse("")
        for make in _MAKERS:
            table = make(room)
            self.tables[table.title].fill(table)
        ways: dict[str, Callable[[Result], str]] = {
            "learner": lambda result: result.learner,
            "scenario": lambda result: result.scenario,
        }
        for what, by in ways.items():
            groups = tables.grouped(room, by)
            totals = {name: [r.score.total for r in own] for name, own in groups.items()}
            draw = partial(plots.scores, totals, what) if totals else None
            self.plots[f"{what.title()}s"].show_plot(draw)
        self._compared = comparisons(room)
        self._plot_arms(0)

    def _plot_arms(self, index: int) -> None:
        plot, compared = self.plots["Experiment"], self._compared
        found = [each for each in compared if each.scenario == compared[index].scenario]
        plot.show_plot(partial(plots.arms, found) if found else None, keep=True)
        if not found:
            plot.put(None, "Hand out a scenario as an experiment, and gather both of its halves.")

    def _debrief(self, index: int) -> None:
        result = self._room.results[index]

        def read() -> Log:
            try:
                log = read_attempt(result.path)
            except HdsbError:
                log = None
            if log is None or log.header.id != result.id:
                raise FileError("That file has changed or gone. Gather the class again.")
            return log

        self._teach.debrief(read, result.learner)

    def _save(self, whole: bool) -> None:
        shown = list(self.tables.values())[self.tabs.currentIndex()].table
        table = tables.in_full(self._room) if whole else shown
        names = "hidden" if self.hide_names.isChecked() else "shown"

        def save(path: Path) -> None:
            self._teach.run(
                "Saving",
                lambda _: tables.save_csv(table, path),
                lambda _: self.error.say(f"Saved {path.name}, with the names {names}.", Tone.GREEN),
            )

        choose_file(self, "Save as CSV", "CSV (*.csv)", save, "csv", table.title.lower())
