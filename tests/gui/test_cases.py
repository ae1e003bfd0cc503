import json
import shutil
import subprocess
import threading
from contextlib import closing

import pytest
from PySide6.QtWidgets import QApplication

import hdsb
from hdsb.case.store import Store
from hdsb.folders import store_path


def test_half_typed_text_stays_with_its_own_case(user, alarm):
    first, entry = user.start(alarm, "First"), user.window.findings.entry
    user.type("bp 8")
    user.start(alarm, "Second")
    assert entry.text() == ""
    user.click(user.window.header.cases)
    user.choose("First")
    assert (user.case, entry.text()) == (first, "bp 8")


def test_initials_are_asked_again_after_an_idle_spell_and_nothing_is_lost(user, alarm):
    case = user.start(alarm)
    user.clock.tick(11)
    user.enter("cvp low")
    user.keys("Escape")
    assert (case.state.findings, user.window.findings.entry.text()) == ({}, "cvp low")
    user.keys("Return")
    user.enter("CD")
    assert (case.log.entries[-1].by, list(case.state.findings)) == ("CD", ["CVP"])


def test_a_case_is_closed_found_reopened_and_deleted(user, alarm):
    user.start(alarm, "Someone Else")
    case = user.start(alarm)
    user.enter("cvp low")
    user.keys("Ctrl+W")
    user.press("Close anyway")
    assert user.window.welcome.isVisible()
    user.keys("Ctrl+O")
    user.enter("test pat")
    assert (user.case.id, user.window.findings.entry.isEnabled()) == (case.id, False)
    user.press("Reopen")
    assert user.window.findings.entry.isEnabled()
    user.menu("Case", "Delete")
    user.keys("Return")
    assert user.window.desk.station.store.holds(case.id)
    user.keys("Escape")
    user.menu("Case", "Delete")
    user.press("Delete")
    assert [listed.name for listed in user.window.desk.station.store.search()] == ["Someone Else"]


def test_a_case_is_exported_and_imported(user, alarm, tmp_path):
    case = user.start(alarm)
    user.enter("cvp low")
    user.menu("Case", "Export the case")
    user.pick_file(tmp_path / "out")
    user.menu("Case", "Delete")
    user.press("Delete")
    user.menu("Case", "Import a case")
    user.pick_file(tmp_path / "out.hdsbcase")
    assert user.case.log.entries == case.log.entries


def test_fhir_results_are_previewed_and_stop_at_a_different_patient(user, alarm, tmp_path):
    user.start(alarm)
    user.enter("cvp 1")
    user.menu("Case", "Export as FHIR")
    user.pick_file(tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text("utf-8"))["resourceType"] == "Bundle"
    user.start(alarm, "Someone Else")
    user.keys("Ctrl+I")
    user.pick_file(tmp_path / "out.json")
    assert (user.dialog, "Test Patient" in user.banners) == (None, True)
    same = user.start(alarm)
    user.keys("Ctrl+I")
    user.pick_file(tmp_path / "out.json")
    assert (
        "Central venous pressure" in user.listed(user.dialog.lines)[0],
        same.state.findings,
    ) == (True, {})
    user.press("Import")
    assert same.state.evidence.findings == {"CVP": "Low"}


def test_the_handover_is_copied_as_text_and_saved_as_a_pdf(user, alarm, tmp_path):
    user.start(alarm, "<b>Test</b> Patient")
    user.enter("cvp low")
    user.keys("Ctrl+Shift+C")
    assert "Hypovolaemia 74%" in QApplication.clipboard().text()
    user.keys("Ctrl+P")
    user.pick_file(tmp_path / "handover.pdf")
    if not shutil.which("pdftotext"):
        pytest.skip("reading the PDF back needs pdftotext")
    text = subprocess.check_output(["pdftotext", tmp_path / "handover.pdf", "-"], text=True)
    assert "Hypovolaemia 74%" in text
    assert text.count("<b>Test</b> Patient") >= 2


def test_an_entry_that_cannot_be_saved_says_so_and_stays_in_the_line(user, alarm):
    case = user.start(alarm)
    user.window.desk.station.store._db.execute("PRAGMA query_only = ON")
    user.enter("cvp low")
    assert "The entry was not saved" in user.window.findings.message.text()
    assert (user.window.findings.entry.text(), case.state.findings) == ("cvp low", {})


def test_what_another_running_copy_writes_appears_and_raises_its_alert(user, alarm):
    first, _ = user.start(alarm, "First"), user.start(alarm, "Second")
    with closing(Store(store_path())) as store:
        theirs = store.open(first.id)
        theirs.observe("CVP", "Low")
        theirs.diagnose("Hypovolemia")
        theirs.observe("CVP", "High")
        user.until(lambda: "Another patient, First" in user.banners)
        user.keys("Ctrl+O")
        assert "Hypovolaemia has fallen" in user.dialog.cases.rows[0].detail
        user.keys("Escape")
        store.delete(user.case.id)
        user.until(lambda: user.case is None)
    assert "deleted in another window" in user.banners


def test_a_stale_vital_sign_asks_to_be_repeated_with_no_one_touching_the_window(user, alarm):
    user.start(alarm)
    user.enter("bp 150")
    user.clock.tick(31)
    user.until(lambda: "repeat due" in user.listed(user.window.findings.rows)[0])


def test_a_service_taken_out_of_service_holds_its_orders(user, alarm):
    user.start(alarm)
    user.menu("Ward", "Imaging is out")
    user.click_node("LVEDVolume")
    user.choose("Record as ordered", "Stat")
    assert "service out queued · stat" in user.listed(user.window.orders.rows)[0]
    user.menu("Ward", "Imaging is out")
    assert "in progress" in user.listed(user.window.orders.rows)[0]


def test_a_broken_network_file_is_named_and_the_case_on_screen_stays(user, alarm, tmp_path):
    case = user.start(alarm)
    (tmp_path / "broken.bif").write_text("variable A {")
    user.keys("Ctrl+Shift+N")
    user.press("Open a network file…")
    user.pick_file(tmp_path / "broken.bif")
    user.press("Start")
    assert "broken.bif: line 1" in user.dialog.error.text()
    assert user.case is case
    user.dialog.networks.use("alarm")
    user.press("Start")
    assert user.case.log.header.kind is hdsb.Kind.SIMULATION
    assert user.case.state.findings


def test_a_panel_is_entered_at_once_with_the_rest_normal(user, alarm):
    case = user.start(alarm)
    user.click_node("PAP")
    user.choose("Record as ordered", "Urgent")
    user.press("Enter result…")
    user.type("3")
    user.press("The rest are normal")
    user.press("Record")
    assert case.state.evidence.findings == {"PCWP": "Low", "PAP": "Normal"}
    assert not case.state.pending


def test_a_typed_number_is_not_completed_into_a_state_that_starts_like_it(user):
    case = user.start(hdsb.load("chest-pain"))
    user.window.commands.enter_values(["age"])
    user.settle()
    user.enter("4")
    assert case.state.findings["age"].latest.value == 4
    assert "not meant for this patient" in user.banners
    assert user.window.header.identity.age_and_sex.text() == "4 years"


def test_neither_a_menu_nor_a_message_carries_over_to_another_patient(user, alarm):
    other = user.start(alarm, "Other")
    user.start(alarm, "First").order("CO")
    user.keys("Ctrl+W")
    user.click_node("CVP")
    assert QApplication.activePopupWidget()
    user.window.desk.show_case(other)
    assert QApplication.activePopupWidget() is None
    assert user.banners.startswith("First · record 100234: Orders are still pending")


def test_an_unstable_patient_is_marked_in_the_list_and_is_not_closed_unasked(user, alarm):
    unstable = user.start(alarm, "First")
    user.enter("bp 70/40")
    user.start(alarm, "Second")
    assert user.window.header.cases.text() == "Cases (⚠ 1)"
    user.keys("Ctrl+O")
    assert user.listed(user.dialog.cases)[0].startswith("⚠ First · record 100234 Unstable")
    user.keys("Escape")
    user.window.desk.show_case(unstable)
    user.window.cases.close()
    assert not unstable.state.closed


def test_a_finding_typed_ahead_cannot_pass_for_initials(user, alarm):
    case = user.start(alarm)
    user.clock.tick(11)
    user.enter("cvp low")
    user.enter("sats 84")
    assert ("four letters" in user.dialog.error.text(), case.state.findings) == (True, {})


def test_a_second_open_case_for_one_record_number_is_queried_once(user, alarm):
    first = user.start(alarm)
    user.keys("Ctrl+N", "Tab")
    user.enter("100234")
    assert "has an open case" in user.dialog.error.text()
    user.press("Start")
    assert (user.case is first, user.case.network.name) == (False, "chest-pain")


def test_quitting_waits_for_a_file_that_is_being_saved(user, tmp_path):
    gate, path = threading.Event(), tmp_path / "report.txt"
    user.window.desk.save(path, lambda: gate.wait(10) and path.write_text("whole"))
    assert not user.window.close()
    gate.set()
    user.until(lambda: not user.window.isVisible())
    assert path.read_text() == "whole"


def test_a_preview_closes_when_a_new_finding_overtakes_it(user, alarm):
    user.start(alarm)
    user.enter("cvp low")
    user.press("What if…")
    assert user.dialog
    user.window.commands.observe(["BP"], "Low")
    assert user.dialog is None
