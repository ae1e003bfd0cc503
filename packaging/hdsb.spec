# PyInstaller's recipe for the folder bundle. Run it through build.py.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

sys.path.append(SPECPATH)
import macos
import notices
import pruning
from product import HERE, NOTICES, ROOT, VERSION

work = Path(sys.argv[1])
analysis = Analysis(
    [str(HERE / "launch.py")],
    datas=[
        *collect_data_files("hdsb_networks"),
        *collect_data_files("hdsb_resources"),
        *collect_data_files("spellchecker"),
        *copy_metadata("hdsb"),
        *copy_metadata("fast_sugiyama"),
    ],
    hiddenimports=["hdsb_networks", "hdsb_resources", "spellchecker"],
    hooksconfig={"matplotlib": {"backends": ["Agg", "pdf", "svg"]}},
    excludes=pruning.MODULES,
)
pruning.prune(analysis, work)
(work / NOTICES).write_text(notices.written(analysis.pure, analysis.binaries), "utf-8")

modules = PYZ(analysis.pure)
# A program on Windows either has a console or not, so there the window gets a program of its own.
programs = {"win32": {"hdsb": True, "hdsb-window": False}, "darwin": {"hdsb": False}}
icon = str(work / "hdsb.ico") if sys.platform == "win32" else None
folder = COLLECT(
    *(
        EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
        for name, console in programs.get(sys.platform, {"hdsb": True}).items()
    ),
    analysis.binaries,
    analysis.datas,
    name="hdsb",
)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        [(NOTICES, str(work / NOTICES), "DATA"), ("LICENSE.txt", str(ROOT / "LICENSE"), "DATA")],
        name="HDSB.app",
        icon=str(work / "hdsb.icns"),
        version=VERSION,
        bundle_identifier=macos.IDENTIFIER,
        info_plist=macos.INFO,
    )
