"""The Orders pane."""

from datetime import datetime

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from hdsb.case import Kind, Order, Status
from hdsb.case import events as ev
from hdsb.case.times import clock_time

from .commands import Commands
from .context_menus import order_menu
from .presenter import Shown
from .rows import Row, Rows
from .theme import Tone
from .widgets import STRETCH, Text, button, column, row

_MARKS = {
    Status.QUEUED: "…",
    Status.IN_PROGRESS: "▸",
    Status.RESULTED: "✓",
    Status.FAILED: "✗",
    Status.CANCELLED: "–",
}


class OrdersView(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self._shown: Shown | None = None
        self._drawn: object = None
        self.total = Text(tone=Tone.GREY, wrap=False)
        self.rows = Rows("Orders")
        self.notice = Text(tone=Tone.GREY)
        self.enter = button("Enter result…", self._enter)
        self.cancel = button("Cancel order", self._cancel)
        heading = row(Text("Orders", bold=True), STRETCH, self.total)
        column(heading, self.rows, self.notice, row(self.enter, self.cancel), parent=self)
        self.rows.picked.connect(self._enable)
        self.rows.entered_row.connect(self._entered)
        self.rows.menu_requested.connect(self._menu)
        commands.desk.ticked.connect(self._draw)

    def present(self, shown: Shown) -> None:
        self._shown = shown
        self._draw()

    def _draw(self) -> None:
        case, shown = self._commands.desk.current, self._shown
        if case is None or shown is None or shown.log.header.id != case.id:
            return
        station, state = self._commands.desk.station, shown.log.state
        ward = station.ward_of(case)
        due = [order.due_at or ward.due.get((case.id, order.id)) for order in state.pending]
        paused = case.is_simulation and not station.clocks[case.id].speed
        wanted = case.id, state.orders, state.cost, due, ward.out, paused, shown.at.date()
        if wanted == self._drawn:
            return
        self._drawn = wanted
        rows = [
            _row(order, time, order.service in ward.out, shown.at)
            for order, time in zip(state.pending, due, strict=True)
        ]
        rows += [
            _row(o, None, False, shown.at)
            for o in reversed(list(state.orders.values()))
            if not o.pending
        ]
        self.rows.fill(rows, "No orders yet.")
        self.enter.setVisible(not state.play)
        if state.pending and not self._pending():
            self.rows.select(state.pending[0].id)
        self.total.put(f"cost so far {state.cost:g}" if state.orders or state.cost else "")
        if shown.log.header.kind is Kind.PATIENT:
            self.notice.say("Nothing is sent to a laboratory. Due times are estimates.")
        else:
            self.notice.say("The clock is paused: press Next result." if paused and due else "")
        self._enable()

    def _pending(self) -> Order | None:
        current, case = self.rows.current, self._commands.desk.current
        return (
            next((o for o in case.state.pending if o.id == current.key), None)
            if current and case
            else None
        )

    def _enable(self) -> None:
        for each in (self.enter, self.cancel):
            each.setEnabled(self._pending() is not None)

    def _entered(self, number: int) -> None:
        if self._pending() and not self._commands.case.state.play:
            self._enter()
        else:
            self.rows.request_menu(number)

    def _enter(self) -> None:
        if order := self._pending():
            self._commands.enter_values(order.awaited, order)

    def _cancel(self) -> None:
        if order := self._pending():
            self._commands.record(ev.Cancelled(order.id))

    def _menu(self, number: int, place: QPoint) -> None:
        if number in self._commands.case.state.orders:
            order_menu(self._commands, number).popup(place)


def _row(order: Order, due: datetime | None, out: bool, now: datetime) -> Row:
    placed = clock_time(order.placed_at, now)
    late = order.pending and order.overdue
    when = f"due {clock_time(due, now)}" if due else "service out" if out else ""
    tone = (
        Tone.RED
        if late or order.status is Status.FAILED
        else Tone.PLAIN
        if order.pending
        else Tone.GREY
    )
    return Row(
        order.id,
        order.label,
        "⚠" if late else _MARKS[order.status],
        figure=when,
        detail=f"{order.status_text} · {order.priority} · cost {order.cost:g}",
        tone=tone,
        hint=f"{order.service.title()}, ordered {placed} {order.placed_by}",
    )
