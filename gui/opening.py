"""Opening a file that the system hands over, as after a double click or a drop."""

from pathlib import Path

from hdsb.case import packing
from hdsb.teaching import handout, scenario

from .window import Window


def open_file(window: Window, path: Path) -> None:
    match path.suffix.lower():
        case packing.SUFFIX:
            window.cases.import_from(path)
        case scenario.SUFFIX:
            window.teaching.commands.open_editor(lambda: scenario.load_scenario(path), path)
        case handout.ATTEMPT_SUFFIX:
            window.teaching.commands.debrief(lambda: handout.open_attempt(path))
        case handout.HANDOUT_SUFFIX:
            window.teaching.commands.play_file(path)
        case _:
            window.modelling.commands.take(window, [path])
