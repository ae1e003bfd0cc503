"""The process in which an endurance run's window lives. Memory and threads are read from /proc."""

import gc
import os
import pickle
import re
import sys
import threading
import traceback
from pathlib import Path
from time import process_time

from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from hdsb_gui.app import start_qt
from tests.benchmarks.endurance_record import Outcome, Sample
from tests.benchmarks.endurance_user import RandomUser

#: The offscreen platform says so of calls that only a real window system can carry out.
_OFFSCREEN = "This plugin does not support"
#: Qt keeps its pool for the life of the program, and each thread in it until 30 s of idleness.
_POOLED = "Thread (pooled)"


def threads():
    """By their ids. Python knows nothing of those that Qt or onnxruntime start."""
    names = {}
    for task in Path("/proc/self/task").iterdir():
        try:
            names[task.name] = (task / "comm").read_text().strip()
        except OSError:
            continue
    return {task: name for task, name in names.items() if name != _POOLED}


def sample(actions):
    # With what the system has swapped out, where a leak could otherwise hide.
    sizes = re.findall(r"Vm(?:RSS|Swap):\s*(\d+)", Path("/proc/self/status").read_text())
    megabytes = sum(map(int, sizes)) * 1024 / 1e6
    widgets = len(QApplication.allWidgets())
    return Sample(actions, megabytes, sys.getallocatedblocks(), widgets, len(threads()))


def run(folder, count, seed):
    outcome, app = Outcome(), start_qt()
    app.setQuitOnLastWindowClosed(False)
    before, user = threads(), None

    def note(text):
        during = f"{user.watch.timing.action} ({user.watch.detail})" if user else "the start"
        outcome.errors.append(f"After {during}: {text}")

    def raised(error):
        note("".join(traceback.format_exception(error)))

    def said(kind, _, text):
        if kind is not QtMsgType.QtDebugMsg and not text.startswith(_OFFSCREEN):
            note(text)

    sys.excepthook = lambda _, error, __: raised(error)
    threading.excepthook = sys.unraisablehook = lambda fault: raised(fault.exc_value)
    qInstallMessageHandler(said)
    os.chdir(folder / "files")
    user = RandomUser(folder / "files", seed)
    # As the product does once its window is up.
    gc.freeze()
    for percent in range(101):
        while user.actions < count * percent // 100:
            try:
                user.act()
            except Exception as error:
                raised(error)
                user.actions += 1
        outcome.samples.append(sample(user.actions))
    try:
        user.quit()
    except Exception as error:
        raised(error)
    for thread in set(threading.enumerate()) - {threading.current_thread()}:
        # A worker ends its job first, and one that was cancelled may not have noticed yet.
        thread.join(10)
    outcome.threads = [name for task, name in threads().items() if task not in before]
    outcome.widgets = [type(widget).__name__ for widget in QApplication.topLevelWidgets()]
    outcome.timings = sorted(user.watch.timings.values(), key=lambda timing: -timing.wall_ms)
    outcome.cpu_seconds = process_time()
    qInstallMessageHandler(None)
    return outcome


if __name__ == "__main__":
    home = Path(sys.argv[1])
    outcome = run(home, *map(int, sys.argv[2:]))
    (home / "outcome").write_bytes(pickle.dumps(outcome))
    if outcome.threads:
        # Qt would abort on finding them, and the report would be lost.
        os._exit(0)
