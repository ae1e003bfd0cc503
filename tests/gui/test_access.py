"""Every control has a name to be read out, and no two claim one Alt key."""

import pytest
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton, QTabWidget, QWidget

import hdsb
from hdsb.case.events import Support
from hdsb.teaching.classroom import gather
from hdsb.teaching.handout import prepare
from hdsb_gui.teaching.class_dialog import ClassDialog
from hdsb_gui.teaching.handout_dialog import HandoutDialog
from hdsb_gui.teaching.own_differential import AddDialog
from hdsb_gui.unexpected import FaultDialog
from hdsb_gui.work import ProgressDialog
from tests.gui.access import clashes, nameless
from tests.gui.modeller import Modeller
from tests.learning.clinic_table import flu_rows, saved
from tests.teaching.school import FLU, clinic, flu


class Auditor(Modeller):
    def look(self, title):
        """Check what is in front, which must be the window or dialog with that title."""
        worker = self.window.teaching.commands.worker
        self.until(lambda: worker.idle and not isinstance(self.dialog, ProgressDialog))
        self.settle()
        top = self.front
        assert title in top.windowTitle()
        assert (nameless(top), clashes(top)) == ([], []), title
        return top

    def visit(self, title, open_it):
        open_it()
        self.look(title).done(0)
        self.settle()


@pytest.fixture
def user_class():
    return Auditor


def test_the_audit_finds_what_it_is_for(qtbot):
    top = QWidget()
    qtbot.addWidget(top)
    QLineEdit(top)
    QComboBox(top).addItem("A choice")
    QTabWidget(top).addTab(QWidget(), "A tab")
    for text in ("+", "&Save", "&Stop", "&Close"):
        QPushButton(text, top)
    top.show()
    found = [path.split()[-1] for path in nameless(top)]
    assert found == ["QLineEdit", "QComboBox", "QTabBar", "QPushButton"]
    assert clashes(top) == ["&Save", "&Stop"]


def test_a_clinicians_controls_are_named(user):
    window = user.window
    user.look("HDSB")
    user.visit("New patient case", lambda: user.keys("Ctrl+N"))
    user.visit("New simulation", lambda: user.keys("Ctrl+Shift+N"))
    user.start(clinic())
    user.enter("cough")
    user.look("HDSB")
    user.visit("Findings in the text", lambda: user.enter("has a fever and no rash"))
    user.visit("Enter a value", lambda: window.commands.enter_values(["Scan", "Blood"]))
    user.visit("What if", lambda: window.commands.what_if("Scan"))
    user.visit("Who is entering", window.ask_initials)
    user.visit("Add to the record", window.commands.add_note)
    user.visit("Cases", window.cases.list_cases)
    user.visit("name", window.cases.rename)
    user.visit("Delete", window.cases.delete)
    user.visit("unexpected", FaultDialog(window, "details").open)


def test_an_educators_and_a_learners_controls_are_named(user, tmp_path):
    window, teach = user.window, user.window.teaching.commands
    user.visit("Write", teach.write)
    user.visit("variants", teach.generate)
    user.visit("hand out", teach.edit)
    user.visit("Play", teach.play)
    user.visit("Class", lambda: ClassDialog(teach, gather(tmp_path)).open())
    teach.open_editor(flu)
    editor = user.look("Scenario")
    for items in (editor.also, editor.changes, editor.misleading, editor.outages, editor.marks):
        items.add.click()
        assert user.dialog is not editor
        user.look("").done(0)
    user.press("Hand out…")
    assert isinstance(user.look(""), HandoutDialog)
    user.dialog.done(0)
    editor.done(0)
    window.desk.start(prepare(flu()).with_support(Support.HINTS).begin("Learner 1"))
    user.look("HDSB")
    user.visit("my differential", AddDialog(window, user.case, print).open)
    window.teaching.view.commit(FLU)
    user.look("Commit").submit()
    user.look("Debrief")


def test_a_modellers_controls_are_named(user, tmp_path):
    user.edit(hdsb.load("asia"))
    editor = user.look("HDSB")
    user.find("breathless")
    commands = editor.commands
    for open_it in (
        *(commands.add_node, commands.details, commands.ranges, commands.add_state),
        *(commands.accuracy, commands.strengths, editor.export),
        lambda: commands.add_arc(upwards=True),
        lambda: user.keys("Ctrl+I"),
        lambda: user.drop(saved(tmp_path, flu_rows(40))),
    ):
        open_it()
        assert user.look("") is not editor
        user.dialog.done(0)
        user.settle()
