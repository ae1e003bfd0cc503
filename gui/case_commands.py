"""What the user can do with whole cases: start, close, delete, report, exchange and set up."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from hdsb import Case, Kind
from hdsb.case import Log
from hdsb.case import events as ev
from hdsb.case.packing import SUFFIX, export_case, import_case, pack_network
from hdsb.case.policies import chosen
from hdsb.exchange import fhir_export, fhir_import, report
from hdsb.files import write_bytes
from hdsb.reasoning.wording import listing
from hdsb.ward.patient import example_case, hidden_diagnoses

from .case_dialogs import CaseListDialog, NewCaseDialog, RenameDialog, ready
from .commands import Commands
from .dialogs import Dialog, ask_first, choose_file
from .network_box import Source
from .printing import as_pdf
from .value_dialogs import ImportDialog
from .widgets import Text

_CASE_FILES = f"HDSB cases (*{SUFFIX})"
_EXAMPLE_HINT = (
    "A low venous pressure has been entered. Right-click Hypovolaemia and choose Recommend Test, "
    "press Order and then Next result, and watch the differential change. F1 explains more."
)
_FHIR_FILES = "FHIR JSON (*.json)"


class CaseCommands:
    def __init__(self, commands: Commands) -> None:
        self._commands, self._desk, self._window = commands, commands.desk, commands.window

    def new_case(self, kind: Kind, source: Source = "") -> None:
        NewCaseDialog(self._window, self._desk, kind, source).open()

    def start_example(self) -> None:
        desk = self._desk

        def start(case: Case) -> None:
            desk.start(case, done=lambda: desk.informed.emit(_EXAMPLE_HINT))

        desk.background.ask("example", lambda: example_case(ready("alarm")), start, desk.report)

    def list_cases(self) -> None:
        CaseListDialog(self._window, self._desk).open()

    def rename(self) -> None:
        RenameDialog(self._window, self._desk, self._commands.case).open()

    def close(self) -> None:
        case, desk = self._commands.case, self._desk
        shown = self._commands.presenter.shown
        now = shown.now if shown and shown.log.state.evidence is case.state.evidence else None

        def close() -> None:
            desk.act(case, lambda case: case.record(ev.Closed()), lambda: desk.put_away(case))

        if play := case.state.play:
            # A warning would give the learner what their support may not.
            (partial(desk.put_away, case) if play.committed else close)()
            return
        risks = [risk.label for risk in now.open_risks] if now and now.has_complaint else []
        warnings = (
            "The patient is unstable." if case.state.evidence.flags else "",
            f"Not excluded: {listing(risks)}." if risks else "",
            "The differential has reopened." if now and now.reopened else "",
            "" if now else "There is no assessment of the latest findings.",
        )
        if any(warnings) and not (case.state.pending or case.state.closed):
            question = f"Close the case of {case.state.who}? {' '.join(filter(None, warnings))}"
            ask_first(self._window, "Close the case", question, "Close anyway", close)
        else:
            close()

    def delete(self) -> None:
        case, desk = self._commands.case, self._desk

        def delete() -> None:
            desk.act(
                case, lambda case: desk.station.store.delete(case.id), lambda: desk.put_away(case)
            )

        question = (
            f"Delete the case of {case.state.who}, with all its events? This cannot be undone."
        )
        ask_first(self._window, "Delete the case", question, "Delete", delete)

    def reveal(self) -> None:
        case, desk = self._commands.case, self._desk

        def show(found: Sequence[str]) -> None:
            if case is desk.current:
                has = ", ".join(found) or "none of this network's diagnoses"
                words = Text(f"The simulated patient has: {has}.")
                Dialog(self._window, "The hidden patient", words).open()

        job = partial(hidden_diagnoses, case.log, case.now)
        desk.background.ask("reveal", job, show, desk.report)

    def copy_handover(self) -> None:
        case, desk = self._commands.case, self._desk
        log, at = case.log, case.now

        def copy(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            desk.informed.emit(f"The handover for {log.state.who} is on the clipboard.")

        desk.background.ask(
            "copy", lambda: report.as_text(report.handover(log, at)), copy, desk.report
        )

    def save_handover(self) -> None:
        def write(log: Log, at: datetime, path: Path) -> None:
            write_bytes(path, as_pdf(report.handover(log, at)))

        self._save("Save the handover", "PDF (*.pdf)", ".pdf", write)

    def export_case(self) -> None:
        self._save(
            "Export the case", _CASE_FILES, SUFFIX, lambda log, _, path: export_case(log, path)
        )

    def export_fhir(self) -> None:
        self._save("Export as FHIR", _FHIR_FILES, ".json", fhir_export.export_bundle)

    def import_case(self) -> None:
        choose_file(self._window, "Import a case", _CASE_FILES, self.import_from)

    def import_from(self, path: Path) -> None:
        desk = self._desk

        def read() -> Case:
            case = import_case(path)
            # Storing it would otherwise do this on the GUI thread.
            pack_network(case.network)
            return case

        desk.background.ask(f"import {path}", read, desk.start, desk.report)

    def import_results(self) -> None:
        case, desk = self._commands.case, self._desk

        def read(path: Path) -> None:
            desk.background.ask(
                "import",
                lambda: fhir_import.preview(case, path),
                lambda preview: ImportDialog(self._window, desk, case, preview).open(),
                desk.report,
            )

        choose_file(self._window, "Import results", _FHIR_FILES, read)

    def choose_policy(self) -> None:
        case, desk = self._commands.case, self._desk

        def use(event: ev.PolicySet) -> None:
            desk.act(case, lambda _: case.record(event))

        def read(path: Path) -> None:
            self._commands.presenter.worker.ask(
                "policy", lambda: chosen(path, case.network, keep=True), use, desk.report
            )

        choose_file(self._window, "Use a policy file", "Policies (*.onnx)", read)

    def use_bundled_policy(self) -> None:
        self._commands.do(lambda case: case.use_policy(None))

    def _save(
        self, title: str, pattern: str, suffix: str, write: Callable[[Log, datetime, Path], object]
    ) -> None:
        case, desk = self._commands.case, self._desk

        def save(path: Path) -> None:
            desk.save(path, partial(write, case.log, case.now, path))

        # No patient's name here: a file's name ends up in lists of recent files.
        name = f"case-{case.now.astimezone():%Y-%m-%d-%H%M%S}"
        choose_file(self._window, title, pattern, save, suffix.removeprefix("."), name)
