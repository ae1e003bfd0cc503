"""The choices for one cell, among which typing finds one."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from ..widgets import action, literal


class ChoiceMenu(QMenu):
    """A choice is a value and a text, and `shown` is the text of the present one.

    Only Enter or a click chooses, so the rest of a typed word never reaches the next cell.
    """

    def __init__(
        self,
        parent: QWidget,
        choices: Sequence[tuple[str, str]],
        shown: str,
        chosen: Callable[[str], object],
    ) -> None:
        super().__init__(parent)
        self._names = [text.lstrip("(").casefold() for _, text in choices]
        self._typed = ""
        self.aboutToHide.connect(self.deleteLater)
        for value, text in choices:
            made = action(self, literal(text[:80]), partial(chosen, value))
            if text == shown:
                self.setActiveAction(made)

    def look_for(self, letter: str) -> None:
        """Move to the choice that starts with all that was typed, or else with this letter."""
        for typed in ((self._typed + letter).casefold(), letter.casefold()):
            if found := [at for at, name in enumerate(self._names) if name.startswith(typed)]:
                self._typed = typed
                # "no" must be within reach where "normal" comes before it.
                at = self._names.index(typed) if typed in self._names else found[0]
                self.setActiveAction(self.actions()[at])
                return

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_letter(event) and (self._typed or event.text() != " "):
            self.look_for(event.text())
        else:
            self._typed = ""
            super().keyPressEvent(event)


def is_letter(event: QKeyEvent) -> bool:
    return bool(event.text()) and event.text().isprintable()
