"""A user who works in the network editor."""

import os
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

import hdsb
from tests.gui.user import LEFT, User, flush, orphans


class Modeller(User):
    @property
    def editors(self):
        started = "commands" in vars(self.window.modelling)
        return self.window.modelling.commands.editors if started else []

    @property
    def editor(self):
        return self.editors[-1]

    @property
    def network(self):
        return self.editor.document.network

    @property
    def front(self):
        return self.dialog or (self.editor if self.editors else self.window)

    @property
    def message(self):
        return self.editor.strip.message.text()

    def quit(self):
        while self.dialog:
            self.dialog.reject()
        while self.editors:
            self.settle()
            if not self.editor.close():
                self.press("Discard")
        super().quit()

    def settle(self):
        for _ in range(2):
            self.until(self._idle)
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if not QApplication.activePopupWidget():
                self.front.activateWindow()
            flush()
        assert not orphans()

    def press(self, text):
        """A button by its accessible name or its text."""
        buttons = (b for b in self.front.findChildren(QPushButton) if b.isVisible())
        (found,) = (b for b in buttons if text == (b.accessibleName() or b.text().replace("&", "")))
        self.click(found)

    def editor_menu(self, name, *titles):
        bar = self.editor.menuBar()
        action = next(a for a in bar.actions() if a.text().replace("&", "") == name)
        QTest.mouseClick(bar, LEFT, pos=bar.actionGeometry(action).center())
        self.choose(*titles)

    def drop(self, *paths, on=None):
        """Through the window, so that it is Qt that finds who takes it."""
        top = self.front
        place = on.mapTo(top, on.rect().center()) if on else QPoint(300, 300)
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(QPointF(place), actions, data, LEFT, Qt.KeyboardModifier.ShiftModifier)
            QApplication.sendEvent(top.windowHandle(), event)
        assert event.dropAction() == Qt.DropAction.CopyAction
        self.settle()

    def drag(self, node, offset):
        graph, top = self.editor.nodes.graph, self.editor.windowHandle()
        start = graph.viewport().mapTo(self.editor, graph.place_of(node))
        QTest.mousePress(top, LEFT, pos=start)
        QTest.mouseMove(top, start + offset)
        QTest.mouseRelease(top, LEFT, pos=start + offset)
        self.settle()

    def edit(self, network):
        """Open it from a file, which is returned."""
        path = Path(os.environ["HDSB_HOME"], "clinic.hdsb")
        hdsb.save(network, path)
        self.drop(path)
        return path

    def pick(self, text):
        """From the menu that is open, by keyboard."""
        menu = QApplication.activePopupWidget()
        assert text in [action.text() for action in menu.actions()]
        while menu.activeAction().text() != text:
            QTest.keyClick(menu, Qt.Key.Key_Down)
        QTest.keyClick(menu, Qt.Key.Key_Return)
        self.settle()

    def find(self, text):
        self.keys("Ctrl+F", "Ctrl+A")
        self.enter(text)

    def cells(self, view):
        model = view.model()
        return [
            [model.index(r, c).data() for c in range(model.columnCount())]
            for r in range(model.rowCount())
        ]

    def _idle(self):
        workers = [self.window.desk, self.window.presenter.worker]
        if "commands" in vars(self.window.modelling):
            workers.append(self.window.modelling.commands.worker)
        for editor in self.editors:
            workers += [editor.document.drawing, editor.document.analysis]
        if worker := getattr(self.dialog, "worker", None):
            workers.append(worker)
        return all(w.idle for w in workers) and not any(e.document.busy for e in self.editors)

    def _listener(self):
        return self.front.windowHandle()
