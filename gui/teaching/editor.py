"""Writing a scenario, with its problems in sight after every edit."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialogButtonBox, QLayout, QSpinBox, QTabWidget, QWidget

from hdsb import HdsbError, Network
from hdsb.case.events import MAX_SEED, Support
from hdsb.errors import BadValueError
from hdsb.exchange.report import Section
from hdsb.teaching.casting import ScenarioError, cast
from hdsb.teaching.preview import cautions, preview
from hdsb.teaching.scenario import SUFFIX, Scenario, bundled_scenarios, checked, save_scenario

from ..dialogs import Dialog, ask_first, choose_file, form, line_edit, page
from ..fields import Number, choice, fill_screen, prose, show_sections
from ..lists import FindingList
from ..theme import Tone
from ..widgets import Text, button, column, named_tabs, row
from ..work import file_name
from . import item_dialogs as items
from .fields import SUPPORTS, diagnosis_box
from .handout_dialog import HandoutDialog

if TYPE_CHECKING:
    from .commands import TeachCommands

_MOST_SAID = 4


class Editor(Dialog):
    def __init__(
        self, teach: TeachCommands, scenario: Scenario, network: Network, path: Path | None
    ) -> None:
        self._teach, self._base, self._path = teach, scenario, path
        self._previewed: Scenario | None = None
        self._make_fields(scenario, network)
        self.preview = page("Preview")
        self.tabs = self._arrange(network)
        self.status = Text(bold=True, most=700)
        super().__init__(teach.window, "Scenario", self.tabs, self.status, confirm="&Save")
        self.cancel.setText("Close")
        for text, pressed in (("Save &as…", self._save_as), ("&Hand out…", self._hand_out)):
            self.buttons.addButton(button(text, pressed), QDialogButtonBox.ButtonRole.ActionRole)
        fill_screen(self, teach.window)
        #: What can be had again after closing.
        self._saved: Scenario | None = self.scenario()
        self._later = QTimer(self, singleShot=True, interval=250)
        self._later.timeout.connect(self._check)
        self._follow_edits()
        self.tabs.currentChanged.connect(self._show_preview)
        self.finished.connect(self._stop)
        self.title.setFocus()
        self._check()

    def scenario(self) -> Scenario:
        """What the fields say. Raises `HdsbError` if one cannot be read."""
        points = (line.strip() for line in self.points.toPlainText().splitlines())
        written = msgspec.structs.replace(
            self._base,
            title=self.title.text().strip(),
            author=self.author.text().strip(),
            story=self.story.toPlainText().strip(),
            diagnosis=self.diagnosis.currentData(),
            also=tuple(self.also.items),
            seed=self.seed.value(),
            budget=self.budget.above_zero(),
            time_limit=self.time_limit.above_zero(),
            support=Support(self.support.currentData()),
            hint_price=self.hint_price.above_zero(),
            teaching_points=tuple(filter(None, points)),
            presenting=dict(self.presenting.values),
            findings=dict(self.findings.values),
            changes=tuple(self.changes.items),
            misleading=tuple(self.misleading.items),
            outages=tuple(self.outages.items),
            marks=tuple(self.marks.items),
        )
        return checked(msgspec.to_builtins(written))

    def submit(self) -> None:
        if self._path:
            self._save(self._path)
        else:
            self._save_as()

    def reject(self) -> None:
        with suppress(HdsbError):
            if self.scenario() == self._saved:
                super().reject()
                return
        question = "This scenario has changes that are not saved. Close it anyway?"
        ask_first(self, "Close the scenario", question, "Lose the changes", self.accept)

    def _make_fields(self, scenario: Scenario, network: Network) -> None:
        self.title = line_edit("", scenario.title, "Learners see it, so keep the answer out")
        self.author = line_edit("", scenario.author, "Shown in the debrief")
        self.story = prose("", scenario.story, "What learners read first")
        self.diagnosis = diagnosis_box(network, scenario.diagnosis, "Choose…")
        self.also = items.disease_list(network, scenario)
        self.seed = QSpinBox(maximum=MAX_SEED, value=scenario.seed)
        self.seed.setToolTip("Another seed gives another patient with the same fixed findings.")
        self.budget = Number(scenario.budget, "No limit")
        self.time_limit = Number(scenario.time_limit, "No limit")
        self.support = choice(SUPPORTS.items(), scenario.support)
        self.hint_price = Number(scenario.hint_price, "Three times a middling step")
        points = "\n".join(" ".join(point.splitlines()) for point in scenario.teaching_points)
        self.points = prose("", points, "One on each line. They are shown in the debrief.")
        self.presenting = FindingList(
            network, "Presenting findings", "Known on arrival.", scenario.presenting
        )
        self.findings = FindingList(
            network,
            "Fixed findings",
            "Hidden until the learner looks. All others are drawn to fit these and the diagnosis.",
            scenario.findings,
        )
        self.changes = items.change_list(network, scenario)
        self.misleading = items.misleading_list(network, scenario)
        self.outages = items.outage_list(scenario)
        self.marks = items.mark_list(network, scenario)

    def _arrange(self, network: Network) -> QTabWidget:
        words = form(
            ("Title", self.title),
            ("Story", self.story),
            ("Teaching points", self.points),
            ("Author", self.author),
        )
        rules = form(
            ("Network", Text(network.title, most=60)),
            ("Hidden diagnosis", self.diagnosis),
            ("Seed", self.seed),
            ("Budget (points)", self.budget),
            ("Time limit (minutes)", self.time_limit),
            ("Support", self.support),
            ("Price of a hint", self.hint_price),
        )
        story = row(words, column(rules, self.also))
        story.setStretch(0, 3)
        story.setStretch(1, 2)
        faults = row(self.misleading, self.outages)
        faults.setSpacing(14)
        pages: dict[str, QLayout] = {
            "S&tory": story,
            "&Findings": row(self.presenting, self.findings),
            "&Over time": column(self.changes, faults),
            "&Marks": column(self.marks),
            "&Preview": column(self.preview),
        }
        tabs = named_tabs("Parts of the scenario")
        for title, layout in pages.items():
            layout.setSpacing(14)
            body = QWidget()
            column(layout, parent=body, margin=10)
            tabs.addTab(body, title)
        return tabs

    def _follow_edits(self) -> None:
        lines = self.title, self.author, self.budget, self.time_limit, self.hint_price
        lists = self.also, self.changes, self.misleading, self.outages, self.marks
        for signal in (
            *(each.textChanged for each in (*lines, self.story, self.points)),
            *(each.changed for each in (*lists, self.presenting, self.findings)),
            *(each.currentIndexChanged for each in (self.diagnosis, self.support)),
            self.seed.valueChanged,
        ):
            signal.connect(lambda *_: self._edited())

    def _edited(self) -> None:
        # "Saved" is no longer true.
        self.refuse("")
        self._later.start()

    def _stop(self) -> None:
        self._later.stop()
        self._teach.worker.drop("check")

    def _check(self) -> None:
        try:
            scenario = self.scenario()
        except HdsbError as error:
            self._teach.worker.drop("check")
            self._impossible(error)
        else:
            self._teach.worker.ask(
                "check", lambda: cautions(cast(scenario)), self._possible, self._impossible
            )

    def _possible(self, doubts: list[str]) -> None:
        self._say([f"? {doubt}" for doubt in doubts], Tone.ORANGE)
        if not doubts:
            self.status.put("✓ This scenario can be played. See the Preview.", Tone.GREEN)

    def _impossible(self, error: HdsbError) -> None:
        problems = error.problems if isinstance(error, ScenarioError) else [str(error)]
        self._say([f"✗ {problem}" for problem in problems], Tone.RED)

    def _say(self, lines: list[str], tone: Tone) -> None:
        more = [f"And {len(lines) - _MOST_SAID} more."] if lines[_MOST_SAID:] else []
        self.status.put("\n".join((*lines[:_MOST_SAID], *more)), tone)

    def _finished(self) -> Scenario | None:
        """The scenario, with any finding that is typed but not entered. None after an error."""
        self.refuse("")
        try:
            if not (self.presenting.take_typed() and self.findings.take_typed()):
                raise BadValueError("Finish or clear the finding that you were typing.")
            return self.scenario()
        except HdsbError as error:
            self.refuse(error)
            return None

    def _show_preview(self) -> None:
        if not self.tabs.currentWidget().isAncestorOf(self.preview):
            return
        scenario = self._finished()
        if scenario is None or scenario != self._previewed:
            self._previewed = None
            self.preview.setPlainText("There is no preview while a problem stands.")

        def show(sections: list[Section]) -> None:
            self._previewed = scenario
            show_sections(self.preview, sections)

        if scenario and not self._previewed:
            self._teach.run("Trying the scenario", lambda step: preview(cast(scenario), step), show)

    def _save_as(self) -> None:
        if scenario := self._finished():
            pattern, name = f"Scenarios (*{SUFFIX})", file_name(scenario.title)
            choose_file(self, "Save the scenario", pattern, self._save, SUFFIX[1:], name)

    def _save(self, path: Path) -> None:
        def saved(_: None) -> None:
            assert scenario
            self._saved, self._path = scenario, path
            self.error.say(
                f"Saved {path}. It shows the answer: give learners a handout.", Tone.GREEN
            )

        if scenario := self._finished():
            self._teach.run("Saving", lambda _: save_scenario(scenario, path), saved)

    def _hand_out(self) -> None:
        if scenario := self._finished():
            dialog = HandoutDialog(self, self._teach, scenario)
            dialog.accepted.connect(self._handed_out)
            dialog.open()

    def _handed_out(self) -> None:
        """A handout cannot be edited, so a drawn scenario is now worth asking about."""
        if self._path is None and self._base not in bundled_scenarios().values():
            self._saved = None
