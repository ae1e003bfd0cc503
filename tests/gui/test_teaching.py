"""An educator and a learner, through the window."""

import csv
import re

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QApplication,
)

import hdsb
from hdsb.case.events import Support
from hdsb.teaching.handout import open_attempt, open_handout, prepare, save_attempt, save_handout
from hdsb.teaching.learners import simulate
from hdsb.teaching.scenario import Change, Mark, Verdict, load_scenario
from tests.gui.educator import alt, commit, fill, on_screen, pick, pick_file, start, take, wait
from tests.gui.user import User
from tests.teaching.school import flu


@pytest.fixture(autouse=True)
def close_dialogs(user):
    """An editor with unsaved changes would ask again and again as the window closes."""
    yield
    while user.dialog:
        user.dialog.done(0)


def test_an_educator_writes_a_scenario_and_a_learner_plays_it_and_hands_it_in(user, tmp_path):
    user.menu("Teach", "Write a scenario")
    pick(user.dialog.networks, "alarm")
    wait(user)
    pick(user.dialog.diagnoses, "Hypovolaemia")
    user.press("Start writing")
    wait(user)
    editor = user.dialog
    fill(user, editor.title, "<b>In theatre</b> $x$")
    fill(user, editor.budget, "lots")
    user.until(lambda: "not a number" in editor.status.text())
    fill(user, editor.budget, "80")
    user.keys("Alt+F")
    editor.presenting.values.clear()
    editor.presenting.entry.setFocus()
    user.enter("CVP low")
    editor.findings.entry.setFocus()
    user.enter("Hypovolemia true")
    user.until(lambda: "is a diagnosis" in editor.status.text())
    user.click_row(editor.findings.rows, "Hypovolaemia")
    user.keys("Delete")
    editor.findings.entry.setFocus()
    user.enter("stroke volume 30")
    user.keys("Alt+O")
    user.click(editor.changes.add)
    fill(user, user.dialog.at, "3")
    fill(user, user.dialog.announce, "The pressure drops.")
    fill(user, user.dialog.findings.entry, "BP 70/40")
    user.keys("Return")
    user.press("Keep")
    user.keys("Alt+M")
    user.click(editor.marks.add)
    fill(user, user.dialog.after, "3")
    fill(user, user.dialog.by, "6")
    user.keys("Return")
    user.until(lambda: "can be played" in editor.status.text())
    user.keys("Alt+P")
    wait(user)
    assert "From minute 3:" in editor.preview.toPlainText()
    user.keys("Escape")
    assert "not saved" in on_screen(user.dialog)
    user.keys("Return")
    alt(user, "S")
    pick_file(user, tmp_path / "mine")
    saved = load_scenario(tmp_path / "mine.hdsbscenario")
    assert (saved.budget, saved.findings) == (80, {"StrokeVolume": "30 mL"})
    assert saved.marks == (Mark(step="Call for help", mark=Verdict.REQUIRED, after=3, by=6),)
    dropped = {"BP": "70 mmHg"}
    assert saved.changes == (
        Change(at=3, findings=dropped, announce="The pressure drops.", reported=True),
    )
    alt(user, "H")
    user.keys("Return")
    wait(user)
    pick_file(user, tmp_path / "mine")
    user.keys("Return", "Escape")
    assert user.dialog is None

    user.keys("Ctrl+T")
    alt(user, "O")
    pick_file(user, tmp_path / "mine.hdsbhandout")
    assert not user.dialog.support.isEnabled()
    user.enter("Learner 1")
    wait(user)
    view = user.window.teaching.view
    user.keys("F3")
    user.enter("hypov")
    user.enter("70")
    assert user.listed(view.differential.rows) == ["Hypovolaemia 70%"]
    take(user, "stroke")
    user.keys("F8")
    assert view.news.text() == "Minute 3. The pressure drops. Blood pressure: Low, 70 mmHg"
    user.keys("F4", "F8")
    assert view.status.text().startswith("Cost 3 of 80  ·  Minute 5")
    debrief = commit(user)
    text = debrief.summary.toPlainText()
    assert "Debrief: <b>In theatre</b> $x$" in text
    assert "Call for help from minute 3, by minute 6: in time, at minute 3" in text
    user.keys("Alt+R", "Down")
    assert "Ordered Stroke volume" in debrief.detail.toPlainText()
    assert "Hypovolaemia\n70%\n74%" in debrief.sides.toPlainText()
    user.until(lambda: debrief.plot.image)
    alt(user, "P")
    pick_file(user, tmp_path / "debrief")
    assert b"/Subtype /Image" in (tmp_path / "debrief.pdf").read_bytes()
    alt(user, "H")
    pick_file(user, tmp_path / "attempt")
    assert open_attempt(tmp_path / "attempt.hdsbattempt").entries == user.case.log.entries


@pytest.mark.parametrize("support", [Support.OFF, Support.HINTS])
def test_without_full_support_nothing_on_screen_gives_anything_away(user, support):
    other = user.start(hdsb.load("alarm"))
    user.window.desk.act(other, lambda case: case.observe("CVP", "Low"))
    user.settle()
    start(user, "young-and-breathless", support)
    take(user, "vital signs", "chest x-ray")
    user.keys("F8")
    assert user.case.state.evidence.flags
    user.click_row(user.window.findings.rows, "Chest pain")
    user.keys("Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+5", "Ctrl+R", "Ctrl+F", "Ctrl+L")
    assert user.window.presenter.shown.now is None
    assert user.window.centre.currentWidget() is user.window.teaching.view
    assert not user.window.findings.entry.isVisible()
    # The list of steps is the same for every patient, and names what an X-ray can show.
    text = on_screen(user.window).replace("Pneumothorax on X-ray", "")
    assert (
        re.findall(r"(?i)pneumothorax|unstable|not excluded|outside this|\bRI\b|[<>]\d", text) == []
    )
    assert set(re.findall(r"[\d.]+%", text)) == {"85%", "20%"}
    user.window.findings.rows.setFocus()
    user.keys("Return")
    menu = QApplication.activePopupWidget()
    assert [each.text() for each in menu.actions()] == ["Chest pain", "Ask"]
    menu.close()
    enabled = " ".join(a.text() for a in user.window.findChildren(QAction) if a.isEnabled())
    assert re.findall("Reveal|FHIR|Recommend|Undo|Story|this case", enabled.replace("&", "")) == []
    user.window.desk.open(other.id)
    user.settle()
    assert "74%" in on_screen(user.window)
    assert user.window.findings.entry.isVisible()


def test_a_hint_is_bought_at_its_price(user):
    view = start(user, "low-venous-pressure", Support.HINTS)
    assert "(cost 4.5)" in view.hints[1].text()
    user.click(view.hints[1])
    wait(user)
    assert "Hypovolaemia 74%" in view.news.text()
    assert view.status.text().startswith("Cost 4.5 of 120")
    assert user.window.orders.total.text() == "cost so far 4.5"


def test_a_long_story_is_in_sight_without_scrolling(user):
    story = "\n".join(f"Line {number} of the story." for number in range(9))
    user.window.desk.start(prepare(flu(story=story)).begin("Learner 1"))
    user.settle()
    assert user.window.teaching.view.story.verticalScrollBar().maximum() == 0


def test_handing_out_says_when_the_findings_lead_away_from_the_answer(user, tmp_path):
    user.window.teaching.commands.open_editor(lambda: flu(diagnosis="Clot"))
    wait(user)
    alt(user, "H")
    user.keys("Return")
    wait(user)
    pick_file(user, tmp_path / "mine")
    assert "HDSB ends with Flu" in on_screen(user.dialog)


def test_a_finished_attempt_can_be_handed_in_after_a_restart(user, tmp_path):
    start(user, "low-venous-pressure", Support.OFF)
    user.keys("F3")
    user.enter("hypov")
    user.enter("70")
    commit(user).reject()
    again = User(user.clock)
    try:
        again.keys("Ctrl+O")
        again.type("venous")
        again.keys("Return")
        again.menu("Teach", "Hand in")
        pick_file(again, tmp_path / "mine")
        assert open_attempt(tmp_path / "mine.hdsbattempt").entries == user.case.log.entries
    finally:
        again.quit()


def test_a_drawn_scenario_that_was_handed_out_is_not_lost_unasked(user, tmp_path):
    user.window.teaching.commands.open_editor(flu)
    wait(user)
    alt(user, "H")
    user.keys("Return")
    wait(user)
    pick_file(user, tmp_path / "mine")
    user.keys("Return", "Escape")
    assert "not saved" in on_screen(user.dialog)


def test_full_support_is_the_clinicians_window_but_answers_come_from_the_patient(user):
    start(user, "low-venous-pressure", Support.FULL)
    assert "74%" in on_screen(user.window)
    step, next_view = user.window.presenter.shown.step, user.window.next
    assert not any(
        each.isVisible() for each in (*next_view.answers, next_view.value, next_view.unknown)
    )
    user.click(next_view.order)
    user.keys("F8")
    assert step.node in user.case.state.findings
    user.click_row(user.window.differential.rows, "Hypovolaemia")
    user.keys("Return")
    user.choose("Commit to it")
    user.keys("Return")
    wait(user)
    assert "Right, and well supported" in user.dialog.summary.toPlainText()


def test_an_attempt_is_there_after_a_restart_and_stops_at_its_time_limit(user):
    start(user, "falling-saturation", Support.OFF)
    take(user, "airway")
    again = User(user.clock)
    try:
        view = again.window.teaching.view
        assert ("Press" in again.case.state.findings, view.isVisible()) == (True, True)
        assert not again.window.advice.isVisible()
        again.keys(*["Shift+F8"] * 7)
        assert (view.news.text(), view.steps.isEnabled()) == ("Minute 30. Time is up", False)
    finally:
        again.quit()


def test_a_scenario_starts_from_a_diagnosed_case(user):
    case = user.start(hdsb.load("alarm"), "Secret")
    user.window.desk.act(case, lambda case: case.observe("CVP", "Low"))
    user.menu("Teach", "Write one from this case")
    wait(user)
    assert "Diagnose the case first" in user.banners
    user.window.desk.act(case, lambda case: case.diagnose("Hypovolemia"))
    user.menu("Teach", "Write one from this case")
    wait(user)
    assert user.dialog.scenario().diagnosis == "Hypovolaemia"
    assert "Secret" not in on_screen(user.dialog)


def test_variants_are_written_to_a_folder(user, tmp_path):
    (tmp_path / "out").mkdir()
    user.menu("Teach", "Generate variants")
    pick(user.dialog.networks, "asia")
    wait(user)
    user.press("Choose a folder…")
    pick_file(user, tmp_path / "out")
    assert [load_scenario(path).network for path in (tmp_path / "out").iterdir()] == ["asia"] * 5
    assert "Wrote 5 scenarios to" in user.banners


def test_an_experiment_is_handed_out_and_its_class_gathered(user, tmp_path):
    user.menu("Teach", "Edit or hand out")
    user.click_row(user.dialog.scenarios, "A low venous pressure")
    user.press("Open")
    wait(user)
    alt(user, "H")
    pick(user.dialog.support, "Experiment")
    user.dialog.learners.setPlainText("\n".join(f"Secret {n}" for n in range(6)))
    user.press("Save the handout…")
    wait(user)
    pick_file(user, tmp_path / "a")
    user.keys("Return", "Escape")
    handout, folder = open_handout(tmp_path / "a.hdsbhandout"), tmp_path / "class"
    folder.mkdir()
    for name, arm in handout.arms.items():
        learner = "policy" if arm is Support.FULL else "stop-at-once"
        save_attempt(simulate(handout.begin(name), learner).log, folder / f"{name}.hdsbattempt")
    save_handout(handout, folder / "Secret 7.hdsbattempt")
    user.menu("Teach", "Gather a class")
    pick_file(user, folder)
    room = user.dialog
    assert "Attempts: 6. Learners: 6." in on_screen(room)
    for index, title in enumerate(room.tables):
        room.tabs.setCurrentIndex(index)
        user.until(lambda title=title: title not in room.plots or room.plots[title].image)
        assert room.tables[title].table.rows
        assert "Secret" not in on_screen(room)
    assert room.tables["Experiment"].table.rows[0][1:4] == ("Misdiagnosed (%)", 3, 3)
    user.keys("Alt+A", "Down", "Return")
    wait(user)
    assert re.search(r"Learner \d · support", on_screen(user.dialog))
    assert "Secret" not in on_screen(user.dialog)
    user.keys("Escape", "Alt+N", "Alt+K")
    user.until(lambda: not room.hide_names.isChecked())
    assert "Secret 7.hdsbattempt" in on_screen(room)
    alt(user, "C")
    pick_file(user, tmp_path / "all")
    with (tmp_path / "all.csv").open(encoding="utf-8-sig") as file:
        assert [row["Learner"] for row in csv.DictReader(file)] == list(handout.arms)
