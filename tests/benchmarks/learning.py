"""Cross-validates networks learned from the Regensburg appendicitis data.

    python -m tests.benchmarks.learning DATA_FOLDER

The folder holds appendicitis/cases.csv. It exits with status 1 if a target is missed.
"""

import sys
from pathlib import Path
from statistics import fmean
from time import process_time

from hdsb.learning.cases import Choices, prepare
from hdsb.learning.new_network import learn
from hdsb.sheets.sheet import read_sheet

#: Every column that is a finding, by its heading, in the order in which a child is assessed.
GROUPS = {
    "history": "Age Sex Migratory_Pain Nausea Loss_of_Appetite Dysuria Stool",
    "examination": "Height Weight BMI Body_Temperature Lower_Right_Abd_Pain Coughing_Pain "
    "Contralateral_Rebound_Tenderness Ipsilateral_Rebound_Tenderness Peritonitis Psoas_Sign",
    "laboratory": "WBC_Count Neutrophil_Percentage Segmented_Neutrophils Neutrophilia RBC_Count "
    "Hemoglobin RDW Thrombocyte_Count CRP Ketones_in_Urine RBC_in_Urine WBC_in_Urine",
    "ultrasound": "US_Performed Appendix_on_US Appendix_Diameter Free_Fluids Appendix_Wall_Layers "
    "Target_Sign Appendicolith Perfusion Perforation Surrounding_Tissue_Reaction "
    "Appendicular_Abscess Abscess_Location Pathological_Lymph_Nodes Lymph_Nodes_Location "
    "Bowel_Wall_Thickening Conglomerate_of_Bowel_Loops Ileus Coprostasis Meteorism Enteritis "
    "Gynecological_Findings",
}
#: The groups offered, and the least AUROC.
TARGETS = {
    "Without ultrasound": (("history", "examination", "laboratory"), 0.80),
    "With ultrasound": (tuple(GROUPS), 0.92),
}
MOST_ERROR = 0.07
SEEDS = range(10)


def appendicitis(folder, groups=tuple(GROUPS)):
    """The cases with the columns of these groups on offer, and each such heading's group.

    Numbers are not yet in ranges, since those must be fitted to training rows alone: give a
    column of `cases.used` to `scales.fit_scale`, or the cases to `selection.fit_best` or `learn`.
    """
    sheet = read_sheet(Path(folder) / "appendicitis" / "cases.csv")
    group_of = {heading: group for group in groups for heading in GROUPS[group].split()}
    others = [heading for heading in sheet.header if heading not in group_of]
    return prepare(sheet, Choices("Diagnosis", leave_out=others)), group_of


def spread(values):
    return (
        f"{values[0]:.3f}; over seeds {fmean(values):.3f} ({min(values):.3f} to {max(values):.3f})"
    )


def accuracy(folder):
    met = True
    for title, (groups, least) in TARGETS.items():
        cases, started = appendicitis(folder, groups)[0], process_time()
        runs = [learn(cases, "appendicitis", seed=seed) for seed in SEEDS]
        areas = [run.check.auroc for run in runs]
        errors = [run.check.calibration_error for run in runs]
        print(f"{title}, {(process_time() - started) / len(runs):.1f} s of CPU a run")
        print(f"  {runs[0].network.about.source}\n  {runs[0].network.about.checks}")
        print(f"  AUROC {spread(areas)}\n  Calibration error {spread(errors)}")
        met &= min(areas) >= least and max(errors) <= MOST_ERROR
    return met


if __name__ == "__main__":
    sys.exit(not accuracy(sys.argv[1]))
