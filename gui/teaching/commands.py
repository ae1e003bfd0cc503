"""What the Teach menu does."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from hdsb import HdsbError
from hdsb.case import Log
from hdsb.progress import Progress
from hdsb.teaching.attempt import play_of
from hdsb.teaching.authoring import from_case
from hdsb.teaching.classroom import gather
from hdsb.teaching.debrief import debrief
from hdsb.teaching.handout import ATTEMPT_SUFFIX, open_attempt, save_attempt
from hdsb.teaching.scenario import Scenario, network_of

from ..desk import Desk
from ..dialogs import Dialog, choose_file
from ..work import ProgressDialog, file_name
from ..worker import Worker
from .class_dialog import ClassDialog
from .debrief_dialog import DebriefDialog
from .draw_dialogs import VariantsDialog, WriteDialog
from .editor import Editor
from .start_dialogs import OpenDialog, Playable, PlayDialog, read_playable

_ATTEMPTS = f"HDSB attempts (*{ATTEMPT_SUFFIX})"


class TeachCommands:
    def __init__(self, window: QWidget, desk: Desk) -> None:
        self.window, self.desk = window, desk
        self.worker = Worker("teaching", window)

    @property
    def front(self) -> QWidget:
        """The dialog that the user is in, or else the window."""
        return QApplication.activeModalWidget() or self.window

    def run[T](self, title: str, job: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        """Do `job` off the GUI thread, behind a progress bar. An error shows where the user is."""
        front = self.front
        failed: Callable[[HdsbError], object] = self.desk.report
        if isinstance(front, Dialog):
            failed = front.refuse
            front.refuse("")
        ProgressDialog(front, self.worker, title, job, done, failed).open()

    def play(self) -> None:
        PlayDialog(self).open()

    def play_file(self, path: Path) -> None:
        def offer(found: Playable) -> None:
            dialog = PlayDialog(self)
            dialog.offer(path, found)
            dialog.open()

        self.run("Opening the file", lambda _: read_playable(path), offer)

    def write(self) -> None:
        WriteDialog(self).open()

    def generate(self) -> None:
        VariantsDialog(self).open()

    def edit(self) -> None:
        OpenDialog(self).open()

    def adapt(self) -> None:
        log = self._log
        self.open_editor(lambda: from_case(log))

    def open_editor(self, make: Callable[[], Scenario], path: Path | None = None) -> None:
        """The dialog that asked for it closes once there is a scenario to show."""
        front = self.front

        def show(editor: Editor) -> None:
            if isinstance(front, Dialog):
                front.accept()
            editor.open()

        self.run(
            "Opening the scenario",
            lambda _: (scenario := make(), network_of(scenario)),
            lambda made: show(Editor(self, *made, path)),
        )

    def debrief_current(self) -> None:
        log = self._log
        self.debrief(lambda: log, own=True)

    def open_attempt(self) -> None:
        def chosen(path: Path) -> None:
            self.debrief(lambda: open_attempt(path))

        choose_file(self.window, "Open an attempt", f"{_ATTEMPTS};;All files (*)", chosen)

    def debrief(self, read: Callable[[], Log], name: str | None = None, own: bool = False) -> None:
        """`name` stands in for the learner's. The learner's `own` attempt can be handed in."""
        front = self.front
        self.run(
            "Weighing each step",
            lambda progress: debrief(read(), progress, name),
            lambda made: DebriefDialog(front, self, made, own).open(),
        )

    def hand_in_current(self) -> None:
        self.hand_in(self._log, self.desk.informed.emit)

    def hand_in(self, log: Log, tell: Callable[[str], object]) -> None:
        start = play_of(log).start

        def save(path: Path) -> None:
            self.run(
                "Saving the attempt",
                lambda _: save_attempt(log, path),
                lambda _: tell(f"Saved {path}. Send that file to your educator."),
            )

        name = file_name(start.learner, start.title)
        choose_file(self.front, "Hand in the attempt", _ATTEMPTS, save, ATTEMPT_SUFFIX[1:], name)

    def gather(self) -> None:
        def chosen(folder: Path) -> None:
            self.run(
                "Scoring the attempts",
                lambda progress: gather(folder, progress),
                lambda room: ClassDialog(self, room).open(),
            )

        choose_file(self.window, "Choose the folder of attempts", "", chosen)

    @property
    def _log(self) -> Log:
        assert self.desk.current, "this is offered only while a case is on screen"
        return self.desk.current.log
