"""Cross-validates networks learned from the Regensburg appendicitis data, and times the commands.

    python -m tests.benchmarks.learning DATA_FOLDER [accuracy] [speed]

The folder holds appendicitis/cases.csv. It exits with status 1 if a target is missed.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean

import numpy as np

import hdsb
from hdsb.learning.cases import Choices, prepare
from hdsb.learning.new_network import learn
from hdsb.learning.validation import Check
from hdsb.sheets.sheet import read_sheet
from tests.learning.clinic_table import drawn_rows, saved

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
#: The network that the patients are drawn from, their numbers, and the command.
COMMANDS = [
    ("alarm", (200, 50_000), "learn cases.csv --target Hypovolemia -o out.hdsb"),
    ("alarm", (200, 10_000), "learn cases.xlsx --target Hypovolemia -o out.hdsb"),
    ("alarm", (200, 10_000), "learn cases.csv --refit alarm -o out.hdsb"),
    ("alarm", (10, 2000), "diagnose alarm --cases cases.csv -o out.csv"),
    ("chest-pain", (10, 500), "diagnose chest-pain --cases cases.csv -o out.csv"),
]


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
    return f"{fmean(values):.3f} ({min(values):.3f} to {max(values):.3f})"


def alvarado(folder):
    sheet = read_sheet(Path(folder) / "appendicitis" / "cases.csv")
    cases = prepare(sheet, Choices("Diagnosis", only=["Alvarado_Score"]))
    column = cases.used[0].column
    scores = column.values[column.known] / 10
    check = Check(("", ""), cases.target.codes[column.known], np.c_[1 - scores, scores], 0)
    print(f"Alvarado score, in the {len(scores)} children who have one: AUROC {check.auroc:.3f}")


def accuracy(folder):
    """The mean and the range over the seeds, which deal the folds."""
    alvarado(folder)
    met = True
    for title, (groups, least) in TARGETS.items():
        cases = appendicitis(folder, groups)[0]
        for way, options in (
            ("naive Bayes on every column", {"structure": "naive", "every_column": True}),
            ("the default", {}),
        ):
            runs = [learn(cases, "appendicitis", seed=seed, **options) for seed in SEEDS]
            areas = [run.check.auroc for run in runs]
            errors = [run.check.calibration_error for run in runs]
            print(f"{title}, {way}: AUROC {spread(areas)}, calibration error {spread(errors)}")
        print(f"  {runs[0].network.about.source}\n  {runs[0].network.about.checks}")
        met &= min(areas) >= least and max(errors) <= MOST_ERROR
    return met


def speed(_):
    """The CPU time of a whole process, on tables in which three cells in ten are blank."""
    for network, counts, command in COMMANDS:
        engine, words = hdsb.Engine(hdsb.load(network)), command.split()
        for count in counts:
            with tempfile.TemporaryDirectory() as folder:
                name = next(word for word in words if word.startswith("cases."))
                saved(Path(folder), drawn_rows(engine, count, blanks=0.3), name)
                started = sum(os.times()[2:4])
                program = [sys.executable, "-c", "from hdsb.cli import main; main()"]
                subprocess.run([*program, *words], cwd=folder, capture_output=True, check=True)
                print(f"{command}, {count:,} rows: {sum(os.times()[2:4]) - started:.1f} s")
    return True


if __name__ == "__main__":
    parts = [part for part in (accuracy, speed) if part.__name__ in sys.argv[2:]]
    met = [part(sys.argv[1]) for part in parts or (accuracy, speed)]
    sys.exit(not all(met))
