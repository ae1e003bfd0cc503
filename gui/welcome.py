"""What the window shows while no case is open."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from hdsb import Kind
from hdsb.reasoning.wording import NOT_A_DEVICE

from .case_commands import CaseCommands
from .theme import Tone
from .widgets import STRETCH, Text, button, column, row

_STEPS = (
    (
        "1. Enter findings as they arrive",
        "Type them, such as “BP 85/50”, or right-click the network.",
    ),
    (
        "2. Read the differential",
        "It ranks what this could be, says why, and keeps in sight what must not be missed.",
    ),
    (
        "3. Take the next step",
        "HDSB suggests the question or test most worth its cost, tracks your orders, and keeps "
        "watch after you diagnose.",
    ),
)


class Welcome(QWidget):
    def __init__(self, cases: CaseCommands, play: Callable[[], object]) -> None:
        super().__init__()
        self.example = button("Try the example case", cases.start_example)
        self.patient = button("New patient case…", lambda: cases.new_case(Kind.PATIENT))
        self.simulation = button("New simulation…", lambda: cases.new_case(Kind.SIMULATION))
        self.scenario = button("Play a scenario…", play, "A teaching case, with a debrief")
        for each in (self.example, self.patient, self.simulation, self.scenario):
            each.setMinimumHeight(38)
            each.setAutoDefault(True)
        body = QWidget()
        body.setFixedWidth(620)
        column(
            Text("HDSB", Tone.BLUE, bold=True, scale=2.8),
            Text("Diagnostic decision support that works offline", scale=1.4),
            *(
                column(Text(title, bold=True, scale=1.15), Text(text, scale=1.1))
                for title, text in _STEPS
            ),
            row(self.example, self.patient, self.simulation, self.scenario),
            Text(
                "The example is a simulated patient, so nothing you do there can harm anyone.",
                Tone.GREY,
            ),
            Text("Drop a network file or a spreadsheet of cases here to use your own.", Tone.GREY),
            Text(NOT_A_DEVICE, Tone.GREY),
            parent=body,
        ).setSpacing(16)
        column(STRETCH, row(STRETCH, body, STRETCH), STRETCH, STRETCH, parent=self)
