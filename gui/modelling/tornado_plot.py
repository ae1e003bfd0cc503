"""The tornado plot, drawn by matplotlib into an image, on any thread."""

from PySide6.QtGui import QImage

from hdsb.editing.tornado import Bar, Tornado
from hdsb.editing.typed import show_figure, show_percent

from ..timeline_plot import Canvas, plain

_BAR_HEIGHT = 29
_MARGINS = 75
#: Pixels of the plot's width for each letter of a label, which leaves the bars over half of it.
_LETTER = 15


def span(bar: Bar) -> str:
    now, low, high = (show_figure(figure, 3) for figure in (bar.figure, bar.low, bar.high))
    return f"now {now}, from {low} to {high}"


def plot(found: Tornado, canvas: Canvas) -> QImage:
    """As many of the widest bars as there is room for."""
    room = max(1, (canvas.height - _MARGINS) // _BAR_HEIGHT)
    bars, now = found.bars[:room], 100 * found.probability
    figure = canvas.figure()
    axes, places = figure.add_subplot(), range(len(bars))
    sides = (
        ("The figure lowered", [bar.at_low for bar in bars], "////"),
        ("The figure raised", [bar.at_high for bar in bars], ""),
    )
    for (label, ends, hatch), (colour, _, _) in zip(sides, canvas.styles(), strict=False):
        widths = [100 * end - now for end in ends]
        axes.barh(
            places,
            widths,
            0.62,
            now,
            label=label,
            color=colour,
            edgecolor=canvas.paper,
            hatch=hatch,
            lw=0,
        )
    axes.axvline(now, color=canvas.ink, linewidth=1)
    most = canvas.width // _LETTER
    labels = [f"{i}.{plain(bar.text, most)}\n{span(bar)}" for i, bar in enumerate(bars, 1)]
    axes.set_yticks(places, labels)
    axes.set_ylim(max(len(bars), room // 2) - 0.5, -0.5)
    axes.use_sticky_edges = False
    axes.ticklabel_format(axis="x", useOffset=False)
    canvas.dress(axes)
    axes.grid(False, axis="y")
    axes.grid(axis="x", color=canvas.ink, alpha=0.15)
    axes.set_axisbelow(True)
    name = plain(found.diagnosis.label, 40)
    below = f"Probability of{name} (%), now {show_percent(found.probability)}"
    axes.set_xlabel(below, color=canvas.ink, fontsize=9)
    figure.legend(
        loc="outside upper right", ncols=2, fontsize=8, frameon=False, labelcolor=canvas.ink
    )
    return canvas.image(figure)
