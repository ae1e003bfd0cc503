"""The .deb: the bundle in /usr/lib/hdsb, with a command, a menu entry and file types."""

import gzip
import hashlib
import shutil
import subprocess
from email.utils import formatdate
from pathlib import Path

from product import DIST, FILE_TYPES, HERE, NOTICES, PUBLISHER, ROOT, SUMMARY, VERSION

#: The field must hold an address, and this domain is reserved never to have any.
_MAINTAINER = f"{PUBLISHER} <hdsb@example.invalid>"
_DESCRIPTION = """\
offline diagnostic decision support
 Enter findings as they arrive, and a Bayesian network gives a ranked and
 explained differential, and the question or test most worth its cost.
 Educators write cases for it, and modellers edit or learn its networks.
 .
 HDSB is not a certified medical device."""
DESKTOP_ENTRY = f"""\
[Desktop Entry]
Type=Application
Name=HDSB
GenericName={SUMMARY}
Comment=Rank a differential, and choose the next question or test
Exec=hdsb open %f
Icon=hdsb
Terminal=false
StartupWMClass=hdsb
Categories=Science;MedicalSoftware;
Keywords=diagnosis;differential;Bayesian;
MimeType={"".join(f"{kind.media_type};" for kind in FILE_TYPES)}
"""
_MEDIA_TYPE = """\
  <mime-type type="{0.media_type}">
    <comment>{0.name}</comment>
    <icon name="hdsb"/>
    <glob pattern="*.{0.ending}"/>
  </mime-type>
"""
MEDIA_TYPES = f"""\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
{"".join(map(_MEDIA_TYPE.format, FILE_TYPES))}</mime-info>
"""


def make(bundle: Path, work: Path) -> Path:
    """There are no scripts: other packages' triggers pick up the menu entry and the file types."""
    root = work / "debian/hdsb"
    _lay_out(bundle, root)
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    files = [file for file in sorted(root.rglob("*")) if file.is_file() and not file.is_symlink()]
    sums = (f"{hashlib.md5(f.read_bytes()).hexdigest()}  {f.relative_to(root)}\n" for f in files)
    _write(root / "DEBIAN/md5sums", "".join(sums))
    control = {
        "Package": "hdsb",
        "Version": VERSION,
        "Architecture": architecture,
        "Maintainer": _MAINTAINER,
        "Installed-Size": sum(file.stat().st_size // 1024 + 1 for file in files),
        "Depends": f"{_libraries_needed(files, work)}, fonts-dejavu-core",
        "Recommends": "desktop-file-utils, hicolor-icon-theme, shared-mime-info",
        "Section": "science",
        "Priority": "optional",
        "Description": _DESCRIPTION,
    }
    _write(root / "DEBIAN/control", "".join(f"{key}: {said}\n" for key, said in control.items()))
    for path in (root, *root.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755 if path.is_dir() or path == root / "usr/lib/hdsb/hdsb" else 0o644)
    package = DIST / f"hdsb_{VERSION}_{architecture}.deb"
    subprocess.run(["dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, package], check=True)
    return package


def _lay_out(bundle: Path, root: Path) -> None:
    shutil.copytree(bundle, root / "usr/lib/hdsb", symlinks=True)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/hdsb").symlink_to("../lib/hdsb/hdsb")
    changes = f"hdsb ({VERSION}) stable; urgency=medium\n\n  * Release {VERSION}.\n\n"
    changes += f" -- {_MAINTAINER}  {formatdate(localtime=True)}\n"
    others = (
        f"\nThe libraries that come with it have terms of their own:\n/usr/lib/hdsb/{NOTICES}\n"
    )
    shared: dict[str, str | bytes] = {
        "applications/hdsb.desktop": DESKTOP_ENTRY,
        "mime/packages/hdsb.xml": MEDIA_TYPES,
        "icons/hicolor/scalable/apps/hdsb.svg": (ROOT / "resources/icon.svg").read_bytes(),
        "doc/hdsb/copyright": (ROOT / "LICENSE").read_text("utf-8") + others,
        "doc/hdsb/changelog.gz": gzip.compress(changes.encode(), mtime=0),
        "lintian/overrides/hdsb": (HERE / "lintian-overrides").read_bytes(),
    }
    for place, content in shared.items():
        _write(root / "usr/share" / place, content)


def _libraries_needed(files: list[Path], work: Path) -> str:
    """The packages of all that the binaries link to. It fails if a library is nowhere at all."""
    binaries = [file for file in files if _is_binary(file)]
    private = sorted({f"-l{file.parent}" for file in binaries})
    _write(work / "debian/control", "")
    command = ["dpkg-shlibdeps", "-O", "--warnings=0", "--ignore-missing-info", *private]
    found = subprocess.check_output([*command, *map(str, binaries)], cwd=work, text=True)
    return found.strip().removeprefix("shlibs:Depends=")


def _is_binary(file: Path) -> bool:
    with file.open("rb") as opened:
        return opened.read(4) == b"\x7fELF"


def _write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
