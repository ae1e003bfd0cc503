"""The ROC and calibration plots of a check, for a file and for the window."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..pictures import as_file, new_figure
from .validation import Check

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_CURVES = 5
#: A band of fewer cases is mostly chance, so it gets a dot but does not bend the line.
_LEAST_ON_THE_LINE = 10

#: A colour, a marker and dashes.
Style = tuple[str, str, str]


def picture(check: Check, before: Check | None, kind: str) -> bytes:
    figure = new_figure(9, 4.4)
    styles = [(f"C{i}", marker, "-" if i % 2 == 0 else "--") for i, marker in enumerate("osD^vP")]
    draw(figure, check, before, styles, "black")
    return as_file(figure, kind)


def draw(
    figure: Figure, check: Check, before: Check | None, styles: Iterable[Style], ink: str
) -> None:
    """With `before`, a refit beside the network as it was."""
    roc, calibration = figure.subplots(1, 2)
    looks = list(styles)
    checks = [("Refitted", check), ("Before", before)] if before else [("", check)]
    states = check.plotted[: MOST_CURVES // len(checks)]
    curves = [(name, each, state) for name, each in checks for state in states]
    for (name, each, state), (colour, _, dashes) in zip(curves, looks, strict=False):
        label = f" {each.labels[state][:36]}{f', {name.lower()}' * bool(name)}"
        false, true = each.roc(state)
        roc.plot(100 * false, 100 * true, color=colour, ls=dashes, lw=1.8)[0].set_label(
            f"{label}: {each.auroc_of(state):.2f}"
        )
    for (name, each), (colour, marker, dashes) in zip(checks, looks, strict=False):
        said = [100 * band.predicted for band in each.bands]
        seen = [100 * band.observed for band in each.bands]
        sizes = [10 + 300 * band.cases / len(each.truth) for band in each.bands]
        label = f"{name or 'Error'}: {each.calibration_error:.2f}"
        firm = [i for i, band in enumerate(each.bands) if band.cases >= _LEAST_ON_THE_LINE]
        line = [said[i] for i in firm], [seen[i] for i in firm]
        calibration.plot(*line, color=colour, ls=dashes, lw=1.2, label=label)
        calibration.scatter(said, seen, sizes, color=colour, marker=marker)
    what = "the likeliest answer"
    if len(check.labels) == 2:
        what = "the rarer answer" if check.normal is None else "the disease"
    title = "ROC curve, and the area under it"
    if len(states) < len(check.plotted):
        title = f"ROC and its area: the {len(states)} commonest of {len(check.plotted)} diagnoses"
    _dress(roc, ink, title, "False positives", "Sensitivity")
    title = "Calibration (a larger dot is more cases)"
    _dress(calibration, ink, title, f"Probability given to {what}", "How often it was so")


def _dress(axes: Axes, ink: str, title: str, across: str, up: str) -> None:
    axes.plot([0, 100], [0, 100], color=ink, alpha=0.4, lw=1, ls=":", zorder=0)
    axes.set(xlim=(-3, 103), ylim=(-3, 103))
    axes.set_title(title, color=ink, fontsize=9)
    axes.set_xlabel(f"{across} (%)", color=ink, fontsize=8)
    axes.set_ylabel(f"{up} (%)", color=ink, fontsize=8)
    legend = axes.legend(loc="lower right", fontsize=8, frameon=False, labelcolor=ink)
    for text in legend.get_texts():
        text.set_parse_math(False)
