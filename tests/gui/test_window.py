import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QTextBrowser

import hdsb
from hdsb.case import assessment
from hdsb.inquiry.policy_file import open_policy
from hdsb.network import About, Network
from hdsb_gui import graph_layout
from hdsb_gui.theme import Tone
from tests.clinic import disease, network_of, sign
from tests.gui.user import LEFT
from tests.random_networks import random_network

MARKUP = "<h1>A&B</h1>=1+1 $x^$"


def test_findings_are_entered_with_completion_and_undone_by_keyboard(user, alarm):
    user.start(alarm)
    user.type("venous pre")
    user.keys("Tab")
    assert user.window.findings.entry.text() == "Central venous pressure: "
    user.keys("Down", "Return")
    user.enter("bp 85/50")
    findings = user.window.findings.rows
    assert user.listed(findings) == [
        "● Blood pressure Low, 85 mmHg",
        "● Central venous pressure Low",
    ]
    assert "Unstable: get help now" in user.banners
    user.keys("Ctrl+Z")
    assert (len(findings.rows), user.banners) == (1, "")
    user.keys("Ctrl+Shift+Z")
    assert len(findings.rows) == 2


def test_a_bad_finding_names_the_cause_keeps_the_text_and_can_be_kept_as_outside(user, alarm):
    case, pane = user.start(alarm), user.window.findings
    user.enter("bp 900")
    assert ("not plausible" in pane.message.text(), pane.entry.text()) == (True, "bp 900")
    assert case.state.findings == {}
    user.keys("Ctrl+A")
    user.enter("purpuric rash")
    user.press("Keep as a finding outside the network")
    assert "Look outside this list" in user.banners
    user.press("Acknowledge")
    assert user.banners == ""


def test_impossible_findings_stay_on_record_with_no_number_until_one_is_set_aside(user):
    user.start(network_of(disease("D", 0.5), sign("A", "D", 0.9, 0), sign("B", "D", 0, 0.9)))
    user.enter("A yes")
    user.enter("B yes")
    assert "A: yes" in user.banners
    assert (len(user.window.findings.rows.rows), user.window.differential.rows.rows) == (2, [])
    assert not any("%" in line[1] for node in user.graph.nodes.values() for line in node.look.lines)
    user.press("Set aside B")
    assert user.listed(user.window.differential.rows) == ["D >99.9%"]


def test_the_next_pane_answers_in_one_click_and_previews_without_a_change(user, alarm):
    case = user.start(alarm)
    user.enter("cvp low")
    before, step = case.log, user.window.presenter.shown.step
    user.press("What if…")
    preview = user.dialog.findChild(QTextBrowser).toPlainText()
    assert preview.startswith(step.label)
    assert "If Normal" in preview
    user.keys("Escape")
    assert case.log is before
    user.press("Unknown")
    assert case.state.findings[step.node].text == "Unknown"
    step = user.window.presenter.shown.step
    user.press("Normal")
    assert case.state.evidence.findings == {"CVP": "Low", step.node: "Normal"}


def test_the_pace_is_chosen_in_the_next_pane_and_kept_with_each_case(user, alarm):
    case = user.start(alarm)
    user.enter("cvp low")
    pace = user.window.next.pace
    QTest.keyClick(pace, Qt.Key.Key_Up)
    user.settle()
    assert case.state.pace == "quick"
    assert user.window.presenter.shown.now.state.pace == "quick"
    user.start(alarm)
    assert pace.currentText() == "Standard"


def test_a_missing_policy_file_is_named_and_the_red_flag_stays(user, alarm, monkeypatch, tmp_path):
    monkeypatch.setattr(assessment, "bundled_policy", lambda: open_policy(tmp_path / "gone.onnx"))
    user.start(alarm)
    user.enter("bp 70/40")
    said = " ".join(label.text() for label in user.window.findChildren(QLabel) if label.isVisible())
    assert "gone.onnx" in said
    assert "Unstable: get help now" in said


def test_a_policy_file_is_chosen_for_one_case_and_named_by_its_steps(user, alarm, tmp_path):
    case = user.start(alarm)
    user.enter("cvp low")
    (tmp_path / "<b>wrong.onnx").write_text("no model")
    for path in (tmp_path / "<b>wrong.onnx", assessment.bundled_policy().path):
        assert not case.state.policy.digest
        user.menu("Case", "Use a policy file")
        user.pick_file(path)
    assert user.window.next.policy.isVisible()
    assert user.window.next.policy.text().startswith("Suggested by policy.onnx")
    user.menu("Case", "Use the bundled policy")
    assert not user.window.next.policy.isVisible()


def test_a_double_click_does_not_answer_the_next_question_too(user, alarm):
    case = user.start(alarm)
    user.enter("cvp low")
    answer = user.window.next.answers[2]
    user.click(answer)
    QTest.mouseDClick(answer, LEFT)
    QTest.mouseRelease(answer, LEFT)
    assert len(case.state.findings) == 2


def test_a_case_can_start_from_a_presenting_complaint(user):
    nodes = disease("Flu", 0.5), sign("Cough", "Flu", 0.9, 0.1)
    user.start(Network("small", nodes, About(complaints=("Cough",))))
    user.click_row(user.window.next.rows, "Cough")
    assert user.listed(user.window.differential.rows) == ["+ Flu 90%"]


def test_the_story_and_the_timeline_follow_the_selection_and_the_events(user, alarm):
    user.start(alarm)
    user.enter("cvp low")
    user.enter("pcwp high")
    user.click_row(user.window.differential.rows, "Left ventricular failure")
    user.keys("Ctrl+2")
    story = user.window.centre.story.page.toPlainText()
    assert story.startswith("Left ventricular failure")
    assert story.index("Wedge pressure: High") < story.index("Against") < story.index("venous")
    assert "rarely goes with" in story
    user.keys("Ctrl+3")
    timeline = user.window.centre.timeline
    user.until(
        lambda: timeline.picture.image and timeline.picture.image.size() == timeline.picture.size()
    )
    assert timeline.events.rows[0].title == "Wedge pressure: High"


def test_the_graph_is_searched_zoomed_and_walked_by_keyboard(user, alarm):
    user.start(alarm)
    user.keys("Ctrl+F")
    user.enter("kinked")
    assert user.graph.nodes["KinkedTube"].look.tone is Tone.RED
    assert user.graph.viewport().rect().contains(user.graph.place_of("KinkedTube"))
    user.keys("Down", "Return")
    user.choose("Zero")
    assert user.case.state.evidence.findings == {"VentLung": "Zero"}
    zoom = user.graph.transform().m11()
    user.keys("Ctrl+=")
    assert user.graph.transform().m11() == pytest.approx(zoom * 1.25)
    user.keys("Ctrl+0")
    assert all(user.graph.viewport().rect().contains(user.graph.place_of(n)) for n in alarm.nodes)


def test_a_large_network_opens_on_what_the_case_touches(user):
    signs = [sign(f"S{i}", "D", 0.9, 0.1, group=f"Group {i % 3}") for i in range(60)]
    user.start(network_of(disease("D", 0.1), *signs))
    user.enter("S59 yes")
    assert set(user.graph.nodes) == {"D", "S59", user.window.presenter.shown.step.node}
    box = user.graph.groups["Group 2"].sceneBoundingRect().center()
    user.click(user.graph.viewport(), user.graph.mapFromScene(box), LEFT)
    assert {f"S{i}" for i in range(2, 60, 3)} <= set(user.graph.nodes)


@pytest.mark.parametrize("seed", range(25))
def test_a_layout_is_repeatable_has_parents_above_children_and_no_overlap(seed):
    network = random_network(seed, most_nodes=30)
    places = graph_layout.lay_out(network, (), ()).nodes
    assert places == graph_layout.lay_out(network, (), ()).nodes
    for node in network.nodes.values():
        x, y = places[node.id]
        assert all(places[parent][1] < y for parent in node.parents)
        near = [
            name
            for name, (other_x, other_y) in places.items()
            if abs(other_x - x) < graph_layout.WIDTH
            and 0 <= other_y - y < graph_layout.height(node)
        ]
        assert near == [node.id]


def test_a_result_that_a_newer_event_has_overtaken_is_never_drawn(user, alarm):
    user.start(alarm)
    drawn, presenter, gate = [], user.window.presenter, threading.Event()
    presenter.changed.connect(lambda shown: shown.now and drawn.append(shown.now.findings["CVP"]))
    user.window.commands.observe(["CVP"], "Low")
    # Once this has run, the first assessment is done and waits to be delivered.
    presenter.worker.ask("test", gate.set, lambda _: None, print)
    assert gate.wait(10)
    user.window.commands.observe(["CVP"], "High")
    user.settle()
    assert set(drawn) == {"High"}


def test_one_patients_figures_are_never_shown_under_anothers_name(user, alarm):
    other, _ = user.start(alarm, "Other"), user.start(alarm)
    user.enter("cvp low")
    user.window.desk.show_case(other)
    assert user.window.header.identity.name.text() == "Other"
    assert user.window.differential.rows.rows == user.window.findings.rows.rows == []


def test_markup_in_names_labels_and_notes_stays_text(user):
    nodes = (
        disease("D", 0.3, 0.01, label=MARKUP),
        sign("S", "D", 0.9, 0.1),
        sign("T", "D", 0.9, 0.1, label=f"T{MARKUP}"),
    )
    user.start(network_of(*nodes, title=MARKUP, not_covered=(MARKUP,)), MARKUP)
    user.enter("S yes")
    user.keys("Ctrl+M")
    user.enter(MARKUP)
    labels = [label for label in user.window.findChildren(QLabel) if MARKUP in label.text()]
    assert len(labels) >= 5
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    assert "A&&B" in user.window.header.network.text()
    assert "<h1>" not in user.graph.nodes["D"].toolTip()
    user.keys("Ctrl+2")
    assert MARKUP in user.window.centre.story.page.toPlainText()
    user.keys("Ctrl+3")
    user.until(lambda: user.window.centre.timeline.picture.image)
    for button in ("What if…", "Sources"):
        user.press(button)
        assert MARKUP in user.dialog.findChild(QTextBrowser).toPlainText()
        user.keys("Escape")


@pytest.mark.parametrize("name", hdsb.network.bundled_names())
def test_the_window_fits_a_small_screen_in_either_colour_scheme(user, name):
    user.start(hdsb.load(name), "N" * 200, hdsb.Kind.SIMULATION)
    network = user.case.network
    for node in [node for node in network.nodes.values() if node.observable][:8]:
        user.window.commands.observe([node.id], next(s for s in node.states if s != node.normal))
    for scheme, dark in (("Dark", True), ("Light", False)):
        user.menu("View", "Colours", scheme)
        assert (QApplication.palette().window().color().lightness() < 128) == dark
        assert (
            user.window.differential.reasons.palette().windowText().color().lightness() > 128
        ) == dark
    assert user.window.size().toTuple() == (1366, 740)


def test_the_timeline_does_not_say_that_a_laboratory_started_a_patients_order(user):
    case = user.start(hdsb.load("alarm"))
    user.window.desk.act(case, lambda case: case.order("CO"))
    user.keys("Ctrl+3")
    events = user.window.centre.timeline.events
    user.until(lambda: events.rows[0].title.startswith("Started"))
    assert [row.aside.split()[0] for row in events.rows[:2]] == ["estimated", "AB"]
