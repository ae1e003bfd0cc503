"""The strips under the header: red flags, alerts and errors. None of them ever takes the focus."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from hdsb import Case, ImpossibleFindingsError
from hdsb.case import events as ev
from hdsb.reasoning import wording

from .commands import Commands
from .presenter import Shown
from .theme import Tone
from .widgets import Panel, Text, button, column, literal, row

_MOST_BUTTONS = 4
_READING_MS = 130


@dataclass(frozen=True)
class Notice:
    tone: Tone
    text: str
    buttons: tuple[str, ...] = ()
    #: The case that the buttons act on, so that a banner is never reused for another.
    case: str = ""
    actions: tuple[Callable[[], object], ...] = field(default=(), compare=False)


class Banner(Panel):
    def __init__(self, notice: Notice) -> None:
        super().__init__(notice.tone)
        self.text = Text(notice.text, notice.tone, bold=True, most=420)
        self.buttons = [
            button(literal(t), a) for t, a in zip(notice.buttons, notice.actions, strict=True)
        ]
        row(self.text, *self.buttons, parent=self, margin=3).setStretch(0, 1)
        self.setContentsMargins(6, 1, 1, 1)
        self.setAccessibleName(notice.text)


class Banners(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self.banners: dict[Notice, Banner] = {}
        self._commands, self._desk = commands, commands.desk
        self._shown: Shown | None = None
        self._message: Notice | None = None
        self._about: Case | None = None
        self._layout = column(parent=self)
        self._layout.setSpacing(3)
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(self._dismiss)
        self._desk.failed.connect(lambda text: self._tell(Tone.RED, text))
        self._desk.informed.connect(lambda text: self._tell(Tone.BLUE, text))
        self._desk.ticked.connect(self._draw)
        self._desk.switched.connect(self._switched)
        self.hide()

    def present(self, shown: Shown) -> None:
        self._shown = shown
        self._draw()

    def _tell(self, tone: Tone, text: str) -> None:
        """An error stays until it is dismissed; news goes by itself, and never hides an error."""
        if tone is Tone.RED or self._message is None or self._message.tone is not Tone.RED:
            self._message = Notice(tone, text, ("Dismiss",), actions=(self._dismiss,))
            self._about = self._desk.current
            self._expiry.stop()
            if tone is not Tone.RED:
                self._expiry.start(max(50, len(text)) * _READING_MS)
            self._draw()

    def _switched(self) -> None:
        """What was said of one case must not seem to be said of the next."""
        message, about = self._message, self._about
        if message and about and about is not self._desk.current:
            named = replace(message, text=f"{about.state.who}: {message.text}")
            self._message, self._about = named if message.tone is Tone.RED else None, None

    def _dismiss(self) -> None:
        self._message = None
        self._draw()

    def _draw(self) -> None:
        case, shown = self._desk.current, self._shown
        own = self._own(shown) if case and shown and shown.log.header.id == case.id else ()
        notices = [*own, *self._elsewhere(), *([self._message] if self._message else [])]
        if notices == list(self.banners):
            return
        for notice in self.banners.keys() - notices:
            self.banners[notice].hide()
            self.banners[notice].deleteLater()
        self.banners = {notice: self.banners.get(notice) or Banner(notice) for notice in notices}
        for position, banner in enumerate(self.banners.values()):
            self._layout.insertWidget(position, banner)
            banner.show()
        self.setVisible(bool(notices))

    def _own(self, shown: Shown) -> Iterator[Notice]:
        state, now, nodes = shown.log.state, shown.now, shown.log.network.nodes

        def notice(tone: Tone, text: str, *offers: tuple[str, ev.Event]) -> Notice:
            actions = tuple(partial(self._commands.record, event) for _, event in offers)
            return Notice(
                tone, text, tuple(title for title, _ in offers), shown.log.header.id, actions
            )

        if state.play and state.play.committed:
            return
        flags = dict.fromkeys(flag.label for flag in state.evidence.flags)
        if flags and state.supported:
            # A flag with no node has no finding to revise, so it is ended here.
            outside = [flag.label for flag in state.evidence.flags if not flag.node]
            endings = (
                (f"Clear: {label}", ev.Noted(f"Red flag cleared: {label}", ends=(label,)))
                for label in outside[:_MOST_BUTTONS]
            )
            yield notice(Tone.RED, f"⚠ {wording.UNSTABLE}. {', '.join(flags)}.", *endings)
        if state.outside_scope and state.supported:
            yield notice(Tone.RED, f"⚠ {wording.OUTSIDE_SCOPE}: {'; '.join(state.outside_scope)}.")
        if isinstance(shown.error, ImpossibleFindingsError):
            clash = [node for node in state.findings if node in shown.error.findings][
                -_MOST_BUTTONS:
            ]
            offers = ((f"Set aside {nodes[node].label[:24]}", ev.SetAside(node)) for node in clash)
            yield notice(Tone.RED, str(shown.error), *offers)
        elif shown.error:
            yield notice(Tone.RED, str(shown.error))
        if now and now.alerts:
            text = f"⚠ Differential reopened. {'; '.join(alert.message for alert in now.alerts)}."
            yield notice(Tone.RED, text, ("Acknowledge", ev.AlertsAcknowledged()))
        if now and now.look_outside:
            text = f"{wording.LOOK_OUTSIDE}. Not explained: {'; '.join(now.look_outside)}."
            yield notice(
                Tone.ORANGE, text, ("Acknowledge", ev.OutsideAcknowledged(now.look_outside))
            )
        if state.closed:
            yield notice(Tone.GREY, "This case is closed.", ("Reopen", ev.Closed(False)))

    def _elsewhere(self) -> Iterator[Notice]:
        desk = self._desk
        others = [
            desk.station.cases[key]
            for key in desk.alerts
            if desk.station.cases[key] is not desk.current
        ]
        for case in others[-1:]:
            kind = "simulation" if case.is_simulation else "patient"
            text = f"⚠ Another {kind}, {case.state.who}: {desk.alerts[case.id]}."
            text += f" More cases with alerts: {len(others) - 1}." if others[1:] else ""
            yield Notice(Tone.RED, text, ("Go to case",), case.id, (partial(desk.open, case.id),))
