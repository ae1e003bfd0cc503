"""A user who picks at random among the things that the window in front offers.

An action is one choice from a menu, one click or key, one line typed, or one file picked.
"""

import random
import re

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSpinBox,
    QTabBar,
    QTableView,
    QWidget,
)

from hdsb_gui.entry import Entry
from tests.benchmarks.endurance_hands import Hands
from tests.gui.user import LEFT, RIGHT

NOTES = (
    "67M sudden chest pain, SOB, no fever",
    "54F pleuritic pain since yesterday, left calf swollen, HR 118, sats 89% on air",
    "dry cough for 3 days, temp 38.6, denies haemoptysis. Smoker. BP 82/50, drowsy",
    "no chest pain but sweating and nausea; father had an MI. " * 20,
    "qwerty <b>&amp; 1e999 %s \N{GRINNING FACE}",
)
WORDS = ("Ada", "Bo", "fever", "pain", "a", "0.2", "0.9", "35%", "3", "12", "120", "-1", "<i>&x")
KEYS = ("Tab", "Shift+Tab", "Down", "Up", "Right", "End", "Space", "Delete", "Return", "Ctrl+Z")
#: A clinician's load. With no limit, memory would rightly grow with the cases that are open.
MOST_CASES = 8
#: The share of actions after which the user does not wait for the work that they set off.
HASTE = 0.15
_CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QTabBar,
)


class RandomUser(Hands):
    def __init__(self, folder, seed):
        self.folder, self.random, self.actions = folder, random.Random(seed), 0
        self._network_seen = None
        super().__init__()

    @property
    def place(self):
        return self.dialog.windowTitle() if self.dialog else "Editor" if self.editors else "Window"

    def act(self):
        self.actions += 1
        self.clock.tick(0.1)
        popup = QApplication.activePopupWidget()
        if isinstance(popup, QMenu):
            self._begin("context menu")
            self._choose_from(popup)
        elif popup:
            self._begin("close a list")
            self.dismiss(popup)
        elif isinstance(self.dialog, QFileDialog):
            self._file()
        elif self.dialog:
            self._in_dialog()
        elif self.editors:
            self._one_of({self._menu: 8, self._control: 10, self._key: 2, self._close_editor: 1})
        else:
            self._in_window()
        self.settle(self.random.random() / 50 if self.random.random() < HASTE else None)

    def _begin(self, what, detail=""):
        self.watch.begin(f"{self.place}: {what}", " ".join(detail.split())[:40])

    def _one_of(self, weights):
        self.random.choices(list(weights), list(weights.values()))[0]()

    def _in_window(self):
        case = self.case
        if case is None:
            self._one_of({self._control: 2, self._menu: 1, self._switch: 1})
        elif len(self.window.desk.station.cases) > MOST_CASES and self.random.random() < 0.3:
            self._shortcut("Ctrl+W") if self.random.random() < 0.5 else self._menu("Delete the")
        elif case.state.play or case.state.closed:
            self._one_of({self._control: 12, self._menu: 4, self._key: 1, self._switch: 1})
        else:
            clinical = {self._finding: 6, self._note: 1, self._node: 3, self._undo: 1}
            self._one_of(
                clinical | {self._control: 8, self._menu: 7, self._key: 1, self._switch: 1}
            )

    def _in_dialog(self):
        dialog = self.dialog
        lines = [w for w in self._controls() if isinstance(w, QLineEdit) and not w.text()]
        # A dialog with much in it holds the user for longer.
        weights = {self._control: min(len(self._controls()), 12), self._key: 0.5}
        weights[lambda: self._shortcut("Escape")] = 3 if dialog.error.isVisible() else 0.7
        if dialog.confirm.isVisible() and dialog.confirm.isEnabled():
            weights[lambda: self._use(dialog.confirm)] = 3
        if lines:
            weights[lambda: self._use(lines[0])] = 4
        self._one_of(weights)

    def _controls(self):
        front = self.front
        return [
            widget
            for widget in front.findChildren(QWidget)
            if isinstance(widget, _CONTROLS)
            and widget.isVisible()
            and widget.isEnabled()
            and widget.window() is front
            and not isinstance(widget, QHeaderView)
            and not isinstance(widget.parent(), QSpinBox)
            and widget is not getattr(front, "cancel", None)
        ]

    def _control(self):
        if controls := self._controls():
            self._use(self.random.choice(controls))
        else:
            self._shortcut("Escape")

    def _use(self, widget):
        name, pick = widget.accessibleName() or type(widget).__name__, self.random
        if isinstance(widget, QAbstractButton):
            text = widget.text().replace("&", "")
            # The main window's buttons are worded by the case.
            self._begin(f"press {text}" if self.dialog else "press a button", text)
            self.click(widget, QPoint(8, widget.height() // 2))
        elif isinstance(widget, QLineEdit | QPlainTextEdit | QSpinBox):
            self._type_in(widget, name)
        elif isinstance(widget, QComboBox):
            self._begin("pick from a list", name)
            if widget.count():
                self.click(widget, QPoint(widget.width() - 8, widget.height() // 2))
                with self.watch:
                    row = widget.model().index(pick.randrange(widget.count()), 0)
                    widget.view().setCurrentIndex(row)
                self.keys("Return")
        elif isinstance(widget, QTabBar):
            tab = pick.choice([i for i in range(widget.count()) if widget.isTabVisible(i)])
            self._begin(f"tab {widget.tabText(tab).replace('&', '')}")
            self.click(widget, widget.tabRect(tab).center())
        elif isinstance(widget, QGraphicsView):
            self._node(widget)
        else:
            self._row(widget, name)

    def _row(self, view, name):
        pick, room = self.random, view.viewport().rect()
        spots = [
            QPoint(pick.randint(0, room.width()), pick.randint(0, room.height())) for _ in KEYS
        ]
        spot = next((spot for spot in spots if view.indexAt(spot).isValid()), QPoint(20, 8))
        how = pick.choice(("click", "right-click", "double-click"))
        typing = isinstance(view, QTableView) and pick.random() < 0.5
        self._begin("type in a cell" if typing else "click a row", f"{how} {name}")
        if typing:
            self.click(view.viewport(), spot)
            with self.watch:
                self.type(pick.choice(WORDS))
            self.keys("Return")
        else:
            button = RIGHT if how == "right-click" else LEFT
            self.click(view.viewport(), spot, button, double=how == "double-click")

    def _type_in(self, field, name):
        if isinstance(field, Entry):
            text = self._reading(whole="diagnosis" not in name and "node" not in name)
        elif isinstance(field, QSpinBox):
            text = str(self.random.randint(1, 4))
        else:
            text = "AB" if "initials" in name else self.random.choice(WORDS)
        self._begin("type", f"{name[:20]} {text}")
        self.fill(field, text)
        if isinstance(field, Entry) or not self.dialog:
            self.keys("Return")

    def _reading(self, whole=True):
        if self.editors or self.case:
            self._network_seen = self.network if self.editors else self.case.network
        if self._network_seen is None:
            return "fever"
        node = self.random.choice(list(self._network_seen.nodes.values()))
        return f"{node.id}={self.random.choice(node.states)}" if whole else node.label

    def _finding(self):
        self._enter("type a finding", self._reading())

    def _note(self):
        self._enter("type free text", self.random.choice(NOTES))

    def _enter(self, what, text):
        self._begin(what, text)
        self.fill(self.window.findings.entry, text)
        self.keys("Return")

    def _node(self, graph=None):
        graph = graph or self.graph
        if graph.isVisible() and graph.groups and self.random.random() < 0.2:
            self._group(graph, self.random.choice(list(graph.groups.values())))
            return
        if not (graph.isVisible() and graph.nodes):
            self._shortcut("Ctrl+1")
            return
        node = self.random.choice(list(graph.nodes))
        self._begin("click a node", node)
        with self.watch:
            graph.ensureVisible(graph.nodes[node])
        self.click(graph.viewport(), graph.place_of(node), self.random.choice((LEFT, RIGHT, RIGHT)))

    def _group(self, graph, group):
        self._begin("open or fold a group", group.name)
        with self.watch:
            graph.ensureVisible(group)
        self.click(graph.viewport(), graph.mapFromScene(group.sceneBoundingRect().center()))

    def _undo(self):
        self._shortcut(self.random.choice(("Ctrl+Z", "Ctrl+Z", "Ctrl+Y")))

    def _key(self):
        key = self.random.choice(KEYS)
        self._begin("a key", key)
        self.keys(key)

    def _shortcut(self, key):
        self._begin(key)
        self.keys(key)

    def _close_editor(self):
        self._shortcut("Ctrl+W")

    def _switch(self):
        self._begin("switch cases")
        self.click(self.window.header.cases)
        if menu := QApplication.activePopupWidget():
            self._choose_from(menu)

    def _menu(self, starting=""):
        bar = self.front.menuBar()
        offered = [
            (title, action)
            for title in bar.actions()
            for action in _offered(QMenu.menuInAction(title))
            if _words(action).startswith(starting)
        ]
        title, action = self.random.choice(offered)
        name = re.sub(r"^(Undo|Redo) .*", r"\1", _words(action))
        self._begin(f"{_words(title)} > {name}")
        self.open_menu(bar, title)
        if menu := QApplication.activePopupWidget():
            self.take(menu, action)
            if QMenu.menuInAction(action) and (inner := QApplication.activePopupWidget()):
                self._choose_from(inner)

    def _choose_from(self, menu):
        if not (offered := _offered(menu)):
            self.dismiss(menu)
            return
        action = self.random.choice(offered)
        self.watch.detail = _words(action)[:40]
        self.take(menu, action)

    def _file(self):
        dialog, pick = self.dialog, self.random
        if dialog.acceptMode() is QFileDialog.AcceptMode.AcceptSave:
            paths = [self.folder / f"saved{self.actions}"]
        elif dialog.fileMode() is QFileDialog.FileMode.Directory:
            paths = [self.folder]
        else:
            patterns = re.findall(r"\*\.[\w.]+", dialog.nameFilters()[0])
            paths = sorted(path for each in patterns for path in self.folder.glob(each))
        if paths and pick.random() < 0.9:
            path = pick.choice(paths)
            self._begin("pick a file", path.name)
            self.pick_file(path)
        else:
            self._shortcut("Escape")


def _words(action):
    return action.text().replace("&", "")


def _offered(menu):
    return [a for a in menu.actions() if a.isEnabled() and _words(a) not in ("", "Quit")]
