"""Folds, and how well the probabilities given to held-out cases rank and are calibrated."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..errors import BadValueError
from ..network import Array, Network
from .calibration import bands_of, gaps
from .columns import Codes

FOLDS = 10
MOST_FOLDS = 20


@dataclass(frozen=True)
class Band:
    """Cases that were given about the same probability."""

    cases: int
    predicted: float
    observed: float


@dataclass(frozen=True, eq=False)
class Check:
    """`probabilities` is (cases, states), each row from a network that had not seen that case."""

    labels: tuple[str, ...]
    truth: Codes
    probabilities: Array
    #: The state that means no disease, if any.
    normal: int | None = None

    @cached_property
    def plotted(self) -> list[int]:
        """The states that have a curve, commonest first. Of two, the one that is the disease."""
        sizes = np.bincount(self.truth, minlength=len(self.labels))
        if len(self.labels) == 2:
            return [int(sizes.argmin()) if self.normal is None else 1 - self.normal]
        return [int(state) for state in np.argsort(-sizes, kind="stable") if sizes[state]]

    @property
    def auroc(self) -> float:
        """With several diagnoses, the mean for each against the rest."""
        return float(np.mean([self.auroc_of(state) for state in self.plotted]))

    def auroc_of(self, state: int) -> float:
        return float(self._placements(state)[self.truth == state].mean())

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The AUROC's 95% interval, from how much each case moves it, on the logit scale."""
        pulls = np.zeros(len(self.truth))
        for state in self.plotted:
            ill = self.truth == state
            sizes = np.where(ill, ill.sum(), (~ill).sum())
            pulls += (self._placements(state) - self.auroc_of(state)) / sizes / len(self.plotted)
        area, error = self.auroc, float(np.sqrt(pulls @ pulls))
        if not 0 < area < 1:
            # No case is out of order, so the rarest diagnosis's exact binomial limit stands in.
            limit = float(0.025 ** (1 / np.unique(self.truth, return_counts=True)[1].min()))
            return (limit, 1.0) if area else (0.0, 1 - limit)
        reach = float(np.exp(1.96 * error / (area * (1 - area))))
        return area / (area + (1 - area) * reach), area / (area + (1 - area) / reach)

    def roc(self, state: int) -> tuple[Array, Array]:
        """The false and the true positive rates, as the threshold falls."""
        _, at = np.unique(-self._scores(state), return_inverse=True)
        ill = self.truth == state
        false, true = (np.cumsum([0, *np.bincount(at, own)]) / own.sum() for own in (~ill, ill))
        return false, true

    @cached_property
    def bands(self) -> tuple[Band, ...]:
        """Tenths of the disease's probability, or with several of the leading one's."""
        said, came_true = self._claims
        return tuple(
            Band(int(own.sum()), float(said[own].mean()), float(came_true[own].mean()))
            for own in bands_of(said).T
            if own.any()
        )

    @property
    def calibration_error(self) -> float:
        """The mean gap between the probability given and how often it came true."""
        return float(np.abs(gaps(*self._claims).mean(axis=0)).sum())

    @property
    def log_loss(self) -> float:
        """The mean surprise at the true answer, which rewards both ranking and calibration."""
        given = self.probabilities[np.arange(len(self.truth)), self.truth]
        return -float(np.log(np.maximum(given, 1e-300)).mean())

    @property
    def accuracy(self) -> float:
        return float((self.probabilities.argmax(axis=1) == self.truth).mean())

    @property
    def summary(self) -> str:
        low, high = self.interval
        mean = "mean " * (len(self.labels) > 2)
        usual = np.bincount(self.truth).max() / len(self.truth)
        return (
            f"{mean}AUROC {self.auroc:.3f} (95% interval {low:.3f} to {high:.3f}), calibration "
            f"error {self.calibration_error:.3f}, and the likeliest answer right in "
            f"{self.accuracy:.1%} (always giving the commonest: {usual:.1%})"
        )

    @cached_property
    def _claims(self) -> tuple[Array, NDArray[np.bool_]]:
        """The probability that is checked in each case, and whether it came true."""
        chosen = self.plotted[0] if len(self.labels) == 2 else self.probabilities.argmax(axis=1)
        return self.probabilities[np.arange(len(self.truth)), chosen], self.truth == chosen

    def _scores(self, state: int) -> Array:
        # Rounding error must not break ties between cases that are alike.
        return self.probabilities[:, state].round(12)

    def _placements(self, state: int) -> Array:
        """For each case, the share of the other side's cases that it is rightly ranked against."""
        scores, ill = self._scores(state), self.truth == state
        placed = np.empty(len(scores))
        for own, sign in ((ill, 1), (~ill, -1)):
            others, mine = np.sort(sign * scores[~own]), sign * scores[own]
            beaten = np.searchsorted(others, mine, "left") + np.searchsorted(others, mine, "right")
            placed[own] = beaten / (2 * len(others))
        return placed


@dataclass(frozen=True, eq=False)
class Learned:
    network: Network
    #: None only for a refit to cases that give no diagnosis to check against.
    check: Check | None
    #: For the user. They may quote cells, so they are never saved in the network.
    notes: Sequence[str]
    #: For a refit: the network as it was, on the same cases.
    before: Check | None = None

    @property
    def warning(self) -> str:
        """Why the network should not be used, if the check shows that."""
        if self.check and self.check.interval[0] <= 0.5:
            return "Do not use this network: it was not shown to do better than chance."
        if self.check and self.before and self.check.log_loss >= self.before.log_loss:
            return "The refit did no better than the network as it was."
        return ""


def check_folds(folds: int, seed: int) -> None:
    if not 2 <= folds <= MOST_FOLDS or seed < 0:
        raise BadValueError(f"Give from 2 to {MOST_FOLDS} folds, and a seed that is not negative.")


def deal_folds(classes: Codes, patients: Codes, count: int, seed: int) -> Codes:
    """Each row's fold. The diagnoses are spread evenly, and a patient's rows stay together."""
    _, first, owner = np.unique(patients, return_index=True, return_inverse=True)
    shuffled = np.random.default_rng(seed).permutation(len(first))
    folds = np.empty(len(first), np.intp)
    folds[shuffled[np.argsort(classes[first][shuffled], kind="stable")]] = np.arange(len(first))
    return folds[owner] % count
