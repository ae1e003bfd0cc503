"""Free text in the entry line: it is read off the GUI thread, and then put to the user."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from hdsb import Case, HdsbError

from .desk import Desk
from .theme import Tone
from .widgets import Text

if TYPE_CHECKING:
    from hdsb.intake.proposals import Proposals

_CHANNEL = "text"
_PAUSE_MS = 400


class TextIntake(QObject):
    def __init__(self, parent: QWidget, desk: Desk) -> None:
        super().__init__(parent)
        #: A red flag in text that has not been accepted.
        self.warning = Text(tone=Tone.RED, bold=True)
        self._parent, self._desk, self._typed = parent, desk, ""
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._look_for_flags)
        self.forget()

    def forget(self) -> None:
        """Drop the reading under way, and the warning."""
        self.watch("")

    def watch(self, typed: str) -> None:
        """Look for red flags in text that is still being typed, once the typing pauses."""
        self._desk.background.drop(_CHANNEL)
        self._typed = typed
        self._pause.stop()
        if typed.strip():
            self._pause.start()
        else:
            self.warning.say("")

    def read(
        self,
        text: str,
        done: Callable[[Proposals], object],
        failed: Callable[[HdsbError], object],
        suggestions: bool = True,
    ) -> None:
        """Neither is called if another case is on screen by then."""
        case, site = self._desk.current, self._desk.station.site
        if case is None:
            return
        self._pause.stop()
        now = case.now
        frozen = Case.resume(case.log, lambda: now)
        frozen.advance_to(now)

        def job() -> Proposals:
            # Imported here, on the worker, so that it adds nothing to start-up.
            from hdsb.intake.proposals import propose

            return propose(frozen, "\n".join(text.splitlines()), site, suggestions=suggestions)

        def finished(read: Proposals) -> None:
            if self._desk.current is case:
                self._warn(case, read)
                done(read)

        self._desk.background.ask(_CHANNEL, job, finished, failed)

    def review(self, read: Proposals, accepted: Callable[[], object]) -> None:
        from .proposals_dialog import ProposalsDialog

        case = self._desk.current
        assert case
        dialog = ProposalsDialog(self._parent, self._desk, case, read)
        dialog.accepted.connect(accepted)
        # A flag that did not enter the case with its finding stays in sight.
        dialog.accepted.connect(lambda: self._warn(case, read))
        dialog.open()

    def _warn(self, case: Case, read: Proposals) -> None:
        warning = read.warning(flag.label for flag in case.state.evidence.flags)
        self.warning.say(warning and f"⚠ Red flag in the text. {warning}")

    def _look_for_flags(self) -> None:
        # Any fault is reported when the text is entered.
        self.read(self._typed, lambda _: None, lambda _: None, suggestions=False)
