"""The Regensburg appendicitis data as an inquiry in three stages, with panels."""

import numpy as np

from hdsb.evaluation.patients import Patient
from hdsb.learning.scales import fit_scale
from hdsb.network import Naming, Network, Node, Role, Stage
from tests.benchmarks.learning import appendicitis

OPENING = ("Age", "Sex")
PANELS = {
    "Blood count": "WBC_Count Neutrophil_Percentage RBC_Count Hemoglobin RDW Thrombocyte_Count",
    "Urine": "Ketones_in_Urine RBC_in_Urine WBC_in_Urine",
    "CRP": "CRP",
    "Ultrasound": "Appendix_on_US Appendix_Diameter Free_Fluids Target_Sign Appendicolith "
    "Surrounding_Tissue_Reaction",
}
STAGES = {"history": Stage.HISTORY, "examination": Stage.EXAMINATION}


def staged_appendicitis(folder):
    """A naive Bayes network fitted to four fifths of the children, those, and the other fifth."""
    cases, group_of = appendicitis(folder)
    ill = np.array(cases.target.values)[cases.target.codes] != cases.normal
    shuffled = np.random.default_rng(0).permutation(len(ill))
    test, train = np.split(shuffled, [len(ill) // 5])
    panel_of = {name: panel for panel, names in PANELS.items() for name in names.split()}
    prior = np.array([1 - ill[train].mean(), ill[train].mean()])
    nodes = [
        Node.create(
            "Appendicitis",
            role=Role.DIAGNOSIS,
            states=("no", "yes"),
            table=prior,
            diagnoses={"yes": Naming()},
        )
    ]
    answers = [{} for _ in ill]
    for offer in cases.used:
        name, classes = offer.column.heading, ill[train].astype(int)
        if group_of[name] not in STAGES and name not in panel_of:
            continue
        scale = fit_scale(offer.column, train, classes)
        counts = np.ones((2, len(scale.states)))
        known = scale.codes[train] >= 0
        np.add.at(counts, (classes[known], scale.codes[train][known]), 1)
        nodes.append(
            Node.create(
                name,
                role=Role.FINDING,
                states=scale.states,
                parents=("Appendicitis",),
                table=counts / counts.sum(axis=1, keepdims=True),
                stage=STAGES.get(group_of[name], Stage.TEST),
                **({"panel": panel_of[name]} if name in panel_of else {}),
            )
        )
        for row in np.flatnonzero(scale.codes >= 0):
            answers[row][name] = scale.states[scale.codes[row]]

    def patient(row):
        return Patient(
            {name: answers[row].get(name) for name in OPENING},
            answers[row],
            frozenset([("Appendicitis", "yes")] if ill[row] else []),
            tuple(name for name in answers[row] if name not in OPENING),
        )

    return Network("appendicitis", nodes), list(map(patient, train)), list(map(patient, test))
