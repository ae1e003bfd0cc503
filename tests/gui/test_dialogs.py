"""What holds for every dialog and list."""

import pytest
from PySide6.QtWidgets import QLineEdit

from hdsb_gui.dialogs import Dialog, TextDialog
from hdsb_gui.lists import ItemList
from hdsb_gui.widgets import Text


@pytest.mark.parametrize(("tabs", "expected"), [(0, ["typed"]), (1, ["typed"]), (2, [])])
def test_enter_presses_the_button_that_has_the_focus(user, tabs, expected):
    given = []

    def take(text, dialog):
        given.append(text)
        dialog.accept()

    dialog = TextDialog(user.window, "Note", "Note", take)
    dialog.open()
    user.settle()
    user.type("typed")
    (dialog.line, dialog.confirm, dialog.cancel)[tabs].setFocus()
    user.keys("Return")
    assert (given, user.dialog) == (expected, None)


def test_a_dialog_is_as_wide_as_its_fields(user):
    field = QLineEdit(minimumWidth=700)
    Dialog(user.window, "Enter a value", field).open()
    user.settle()
    assert user.dialog.rect().contains(field.geometry())


def test_a_dialog_is_no_taller_than_its_words(user):
    words = Text("This file holds something that cannot be opened. " * 4)
    Dialog(user.window, "Nothing was opened", words).open()
    user.settle()
    assert words.height() == words.heightForWidth(words.width())


def test_a_list_offers_to_edit_and_remove_only_a_selected_row(user):
    items = ItemList("Changes", "None", ["one"], lambda item: (item, ""), None)
    Dialog(user.window, "Changes", items).open()
    user.settle()

    def offered():
        return [b.text() for b in items.findChildren(type(items.add)) if b.isEnabled()]

    assert offered() == ["Add…"]
    user.click_row(items.rows, "one")
    assert offered() == ["Add…", "Edit…", "Remove"]
    user.press("Remove")
    assert (offered(), items.items) == (["Add…"], [])
