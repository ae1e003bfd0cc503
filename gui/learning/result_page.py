"""What was learned and how well it did, and the title and scope to give it."""

from functools import partial

import msgspec
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from hdsb import Network
from hdsb.exchange.report import Line, Section
from hdsb.learning import plots
from hdsb.learning.validation import Check, Learned
from hdsb.network.network import NOT_STATED
from hdsb.reasoning.wording import printable

from ..dialogs import form, line_edit, page
from ..fields import show_sections
from ..plot_view import PlotView
from ..theme import Tone
from ..timeline_plot import Canvas
from ..widgets import Text, column
from ..worker import Worker

_READING = (
    "AUROC is 0.5 for a coin and 1 for a perfect ranking. The calibration error is how far, on "
    "average, a stated probability was from the truth."
)


class ResultPage(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.outcome: Learned | None = None
        self.headline = Text(bold=True, scale=1.15)
        self._reading = Text(_READING, Tone.GREY)
        self.plot = PlotView(worker, "ROC and calibration plots")
        self.report = page("How the network was made and checked")
        self.report.setTabChangesFocus(True)
        self.title, self.scope = line_edit("Title"), line_edit("Who it is for")
        fields = form(("Title", self.title), ("Who it is for", self.scope))
        whole = column(self.headline, self._reading, self.plot, self.report, fields, parent=self)
        whole.setStretch(2, 3)
        whole.setStretch(3, 2)
        self.setTabOrder(self.report, self.title)

    def present(self, learned: Learned) -> None:
        self.outcome = learned
        check, about = learned.check, learned.network.about
        tone = Tone.RED if learned.warning else Tone.PLAIN
        self.headline.put(f"{learned.warning} {_figures(learned)}".strip(), tone)
        self._reading.setVisible(bool(check))
        self.plot.setVisible(bool(check))
        self.plot.setAccessibleDescription(about.checks)
        self.plot.show_plot(partial(_draw, check, learned.before) if check else None)
        parts = {
            # A small screen shows only the first lines, and the headline has the check's figures.
            "Worth knowing": learned.notes,
            "How it was checked": [about.checks],
            "How it was made": [about.source],
        }
        sections = (
            Section(title, tuple(Line(printable(text)) for text in texts))
            for title, texts in parts.items()
            if texts
        )
        show_sections(self.report, sections)
        for field, text in ((self.title, learned.network.title), (self.scope, about.scope)):
            if not field.isModified():
                field.setText(text)
                field.setCursorPosition(0)

    def network(self) -> Network:
        assert self.outcome
        learned = self.outcome.network
        about = msgspec.structs.replace(
            learned.about,
            title=printable(self.title.text()),
            scope=printable(self.scope.text()) or NOT_STATED,
        )
        return Network(learned.name, list(learned.nodes.values()), about)


def _figures(learned: Learned) -> str:
    check, before = learned.check, learned.before
    if check is None:
        return "It has not been checked, since the cases give no diagnosis to check it against."
    area, error = f"{check.auroc:.2f}", f"{check.calibration_error:.2f}"
    if before:
        area += f" (it was {before.auroc:.2f})"
        error += f" (it was {before.calibration_error:.2f})"
    return f"On cases that it had not seen: AUROC {area}, calibration error {error}"


def _draw(check: Check, before: Check | None, canvas: Canvas) -> QImage:
    figure = canvas.figure()
    plots.draw(figure, check, before, canvas.styles(), canvas.ink)
    for axes in figure.axes:
        canvas.dress(axes)
    return canvas.image(figure)
