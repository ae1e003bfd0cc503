"""The debrief: a summary, and a replay of the attempt step by step."""

from functools import partial
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from hdsb.files import write_bytes
from hdsb.reasoning.wording import percent
from hdsb.teaching.debrief import Debrief, appraisal, heading, share_text
from hdsb.teaching.replay import Frame

from ..dialogs import Dialog, choose_file, page
from ..fields import fill_screen, show_sections
from ..plot_view import PlotView
from ..printing import as_pdf
from ..rows import Row, Rows
from ..theme import Tone
from ..timeline_plot import Canvas
from ..widgets import Text, button, column, named_tabs, row
from ..work import file_name
from . import plots

if TYPE_CHECKING:
    from .commands import TeachCommands

_PAPER = Canvas(760, 290, 2.5, "#1b1f24", "#ffffff", False)
_MARKS = {
    "required": ("✓", Tone.GREEN),
    "required, and late": ("!", Tone.ORANGE),
    "acceptable": ("✓", Tone.PLAIN),
    "harmful": ("✗", Tone.RED),
    "redundant": ("!", Tone.ORANGE),
}


class DebriefDialog(Dialog):
    def __init__(self, parent: QWidget, teach: TeachCommands, debrief: Debrief, own: bool) -> None:
        self._teach, self.debrief = teach, debrief
        self.summary = page("Summary")
        show_sections(self.summary, debrief.summary())
        self.plot = PlotView(teach.worker, "Plot of both differentials over time")
        self.steps = Rows("Steps")
        self.steps.fill([_row(number, frame) for number, frame in enumerate(debrief.frames)])
        self.detail, self.sides = page("The step"), page("Both differentials after the step")
        below = row(self.steps, self.detail, self.sides)
        for place, share in enumerate((5, 3, 3)):
            below.setStretch(place, share)
        replay = QWidget()
        layout = column(self.plot, below, parent=replay, margin=4)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.tabs = named_tabs("Parts of the debrief")
        self.tabs.addTab(self.summary, "&Summary")
        self.tabs.addTab(replay, "&Replay")
        replay.setFocusProxy(self.steps)
        verdict = f"{debrief.score.total:.0f} of 100. {debrief.verdict}"
        super().__init__(parent, "Debrief", Text(verdict, bold=True, scale=1.25), self.tabs)
        more = [button("Save as &PDF…", self._save)]
        if own:
            more.append(button("&Hand in…", lambda: teach.hand_in(debrief.trace.log, self._tell)))
        for each in more:
            self.buttons.addButton(each, QDialogButtonBox.ButtonRole.ActionRole)
        fill_screen(self, parent)
        self.tabs.currentChanged.connect(lambda: self.tabs.currentWidget().setFocus())
        self.steps.picked.connect(self._show)
        self.steps.select(0)
        self._show(0)
        self.summary.setFocus()

    def _show(self, index: int) -> None:
        frame = self.debrief.frames[index]
        lines = filter(None, (frame.detail, *appraisal(frame), f"Cost so far: {frame.cost:g}."))
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in lines)
        self.detail.setHtml(f"<b>{escape(heading(frame))}</b>{paragraphs}")
        cells = "".join(
            f"<tr><td>{escape(label)}</td><td align=right>{f'{own}%' if own else '–'}</td>"
            f"<td align=right>{escape(percent(chance))}</td></tr>"
            for label, own, chance in self.debrief.side_by_side(frame)
        )
        self.sides.setHtml(
            '<table width="100%" cellpadding=2><tr><th></th><th align=right>Learner</th>'
            f"<th align=right>Network</th></tr>{cells}</table>"
        )
        self.plot.show_plot(partial(plots.differentials, self.debrief, index), keep=True)

    def _tell(self, text: str) -> None:
        self.error.say(text, Tone.GREEN)

    def _save(self) -> None:
        debrief = self.debrief

        def write(path: Path) -> None:
            picture = plots.differentials(debrief, None, _PAPER)
            write_bytes(path, as_pdf(debrief.sections(), "Debrief", picture))

        def save(path: Path) -> None:
            self._teach.run("Saving", lambda _: write(path), lambda _: self._tell(f"Saved {path}."))

        name = file_name(debrief.learner, debrief.title)
        choose_file(self, "Save the debrief", "PDF (*.pdf)", save, "pdf", name)


def _row(index: int, frame: Frame) -> Row:
    mark, tone = _MARKS.get(frame.verdict, ("", Tone.PLAIN))
    share = frame.choice.share if frame.choice else None
    figure = "" if share is None else share_text(share)
    return Row(
        index,
        f"{index + 1}. {frame.title}" + (f" ({frame.verdict})" if frame.verdict else ""),
        mark,
        "" if not figure else "best value" if figure == "best" else f"{figure} of best value",
        f"{frame.minute:.4g} min",
        tone=tone,
        hint=frame.detail,
    )
