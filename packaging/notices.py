"""The third-party notices, written from what the bundle really holds."""

import platform
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path, PurePath

from product import HERE, VERSION
from pruning import Entry

_LICENCE_FILE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE|ThirdPartyNotices)", re.IGNORECASE)
_QT = ("pyside6_essentials", "shiboken6")
_QT_TERMS = """\
HDSB uses Qt and Qt for Python, unmodified, under the GNU Lesser General Public License 3.
Copyright (C) The Qt Company Ltd. and other contributors. Their libraries are separate files in the
folders PySide6 and shiboken6, and you may replace them with compatible builds of your own.
Source code: https://download.qt.io/official_releases/
Code from others within Qt, such as ICU: https://doc.qt.io/qt-6/licenses-used-in-qt.html"""
_DATA = """\
The figures of the acute-care network derive from DDXPlus, by Fansi Tchango et al. (NeurIPS 2022
Datasets and Benchmarks), under Creative Commons Attribution. Each network names its sources:
run `hdsb networks NAME`."""


def written(modules: Iterable[Entry], binaries: list[Entry]) -> str:
    """Raises `LookupError` for a library that comes with no licence."""
    sources = {Path(source).resolve() for _, source, _ in (*modules, *binaries) if source}
    parts = [(f"Third-party software and data in HDSB {VERSION}", _DATA), _python(binaries)]
    parts += [_library(library) for library in shipped(sources)]
    parts += [(file.stem, file.read_text("utf-8")) for file in sorted(HERE.glob("licences/*"))]
    rule = "=" * 80
    return "".join(f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n\n" for title, text in parts)


def shipped(sources: set[Path]) -> Iterator[Distribution]:
    """The installed libraries that any of these files came from."""
    names = {source.name for source in sources}
    for library in sorted(distributions(), key=lambda library: library.name.lower()):
        files = (Path(str(file.locate())) for file in library.files or () if file.name in names)
        if library.name != "hdsb" and any(file.resolve() in sources for file in files):
            yield library


def _library(library: Distribution) -> tuple[str, str]:
    title = f"{library.name} {library.version}"
    if library.name.lower() in _QT:
        return title, _QT_TERMS
    texts = [
        Path(str(file.locate())).read_text("utf-8", errors="replace")
        for file in library.files or ()
        if (_LICENCE_FILE.match(file.name) or ".dist-info/licenses/" in str(file))
        and file.suffix not in (".py", ".pyc")
    ]
    declared = library.metadata.get("License-Expression")
    if not (texts or declared):
        raise LookupError(f"{title} comes with no licence to pass on.")
    return title, "\n\n".join(dict.fromkeys(texts)) or f"Licence: {declared}"


def _python(binaries: list[Entry]) -> tuple[str, str]:
    folders = sysconfig.get_path("stdlib"), sys.base_prefix
    licence = next(file for f in folders if (file := Path(f, "LICENSE.txt")).exists())
    beside = sorted(p for p, _, kind in binaries if kind == "BINARY" and PurePath(p).name == p)
    return f"Python {platform.python_version()}", (
        f"With it come {', '.join(beside)}. The terms of the libraries that Python is built with "
        "are at https://docs.python.org/3/license.html\n\n" + licence.read_text("utf-8")
    )
