"""The laboratory, imaging, bedside and monitor agents, each on its own thread.

An agent holds no case. It is sent a round, which is immutable, and signals back its work.
"""

from collections import deque
from datetime import datetime

from PySide6.QtCore import QObject, QThread, QTimer, Signal, Slot

from hdsb import HdsbError
from hdsb.network import Service
from hdsb.ward.service import Round, Work, work
from hdsb.ward.site import ServiceTerms, Site
from hdsb.ward.ward import Ward

#: Each report may cost a write to the disk, so a backlog is recorded a little at a time.
_REPORTS_AT_ONCE = 6


class Agent(QObject):
    #: The round, and the `Work` or the exception that came of it.
    worked = Signal(object, object)

    def __init__(self, service: Service, terms: ServiceTerms) -> None:
        super().__init__()
        self._service, self._terms = service, terms

    @Slot(object)
    def take(self, round: Round) -> None:
        try:
            self.worked.emit(round, work(self._service, self._terms, round))
        except Exception as error:
            self.worked.emit(round, error)


class Agents(QObject):
    """Sends a ward's rounds to all four agents, and records their reports in order of time."""

    round_begun = Signal(object)
    #: The ward, and the cases that changed.
    round_finished = Signal(object, object)
    failed = Signal(object, str)

    def __init__(self, site: Site, parent: QObject) -> None:
        super().__init__(parent)
        self._rounds: dict[Round, tuple[Ward, list[Work | Exception]]] = {}
        self._wanted: dict[Ward, datetime] = {}
        #: Rounds that every agent has answered. Each takes a turn of the event loop to record.
        self._answered: deque[Round] = deque()
        self._recorder = QTimer(self, interval=0, singleShot=True)
        self._recorder.timeout.connect(self._record)
        self._agents = [Agent(service, site.service(service)) for service in Service]
        self.threads = [QThread(self) for _ in Service]
        for agent, thread in zip(self._agents, self.threads, strict=True):
            agent.moveToThread(thread)
            self.round_begun.connect(agent.take)
            agent.worked.connect(self._collect)
            thread.finished.connect(agent.deleteLater)
            thread.start()

    @property
    def idle(self) -> bool:
        return not self._wanted

    def run(self, ward: Ward, until: datetime) -> None:
        """Have the ward's work done up to `until`, in as many rounds as that takes."""
        under_way = ward in self._wanted
        self._wanted[ward] = until
        if not under_way:
            self._begin(ward)

    def stop(self) -> None:
        self._recorder.stop()
        self._rounds.clear()
        self._wanted.clear()
        for thread in self.threads:
            thread.quit()
        for thread in self.threads:
            thread.wait()

    def _begin(self, ward: Ward) -> None:
        round = ward.begin(self._wanted[ward])
        self._rounds[round] = ward, []
        self.round_begun.emit(round)

    @Slot(object, object)
    def _collect(self, round: Round, outcome: Work | Exception) -> None:
        if round not in self._rounds:
            return
        _, outcomes = self._rounds[round]
        outcomes.append(outcome)
        if len(outcomes) == len(self._agents):
            self._answered.append(round)
            self._recorder.start()

    def _record(self) -> None:
        round = self._answered.popleft()
        if self._answered:
            self._recorder.start()
        ward, outcomes = self._rounds.pop(round)
        until = self._wanted.pop(ward)
        before = {case.id: case.log for case in ward.cases.values()}
        try:
            finished = ward.finish(round, map(_work_of, outcomes), _REPORTS_AT_ONCE)
            if not finished or ward.settled is None or ward.settled < until:
                self.run(ward, until)
        except HdsbError as error:
            self.failed.emit(ward, str(error))
        changed = [case for case in ward.cases.values() if case.log is not before[case.id]]
        self.round_finished.emit(ward, changed)


def _work_of(outcome: Work | Exception) -> Work:
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
