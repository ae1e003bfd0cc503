"""The Teach menu, and the window's change of dress for a learner's attempt.

All else of teaching is imported later, so that start-up does not wait for it.
"""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from hdsb.case.events import Support

from ..widgets import action

if TYPE_CHECKING:
    from ..window import Window
    from .commands import TeachCommands
    from .play_view import PlayView


class Teaching:
    def __init__(self, window: Window) -> None:
        self._window, self._desk = window, window.desk
        self.view: PlayView | None = None
        bar = window.menuBar()
        menu = QMenu("&Teach", bar)
        bar.insertMenu(bar.actions()[-1], menu)
        self._fill(menu)
        window.commands.commit_to = lambda key: self.view.commit(key) if self.view else None
        self._desk.switched.connect(self._switched)

    @cached_property
    def commands(self) -> TeachCommands:
        from .commands import TeachCommands

        return TeachCommands(self._window, self._desk)

    def _fill(self, menu: QMenu) -> None:
        def on_view(act: Callable[[PlayView], object]) -> Callable[[], object]:
            return lambda: self.view and act(self.view)

        action(menu, "&Play a scenario…", lambda: self.commands.play(), "Ctrl+T")
        self._playing = [
            action(menu, "&Ask, examine or order", on_view(lambda v: v.focus_steps()), "F2"),
            action(menu, "&My differential", on_view(lambda v: v.focus_differential()), "F3"),
            action(menu, "Call for &help", on_view(lambda v: v.call_for_help()), "F4"),
            action(
                menu,
                "&Commit to a diagnosis…",
                on_view(lambda v: v.commit()),
                "Ctrl+Return",
                "Ctrl+Enter",
            ),
        ]
        self._hints = [
            action(menu, "Hint: &next step", on_view(lambda v: v.buy_next_step()), "F6"),
            action(menu, "Hint: di&fferential", on_view(lambda v: v.buy_differential()), "F7"),
        ]
        for each in self._hints:
            # A key that is held down must not spend the budget.
            each.setAutoRepeat(False)
        self._finished = [
            action(menu, "&Debrief this attempt", lambda: self.commands.debrief_current()),
            action(menu, "Hand &in this attempt…", lambda: self.commands.hand_in_current()),
        ]
        menu.addSeparator()
        action(menu, "&Write a scenario…", lambda: self.commands.write())
        self._from_case = action(menu, "Write one from &this case…", lambda: self.commands.adapt())
        action(menu, "&Edit or hand out a scenario…", lambda: self.commands.edit())
        action(menu, "Generate &variants…", lambda: self.commands.generate())
        menu.addSeparator()
        action(menu, "&Gather a class…", lambda: self.commands.gather())
        action(menu, "&Open an attempt…", lambda: self.commands.open_attempt())
        self._desk.case_changed.connect(self._enable)
        self._enable()

    def stop(self) -> None:
        if "commands" in vars(self):
            self.commands.worker.stop()

    def _switched(self) -> None:
        case, window = self._desk.current, self._window
        playing = bool(case and case.state.play)
        supported = case is None or case.state.supported
        if playing and self.view is None:
            from .play_view import PlayView

            self.view = PlayView(window.commands, self.commands, window.centre)
            window.centre.addTab(self.view, "Scenario")
        if self.view:
            own = window.centre.indexOf(self.view)
            was_on_it = window.centre.currentIndex() == own
            for index in range(window.centre.count()):
                window.centre.setTabVisible(index, playing if index == own else supported)
            if playing or was_on_it:
                window.centre.setCurrentIndex(own if playing else 0)
            window.advice.setVisible(supported)
            # Findings come from the patient, so no text is read, and none is answered with advice.
            window.findings.entry.setVisible(not playing)
            self.view.refresh()
            if playing:
                self.view.focus_steps()
        self._enable()

    def _enable(self) -> None:
        case = self._desk.current
        play = case.state.play if case else None
        playing = play is not None and play.committed is None
        hinted = play is not None and play.start.support is Support.HINTS
        for each in self._playing:
            each.setEnabled(playing)
        for each in self._hints:
            each.setVisible(playing and hinted)
        for each in self._finished:
            each.setEnabled(play is not None and play.committed is not None)
        self._from_case.setEnabled(case is not None and play is None)
