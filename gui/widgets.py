"""Small widgets on which users' text stays text."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from hdsb.reasoning.wording import printable

from .theme import Tone

STRETCH = None
#: Room for a title bar and borders, whose size is not known until a window is on screen.
_FRAME = QSize(40, 70)


def literal(text: str) -> str:
    """Text for a menu or a button, where & would mark a shortcut and a tab a second column."""
    return printable(text).replace("&", "&&")


def tip(text: str) -> str:
    """Text for a tooltip, which Qt would read as HTML if it looked like it."""
    return f"<qt>{escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


class Text(QLabel):
    """A plain-text label. With `most`, longer text is cut, and whole in the tooltip."""

    def __init__(
        self,
        text: str = "",
        tone: Tone = Tone.PLAIN,
        *,
        bold: bool = False,
        scale: float = 1.0,
        wrap: bool = True,
        most: int = 2000,
    ) -> None:
        super().__init__()
        self._tone, self._most = tone, most
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        if wrap:
            # One long word must not be able to widen the window.
            self.setMinimumWidth(40)
        font = self.font()
        font.setBold(bold)
        font.setPointSizeF(font.pointSizeF() * scale)
        self.setFont(font)
        self.put(text)

    def put(self, text: str, tone: Tone | None = None) -> None:
        cut = len(text) > self._most
        self.setText(f"{text[: self._most]}…" if cut else text)
        self.setToolTip(tip(text[:2000]) if cut else "")
        self._tone = tone or self._tone
        self._colour()

    def say(self, text: str, tone: Tone | None = None) -> None:
        """Like `put`, but it takes no room while it has nothing to say."""
        self.put(text, tone)
        self.setVisible(bool(text))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._colour()

    def _colour(self) -> None:
        if self.palette().color(QPalette.ColorRole.WindowText) != self._tone.ink:
            palette = QPalette()
            palette.setColor(QPalette.ColorRole.WindowText, self._tone.ink)
            self.setPalette(palette)


class Panel(QWidget):
    """A rounded patch of colour behind its children."""

    def __init__(self, tone: Tone) -> None:
        super().__init__()
        self.tone = tone

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.tone.fill)
            painter.drawRoundedRect(self.rect(), 4, 4)


class _Button(QPushButton):
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        # Fusion marks the focus faintly, and only after Tab, yet Space here may record a finding.
        if self.hasFocus():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(Tone.BLUE.ink, 2))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 3, 3)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # By the second click, the button may stand for the next question or the next order.
        if self.autoRepeat():
            super().mouseDoubleClickEvent(event)


def button(text: str, pressed: Callable[[], object], hint: str = "") -> QPushButton:
    made = _Button(text)
    # A click or the program may leave the focus here, and Enter must not then press it unmeant.
    made.setAutoDefault(False)
    made.setToolTip(tip(hint))
    made.clicked.connect(lambda: pressed())
    return made


def fit_screen(window: QWidget, width: int, height: int) -> bool:
    """Give a window that size, or as much as its screen has. Says whether it had enough."""
    wanted = QSize(width, height)
    size = wanted.boundedTo(window.screen().availableSize() - _FRAME)
    window.resize(size)
    return size == wanted


def named_tabs(name: str) -> QTabWidget:
    made = QTabWidget()
    made.tabBar().setAccessibleName(name)
    return made


def action(menu: QMenu, text: str, chosen: Callable[[], object], *keys: str) -> QAction:
    made = menu.addAction(text)
    made.setShortcuts([*map(QKeySequence, keys)])
    made.triggered.connect(lambda: chosen())
    return made


def passing_menu(parent: QWidget) -> QMenu:
    """A menu that is deleted once it has closed."""
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    return menu


def row(
    *parts: QWidget | QLayout | None, parent: QWidget | None = None, margin: int = 0
) -> QBoxLayout:
    return _fill(QHBoxLayout(parent) if parent else QHBoxLayout(), parts, margin)


def column(
    *parts: QWidget | QLayout | None, parent: QWidget | None = None, margin: int = 0
) -> QBoxLayout:
    return _fill(QVBoxLayout(parent) if parent else QVBoxLayout(), parts, margin)


def _fill(
    layout: QBoxLayout, parts: tuple[QWidget | QLayout | None, ...], margin: int
) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(5)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
