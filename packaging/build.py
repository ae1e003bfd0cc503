"""Build this system's installers into dist/, from an environment made for the purpose.

python3 packaging/build.py        all that this system can build
python3 packaging/build.py deb    only those named: deb, portable, windows, dmg or bundle
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from product import FORMS, ROOT

_SOURCES = ("hdsb", "gui", "networks", "resources", "pyproject.toml", "README.md", "LICENSE")


def clean_environment(work: Path) -> Path:
    """A Python with HDSB, its own dependencies and PyInstaller, and nothing else."""
    # From a copy, since setuptools would add whatever an earlier build left in build/.
    (source := work / "source").mkdir()
    for name in _SOURCES:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, source / name)
        else:
            shutil.copy(ROOT / name, source)
    venv.create(work / "venv", with_pip=True, symlinks=os.name != "nt")
    python = work / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    install = ["-m", "pip", "install", "--quiet", "--no-compile", f"{source}[bert,freeze]"]
    subprocess.run([python, *install], check=True)
    return python


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("forms", nargs="*", choices=("bundle", *FORMS))
    forms = parser.parse_args().forms or FORMS
    wanted = (ROOT / ".python-version").read_text().strip()
    if not sys.version.startswith(f"{wanted}."):
        sys.exit(f"Build with Python {wanted}: the bundle holds the Python that builds it.")
    for form in forms:
        for tool in FORMS.get(form, ()):
            if not shutil.which(tool):
                sys.exit(f"Building `{form}` needs {tool} on the path. See docs/installing.md.")
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory(prefix="hdsb-build-") as work:
        try:
            python = clean_environment(Path(work))
            subprocess.run([python, ROOT / "packaging/assemble.py", work, *forms], check=True)
        except subprocess.CalledProcessError:
            sys.exit("The build failed. The reason is above.")


if __name__ == "__main__":
    main()
