"""Files that the system hands to the window, and the window's part of the self-test."""

import shutil
from importlib import resources

import pytest

import hdsb
from hdsb.case.packing import export_case
from hdsb.teaching.attempt import commit
from hdsb.teaching.handout import open_handout, save_attempt, save_handout
from hdsb.ward.patient import example_case
from hdsb_gui.opening import open_file
from hdsb_gui.trial import work_the_example

SCENARIO = "low-venous-pressure"


def double_click(user, path):
    open_file(user.window, path)
    workers = user.window.teaching.commands.worker, user.window.modelling.commands.worker
    user.until(lambda: all(worker.idle for worker in workers))
    user.settle()


def test_a_case_is_imported_and_shown(user, alarm, tmp_path):
    case = example_case(alarm)
    export_case(case.log, tmp_path / "bed 4.HDSBCASE")
    double_click(user, tmp_path / "bed 4.HDSBCASE")
    assert user.case.id == case.id
    assert user.window.desk.station.store.holds(case.id)


def test_a_network_opens_in_the_editor(user, tmp_path):
    hdsb.save(hdsb.load("asia"), tmp_path / "asia.hdsb")
    double_click(user, tmp_path / "asia.hdsb")
    (editor,) = user.window.modelling.commands.editors
    assert editor.document.path == tmp_path / "asia.hdsb"


def test_a_scenario_opens_in_its_editor(user, tmp_path):
    name = f"{SCENARIO}.hdsbscenario"
    shutil.copy(resources.files("hdsb_resources") / "scenarios" / name, tmp_path)
    double_click(user, tmp_path / name)
    assert type(user.dialog).__name__.endswith("Editor")


def test_a_handout_asks_for_a_name_and_its_attempt_is_debriefed(user, tmp_path):
    save_handout(open_handout(SCENARIO), tmp_path / "class.hdsbhandout")
    double_click(user, tmp_path / "class.hdsbhandout")
    user.keys("Return")
    assert user.dialog.error.text() == "Type your name. It goes with your attempt."
    user.enter("Learner 7")
    user.until(lambda: user.dialog is None)
    assert user.case.state.play.start.learner == "Learner 7"
    commit(user.case, ("Hypovolemia", "True"), 80)
    save_attempt(user.case.log, tmp_path / "mine.hdsbattempt")
    double_click(user, tmp_path / "mine.hdsbattempt")
    assert type(user.dialog).__name__ == "DebriefDialog"


@pytest.mark.parametrize("ending", ["hdsbcase", "hdsbscenario", "hdsbhandout", "hdsbattempt"])
def test_a_missing_file_is_named(user, tmp_path, ending):
    double_click(user, tmp_path / f"gone.{ending}")
    assert f"gone.{ending}" in user.banners


def test_the_trial_works_the_example_case(user):
    found = work_the_example(user.window)
    assert (found["leading"], found["answered"], found["pdf"]) == ("Hypovolemia", True, True)
