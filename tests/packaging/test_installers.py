"""What can be checked without a build. `.ci/check-package` tries the real package."""

import shutil
from importlib.metadata import distribution
from xml.etree import ElementTree

import msgspec
import pytest
from PIL import Image

import debian
import notices
import pruning
import windows
from hdsb.case import packing
from hdsb.teaching import handout, scenario
from product import FILE_TYPES

OWN_ENDINGS = {
    ".hdsb",
    packing.SUFFIX,
    scenario.SUFFIX,
    handout.HANDOUT_SUFFIX,
    handout.ATTEMPT_SUFFIX,
}


def test_the_menu_entry_claims_each_of_our_own_kinds_of_file():
    kinds = ElementTree.fromstring(debian.MEDIA_TYPES)
    assert {kind.find("{*}glob").get("pattern")[1:] for kind in kinds} == OWN_ENDINGS
    assert all(f"{kind.get('type')};" in debian.DESKTOP_ENTRY for kind in kinds)
    assert len(kinds) == len(FILE_TYPES)


@pytest.mark.parametrize(
    ("place", "library"),
    [
        ("PySide6/Qt/lib/libQt6Network.so.6", "Network"),
        ("libQt6XcbQpa.so.6", "XcbQpa"),
        ("PySide6/Qt6Network.dll", "Network"),
        ("PySide6/Qt/lib/QtDBus.framework/Resources/Info.plist", "DBus"),
        ("@rpath/QtGui", "Gui"),
        ("PySide6/QtGui.abi3.so", None),
        ("PySide6/QtGui.pyd", None),
        ("PySide6/Qt/lib/libicuuc.so.73", None),
    ],
)
def test_qts_libraries_are_known_by_their_names_on_every_system(place, library):
    assert pruning.qt_library(place) == library


def test_a_library_of_qts_stays_only_if_something_that_stays_links_to_it():
    links = {
        "QtGui.pyd": ["Qt6Gui.dll"],
        "Qt6Gui.dll": ["Qt6Core.dll", "KERNEL32.dll"],
        "Qt6Core.dll": [],
        "Qt6Quick.dll": ["Qt6Network.dll"],
        "Qt6Network.dll": ["Qt6Core.dll"],
    }
    binaries = [(f"PySide6/{name}", name, "BINARY") for name in links]
    assert pruning.linked_qt(binaries, links.__getitem__) == {"Gui", "Core"}


def test_each_system_keeps_the_plugin_that_draws_its_windows():
    assert pruning.is_used("PySide6/Qt/plugins/platforms/libqxcb.so")
    assert pruning.is_used("PySide6/plugins/platforms/qwindows.dll")
    assert pruning.is_used("PySide6/Qt/plugins/platforms/libqcocoa.dylib")
    assert not pruning.is_used("PySide6/Qt/plugins/platforms/libqvnc.so")


def test_the_notices_hold_the_licence_of_what_is_shipped_and_of_nothing_else(monkeypatch):
    monkeypatch.setattr(notices, "distributions", lambda: map(distribution, ("msgspec", "pytest")))
    text = notices.written([("msgspec", msgspec.__file__, "PYMODULE")], [])
    assert f"msgspec {msgspec.__version__}\n" in text
    assert "Redistribution and use in source and binary forms" in text.split("\nmsgspec ")[1]
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text
    assert "pytest" not in text


@pytest.mark.skipif(not shutil.which("makensis"), reason="needs NSIS")
def test_the_windows_installer_compiles_without_a_warning(tmp_path):
    (bundle := tmp_path / "hdsb").mkdir()
    (bundle / "hdsb.exe").write_bytes(b"MZ")
    Image.new("RGBA", (32, 32)).save(tmp_path / "hdsb.ico")
    assert b"Nullsoft" in windows.make(bundle, tmp_path, tmp_path).read_bytes()
