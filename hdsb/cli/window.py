"""`hdsb` alone, and `hdsb open`: the window. No other module outside gui/ may import it."""

import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Annotated

import typer

from .. import runtime
from ..errors import HdsbError

QT_LIBRARIES = (
    "On Debian or Ubuntu, install Qt's system libraries with: sudo apt install libegl1 libgl1 "
    "libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0 libxcb-randr0 libxcb-xfixes0 libxcb-sync1"
)


def open_window(
    context: typer.Context,
    network: Annotated[
        str | None, typer.Option(help="Start a patient case on this bundled network or file.")
    ] = None,
) -> None:
    """Diagnostic decision support. With no command, opens the window."""
    if not context.invoked_subcommand:
        raise typer.Exit(_qt_app().run(QT_LIBRARIES, network=network))


def open_file(
    file: Annotated[
        Path | None, typer.Argument(help="A case, network, scenario, handout, attempt or table.")
    ] = None,
) -> None:
    """Open a file in the window."""
    raise typer.Exit(_qt_app().run(QT_LIBRARIES, file=file))


def try_window() -> dict[str, object]:
    """Open the window, work the example case in it, close it, and say what was found."""
    found: dict[str, object] = _qt_app().try_out(QT_LIBRARIES)
    return found


def _qt_app() -> ModuleType:
    chosen = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    if sys.platform == "linux" and not chosen:
        raise HdsbError(
            "There is no display to open the window on. Run this from a desktop, connect with "
            "`ssh -X`, or use `hdsb diagnose`, which needs none."
        )
    # On Windows, onnxruntime can fail to load once Qt has brought in its own C++ runtime.
    if sys.platform == "win32":
        runtime.preload()
    try:
        import hdsb_gui.app as app
    except ImportError as error:
        raise HdsbError(f"Qt could not be loaded ({error}). {QT_LIBRARIES}") from None
    module: ModuleType = app
    return module
