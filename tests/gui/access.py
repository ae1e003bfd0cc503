"""What someone who has only a keyboard, or a screen reader, finds in a window."""

import re
from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QMenu,
    QMenuBar,
    QProgressBar,
    QTabBar,
    QWidget,
)


def nameless(top):
    """Controls with nothing for a screen reader to say, on every tab, hidden ones too."""
    return [_path(each) for each in _own(top) if _is_control(each) and not _has_name(each)]


def clashes(top):
    """Alt keys that two things in sight, or two items of one menu, both claim."""
    in_sight = []
    groups = [in_sight]
    for each in _own(top):
        if isinstance(each, QMenuBar):
            in_sight += [action.text() for action in each.actions()]
        elif not each.isVisible():
            continue
        elif isinstance(each, QTabBar):
            in_sight += [each.tabText(i) for i in range(each.count()) if each.isTabVisible(i)]
        elif isinstance(each, QAbstractButton) or (isinstance(each, QLabel) and each.buddy()):
            in_sight.append(each.text())
    groups += [[action.text() for action in menu.actions()] for menu in top.findChildren(QMenu)]
    found = []
    for texts in groups:
        claims = Counter(map(_mnemonic, texts))
        found += [text for text in texts if _mnemonic(text) and claims[_mnemonic(text)] > 1]
    return found


def _own(top):
    return [each for each in top.findChildren(QWidget) if each.window() is top]


def _is_control(widget):
    parent = widget.parentWidget()
    if widget.focusProxy() and not isinstance(widget, QAbstractItemView | QComboBox):
        return False
    if isinstance(parent, QComboBox | QAbstractSpinBox | QTabBar):
        return False
    return isinstance(widget, QProgressBar) or bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)


def _has_name(widget):
    if widget.accessibleName():
        return True
    if isinstance(widget, QComboBox | QTabBar):
        # Qt would give its present choice, which does not say what is being chosen.
        return False
    if isinstance(widget, QAbstractButton | QLabel) and not widget.text():
        # It is hidden until it has something to say.
        return not widget.isVisible()
    said = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
    return any(map(str.isalnum, said))


def _mnemonic(text):
    found = re.search("&(.)", text.replace("&&", ""))
    return found and found[1].lower()


def _path(widget):
    name = type(widget).__name__
    return name if widget.isWindow() else f"{_path(widget.parentWidget())} > {name}"
