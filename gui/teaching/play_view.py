"""The Scenario tab: the story and its news, the steps to take, and the learner's own differential.

It reads the case's record and never an assessment, so it has nothing to give away.
"""

import math
from collections.abc import Callable
from datetime import datetime
from html import escape

from PySide6.QtWidgets import QTabWidget, QWidget

from hdsb import Case
from hdsb.case import Log
from hdsb.case import events as ev
from hdsb.case.narration import narrate
from hdsb.reasoning.model import Key
from hdsb.teaching import attempt
from hdsb.ward.script import ARRIVAL, minute_of

from ..commands import Commands
from ..dialogs import page
from ..theme import Tone
from ..widgets import STRETCH, Panel, Text, button, column, row
from .commands import TeachCommands
from .commit_dialog import CommitDialog
from .own_differential import OwnDifferential
from .steps_view import StepsView

_NEWS = (ev.Announced, ev.Hinted, ev.HelpCalled, ev.TimeUp, ev.Committed)
#: The story grows between these heights, and then scrolls.
_STORY_LINES = 4, 11


class PlayView(QWidget):
    def __init__(self, commands: Commands, teach: TeachCommands, tabs: QTabWidget) -> None:
        super().__init__()
        self._commands, self._teach, self._desk = commands, teach, commands.desk
        self._tabs = tabs
        self._told = "", ""
        self.story = page("The story so far")
        self.story.document().setDocumentMargin(6)
        self.story.document().documentLayout().documentSizeChanged.connect(self._fit_story)
        self._fit_story()
        self.news = Text(bold=True, most=330)
        self.latest = Panel(Tone.ORANGE)
        column(self.news, parent=self.latest, margin=6)
        self.status = Text(bold=True)
        self.steps, self.differential = StepsView(commands), OwnDifferential(commands)
        self.help = button("Call for help", self.call_for_help, "F4")
        self.hints = (
            button("", self.buy_next_step, "F6"),
            button("", self.buy_differential, "F7"),
        )
        self.finish = button("Commit to a diagnosis…", self.commit, "Ctrl+Enter")
        self.debrief = button("Debrief", teach.debrief_current)
        self.hand_in = button("Hand in…", teach.hand_in_current)
        lists = row(self.steps, self.differential)
        lists.setSpacing(12)
        lists.setStretch(0, 3)
        lists.setStretch(1, 2)
        buttons = row(self.help, *self.hints, STRETCH, self.finish, self.debrief, self.hand_in)
        parts = self.story, self.latest, self.status, lists, buttons
        column(*parts, parent=self, margin=6).setStretch(3, 1)
        self._desk.case_changed.connect(self._case_changed)
        self._desk.ticked.connect(self._show_status)

    def refresh(self) -> None:
        case = self._desk.current
        if case is None or (play := case.state.play) is None:
            return
        if self._told[0] != case.id:
            self.steps.search.clear()
            self.differential.entry.replace_text("")
        self._tell(case.log)
        self._show_status()
        self.steps.refresh()
        self.differential.refresh()
        playing = play.committed is None
        self.steps.setEnabled(playing and not play.time_up)
        self.differential.setEnabled(playing)
        for each, kind in zip(self.hints, ("next step", "differential"), strict=True):
            each.setText(f"Hint: {kind} (cost {attempt.hint_price(case.log):g})")
            each.setVisible(playing and play.start.support is ev.Support.HINTS)
        for each in (self.help, self.finish):
            each.setVisible(playing)
        for each in (self.debrief, self.hand_in):
            each.setVisible(not playing)

    def focus_steps(self) -> None:
        self._show(self.steps.search)

    def focus_differential(self) -> None:
        self._show(self.differential.entry)

    def call_for_help(self) -> None:
        self._commands.record(ev.HelpCalled())

    def buy_next_step(self) -> None:
        self._hint(attempt.step_hint)

    def buy_differential(self) -> None:
        self._hint(attempt.differential_hint)

    def commit(self, key: Key | None = None) -> None:
        case = self._commands.case
        # The learner may take their time over this, so the clock must not.
        self._desk.station.clocks[case.id].set_speed(0)
        CommitDialog(self.window(), self._desk, case, self._teach.debrief_current, key).open()

    def _case_changed(self, case: Case) -> None:
        if case is self._desk.current:
            self.refresh()

    def _fit_story(self) -> None:
        least, most = (lines * self.fontMetrics().lineSpacing() + 18 for lines in _STORY_LINES)
        needed = math.ceil(self.story.document().size().height()) + 2 * self.story.frameWidth()
        self.story.setFixedHeight(min(most, max(least, needed)))

    def _show(self, focus: QWidget) -> None:
        self._tabs.setCurrentWidget(self)
        focus.setFocus()

    def _hint(self, make: Callable[[Log, datetime], ev.Hinted]) -> None:
        case, desk = self._commands.case, self._desk
        log, at = case.log, case.now

        def bought(hint: ev.Hinted) -> None:
            desk.act(case, lambda case: case.record(hint))

        self._teach.worker.ask("hint", lambda: make(log, at), bought, desk.report)

    def _tell(self, log: Log) -> None:
        news = [
            f"Minute {minute_of(log, entry.at):.4g}. {narrate(log, entry)}"
            for entry in log.entries
            if isinstance(entry.event, _NEWS) and getattr(entry.event, "cue", "") != ARRIVAL
        ]
        lines = attempt.brief_of(log).scenario.story.splitlines()
        html = "<br>".join(map(escape, (*lines, *news[:-1])))
        if self._told != (log.header.id, html):
            self._told = log.header.id, html
            self.story.setHtml(f"<p>{html}</p>")
        if news and news[-1] != self.news.text():
            # With full support another tab may be in front, and news must not go unseen.
            self._tabs.setCurrentWidget(self)
        self.news.put(news[-1] if news else "")
        self.latest.setVisible(bool(news))

    def _show_status(self) -> None:
        case = self._desk.current
        if case and case.state.play:
            self.status.put(_status(case))


def _status(case: Case) -> str:
    start, limit = attempt.play_of(case.log).start, attempt.brief_of(case.log).scenario.time_limit
    cost = f"Cost {case.state.cost:g}" + (f" of {start.budget:g}" if start.budget else "")
    minute = f"Minute {round(minute_of(case.log, case.now), 1):g}" + (
        f" of {limit:g}" if limit else ""
    )
    return f"{cost}  ·  {minute}  ·  Support {start.support}  ·  {start.learner[:40]}"
