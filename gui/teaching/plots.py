"""The plots of a debrief and of a class, drawn by matplotlib into images, on any thread."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage

from hdsb.teaching.debrief import Debrief
from hdsb.teaching.experiment import Comparison

from ..timeline_plot import Canvas, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_TICKS = 9
_ROW_HEIGHT = 15


def differentials(debrief: Debrief, at: int | None, canvas: Canvas) -> QImage:
    """The learner's differential beside the network's, with the frame `at` marked."""
    frames, figure = debrief.frames, canvas.figure()
    own, network = figure.subplots(1, 2, sharey=True)
    places, truth = range(len(frames)), debrief.trace.brief.answer.diagnosis
    for (key, label), (colour, marker, dashes) in zip(
        debrief.plotted.items(), canvas.styles(), strict=False
    ):
        name = plain(label, 32) + " (the answer)" * (key == truth)
        for axes, values in (
            (own, [frame.learner.get(key, math.nan) for frame in frames]),
            (network, [100 * frame.network[key] for frame in frames]),
        ):
            axes.plot(
                places,
                values,
                color=colour,
                marker=marker,
                markersize=4,
                linestyle=dashes,
                linewidth=2.2 if key == truth else 1.3,
                drawstyle="steps-post",
                label=name if axes is network else None,
            )
    ticks = places[:: math.ceil(len(frames) / _MOST_TICKS)]
    for axes, title in ((own, "The learner's differential"), (network, "The network's")):
        axes.set_xticks(ticks, [f"{i + 1}\n{frames[i].minute:.4g} min" for i in ticks])
        axes.set(xlim=(-0.5, len(frames) - 0.5), ylim=(-3, 103))
        _label(axes, canvas, title, "Step")
        if at is not None:
            axes.axvline(at, color=canvas.ink, alpha=0.2, linewidth=7)
    own.set_ylabel("Probability (%)", color=canvas.ink, fontsize=8)
    figure.legend(
        loc="outside upper center", ncols=3, fontsize=8, frameon=False, labelcolor=canvas.ink
    )
    return canvas.image(figure)


def scores(groups: Mapping[str, Sequence[float]], what: str, canvas: Canvas) -> QImage:
    """A bar for each group's mean and a dot for each score. With too many groups, a histogram."""
    from matplotlib.ticker import MaxNLocator

    figure = canvas.figure()
    axes, (colour, _, _) = figure.add_subplot(xlim=(0, 102)), next(canvas.styles())
    means = {name: fmean(values) for name, values in groups.items()}
    if len(groups) > (canvas.height - 70) / _ROW_HEIGHT:
        axes.hist(list(means.values()), range(0, 101, 5), color=colour, edgecolor=canvas.paper)
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        _label(axes, canvas, f"How many {what}s have each mean score", "Mean score")
        return canvas.image(figure)
    names = sorted(means, key=means.__getitem__)
    axes.barh(range(len(names)), [means[name] for name in names], 0.7, color=colour, alpha=0.45)
    for place, name in enumerate(names):
        values = groups[name]
        axes.plot(values, [place] * len(values), "o", color=canvas.ink, markersize=3.5, alpha=0.6)
    letters = max(30, canvas.width // 20)
    axes.set_yticks(range(len(names)), [plain(name, letters) for name in names])
    axes.set_ylim(min(0, len(names) - 6) - 0.6, len(names) - 0.4)
    _label(axes, canvas, f"Scores by {what}", "Score (bars are means, dots are attempts)")
    axes.grid(False, axis="y")
    return canvas.image(figure)


def arms(found: Sequence[Comparison], canvas: Canvas) -> QImage:
    """Each measure of one scenario in both arms, with its interval."""
    figure = canvas.figure()
    for axes, each in zip(figure.subplots(1, len(found), squeeze=False)[0], found, strict=True):
        sides = zip((each.on, each.off), canvas.styles(), strict=False)
        for place, (estimate, (colour, marker, _)) in enumerate(sides):
            axes.plot([place], [estimate.value], marker, color=colour, markersize=7, clip_on=False)
            if math.isfinite(estimate.low):
                axes.vlines(place, estimate.low, estimate.high, color=colour, linewidth=2)
        on, off = each.learners
        axes.set_xticks([0, 1], [f"Support on ({on})", f"Support off ({off})"])
        axes.set_xlim(-0.6, 1.6)
        axes.set_ylim(bottom=0)
        _label(axes, canvas, each.measure, "")
    figure.suptitle(plain(found[0].scenario, 80), color=canvas.ink, fontsize=10)
    return canvas.image(figure)


def _label(axes: Axes, canvas: Canvas, title: str, below: str) -> None:
    canvas.dress(axes)
    axes.set_title(title, color=canvas.ink, fontsize=9)
    axes.set_xlabel(below, color=canvas.ink, fontsize=8)
