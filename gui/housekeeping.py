"""Keeps memory flat over a long shift, and the garbage collector's pauses short.

A full collection stops every thread. Left to itself it comes seldom, finds many networks and plots
to free, and also walks through matplotlib and the text reader, which are here to stay.
"""

import ctypes
import gc
import sys
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

_EVERY_MS = 2000
#: So many new modules mean that a library has been loaded, which happens only a few times.
_A_LIBRARY = 30
#: About 3 MB of Python's objects.
_WORTH_A_SWEEP = 30_000
_TICKS_BETWEEN_TRIMS = 5
_M_ARENA_MAX = -8


class Housekeeping(QObject):
    """Does nothing unless `idle`, since a library may be half loaded until then."""

    def __init__(self, parent: QObject, idle: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._idle, self._ticks = idle, 0
        self._modules, self._blocks = len(sys.modules), sys.getallocatedblocks()
        self._timer = QTimer(self, interval=_EVERY_MS)
        self._timer.timeout.connect(self.tidy)
        self._timer.start()

    def tidy(self) -> None:
        """One chore at a time, so that their pauses do not add up."""
        if not self._idle():
            return
        self._ticks += 1
        if len(sys.modules) - self._modules >= _A_LIBRARY:
            gc.freeze()
            self._modules, self._blocks = len(sys.modules), sys.getallocatedblocks()
        elif self._ticks >= _TICKS_BETWEEN_TRIMS:
            self._ticks = 0
            # glibc keeps what has been freed, unless asked.
            _ask_glibc("malloc_trim", 0)
        elif sys.getallocatedblocks() - self._blocks >= _WORTH_A_SWEEP:
            gc.collect()
            # What it has freed is returned next.
            self._blocks, self._ticks = sys.getallocatedblocks(), _TICKS_BETWEEN_TRIMS


def share_one_heap() -> None:
    """Call it before any thread starts. glibc trims the top of its first heap alone."""
    _ask_glibc("mallopt", _M_ARENA_MAX, 1)


def _ask_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux" and (call := getattr(ctypes.CDLL(None), function, None)):
        call(*arguments)
