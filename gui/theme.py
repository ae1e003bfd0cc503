"""Light and dark colours."""

from dataclasses import dataclass
from enum import Enum
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QToolTip

SCHEMES = ("System", "Light", "Dark")


class Tone(Enum):
    """Each is an ink and a fill for light, then the same for dark."""

    PLAIN = ("#1b1f24", "#ffffff", "#e6e9ee", "#1b1f25")
    GREY = ("#58616d", "#eceef1", "#a5aebb", "#2c323b")
    BLUE = ("#1757a8", "#d8e8fc", "#8fc0ff", "#1b3556")
    RED = ("#b3261e", "#fddcd9", "#ff9d94", "#55211d")
    ORANGE = ("#8f4a00", "#ffe2b3", "#ffbb66", "#523509")
    GREEN = ("#1b6b35", "#d9f2e0", "#86dba2", "#1b3f28")

    @property
    def ink(self) -> QColor:
        return _colour(self.value[2 if _theme.dark else 0])

    @property
    def fill(self) -> QColor:
        return _colour(self.value[3 if _theme.dark else 1])


@dataclass
class _Theme:
    dark: bool = False


_theme = _Theme()
_colour = cache(QColor)


def is_dark() -> bool:
    return _theme.dark


def apply_scheme(scheme: str) -> None:
    system_dark = QGuiApplication.styleHints().colorScheme() is Qt.ColorScheme.Dark
    _theme.dark = scheme == "Dark" or (scheme != "Light" and system_dark)
    window = QColor("#24292f" if _theme.dark else "#f4f5f7")
    palette = QPalette(Tone.GREY.fill, window)
    role = QPalette.ColorRole
    for roles, colour in (
        ((role.Base, role.ToolTipBase), Tone.PLAIN.fill),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), Tone.PLAIN.ink),
        ((role.PlaceholderText,), Tone.GREY.ink),
        ((role.Highlight, role.Accent), QColor("#1d5fb8")),
        ((role.HighlightedText,), QColor("white")),
        ((role.Link,), Tone.BLUE.ink),
        ((role.AlternateBase,), window),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#858d98"))
    QApplication.setPalette(palette)
    QApplication.setPalette(outlined(palette), "QCheckBox")  # type: ignore[arg-type]
    edged = QPalette(palette)
    if _theme.dark:
        # Fusion edges fields and cells in a darker window colour. It must show, under the focus.
        edged.setColor(role.Window, QColor("#5f6875"))
    for kind in ("QLineEdit", "QPlainTextEdit", "QTableView"):
        QApplication.setPalette(edged, kind)  # type: ignore[arg-type]
    QApplication.setPalette(palette, "QHeaderView")  # type: ignore[arg-type]
    QApplication.setPalette(outlined(palette), "QMenu")  # type: ignore[arg-type]
    QToolTip.setPalette(palette)


def outlined(palette: QPalette) -> QPalette:
    """For tick boxes and menus. Fusion's outline is a darker window colour, lost in the dark."""
    bright = QPalette(palette)
    if _theme.dark:
        bright.setColor(QPalette.ColorRole.Window, Tone.PLAIN.ink)
    return bright
