"""Stored cases whose network is not yet in memory."""

import threading
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import hdsb
from hdsb.case import store as stores
from hdsb.folders import store_path


@pytest.fixture
def unpacking(monkeypatch):
    """Holds up whoever unpacks a network, until it is set."""
    go, usual = threading.Event(), stores.unpack_network

    def unpack(content):
        assert threading.current_thread() is not threading.main_thread()
        go.wait(20)
        return usual(content)

    monkeypatch.setattr(stores, "unpack_network", unpack)
    yield go
    go.set()


def stored(name, ordered=None):
    with closing(stores.Store(store_path())) as store:
        case = store.add(hdsb.Case(hdsb.load("asia")))
        case.identify(name, "")
        if ordered:
            case.order(ordered)
    return case.id


def test_what_is_typed_while_a_case_opens_reaches_it_whole(user, alarm, unpacking):
    first = user.start(alarm)
    user.enter("cvp low")
    user.window.desk.open(stored("Next"))
    assert user.case is None
    for keys in ("Ctrl+Z", "Ctrl+W"):
        QTest.keySequence(user.window.windowHandle(), keys)
    user.type("SOB yes\rsmoker n")
    unpacking.set()
    user.settle()
    user.enter("o")
    assert (list(first.state.findings), first.state.closed) == (["CVP"], False)
    assert user.case.state.name == "Next"
    assert [finding.state for finding in user.case.state.findings.values()] == ["yes", "no"]


def test_a_case_that_arrives_late_does_not_replace_one_chosen_since(user, alarm, unpacking):
    first = user.start(alarm)
    user.window.desk.open(stored("Next"))
    user.type("bp low\r")
    user.window.desk.open(first.id)
    unpacking.set()
    user.settle()
    user.enter("cvp low")
    assert user.case is first
    assert list(first.state.findings) == ["CVP"]


def test_escape_stops_a_case_from_opening(user, unpacking):
    user.window.desk.open(stored("Next"))
    QTest.keyClick(user.window.windowHandle(), Qt.Key.Key_Escape)
    unpacking.set()
    user.settle()
    assert user.case is None
    assert user.window.welcome.isVisible()


def test_a_damaged_network_is_named_and_no_other_patient_takes_its_place(user, alarm):
    _, damaged = user.start(alarm), stored("Next")
    user.window.desk.station.store._db.execute(
        "UPDATE networks SET content = '{' WHERE digest = (SELECT network FROM cases WHERE id = ?)",
        (damaged,),
    )
    user.window.desk.open(damaged)
    user.settle()
    assert "The case could not be opened" in user.banners
    assert user.window.welcome.isVisible()


def test_pending_orders_are_picked_up_without_holding_the_window(user, unpacking):
    waiting = {stored(name, "CXR") for name in ("One", "Two")}
    desk = user.window.desk
    user.until(lambda: "load" in desk.background.channels)
    unpacking.set()
    user.settle()
    assert set(desk.station.patients.cases) == waiting
