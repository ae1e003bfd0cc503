"""A new network from a table of cases, with the figures of a cross-validation of all its making."""

from collections import Counter

import msgspec
import numpy as np

from ..errors import BadValueError, TooLargeError
from ..network import About, Array, Naming, Network, Node, Role, Stage
from ..network.names import fold, some
from ..progress import Progress, no_progress
from ..sheets.sheet import split_unit
from . import selection
from .batches import Pause, posteriors
from .cases import Cases
from .columns import UNKNOWN, Codes, count_of
from .options import Structure
from .screening import words_of
from .selection import INNER_FOLDS, Fitted
from .trees import NO_PARENT
from .validation import FOLDS, Check, Learned, check_folds, deal_folds

#: Rows times columns times diagnoses, which is what the time grows with.
MAX_WORK = 1_000_000_000
#: It keeps the network's file within what can be opened.
MAX_PROBABILITIES = 600_000

_RISK_FACTORS = {"age", "sex", "gender", "height", "weight", "bmi", "smoker", "smoking"}


def learn(
    cases: Cases,
    name: str,
    *,
    structure: Structure = Structure.BEST,
    every_column: bool = False,
    folds: int = FOLDS,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Learned:
    """Each fold makes a network just as the whole table does, and is tested on the rest.

    With `every_column`, a finding is kept even if it adds nothing to the others.
    """
    check_folds(folds, seed)
    target, rows = cases.target, np.arange(len(cases.target.codes))
    if not cases.used:
        raise BadValueError(" ".join(["No column is left to learn from.", *cases.notes[:5]]))
    if len(rows) * len(cases.used) * len(target.values) > MAX_WORK:
        raise TooLargeError(
            f"Rows times columns times diagnoses is past the limit of {MAX_WORK:,}. "
            "Leave out some columns or rows."
        )
    among = selection.recipes(Structure(structure), every_column=every_column)
    folds, begun = min(folds, int(cases.patients.max()) + 1), 0

    def pause() -> None:
        progress(begun - 1, (folds + 1) * INNER_FOLDS)

    def step() -> None:
        nonlocal begun
        begun += 1
        pause()

    def fit(own: Codes) -> Fitted:
        return selection.fit_best(cases, own, among, seed, step, pause)

    whole = fit(rows)
    nodes = _nodes(cases, whole)
    if sum(node.table.size for node in nodes) > MAX_PROBABILITIES:
        raise TooLargeError(
            f"The network would have more than the limit of {MAX_PROBABILITIES:,} probabilities. "
            "Leave out some columns."
        )
    dealt = deal_folds(target.codes, cases.patients, folds, seed)
    probabilities = np.empty((len(rows), len(target.values)))
    for fold_number in range(folds):
        held = dealt == fold_number
        probabilities[held] = _predict(cases, fit(rows[~held]), rows[held], pause)
    normal = None if cases.normal is None else target.values.index(cases.normal)
    named = {diagnosis.state: diagnosis.label for diagnosis in nodes[0].named_diagnoses}
    labels = tuple(named.get(state, state) for state in target.values)
    check = Check(labels, target.codes, probabilities, normal)
    about = About(
        scope=f"Patients like those of {cases.sheet.title}, each with exactly one of the values "
        f"of its {target.heading}.",
        source=_source(cases, whole),
        checks=f"A {folds}-fold cross-validation (seed {seed}) of {len(rows):,} cases, told all "
        f"that was recorded of each: {check.summary}. Ranges, findings, structure and smoothing "
        "were chosen again in each fold. It has not been validated on other patients.",
        costs="Every finding is taken to cost 1.",
    )
    return Learned(Network(name, nodes, about), check, cases.notes + _idle(cases, whole))


def _predict(cases: Cases, fitted: Fitted, rows: Codes, pause: Pause) -> Array:
    """From the nodes that would be saved, so that the figures describe what the user gets."""
    nodes = _nodes(cases, fitted)
    told = [fitted.findings[f][1].codes[rows] for f in sorted(fitted.classifier.parents)]
    codes = np.column_stack([np.full(len(rows), UNKNOWN), *told])
    return posteriors(Network("", nodes), codes, nodes[0].id, pause)


def _nodes(cases: Cases, fitted: Fitted) -> list[Node]:
    """The diagnosis, then the findings in the table's order."""
    target, classifier = cases.target, fitted.classifier
    names = {heading: split_unit(heading)[0] for heading in cases.sheet.header}
    uses = Counter(map(fold, names.values()))
    ids = {heading: name if uses[fold(name)] == 1 else heading for heading, name in names.items()}
    cause = Node.create(
        ids[target.heading], role=Role.DIAGNOSIS, states=target.values, table=classifier.prior
    )
    named = (v for v in target.values if v != cases.normal and not target.is_yes_or_no)
    namings = {v: Naming(v) for v in named if any(map(str.isalpha, v))}
    nodes = [msgspec.structs.replace(cause, normal=cases.normal, diagnoses=namings)]
    for finding, parent in sorted(classifier.parents.items()):
        offer, scale = fitted.findings[finding]
        heading, table = offer.column.heading, classifier.tables[finding]
        linked = () if parent == NO_PARENT else (ids[fitted.findings[parent][0].column.heading],)
        risk = words_of(ids[heading]) in _RISK_FACTORS
        node = Node.create(
            ids[heading],
            role=Role.RISK_FACTOR if risk else Role.FINDING,
            stage=Stage.HISTORY,
            states=scale.states,
            measure=scale.measure,
            parents=(cause.id, *linked),
            table=table if linked else table[:, 0],
        )
        if node.normal is None and cases.normal is not None and not risk:
            # The state that speaks most for health, so that whatever speaks against it is abnormal.
            tally = fitted.counts.of(finding) + 0.5
            shares = tally[target.values.index(cases.normal)] / tally.sum(axis=0)
            node = msgspec.structs.replace(node, normal=scale.states[shares.argmax()])
        nodes.append(node)
    return nodes


def _source(cases: Cases, fitted: Fitted) -> str:
    parents, recipe = fitted.classifier.parents, fitted.recipe
    arcs = sum(parent != NO_PARENT for parent in parents.values())
    shape = f"Tree-augmented, with {count_of(arcs, 'arc')} between findings" if arcs else ""
    rows, learned = len(cases.sheet.rows), len(cases.target.codes)
    of_all = f" of the {rows:,}" * (rows > learned)
    return (
        f"{shape or 'Naive Bayes'}, learned from {learned:,}{of_all}"
        f" cases of {cases.sheet.title}, on {len(parents)} of the "
        f"{count_of(len(cases.used), 'column')} offered. A blank was taken as unknown. Each "
        "diagnosis's frequencies are drawn towards those of all cases, with the weight of "
        f"{recipe.smoothing} cases. Ranges and normal states are learned, and are not reference "
        "ranges."
    )


def _idle(cases: Cases, fitted: Fitted) -> list[str]:
    kept = {fitted.findings[finding][0] for finding in fitted.classifier.parents}
    idle = some((offer.column.heading for offer in cases.used if offer not in kept), 60)
    return [f"Not in the network, since they add too little to the rest: {idle}."] if idle else []
