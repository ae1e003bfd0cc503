"""The Findings pane: the entry line, and what has been entered."""

from collections.abc import Hashable
from datetime import datetime
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from hdsb import Case, HdsbError
from hdsb.case import events as ev
from hdsb.case.completion import completions
from hdsb.case.findings import Finding
from hdsb.case.times import clock_time
from hdsb.case.typed import read_typed
from hdsb.errors import TooLargeError, UnknownNameError
from hdsb.intake import MAX_CHARACTERS

from .commands import Commands
from .context_menus import node_menu
from .entry import Entry
from .presenter import Shown
from .rows import Row, Rows, on_delete
from .text_intake import TextIntake
from .theme import Tone
from .widgets import Text, button, column

if TYPE_CHECKING:
    from hdsb.intake.proposals import Proposals

_WORDS_OF_A_SENTENCE = 4


class FindingsView(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self._drafts: dict[str, str] = {}
        self._case_id = ""
        self.entry = Entry(
            "Type a finding",
            "Type a finding, or paste a note…",
            lambda text: completions(commands.case.network, text),
        )
        # One over the limit, so that a longer text is refused and not silently cut. Qt counts an
        # emoji as two.
        self.entry.setMaxLength(2 * MAX_CHARACTERS + 1)
        self.intake = TextIntake(self, commands.desk)
        self.message = Text(tone=Tone.RED, most=400)
        self.keep = button("Keep as a finding outside the network", self._keep)
        self.rows = Rows("Findings", wrap=True)
        parts = self.entry, self.intake.warning, self.message, self.keep, self.rows
        column(Text("Findings", bold=True), *parts, parent=self)
        self._clear_message()
        self.entry.submitted.connect(self._submit)
        self.entry.textEdited.connect(self._clear_message)
        self.entry.textEdited.connect(self.intake.watch)
        self.rows.picked.connect(self._picked)
        self.rows.offer_menu(self._menu)
        on_delete(self.rows, self._retract)

    def present(self, shown: Shown) -> None:
        state = shown.log.state
        if shown.log.header.id != self._case_id:
            self._drafts[self._case_id] = self.entry.text()
            self._case_id = shown.log.header.id
            self._put(self._drafts.pop(self._case_id, ""))
        self.entry.setEnabled(not state.closed)
        self.rows.fill(
            _rows(shown), "Type a finding and its value, or right-click a node of the network."
        )

    def _put(self, text: str) -> None:
        self.entry.replace_text(text)
        self.intake.forget()
        self.intake.watch(text)
        self._clear_message()

    def _submit(self, text: str) -> None:
        """One finding by its name is entered at once. Anything else is read as free text."""
        try:
            treatment = read_typed(self._commands.case, text).treatment
        except HdsbError as error:
            self.intake.read(text, partial(self._read, text, error), self._refused)
            return
        # In "sats 88 on air, HR 120", what follows "on" is more than a treatment.
        if "," in treatment or len(treatment.split()) > 2 or treatment[-1:].isdigit():
            self.intake.read(text, partial(self._read, text, None), self._refused)
        else:
            self._observe(text)

    def _read(self, text: str, error: HdsbError | None, read: Proposals) -> None:
        said = [proposal for proposal in read.proposals if proposal.spans]
        known = [proposal for proposal in said if proposal.node]
        prose = len(text.split()) >= _WORDS_OF_A_SENTENCE or not text.isascii()
        # A slip in one finding is better answered by the message that names it.
        unnamed = isinstance(error, UnknownNameError | TooLargeError) and (prose or known)
        usable = any(p.chosen for p in known) or any(p.flags for p in said)
        if len(said) > 1 or unnamed or (error and usable):
            self.intake.review(read, self._recorded)
        elif error:
            self._refused(error)
        else:
            self._observe(text)

    def _observe(self, text: str) -> None:
        def observe(case: Case) -> None:
            case.record(ev.Observed((read_typed(case, text),)))

        self._commands.desk.act(self._commands.case, observe, self._recorded, self._refused)

    def _keep(self) -> None:
        text = self.entry.text()
        self._commands.desk.act(
            self._commands.case,
            lambda case: case.note(text, finding=True),
            self._recorded,
            self._refused,
        )

    def _recorded(self) -> None:
        self._put("")
        self.entry.setFocus()

    def _refused(self, error: HdsbError) -> None:
        self.message.say(str(error))
        self.keep.setVisible(isinstance(error, UnknownNameError))

    def _clear_message(self) -> None:
        self.message.say("")
        self.keep.hide()

    def _picked(self, key: Hashable) -> None:
        if isinstance(key, str):
            self._commands.presenter.select(key)

    def _menu(self, key: Hashable, place: QPoint) -> None:
        if isinstance(key, str):
            node_menu(self._commands, key).popup(place)

    def _retract(self) -> None:
        if self.rows.current and isinstance(node := self.rows.current.key, str):
            self._commands.record(ev.Retracted(node))


def _rows(shown: Shown) -> list[Row]:
    """What was entered or revised last is on top, next to where it was typed."""
    state = shown.log.state
    entered = {
        reading.node: entry.number
        for entry in shown.log.in_effect()
        if isinstance(entry.event, ev.Observed | ev.SimulatedResult | ev.Announced)
        for reading in entry.event.readings
    }
    rows = [(note.number, _note_row(i, note, shown.at)) for i, note in enumerate(state.notes)]
    rows += [
        (entered[name], _finding_row(finding, shown.at, state.supported))
        for name, finding in state.findings.items()
    ]
    rows.sort(key=itemgetter(0))
    return [row for _, row in reversed(rows)]


def _finding_row(finding: Finding, now: datetime, advise: bool) -> Row:
    stale = advise and finding.is_stale(now)
    if finding.state is None:
        mark, tone, kind = "?", Tone.GREY, "not counted"
    elif finding.abnormal:
        mark, tone, kind = "●", Tone.PLAIN, "abnormal"
    else:
        mark, tone, kind = "○", Tone.PLAIN, ""
    return Row(
        finding.node.id,
        finding.node.label,
        mark,
        aside=clock_time(finding.latest.taken_at, now),
        detail=f"{finding.text} · repeat due" if stale else finding.text,
        tone=Tone.ORANGE if stale else tone,
        hint=kind,
    )


def _note_row(place: int, entry: ev.Entry, now: datetime) -> Row:
    assert isinstance(entry.event, ev.Noted)
    title, mark = ("Outside the network", "●") if entry.event.finding else ("Note", "✎")
    return Row(place, title, mark, aside=clock_time(entry.at, now), detail=entry.event.text)
