import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import hdsb
from hdsb_gui.proposals_dialog import ProposalsDialog


@pytest.fixture(scope="module")
def chest_pain():
    return hdsb.load("chest-pain")


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.keys("Ctrl+V", "Return")


def shown(user):
    return [f"{row.mark} {row.title} {row.figure}" for row in user.dialog.rows.rows]


def marked(user):
    return {selection.cursor.selectedText() for selection in user.dialog.marked.extraSelections()}


def test_a_note_is_proposed_and_enters_with_one_key_and_leaves_with_one_undo(user, chest_pain):
    case, text = user.start(chest_pain), "67M chest pain, no cough. Earache, BP 85/50"
    user.enter(text)
    assert shown(user)[:6] == [
        "☑ Age 65 or over, 67 years",
        "☑ Sex Male",
        "☑ Chest pain Yes",
        "☑ Cough No",
        "☑ Earache Present",
        "☑ Systolic blood pressure Low, 85 mmHg",
    ]
    assert [line[0] for line in shown(user)[6:]] == ["☐"] * 5
    assert "Not in this network" in user.dialog.rows.rows[4].detail
    assert user.dialog.rows.rows[3].detail == "In the text: “no cough”."
    assert marked(user) == {"67", "M", "chest pain", "cough", "Earache", "BP 85/50"}
    assert "Unconfirmed: Low blood pressure" in user.dialog.warning.text()
    assert (case.state.findings, user.banners) == ({}, "")
    user.keys("Return")
    assert case.state.findings.keys() == {"age", "sex", "chest_pain", "cough", "blood_pressure"}
    assert "Unstable" in user.banners
    assert "Earache (H92.0)" in user.banners
    pane = user.window.findings
    assert (pane.entry.text(), pane.intake.warning.text()) == ("", "")
    assert case.state.texts(findings=False) == [text]
    user.keys("Ctrl+Z")
    assert (case.state.findings, case.state.notes) == ({}, ())


def test_single_keys_answer_untick_flip_and_retype(user, chest_pain):
    case = user.start(chest_pain)
    user.enter("CRP 8, cough, wheeze, HR 120")
    assert shown(user)[0] == "? CRP Normal, 8 mg/L or High, 80 mg/L?"
    user.keys("Right", "Right", "Down", "Space", "Down", "Left", "Down", "F2")
    user.enter("900")
    assert "not plausible" in user.dialog.error.text()
    user.keys("Ctrl+A")
    user.enter("72")
    user.keys("Alt+K")
    user.until(lambda: not user.dialog.keep_text.isChecked())
    user.keys("Return")
    assert {name: finding.text for name, finding in case.state.findings.items()} == {
        "crp": "High, 80 mg/L",
        "wheeze": "No",
        "heart_rate": "Normal, 72/min",
    }
    assert case.state.notes == ()


def test_a_red_flag_shows_while_typing_and_stays_with_its_case_after_cancelling(user, chest_pain):
    first, pane = user.start(chest_pain), user.window.findings
    user.type("sats 80, cough")
    user.until(lambda: "Unconfirmed: Hypoxia" in pane.intake.warning.text())
    user.keys("Return", "Escape")
    assert (first.state.findings, pane.entry.text()) == ({}, "sats 80, cough")
    assert pane.intake.warning.isVisible()
    user.start(chest_pain, "Another")
    assert not pane.intake.warning.isVisible()


def test_pasted_arabic_is_laid_out_right_to_left_with_its_marks_in_place(user, chest_pain):
    user.start(chest_pain)
    paste(
        user, "BP 120/80 🙂 أعاني منذ الصباح من سعال شديد\r\n<b>No wheeze</b> heard on either side"
    )
    first = user.dialog.marked.document().begin()
    assert first.textDirection() is Qt.LayoutDirection.RightToLeft
    assert first.next().textDirection() is Qt.LayoutDirection.LeftToRight
    assert first.next().text().startswith("<b>No")
    assert marked(user) == {"BP 120/80", "سعال", "wheeze"}


def test_one_finding_still_enters_at_once_but_a_list_is_never_taken_for_a_treatment(user, alarm):
    case = user.start(alarm)
    user.enter("sats 96 on oxygen")
    assert (user.dialog, len(case.state.findings)) == (None, 1)
    user.enter("BP 120 on arrival, CVP low")
    assert isinstance(user.dialog, ProposalsDialog)
    assert shown(user)[1] == "☑ Central venous pressure Low"


def test_too_long_a_paste_is_refused_and_kept(user, alarm):
    user.start(alarm)
    paste(user, "cough " * 9000)
    pane = user.window.findings
    assert (user.dialog, "50,000" in pane.message.text()) == (None, True)
    assert len(pane.entry.text()) == 54_000


def test_a_red_flag_with_no_node_raises_the_banner_until_it_is_ended(user):
    user.start(hdsb.load("asia"))
    user.enter("BP 70/40")
    user.keys("Return")
    assert "Unstable: get help now. Low blood pressure" in user.banners
    banner = next(iter(user.window.banners.banners.values()))
    assert banner.buttons[0].text() == "Clear: Low blood pressure"
    banner.buttons[0].click()
    user.until(lambda: "Unstable" not in user.banners)
    assert "Unstable" not in user.banners
