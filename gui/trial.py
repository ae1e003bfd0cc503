"""The window's part of `hdsb self-test`: the example case, worked as a user would."""

import time
from collections.abc import Callable

from PySide6.QtWidgets import QApplication

from hdsb import Priority
from hdsb.exchange import report

from .printing import as_pdf
from .window import Window

_PATIENCE = 60
_TEST = "StrokeVolume"


def work_the_example(window: Window) -> dict[str, object]:
    """What was found, for the caller to judge. Raises `TimeoutError` if the window gets stuck."""
    window.cases.start_example()
    _until(window, lambda: window.windowHandle().isExposed() and window.presenter.shown)
    case, shown = window.commands.case, window.presenter.shown
    leading = shown and shown.figures and shown.figures.differential[0].node
    window.commands.order(_TEST, Priority.ROUTINE)
    window.commands.step_clock(60)
    _until(window, lambda: not case.state.pending)
    return {
        "icon": not window.windowIcon().isNull(),
        "leading": leading,
        "answered": _TEST in case.state.findings,
        "pdf": as_pdf(report.handover(case.log, case.now)).startswith(b"%PDF"),
    }


def _until(window: Window, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not (condition() and window.desk.idle and window.presenter.worker.idle):
        if time.monotonic() > deadline:
            raise TimeoutError(f"the window did not answer within {_PATIENCE} seconds")
        QApplication.processEvents()
        time.sleep(0.005)
