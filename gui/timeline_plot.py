"""The probabilities over time, drawn by matplotlib into an image, on any thread."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from hdsb import Assessment
from hdsb.reasoning.wording import percent, printable

from .theme import Tone, is_dark

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_LINES = 6
_MOST_LABELLED = 14
_FEWEST_LETTERS = 14
#: In pixels: the width of a letter on an axis, and of all beside the axes.
_LETTER, _MARGINS = 7, 60
_LIGHT = ("#0b66b3", "#c4500a", "#1b7f4b", "#9c3f96", "#7a6a00", "#555f6b")
_DARK = ("#6db8ff", "#ffa05c", "#6fdc9f", "#e79ae2", "#e3d45e", "#b6bfcb")


@dataclass(frozen=True)
class Canvas:
    width: int
    height: int
    density: float
    ink: str
    paper: str
    dark: bool

    @classmethod
    def of(cls, widget: QWidget) -> Canvas:
        colours = Tone.PLAIN.ink.name(), Tone.PLAIN.fill.name()
        return cls(widget.width(), widget.height(), widget.devicePixelRatioF(), *colours, is_dark())

    def figure(self) -> Figure:
        from matplotlib.figure import Figure

        size = self.width / 100, self.height / 100
        return Figure(size, dpi=100 * self.density, facecolor=self.paper, layout="constrained")

    def styles(self) -> Iterator[tuple[str, str, str]]:
        """A colour, a marker and dashes for each line, so that colour is not the only signal."""
        return zip(_DARK if self.dark else _LIGHT, "osD^vP", cycle(("-", "--")), strict=False)

    def dress(self, axes: Axes) -> None:
        axes.set_facecolor(self.paper)
        axes.tick_params(colors=self.ink, labelsize=8)
        axes.grid(axis="y", color=self.ink, alpha=0.15)
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color(self.ink)

    def image(self, figure: Figure) -> QImage:
        from matplotlib.backends.backend_agg import FigureCanvasAgg

        drawn = FigureCanvasAgg(figure)
        pixels, (width, height) = drawn.print_to_buffer()  # type: ignore[no-untyped-call]
        image = QImage(pixels, width, height, QImage.Format.Format_RGBA8888).copy()
        image.setDevicePixelRatio(self.density)
        return image


def plot(now: Assessment, canvas: Canvas) -> QImage:
    """The diagnoses that lead now, and those that once did."""
    from matplotlib.ticker import MaxNLocator

    moments = now.timeline
    figure = canvas.figure()
    axes = figure.add_subplot(ylim=(-3, 103))
    steps = range(1, len(moments) + 1)
    styles = canvas.styles()
    for (key, label), (colour, marker, dashes) in zip(_leading(now).items(), styles, strict=False):
        chances = [moment.probabilities[key] for moment in moments]
        axes.plot(
            steps,
            [100 * chance for chance in chances],
            color=colour,
            marker=marker,
            markevery=max(1, len(moments) // 30),
            markersize=5,
            linestyle=dashes,
            label=f"{plain(label, 30)} {percent(chances[-1])}",
        )
    letters = (canvas.width - _MARGINS) // max(1, len(moments)) // _LETTER
    if letters >= _FEWEST_LETTERS:
        # Slanted labels take half the plot's height, so they are for when level ones cannot fit.
        axes.set_xticks(steps, [_wrapped(moment.label, letters) for moment in moments])
    elif len(moments) <= _MOST_LABELLED:
        labels = [plain(moment.label, 36) for moment in moments]
        axes.set_xticks(steps, labels, rotation=30, ha="right", rotation_mode="anchor")
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_xlabel("Changes in the findings, in order", color=canvas.ink, fontsize=8)
    axes.set_xlim(0.5, len(moments) + 0.5)
    axes.set_ylabel("Probability (%)", color=canvas.ink, fontsize=8)
    canvas.dress(axes)
    if axes.lines:
        figure.legend(
            loc="outside upper center", ncols=2, fontsize=8, frameon=False, labelcolor=canvas.ink
        )
    return canvas.image(figure)


def _leading(now: Assessment) -> Mapping[tuple[str, str], str]:
    keys = [candidate.key for candidate in now.differential[: _MOST_LINES // 2]]
    listed = [
        key for key in now.network.diagnoses if any(key[0] in m.suspected for m in now.timeline)
    ]
    keys += sorted(
        listed, key=lambda key: -max(moment.probabilities[key] for moment in now.timeline)
    )
    return {key: now.network.diagnoses[key].label for key in keys}


def _wrapped(text: str, letters: int) -> str:
    lines = textwrap.wrap(printable(text), letters, max_lines=3, placeholder="…")
    return "\n".join(plain(line, letters) for line in lines)


def plain(text: str, most: int) -> str:
    """matplotlib reads $…$ as mathematics, and hides a label that starts with an underscore."""
    text = printable(text)
    return " " + (text if len(text) <= most else text[: most - 1] + "…").replace("$", r"\$")
