from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

import hdsb
from hdsb.editing.meaning import set_meaning
from hdsb.editing.structure import add_node
from hdsb.network import Role, Stage
from hdsb_gui.graph_layout import bows, lay_out
from tests.clinic import disease, network_of, sign
from tests.editing.networks import rich_network
from tests.gui.modeller import Modeller


@pytest.fixture
def user_class():
    return Modeller


def flu():
    return network_of(disease("Flu", 0.2), sign("Cough", "Flu", 0.8, 0.2))


def rows(user, name):
    node = user.network.nodes[name]
    return node.table.reshape(-1, len(node.states))


def test_a_network_is_built_by_keyboard_and_gives_bayes_answer(user):
    user.menu("Network", "New network")
    user.keys("Ctrl+T")
    user.enter("10%")
    user.keys("Ctrl+M")
    user.enter("Swab")
    user.keys("Ctrl+P", "Return", "Ctrl+E")
    user.type("90")
    user.keys("Tab")
    user.enter("0,8")
    assert "is neither" in user.dialog.error.text()
    user.keys("Shift+Tab")
    user.enter("90%")
    assert user.cells(user.editor.nodes.pane.table) == [["yes", "0.9", "0.1"], ["no", "0.2", "0.8"]]
    assert user.editor.nodes.graph.nodes["Swab"].look.lines[0][:2] == ("yes", "27%")
    user.keys("Ctrl+3")
    assert user.listed(user.editor.sense.lines) == [
        "Diagnosis makes Swab more likely: 90% against 20%."
    ]
    user.keys("Ctrl+Shift+N", "Return")
    assert user.case.is_simulation
    posterior = hdsb.Engine(user.case.network).posteriors({"Swab": "yes"})["Diagnosis"]
    assert posterior[0] == pytest.approx(0.09 / (0.09 + 0.18))


def test_a_wrong_figure_stays_to_be_mended_and_undo_goes_back_to_saved(user):
    path = user.edit(flu())
    before = path.read_bytes()
    user.find("cough")
    user.keys("Ctrl+T")
    user.enter("70")
    assert "is neither" in user.message
    user.keys("Ctrl+S")
    assert "is neither" in user.message
    user.enter("%")
    assert rows(user, "Cough") == pytest.approx(np.array([[0.7, 0.3], [0.2, 0.8]]))
    assert user.editor.isWindowModified()
    user.find("flu")
    user.keys("Ctrl+Z")
    assert (user.editor.document.node.id, rows(user, "Cough")[0, 0]) == ("Cough", 0.8)
    assert not user.editor.isWindowModified()
    assert path.read_bytes() == before
    user.keys("Ctrl+Shift+Z", "Ctrl+T", "Down")
    user.type("0.05")
    user.keys("Ctrl+S")
    assert hdsb.load(path).nodes["Cough"].table[:, 0].tolist() == [0.7, 0.05]


def test_typing_ahead_of_a_slow_edit_loses_nothing_and_never_lands_in_the_wrong_cell(user):
    user.edit(flu())
    user.find("cough")
    user.keys("Ctrl+T")
    document, window = user.editor.document, user.editor.windowHandle()

    def held(work):
        go = Event()
        document.ask(lambda _: go.wait(10), lambda _: None)
        work()
        go.set()
        user.settle()

    def enter(text):
        user.type(text)
        QTest.keyClick(window, Qt.Key.Key_Return)
        QApplication.processEvents()

    held(lambda: (enter("0.6"), user.type("0.1")))
    user.enter("5")
    assert rows(user, "Cough")[:, 0].tolist() == [0.6, 0.15]
    held(lambda: (user.editor.commands.move_state("yes", 1), enter("0.99")))
    assert "have just changed" in user.message
    assert rows(user, "Cough")[:, 1].tolist() == [0.6, 0.15]
    held(lambda: (user.editor.commands.add_node(), user.editor.commands.details()))
    assert user.dialog.windowTitle() == "Names and details"
    user.keys("Escape")
    assert user.dialog is None


def test_a_table_is_pasted_by_its_names_and_copied(user):
    user.edit(flu())
    clipboard = QGuiApplication.clipboard()
    user.find("cough")
    clipboard.setText("Flu\tno\tyes\r\nno\t95\t5\r\nyes\t30\t70\r\n")
    user.keys("Ctrl+T", "Ctrl+V")
    assert rows(user, "Cough").tolist() == [[0.7, 0.3], [0.05, 0.95]]
    assert "as percentages" in user.message
    user.keys("Ctrl+C", "Down", "Ctrl+V")
    assert rows(user, "Cough")[1] == pytest.approx([0.7, 0.3])
    clipboard.setText("0.5\t0.2\n0.5\t0.1")
    user.press("Paste into the table")
    assert "sum to 0.7, not 1" in user.message
    user.keys("Ctrl+Z")
    user.press("Copy the table")
    assert clipboard.text() == "Flu\tyes\tno\nyes\t0.7\t0.3\nno\t0.05\t0.95\n"


def test_a_dragged_box_stays_where_it_is_put_until_that_is_undone(user):
    def apart():
        return (graph.nodes["Cough"].pos() - graph.nodes["Flu"].pos()).toPoint()

    path = user.edit(flu())
    graph, about = user.editor.nodes.graph, user.network.about
    graph.zoom(1 / graph.transform().m11())
    before = apart()
    user.drag("Cough", -before)
    assert "cover another box" in user.message
    assert (apart(), user.editor.document.unsaved) == (before, False)
    user.drag("Cough", QPoint(40, 60))
    assert apart() == before + QPoint(40, 60)
    assert user.network.about == about
    user.keys("Ctrl+S", "Ctrl+M")
    user.enter("Fever")
    assert apart() == before + QPoint(40, 60)
    assert graph.place_of("Fever").y() > graph.place_of("Cough").y()
    assert hdsb.load(path).nodes["Cough"].position == (40, before.y() + 60)
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert apart() == before
    user.keys("Ctrl+F", "Down")
    assert user.editor.nodes.nodes.hasFocus()


def test_strengths_make_a_noisy_or(user):
    user.edit(network_of(disease("Cold", 0.3), *flu().nodes.values()))
    user.find("cough")
    user.keys("Ctrl+P", "Return", "Ctrl+R")
    for text in ("0.1", "50%", "2"):
        user.enter(text)
    user.press("Apply")
    assert "caused by Cold: yes" in user.dialog.error.text()
    user.type("0.2")
    user.press("Apply")
    assert rows(user, "Cough")[:, 0] == pytest.approx([1 - 0.9 * 0.5 * 0.8, 0.55, 0.28, 0.1])
    user.keys("Ctrl+T")
    user.enter("0.9")
    assert "takes the place of the noisy-OR" in user.message


def test_states_arcs_and_nodes_are_added_and_removed(user):
    user.edit(flu())
    pane = user.editor.nodes.pane
    user.find("cough")
    user.press("Add a state")
    user.enter("YES")
    assert "already called" in user.dialog.error.text()
    user.keys("Ctrl+A")
    user.enter("barking")
    user.click_row(pane.states, "barking")
    user.press("Move the state up")
    assert user.cells(pane.table)[0] == ["yes", "0.8", "0", "0.2"]
    user.click_row(pane.states, "yes")
    user.keys("Delete", "Down", "Return")
    assert user.network.nodes["Cough"].states == ("barking", "no")
    user.press("Remove the arc of this parent")
    assert user.cells(pane.table) == [["barking", "0.32"], ["no", "0.68"]]
    user.keys("Ctrl+U")
    user.type("/h")
    user.keys("Tab")
    for text in ("5", "0"):
        user.enter(text)
    user.keys("Right", "Up")
    for text in ("99", "5"):
        user.enter(text)
    user.press("Apply")
    assert user.network.nodes["Cough"].read(7) == ("barking", 7)
    user.press("Remove the node")
    assert list(user.editor.nodes.graph.nodes) == list(user.network.nodes) == ["Flu"]
    user.press("Remove the node")
    assert "at least one node" in user.message


def test_names_change_and_a_lost_red_flag_is_pointed_out(user):
    user.edit(network_of(disease("Bleed", 0.1), sign("Shock", "Bleed", 0.5, 0.01)))
    user.press("Edit the state")
    user.keys("Tab", "Tab")
    user.type("K92")
    user.keys("Tab")
    user.enter("2%")
    bleed = user.network.diagnosis("Bleed")
    assert (bleed.icd10, bleed.excluded_below) == ("K92", 0.02)
    user.find("shock")
    user.keys("Ctrl+D", "Tab")
    user.enter("Collapse")
    assert user.editor.nodes.pane.heading.text() == "Collapse"
    assert "Shock no longer raises the red flag" in user.message
    user.keys("Ctrl+I")
    user.type("Bleeding")
    user.keys("Tab")
    user.type("Adults")
    user.press("Apply")
    assert (user.network.title, user.network.about.scope) == ("Bleeding", "Adults")


def test_an_import_opens_on_one_table_of_roles_and_costs(user, tmp_path):
    hdsb.save(rich_network(), tmp_path / "bare.bif")
    user.keys("Ctrl+Shift+O")
    user.pick_file(tmp_path / "bare.bif")
    table = user.editor.meanings.table
    assert table.hasFocus()
    assert user.cells(table)[0][:4] == [
        "Age",
        "▾ diagnosis",
        "▾ (none is normal)",
        "▾ (never asked)",
    ]
    user.keys("Return")
    user.pick("risk factor")
    user.keys("Right", "Return")
    user.pick("young")
    age = user.network.nodes["Age"]
    assert (age.role, age.normal, age.stage) == (Role.RISK_FACTOR, "young", Stage.HISTORY)
    user.keys("Right", "Right", "Ctrl+End", "Left", "Left", "Left", "Shift+Up")
    user.enter("0")
    assert "A cost is from" in user.message
    user.keys("Ctrl+End", "Left", "Left", "Left", "Shift+Up")
    user.enter("12.5")
    assert [node.cost for node in user.network.nodes.values()][-3:] == [1, 12.5, 12.5]
    user.press("These are right")
    assert user.editor.sense.lines.hasFocus()
    user.keys("Ctrl+S")
    user.pick_file(tmp_path / "bare.bif.net")
    assert "must end in .hdsb" in user.message
    user.keys("Ctrl+S")
    user.pick_file(tmp_path / "mine")
    assert hdsb.load(tmp_path / "mine.hdsb").nodes["Age"].role is Role.RISK_FACTOR


def test_the_checks_lead_to_the_figure_and_follow_each_edit(user):
    user.edit(flu())
    tab = user.editor.tornado
    user.keys("Ctrl+4")
    user.enter("cough")
    assert [row.figure for row in tab.bars.rows] == [
        "33.3% to 66.7%",
        "64.3% to 37.5%",
        "45.5% to 52.6%",
    ]
    user.until(lambda: tab.plot.image)
    user.click_row(tab.bars, "if Flu: no")
    user.keys("Return")
    user.enter("0.9")
    assert rows(user, "Cough")[:, 0].tolist() == [0.8, 0.9]
    user.keys("Ctrl+4")
    assert tab.found.probability == pytest.approx(0.16 / (0.16 + 0.72))
    user.keys("Ctrl+3")
    assert user.listed(user.editor.sense.lines) == [
        "? Flu makes Cough less likely: 80% against 90%."
    ]
    user.keys("Down", "Return")
    user.press("Remove the node")
    user.keys("Ctrl+4")
    assert "nothing called" in tab.problem.text()
    assert (tab.plot.image, tab.bars.rows) == (None, [])


def test_a_large_network_shows_the_selected_nodes_neighbours(user):
    signs = [sign(f"S{i}", "Flu", 0.5, 0.1) for i in range(60)]
    user.edit(network_of(disease("Flu", 0.2), *signs))
    graph = user.editor.nodes.graph
    user.find("S59")
    assert set(graph.nodes) == {"Flu", "S59"}
    user.keys("Ctrl+G", "Down", "Return")
    assert len(graph.nodes) == 61
    assert graph.nodes["S0"].look.lines[0][:2] == ("yes", "18%")


def test_on_a_small_screen_the_message_at_the_foot_stays_in_sight(user):
    user.edit(flu())
    screen = user.editor.screen().availableGeometry()
    assert screen.width() < 1366
    assert user.editor.isMaximized()


def test_labels_and_roles_are_typed_down_the_table(user):
    user.edit(flu())
    user.keys("Ctrl+2", "Home", "Shift+Down", "Shift+Up")
    user.enter("Influenza")
    user.enter("Influenza")
    assert "already called" in user.message
    user.keys("Right")
    user.enter("risk factor")
    labels = [(node.label, node.role) for node in user.network.nodes.values()]
    assert labels == [("Influenza", Role.DIAGNOSIS), ("Cough", Role.RISK_FACTOR)]


def test_a_state_is_reached_by_one_key_and_its_name_is_typed_over(user):
    user.edit(flu())
    user.keys("Ctrl+2", "Down", "Ctrl+L", "Return")
    user.enter("barking")
    assert user.network.nodes["Cough"].states == ("barking", "no")


def test_an_arc_goes_round_a_box_that_would_hide_it():
    network = add_node(flu(), "Sputum", parents=("Flu", "Cough"))
    assert list(bows(lay_out(network, (), ()))) == [("Flu", "Sputum")]


def test_every_control_has_a_name_is_reached_by_tab_and_shows_text_as_text(user):
    odd = r"<b>$\x$ & co</b>"
    user.edit(set_meaning(rich_network(), "Pain", label=odd))
    user.find("pain")

    def check():
        top, reached = user.front, set()
        for _ in range(45):
            QTest.keyClick(top.windowHandle(), Qt.Key.Key_Tab)
            reached.add(QApplication.focusWidget())
        for widget in filter(QWidget.isVisible, top.findChildren(QWidget)):
            if isinstance(widget, QLabel):
                assert widget.textFormat() is Qt.TextFormat.PlainText
            tabs = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            if tabs and widget.isEnabled() and not widget.focusProxy():
                text = widget.text() if isinstance(widget, QAbstractButton) else ""
                assert widget.accessibleName() or any(map(str.isalpha, text)), widget
                assert widget in reached, widget.accessibleName()

    for keys in ("Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+4"):
        user.keys(keys)
        check()
    user.keys("Ctrl+4")
    user.enter(f"{odd}: severe")
    user.until(lambda: user.editor.tornado.plot.image)
    assert any(odd in line for line in user.listed(user.editor.tornado.bars))
    for keys in ("Ctrl+M", "Ctrl+P", "Ctrl+D", "Ctrl+U", "Ctrl+E", "Ctrl+R", "Ctrl+I"):
        user.keys(keys)
        check()
        user.keys("Escape")
        assert user.dialog is None
