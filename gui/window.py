"""The main window: it puts the views together, and gives each the same `Shown`."""

import re
from collections.abc import Callable

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QSplitter, QStackedWidget, QWidget

from hdsb.folders import home
from hdsb.ward.workstation import Workstation

from . import theme
from .banners import Banners
from .case_commands import CaseCommands
from .centre_view import CentreView
from .commands import Commands
from .desk import Desk
from .dialogs import Dialog, TextDialog, show_page
from .differential_view import DifferentialView
from .drops import DropWindow
from .findings_view import FindingsView
from .header import Header
from .help_page import help_page
from .housekeeping import Housekeeping
from .menu_bar import MenuBar
from .modelling.menu import Modelling
from .next_view import NextView
from .orders_view import OrdersView
from .presenter import Presenter, Shown
from .read_ahead import ReadAhead
from .teaching.menu import Teaching
from .waiting_page import WaitingPage
from .welcome import Welcome
from .widgets import column, fit_screen

# So strict that a finding typed ahead cannot pass for initials.
_INITIALS = re.compile(r"([^\W\d_]\.?){1,4}")


class Window(DropWindow):
    def __init__(self, station: Workstation) -> None:
        super().__init__()
        self._settings = QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)
        self.scheme = str(self._settings.value("colours", "System"))
        theme.apply_scheme(self.scheme)
        self.desk = Desk(station, self)
        self.presenter = Presenter(self.desk)
        self.commands = Commands(self, self.desk, self.presenter)
        self.cases = CaseCommands(self.commands)
        self.header = Header(self.commands, self.cases)
        self.banners = Banners(self.commands)
        self.welcome = Welcome(self.cases, lambda: self.teaching.commands.play())
        self.findings = FindingsView(self.commands)
        self.orders = OrdersView(self.commands)
        self.centre = CentreView(self.commands)
        self.differential = DifferentialView(self.commands)
        self.next = NextView(self.commands)
        self._close_later = QTimer(self, singleShot=True, interval=50)
        self._close_later.timeout.connect(self.close)
        # If a file could not be saved, the window stays open to say so.
        self.desk.failed.connect(self._close_later.stop)
        self._arrange()
        self.menus = MenuBar(self)
        self.presenter.changed.connect(self._present)
        self.desk.switched.connect(self._switched)
        self.desk.arrived.connect(lambda: self._waiting.hand_over(self.findings.entry))
        self.modelling = Modelling(self)
        self.teaching = Teaching(self)
        self.read_ahead = ReadAhead(self)
        self.housekeeping = Housekeeping(self, lambda: self.desk.idle and self.read_ahead.idle)
        self.desk.initials_needed.connect(self.ask_initials)
        self.desk.alert_raised.connect(lambda: QApplication.alert(self))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._recolour)
        self.desk.attempt(self.desk.open_most_pressing)

    def ask_initials(self, then: Callable[[], object] = lambda: None) -> None:
        def given(initials: str, dialog: Dialog) -> None:
            if not _INITIALS.fullmatch(initials):
                dialog.refuse("Type your initials: one to four letters. Your entry is waiting.")
                return
            self.desk.station.sign(initials)
            dialog.accept()
            then()

        prompt = "Your initials. They go with each entry that you make."
        parent = QApplication.activeModalWidget() or self
        TextDialog(parent, "Who is entering this?", prompt, given, confirm="Continue").open()

    def recommend(self) -> None:
        """Recommend Test for the selected node, or else for the leading diagnosis."""
        shown = self.presenter.shown
        if shown and (subject := shown.selected or (shown.explained and shown.explained[0].key)):
            self.presenter.recommend(*subject)

    def show_tab(self, index: int, focus: QWidget) -> None:
        self.centre.setCurrentIndex(index)
        focus.setFocus()

    def show_help(self) -> None:
        show_page(self, "How it works", help_page())

    def set_scheme(self, scheme: str) -> None:
        self.scheme = scheme
        self._settings.setValue("colours", scheme)
        self._recolour()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.desk.saving:
            self._close_later.start()
            event.ignore()
            return
        if not self.modelling.finish():
            event.ignore()
            return
        self.presenter.stop()
        self.teaching.stop()
        self.desk.stop()
        super().closeEvent(event)

    def _arrange(self) -> None:
        upright = Qt.Orientation.Vertical
        left = _splitter(upright, (self.findings, 400, 3), (self.orders, 250, 1))
        self.advice = _splitter(upright, (self.differential, 385, 3), (self.next, 275, 1))
        self._panes = _splitter(
            Qt.Orientation.Horizontal, (left, 280, 0), (self.centre, 670, 1), (self.advice, 400, 0)
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self._panes)
        self._waiting = WaitingPage(lambda: self.desk.show_case(None))
        self._pages.addWidget(self._waiting)
        body = QWidget()
        column(self.header, self.banners, self._pages, parent=body, margin=6).setStretch(2, 1)
        self.setCentralWidget(body)
        # No patient's name here: a window's title ends up in task bars and system logs.
        self.setWindowTitle("HDSB")
        if not fit_screen(self, 1366, 768):
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _switched(self) -> None:
        # A menu that was opened on one patient must not act on the next.
        while popup := QApplication.activePopupWidget():
            popup.close()
        if self.desk.opening:
            self._pages.setCurrentWidget(self._waiting)
            self._waiting.begin()
        else:
            self._pages.setCurrentWidget(self._panes if self.desk.current else self.welcome)
            (self.findings.entry if self.desk.current else self.welcome.example).setFocus()

    def _present(self, shown: Shown) -> None:
        views = self.header, self.banners, self.findings, self.orders
        for view in (*views, self.centre, self.differential, self.next):
            view.present(shown)

    def _recolour(self) -> None:
        theme.apply_scheme(self.scheme)
        if self.presenter.shown:
            self._present(self.presenter.shown)
        self.update()


def _splitter(orientation: Qt.Orientation, *parts: tuple[QWidget, int, int]) -> QSplitter:
    """Each part is a widget, its first size and its share of any more room."""
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=7)
    for index, (widget, _, stretch) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, stretch)
    splitter.setSizes([size for _, size, _ in parts])
    return splitter
