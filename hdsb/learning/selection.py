"""From some of the cases to a classifier: ranges, findings, structure and smoothing.

Nothing here reads a diagnosis outside the rows that it is given.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ..errors import BadValueError
from ..network import Array
from . import trees
from .batches import Pause, no_pause
from .cases import Cases, Offer
from .columns import Codes
from .options import Structure
from .scales import Scale, fit_scale
from .validation import deal_folds

SMOOTHINGS = (2, 8, 32, 100, 200)
INNER_FOLDS = 5

#: Once this many held-out cases have judged the recipes, more would not change the choice.
_ENOUGH_CASES = 2000
_SELECTION_SMOOTHING = 10


@dataclass(frozen=True)
class Recipe:
    tree: bool
    #: Whether findings that add nothing to the others are left out.
    selective: bool
    smoothing: int


@dataclass(frozen=True, eq=False)
class Fitted:
    recipe: Recipe
    #: By the classifier's numbers for its findings.
    findings: Sequence[tuple[Offer, Scale]]
    classifier: trees.Classifier
    counts: trees.Counts


class _Training:
    """Some rows, with the ranges that they give."""

    def __init__(self, cases: Cases, rows: Codes, pause: Pause) -> None:
        classes, self._pause = cases.target.codes[rows], pause
        self.findings: list[tuple[Offer, Scale]] = []
        for offer in cases.used:
            pause()
            if scale := fit_scale(offer.column, rows, classes, offer.cuts):
                self.findings.append((offer, scale))
        sizes = [len(scale.states) for _, scale in self.findings]
        self.counts = trees.Counts(self.codes(rows), sizes, classes, len(cases.target.values))
        # By heading where they tell as much, so that the order of the columns does not matter.
        self._ranked = sorted(
            range(len(sizes)),
            key=lambda f: (
                -round(self.counts.information(f), 9),
                self.findings[f][0].column.heading,
            ),
        )
        self._links: dict[tuple[bool, bool], dict[int, int]] = {}

    def codes(self, rows: Codes) -> Codes:
        columns = [scale.codes[rows] for _, scale in self.findings]
        return np.array(columns, np.intp).reshape(-1, len(rows)).T

    def fit(self, recipes: Sequence[Recipe]) -> Iterator[trees.Classifier]:
        for shape, alike in groupby(recipes, lambda recipe: (recipe.tree, recipe.selective)):
            smoothings = [recipe.smoothing for recipe in alike]
            for classifier in trees.fit(self.counts, self._parents(*shape), smoothings):
                self._pause()
                yield classifier

    def _parents(self, tree: bool, selective: bool) -> dict[int, int]:
        if (tree, selective) not in self._links:
            if tree and self._ranked:
                kept = list(self._parents(False, selective))
                found = trees.strongest_links(self.counts, kept, self._pause)
            else:
                kept = (
                    list(worth_keeping(self.counts, self._ranked, self._pause)) if selective else []
                )
                found = trees.no_links(kept or self._ranked[: 1 if selective else None])
            self._links[tree, selective] = found
        return self._links[tree, selective]


def worth_keeping(counts: trees.Counts, ranked: Sequence[int], pause: Pause) -> Iterator[int]:
    """Each finding that makes the diagnoses likelier, by more than Akaike's criterion charges.

    One that repeats an earlier finding counts the same evidence twice, and makes them less likely.
    """
    cases = np.arange(len(counts.classes))

    def score(logs: Array) -> float:
        logs = logs - logs.max(axis=0)
        return float(logs[counts.classes, cases].sum() - np.log(np.exp(logs).sum(axis=0)).sum())

    logs = np.tile(np.log(counts.cases + 0.5)[:, None], len(cases))
    best = score(logs)
    for finding in ranked:
        pause()
        table = np.log(counts.frequencies(finding, _SELECTION_SMOOTHING))
        tried = logs + np.pad(table, ((0, 0), (0, 1))).take(counts.codes[:, finding], axis=1)
        if (found := score(tried)) > best + (table.shape[0] - 1) * (table.shape[1] - 1):
            logs, best = tried, found
            yield finding


def recipes(structure: Structure, *, every_column: bool) -> list[Recipe]:
    """The plainest first, so that it wins a tie."""
    return [
        Recipe(tree, selective, smoothing)
        for tree in (False, True)
        for selective in ((False,) if every_column else (False, True))
        for smoothing in SMOOTHINGS
        if structure in (Structure.BEST, Structure.TREE if tree else Structure.NAIVE)
    ]


def fit_best(
    cases: Cases,
    rows: Codes,
    among: Sequence[Recipe],
    seed: int,
    step: Callable[[], object],
    pause: Pause = no_pause,
) -> Fitted:
    """By the recipe that best predicts held-out rows. `step` is called `INNER_FOLDS` times."""
    classes = cases.target.codes[rows]
    folds = deal_folds(classes, cases.patients[rows], INNER_FOLDS, seed)
    scores = np.zeros(len(among))
    for fold in range(INNER_FOLDS):
        step()
        held = folds == fold
        if held.any() and not held.all() and np.count_nonzero(folds < fold) < _ENOUGH_CASES:
            training, judges = _Training(cases, rows[~held], pause), np.flatnonzero(held)
            judges = judges[:: max(1, len(judges) // _ENOUGH_CASES)]
            codes, truth = training.codes(rows[judges]), classes[judges]
            for i, classifier in enumerate(training.fit(among)):
                logs = classifier.log_posteriors(codes)
                scores[i] += logs[np.arange(len(truth)), truth].sum()
    recipe, training = among[int(scores.round(9).argmax())], _Training(cases, rows, pause)
    if not training.findings:
        raise BadValueError("There are too few cases to learn from any column and check it.")
    return Fitted(recipe, training.findings, next(training.fit([recipe])), training.counts)
