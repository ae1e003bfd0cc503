import sys
import threading

import pytest
from PySide6.QtCore import QTimer

from hdsb_gui.unexpected import FaultDialog, FaultReporter, describe

NAME = "Test Patient"


@pytest.fixture
def reporter(user, monkeypatch):
    for owner, hook in ((sys, "excepthook"), (sys, "unraisablehook"), (threading, "excepthook")):
        monkeypatch.setattr(owner, hook, getattr(owner, hook))
    return FaultReporter(user.window)


def fail():
    try:
        {}[NAME]
    except KeyError as error:
        raise ValueError(f"{NAME} has a low pressure") from error


def test_the_details_give_kinds_and_places_but_no_message():
    with pytest.raises(ValueError, match=NAME) as caught:
        fail()
    details = describe(caught.value)
    assert details.startswith("ValueError\n  gui/test_unexpected.py:")
    assert "After KeyError" in details
    assert NAME not in details


@pytest.mark.parametrize("where", ["slot", "worker", "thread"])
def test_a_fault_shows_a_dialog_keeps_the_case_and_logs_no_name(
    user, reporter, alarm, capfd, where
):
    reporter.install()
    case = user.start(alarm, NAME)
    user.enter("CVP=Low")
    desk = user.window.desk
    if where == "slot":
        QTimer.singleShot(0, fail)
    elif where == "worker":
        desk.background.ask("fault", fail, print, desk.report)
    else:
        (thread := threading.Thread(target=fail)).start()
        thread.join()
    user.until(lambda: isinstance(user.dialog, FaultDialog))
    user.settle()
    user.keys("Return")
    shown, logged = user.dialog.details.toPlainText(), capfd.readouterr().err
    assert "in fail" in shown
    assert shown in logged
    assert NAME not in logged
    user.press("Close")
    user.enter("BP=Low")
    assert desk.station.store.open(case.id).state.evidence.findings == {"CVP": "Low", "BP": "Low"}


def test_a_fault_in_a_timer_is_shown_once(user, reporter, capfd):
    reporter.install()
    ticks = []
    timer = QTimer(user.window, interval=1, timeout=lambda: ticks.append(1) or fail())
    timer.start()
    user.until(lambda: user.dialog and len(ticks) > 5)
    user.dialog.reject()
    enough = len(ticks) + 10
    user.until(lambda: len(ticks) > enough)
    timer.stop()
    assert user.dialog is None
    assert capfd.readouterr().err.count("hdsb: unexpected") == 1
