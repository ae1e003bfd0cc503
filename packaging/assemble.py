"""The part of build.py that runs in the clean environment: `assemble.py WORK FORM...`."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import debian
import icons
import macos
import windows
from product import DIST, HERE, MOST_BYTES, NOTICES, ROOT, VERSION


def freeze(work: Path) -> Path:
    """The folder bundle, or on macOS the application."""
    icons.draw(work)
    places = ["--distpath", str(DIST), "--workpath", str(work / "freeze")]
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", *places]
    # The installer is compressed as a whole, and unpacking modules would slow every start.
    os.environ["PYINSTALLER_ZLIB_COMPRESSION_LEVEL"] = "0"
    subprocess.run([*command, HERE / "hdsb.spec", "--", work], check=True, cwd=work)
    if sys.platform == "darwin":
        return DIST / "HDSB.app"
    shutil.copy(work / NOTICES, DIST / "hdsb")
    shutil.copy(ROOT / "LICENSE", DIST / "hdsb/LICENSE.txt")
    return DIST / "hdsb"


def portable(bundle: Path, _: Path) -> Path:
    name = DIST / f"hdsb-{VERSION}-{platform.system()}-{platform.machine()}".lower()
    form = "zip" if sys.platform == "win32" else "xztar"
    return Path(shutil.make_archive(str(name), form, bundle.parent, bundle.name))


def main(work: str, *forms: str) -> None:
    makers = {"deb": debian.make, "portable": portable, "windows": windows.make, "dmg": macos.make}
    print(bundle := freeze(Path(work)), flush=True)
    for form in filter(makers.__contains__, forms):
        made = makers[form](bundle, Path(work))
        print(f"{made}: {(size := made.stat().st_size) / 1e6:.1f} MB", flush=True)
        if size > MOST_BYTES:
            sys.exit(f"That is over the limit of {MOST_BYTES / 1e6:.0f} MB for a download.")


if __name__ == "__main__":
    main(*sys.argv[1:])
