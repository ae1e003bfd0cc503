"""Columns that should not be learned from: identifiers, and those that give the answer away."""

import re

import numpy as np

from ..network.names import fold
from .columns import Categories, Codes, Column, Numbers

MOST_STATES = 50
IDENTIFIER = "It looks like an identifier."

_RECORD = re.compile(
    r"\b(id|uid|uuid|mrn|nhs|ssn|pid|identifier|pseudonym|patientid)\b|\b(number|nr)$"
    r"|^(patient|case|record|subject|row|index|#)( no| code)?$|^no$"
)
_PERSONAL = re.compile(
    r"\b(name|surname|firstname|lastname|forename|initials|dob|birthday|birthdate|date|address"
    r"|street|phone|telephone|email|postcode|zip|doctor|physician|surgeon|clinician|nurse)\b"
)
_AFTERWARDS = re.compile(
    r"\b(diagnosis|diagnoses|dx|icd|icd10|management|treatment|therapy|outcome|discharge \w+"
    r"|at discharge|length of stay|los|histology|histopathology|follow up|operation|operated"
    r"|surgery|died|death|mortality|complications?|treated|antibiotics?|prescribed|admitted"
    r"|disposition)\b|^(severity|pathology)$"
)
_EARLIER = re.compile(r"\b(prior|previous|past|recent|history|hx|family|pre|before)\b")
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}\b|\d{1,2}[- ][^\W\d]{3,9}\.?[- ]\d{2,4}")
_CONTACT = re.compile(r"\S@\S|\d{6}")


def words_of(heading: str) -> str:
    """ "PatientID" and "patient_id" are both "patient id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:200])
    return " ".join(re.findall(r"[^\W_]+|#", fold(spaced)))


def names_a_record(heading: str) -> bool:
    return bool(_RECORD.search(words_of(heading)))


def unusable(column: Column) -> str:
    """Why no node can be made of it, if so."""
    known = int(column.known.sum())
    if not known:
        return "It is empty."
    if isinstance(column, Numbers):
        return ""
    values = column.values
    if 2 * sum(bool(_DATE.match(value)) for value in values) > len(values):
        return "It holds dates, which could identify a patient."
    scattered = len(values) > max(known / 2, 4) or len(values) > max(known / 4, MOST_STATES / 2)
    if scattered or 2 * sum(bool(_CONTACT.search(value)) for value in values) > len(values):
        return "It looks like an identifier or free text."
    if len(values) > MOST_STATES:
        return f"It has more than {MOST_STATES} different values."
    return ""


def suspicion(column: Column, target: str, classes: Codes) -> str:
    """Why it is left out unless the user says otherwise, if so."""
    words = words_of(column.heading)
    if _RECORD.search(words) or _PERSONAL.search(words) or _is_serial(column):
        return IDENTIFIER
    if _tells(column, classes):
        return "It gives the answer away: by itself it tells the diagnosis in nearly every case."
    named = len(words_of(target)) > 3 and f" {words_of(target)} " in f" {words} "
    if (named or _AFTERWARDS.search(words)) and not _EARLIER.search(words):
        return "It may give the answer away: by its name it is known only with the diagnosis."
    return ""


def _is_serial(column: Column) -> bool:
    """Whole numbers that hardly ever repeat, and are long or run one after another."""
    if not isinstance(column, Numbers) or column.unit:
        return False
    values = column.values[column.known]
    if len(values) < 20 or (values % 1).any() or len(np.unique(values)) < 0.98 * len(values):
        return False
    return bool(values.min() >= 1e5 or np.ptp(values) < 2 * len(values))


def _tells(column: Column, classes: Codes) -> bool:
    """Whether it removes nearly all the errors of guessing the commonest diagnosis."""

    def errors(groups: Codes, truth: Codes) -> int:
        table = np.zeros((groups.max() + 1, classes.max() + 1), int)
        np.add.at(table, (groups, truth), 1)
        return int(len(truth) - table.max(axis=1).sum())

    known = column.known
    truth = classes[known]
    if isinstance(column, Categories):
        left = errors(column.codes[known], truth)
    else:
        # Ties are shuffled, or a table sorted by diagnosis would seem to be parted by them.
        ties = np.random.default_rng(0).random(len(truth))
        changes = np.count_nonzero(np.diff(truth[np.lexsort((ties, column.values[known]))]))
        left = (int(changes) - len(np.unique(truth)) + 2) // 2
    blind = errors(np.zeros_like(truth), truth)
    # Such as histology, which is filled in only for those who had the disease.
    in_all = left + (
        errors(np.zeros(sum(~known), np.intp), classes[~known]) if not known.all() else 0
    )
    pairs = (left, blind), (in_all, errors(np.zeros_like(classes), classes))
    return any(before >= 10 and after <= before / 20 for after, before in pairs)
