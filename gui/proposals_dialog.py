"""What a text would add to the case, for the user to accept, correct or leave."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from hdsb import Case
from hdsb.intake.proposals import Proposal, Proposals, accept, corrected
from hdsb.reasoning.wording import printable

from .desk import Desk
from .dialogs import Dialog, TextDialog
from .identity import Identity
from .marked_text import Mark, MarkedText
from .rows import Row, Rows
from .theme import Tone
from .widgets import Panel, Text, action, fit_screen, literal, passing_menu, row

_KEYS = "Enter accepts all that is ticked · Space ticks · ← → change the value · F2 types one"
_MOST_QUOTED = 100


class _Choices(Rows):
    toggled = Signal()
    stepped = Signal(int)
    edit_requested = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Space:
                self.toggled.emit()
            case Qt.Key.Key_Left | Qt.Key.Key_Right:
                self.stepped.emit(1 if event.key() == Qt.Key.Key_Right else -1)
            case Qt.Key.Key_F2:
                self.edit_requested.emit()
            case Qt.Key.Key_Return | Qt.Key.Key_Enter:
                # The Enter that opened the dialog, if it is still held, must accept nothing.
                event.setAccepted(event.isAutoRepeat())
            case _:
                super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        place = event.position().toPoint()
        on_box = place.x() < 2 * self.fontMetrics().height() and self.indexAt(place).isValid()
        if on_box and event.button() is Qt.MouseButton.LeftButton:
            self.toggled.emit()


class ProposalsDialog(Dialog):
    def __init__(self, parent: QWidget, desk: Desk, case: Case, read: Proposals) -> None:
        self._desk, self._case, self._read = desk, case, read
        self.proposals = list(read.proposals)
        self.warning = Text(f"⚠ Red flag in the text. {read.warning()}", Tone.RED, bold=True)
        banner = Panel(Tone.RED)
        row(self.warning, parent=banner, margin=6)
        self.marked = MarkedText("The text", read.text)
        self.rows = _Choices("Proposals", wrap=True)
        self.summary = Text()
        self.keep_text = QCheckBox("&Keep the text as a note")
        self.keep_text.setChecked(True)
        sides = row(self.marked, self.rows)
        sides.setStretch(0, 2)
        sides.setStretch(1, 3)
        foot = row(self.summary, self.keep_text)
        foot.setStretch(0, 1)
        parts = Identity(case.log), banner, sides, foot, Text(_KEYS, Tone.GREY)
        super().__init__(parent, "Findings in the text", *parts, confirm="Accept")
        banner.setVisible(bool(read.red_flags))
        fit_screen(self, 1040, 660)
        self.rows.picked.connect(self._draw)
        self.rows.toggled.connect(self._toggle)
        self.rows.stepped.connect(self._step)
        self.rows.edit_requested.connect(self._edit)
        self.rows.offer_menu(self._menu)
        self._draw()
        self.rows.select(next((i for i, p in enumerate(self.proposals) if _asks(p)), 0))
        self._draw()
        self.rows.setFocus()

    def submit(self) -> None:
        text = self._read.text if self.keep_text.isChecked() else ""
        change = partial(accept, proposals=self.proposals, text=text)
        self._desk.act(self._case, change, self.accept, self.refuse)

    @property
    def _current(self) -> Proposal | None:
        return self.proposals[self.rows.currentIndex().row()] if self.rows.current else None

    def _put(self, proposal: Proposal) -> None:
        self.proposals[self.rows.currentIndex().row()] = proposal
        self._draw()

    def _choose(self, answer: str) -> None:
        if proposal := self._current:
            self._put(corrected(self._case, proposal, answer))

    def _toggle(self) -> None:
        proposal = self._current
        if proposal and proposal.chosen:
            self._put(replace(proposal, ticked=not proposal.ticked))
        elif proposal and self.rows.current:
            self.rows.request_menu(self.rows.current.key)

    def _step(self, step: int) -> None:
        if (proposal := self._current) and (options := proposal.options):
            at = options.index(proposal.chosen) if proposal.chosen in options else min(0, -step)
            self._choose(options[(at + step) % len(options)].answer)

    def _edit(self) -> None:
        def given(text: str, dialog: Dialog) -> None:
            if self._desk.attempt(lambda: self._choose(text), dialog.refuse):
                dialog.accept()

        if (proposal := self._current) and proposal.node:
            prompt = f"{proposal.label}. {proposal.node.choices}"
            TextDialog(self, "Correct a value", prompt, given, confirm="Use").open()

    def _menu(self, _: Hashable, place: QPoint) -> None:
        if proposal := self._current:
            menu = passing_menu(self)
            for option in proposal.options:
                action(menu, literal(option.text), partial(self._choose, option.answer))
            if proposal.node:
                action(menu, "Type a value…", self._edit)
            menu.setActiveAction(menu.actions()[0])
            menu.popup(place)

    def _draw(self) -> None:
        proposals, current = self.proposals, self._current
        rows = [_row(place, proposal, self._read) for place, proposal in enumerate(proposals)]
        self.rows.fill(rows, "No finding was recognised in this text.")
        marks = ((span, _mark(proposal)) for proposal in proposals for span in proposal.spans)
        self.marked.mark(marks, current.spans if current else ())
        ticked, asking = sum(p.ticked for p in proposals), sum(map(_asks, proposals))
        left = f" {asking} with a question will be left out unless you answer." * bool(asking)
        self.summary.put(f"{ticked} ticked.{left}", Tone.ORANGE if asking else Tone.PLAIN)


def _asks(proposal: Proposal) -> bool:
    """Only what the text says is worth a question: a model's guess can be passed over."""
    return bool(proposal.spans) and not proposal.chosen


def _mark(proposal: Proposal) -> Mark:
    if not (proposal.ticked and proposal.chosen):
        return Mark.OPEN
    return Mark.PRESENT if proposal.chosen.abnormal else Mark.NORMAL


def _row(place: int, proposal: Proposal, read: Proposals) -> Row:
    if proposal.spans:
        quoted = printable(read.around(proposal.spans[0]))[:_MOST_QUOTED]
        source = f"In the text: “{quoted}”."
    else:
        source = "Suggested by a model. It is not in the text."
    unknown = "" if proposal.node else "Not in this network."
    if proposal.ticked:
        mark, tone = "☑", Tone.PLAIN
    else:
        mark, tone = "☐" if proposal.chosen else "?", Tone.ORANGE if proposal.spans else Tone.GREY
    return Row(
        place,
        proposal.label,
        mark,
        figure=proposal.value,
        detail=" ".join(filter(None, (unknown, proposal.remark, source))),
        tone=tone,
        hint="ticked" if proposal.ticked else "not ticked",
    )
