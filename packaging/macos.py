"""The .dmg: the application, beside a link to drag it onto."""

import platform
import subprocess
from pathlib import Path

from product import DIST, FILE_TYPES, VERSION

IDENTIFIER = "hdsb.workstation"
INFO = {
    "CFBundleDisplayName": "HDSB",
    "LSApplicationCategoryType": "public.app-category.medical",
    "NSHighResolutionCapable": True,
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": kind.name,
            "CFBundleTypeExtensions": [kind.ending],
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
        }
        for kind in FILE_TYPES
    ],
}


def make(application: Path, work: Path) -> Path:
    (volume := work / "volume").mkdir()
    # ditto keeps the links and attributes that the application's signature covers.
    subprocess.run(["ditto", application, volume / application.name], check=True)
    (volume / "Applications").symlink_to("/Applications")
    image = DIST / f"hdsb-{VERSION}-{platform.machine()}.dmg"
    options = ["-ov", "-volname", "HDSB", "-fs", "HFS+", "-format", "ULMO"]
    subprocess.run(["hdiutil", "create", *options, "-srcfolder", volume, image], check=True)
    return image
