"""The shape that all dialogs share, and the simplest of them. None blocks the event loop."""

from collections.abc import Callable, Collection
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLayout,
    QLineEdit,
    QTextBrowser,
    QWidget,
)

from hdsb import HdsbError

from .theme import Tone
from .widgets import Text, button, column, literal

_MARGIN = 12


class Dialog(QDialog):
    """With `confirm`, the main button calls `submit`, which closes the dialog once all is well."""

    def __init__(
        self, parent: QWidget | None, title: str, *parts: QWidget | QLayout, confirm: str = ""
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.error = Text(tone=Tone.RED)
        self.error.hide()
        self.buttons = QDialogButtonBox()
        self.confirm = button(confirm or "Close", self._confirmed)
        self.buttons.addButton(self.confirm, QDialogButtonBox.ButtonRole.AcceptRole)
        if confirm:
            self.cancel = button("Cancel", self.reject)
            # Enter on Cancel must never confirm.
            self.cancel.setAutoDefault(True)
            self.buttons.addButton(self.cancel, QDialogButtonBox.ButtonRole.RejectRole)
        self._column = column(*parts, self.error, self.buttons, parent=self, margin=_MARGIN)
        self._column.setSpacing(9)
        self.widen(460)
        # Only now that it is in the dialog does Enter return to it when another loses the focus.
        self.confirm.setDefault(True)

    def widen(self, width: int) -> None:
        """Unlike a minimum width, it gives way to wider contents, and wrapped text knows of it."""
        self._column.addStrut(width - 2 * _MARGIN)

    def submit(self) -> None:
        self.accept()

    def _confirmed(self) -> None:
        # Work in the background may have closed the dialog between the press and the release.
        if self.isVisible():
            self.submit()

    def refuse(self, error: HdsbError | str) -> None:
        """Say what is wrong, and keep all that was typed."""
        self.error.say(str(error), Tone.RED)


class TextDialog(Dialog):
    """Asks for one line, and passes it and itself to `given`, which accepts or refuses."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        prompt: str,
        given: Callable[[str, Dialog], object],
        *above: QWidget,
        confirm: str = "Record",
    ) -> None:
        self.line = line_edit(prompt)
        self._given = given
        super().__init__(parent, title, *above, Text(prompt), self.line, confirm=confirm)

    def submit(self) -> None:
        self._given(self.line.text().strip(), self)


def line_edit(name: str, text: str = "", placeholder: str = "") -> QLineEdit:
    edit = QLineEdit(text, placeholderText=placeholder)
    edit.setAccessibleName(name)
    return edit


def form(*fields: tuple[str, QWidget], hidden: Collection[QWidget] = ()) -> QFormLayout:
    """A field that does not apply is `hidden`. With no parent, any thread might destroy it."""
    layout = QFormLayout()
    for name, field in fields:
        label = Text(literal(name), wrap=False, most=50)
        label.setBuddy(field)
        field.setAccessibleName(name)
        layout.addRow(label, field)
        if field in hidden:
            layout.setRowVisible(field, False)
    return layout


def page(name: str, html: str = "") -> QTextBrowser:
    """For HTML whose every piece of users' text has been escaped."""
    browser = QTextBrowser(openLinks=False)
    browser.setAccessibleName(name)
    browser.document().setDocumentMargin(10)
    browser.document().setIndentWidth(18)
    browser.setHtml(html)
    return browser


def show_page(parent: QWidget, title: str, html: str) -> Dialog:
    dialog = Dialog(parent, title, page(title, html))
    dialog.resize(720, 560)
    dialog.open()
    return dialog


def ask_first(
    parent: QWidget, title: str, question: str, verb: str, agreed: Callable[[], object]
) -> None:
    dialog = Dialog(parent, title, Text(question), confirm=verb)
    # Enter alone must not be able to destroy anything.
    dialog.cancel.setDefault(True)
    dialog.accepted.connect(agreed)
    dialog.open()
    dialog.cancel.setFocus()


def choose_file(
    parent: QWidget,
    title: str,
    pattern: str,
    chosen: Callable[[Path], object],
    suffix: str = "",
    name: str = "",
) -> None:
    """A file to open, with `suffix` one to save, or with no `pattern` a folder."""
    dialog = QFileDialog(parent, title, filter=pattern)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if suffix:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(name and f"{name}.{suffix}")
    else:
        modes = QFileDialog.FileMode
        dialog.setFileMode(modes.ExistingFile if pattern else modes.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly, not pattern)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    dialog.open()
