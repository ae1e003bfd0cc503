"""What PyInstaller finds that HDSB never uses, and the bundle leaves out."""

import re
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path, PurePath
from typing import Any

#: As PyInstaller lists a file: its place in the bundle, its source, and its kind.
type Entry = tuple[str, str, str]

MODULES = [
    # Python's own. readline is under the GPL, and HDSB has no use for OpenSSL.
    *("_hashlib", "_pyrepl", "_ssl", "curses", "pydoc_data", "readline", "ssl", "tkinter"),
    # The tools of the build, and what libraries need only to fetch or convert models.
    *("huggingface_hub", "hf_xet", "httpx2", "pip", "PyInstaller", "setuptools", "yaml"),
    *("onnxruntime.transformers", "onnxruntime.quantization", "onnxruntime.tools"),
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "PIL._webp"),
    "PySide6.QtNetwork",
]
#: Qt's hook loads Qt for every command, and before onnxruntime. matplotlib's has it list the
#: system's fonts anew at every start.
_HOOKS = ("pyi_rth_pyside6", "pyi_rth_mplconfig")
_PLUGIN = re.compile(r"PySide6/(Qt/)?plugins/")
_USED_PLUGINS = re.compile(
    r"/platforms/(lib)?q(xcb|windows|cocoa|offscreen)\.|/imageformats/(lib)?qsvg\."
    r"|/platforminputcontexts/lib(compose|ibus)|/platformthemes/libqxdgdesktopportal"
)
_UNUSED = re.compile(
    r"PySide6/(Qt/)?translations/|opengl32sw\.dll|libonnxruntime\.(so\.)?[0-9]"
    r"|mpl-data/(sample_data|images)/|spellchecker/resources/(?!en\.|ar\.)|direct_url\.json"
)
_QT_LIBRARY = re.compile(r"(?:^|/)(?:libQt6|Qt6|Qt(?=\w+(?:\.framework|$)))([A-Z]\w+)")


def is_used(place: str) -> bool:
    place = PurePath(place).as_posix()
    return bool(_USED_PLUGINS.search(place)) if _PLUGIN.search(place) else not _UNUSED.search(place)


def qt_library(place: str) -> str | None:
    """Which of Qt's libraries a file belongs to, if any. Python's bindings belong to none."""
    found = _QT_LIBRARY.search(PurePath(place).as_posix())
    return found[1] if found else None


def linked_qt(binaries: Iterable[Entry], links: Callable[[str], Iterable[str]]) -> set[str]:
    """Qt's libraries that the other binaries link to, directly or not."""
    sources: dict[str | None, list[str]] = {}
    for place, source, kind in binaries:
        if kind != "SYMLINK" and place.startswith(("PySide6", "shiboken6")):
            sources.setdefault(qt_library(place), []).append(source)
    needed: set[str] = set()
    waiting = sources.pop(None, [])
    while waiting:
        for library in filter(None, map(qt_library, links(waiting.pop()))):
            needed.add(library)
            waiting += sources.pop(library, [])
    return needed


def prune(analysis: Any, work: Path) -> None:
    from PyInstaller.depend.bindepend import get_imports

    analysis.scripts = [entry for entry in analysis.scripts if entry[0] not in _HOOKS]
    binaries = [entry for entry in analysis.binaries if is_used(entry[0])]
    needed = {None, *linked_qt(binaries, lambda file: [name for name, _ in get_imports(file)])}
    analysis.binaries, analysis.datas = (
        [entry for entry in entries if is_used(entry[0]) and qt_library(entry[0]) in needed]
        for entries in (binaries, analysis.datas)
    )
    if sys.platform == "linux":
        analysis.binaries = list(map(_pythons_own, analysis.binaries))
        analysis.exclude_system_libraries()
        # The system's graphics drivers need the system's own C++ runtime.
        analysis.binaries = [
            _stripped(entry, work)
            for entry in analysis.binaries
            if not entry[0].startswith(("libstdc++.", "libgcc_s."))
        ]


def _pythons_own(entry: Entry) -> Entry:
    """Of two libraries of one name, PyInstaller may take the system's, too old for this Python."""
    place, _, kind = entry
    own = Path(sys.base_prefix, "lib", place)
    return (place, str(own), kind) if kind == "BINARY" and own.is_file() else entry


def _stripped(entry: Entry, work: Path) -> Entry:
    """Only Python's own files, since `strip` can break a library that a wheel has relocated."""
    place, source, kind = entry
    if not re.match(r"libpython|python3\.\d+/lib-dynload/", place):
        return entry
    stripped = work / PurePath(place).name
    subprocess.run(["strip", "--strip-unneeded", "-o", stripped, source], check=True)
    return place, str(stripped), kind
