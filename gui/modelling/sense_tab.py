"""The sense check: what each diagnosis does to each finding, in words."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from hdsb import HdsbError
from hdsb.editing.sense import Effect, sense_check
from hdsb.network.names import fold

from ..dialogs import line_edit
from ..rows import Row, Rows
from ..theme import Tone
from ..widgets import Text, column, row
from .analysis_strip import AnalysisStrip
from .document import Document
from .tab import Tab

MOST_LISTED = 2000
_HINT = (
    "Each line gives a finding's chance with a diagnosis, against its node's normal state (with "
    "none, all the other states). Rows in the wrong order show as a line that no clinician would "
    "accept. Enter opens its table."
)


class SenseTab(Tab):
    node_wanted = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._effects: Sequence[Effect] | None = None
        self.search = line_edit("Filter", placeholder="Filter by diagnosis or finding…")
        self.doubtful = QCheckBox("Only the doubtful")
        self.doubtful.setToolTip("A diagnosis that makes a finding more normal, or changes none")
        self.lines, self.count = Rows("Effects"), Text(tone=Tone.GREY, wrap=False)
        top = row(self.search, self.doubtful, self.count)
        top.setSpacing(14)
        self.progress = AnalysisStrip(self, self.present, self._say)
        column(Text(_HINT), top, self.lines, self.progress, parent=self, margin=6)
        self.start = self.lines
        self.search.textChanged.connect(self._list)
        self.doubtful.toggled.connect(self._list)
        self.lines.entered_row.connect(self._go)

    def present(self) -> None:
        document, network = self.document, self.document.network

        def checked(effects: Sequence[Effect]) -> None:
            self._effects = effects
            self._list()

        self._effects = None
        self._say("Checking…")
        document.drawing.drop("effects")
        self.progress.run(lambda told: sense_check(network, progress=told), checked, self._say)

    def _say(self, text: HdsbError | str) -> None:
        self.lines.fill([], str(text))
        self.count.put("")

    def _list(self) -> None:
        effects, words = self._effects, fold(self.search.text()).split()
        only_doubtful = self.doubtful.isChecked()
        if effects is None:
            return

        def match() -> tuple[list[Row], str]:
            kept = [
                (at, effect)
                for at, effect in enumerate(effects)
                if effect.doubtful >= only_doubtful and all(w in fold(effect.text) for w in words)
            ]
            doubts = sum(effect.doubtful for effect in effects)
            count = (
                f"{min(len(kept), MOST_LISTED):,} of {len(effects):,} shown, {doubts:,} doubtful"
            )
            return [_row(*each) for each in kept[:MOST_LISTED]], count

        def show(found: tuple[list[Row], str]) -> None:
            self.lines.fill(found[0], "Nothing matches.")
            self.count.put(found[1])

        self.document.drawing.ask("effects", match, show, self._say)

    def _go(self, at: int) -> None:
        effect = (self._effects or ())[at]
        if name := effect.finding or (effect.diagnosis and effect.diagnosis.node):
            self.node_wanted.emit(name)


def _row(at: int, effect: Effect) -> Row:
    if effect.doubtful:
        return Row(at, effect.text, "?", tone=Tone.ORANGE, hint="doubtful")
    return Row(at, effect.text)
