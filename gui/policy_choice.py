"""Putting a trained policy's file in place of the bundled policy, for the case on screen."""

from pathlib import Path

from hdsb.case import events as ev
from hdsb.case.policies import chosen

from .commands import Commands
from .dialogs import choose_file


def choose_policy(commands: Commands) -> None:
    case, desk = commands.case, commands.desk

    def use(event: ev.PolicySet) -> None:
        desk.act(case, lambda _: case.record(event))

    def open_file(path: Path) -> None:
        commands.presenter.worker.ask(
            "policy", lambda: chosen(path, case.network, keep=True), use, desk.report
        )

    choose_file(commands.window, "Use a policy file", "Policies (*.onnx)", open_file)
