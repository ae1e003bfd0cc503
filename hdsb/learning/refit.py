"""An existing network's tables, refitted to local cases. Its nodes, arcs and meaning stay."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

import msgspec
import numpy as np

from ..errors import BadValueError, HdsbError, TooLargeError
from ..inference import Engine
from ..network import Network, Node, Role
from ..network.names import quote, some
from ..network.network import NOT_STATED
from ..progress import Progress, no_progress
from ..sheets.sheet import Row, Sheet
from . import em
from .batches import log_probabilities, posteriors
from .cases import LEAST_CASES, places, rows_named, sound_rows
from .columns import UNKNOWN, Codes, count_of, rows_of_each
from .matching import Match, match_columns
from .patients import patients_of
from .validation import FOLDS, Check, Learned, check_folds, deal_folds

#: The number of cases that each row of an old table counts as.
WEIGHT = 20.0
#: Rows times the cells of the network's junction tree, which is what a round's time grows with.
MAX_WORK = 1_000_000_000

_SEEN_BEFORE = "if those were the same patients, these figures are too good."


@dataclass(frozen=True, eq=False)
class LocalCases:
    sheet: Sheet
    network: Network
    rows: Sequence[Row]
    matches: Sequence[Match]
    #: (rows, the network's nodes in their order)
    codes: Codes
    #: By a column's place: what is wrong with it or with some of its cells.
    warnings: dict[int, str]
    row_notes: Sequence[str]

    def known(self, node: Node) -> Codes:
        """The node's state in each row."""
        return self.codes[:, list(self.network.nodes).index(node.id)]


def prepare_local(
    sheet: Sheet,
    network: Network,
    leave_out: Collection[str] = (),
    progress: Progress = no_progress,
) -> LocalCases:
    rows, notes = sound_rows(sheet)
    left_out = places(sheet, leave_out)
    matches, others = match_columns(sheet, network)
    matches = [match for match in matches if match.place not in left_out]
    warnings = {
        place: f"Not used, since the network has nothing of this name.{hint}"
        for place, hint in others.items()
        if place not in left_out
    }
    codes, order = np.full((len(rows), len(network.nodes)), UNKNOWN), list(network.nodes)
    for done, match in enumerate(matches):
        progress(done, len(matches))
        states: dict[str, int] = {}
        faults: dict[str, str] = {}
        for row in rows:
            if (cell := row.cells[match.place]) not in states:
                states[cell] = UNKNOWN
                try:
                    if (value := match.value(cell)) is not None:
                        states[cell] = match.node.states.index(match.node.read(value)[0])
                except HdsbError as error:
                    faults[cell] = str(error)
        codes[:, order.index(match.node.id)] = [states[row.cells[match.place]] for row in rows]
        if faults:
            bad = rows_named([row for row in rows if row.cells[match.place] in faults])
            warnings[match.place] = f"Taken as unknown in {bad}. {next(iter(faults.values()))}"
    return LocalCases(sheet, network, rows, matches, codes, warnings, notes)


def refit(
    cases: LocalCases,
    name: str,
    *,
    target: str | None = None,
    weight: float = WEIGHT,
    folds: int = FOLDS,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Learned:
    """`target` is the column to check on: by default the diagnosis that has most to check."""
    check_folds(folds, seed)
    if not 0.001 <= weight <= 1e6:
        raise BadValueError("The weight of the old tables is from 0.001 to 1,000,000 cases.")
    old, sheet = cases.network, cases.sheet
    most = MAX_WORK // Engine.plan(old).cells
    if len(cases.rows) > most:
        raise TooLargeError(
            f"A network as large as {old.title} can be refitted to at most "
            f"{count_of(most, 'row')}, and {sheet.title} has {len(cases.rows):,}."
        )
    notes = [*cases.row_notes]
    notes += [f"{sheet.header[place]}: {text}" for place, text in sorted(cases.warnings.items())]
    kept = _possible(cases, notes, progress)
    codes, checked = cases.codes[kept], _checked(cases, kept, target)
    total = 1 + folds * bool(checked)
    fitted, settled = em.maximise(old, codes, weight, partial(progress, 0, total))
    if not settled:
        notes.append(f"The tables were still changing slowly after {em.MOST_ROUNDS} rounds.")
    changed = [node for node in old.nodes.values() if fitted.nodes[node.id] is not node]
    notes += _cautions(cases, changed)
    check = before = None
    checks = "The refit has not been checked: the cases give no diagnosis to check it against."
    if checked:
        truth = cases.known(checked)[kept]
        patients = patients_of(sheet, [cases.rows[i] for i in kept], notes)
        dealt, known = deal_folds(truth, patients, folds, seed), truth >= 0
        nodes = list(old.nodes.values())
        # One diagnosis must not be told by another.
        told = np.where([n.role is Role.DIAGNOSIS or n is checked for n in nodes], UNKNOWN, codes)
        after = np.empty((len(codes), len(checked.states)))
        for fold in np.unique(dealt[known]).tolist():
            held = dealt == fold
            pause = partial(progress, fold + 1, total)
            own, _ = em.maximise(old, codes[~held], weight, pause)
            after[held] = posteriors(own, told[held], checked.id, pause)
        named = {diagnosis.state: diagnosis.label for diagnosis in checked.named_diagnoses}
        labels = tuple(named.get(state, checked.describe(state)) for state in checked.states)
        normal = None if checked.normal is None else checked.states.index(checked.normal)
        check = Check(labels, truth[known], after[known], normal)
        as_it_was = posteriors(old, told[known], checked.id, partial(progress, folds, total))
        before = Check(labels, truth[known], as_it_was, normal)
        checks = (
            f"{checked.label}, in a {folds}-fold cross-validation (seed {seed}) of the refit on "
            f"{known.sum():,} cases, told all but their diagnoses: {check.summary}. Before the "
            f"refit: {before.summary}. It has not been validated on other patients."
        )
        if f"cases of {sheet.title}," in old.about.source:
            checks += f" It had already learned from {sheet.title}: {_SEEN_BEFORE}"
    earlier = "" if old.about.source == NOT_STATED else f" Before that: {old.about.source}"
    about = msgspec.structs.replace(
        old.about,
        title=f"{old.title}, refitted",
        source=f"{count_of(len(changed), 'table')} of {old.title} refitted to {len(codes):,} cases "
        f"of {sheet.title}, with each old row counting as {weight:g} cases.{earlier}",
        checks=checks,
    )
    return Learned(Network(name, list(fitted.nodes.values()), about), check, notes, before)


def _possible(cases: LocalCases, notes: list[str], progress: Progress) -> Codes:
    """The rows that hold a value and that the network allows."""
    allowed = log_probabilities(cases.network, cases.codes, partial(progress, 0, 0)) > -np.inf
    if impossible := [cases.rows[i] for i in np.flatnonzero(~allowed).tolist()]:
        notes.append(f"Left out {rows_named(impossible)}, which the network holds impossible.")
    kept = np.flatnonzero(allowed & (cases.codes >= 0).any(axis=1))
    if not len(kept):
        raise BadValueError(" ".join(["No row has a value that the network takes.", *notes[:5]]))
    return kept


def _checked(cases: LocalCases, kept: Codes, target: str | None) -> Node | None:
    def second_commonest(node: Node) -> int:
        sizes = rows_of_each(cases.known(node)[kept], 2)
        return int(np.sort(sizes)[-2])

    if target is None:
        nodes = [match.node for match in cases.matches if match.node.role is Role.DIAGNOSIS]
        best = max(nodes, key=second_commonest, default=None)
        return best if best and second_commonest(best) >= LEAST_CASES else None
    place = cases.sheet.place(target)
    node = next((match.node for match in cases.matches if match.place == place), None)
    if node is None or second_commonest(node) < LEAST_CASES:
        raise BadValueError(
            f"The refit cannot be checked on {quote(target)}. That needs a column that is a node "
            f"of the network, with two of its states in at least {LEAST_CASES} rows each."
        )
    return node


def _cautions(cases: LocalCases, changed: Sequence[Node]) -> list[str]:
    cautions = []
    unseen = [n for n in changed if n.role is Role.DIAGNOSIS and (cases.known(n) < 0).all()]
    if unseen:
        cautions.append(
            f"The cases never say who had {some((n.label for n in unseen), 8)}, so those tables "
            "were fitted to the findings alone. Check that they still mean what their names say."
        )
    if ruled := [node.label for node in changed if node.noisy or node.figures]:
        cautions.append(
            f"These now have full tables, without their rules and cited figures: {some(ruled, 8)}."
        )
    return cautions
