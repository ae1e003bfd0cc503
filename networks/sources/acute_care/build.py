"""The network, from its sources and the data."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from hdsb.network import Array, Figure, Naming, Network, Node, Role, Stage

from .ddxplus import read_likelihoods, read_rows
from .frequencies import Frequencies
from .sources import AGE, FEMALE, MALE, NO, YES, Item, Sources, VitalSign, read_sources
from .tables import Tables, rounded_prior

NAME = "acute-care"
CONDITION = "condition"
_DDXPLUS = "ddxplus"
_ON_THE_RECORD = 0.1


def build(folder: Path) -> Network:
    """Reads the training table and the `fit` rows, never `test`."""
    frequencies = Frequencies(read_likelihoods(folder), read_rows(folder, "fit"))
    return assemble(read_sources(), frequencies)


def assemble(sources: Sources, frequencies: Frequencies) -> Network:
    tables = Tables(sources, frequencies)
    nodes = [
        _condition(sources, frequencies),
        *_age_and_sex(frequencies, tables),
        *(_vital_sign(*each, sources.settings.affirmed) for each in sources.vital_signs.items()),
        *(_item(sources, node, tables.of_item(node, item)) for node, item in sources.items.items()),
    ]
    return Network(NAME, nodes, sources.settings.about)


def _condition(sources: Sources, frequencies: Frequencies) -> Node:
    conditions = sources.conditions
    return Node.create(
        CONDITION,
        label="Condition",
        role=Role.DIAGNOSIS,
        group="Diagnosis",
        states=tuple(conditions),
        state_labels={state: each.label for state, each in conditions.items()},
        diagnoses={
            state: Naming(each.label, each.icd10, each.excluded_below)
            for state, each in conditions.items()
        },
        figures=(
            Figure(
                "Each condition's share of the synthetic patients, who have exactly one each. "
                "Rare conditions are far commoner there than in a department.",
                _DDXPLUS,
            ),
            Figure("Which conditions are can't-miss, and their thresholds."),
        ),
        table=rounded_prior(frequencies.prior),
    )


def _age_and_sex(frequencies: Frequencies, tables: Tables) -> Iterator[Node]:
    for node, question, states, measure in (
        ("age", "How old is the patient?", tuple(AGE.ranges), AGE),
        ("sex", "What is the patient's sex?", (FEMALE, MALE), None),
    ):
        yield Node.create(
            node,
            label=node.capitalize(),
            role=Role.RISK_FACTOR,
            group="Patient",
            states=states,
            state_labels={state: state.replace("_", " ").capitalize() for state in states},
            stage=Stage.HISTORY,
            question=question,
            cost=_ON_THE_RECORD,
            measure=measure,
            # The red flags are an adult's, and would pass a newborn's fever.
            outside_scope=tuple(state for state in states if state == "under_2"),
            figures=(Figure(f"The {node} of the synthetic patients, by condition.", _DDXPLUS),),
            parents=(CONDITION,),
            table=tables.rounded(frequencies.of_states(node, states)),
        )


def _vital_sign(node: str, sign: VitalSign, floor: float) -> Node:
    states = tuple(sign.measure.ranges)
    return Node.create(
        node,
        label=sign.label,
        aliases=sign.aliases,
        role=Role.FINDING,
        group="General",
        states=states,
        state_labels=sign.state_labels,
        stage=Stage.EXAMINATION,
        question=sign.question,
        measure=sign.measure,
        codes={"loinc": sign.loinc},
        figures=(
            Figure(
                "The data hold no vital signs, so this moves no probability and its own figures "
                "are placeholders. It serves to raise a red flag."
            ),
        ),
        table=np.array([1 - floor * (len(states) - 1) if s == "normal" else floor for s in states]),
    )


def _item(sources: Sources, node: str, table: Array) -> Node:
    item = sources.items[node]
    parents = (CONDITION, item.detail_of, item.female and "sex", item.ages and "age")
    return Node.create(
        node,
        label=item.label,
        aliases=item.aliases,
        role=sources.roles[node],
        group=item.group,
        states=tuple(item.evidences),
        state_labels=item.state_labels or {YES: "Yes", NO: "No"},
        normal=item.normal,
        stage=Stage.HISTORY,
        question=item.question,
        gate="sex" if item.female else item.gate,
        measure=item.measure,
        codes={"icd10": item.icd10} if item.icd10 else {},
        outside_scope=(YES,) if item.outside_scope else (),
        figures=tuple(_figures(sources, node, item)),
        parents=tuple(parent for parent in parents if isinstance(parent, str)),
        table=table,
    )


def _figures(sources: Sources, node: str, item: Item) -> Iterator[Figure]:
    yield Figure("Frequency in each condition, with noise added.", _DDXPLUS)
    if sources.roles[node] is Role.RISK_FACTOR and not item.states:
        share = sources.settings.risk_factor_share
        yield Figure(
            f"Taken at {share:.0%} of the data's frequency, which overstates risk factors."
        )
    if item.background:
        yield Figure(f"Present in at least {item.background:.0%}, whatever the condition.")
    for state, share in sources.corrections[node].items():
        yield Figure(f"{sources.conditions[state].label}: {share:.0%}, in place of the data's.")
    if item.ages:
        first, last = item.ages
        upper = f" or from {last}" if last < AGE.limits[1] else ""
        yield Figure(f"Carries no weight under the age of {first}{upper}.")
