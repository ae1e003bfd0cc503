import threading

import pytest
from PySide6.QtWidgets import QMainWindow

from tests.clinic import Clock
from tests.gui.user import User


@pytest.fixture
def user_class():
    return User


@pytest.fixture
def user(qtbot, qapp, user_class):
    """Fails the test if its window, or any thread of it, outlives it."""
    before = set(threading.enumerate())
    qapp.setStyle("Fusion")
    made = user_class(Clock())
    yield made
    made.quit()
    # Closing does not wait long for a job under way. A worker that was not stopped never ends.
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
    assert set(threading.enumerate()) <= before
    assert not any(isinstance(widget, QMainWindow) for widget in qapp.topLevelWidgets())
