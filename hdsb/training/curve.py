"""A learning curve, as a picture."""

from collections.abc import Sequence

from matplotlib.ticker import MaxNLocator

from ..pictures import as_file, new_figure


def curve_picture(title: str, measures: Sequence[str], points: Sequence[Sequence[float]]) -> bytes:
    """A PNG. Each point is a round and then a value for each of `measures`."""
    figure = new_figure(7, 1.4 + 2 * len(measures))
    rounds, *columns = zip(*points, strict=True)
    panels = figure.subplots(len(measures), sharex=True, squeeze=False)[:, 0]
    for axes, measure, values in zip(panels, measures, columns, strict=True):
        axes.plot(rounds, values, marker="o", ms=3)
        axes.set_ylabel(measure)
        axes.grid(alpha=0.3)
    panels[-1].set_xlabel("Round")
    panels[-1].xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.suptitle(title, parse_math=False)
    return as_file(figure, "png")
