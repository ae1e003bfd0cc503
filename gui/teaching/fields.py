"""Small inputs that the teaching dialogs share."""

from PySide6.QtWidgets import QComboBox, QSpinBox

from hdsb import Network
from hdsb.case.events import Support
from hdsb.teaching.typed import matching_diagnoses

from ..fields import choice

SUPPORTS = {
    Support.OFF: "Off: no probabilities, warnings or suggestions",
    Support.HINTS: "Hints, at a price",
    Support.FULL: "Full: all that a clinician sees",
}


def diagnosis_labels(network: Network) -> list[str]:
    return [diagnosis.label for diagnosis in matching_diagnoses(network, None)]


def diagnosis_box(network: Network, chosen: str = "", blank: str = "") -> QComboBox:
    options = [(label, label) for label in diagnosis_labels(network)]
    return choice([("", blank), *options] if blank else options, chosen)


def percent_box(name: str, value: int) -> QSpinBox:
    box = QSpinBox(minimum=1, maximum=99, singleStep=5, suffix="%")
    box.setKeyboardTracking(False)
    box.setValue(value)
    box.setAccessibleName(name)
    return box
