import os
import sys
from pathlib import Path

import pytest

import hdsb
from hdsb.cli import main

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the reference files in the folder `shared` beside the checkout")
    return folder


@pytest.fixture(scope="session")
def alarm():
    return hdsb.load("alarm")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test away from the user's own cases and settings."""
    monkeypatch.setenv("HDSB_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def hdsb_command(monkeypatch, capfd):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hdsb", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capfd.readouterr()

    return run
