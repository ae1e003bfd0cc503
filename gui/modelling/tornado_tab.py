"""Which figures a diagnosis's probability hangs on, for some findings."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from hdsb import HdsbError
from hdsb.editing.tornado import Bar, Spread, Tornado, tornado
from hdsb.editing.typed import show_percent
from hdsb.reasoning.wording import printable

from ..dialogs import form
from ..fields import choice
from ..lists import FindingList
from ..plot_view import PlotView
from ..rows import Row, Rows
from ..theme import Tone
from ..widgets import Text, column, row
from .analysis_strip import AnalysisStrip
from .document import Document
from .tab import Tab
from .tornado_plot import plot, span

_HINT = (
    "Each bar moves one figure alone, and the rest of its row keeps its proportions. The longest "
    "bars are the figures most worth checking. Enter, in the list, goes to the figure."
)
_NO_FINDINGS = "With no findings, only the figures behind the diagnosis's prior can move it."
_NO_ODDS = "\nA figure of 0 or 1 has no odds to halve or double. Try moving each by points."


class TornadoTab(Tab):
    figure_wanted = Signal(Bar)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.found: Tornado | None = None
        self._keys: list[tuple[str, str]] = []
        self.diagnosis, self.spread = choice(()), choice((each, each) for each in Spread)
        self.findings = FindingList(document.network, "Findings", _NO_FINDINGS, {})
        self.plot, self.bars = PlotView(document.drawing, "Tornado plot"), Rows("Figures")
        self.problem = Text(tone=Tone.RED, bold=True, most=500)
        self.progress = AnalysisStrip(self, self._work_out, self._clear)
        fields = form(("Diagnosis", self.diagnosis), ("Move each by", self.spread))
        left = QWidget()
        left.setFixedWidth(340)
        column(fields, self.findings, Text(_HINT, Tone.GREY), parent=left).setSpacing(9)
        right = column(self.problem, self.plot, self.bars, self.progress)
        right.setStretch(1, 3)
        right.setStretch(2, 1)
        row(left, right, parent=self, margin=6).setSpacing(9)
        self.start = self.findings.entry
        for box in (self.diagnosis, self.spread):
            box.currentIndexChanged.connect(self._work_out)
        self.findings.changed.connect(self._work_out)
        self.bars.entered_row.connect(self.figure_wanted)

    def present(self) -> None:
        diagnoses = self.document.network.diagnoses
        selected = next((each.key for each in self.document.node.named_diagnoses), None)
        chosen = self._keys[self.diagnosis.currentIndex()] if self._keys else selected
        self._keys = list(diagnoses)
        with QSignalBlocker(self.diagnosis):
            self.diagnosis.clear()
            self.diagnosis.addItems([printable(each.label) for each in diagnoses.values()])
            self.diagnosis.setCurrentIndex(self._keys.index(chosen) if chosen in diagnoses else 0)
        self.findings.use(self.document.network)

    def _work_out(self) -> None:
        network = self.document.network
        if not self._keys:
            self.progress.drop()
            self._clear("", "This network has no diagnosis. Give a node that role.")
            return
        diagnosis = network.diagnoses[self._keys[self.diagnosis.currentIndex()]]
        findings, spread = dict(self.findings.values), Spread(self.spread.currentData())
        self._clear("Working it out…")
        self.progress.run(
            lambda told: tornado(network, diagnosis, findings, spread, progress=told),
            self._show,
            partial(self._clear, ""),
        )

    def _clear(self, text: str, problem: HdsbError | str = "") -> None:
        self.found = None
        self.problem.say(str(problem))
        self.plot.show_plot(None)
        self.plot.put(None, text)
        self.bars.fill([])

    def _show(self, found: Tornado) -> None:
        if not found.bars:
            stuck = _NO_ODDS * (self.spread.currentData() == Spread.ODDS)
            self._clear(f"No figure alone moves it from {show_percent(found.probability)}.{stuck}")
            return
        self.found = found
        self.plot.show_plot(partial(plot, found))
        self.bars.fill([_row(i, bar) for i, bar in enumerate(found.bars, 1)])


def _row(number: int, bar: Bar) -> Row:
    results = f"{show_percent(bar.at_low)} to {show_percent(bar.at_high)}"
    return Row(bar, f"{number}. {bar.text} ({span(bar)})", figure=results)
