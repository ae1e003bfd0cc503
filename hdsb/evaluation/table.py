"""A comparison as plain text."""

from collections.abc import Sequence

from ..reasoning.wording import printable
from .comparison import Result
from .metrics import Estimate
from .physician import Agreement

#: Each figure's title, what it is multiplied by, and its decimals.
_ROWS = {
    "accuracy": ("Accuracy, %", 100, 1),
    "expected accuracy": ("Expected accuracy, %", 100, 1),
    "own accuracy": ("By its own classifier, %", 100, 1),
    "top 3": ("Top 3, %", 100, 1),
    "questions": ("Questions", 1, 2),
    "cost": ("Cost", 1, 1),
    "missed": ("Can't-miss missed in 1,000", 1000, 1),
    "expected missed": ("Expected missed in 1,000", 1000, 1),
    "calibration error": ("Calibration error, points", 100, 1),
    "calibration floor": ("  expected by chance alone", 100, 1),
    "match rate": ("Match rate, %", 100, 1),
    "match rate 2": ("Match rate 2, %", 100, 1),
    "IReS-1": ("IReS-1", 1, 3),
    "IReS-2": ("IReS-2", 1, 3),
}
_BESIDE_PHYSICIAN = {
    "physician's questions": ("The physician's own questions", 1, 2),
    "questions alone": ("Alone: questions", 1, 2),
    "recall alone": ("  recall, %", 100, 1),
    "accuracy alone": ("  accuracy, %", 100, 1),
    "Kendall distance": ("  Kendall's τ distance", 1, 3),
    "questions together": ("Together: questions", 1, 2),
    "recall together": ("  recall, %", 100, 1),
    "accuracy together": ("  accuracy, %", 100, 1),
    "physician's share": ("  left to the physician, %", 100, 1),
}
_BRACKETS = "In brackets: 95% bootstrap intervals."


def as_text(results: Sequence[Result], *, simulated: bool) -> str:
    """The expectations are given only for simulated patients, since they hold only for them."""
    lines = []
    for result in results:
        rows = [
            (title, interval(result.figures[name], scale, decimals))
            for name, (title, scale, decimals) in _ROWS.items()
            if simulated or not name.startswith("expected")
            if result.figures[name] or name != "own accuracy"
        ]
        if result.set_aside:
            rows.append(("Impossible answers set aside", f"{result.set_aside:,}"))
        lines += [f"{printable(result.policy)}, stopping: {result.stop}", *_aligned(rows)]
        if contrast := result.first_against_it:
            saving = ("at least " if contrast.out_of_reach else "") + interval(
                contrast.saving, 100, 0
            )
            rows = [
                ("Cost saved at equal accuracy, %", saving),
                ("More missed in 1,000, at it", interval(contrast.more_missed, 1000, 1)),
                ("Points ahead at equal cost", interval(contrast.lead, 100, 1)),
            ]
            lines += [f"  {printable(results[0].policy)} against it:", *_aligned(rows)]
        lines.append("")
    return "\n".join([*lines, _BRACKETS])


def agreement_text(agreements: Sequence[Agreement]) -> str:
    lines = []
    for each in agreements:
        rows = [
            (title, interval(each.figures[name], *form))
            for name, (title, *form) in _BESIDE_PHYSICIAN.items()
        ]
        lines += [printable(each.policy), *_aligned(rows), ""]
    return "\n".join([*lines, _BRACKETS])


def _aligned(rows: Sequence[tuple[str, str]]) -> list[str]:
    return [f"  {title:33}{text}" for title, text in rows]


def interval(estimate: Estimate | None, scale: float, decimals: int) -> str:
    if estimate is None:
        return "–"
    value, low, high = (f"{scale * x:z.{decimals}f}" for x in vars(estimate).values())
    return value if estimate.low == estimate.high else f"{value} ({low} to {high})"
