"""Slow work, off the GUI thread. Of the requests on one channel, only the newest is answered."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from threading import Condition, Thread
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from hdsb import HdsbError


@dataclass(frozen=True, eq=False)
class _Request:
    channel: str
    job: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[HdsbError], object]


class Worker(QObject):
    _answered = Signal(object, object, object)

    def __init__(self, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self._newest: dict[str, _Request] = {}
        self._waiting: dict[str, _Request] = {}
        self._wake = Condition()
        self._stopping = False
        self._answered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        # A daemon, so that a huge network's half-done sums cannot keep the program alive.
        self._thread = Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    @property
    def idle(self) -> bool:
        return not self._newest

    @property
    def channels(self) -> Collection[str]:
        """Those with a request that has not been answered."""
        return self._newest.keys()

    def ask[T](
        self,
        channel: str,
        job: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[HdsbError], object],
    ) -> None:
        """Run `job`, then `done` or `failed` on the GUI thread, unless it has been overtaken."""
        with self._wake:
            self._newest[channel] = self._waiting[channel] = _Request(channel, job, done, failed)
            self._wake.notify()

    def drop(self, channel: str) -> None:
        with self._wake:
            self._newest.pop(channel, None)
            self._waiting.pop(channel, None)

    def stop(self, *, wait: bool = True) -> None:
        """With `wait`, a job under way gets a moment to end. That is for when the program quits."""
        with self._wake:
            self._stopping = True
            self._newest.clear()
            self._wake.notify()
        if wait:
            self._thread.join(0.3)

    def _run(self) -> None:
        while True:
            with self._wake:
                self._wake.wait_for(lambda: self._waiting or self._stopping)
                if self._stopping:
                    return
                request = self._waiting.pop(next(iter(self._waiting)))
            result, error = None, None
            try:
                result = request.job()
            except Exception as raised:
                error = raised
            with self._wake:
                if not self._stopping:
                    self._answered.emit(request, result, error)

    def _deliver(self, request: _Request, result: object, error: Exception | None) -> None:
        if self._newest.get(request.channel) is not request:
            return
        del self._newest[request.channel]
        if error is None:
            request.done(result)
        elif isinstance(error, HdsbError):
            request.failed(error)
        else:
            request.failed(HdsbError(f"HDSB met an internal error ({type(error).__name__})."))
            raise error
