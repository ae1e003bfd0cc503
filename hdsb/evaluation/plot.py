"""Accuracy against cost, as a picture."""

from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING

from ..pictures import as_file, new_figure
from .comparison import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def picture(results: Sequence[Result], title: str, kind: str) -> bytes:
    figure = new_figure(7, 4.4)
    draw(figure.subplots(), results, title)
    return as_file(figure, kind)


def draw(axes: Axes, results: Sequence[Result], title: str) -> None:
    """Asking everything costs far more than the rest, so it is a level and not a point."""
    for result, marker in zip(results, cycle("osD^v"), strict=False):
        points = [point for point in result.curve if point.stop != "never"]
        costs, accuracies = [p.cost for p in points], [100 * p.accuracy for p in points]
        first = result is results[0]
        (line,) = axes.plot(costs, accuracies, marker=marker, ms=4, lw=1 + first, zorder=2 + first)
        line.set_label(
            f"{result.policy}, in order" if result.curve[len(points) :] else result.policy
        )
        for whole in result.curve[len(points) :]:
            label = f"everything, at a cost of {whole.cost:,.0f}"
            axes.axhline(100 * whole.accuracy, color="grey", ls="--", lw=1, label=label)
    axes.set(xlabel="Mean cost", ylabel="Accuracy, %")
    axes.set_title(title, parse_math=False)
    axes.grid(alpha=0.3)
    for text in axes.legend(loc="lower right").get_texts():
        text.set_parse_math(False)
