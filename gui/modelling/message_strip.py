"""The line at the foot of the editor that says what was done, or why it was not."""

from time import monotonic

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent

from hdsb.reasoning.wording import printable

from ..theme import Tone
from ..widgets import Panel, Text, row

_AT_REST = "An edit never changes a case: each keeps the network that it was started on."
_READING_SECONDS = 6


class MessageStrip(Panel):
    def __init__(self) -> None:
        super().__init__(Tone.GREY)
        self.message = Text(_AT_REST, Tone.GREY, most=420)
        self._told_at = 0.0
        row(self.message, parent=self, margin=5)

    def tell(self, text: str, tone: Tone) -> None:
        self._show("⚠ " * (tone in (Tone.RED, Tone.ORANGE)) + printable(text), tone)
        self._told_at = monotonic()
        if QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self.message, text))

    def move_on(self) -> None:
        """The user has turned to something else. That very click may have caused the message."""
        if monotonic() - self._told_at > _READING_SECONDS:
            self._show(_AT_REST, Tone.GREY)

    def _show(self, text: str, tone: Tone) -> None:
        self.message.put(text, tone)
        self.tone = tone
        self.update()
