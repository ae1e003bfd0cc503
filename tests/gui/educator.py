"""What an educator and a learner do in the window, for the tests of teaching."""

from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QLabel,
    QLineEdit,
    QTextEdit,
    QWidget,
)

from hdsb_gui.work import ProgressDialog
from tests.teaching.school import bundled


def wait(user):
    """Until the teaching thread has answered, and whatever that set off has settled."""
    worker = user.window.teaching.commands.worker
    user.until(lambda: worker.idle and not isinstance(user.dialog, ProgressDialog))
    user.settle()


def pick(box, text):
    box.setCurrentIndex(next(i for i in range(box.count()) if box.itemText(i).startswith(text)))


def fill(user, field, text):
    field.setFocus()
    user.keys("Ctrl+A")
    user.type(text)


def pick_file(user, path):
    user.pick_file(path)
    wait(user)


def alt(user, letter):
    """A button's own key presses it only after a moment."""
    before = user.dialog
    user.keys(f"Alt+{letter}")
    user.until(lambda: user.dialog is not before)
    wait(user)


def start(user, name, support):
    user.window.desk.start(bundled(name).with_support(support).begin("Learner 1"))
    user.settle()
    return user.window.teaching.view


def take(user, *steps):
    for step in steps:
        user.keys("F2")
        user.enter(step)


def commit(user):
    user.keys("Ctrl+Return", "Return")
    wait(user)
    return user.dialog


def on_screen(top):
    """Every word that a visible widget shows, speaks or keeps in a tooltip."""
    words = [top.windowTitle()]
    for widget in filter(QWidget.isVisible, top.findChildren(QWidget)):
        words += [widget.toolTip(), widget.accessibleName()]
        if isinstance(widget, QLabel | QAbstractButton | QLineEdit):
            words.append(widget.text())
        elif isinstance(widget, QTextEdit):
            words.append(widget.toPlainText())
        elif isinstance(widget, QComboBox):
            words.append(widget.currentText())
        elif isinstance(widget, QAbstractItemView):
            model = widget.model()
            columns = (
                range(len(getattr(widget, "table", None).columns))
                if hasattr(widget, "table")
                else [0]
            )
            words += [
                str(model.index(r, c).data()) for r in range(model.rowCount()) for c in columns
            ]
    return "\n".join(words)
