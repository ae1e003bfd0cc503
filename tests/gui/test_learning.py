import threading
from itertools import product

import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QWidget

import hdsb
from hdsb_gui import theme
from hdsb_gui.dialogs import TextDialog
from hdsb_gui.learning import dialog as module
from hdsb_gui.learning.dialog import LearnDialog
from tests.clinic import disease, network_of, sign
from tests.learning.clinic_table import flu_rows, saved, with_column

ROWS = with_column(flu_rows(80), "MRN", range(80))


@pytest.fixture
def opened(qtbot, tmp_path):
    parent, before = QWidget(), set(threading.enumerate())

    def open_dialog(content=ROWS, network=None):
        dialog = LearnDialog(parent, saved(tmp_path, content), network)
        dialog.open()
        qtbot.waitUntil(lambda: dialog.worker.idle)
        return dialog

    yield open_dialog
    parent.deleteLater()
    qtbot.waitUntil(lambda: set(threading.enumerate()) <= before)


@pytest.fixture
def endless(monkeypatch):
    """Learning that goes on until it is stopped. The list gets the thread that it ran on."""
    ended = []

    def learn(*_, progress, **__):
        try:
            while not threading.Event().wait(0.005):
                progress(3, 10)
        finally:
            ended.append(threading.current_thread())

    monkeypatch.setattr(module, "learn", learn)
    return ended


def pick(dialog, heading):
    view = dialog.setup.columns
    view.setCurrentItem(view.findItems(heading, Qt.MatchFlag.MatchStartsWith)[0])
    return view


def finish(qtbot, dialog):
    qtbot.waitUntil(lambda: dialog.worker.idle)
    dialog.confirm.click()
    qtbot.waitUntil(lambda: dialog.outcome.plot.image is not None, timeout=60_000)


def handed_over(qtbot, dialog):
    with qtbot.waitSignal(dialog.learned) as signal:
        dialog.confirm.click()
    return signal.args[0]


def unnamed(dialog):
    tabbed = (w for w in dialog.findChildren(QWidget) if w.focusPolicy() & Qt.FocusPolicy.TabFocus)
    faces = [QAccessible.queryAccessibleInterface(w) for w in tabbed if w.isVisible()]
    assert len(faces) > 4
    return [face.object() for face in faces if not face.text(QAccessible.Text.Name)]


def test_the_users_choices_reach_the_network(qtbot, opened):
    dialog = opened()
    setup = dialog.setup
    assert (setup.target.currentText(), setup.normal.currentText()) == ("Diagnosis", "no flu")
    assert setup.remark.text() == "MRN: It looks like an identifier."
    assert not unnamed(dialog)
    qtbot.keyClick(pick(dialog, "Throat"), Qt.Key.Key_Space)
    pick(dialog, "Temperature")
    setup.cut.click()
    cuts = dialog.findChild(TextDialog)
    cuts.line.setText("37,5")
    cuts.confirm.click()
    assert "Cannot read the cuts" in cuts.error.text()
    cuts.line.setText("37.5")
    cuts.confirm.click()
    setup.every_column.setChecked(True)
    setup.structure.setCurrentIndex(setup.structure.findData("naive"))
    finish(qtbot, dialog)
    assert f"AUROC {dialog.outcome.outcome.check.auroc:.2f}" in dialog.outcome.headline.text()
    assert not unnamed(dialog)
    dialog.outcome.title.setText("Winter flu")
    network = handed_over(qtbot, dialog)
    assert network.title == "Winter flu"
    assert list(network.nodes) == ["Diagnosis", "Temperature", "Cough", "Shivers", "Shoe size"]
    assert network.nodes["Temperature"].states == ("under 37.5 °C", "37.5 °C or more")


def test_what_was_left_out_heads_the_report(qtbot, opened):
    dialog = opened([*ROWS, [80, *ROWS[1][1:-1], ""]])
    finish(qtbot, dialog)
    assert dialog.outcome.report.toPlainText().startswith("Worth knowing\nLeft out row 82")


def test_the_open_network_is_refitted(qtbot, opened):
    old = network_of(disease("Shivers", 0.1), sign("Cough", "Shivers", 0.7, 0.3))
    dialog = opened(network=old)
    dialog.setup.goal.setCurrentIndex(1)
    qtbot.waitUntil(lambda: dialog.worker.idle)
    assert [line.heading for line in dialog.setup.columns.lines[:2]] == ["Cough", "Shivers"]
    assert dialog.setup.advice.text().endswith(f"match a node: 2 of {len(ROWS[0])}.")
    assert not unnamed(dialog)
    finish(qtbot, dialog)
    assert "(it was " in dialog.outcome.headline.text()
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert dialog.setup.isVisible(), "Escape goes back to the choices"
    dialog.confirm.click()
    qtbot.waitUntil(dialog.outcome.isVisible)
    network = handed_over(qtbot, dialog)
    assert isinstance(network, hdsb.Network)
    assert network.nodes["Shivers"].table[0] > 0.3


def test_learning_shows_progress_and_escape_stops_it_but_keeps_the_choices(qtbot, opened, endless):
    dialog = opened()
    qtbot.keyClick(pick(dialog, "Throat"), Qt.Key.Key_Space)
    dialog.confirm.click()
    qtbot.waitUntil(lambda: (dialog.bar.value(), dialog.bar.maximum()) == (3, 10))
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    qtbot.waitUntil(lambda: bool(endless))
    assert endless[0] is not threading.main_thread()
    assert dialog.isVisible()
    assert dialog.confirm.isEnabled()
    assert dialog.setup.left_out == ["MRN", "Throat"]


@pytest.mark.parametrize("leave", [LearnDialog.reject, LearnDialog.deleteLater])
def test_learning_ends_with_its_dialog(qtbot, opened, endless, leave):
    dialog = opened()
    dialog.confirm.click()
    qtbot.waitUntil(lambda: dialog.bar.value() == 3)
    leave(dialog)
    qtbot.waitUntil(lambda: bool(endless))


def test_a_bad_file_is_explained_and_another_can_be_chosen(qtbot, opened, tmp_path):
    dialog = opened("Age,Cough\n")
    assert "a header but no rows" in dialog.error.text()
    dialog.take(saved(tmp_path, [row[:-1] for row in ROWS]))
    qtbot.waitUntil(lambda: dialog.worker.idle)
    assert not dialog.error.isVisible()
    dialog.confirm.click()
    assert dialog.error.text() == dialog.setup.advice.text()
    assert "Choose the column" in dialog.error.text()


def test_an_empty_tick_box_shows_in_the_dark(qapp, opened):
    def brightest(widget, box):
        image = widget.grab(box).toImage()
        pixels = product(range(image.width()), range(image.height()))
        return max(image.pixelColor(x, y).lightness() for x, y in pixels)

    qapp.setStyle("Fusion")
    theme.apply_scheme("Dark")
    try:
        setup = opened().setup
        tick, view = setup.every_column, pick(setup.window(), "Cough")
        assert not tick.isChecked()
        assert brightest(tick, QRect(0, 0, 15, tick.height())) > 130
        unticked = view.visualItemRect(view.topLevelItem(0))
        assert brightest(view.viewport(), QRect(0, unticked.y(), 15, unticked.height())) > 130
    finally:
        theme.apply_scheme("Light")
