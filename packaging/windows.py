"""The Windows installer: installer.nsi, told about this build."""

import subprocess
from pathlib import Path

from product import DIST, FILE_TYPES, HERE, PUBLISHER, SUMMARY, VERSION


def make(bundle: Path, work: Path, folder: Path = DIST) -> Path:
    installer = folder / f"hdsb-{VERSION}-setup.exe"
    kinds = (f'  !insertmacro ${{ACTION}} "{kind.ending}" "{kind.name}"\n' for kind in FILE_TYPES)
    (work / "file_types.nsh").write_text(f"!macro EachFileType ACTION\n{''.join(kinds)}!macroend\n")
    defines = {
        "VERSION": VERSION,
        "PUBLISHER": PUBLISHER,
        "SUMMARY": SUMMARY,
        "BUNDLE": bundle,
        "KILOBYTES": sum(file.stat().st_size for file in bundle.rglob("*")) // 1024,
        "WORK": work,
        "INSTALLER": installer,
    }
    options = [f"-D{name}={value}" for name, value in defines.items()]
    subprocess.run(["makensis", "-WX", "-V2", *options, HERE / "installer.nsi"], check=True)
    return installer
