"""What every installer says about HDSB."""

import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HERE = ROOT / "packaging"
DIST = ROOT / "dist"

VERSION: str = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
PUBLISHER = "The HDSB authors"
SUMMARY = "Diagnostic decision support"
NOTICES = "THIRD-PARTY-NOTICES.txt"
MOST_BYTES = 200_000_000

_FORMS: dict[str, dict[str, tuple[str, ...]]] = {
    "linux": {"deb": ("dpkg-deb", "dpkg-shlibdeps", "strip"), "portable": ("strip",)},
    "win32": {"windows": ("makensis",), "portable": ()},
    "darwin": {"dmg": ("hdiutil", "ditto")},
}
#: What this system can build, and the programs that each form takes.
FORMS = _FORMS[sys.platform]


@dataclass(frozen=True)
class FileType:
    ending: str
    name: str

    @property
    def media_type(self) -> str:
        return f"application/x-{self.ending}"


#: The window opens other programs' networks too, but a double click on those stays theirs.
FILE_TYPES = (
    FileType("hdsb", "HDSB network"),
    FileType("hdsbcase", "HDSB case"),
    FileType("hdsbscenario", "HDSB scenario"),
    FileType("hdsbhandout", "HDSB handout"),
    FileType("hdsbattempt", "HDSB attempt"),
)
