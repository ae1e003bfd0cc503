"""What F1 shows."""

from hdsb.exchange.report import Line, Section, as_html
from hdsb.reasoning.wording import NOT_A_DEVICE

from .pages import note

_HELP = {
    "Entering findings": (
        "Type a name and a value, then press Enter: “CVP low”, “BP 85/50”, “sats 84”.",
        "Add a treatment or a time if there is one: “sats 96 on oxygen at 14:05”.",
        "Or paste a note, in English or Arabic, and press Enter to see what HDSB proposes.",
        "“Unknown” means asked but not known, which is not the same as absent.",
        "● marks an abnormal finding, ○ any other, and ? one that does not count.",
        "Enter a finding again to revise it. Right-click it to retract it. Ctrl+Z undoes.",
    ),
    "Reading the differential": (
        "⚠ marks a can't-miss diagnosis that is not yet excluded.",
        "▲ rose, ▼ fell and + entered with the last event.",
        "Where diagnoses can coexist, their percentages need not add up to 100.",
        "RI, the ranking index, is high when one abnormal state stands out.",
        "Select a diagnosis, and the Story tab shows what speaks for and against it.",
    ),
    "Reading the network": (
        "Grey is unobserved, blue observed, red selected and orange recommended.",
        "Diagnoses have square corners. A dashed arrow runs through nodes that are folded away.",
        "Drag to pan, and hold Ctrl and scroll to zoom. The arrow keys move from node to node.",
        "Right-click a node, or press Enter, for its values, Recommend Test and Diagnose.",
    ),
    "Keys": (
        "Ctrl+L types a finding, Ctrl+R recommends a test, and Ctrl+O finds a case.",
        "Ctrl+1 to Ctrl+6 go to Network, Story, Timeline, Differential, Next and Orders.",
        "Enter or Shift+F10 opens a row's menu. The menus show the other keys.",
    ),
    "Teaching": (
        "Ctrl+T plays a scenario. The Teach menu writes one, hands it out and gathers a class.",
        "In a scenario, F2 asks, examines or orders, and F8 waits for the next result.",
        "F3 goes to your own differential, F4 calls for help, and Ctrl+Enter commits.",
    ),
    "Your own networks": (
        "Drop a network file or a spreadsheet of cases on the window, or use the Network menu.",
        "An edit never changes a case: each keeps the network that it was started on.",
    ),
    "Orders": (
        "In a patient case HDSB only tracks an order. You send it, and you enter its result.",
        "In a simulation, results come from one hidden patient as the clock runs.",
    ),
}


def help_page() -> str:
    sections = (Section(title, tuple(map(Line, lines))) for title, lines in _HELP.items())
    return as_html(sections) + note(NOT_A_DEVICE)
