"""What a clinician meets in a shift, on a small screen and with no mouse."""

from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QApplication, QLineEdit, QTextBrowser, QWidget

import hdsb
from hdsb.case import events as ev
from hdsb.exchange import fhir_export, report
from hdsb.exchange.report import Line, Section
from hdsb_gui import printing
from hdsb_gui.theme import Tone
from hdsb_gui.widgets import fit_screen
from tests.clinic import disease, network_of, sign


def menu_items():
    return {a.text().replace("&", ""): a for a in QApplication.activePopupWidget().actions()}


def test_a_window_leaves_room_for_its_frame_on_a_screen_that_is_too_small(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    room = window.screen().availableSize()
    assert fit_screen(window, 300, 200)
    assert not fit_screen(window, room.width(), room.height())
    assert window.height() <= room.height() - 30


def test_enter_opens_the_menu_of_the_leading_diagnosis_as_soon_as_it_has_the_focus(user, alarm):
    case = user.start(alarm)
    user.enter("cvp low")
    user.keys("Ctrl+4", "Return")
    user.choose("Diagnose")
    assert list(case.state.confirmed) == [("Hypovolemia", "True")]


def test_the_only_finding_can_be_selected_and_retracted_by_keyboard(user, alarm):
    case = user.start(alarm)
    user.enter("cvp low")
    user.keys("Tab", "Delete")
    assert list(case.state.findings) == ["CVP"]
    user.keys("Down", "Delete")
    assert case.state.findings == {}


def test_an_order_is_marked_as_failed_and_placed_again_with_no_menu_key(user, alarm):
    case = user.start(alarm)
    user.window.commands.order("CO", hdsb.Priority.ROUTINE)
    user.settle()
    user.keys("Ctrl+6", "Shift+F10")
    user.choose("Mark as failed")
    user.keys("Ctrl+6", "Return")
    user.choose("Record as ordered again")
    assert [order.pending for order in case.state.orders.values()] == [False, True]


def test_what_was_entered_last_is_on_top_even_if_it_is_a_revision_or_a_note(user, alarm):
    user.start(alarm)
    rows = user.window.findings.rows
    for text in ("bp 120", "cvp low", "bp 80"):
        user.enter(text)
    assert [row.title for row in rows.rows] == ["Blood pressure", "Central venous pressure"]
    user.keys("Ctrl+Z")
    assert rows.rows[0].title == "Central venous pressure"
    user.window.commands.record(ev.Noted("Purpura", finding=True))
    user.settle()
    assert rows.rows[0].detail == "Purpura"


def test_a_findings_menu_ticks_the_value_that_counts(user, alarm):
    user.start(alarm)
    user.enter("sats 84")
    user.enter("sats 96 on oxygen")
    user.keys("Tab", "Return")
    ticked = [text.split()[0] for text, item in menu_items().items() if item.isChecked()]
    QApplication.activePopupWidget().close()
    assert ticked == ["Low"]


def test_a_closed_risk_does_not_pass_for_an_excluded_one(user, alarm):
    user.start(alarm)
    user.enter("cvp low")
    risk = user.window.presenter.shown.now.open_risks[0]
    user.window.commands.record(ev.RiskClosed(*risk.key, "Circuit checked"))
    user.settle()
    rows = user.window.differential.rows
    user.enter("hr high")
    (row,) = (row for row in rows.rows if row.key == risk.key)
    assert row.title == f"{risk.label} (closed)"
    assert "Circuit checked" in row.spoken


def test_the_reasons_count_every_finding_that_the_story_lists(user):
    # Likelihood ratios of 9, 1.25 and 1.2.
    signs = sign("A", "D", 0.9, 0.1), sign("B", "D", 0.5, 0.4), sign("C", "D", 0.6, 0.5)
    user.start(network_of(disease("D", 0.5), *signs))
    for name in "ABC":
        user.enter(f"{name} yes")
    assert user.window.differential.reasons.text() == "For D: A – yes and 2 more"


def test_all_that_a_network_does_not_cover_is_in_sight_before_a_case_starts(user):
    user.window.cases.new_case(hdsb.Kind.PATIENT, "acute-care")
    user.settle()
    scope = user.dialog.scope
    assert scope.text().endswith("anything else outside this network.")
    assert scope.height() >= scope.heightForWidth(scope.width())


def test_a_preview_of_a_few_results_does_not_scroll_sideways(user):
    user.start(hdsb.load("chest-pain"))
    user.enter("chest pain")
    user.window.commands.what_if("Known COPD", "Known asthma", "Known heart failure")
    user.settle()
    assert user.dialog.findChild(QTextBrowser).horizontalScrollBar().maximum() == 0


def test_the_example_does_not_open_with_a_change_in_the_patient(user):
    user.press("Try the example case")
    user.keys("Ctrl+3")
    events = user.window.centre.timeline.events
    assert "The simulation began" in [row.title for row in events.rows]
    user.window.commands.record(ev.Developed("Disconnect", "True"))
    user.settle()
    changes = [row for row in events.rows if "condition changed" in row.title]
    assert changes == [events.rows[0]]


def test_the_plot_follows_a_change_of_colours(user, alarm):
    user.start(alarm)
    user.enter("cvp low")
    user.keys("Ctrl+3")
    plot = user.window.centre.timeline.picture
    for scheme in ("Dark", "Light"):
        user.menu("View", "Colours", scheme)
        user.until(lambda: plot.image and plot.image.pixelColor(0, 0) == Tone.PLAIN.fill)
    assert plot.image.pixelColor(0, 0) == Qt.GlobalColor.white


def test_a_file_is_offered_a_name_that_does_not_say_whose_it_is(user, alarm):
    case = user.start(alarm)
    user.keys("Ctrl+P")
    name = user.dialog.findChild(QLineEdit, "fileNameEdit").text()
    assert name == f"case-{case.now.astimezone():%Y-%m-%d-%H%M%S}.pdf"


def test_no_page_of_a_report_ends_with_a_heading(qapp, monkeypatch):
    stranded = []

    def look(document: QTextDocument):
        layout, height = document.documentLayout(), document.pageSize().height()
        last = document.lastBlock()
        pages = {
            (layout.blockBoundingRect(block).top() + block.layout().lineAt(0).y()) // height
            for block in (last.previous(), last)
        }
        stranded.append(len(pages) > 1)

    def mend(document, keep=printing._keep_headings_with_their_lines):
        look(document)
        keep(document)
        look(document)

    monkeypatch.setattr(printing, "_keep_headings_with_their_lines", mend)
    for count in range(50, 75):
        printing.as_pdf([Section("Findings", (Line("A"),) * count), Section("End", (Line("B"),))])
    assert (any(stranded[::2]), any(stranded[1::2])) == (True, False)


def test_a_report_of_many_pages_is_printed_whole_on_a_workers_thread(qapp, qtlog):
    sections = [Section(f"Part {i}", (Line("word " * 20),) * 7) for i in range(60)]
    with ThreadPoolExecutor() as pool:
        pdf = pool.submit(printing.as_pdf, sections).result()
    assert pdf.count(b"/Type /Page\n") >= 8
    assert not qtlog.records


def test_a_networks_caveat_stands_by_its_figures_wherever_they_go(user, alarm, tmp_path):
    case = user.start(hdsb.load("acute-care"))
    user.enter("fever yes")
    caveat = user.window.differential.caveat
    assert caveat.isVisible()
    assert caveat.text().startswith("Synthetic data")
    assert caveat.text() in report.as_text(report.handover(case.log, case.now))
    fhir_export.export_bundle(case.log, case.now, tmp_path / "case.json")
    assert caveat.text() in (tmp_path / "case.json").read_text("utf-8")
    user.start(alarm)
    assert not caveat.isVisible()
