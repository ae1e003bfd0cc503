"""The icon, in the forms that Windows and macOS want."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from product import ROOT


def draw(folder: Path) -> None:
    """Writes hdsb.ico and hdsb.icns."""
    reader = QImageReader(str(ROOT / "resources/icon.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    reader.read().save(str(folder / "hdsb.png"))
    with Image.open(folder / "hdsb.png") as image:
        image.save(folder / "hdsb.ico")
        image.save(folder / "hdsb.icns")
