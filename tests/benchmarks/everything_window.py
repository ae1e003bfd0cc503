"""Each feature through the window. What is timed is inside `with timer`."""

from pathlib import Path

from PySide6.QtWidgets import QApplication

import hdsb
from hdsb_gui.work import ProgressDialog
from tests.benchmarks.everything_inputs import NETWORK, TARGET, TEACHER, VARIANTS
from tests.gui.modeller import Modeller


class AnyUser(Modeller):
    """Waits for teaching too, and for longer than a test would."""

    patience, pause = 300, 0.004

    def __init__(self):
        super().__init__()
        self.window.desk.station.sign("AB")

    def open_case(self, path):
        self.menu("Case", "Import a case")
        self.pick_file(path)

    def open_scenario(self, path):
        self.menu("Teach", "Edit or hand out")
        self.press("Open a scenario file…")
        self.pick_file(path)

    def learn(self):
        self.press("Learn")
        assert self.dialog.outcome.isVisible()
        self.until(lambda: self.dialog.outcome.plot.image is not None)

    def _idle(self):
        teaching = vars(self.window.teaching).get("commands")
        busy = isinstance(self.dialog, ProgressDialog) or (teaching and not teaching.worker.idle)
        return not busy and super()._idle()


def assess(user, given, timer):
    user.menu("Case", "Import a case")
    with timer:
        user.pick_file(given.case)
    assert user.window.presenter.shown.now.differential


def one_more(user, given, timer):
    user.open_case(given.case)
    user.type("=".join(given.findings[-1]))
    with timer:
        user.keys("Return")
    assert len(user.window.presenter.shown.now.findings) == len(given.findings)


def text(user, given, timer):
    case = user.start(hdsb.load(NETWORK))
    QApplication.clipboard().setText(given.note)
    with timer:
        user.keys("Ctrl+V", "Return", "Return")
    assert case.state.findings


def open_network(user, given, timer):
    with timer:
        user.drop(given.network)
    assert user.editors


def convert(user, given, timer):
    user.menu("Network", "Export")
    user.press("Open a network file…")
    with timer:
        user.pick_file(given.network)
        user.press("Continue")
        user.press("Export…")
        user.pick_file(Path("out.xdsl").absolute())
    assert Path("out.xdsl").exists()


def check(user, given, timer):
    with timer:
        user.drop(given.network)
        user.editor.turn_to(user.editor.sense)
        user.settle()
    assert user.editor.sense.lines.rows


def learn(user, given, timer):
    with timer:
        user.drop(given.to_learn)
        target = user.dialog.setup.target
        target.setCurrentIndex(target.findData(TARGET))
        user.settle()
        user.learn()


def refit(user, given, timer):
    user.start(hdsb.load(TEACHER))
    user.menu("Network", "Refit")
    with timer:
        user.keys("Return")
        user.pick_file(given.to_learn)
        user.learn()


def handover(user, given, timer):
    user.open_case(given.stay)
    with timer:
        user.keys("Ctrl+Shift+C")
    assert "Test Patient" in QApplication.clipboard().text()


def handover_pdf(user, given, timer):
    user.open_case(given.stay)
    user.keys("Ctrl+P")
    with timer:
        user.pick_file(Path("out.pdf").absolute())
    assert Path("out.pdf").exists()


def export_fhir(user, given, timer):
    user.open_case(given.stay)
    user.menu("Case", "Export as FHIR")
    with timer:
        user.pick_file(Path("out.json").absolute())
    assert Path("out.json").exists()


def import_fhir(user, given, timer):
    case = user.start(hdsb.load(NETWORK))
    user.keys("Ctrl+I")
    with timer:
        user.pick_file(given.bundle)
        user.press("Import")
    assert case.state.findings


def variants(user, given, timer):
    (folder := Path("out").absolute()).mkdir()
    user.menu("Teach", "Generate variants")
    user.dialog.networks.setCurrentText(NETWORK)
    user.dialog.count.setValue(VARIANTS * given.scale)
    user.settle()
    user.press("Choose a folder…")
    with timer:
        user.pick_file(folder)
    assert len(list(folder.iterdir())) == VARIANTS * given.scale


def preview(user, given, timer):
    with timer:
        user.open_scenario(given.scenario)
        user.dialog.tabs.setCurrentIndex(user.dialog.tabs.count() - 1)
        user.settle()
    assert "simulated learners" in user.dialog.preview.toPlainText()


def handout(user, given, timer):
    with timer:
        user.open_scenario(given.scenario)
        user.press("Hand out…")
        user.press("Save the handout…")
        user.pick_file(Path("out.hdsbhandout").absolute())
    assert Path("out.hdsbhandout").exists()


def debrief(user, given, timer):
    user.menu("Teach", "Open an attempt")
    with timer:
        user.pick_file(given.attempt)
    assert type(user.dialog).__name__ == "DebriefDialog"


def gather(user, given, timer):
    user.menu("Teach", "Gather a class")
    with timer:
        user.pick_file(given.attempts)
    assert user.dialog.tables
