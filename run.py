"""Install HDSB into .venv beside this file if need be, then run it.

python3 run.py             open the window
python3 run.py test        run the tests; further arguments go to pytest
python3 run.py installers  build this system's installers into dist/
python3 run.py ARGUMENTS   anything else goes to the `hdsb` command
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def interpreter() -> list[str]:
    """The Python that .python-version names: the newest for which onnxruntime is built."""
    version = (ROOT / ".python-version").read_text().strip()
    if sys.version.startswith(f"{version}."):
        return [sys.executable]
    command = ["py", f"-{version}"] if os.name == "nt" else [f"python{version}"]
    if not shutil.which(command[0]):
        sys.exit(f"HDSB needs Python {version}. Install it, and run this again.")
    return command


def install(extras: str) -> None:
    """Does nothing while pyproject.toml is as it was at the last install."""
    wanted = (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    stamp = VENV / f"installed{extras}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv. This takes a minute, the first time only.", file=sys.stderr)
    if subprocess.call([*interpreter(), "-m", "venv", str(VENV)]):
        sys.exit("Could not create .venv. On Debian or Ubuntu: sudo apt install python3-venv")
    if subprocess.call([PYTHON, "-m", "pip", "install", "-q", "-e", f".{extras}"], cwd=ROOT):
        sys.exit("Could not install HDSB's libraries. pip's message is above.")
    stamp.write_bytes(wanted)


def test(arguments: list[str]) -> int:
    install("[dev]")
    if subprocess.call([PYTHON, "-c", "import PySide6.QtWidgets"], stderr=subprocess.DEVNULL):
        print(
            "Qt cannot be loaded, so the window's tests are left out. `run.py` says what it needs."
        )
        arguments = ["-p", "no:pytest-qt", "--ignore", "tests/gui", *arguments]
    # A file stays on one process, so that what its tests share is made once.
    parallel = ["-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}
    command = [PYTHON, "-m", "pytest", *parallel, *arguments]
    return subprocess.call(command, cwd=ROOT, env=one_thread)


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        return test(arguments[1:])
    if arguments[:1] == ["installers"]:
        return subprocess.call([*interpreter(), str(ROOT / "packaging/build.py"), *arguments[1:]])
    install("")
    return subprocess.call([PYTHON, "-P", "-m", "hdsb", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
