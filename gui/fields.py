"""Small inputs that dialogs share."""

import math
from collections.abc import Iterable

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QTextBrowser, QWidget

from hdsb.errors import BadValueError
from hdsb.exchange.report import Section, as_html
from hdsb.network.names import quote
from hdsb.reasoning.wording import printable

from .dialogs import Dialog
from .theme import Tone
from .widgets import fit_screen


def choice(options: Iterable[tuple[str, str]], chosen: str = "") -> QComboBox:
    """From each option's value and text. A `chosen` value that is not among them is added."""
    box = QComboBox(maxVisibleItems=20, minimumContentsLength=18)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for value, text in options:
        box.addItem(printable(text), str(value))
    if chosen and box.findData(str(chosen)) < 0:
        box.addItem(printable(chosen), chosen)
    box.setCurrentIndex(max(0, box.findData(str(chosen))))
    return box


def prose(name: str, text: str = "", placeholder: str = "") -> QPlainTextEdit:
    edit = QPlainTextEdit(text, tabChangesFocus=True, placeholderText=placeholder)
    edit.setAccessibleName(name)
    return edit


class Number(QLineEdit):
    """A number that is not negative, or nothing. Unlike a spin box, it rounds nothing away."""

    def __init__(self, value: float | None, placeholder: str = "") -> None:
        super().__init__("" if value is None else f"{value:.15g}", placeholderText=placeholder)

    def value(self) -> float | None:
        text = self.text().strip()
        try:
            number = float(text) if text else None
        except ValueError:
            number = math.nan
        if number is not None and not 0 <= number < math.inf:
            raise BadValueError(
                f"{self.accessibleName()}: {quote(text)} is not a number such as 30 or 2.5."
            )
        return number

    def above_zero(self) -> float | None:
        if self.value() == 0:
            raise BadValueError(f"{self.accessibleName()}: give a number above zero.")
        return self.value()

    def needed(self) -> float:
        if (number := self.above_zero()) is None:
            raise BadValueError(f"{self.accessibleName()}: give a number above zero.")
        return number


def show_sections(browser: QTextBrowser, sections: Iterable[Section]) -> None:
    """On screen, the details are as large as the lines that they belong to."""
    style = f"small {{ font-size: medium; color: {Tone.GREY.ink.name()} }}"
    browser.document().setDefaultStyleSheet(style)
    browser.setHtml(as_html(sections, Tone.RED.ink.name()))


def fill_screen(dialog: Dialog, parent: QWidget) -> None:
    dialog.setScreen(parent.screen())
    fit_screen(dialog, 1240, 800)
