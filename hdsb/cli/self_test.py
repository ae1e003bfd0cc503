"""`hdsb self-test`: does this installation work?"""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import Annotated

import typer

from ..reasoning.wording import printable


def self_test(
    window: Annotated[
        bool, typer.Option("--window", help="Also open the window, and work a case in it.")
    ] = False,
) -> None:
    """Check this installation, leaving your cases untouched."""
    from importlib.metadata import version

    from . import self_checks

    print(f"HDSB {version('hdsb')}")
    # The window comes first, so that it loads its libraries in the order that it does for a user.
    checks = ({"window": self_checks.window} if window else {}) | self_checks.CHECKS
    with _empty_home() as folder:
        passed = sum(_passes(name, check, folder) for name, check in checks.items())
    print(f"{passed} passed, {len(checks) - passed} failed")
    raise typer.Exit(int(passed < len(checks)))


def _passes(name: str, check: Callable[[Path], str], folder: Path) -> bool:
    start = perf_counter()
    try:
        passed, said = True, check(folder)
    except Exception as error:  # Whatever is broken, the other checks still have to run.
        passed, said = False, printable(f"{type(error).__name__}: {error}")
    verdict = "ok" if passed else "FAILED"
    print(f"{verdict:6} {name:9} {perf_counter() - start:4.1f} s  {said}", flush=True)
    return passed


@contextmanager
def _empty_home() -> Iterator[Path]:
    """Nothing can then reach the user's store, settings or site file."""
    before = {name: os.environ.pop(name, None) for name in ("HDSB_HOME", "HDSB_SITE")}
    try:
        with tempfile.TemporaryDirectory(prefix="hdsb-", ignore_cleanup_errors=True) as folder:
            os.environ["HDSB_HOME"] = folder
            yield Path(folder)
    finally:
        os.environ.pop("HDSB_HOME", None)
        os.environ.update({name: value for name, value in before.items() if value is not None})
