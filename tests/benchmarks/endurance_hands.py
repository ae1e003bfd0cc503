"""The mouse and keyboard of an endurance run, with every turn of the event loop timed."""

import time

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.benchmarks.endurance_record import Stopwatch
from tests.clinic import Clock
from tests.gui.modeller import Modeller
from tests.gui.user import LEFT

_PLAIN = Qt.KeyboardModifier.NoModifier
_KEYED_LETTERS = 3


class Hands(Modeller):
    def __init__(self):
        self.watch = Stopwatch()
        # QTest turns the event loop by itself, and a timer with no interval fires at each turn.
        self._pulse = QTimer(interval=0, timeout=self.watch.lap)
        self._pulse.start()
        super().__init__(Clock())
        self.watch.begin("Window: idle after the start")
        # No one has read the first screen and found a menu by then.
        while not self.window.read_ahead.idle:
            self.turn()
            time.sleep(0.01)

    def turn(self, times=1):
        for _ in range(times):
            with self.watch:
                QApplication.processEvents()
                QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self, patience=None):
        """Until all work is done and drawn, or for `patience` seconds."""
        start, quiet = time.monotonic(), 0
        while quiet < 4:
            self.turn()
            quiet = quiet + 1 if self._idle() else 0
            waited = time.monotonic() - start
            if not quiet:
                if patience is not None and waited > patience:
                    break
                assert waited < 120, "the window did not come to rest"
                time.sleep(0.002 + min(waited / 10, 0.02))
        if not (QApplication.activePopupWidget() or self.front.isActiveWindow()):
            self.front.activateWindow()
            self.turn(2)

    def click(self, widget, point=None, button=LEFT, *, double=False):
        top = widget.window()
        place, handle = widget.mapTo(top, point or widget.rect().center()), top.windowHandle()
        with self.watch:
            QTest.mouseMove(handle, place + QPoint(1, 0))
            (QTest.mouseDClick if double else QTest.mouseClick)(handle, button, _PLAIN, place)

    def keys(self, *sequences):
        for sequence in sequences:
            handle = self._listener()
            with self.watch:
                QTest.keySequence(handle, sequence)

    def fill(self, field, text):
        """The start is typed and the rest pasted, since each letter costs a repaint."""
        with self.watch:
            field.setFocus()
            field.selectAll()
            for letter in text[:_KEYED_LETTERS]:
                QTest.keyClick(self._listener(), letter)
        if rest := text[_KEYED_LETTERS:]:
            QApplication.clipboard().setText(rest)
            self.keys("Ctrl+V")

    def open_menu(self, bar, action):
        with self.watch:
            QTest.mouseClick(bar, LEFT, pos=bar.actionGeometry(action).center())
        self.turn(2)

    def take(self, menu, action):
        """By the keyboard, which also reaches the end of a menu that is taller than the screen."""
        with self.watch:
            menu.setActiveAction(action)
            QTest.keyClick(menu, Qt.Key.Key_Return)

    def dismiss(self, popup):
        with self.watch:
            QTest.keyClick(popup, Qt.Key.Key_Escape)

    def pick_file(self, path):
        dialog = self.dialog
        line = dialog.findChild(QLineEdit, "fileNameEdit")
        with self.watch:
            line.setText(str(path))
            dialog.accept()

    def quit(self):
        while popup := QApplication.activePopupWidget():
            popup.close()
        while self.dialog:
            self.dialog.done(0)
            self.settle()
        while self.editors:
            self.keys("Escape")
            self.editor.close()
            self.settle()
            if self.dialog:
                self.press("Discard")
                self.settle()
        self.watch.begin("Window: quit")
        with self.watch:
            self.window.close()
        self._pulse.stop()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _idle(self):
        teaching = vars(self.window.teaching).get("commands")
        return super()._idle() and (teaching is None or teaching.worker.idle)
