"""A user of the window, who has only a mouse and a keyboard."""

import time

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMainWindow,
    QPushButton,
)

import hdsb
from hdsb.case.case import wall_clock
from hdsb.case.store import Store
from hdsb.folders import store_path
from hdsb.ward.site import Site
from hdsb.ward.workstation import Workstation
from hdsb_gui.window import Window

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
_POPUP = Qt.WindowType.Popup


def flush():
    """Each level of nested layouts takes a turn of the event loop, and painting one more."""
    for _ in range(6):
        QApplication.processEvents()


def orphans():
    """Widgets that only Python owns. A collection on a worker's thread could destroy them there."""
    loose = (widget for widget in QApplication.topLevelWidgets() if widget.parent() is None)
    return [
        f"{type(widget).__name__} {widget.accessibleName()}"
        for widget in loose
        if not isinstance(widget, QMainWindow | QDialog) and widget.windowType() != _POPUP
    ]


class User:
    #: How long to wait for the window, and between looks at it, in seconds.
    patience, pause = 20, 0.001

    def __init__(self, clock=wall_clock):
        self.clock = clock
        self.window = Window(Workstation(Store(store_path(), clock), Site(), clock))
        self.window.setWindowState(Qt.WindowState.WindowNoState)
        self.window.resize(1366, 740)
        self.window.show()
        self.settle()

    @property
    def case(self):
        return self.window.desk.current

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    @property
    def graph(self):
        return self.window.centre.network.graph

    @property
    def banners(self):
        return " | ".join(notice.text for notice in self.window.banners.banners)

    def quit(self):
        while self.dialog:
            self.dialog.reject()
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def until(self, condition):
        deadline = time.monotonic() + self.patience
        while QApplication.processEvents() or not condition():
            assert time.monotonic() < deadline, "the window did not get there"
            time.sleep(self.pause)

    def settle(self):
        self.until(lambda: self.window.desk.idle and self.window.presenter.worker.idle)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if not QApplication.activePopupWidget():
            (self.dialog or self.window).activateWindow()
        flush()
        assert not orphans()

    def start(self, network, name="Test Patient", kind=hdsb.Kind.PATIENT):
        """A short cut past the dialogs, which have their own tests."""
        self.window.desk.station.sign("AB")
        case = hdsb.Case(network, kind=kind, clock=self.clock)
        self.window.desk.start(case, lambda case: case.identify(name, "100234"))
        self.settle()
        return case

    def click(self, widget, point=None, button=LEFT):
        assert widget.isVisible()
        assert widget.isEnabled()
        top = widget.window()
        place = widget.mapTo(top, point or widget.rect().center())
        # Qt sends a context menu to the widget that the mouse last moved over.
        QTest.mouseMove(top.windowHandle(), place + QPoint(1, 0))
        QTest.mouseClick(top.windowHandle(), button, Qt.KeyboardModifier.NoModifier, place)
        self.settle()

    def press(self, text):
        buttons = (self.dialog or self.window).findChildren(QPushButton)
        (found,) = (b for b in buttons if b.isVisible() and b.text() == text)
        self.click(found)

    def click_row(self, rows, title, button=LEFT):
        index = rows.index_of(next(row.key for row in rows.rows if title in row.title))
        rows.scrollTo(index)
        self.click(rows.viewport(), rows.visualRect(index).center(), button)

    def click_node(self, node, button=RIGHT):
        self.graph.ensureVisible(self.graph.nodes[node])
        self.click(self.graph.viewport(), self.graph.place_of(node), button)

    def choose(self, *titles):
        """Click through the menu that is open."""
        for title in titles:
            menu = QApplication.activePopupWidget()
            action = next(a for a in menu.actions() if a.text().replace("&", "").startswith(title))
            assert action.isEnabled()
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
            self.until(lambda menu=menu: QApplication.activePopupWidget() is not menu)
        self.settle()

    def menu(self, name, *titles):
        bar = self.window.menuBar()
        action = next(a for a in bar.actions() if a.text().replace("&", "") == name)
        QTest.mouseClick(bar, LEFT, pos=bar.actionGeometry(action).center())
        self.choose(*titles)

    def keys(self, *sequences):
        for sequence in sequences:
            QTest.keySequence(self._listener(), sequence)
            self.settle()

    def type(self, text):
        for letter in text:
            QTest.keyClick(self._listener(), letter)

    def enter(self, text):
        self.type(text)
        self.keys("Return")

    def pick_file(self, path):
        assert isinstance(self.dialog, QFileDialog)
        self.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.dialog.accept()
        self.settle()

    def listed(self, rows):
        return [" ".join(filter(None, (r.mark, r.title, r.figure, r.detail))) for r in rows.rows]

    def _listener(self):
        return (self.dialog or self.window).windowHandle()
