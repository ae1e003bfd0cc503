import random
from datetime import timedelta

import pytest

import hdsb
from hdsb import Kind, Priority
from hdsb.case import events as ev
from hdsb.network import Service
from hdsb.ward.clock import SimulationClock
from hdsb.ward.patient import example_case, hidden_diagnoses, new_simulation, patient_at
from hdsb.ward.service import work
from hdsb.ward.site import Site, load_site
from hdsb.ward.ward import Ward
from tests.clinic import Clock, case_with, disease, ids, network_of, sign, ward_network

MINUTE = timedelta(minutes=1)
TESTS = "CO", "TPR", "PCWP", "StrokeVolume", "ArtCO2", "LVEDVolume", "CVP"


def site_with(tmp_path, text):
    (tmp_path / "site.toml").write_text(text, "utf-8")
    return load_site(tmp_path / "site.toml")


def patients(count, network=None):
    clock, network = Clock(), network or ward_network()
    cases = [hdsb.Case(network, clock=clock) for _ in range(count)]
    for case in cases:
        case.observe("Cough", "yes")
    return clock, cases, Ward(Site(), cases)


def test_an_order_is_queued_starts_and_results_at_its_turnaround(alarm):
    case = example_case(alarm)
    ward, start = Ward(Site(), [case]), case.now
    order = case.order("PCWP")
    seen = [order.status]
    for minutes in (0, 14, 15):
        ward.run_until(start + minutes * MINUTE)
        seen.append(case.state.orders[order.id].status)
    assert seen == ["queued", "in progress", "in progress", "resulted"]
    assert {"PCWP", "PAP"} <= case.assess().findings.keys()
    assert case.state.cost == 15


def test_a_service_takes_its_queue_by_priority_within_its_capacity():
    clock, cases, ward = patients(4)
    orders = [cases[0].order("Scan")]
    ward.run_until(clock())
    for case, priority in zip(cases[1:], reversed(Priority), strict=True):
        orders.append(case.order("Scan", priority))
    ward.run_until(clock())
    due = [(ward.due[c.id, o.id] - clock()) / MINUTE for c, o in zip(cases, orders, strict=True)]
    assert due == [30, 120, 90, 60]
    cases[0].cancel(orders[0].id)
    ward.run_until(clock())
    assert [case.state.pending[0].status for case in cases[1:]] == [
        "queued",
        "queued",
        "in progress",
    ]


def test_in_a_patient_case_an_order_goes_overdue_and_never_gets_a_value():
    clock, (case,), ward = patients(1)
    order = case.order("Scan")
    clock.tick(600)
    ward.run_until(clock())
    assert case.state.orders[order.id].status_text == "overdue"
    assert case.assess().findings == {"Cough": "yes"}
    for event in (
        ev.SimulatedResult(order.id, (case.reading("Scan", "no"),)),
        ev.Developed("Flu", "yes"),
    ):
        with pytest.raises(hdsb.HdsbError, match="simulated value cannot enter a patient case"):
            case.record(event)
    with pytest.raises(hdsb.HdsbError, match="no simulated patient"):
        patient_at(case.log, case.now)
    with pytest.raises(hdsb.HdsbError, match="ward of its own"):
        ward.admit(new_simulation(case.network, 1))


def test_one_case_dated_by_a_wrong_clock_does_not_move_the_others():
    clock, (case,), ward = patients(1)
    ward.admit(hdsb.Case(case.network, clock=lambda: clock() + 480 * MINUTE))
    order = case.order("Scan")
    ward.run_until(clock())
    assert case.state.orders[order.id].started_at == case.now == clock()


def test_a_report_cannot_land_in_another_case_or_on_an_order_cancelled_meanwhile():
    first, second = (new_simulation(ward_network(), 1) for _ in range(2))
    order, _ = first.order("Scan"), second.order("Scan")
    ward = Ward(Site(), [first])
    round = ward.begin(first.now + 60 * MINUTE)
    done = [work(service, Site().service(service), round) for service in Service]
    reports = [(report.at, "", report.event) for finished in done for report in finished.reports]
    assert not second.record_reports(first.log, reports)
    first.cancel(order.id)
    assert not ward.finish(round, done)
    assert "Scan" not in {*first.state.findings, *second.state.findings}


@pytest.mark.parametrize("seed", range(8))
def test_the_same_seed_gives_the_same_run_at_any_speed(alarm, tmp_path, seed):
    site = site_with(tmp_path, "services.bedside = { capacity = 1, failure_rate = 0.3 }")

    def run(stride, most):
        case, rng = new_simulation(alarm, seed), random.Random(seed)
        ward, start = Ward(site, [case]), case.now
        case.advance_to(start)
        for i, test in enumerate((*TESTS, None)):
            until = start + (7 * i if test else 200) * MINUTE
            while case.now < until:
                round = ward.begin(min(until, case.now + stride * MINUTE))
                ward.finish(round, [work(s, site.service(s), round) for s in Service], most)
            if test:
                case.order(test, rng.choice(list(Priority)))
        assert not case.state.pending
        return [(e.at - start, type(e.event)) for e in case.log.entries], case.assess().findings

    assert run(0.37, None) == run(1000, None) == run(11, 1)


def test_results_come_from_one_patient_so_they_agree_with_each_other_and_with_what_was_typed():
    network = network_of(disease("D", 0.5), *(sign(name, "D", 1, 0) for name in "ABC"))
    outcomes = set()
    for seed in range(12):
        case = hdsb.Case(network, kind=Kind.SIMULATION, seed=seed)
        if seed % 2:
            case.observe("A", "no")
        for test in "BC":
            case.order(test)
        Ward(Site(), [case]).run_until(case.now + MINUTE)
        (state,) = set(case.assess().findings.values())
        outcomes.add(state)
        assert hidden_diagnoses(case.log, case.now) == (["D"] if state == "yes" else [])
    assert outcomes == {"yes", "no"}


def test_a_simulation_presents_with_a_complaint_and_a_hidden_diagnosis(alarm):
    for seed in range(10):
        case = new_simulation(alarm, seed)
        assert case.assess().has_complaint
        assert hidden_diagnoses(case.log, case.now)


def test_a_patient_who_develops_a_diagnosis_keeps_the_others_and_changes_downstream(alarm):
    case = example_case(alarm)
    before, earlier = patient_at(case.log, case.now), case.now
    case.advance_to(case.now + MINUTE)
    case.record(ev.Developed("Disconnect", "True"))
    after = patient_at(case.log, case.now)
    assert {"Hypovolaemia", "Ventilator disconnected"} <= set(hidden_diagnoses(case.log, case.now))
    assert (after["CVP"], after["VentTube"]) == ("Low", "Zero")
    assert patient_at(case.log, earlier) == before


def test_a_failed_sample_gives_no_value_and_the_test_is_suggested_again(tmp_path):
    site = site_with(tmp_path, "services.imaging = { capacity = 1, failure_rate = 1 }")
    case = new_simulation(ward_network(can_miss=False), 1)
    order = case.order("Scan")
    Ward(site, [case]).run_until(case.now + 30 * MINUTE)
    assert case.state.orders[order.id].status == "failed"
    assert "Scan" in ids(case.assess().next_steps)


def test_a_service_that_is_out_holds_its_queue_until_it_is_back():
    clock, (case,), ward = patients(1)
    ward.out = frozenset([Service.IMAGING])
    ward.run_until(clock())
    assert "Scan" not in ids(case.assess().next_steps)
    order = case.order("Scan")
    clock.tick(100)
    ward.run_until(clock())
    held = case.state.orders[order.id]
    assert (held.status, held.overdue, ward.due) == ("queued", True, {})
    ward.out = frozenset()
    ward.run_until(clock())
    assert case.state.orders[order.id].due_at == clock() + 30 * MINUTE


@pytest.mark.parametrize(("can_miss", "advice"), [(True, "Blood"), (False, "Scan")])
def test_a_busy_scanner_changes_the_advice_but_never_against_an_open_risk(can_miss, advice):
    clock, (case, *others), ward = patients(4, ward_network(can_miss))
    case.observe("Fever", "yes")
    assert case.assess().next_steps[0].node == case.assess().recommend("Clot").node == "Scan"
    for other in others:
        other.order("Scan")
    ward.run_until(clock())
    now = case.assess()
    assert now.next_steps[0].node == now.recommend("Clot").node == advice
    assert [step.wait for step in now.next_steps if step.node == "Scan"] == (
        [] if can_miss else [90]
    )


def test_a_pending_test_is_not_recommended_again_nor_one_that_it_makes_redundant(alarm):
    bedside = (node.id for node in alarm.nodes.values() if node.stage in ("history", "examination"))
    case = case_with(alarm, CO="Low", **dict.fromkeys(bedside))
    case.diagnose("Intubation", "Esophageal")
    case.close_risk("Disconnect", reason="checked")
    assert "CVP" in ids(case.assess().next_steps)
    order = case.order("LVEDVolume")
    assert {"CVP", "LVEDVolume", "PCWP"}.isdisjoint(ids(case.assess().next_steps))
    assert case.assess().recommend("LVEDVolume") is None
    with pytest.raises(hdsb.HdsbError, match="already ordered"):
        case.order("LVEDVolume")
    case.cancel(order.id)
    assert "CVP" in ids(case.assess().next_steps)
    assert case.state.cost == 0


def test_with_many_tests_pending_the_advice_is_repeatable_and_leaves_them_out(alarm):
    case = case_with(alarm, BP="Low")
    for test in TESTS:
        case.order(test)
    steps = case.assess().next_steps
    assert steps == case.assess().next_steps
    assert steps
    assert set(TESTS).isdisjoint(ids(steps))


def test_a_panel_stays_pending_until_all_its_results_are_in(alarm):
    case = case_with(alarm, CVP="Low")
    order = case.order("PAP")
    case.enter_result(order.id, {"PCWP": 3})
    assert case.state.orders[order.id].awaited == ("PAP",)
    with pytest.raises(hdsb.HdsbError, match="does not await Cardiac output"):
        case.enter_result(order.id, {"CO": 3})
    case.enter_result(order.id, {"PAP": "normal"})
    assert case.state.orders[order.id].status == "resulted"


def test_a_site_sets_costs_turnarounds_tests_and_red_flags_without_editing_the_network(
    alarm, tmp_path
):
    site = site_with(
        tmp_path,
        """
        drop_red_flags = ["hypoxia"]
        [tests.alarm]
        "stroke volume" = { available = false }
        PAP = { cost = 1, turnaround = 3 }
        [[red_flags]]
        label = "Low blood pressure"
        loinc = ["8480-6"]
        below = 100
        """,
    )
    case = case_with(alarm, CVP="Low", BP=95, SaO2=80)
    case.use_terms(site.terms(alarm))
    now = case.assess()
    assert [flag.label for flag in now.red_flags] == ["Low blood pressure"]
    assert now.recommend("Hypovolemia").node == "PCWP"
    order = case.order("PCWP")
    assert (order.cost, order.turnaround, alarm.nodes["PCWP"].cost) == (1, 3 * MINUTE, 15)
    with pytest.raises(hdsb.HdsbError, match="not a test that can be ordered here"):
        case.order("StrokeVolume")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tests.alarm.CVPP.cost = 1", "Did you mean “CVP”"),
        ("tests.alarm.CVP.cost = 0", "cost"),
        ("tests.alarm.CVP.cots = 1", "cots"),
        ("tests.alarm = { PAP.cost = 1, PCWP.cost = 2 }", "twice"),
        ("services.kitchen.capacity = 1", "kitchen"),
        ('drop_red_flags = ["Hypoxya"]', "no standard red flag"),
        ("tests.alram.CVP.cost = 1", "Did you mean “alarm”"),
        ('red_flags = [{ label = "Hypoxia", names = ["Sat"], below = 92 }]', "no longer applies"),
        ('red_flags = [{ label = "X", names = ["BP"], below = 92, unit = "mm/Hg" }]', "unit"),
        ("idle minutes", "line 1"),
    ],
)
def test_a_wrong_site_file_names_its_fault(alarm, tmp_path, text, message):
    with pytest.raises(hdsb.HdsbError, match=f"site.toml.*{message}"):
        site_with(tmp_path, text).terms(alarm)


def test_a_simulations_clock_can_be_paused_sped_up_and_stepped():
    seconds, start = [0.0], Clock()()
    clock = SimulationClock(start, lambda: seconds[0])
    seconds[0] += 5
    assert clock.now() == start
    clock.set_speed(60)
    seconds[0] += 2
    clock.set_speed(0)
    seconds[0] += 9
    assert clock.now() == start + 2 * MINUTE
    clock.step_to(start + 30 * MINUTE)
    clock.step_to(start)
    assert clock.now() == start + 30 * MINUTE
