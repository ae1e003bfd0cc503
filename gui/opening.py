"""Opening a file that the system hands over, as after a double click or a drop."""

from pathlib import Path

from hdsb.case import packing
from hdsb.teaching import handout, scenario

from .dialogs import Dialog, TextDialog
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
            window.teaching.commands.run(
                "Opening the handout",
                lambda _: handout.open_handout(path),
                lambda opened: _play(window, opened),
            )
        case _:
            window.modelling.commands.take(window, [path])


def _play(window: Window, opened: handout.Handout) -> None:
    def named(name: str, dialog: Dialog) -> None:
        def begin() -> None:
            window.desk.start(opened.begin(name), done=dialog.accept, failed=dialog.refuse)

        if name:
            window.desk.attempt(begin, dialog.refuse)
        else:
            dialog.refuse("Type your name.")

    prompt = "Your name. It goes with your attempt."
    TextDialog(window, opened.start.title, prompt, named, confirm="Start").open()
