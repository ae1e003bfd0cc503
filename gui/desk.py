"""The workstation as the window sees it: which case is on screen, and signals when any changes."""

from collections.abc import Callable
from pathlib import Path
from time import perf_counter

from PySide6.QtCore import QObject, QTimer, Signal

from hdsb import Case, HdsbError
from hdsb.case import Log
from hdsb.case.watch import alert_text
from hdsb.ward.ward import Ward
from hdsb.ward.workstation import Workstation

from .agents import Agents
from .worker import Worker

TICK_MS = 250
_LOADING_SLICE = 0.01
_RETRY_SECONDS = 30


class Desk(QObject):
    switched = Signal()
    #: The case that was `opening` is on screen.
    arrived = Signal()
    #: A case has new events.
    case_changed = Signal(object)
    #: Time has passed, or something that the header and the banners sum up has changed.
    ticked = Signal()
    failed = Signal(str)
    informed = Signal(str)
    alert_raised = Signal()
    #: Carries what to call once someone has given their initials.
    initials_needed = Signal(object)

    def __init__(self, station: Workstation, parent: QObject) -> None:
        super().__init__(parent)
        self.station = station
        self.current: Case | None = None
        #: What each case's watch has found and no one has acknowledged, by case id.
        self.alerts: dict[str, str] = {}
        self.background = Worker("background", self)
        self.agents = Agents(station.site, self)
        self.agents.round_finished.connect(self._round_finished)
        self.agents.failed.connect(self._round_failed)
        self._to_load: list[str] = []
        self._retry_at = 0.0
        self._loader = QTimer(self, interval=0)
        self._loader.timeout.connect(self._load_some)
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        self.attempt(self._find_watched)

    @property
    def idle(self) -> bool:
        return self.agents.idle and self.background.idle and not self._to_load

    @property
    def opening(self) -> bool:
        return "open" in self.background.channels

    @property
    def _loading(self) -> bool:
        return bool(self._to_load) or "load" in self.background.channels

    @property
    def saving(self) -> bool:
        return any(channel.startswith("save ") for channel in self.background.channels)

    def save(self, path: Path, write: Callable[[], object]) -> None:
        """Write a file in the background. The window does not close until that is done."""
        self.background.ask(
            f"save {path}", write, lambda _: self.informed.emit(f"Saved {path}."), self.report
        )

    def stop(self) -> None:
        self._timer.stop()
        self._loader.stop()
        self.agents.stop()
        self.background.stop()
        self.station.store.close()

    def attempt(
        self, work: Callable[[], object], failed: Callable[[HdsbError], object] | None = None
    ) -> bool:
        """Whether `work` ran without a user's error, which otherwise is shown."""
        try:
            work()
        except HdsbError as error:
            (failed or self.report)(error)
            return False
        return True

    def report(self, error: HdsbError) -> None:
        self.failed.emit(str(error))

    def act(
        self,
        case: Case,
        change: Callable[[Case], object],
        done: Callable[[], object] = lambda: None,
        failed: Callable[[HdsbError], object] | None = None,
    ) -> None:
        """Change `case`, whichever is on screen by then, in the name of whoever is here."""
        if not (self.station.user or case.is_simulation):
            self.initials_needed.emit(lambda: self.act(case, change, done, failed))
            return
        case.user = self.station.user
        self.station.sign(case.user)
        before = case.log
        succeeded = self.attempt(lambda: change(case), failed)
        if self.station.cases.get(case.id) is case:
            if case.log is not before:
                self._changed(case)
            self.run_ward(case)
        if succeeded:
            done()

    def start(
        self,
        case: Case,
        fill: Callable[[Case], object] = lambda _: None,
        done: Callable[[], object] = lambda: None,
        failed: Callable[[HdsbError], object] | None = None,
    ) -> None:
        """Store a new or imported case, after `fill` has made its first entries, and show it."""

        def add(case: Case) -> None:
            fill(case)
            self.show_case(self.station.add(case))

        self.act(case, add, done, failed)

    def show_case(self, case: Case | None) -> None:
        self.background.drop("open")
        self._show(case)

    def open(self, case_id: str) -> None:
        """Show a stored case. While its network is unpacked, no case is on screen."""
        awaited = False

        def show() -> None:
            self.show_case(self.station.open(case_id))
            if awaited:
                self.arrived.emit()

        def failed(error: HdsbError) -> None:
            self.show_case(self.current)
            self.report(error)

        self.background.drop("open")
        self._prepare("open", case_id, show, failed)
        if awaited := self.opening:
            self._show(None)

    def open_most_pressing(self) -> None:
        """Show the first open case of the list, or none."""
        first = [listed for listed in self.station.store.search(limit=1) if not listed.closed]
        self.show_case(self.station.open(first[0].id) if first else None)

    def put_away(self, case: Case) -> None:
        self.station.put_away(case)
        self.alerts.pop(case.id, None)
        self.background.drop(f"watch {case.id}")
        if case is self.current:
            # Another patient must never appear in its place unasked.
            self.show_case(None)
        self.ticked.emit()

    def run_ward(self, case: Case) -> None:
        self._run(self.station.ward_of(case))

    def _show(self, case: Case | None) -> None:
        self.current = case
        self.station.patients.advised = frozenset([case.id] if case else [])
        if case:
            self.attempt(lambda: case.use_terms(self.station.site.terms(case.network)))
            self._watch(case)
            self.run_ward(case)
        self.switched.emit()
        self.ticked.emit()

    def _run(self, ward: Ward) -> None:
        # The queue can be worked out only once every order in it is known.
        if not (self._loading and ward is self.station.patients):
            self.agents.run(ward, self.station.time_of(ward))

    def _changed(self, case: Case) -> None:
        self.case_changed.emit(case)
        self._watch(case)

    def _watch(self, case: Case) -> None:
        log = case.log
        judged = log.state.confirmed or log.state.closed_risks
        if judged or case.id in self.alerts:
            self.background.ask(
                f"watch {case.id}",
                lambda: alert_text(log.state) if judged and not log.state.closed else "",
                lambda text: self._watched(log, text),
                self.report,
            )

    def _watched(self, log: Log, text: str) -> None:
        known = self.alerts.pop(log.header.id, None)
        if text:
            self.alerts[log.header.id] = text
            if text != known:
                self.alert_raised.emit()
        self.attempt(lambda: self.station.store.set_alert(log, text))
        self.ticked.emit()

    def _tick(self) -> None:
        self.attempt(self._catch_up)
        for ward in self.station.running() if perf_counter() >= self._retry_at else ():
            self._run(ward)
        self.ticked.emit()

    def _catch_up(self) -> None:
        changed = self.station.catch_up()
        for case in changed or ():
            if case.id in self.station.cases:
                self._changed(case)
                self.run_ward(case)
            else:
                on_screen = case is self.current
                self.put_away(case)
                if on_screen:
                    self.failed.emit(f"The case of {case.state.who} was deleted in another window.")
        if changed is not None:
            self._find_watched()

    def _find_watched(self) -> None:
        watched = self.station.store.needing_watch()
        self._to_load = [case_id for case_id in watched if case_id not in self.station.cases]
        if self._to_load:
            self._loader.start()

    def _load_some(self) -> None:
        until = perf_counter() + _LOADING_SLICE
        while self._to_load and perf_counter() < until and "load" not in self.background.channels:
            self._load(self._to_load.pop())
        if "load" in self.background.channels or not self._to_load:
            self._loader.stop()
        if not self._loading:
            self._run(self.station.patients)

    def _load(self, case_id: str) -> None:
        def load() -> None:
            self._loader.start()
            self._watch(self.station.open(case_id))

        def skip(error: HdsbError) -> None:
            self._loader.start()
            self.report(error)

        self._prepare("load", case_id, load, skip)

    def _prepare(
        self,
        channel: str,
        case_id: str,
        then: Callable[[], object],
        failed: Callable[[HdsbError], object],
    ) -> None:
        """Call `then` once the case's network is in memory: at once, if it already is."""

        def begin() -> None:
            if case_id not in self.station.cases and (
                job := self.station.store.preparation(case_id)
            ):
                self.background.ask(channel, job, lambda _: self.attempt(then, failed), failed)
            else:
                then()

        self.attempt(begin, failed)

    def _round_finished(self, ward: Ward, changed: list[Case]) -> None:
        for case in changed:
            self._changed(case)
        self.ticked.emit()

    def _round_failed(self, ward: Ward, message: str) -> None:
        for case_id in ward.cases.keys() & self.station.clocks.keys():
            self.station.clocks[case_id].set_speed(0)
        self._retry_at = perf_counter() + _RETRY_SECONDS
        self.failed.emit(f"Orders are not being tracked. {message}")
