"""What a frozen HDSB runs first."""

import multiprocessing
import os
import sys
from pathlib import Path

import platformdirs

from hdsb.__main__ import start

if __name__ == "__main__":
    # These two stand in for the start-up hooks that pruning.py leaves out.
    qt = Path(__file__).parent / ("PySide6" if sys.platform == "win32" else "PySide6/Qt")
    os.environ["QT_PLUGIN_PATH"] = str(qt / "plugins")
    os.environ["MPLCONFIGDIR"] = platformdirs.user_cache_dir("hdsb", appauthor=False)
    # A worker of `hdsb evaluate` is this same program, and goes no further than here.
    multiprocessing.freeze_support()
    start()
