"""Stored cases whose network is not yet in memory."""

import threading
from contextlib import closing

import pytest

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


def test_the_last_patient_takes_no_entry_while_the_next_is_being_opened(user, alarm, unpacking):
    first = user.start(alarm)
    user.window.desk.open(stored("Next"))
    user.type("cvp low\r")
    assert (user.case, first.state.findings) == (first, {})
    unpacking.set()
    user.settle()
    assert user.case.state.name == "Next"
    user.enter("smoker yes")
    assert len(user.case.state.findings) == 1


def test_a_case_that_arrives_late_does_not_replace_one_chosen_since(user, alarm, unpacking):
    first = user.start(alarm)
    user.window.desk.open(stored("Next"))
    user.window.desk.open(first.id)
    unpacking.set()
    user.settle()
    user.enter("cvp low")
    assert user.case is first
    assert list(first.state.findings) == ["CVP"]


def test_a_damaged_network_is_named_and_the_case_on_screen_works_on(user, alarm):
    first, damaged = user.start(alarm), stored("Next")
    user.window.desk.station.store._db.execute(
        "UPDATE networks SET content = '{' WHERE digest = (SELECT network FROM cases WHERE id = ?)",
        (damaged,),
    )
    user.window.desk.open(damaged)
    user.settle()
    assert "The case could not be opened" in user.banners
    user.enter("cvp low")
    assert list(first.state.findings) == ["CVP"]


def test_pending_orders_are_picked_up_without_holding_the_window(user, unpacking):
    waiting = {stored(name, "CXR") for name in ("One", "Two")}
    desk = user.window.desk
    user.until(lambda: "load" in desk.background.channels)
    unpacking.set()
    user.settle()
    assert set(desk.station.patients.cases) == waiting
