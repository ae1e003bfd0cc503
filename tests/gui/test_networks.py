import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QLabel

import hdsb
from hdsb.case.store import Store
from hdsb.folders import store_path
from tests.clinic import disease, network_of, sign
from tests.gui.modeller import Modeller


@pytest.fixture
def user_class():
    return Modeller


def flu():
    return network_of(disease("Flu", 0.2, 0.01), sign("Cough", "Flu", 0.8, 0.2))


def said(user):
    return " ".join(label.text() for label in user.dialog.findChildren(QLabel))


def set_prior(user, text):
    user.keys("Ctrl+T", "Up")
    user.enter(text)


def test_a_case_keeps_the_network_that_it_was_started_on(user):
    first = user.start(flu())
    user.keys("Ctrl+E", "Return")
    set_prior(user, "0.5")
    user.keys("Ctrl+N")
    user.enter("Second Patient")
    second = user.case
    set_prior(user, "0.9")
    store = Store(store_path())
    for case, prior in ((first, 0.2), (second, 0.5)):
        assert case.network.nodes["Flu"].table[0] == prior
        assert store.open(case.id).network.nodes["Flu"].table[0] == prior
    store.close()


def test_a_bundled_network_is_edited_as_a_copy(user):
    user.keys("Ctrl+E")
    user.type("asia")
    user.keys("Return")
    assert user.network.name == "asia-local"
    assert user.editor.heading.text().endswith("a local copy")


def test_closing_asks_before_unsaved_work_is_lost(user, tmp_path):
    user.menu("Network", "New network")
    set_prior(user, "0.3")
    assert not user.window.close()
    user.settle()
    user.press("Cancel")
    user.keys("Ctrl+W")
    user.press("Save")
    user.pick_file(tmp_path / "missing" / "mine.hdsb")
    while user.dialog:
        user.dialog.reject()
    assert user.editor.document.unsaved
    user.keys("Ctrl+W")
    user.press("Save")
    user.pick_file(tmp_path / "mine.hdsb")
    assert not user.editors
    assert user.window.isVisible()
    user.drop(tmp_path / "mine.hdsb")
    user.keys("Ctrl+T")
    user.type("0.4")
    assert not user.window.close()
    user.settle()
    user.press("Discard")
    assert not user.window.isVisible()
    assert hdsb.load(tmp_path / "mine.hdsb").nodes["Diagnosis"].table[0] == 0.3


def test_a_save_that_fails_keeps_the_editor_open(user):
    path = user.edit(flu())
    set_prior(user, "0.3")
    path.unlink()
    path.mkdir()
    user.keys("Ctrl+W", "Return")
    assert "Cannot write" in user.message
    assert user.editor.document.unsaved


def test_a_file_can_be_dropped_anywhere_and_a_bad_one_is_refused_by_name(user, tmp_path):
    user.start(flu())
    (tmp_path / "broken.bif").write_text("variable A {")
    for paths, place, words in (
        (["broken.bif"], user.graph, "broken.bif"),
        (["model.neta"], user.window.findings.entry, "Netica's binary format"),
        (["a.bif", "b.bif"], user.window.differential.rows, "one file at a time"),
    ):
        user.drop(*(tmp_path / name for name in paths), on=place)
        assert words in said(user)
        user.keys("Escape")
    user.drop(user.edit(flu()))
    assert len(user.editors) == 1


def test_export_says_what_is_lost_first_and_is_not_saving(user, tmp_path):
    user.edit(flu())
    set_prior(user, "0.3")
    user.editor_menu("Network", "Export")
    user.type("B")
    user.settle()
    assert "BIF cannot hold the can't-miss threshold of: Flu" in user.dialog.losses.toPlainText()
    user.press("Export…")
    user.pick_file(tmp_path / "out.net")
    assert "must end in .bif" in user.dialog.error.text()
    user.press("Export…")
    user.pick_file(tmp_path / "out")
    assert [path.name for path in tmp_path.glob("out*")] == ["out.bif"]
    assert hdsb.load(tmp_path / "out.bif").nodes["Flu"].table[0] == 0.3
    assert user.editor.document.unsaved


def test_a_spreadsheet_is_learned_from_or_refits_and_opens_unsaved(user, tmp_path):
    rng = np.random.default_rng(0)
    ill = rng.random(200) < 0.5
    cough = rng.random(200) < np.where(ill, 0.8, 0.2)
    lines = (
        f"{'yes' if a else 'no'},{'yes' if b else 'no'}" for a, b in zip(ill, cough, strict=True)
    )
    (table := tmp_path / "cases.csv").write_text("\n".join(["Flu,Cough", *lines]))
    user.start(flu())
    user.menu("Network", "Refit")
    user.keys("Return")
    user.pick_file(table)
    user.press("Learn")
    user.press("Open in the editor")
    assert 0.3 < user.network.nodes["Flu"].table[0] < ill.mean()
    assert user.network.diagnosis("Flu").cant_miss
    user.keys("Ctrl+W")
    user.press("Discard")
    user.drop(table)
    target = user.dialog.setup.target
    target.setCurrentIndex(target.findData("Flu"))
    user.settle()
    user.press("Learn")
    user.press("Open in the editor")
    assert user.network.nodes["Cough"].parents == ("Flu",)
    assert user.editor.document.unsaved


def test_the_editor_is_made_ready_while_the_menu_is_read(user):
    assert "commands" not in vars(user.window.modelling)
    user.menu("Network")
    QApplication.activePopupWidget().close()
    assert "commands" in vars(user.window.modelling)


def test_start_up_imports_none_of_the_editor():
    code = "import sys, hdsb_gui.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    late = ("hdsb.editing", "hdsb_gui.modelling.", "hdsb_gui.learning", "matplotlib")
    assert [name for name in loaded if name.startswith(late)] == ["hdsb_gui.modelling.menu"]
