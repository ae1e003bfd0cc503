import json
import multiprocessing
import os
import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import hdsb
from hdsb.case import events as ev
from hdsb.case.packing import export_case, import_case
from hdsb.case.store import Store
from hdsb.errors import StoreError
from hdsb.ward.patient import new_simulation
from hdsb.ward.site import Site
from hdsb.ward.ward import Ward
from tests.case.writer import write_notes
from tests.clinic import case_with, ward_network

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork, signals and file modes")


@pytest.fixture
def store(home):
    with closing(Store(home / "cases.sqlite")) as opened:
        yield opened


@pytest.fixture
def other(store):
    """A second running copy."""
    with closing(Store(store.path)) as opened:
        yield opened


@pytest.fixture
def processes():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["hdsb.case.store"])
    return context


def busy_case(case):
    case.user = "AB"
    case.identify("Test Patient", "100234")
    case.observe("SaO2", "84 %")
    case.observe("SaO2", 96, treatment="oxygen")
    case.observe("CVP", "Low")
    case.enter_result(case.order("PCWP", hdsb.Priority.STAT).id, {"PCWP": 3})
    case.diagnose("Hypovolemia")
    case.close_risk("Disconnect", reason="Circuit checked")
    case.retract("CVP")
    case.undo()
    return case


def test_a_case_comes_back_whole_with_who_and_when(store, other, alarm):
    case = busy_case(store.add(hdsb.Case(alarm)))
    again = other.open(case.id)
    assert (again.log.header, again.log.entries) == (case.log.header, case.log.entries)
    assert {entry.by for entry in again.log.entries} == {"AB"}
    assert again.assess().differential == case.assess().differential
    assert again.assess().revision == case.assess().revision
    again.redo()
    assert "CVP" not in again.assess().findings


def test_a_case_keeps_the_exact_network_that_it_was_assessed_with(store, other, tmp_path):
    path = tmp_path / "ward.hdsb"
    hdsb.save(ward_network(), path)
    first = store.add(case_with(hdsb.load(path), Cough="yes"))
    path.write_text(path.read_text("utf-8").replace("0.3, 0.7", "0.6, 0.4"), "utf-8")
    second = store.add(case_with(hdsb.load(path), Cough="yes"))
    chances = [other.open(case.id).assess().differential[0].probability for case in (first, second)]
    assert chances == pytest.approx([0.24 / 0.38, 0.48 / 0.56])


def test_the_list_is_searched_by_words_and_wildcards_are_plain_text(store, alarm):
    busy = busy_case(store.add(hdsb.Case(alarm)))
    store.add(hdsb.Case(alarm)).identify("Ünal 100%'; DROP TABLE cases; --", "7")
    (listed,) = store.search("HYPOVOL patient 1002")
    assert (listed.id, listed.pending, listed.who) == (busy.id, 1, "Test Patient · record 100234")
    assert [len(store.search(text)) for text in ("", "%", "_", "ünal", "'; drop")] == [
        2,
        1,
        0,
        1,
        1,
    ]


def test_cases_are_watched_while_an_order_or_an_unchecked_judgement_stands(store, alarm):
    case = store.add(case_with(alarm, CVP="Low"))
    assert store.needing_watch() == []
    case.diagnose("Hypovolemia")
    assert store.needing_watch() == [case.id]
    store.set_alert(case.log, "")
    assert store.needing_watch() == []
    case.order("CO")
    store.set_alert(case.log, "")
    assert store.needing_watch() == [case.id]


def test_a_deleted_case_leaves_no_bytes_and_takes_no_more_entries(store, other, alarm):
    case = busy_case(store.add(hdsb.Case(alarm)))
    held = other.open(case.id)
    store.delete(case.id)
    assert not any(b"Test Patient" in file.read_bytes() for file in store.path.parent.iterdir())
    with pytest.raises(hdsb.HdsbError, match="deleted"):
        held.note("Lost?")


@posix
def test_case_files_are_readable_by_their_owner_alone(store, alarm):
    export_case(store.add(hdsb.Case(alarm)).log, store.path.with_name("a.hdsbcase"))
    assert {file.stat().st_mode & 0o777 for file in store.path.parent.iterdir()} == {0o600}


@pytest.mark.parametrize(
    ("change", "message"),
    [("PRAGMA user_version = 99", "newer HDSB"), ("PRAGMA application_id = 5", "not an HDSB")],
)
def test_a_newer_or_foreign_store_is_refused_untouched(home, change, message):
    path = home / "cases.sqlite"
    Store(path).close()
    with closing(sqlite3.connect(path)) as db:
        db.execute(change)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=message):
        Store(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("fault", "cure", "message"),
    [
        ("max_page_count = 1", "max_page_count = 100000", "disk is full"),
        ("query_only = ON", "query_only = OFF", "readonly"),
    ],
)
def test_a_full_or_read_only_disk_says_that_the_entry_was_not_saved(
    store, other, alarm, fault, cure, message
):
    case = store.add(case_with(alarm, CVP="Low"))
    store._db.execute(f"PRAGMA {fault}")
    with pytest.raises(StoreError, match=f"The entry was not saved: .*{message}"):
        case.note("x" * 10_000)
    assert len(case.log.entries) == 1
    store._db.execute(f"PRAGMA {cure}")
    case.note("Saved")
    assert other.open(case.id).state.texts(findings=False) == ["Saved"]


def test_two_copies_add_to_one_case_and_neither_undoes_what_it_has_not_seen(store, other, alarm):
    mine = store.add(case_with(alarm, CVP="Low"))
    theirs = other.open(mine.id)
    theirs.observe("BP", "Low")
    with pytest.raises(hdsb.HdsbError, match="changed meanwhile"):
        mine.undo()
    mine.observe("CO", "Low")
    assert mine.assess().findings == {"CVP": "Low", "BP": "Low", "CO": "Low"}


def test_a_judgement_does_not_cover_findings_that_its_author_has_not_seen(store, other, alarm):
    mine = store.add(case_with(alarm, CVP="Low"))
    other.open(mine.id).observe("CVP", "High")
    with pytest.raises(hdsb.HdsbError, match="New findings have just come in"):
        mine.diagnose("Hypovolemia")
    assert mine.assess().findings == {"CVP": "High"}
    mine.diagnose("LVFailure")


@posix
def test_two_processes_writing_at_once_lose_nothing(store, processes):
    case = store.add(hdsb.Case(ward_network()))
    writers = [
        processes.Process(target=write_notes, args=(store.path, case.id, n, 60)) for n in "AB"
    ]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    notes = store.open(case.id).state.texts(findings=False)
    assert sorted(notes) == sorted(f"{name} {i}" for name in "AB" for i in range(60))


@posix
def test_killing_the_process_at_100_random_moments_loses_no_acknowledged_event(home, processes):
    path, rng, network, total = home / "cases.sqlite", random.Random(0), ward_network(), 0
    for _ in range(100):
        with closing(Store(path)) as store:
            case_id = store.add(hdsb.Case(network)).id
        reader, pipe = processes.Pipe(duplex=False)
        writer = processes.Process(target=write_notes, args=(path, case_id, "N", 10_000, pipe))
        writer.start()
        pipe.close()
        reader.poll(30)
        time.sleep(rng.uniform(0, 0.01))
        writer.kill()
        writer.join()
        with open(reader.fileno(), closefd=False) as lines:
            acknowledged = lines.read().splitlines()
        with closing(Store(path)) as store:
            kept = store.open(case_id).state.texts(findings=False)
            assert store._db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert acknowledged
        assert kept[: len(acknowledged)] == acknowledged
        total += len(acknowledged)
    assert total > 100


def test_an_exported_case_imports_whole_and_only_once(store, alarm, tmp_path):
    case, path = busy_case(hdsb.Case(alarm)), tmp_path / "a.hdsbcase"
    export_case(case.log, path)
    again = store.add(import_case(path))
    assert (again.log.header, again.log.entries) == (case.log.header, case.log.entries)
    with pytest.raises(hdsb.HdsbError, match="already in the list"):
        store.add(import_case(path))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda case: case["header"].update(kind="patient"), "simulated value cannot enter"),
        (lambda case: case.update(version=2), "format version 2"),
        (lambda case: case.update(format="other"), "not an HDSB case"),
        (lambda case: case["entries"].pop(1), "Event 2 of the case is missing"),
        (lambda case: case["entries"][1]["event"]["readings"][0].update(state="x"), "exact names"),
        (lambda case: case.pop("network"), "damaged"),
    ],
)
def test_a_damaged_case_file_is_refused_with_its_cause(alarm, tmp_path, damage, message):
    case, path = new_simulation(alarm, 1), tmp_path / "a.hdsbcase"
    order = case.order("CO")
    Ward(Site(), [case]).run_until(case.now + order.turnaround)
    assert isinstance(case.log.entries[-1].event, ev.SimulatedResult)
    export_case(case.log, path)
    content = json.loads(path.read_text("utf-8"))
    damage(content)
    path.write_text(json.dumps(content))
    with pytest.raises(hdsb.HdsbError, match=f"a.hdsbcase.*{message}"):
        import_case(path)


def test_cases_on_one_network_share_it_and_any_thread_may_unpack_it(store, other):
    network = ward_network()
    first, second = (store.add(hdsb.Case(network)) for _ in range(2))
    assert store.preparation(first.id) is None
    assert store.open(first.id).network is network
    with ThreadPoolExecutor() as pool:
        unpacked = pool.submit(other.preparation(first.id)).result()
    assert list(unpacked.nodes) == list(network.nodes)
    assert other.preparation(second.id) is None
    assert other.open(second.id).network is unpacked is not network
