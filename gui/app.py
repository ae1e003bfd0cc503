"""Starting the window."""

import gc
import os
import signal
import sys
from functools import partial
from importlib import resources
from pathlib import Path

from PySide6.QtCore import (
    QEvent,
    QMessageLogContext,
    QTimer,
    QtMsgType,
    Signal,
    qInstallMessageHandler,
)
from PySide6.QtGui import QFileOpenEvent, QIcon, QPixmap
from PySide6.QtWidgets import QApplication

from hdsb import HdsbError, Kind
from hdsb.case.store import Store
from hdsb.folders import store_path
from hdsb.ward.site import load_site
from hdsb.ward.workstation import Workstation

from .dialogs import Dialog
from .housekeeping import share_one_heap
from .unexpected import FaultReporter
from .widgets import Text
from .window import Window


class Application(QApplication):
    #: macOS hands over a file in an event, and not on the command line.
    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def run(libraries: str, *, network: str | None = None, file: Path | None = None) -> int:
    """`libraries` says how to install what Qt needs, should it fail to start."""
    app = start_qt(libraries)
    faults = FaultReporter(app)
    faults.install()
    try:
        window = _show_window()
    except HdsbError as error:
        # Whoever started it from a desktop icon has no terminal to read.
        print(f"hdsb: {error}", file=sys.stderr, flush=True)
        Dialog(None, "HDSB cannot start", Text(str(error))).exec()
        return 2
    except Exception as error:
        faults.report(error)
        app.exec()
        # A half-made window's threads cannot be stopped, and Qt aborts on finding them.
        os._exit(1)
    app.file_opened.connect(partial(_open, window))
    if network:
        QTimer.singleShot(0, window, lambda: window.cases.new_case(Kind.PATIENT, network))
    if file:
        QTimer.singleShot(0, window, lambda: _open(window, file))
    signal.signal(signal.SIGINT, lambda *_: window.close())
    # All that is loaded by now is here to stay, and need not be swept at each collection.
    gc.freeze()
    return app.exec()


def try_out(libraries: str) -> dict[str, object]:
    from .trial import work_the_example

    start_qt(libraries)
    faults: list[BaseException] = []
    # Qt passes an error in a slot to this hook, and carries on as if all were well.
    usual, sys.excepthook = sys.excepthook, lambda _, error, __: faults.append(error)
    window = _show_window()
    try:
        return work_the_example(window)
    finally:
        window.close()
        sys.excepthook = usual
        if faults:
            raise faults[0]


def _show_window() -> Window:
    window = Window(Workstation(Store(store_path()), load_site()))
    window.show()
    return window


def _open(window: Window, path: Path) -> None:
    from .opening import open_file

    open_file(window, path.absolute())


def start_qt(libraries: str = "") -> Application:
    said: list[str] = []

    def on_message(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
        said.append(text)
        if kind is QtMsgType.QtFatalMsg:
            if any("could not connect to display" in line for line in said):
                advice = "The display cannot be reached. Check DISPLAY, or use `hdsb diagnose`."
            else:
                advice = libraries
            print(f"hdsb: The window could not be opened. {advice}", file=sys.stderr, flush=True)
            # Qt aborts as soon as this returns.
            os._exit(2)

    share_one_heap()
    qInstallMessageHandler(on_message)
    app = Application(["hdsb"])
    qInstallMessageHandler(None)
    app.setDesktopFileName("hdsb")
    app.setStyle("Fusion")
    icon = QPixmap()
    icon.loadFromData((resources.files("hdsb_resources") / "icon.svg").read_bytes())
    app.setWindowIcon(QIcon(icon))
    # While a worker computes, the GUI thread waits this long for its turn after each call into Qt.
    sys.setswitchinterval(0.0001)
    return app
