"""The details of starting, writing and ending a scenario."""

import pytest

import hdsb
from hdsb.case.events import Support
from hdsb.teaching.handout import prepare, save_handout
from hdsb.teaching.tables import Table
from hdsb_gui.opening import open_file
from hdsb_gui.teaching.table_view import TableView
from tests.gui.educator import alt, fill, pick, pick_file, start, wait
from tests.teaching.school import clinic, flu


@pytest.fixture
def editor(user):
    user.window.teaching.commands.open_editor(flu)
    wait(user)
    yield user.dialog
    while user.dialog:
        user.dialog.done(0)


@pytest.mark.parametrize("support", [Support.FULL, Support.OFF])
def test_a_learner_in_an_experiment_starts_with_the_support_that_they_drew(user, tmp_path, support):
    handout = prepare(flu()).randomised(["Learner 1", "Learner 2"])
    save_handout(handout, tmp_path / "trial.hdsbhandout")
    user.keys("Ctrl+T")
    alt(user, "O")
    pick_file(user, tmp_path / "trial.hdsbhandout")
    user.enter(next(name for name, arm in handout.arms.items() if arm is support))
    wait(user)
    begun = user.case.state.play.start
    assert (begun.support, begun.randomised) == (support, True)


def test_a_handout_that_is_double_clicked_offers_the_names_on_its_list(user, tmp_path):
    save_handout(prepare(flu()).randomised(["Ann", "Bob"]), tmp_path / "trial.hdsbhandout")
    open_file(user.window, tmp_path / "trial.hdsbhandout")
    wait(user)
    user.enter("Cy")
    wait(user)
    assert "not on this handout's list" in user.dialog.error.text()
    assert [user.dialog.name.itemText(i) for i in range(2)] == ["Ann", "Bob"]


def test_a_scenario_is_written_on_a_network_from_a_file_and_has_no_author_yet(user, tmp_path):
    hdsb.save(clinic(), tmp_path / "clinic.hdsb")
    user.menu("Teach", "Write a scenario")
    alt(user, "O")
    pick_file(user, tmp_path / "clinic.hdsb")
    pick(user.dialog.diagnoses, "Flu")
    user.press("Start writing")
    wait(user)
    scenario = user.dialog.scenario()
    assert (scenario.diagnosis, scenario.author) == ("Flu", "")
    assert scenario.embedded_network


def test_the_editor_stops_saying_saved_at_the_next_edit(user, editor, tmp_path):
    alt(user, "S")
    pick_file(user, tmp_path / "mine")
    assert editor.error.text().startswith("Saved")
    fill(user, editor.title, "Another title")
    assert not editor.error.isVisible()


def test_a_change_in_which_nothing_changes_is_not_kept(user, editor):
    user.keys("Alt+O")
    user.click(editor.changes.add)
    user.keys("Return")
    assert "Give a new finding" in user.dialog.error.text()
    fill(user, user.dialog.announce, "Her son arrives.")
    user.keys("Return")
    assert user.listed(editor.changes.rows) == ["Minute 10: An announcement Her son arrives."]


@pytest.mark.parametrize(("support", "cost"), [(Support.HINTS, 9), (Support.OFF, 0)])
def test_keys_buy_hints_only_where_they_are_for_sale(user, support, cost):
    start(user, "low-venous-pressure", support)
    for key in ("F6", "F7"):
        user.keys(key)
        wait(user)
    assert user.case.state.cost == cost


def test_the_confidence_follows_the_diagnosis_until_it_is_typed(user):
    start(user, "low-venous-pressure", Support.OFF)
    user.keys("F3")
    for text in ("hypov", "70", "anaph", "10"):
        user.enter(text)
    user.keys("Ctrl+Return")
    dialog, offered = user.dialog, []
    for label in ("Hypov", "Anaph", "Pulmonary"):
        pick(dialog.diagnosis, label)
        offered.append(dialog.confidence.value())
    assert offered == [70, 10, 50]
    dialog.confidence.setValue(85)
    pick(dialog.diagnosis, "Hypov")
    assert dialog.confidence.value() == 85


def test_enter_adds_the_first_diagnosis_on_the_list(user):
    view = start(user, "low-venous-pressure", Support.OFF)
    user.press("List…")
    user.keys("Return")
    assert user.listed(view.differential.rows) == ["Anaphylaxis 20%"]


def test_a_column_is_wide_enough_for_a_figure_far_down_a_long_table(qtbot):
    view = TableView("Costs")
    qtbot.addWidget(view)
    view.fill(Table("Costs", ("C",), [*[(1,)] * 500, (123456789.5,)]))
    assert view.columnWidth(0) >= view.sizeHintForIndex(view.model().index(500, 0)).width()
