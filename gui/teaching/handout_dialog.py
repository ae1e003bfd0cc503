"""Making the learners' copy of a scenario, perhaps for the experiment."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QSpinBox, QWidget

from hdsb.case.events import Support
from hdsb.exchange.report import Line, Section, as_html
from hdsb.progress import Progress
from hdsb.teaching.handout import HANDOUT_SUFFIX, Handout, prepare, save_handout
from hdsb.teaching.preview import disagreements
from hdsb.teaching.roster import assign, read_names
from hdsb.teaching.scenario import Scenario

from ..dialogs import Dialog, choose_file, form, show_page
from ..fields import choice, prose
from ..theme import Tone
from ..widgets import Text, column
from ..work import file_name
from .fields import SUPPORTS

if TYPE_CHECKING:
    from .commands import TeachCommands

_AT_RANDOM = "random"


class HandoutDialog(Dialog):
    def __init__(self, parent: QWidget, teach: TeachCommands, scenario: Scenario) -> None:
        self._teach, self._scenario, self._editor = teach, scenario, parent
        options = [*SUPPORTS.items(), (_AT_RANDOM, "Experiment: full or off, at random")]
        self.support = choice(options, scenario.support)
        self.learners = prose("", placeholder="One name on each line")
        self.draw = QSpinBox(minimum=1, maximum=1_000_000)
        self.experiment = QWidget()
        column(
            form(("Learners", self.learners), ("Draw", self.draw)),
            Text("The same names and draw give the same halves in every scenario.", Tone.GREY),
            parent=self.experiment,
        )
        note = (
            "Send every learner the one file. It does not show the answer in a text editor, but "
            "it is no protection against a determined cheat."
        )
        parts = form(("Support", self.support)), self.experiment, Text(note, Tone.GREY)
        super().__init__(parent, "Hand out", *parts, confirm="Save the handout…")
        self.widen(560)
        self.support.currentIndexChanged.connect(self._arrange)
        self._arrange()

    def submit(self) -> None:
        support, draw = self.support.currentData(), self.draw.value()
        names = read_names(self.learners.toPlainText())

        def make(_: Progress) -> Handout:
            if support == _AT_RANDOM:
                # A slip in the list is quicker to find than the policy is to play.
                assign(names, draw)
                return prepare(self._scenario).randomised(names, draw)
            return prepare(self._scenario).with_support(Support(support))

        self._teach.run("HDSB is working up the patient", make, self._choose)

    def _arrange(self) -> None:
        self.experiment.setVisible(self.support.currentData() == _AT_RANDOM)
        self.adjustSize()

    def _choose(self, handout: Handout) -> None:
        def saved(path: Path) -> None:
            self.accept()
            sections = [Section("Saved", (Line(f"Send learners this file: {path}"),))]
            if doubts := tuple(map(Line, disagreements(handout))):
                sections.insert(0, Section("Check this before you send it", doubts, urgent=True))
            for arm in (Support.FULL, Support.OFF) if handout.arms else ():
                names = (Line(name) for name, drawn in handout.arms.items() if drawn is arm)
                sections.append(Section(f"Support {arm}", tuple(names)))
            shown = show_page(self._editor, "The handout", as_html(sections, Tone.RED.ink.name()))
            shown.resize(560, 480 if handout.arms else 280 if doubts else 180)

        def save(path: Path) -> None:
            self._teach.run("Saving", lambda _: save_handout(handout, path), lambda _: saved(path))

        pattern, name = f"Handouts (*{HANDOUT_SUFFIX})", file_name(handout.start.title)
        choose_file(self, "Save the handout", pattern, save, HANDOUT_SUFFIX[1:], name)
