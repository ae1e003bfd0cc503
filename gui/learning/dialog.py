"""From a table of cases to a network. Reading and learning run on the dialog's own thread."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialogButtonBox, QStackedWidget, QWidget

from hdsb import HdsbError, Network
from hdsb.learning.cases import Cases, prepare
from hdsb.learning.new_network import learn
from hdsb.learning.options import Structure
from hdsb.learning.refit import LocalCases, prepare_local, refit
from hdsb.learning.validation import Learned
from hdsb.progress import Progress
from hdsb.reasoning.wording import printable
from hdsb.sheets.marks import Decimal
from hdsb.sheets.sheet import TEXT_ENDINGS, WORKBOOK_ENDINGS, Sheet, read_sheet

from ..dialogs import Dialog, choose_file
from ..job_bar import JobBar
from ..widgets import Text, button, fit_screen, row
from ..worker import Worker
from .columns_view import matched_lines, offered_lines
from .result_page import ResultPage
from .setup_page import CHOOSE_TARGET, SetupPage

_PATTERN = f"Tables ({' '.join(f'*{ending}' for ending in TEXT_ENDINGS + WORKBOOK_ENDINGS)})"


class LearnDialog(Dialog):
    """With no `path` it asks for one. `network` is offered for refitting, and with
    `refitting` that is the choice to start from."""

    #: Carries the new `Network`, which has not been saved.
    learned = Signal(object)

    def __init__(
        self,
        parent: QWidget,
        path: Path | None = None,
        network: Network | None = None,
        *,
        refitting: bool = False,
    ) -> None:
        self.pages, self._status, self.bar = QStackedWidget(), Text(wrap=False), JobBar()
        self.halt = button("&Stop", self._rest)
        self._busy = QWidget()
        row(self._status, self.bar, self.halt, parent=self._busy)
        title = "Refit to local cases" if refitting else "Learn from cases"
        super().__init__(parent, title, self.pages, self._busy, confirm="&Learn")
        self.worker = Worker("Learning", self)
        self._network, self._path = network, path
        self._sheet: Sheet | None = None
        self.setup, self.outcome = SetupPage(network, refitting=refitting), ResultPage(self.worker)
        self.pages.addWidget(self.setup)
        self.pages.addWidget(self.outcome)
        self.back = button("&Back", lambda: self._turn_to(self.setup))
        self.buttons.addButton(self.back, QDialogButtonBox.ButtonRole.ResetRole)
        self.bar.ended.connect(self._rest)
        self.setup.file_wanted.connect(self._ask_for_file)
        self.setup.source_changed.connect(self._read)
        self.setup.choices_changed.connect(self._survey)
        worker = self.worker
        # The parent may be deleted while the dialog is still open.
        self.destroyed.connect(lambda: worker.stop(wait=False))
        self.setScreen(parent.screen())
        fit_screen(self, 1000, 760)
        self._turn_to(self.setup)
        self._rest()
        if path:
            self.take(path)
        else:
            QTimer.singleShot(0, self, self._ask_for_file)

    def take(self, path: Path) -> None:
        self._path = path
        self.setup.start(path.name)
        self._read()

    def submit(self) -> None:
        if self.pages.currentWidget() is self.outcome:
            network = self.outcome.network()
            self.accept()
            self.learned.emit(network)
        elif self._sheet is None:
            self._read()
        elif not self.bar.running:
            try:
                job = self._learning(self._sheet)
            except HdsbError as error:
                self.refuse(error)
                return
            self._run("Learning, and checking on unseen cases", job, self._present)
            self.halt.setFocus()
            self.setup.setEnabled(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Escape keeps the choices, even if the learning ended just before it was pressed.
        escape = event.key() == Qt.Key.Key_Escape
        if escape and not self.setup.isEnabled():
            self._rest()
        elif escape and self.pages.currentWidget() is self.outcome:
            self._turn_to(self.setup)
        else:
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        self.bar.stop()
        self.worker.stop(wait=False)
        super().done(result)

    def _ask_for_file(self) -> None:
        choose_file(self, "Choose a table of cases", _PATTERN, self.take)

    def _read(self) -> None:
        path, self._sheet = self._path, None
        name, mark = self.setup.sheet.currentData(), self.setup.decimal.currentData()
        decimal = Decimal(mark) if mark else None

        def read(sheet: Sheet) -> None:
            self._sheet = sheet
            self.setup.show_sheet(sheet)
            if self.focusWidget() in (None, self.setup.browse):
                (self.setup.columns if self.setup.refitting else self.setup.target).setFocus()
            self._survey()

        if path:
            self._run(
                "Reading", lambda p: read_sheet(path, name, decimal=decimal, progress=p), read
            )

    def _survey(self) -> None:
        sheet, network, setup = self._sheet, self._network, self.setup
        choices, what = setup.choices(with_ticks=False), "Looking at the columns"

        def offer(cases: Cases) -> None:
            values = cases.target.values
            setup.show_columns(offered_lines(cases), cases.row_notes, values, cases.normal)

        def match(cases: LocalCases) -> None:
            setup.show_columns(matched_lines(cases), cases.row_notes)

        if sheet and network and setup.refitting:
            self._run(what, lambda progress: prepare_local(sheet, network, (), progress), match)
        elif sheet and choices.target:
            self._run(what, lambda progress: prepare(sheet, choices, progress), offer)
        elif sheet:
            self._rest()

    def _learning(self, sheet: Sheet) -> Callable[[Progress], Learned]:
        """The job, with all that it needs read from the widgets here and now."""
        setup, network, name = self.setup, self._network, printable(sheet.path.stem)
        choices = setup.choices(with_ticks=True)
        if network and setup.refitting:
            weight = setup.weight.needed()
            return lambda progress: refit(
                prepare_local(sheet, network, choices.leave_out, progress),
                f"{network.name}-refitted",
                weight=weight,
                progress=progress,
            )
        if not choices.target:
            setup.target.setFocus()
            raise HdsbError(CHOOSE_TARGET)
        structure, every = Structure(setup.structure.currentData()), setup.every_column.isChecked()
        return lambda progress: learn(
            prepare(sheet, choices, lambda done, total: progress(0, 0)),
            name,
            structure=structure,
            every_column=every,
            progress=progress,
        )

    def _present(self, learned: Learned) -> None:
        self.outcome.present(learned)
        self._turn_to(self.outcome)

    def _turn_to(self, page: QWidget) -> None:
        finished = page is self.outcome
        self.pages.setCurrentWidget(page)
        self.confirm.setText("&Open in the editor" if finished else "&Learn")
        (self.outcome.report if finished else self.setup.browse).setFocus()
        self.back.setVisible(finished)

    def _run[T](self, what: str, job: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        """In place of any job that is still running."""
        self.refuse("")
        self._status.put(f"{what}…")
        self._busy.show()
        self.confirm.setEnabled(False)
        self.bar.run(self.worker, job, done, lambda error: self.refuse(printable(str(error))))

    def _rest(self) -> None:
        self.bar.stop()
        self.setup.setEnabled(True)
        self.confirm.setEnabled(bool(self._path))
        if self.halt.hasFocus():
            self.confirm.setFocus()
        self._busy.hide()
