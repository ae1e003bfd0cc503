"""A policy's figures over many patients, with bootstrap intervals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..learning.calibration import bands_of, gaps
from ..network import Array
from .inquiry import Inquiry
from .patients import Patient
from .relevance import Relevance

RESAMPLES = 1000


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, draws: Array) -> Estimate | None:
        """From the figure and then its resamples. None where it is undefined."""
        if np.isnan(draws[0]):
            return None
        return cls(float(draws[0]), *np.nanquantile(draws, (0.025, 0.975)).tolist())


def resampled_means(table: Array) -> Array:
    """The mean of each column, and then its mean in each resample of the rows.

    Tables of one length get the same resamples, so that differences between them are paired.
    """

    def weights() -> Iterator[Array]:
        rng, count = np.random.default_rng(0), len(table)
        yield np.ones(count)
        for _ in range(RESAMPLES):
            yield np.bincount(rng.integers(count, size=count), minlength=count).astype(float)

    return np.array([counts @ table for counts in weights()]) / len(table)


def ratios(parts: Sequence[Mapping[str, tuple[float, float]]]) -> dict[str, Estimate | None]:
    """From each patient's part of each figure's numerator and denominator."""
    table = np.array([list(part.values()) for part in parts], float)
    above, below = np.split(resampled_means(np.hstack([table[..., 0], table[..., 1]])), 2, axis=1)
    with np.errstate(invalid="ignore"):
        return dict(zip(parts[0], map(Estimate.of, (above / below).T), strict=True))


def summarise(
    patients: Sequence[Patient], inquiries: Sequence[Inquiry], relevance: Relevance
) -> dict[str, Estimate | None]:
    """docs/evaluation.md defines each figure."""
    parts = [
        {
            "accuracy": (inquiry.right, 1),
            "expected accuracy": (inquiry.expected_right, 1),
            "own accuracy": (inquiry.own_right or 0, inquiry.own_right is not None),
            "top 3": (inquiry.top_three, 1),
            "questions": (len(inquiry.asked), 1),
            "cost": (inquiry.cost, 1),
            "missed": (inquiry.missed, 1),
            "expected missed": (inquiry.expected_missed, 1),
            **relevance.of(patient, inquiry.asked),
        }
        for patient, inquiry in zip(patients, inquiries, strict=True)
    ]
    estimates = ratios(parts)
    confidence = np.array([inquiry.confidence for inquiry in inquiries])
    gap = resampled_means(gaps(confidence, np.array([inquiry.right for inquiry in inquiries])))
    # Resampling adds noise, which only ever raises this figure. So its draws are centred on it.
    errors = np.abs(gap).sum(axis=1)
    errors[1:] = np.maximum(errors[1:] - np.median(errors[1:]) + errors[0], 0)
    estimates["calibration error"] = Estimate.of(errors)
    # Where all the patients agree, so does every resample. The exact binomial limit does not.
    limit = 0.025 ** (1 / len(inquiries))
    widened = {0.0: Estimate(0, 0, 1 - limit), 1.0: Estimate(1, limit, 1)}
    for name in ("accuracy", "own accuracy", "top 3", "missed"):
        if estimate := estimates[name]:
            estimates[name] = widened.get(estimate.value, estimate)
    spread = np.sqrt((confidence * (1 - confidence)) @ bands_of(confidence)).sum()
    by_chance = float(np.sqrt(2 / np.pi) * spread / len(inquiries))
    return estimates | {"calibration floor": Estimate(by_chance, by_chance, by_chance)}
