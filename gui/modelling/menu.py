"""The main window's Network menu.

All else of modelling is imported later, so that start-up does not wait for it.
"""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from ..widgets import action

if TYPE_CHECKING:
    from ..window import Window
    from .commands import NetworkCommands


class Modelling:
    def __init__(self, window: Window) -> None:
        self._window = window
        bar = window.menuBar()
        menu = QMenu("&Network", bar)
        bar.insertMenu(bar.actions()[-1], menu)
        # In case the menu is opened before `ReadAhead` has reached the editor.
        menu.aboutToShow.connect(lambda: self.commands)
        action(menu, "&Open a network…", lambda: self.commands.browse(window), "Ctrl+Shift+O")
        action(menu, "&New network", lambda: self.commands.new())
        action(menu, "&Edit a network…", lambda: self.commands.edit(), "Ctrl+E")
        menu.addSeparator()
        action(menu, "&Learn from a spreadsheet…", lambda: self.commands.learn(window))
        action(menu, "&Refit to local cases…", lambda: self.commands.refit())
        menu.addSeparator()
        action(menu, "E&xport for another program…", lambda: self.commands.export())
        window.dropped.connect(self._take)

    def _take(self, paths: list[Path]) -> None:
        from ..opening import open_file

        if len(paths) == 1:
            open_file(self._window, paths[0])
        else:
            self.commands.take(self._window, paths)

    @cached_property
    def commands(self) -> NetworkCommands:
        from .commands import NetworkCommands

        return NetworkCommands(self._window, self._window.desk)

    def finish(self) -> bool:
        """Whether every editor has closed. If one has to ask, the window closes on its answer."""
        return "commands" not in vars(self) or self.commands.finish()
