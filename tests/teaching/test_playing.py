from datetime import timedelta

import pytest

import hdsb
from hdsb.case import events as ev
from hdsb.case.packing import export_case, import_case
from hdsb.case.store import Store
from hdsb.errors import BadValueError, CaseError, FileError
from hdsb.exchange import report
from hdsb.inquiry.situation import Terms
from hdsb.network import Service
from hdsb.teaching import attempt
from hdsb.teaching.attempt import Sitting, commit, consider
from hdsb.teaching.debrief import debrief
from hdsb.teaching.handout import open_handout, prepare, save_handout
from hdsb.teaching.roster import assign, read_names
from hdsb.teaching.scenario import Change, Mark, Misleading, Outage, Verdict
from hdsb.ward.patient import hidden_diagnoses
from hdsb.ward.site import Site, load_site
from hdsb.ward.ward import Ward
from hdsb.ward.workstation import Workstation
from tests.teaching.school import FLU, bundled, clinic, flu, sit, value

SHOCK = Change(at=12, findings={"Shock": "yes"}, announce="She is grey.", reported=True)


def test_cost_and_time_add_up():
    sitting = sit(flu())
    assert (sitting.minute, value(sitting, "Cough")) == (0, "yes")
    for step in ("Fever", "Scan", "Blood"):
        sitting.take(step)
    sitting.wait_for_results()
    assert (sitting.case.state.cost, sitting.minute) == (1 + 10 + 8, 1 + 30)


def test_a_wait_ends_at_news_and_the_patient_has_changed():
    sitting = sit(flu(changes=(SHOCK,)))
    sitting.take("Scan")
    sitting.wait()
    assert (sitting.minute, value(sitting, "Shock")) == (12, "yes")
    assert sitting.case.state.pending


def test_a_silent_change_shows_only_to_one_who_looks_again():
    sitting = sit(flu(changes=(Change(at=5, develops="Clot", findings={"Scan": "yes"}),)))
    sitting.take("Scan")
    sitting.wait_for_results()
    assert (sitting.minute, value(sitting, "Scan")) == (30, "no")
    sitting.take("Scan")
    sitting.wait_for_results()
    assert value(sitting, "Scan") == "yes"


@pytest.mark.parametrize("corrected_after", [None, 15])
def test_a_misleading_result_stands_until_corrected_or_repeated(corrected_after):
    wrong = Misleading(finding="Blood", reads="yes", corrected_after=corrected_after)
    sitting = sit(flu(misleading=(wrong,)))
    sitting.take("Blood")
    sitting.wait_for_results()
    assert value(sitting, "Blood") == "yes"
    sitting.wait(60)
    assert (sitting.minute, value(sitting, "Blood")) == (
        (35, "no") if corrected_after else (80, "yes")
    )
    sitting.take("Blood")
    sitting.wait_for_results()
    assert value(sitting, "Blood") == "no"


def test_an_order_waits_out_an_outage():
    sitting = sit(flu(outages=(Outage(service=Service.IMAGING, at=0, minutes=45),)))
    sitting.take("Scan")
    sitting.wait_for_results()
    assert sitting.minute == 45 + 30


def test_the_budget_and_the_time_limit_hold():
    sitting = sit(flu(budget=17, time_limit=25))
    sitting.take("Scan")
    with pytest.raises(CaseError, match="costs 8, and 7 is left"):
        sitting.take("Blood")
    sitting.wait_for_results()
    assert (sitting.minute, "Scan" in sitting.case.state.findings) == (25, False)
    with pytest.raises(CaseError, match="Time is up"):
        sitting.take("Fever")
    commit(sitting.case, FLU, 60)
    with pytest.raises(CaseError, match="finished"):
        sitting.case.record(ev.Closed(False))


@pytest.mark.parametrize(
    "cheat",
    [
        lambda case: case.observe("Scan", "no"),
        lambda case: case.retract("Cough"),
        lambda case: case.diagnose("Flu"),
        lambda case: case.undo(),
        lambda case: case.record(ev.Hinted("", 0)),
        lambda case: hidden_diagnoses(case.log, case.now),
        lambda case: consider(case, {FLU: 100}),
    ],
)
def test_a_learner_cannot_invent_take_back_or_peek(cheat):
    sitting = sit(flu())
    sitting.take("Fever")
    with pytest.raises(hdsb.HdsbError):
        cheat(sitting.case)


def test_a_patient_case_takes_nothing_from_a_scenario():
    with pytest.raises(CaseError, match="patient case"):
        hdsb.Case(clinic()).record(prepare(flu()).start)


def test_a_site_changes_nothing_in_an_attempt(tmp_path):
    (tmp_path / "site.toml").write_text("[services.laboratory]\ncapacity = 1\nfailure_rate = 1\n")
    case = sit(flu()).case
    case.use_terms(Terms(costs={"Blood": 99}))
    case.order("Blood")
    case.order("Hair")
    Ward(load_site(tmp_path / "site.toml"), [case]).run_until(case.now + timedelta(minutes=20))
    assert (case.state.cost, set(case.state.findings)) == (13, {"Cough", "Blood", "Hair"})


def test_a_hint_never_names_a_step_that_its_own_price_puts_out_of_reach():
    def hint(price):
        sitting = sit(flu(support=ev.Support.HINTS, hint_price=price, budget=12))
        for step in ("Fever", "Shock"):
            sitting.take(step)
        return attempt.step_hint(sitting.case.log, sitting.case.now).text

    assert hint(1).startswith("Next step: Blood.")
    assert hint(9) == attempt.NO_STEP


def test_a_hint_has_its_price_and_never_names_a_harmful_step():
    harmful = tuple(Mark(step=step, mark=Verdict.HARMFUL) for step in ("Scan", "Blood"))
    sitting = sit(flu(support=ev.Support.HINTS, hint_price=4, marks=harmful))
    case = sitting.case
    hint = attempt.differential_hint(case.log, case.now)
    assert "Flu 63%" in hint.text
    case.record(hint)
    assert case.state.cost == 4
    sitting.take("Fever")
    assert attempt.step_hint(case.log, case.now).text == attempt.NO_STEP


def test_the_network_suggests_no_step_that_the_educator_marks_harmful():
    plain, marked = sit(flu()), sit(flu(marks=(Mark(step="Scan", mark=Verdict.HARMFUL),)))
    suggested = ([step.node for step in s.case.assess().next_steps] for s in (plain, marked))
    assert ["Scan" in nodes for nodes in suggested] == [True, False]
    assert marked.case.order("Scan").pending


def test_with_support_off_neither_a_report_nor_the_list_of_cases_gives_anything_away(tmp_path):
    store = Store(tmp_path / "cases.sqlite")
    case = store.add(bundled("falling-saturation").begin("Learner 1"))
    text = report.as_text(report.handover(case.log, case.now)[:-1])
    assert "Oxygen saturation: Low" in text
    assert [word for word in ("%", "UNSTABLE", "Next", "intubation") if word in text] == []
    assert (store.search()[0].needs, store.search("oesophageal")) == ([], [])
    store.close()
    export_case(case.log, tmp_path / "a.hdsbcase")
    assert not import_case(tmp_path / "a.hdsbcase").state.supported


def test_an_attempt_survives_a_crash(tmp_path):
    def station():
        return Workstation(Store(tmp_path / "cases.sqlite"), Site())

    crashed = station()
    sitting = Sitting(crashed.add(sit(flu(changes=(SHOCK,))).case))
    consider(sitting.case, {FLU: 70})
    sitting.take("Scan")
    restarted = station()
    case = restarted.open(sitting.case.id)
    restarted.clocks[case.id].step_to(case.now + timedelta(hours=1))
    ward = restarted.ward_of(case)
    ward.run_until(restarted.time_of(ward))
    assert (Sitting(case).minute, case.state.play.differential[0].percent) == (12, 70)
    Sitting(case).wait_for_results()
    commit(case, FLU, 70)
    assert debrief(case.log).trace.minutes == 30
    for each in (crashed, restarted):
        each.store.close()


def test_a_handout_shows_nothing_in_a_text_editor_and_survives_email(tmp_path):
    path, made = tmp_path / "a.hdsbhandout", bundled("scanner-down")
    save_handout(made, path)
    text = path.read_text("ascii")
    assert [w for w in ("dissection", "tearing", "aort", "imaging") if w in text.lower()] == []
    path.write_bytes(text.replace("\n", " \r\n").encode("utf-8-sig"))
    assert open_handout(path).start == made.start
    path.write_text(text[:-400])
    with pytest.raises(FileError, match="damaged"):
        open_handout(path)


def test_the_experiment_assigns_halves_whatever_the_order_of_the_list():
    names = [f"Learner {n}" for n in range(21)]
    arms = assign(names, 1)
    assert sum(arm is ev.Support.FULL for arm in arms.values()) in (10, 11)
    assert arms == assign(reversed(names), 1) != assign(names, 2)
    drawn = [assign(names, draw)["Learner 0"] is ev.Support.FULL for draw in range(400)]
    assert 160 < sum(drawn) < 240
    handout = prepare(flu()).randomised(names)
    start = handout.begin(" learner 3 ").state.play.start
    assert (start.learner, start.support, start.randomised) == (
        "Learner 3",
        arms["Learner 3"],
        True,
    )
    with pytest.raises(BadValueError, match="not on this handout"):
        handout.begin("Learner 99")
    with pytest.raises(BadValueError, match="twice"):
        assign(["Learner 1", "learner  1"], 1)


@pytest.mark.parametrize(
    "text",
    [
        "One, Pupil\n\nPupil 2",
        'Name;\r\n"One, Pupil";\r\n;\r\n Pupil 2 \r\n',
        'Year 3\n\nid,Student,group\n1,"One, Pupil",a\n2,Pupil 2,b\n',
        "sep=,\nOne,\tPupil\nPupil\t2",
    ],
)
def test_a_list_of_names_reads_as_it_is_typed_pasted_or_saved(text):
    assert read_names(text) == ["One, Pupil", "Pupil 2"]
