"""What the user can do to the case on screen. Each command holds on to that case from the start."""

from collections.abc import Callable, Sequence
from datetime import timedelta

from PySide6.QtWidgets import QWidget

from hdsb import Assessment, Case, Priority
from hdsb.case import Order
from hdsb.case import events as ev
from hdsb.case.narration import narrate
from hdsb.network import Diagnosis, Stage

from . import pages
from .desk import Desk
from .dialogs import Dialog, TextDialog, show_page
from .identity import Identity
from .presenter import Presenter
from .value_dialogs import ValueDialog


class Commands:
    def __init__(self, window: QWidget, desk: Desk, presenter: Presenter) -> None:
        self.window, self.desk, self.presenter = window, desk, presenter
        #: What Diagnose does in a learner's attempt.
        self.commit_to: Callable[[tuple[str, str]], object] = lambda _: None

    @property
    def case(self) -> Case:
        assert self.desk.current, "commands are offered only while a case is on screen"
        return self.desk.current

    def do(self, change: Callable[[Case], object]) -> None:
        self.desk.act(self.case, change)

    def record(self, event: ev.Event) -> None:
        self.do(lambda case: case.record(event))

    def undo(self) -> None:
        case = self.case

        def tell() -> None:
            # An undone finding leaves the list in plain sight, but an order can go unnoticed.
            entry = case.log.entries[-1]
            if isinstance(case.log.entry(case.log.redoable[-1]).event, ev.Ordered | ev.Cancelled):
                self.desk.informed.emit(f"{narrate(case.log, entry)}.")

        self.desk.act(case, Case.undo, tell)

    def observe(self, nodes: Sequence[str], state: str | None) -> None:
        # No inference here: findings that cannot hold are kept, and the assessment names them.
        self.do(lambda case: case.record(ev.Observed(tuple(case.reading(n, state) for n in nodes))))

    def enter_values(self, nodes: Sequence[str], order: Order | None = None) -> None:
        ValueDialog(self.window, self.desk, self.case, nodes, order).open()

    def order_verb(self, node: str) -> str:
        if not self.case.is_simulation:
            return "Record as ordered"
        verbs = {Stage.HISTORY: "Ask", Stage.EXAMINATION: "Examine"}
        return verbs.get(self.case.network.nodes[node].stage or Stage.TEST, "Order")

    def order(self, node: str, priority: Priority) -> None:
        def place(case: Case) -> None:
            order = case.order(node, priority)
            if case.is_simulation and case.network.nodes[node].stage is not Stage.TEST:
                # Asking or examining takes its own moment, even while the clock is paused.
                self.desk.station.clocks[case.id].step_to(case.now + order.turnaround)

        self.do(place)

    def step_clock(self, minutes: float | None = None) -> None:
        """Move a simulation on by `minutes`, or else to its next result."""
        case, station = self.case, self.desk.station
        due = station.next_result_at(case) if minutes is None else None
        station.clocks[case.id].step_to(due or case.now + timedelta(minutes=minutes or 5))
        self.desk.run_ward(case)

    def close_risk(self, diagnosis: Diagnosis) -> None:
        prompt = f"Why does {diagnosis.label} need no further work-up?"
        self._ask(
            "Close a risk", prompt, lambda case, text: case.close_risk(*diagnosis.key, reason=text)
        )

    def add_note(self, finding: bool = False) -> None:
        prompt = "An abnormal finding that this network does not know" if finding else "Note"
        self._ask("Add to the record", prompt, lambda case, text: case.note(text, finding=finding))

    def what_if(self, *names: str) -> None:
        case = self.case
        log, at = case.log, case.now

        def preview() -> str:
            now = Assessment(log, at)
            return "".join(pages.what_if(now, now.network.nodes[n], now.what_if(n)) for n in names)

        def show(html: str) -> None:
            if self.desk.current is case and case.state.evidence is log.state.evidence:
                dialog = show_page(self.window, "What if", html)

                def close_if_overtaken() -> None:
                    if case.state.evidence is not log.state.evidence:
                        dialog.reject()

                self.desk.case_changed.connect(close_if_overtaken)
                dialog.finished.connect(
                    lambda: self.desk.case_changed.disconnect(close_if_overtaken)
                )

        self.presenter.worker.ask("what if", preview, show, self.desk.report)

    def show_sources(self, node: str | None = None) -> None:
        network = self.case.network
        nodes = [network.nodes[name] for name in (node, *network.children[node])] if node else []
        show_page(self.window, "Where the numbers come from", pages.sources(network, nodes))

    def _ask(self, title: str, prompt: str, change: Callable[[Case, str], object]) -> None:
        case = self.case

        def given(text: str, dialog: Dialog) -> None:
            self.desk.act(case, lambda case: change(case, text), dialog.accept, dialog.refuse)

        TextDialog(self.window, title, prompt, given, Identity(case.log)).open()
