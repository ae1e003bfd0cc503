import math
from statistics import fmean

import pytest

import hdsb
from hdsb.case import Assessment, Log
from hdsb.case import events as ev
from hdsb.exchange.report import as_html, as_text
from hdsb.network import Stage
from hdsb.teaching.attempt import Sitting, commit, consider, open_brief
from hdsb.teaching.debrief import debrief
from hdsb.teaching.habits import Habit
from hdsb.teaching.handout import prepare
from hdsb.teaching.learners import simulate
from hdsb.teaching.rubric import score
from hdsb.teaching.scenario import (
    Change,
    Mark,
    Misleading,
    Scenario,
    Verdict,
    bundled_scenarios,
    on_network,
)
from hdsb.teaching.typed import every_step
from tests.clinic import disease, network_of, sign
from tests.teaching.school import CLOT, FLU, bundled, flu, play, sit

FLU_AFTER_COUGH = 0.3 * 0.8 / (0.3 * 0.8 + 0.7 * 0.2)
FLU_AFTER_FEVER = 0.3 * 0.8 * 0.9 / (0.3 * 0.8 * 0.9 + 0.7 * 0.2 * 0.1)


def parts(log):
    return {part.name: part.earned for part in score(log).parts}


def habits(log):
    return {sighting.habit: " ".join(sighting.evidence) for sighting in score(log).habits}


def simulated(name, learner, seed=0):
    return score(simulate(bundled(name).begin(learner), learner, seed).log)


def test_stopping_at_once_scores_as_worked_out_by_hand():
    log = play(prepare(flu()), confidence=80)
    support, confidence = FLU_AFTER_COUGH / 0.9, 1 - (0.8 - FLU_AFTER_COUGH) / 0.5
    expected = {"Diagnosis": 30 * support, "Confidence": 10 * confidence, "Safety": 10}
    expected |= {"Choice of tests": 10 * support, "Cost": 5 * support, "Time": 2.5 * support}
    assert parts(log) == pytest.approx(expected)
    assert score(log).total == pytest.approx(sum(expected.values()) / 0.85)
    assert "Clot (10%)" in habits(log)[Habit.PREMATURE_CLOSURE]


def test_spending_less_than_the_policy_does_not_make_up_for_a_weak_diagnosis():
    earned = parts(play(prepare(flu()), "Fever", answer=CLOT))
    assert (earned["Cost"], earned["Time"]) == pytest.approx(
        (10 * 0.1 / FLU_AFTER_FEVER, 5 * 0.1 / FLU_AFTER_FEVER)
    )


def test_skipping_a_required_step_is_no_economy():
    handout = prepare(flu(marks=(Mark(step="Hair", mark=Verdict.REQUIRED),)))
    earned = {part.name: part for part in score(play(handout, "Fever", "Scan")).parts}
    assert earned["Choice of tests"].earned == 10
    assert earned["Time"].earned == pytest.approx(5 * (30 / 31) * (20 / 35))
    assert "57% of the marks for safety and required steps" in earned["Time"].why


def test_a_probable_diagnosis_is_not_called_sound_while_a_danger_is_needlessly_open():
    right, wrong = (debrief(play(prepare(flu(diagnosis=d)), "Fever")) for d in ("Flu", "Clot"))
    assert right.verdict == "Right, but you had not excluded Clot."
    assert wrong.verdict == "Not the patient's diagnosis, and you had not excluded Clot."


def test_a_lucky_guess_scores_below_sound_reasoning_that_met_a_rare_disease():
    handout = prepare(flu(diagnosis="Clot"))
    lucky = debrief(play(handout, answer=CLOT, confidence=10))
    sound = debrief(play(handout, "Fever", "Scan", confidence=94))
    assert (lucky.trace.right, sound.trace.right) == (True, False)
    assert lucky.score.total < 50 < 85 < sound.score.total
    assert "not well supported" in lucky.verdict
    assert "but a sound one" in sound.verdict
    same = play(prepare(flu()), "Fever", "Scan", confidence=94)
    assert score(same).total == sound.score.total


def test_marks_override_the_network():
    def marked(step, verdict):
        return prepare(flu(marks=(Mark(step=step, mark=verdict),)))

    steps = "Fever", "Scan"
    plain, wasteful = play(prepare(flu()), *steps), play(prepare(flu()), *steps, "Hair")
    assert "Hair" in habits(wasteful)[Habit.REDUNDANT_TESTS]
    assert parts(wasteful)["Choice of tests"] == pytest.approx(10 * (1 - 5 / 16))
    allowed = play(marked("Hair", Verdict.ACCEPTABLE), *steps, "Hair")
    assert habits(allowed) == {}
    assert score(allowed).total >= score(plain).total
    assert "Missed: Hair" in score(play(marked("Hair", Verdict.REQUIRED), *steps)).missteps
    harmed = score(play(marked("Scan", Verdict.HARMFUL), *steps))
    assert harmed.total == pytest.approx(harmed.before_harm - 15)
    assert score(play(marked("Scan", Verdict.HARMFUL), "Fever", "Blood")).total > 90


def test_a_harmful_order_that_is_cancelled_before_it_starts_does_no_harm():
    case = sit(flu(marks=(Mark(step="Scan", mark=Verdict.HARMFUL),))).case
    case.cancel(case.order("Scan").id)
    commit(case, FLU, 60)
    assert score(case.log).harms == {}


@pytest.mark.parametrize(
    ("called", "ended", "earned"), [(12, 20, 15), (16, 20, 7.5), (5, 20, 0), (5, 8, None)]
)
def test_a_deadline_counts_from_when_the_step_fell_due(called, ended, earned):
    sitting = sit(flu(marks=(Mark(step="call for help", mark=Verdict.REQUIRED, after=10, by=15),)))
    sitting.wait(called)
    sitting.case.record(ev.HelpCalled())
    sitting.wait(ended - called)
    commit(sitting.case, FLU, 60)
    assert parts(sitting.case.log).get("Required steps") == earned


def test_a_required_step_is_required_once():
    handout = prepare(flu(marks=(Mark(step="Blood", mark=Verdict.REQUIRED, by=5),)))
    frames = debrief(play(handout, "Blood", "Blood")).frames
    assert [frame.verdict for frame in frames if frame.choice] == ["required", "redundant"]


def test_a_red_flag_with_no_call_for_help_costs_half_of_safety():
    handout = prepare(flu(findings={"Shock": "yes", "Scan": "no", "Blood": "no"}))
    assert parts(play(handout, "Scan"))["Safety"] == 20
    assert parts(play(handout, "Scan", "Shock"))["Safety"] == 10


def test_a_call_for_help_that_never_fell_due_does_not_excuse_a_red_flag():
    def safety(after):
        marks = (Mark(step="Call for help", mark=Verdict.REQUIRED, after=after),)
        scenario = flu(findings={"Shock": "yes", "Scan": "no", "Blood": "no"}, marks=marks)
        return parts(play(prepare(scenario), "Scan", "Shock"))["Safety"]

    assert (safety(after=5), safety(after=500)) == (20, 10)


def test_help_that_is_called_at_the_first_sign_of_a_threatened_airway_is_in_time():
    sitting = Sitting(bundled("sore-throat").begin("Learner 1"))
    sitting.take("stridor")
    sitting.case.record(ev.HelpCalled())
    sitting.wait(5)
    commit(sitting.case, sitting.case.network.diagnosis("Epiglottitis").key, 90)
    assert parts(sitting.case.log)["Required steps"] == 15


def test_a_repeat_is_redundant_only_if_nothing_could_have_changed():
    changed, misled = (
        (Change(at=5, findings={"Fever": "no"}),),
        Misleading(finding="Blood", reads="yes"),
    )
    for scenario, redundant in (
        (flu(), 1),
        (flu(changes=changed), 0),
        (flu(misleading=(misled,)), 0),
    ):
        assert len(score(play(prepare(scenario), "Blood", "Blood")).redundant) == redundant


def test_closing_when_time_or_money_has_run_out_is_not_premature():
    sitting = sit(flu(time_limit=40))
    sitting.wait(40)
    commit(sitting.case, FLU, 60)
    assert habits(sitting.case.log) == {}
    assert habits(play(prepare(flu(budget=1)), "Fever")) == {}


def test_anchoring_needs_an_early_lead_that_was_kept():
    def attempt(first):
        sitting = sit(flu(diagnosis="Clot", findings={"Fever": "no", "Scan": "yes"}))
        consider(sitting.case, {first: 70})
        for step in ("Fever", "Scan"):
            sitting.take(step)
        sitting.wait_for_results()
        commit(sitting.case, FLU, 70)
        return habits(sitting.case.log)

    assert "when it had 63% and Clot had 10%" in attempt(FLU)[Habit.ANCHORING]
    assert Habit.ANCHORING not in attempt(CLOT)


def test_a_rare_diagnosis_that_fits_is_no_neglect_while_it_is_only_kept_in_mind():
    rare = network_of(
        disease("Cold", 0.4),
        disease("Rare", 0.001),
        sign("Cough", "Cold", 0.8, 0.2, stage=Stage.HISTORY),
        sign("Spot", "Rare", 0.9, 0.05, stage=Stage.HISTORY),
    )
    told = Scenario(
        title="T", network="", diagnosis="Cold", presenting={"Cough": True, "Spot": True}
    )
    handout = prepare(on_network(told, rare))
    believed = habits(play(handout, answer=("Rare", "yes"), confidence=80))
    assert "400 times as common" in believed[Habit.BASE_RATES]
    case = handout.begin("Learner 1")
    consider(case, {("Rare", "yes"): 50})
    consider(case, {("Rare", "yes"): 5, ("Cold", "yes"): 70})
    commit(case, ("Cold", "yes"), 70)
    assert habits(case.log) == {}


@pytest.mark.parametrize("name", bundled_scenarios())
def test_simulated_learners_rank_sensibly(name):
    policy, everything, stop = (
        simulated(name, n) for n in ("policy", "order-everything", "stop-at-once")
    )
    random = fmean(simulated(name, "random", seed).total for seed in range(10))
    assert policy.total >= max(everything.total, 80)
    assert stop.total < min(everything.total, random)
    assert random < policy.total
    if name != "back-from-abroad":
        # That network has so few steps that the policy takes them all.
        assert policy.total > everything.total
    assert policy.habits == ()


@pytest.mark.parametrize("name", bundled_scenarios())
def test_the_policy_plays_each_scenario_to_its_answer_with_money_and_time_to_spare(name):
    brief = open_brief(bundled(name).start.brief)
    par, scenario = brief.par, brief.scenario
    assert par.diagnosis == brief.answer.diagnosis
    assert par.probability > (0.6 if name == "back-from-abroad" else 0.9)
    assert par.cost < 0.75 * (scenario.budget or math.inf)
    assert par.minutes < 0.75 * scenario.time_limit


@pytest.mark.parametrize(
    ("learner", "habit", "names"),
    [
        ("stop-at-once", Habit.PREMATURE_CLOSURE, ["low-venous-pressure", "sore-throat"]),
        ("anchored", Habit.ANCHORING, ["low-venous-pressure", "sore-throat", "fever-and-cough"]),
        ("pattern-matcher", Habit.BASE_RATES, ["low-pressure-in-theatre", "scanner-down"]),
        ("over-tester", Habit.REDUNDANT_TESTS, ["low-venous-pressure", "fever-and-cough"]),
    ],
)
def test_each_habit_is_flagged_for_a_learner_built_to_have_it(learner, habit, names):
    for name in names:
        assert habit in [sighting.habit for sighting in simulated(name, learner).habits], name


def test_the_replay_has_both_differentials_and_each_steps_worth():
    def bits(*pairs):
        def doubt(p):
            return -p * math.log2(p) - (1 - p) * math.log2(1 - p)

        prior, hit, false_alarm = pairs
        seen = prior * hit + (1 - prior) * false_alarm
        return doubt(seen) - prior * doubt(hit) - (1 - prior) * doubt(false_alarm)

    sitting = sit(flu())
    consider(sitting.case, {FLU: 50})
    for step in ("Blood", "Fever"):
        sitting.take(step)
    consider(sitting.case, {FLU: 85, CLOT: 5})
    sitting.wait_for_results()
    commit(sitting.case, FLU, 95)
    arrival, blood, fever, result, end = debrief(sitting.case.log).frames
    assert [f.learner.get(FLU) for f in (arrival, blood, fever, result, end)] == [
        50,
        50,
        85,
        85,
        95,
    ]
    assert [f.network[FLU] for f in (blood, fever)] == pytest.approx(
        [FLU_AFTER_COUGH, FLU_AFTER_FEVER]
    )
    assert [f.minute for f in (arrival, blood, fever, result)] == [0, 0, 1, 20]
    assert (blood.choice.best.label, fever.choice.share) == ("Fever", 1)
    expected = bits(0.1, 0.9, 0.2) / 8 / bits(FLU_AFTER_COUGH, 0.9, 0.1)
    assert blood.choice.share == pytest.approx(expected)


def test_the_best_step_is_the_best_of_all_that_the_library_can_value():
    network = hdsb.load("chest-pain")
    steps = "heart_rate", "st_elevation", "xr_air", "crackles"
    log = play(bundled("breathless-at-night"), *steps, answer=("heart_failure", "Yes"))
    choices = [frame.choice for frame in debrief(log).frames if frame.choice]
    for step, choice, order in list(zip(steps, choices, log.state.orders, strict=True))[1:]:
        before = Log.start(network, log.header).extended(log.entries[: order - 1])
        now, nodes = Assessment(before, before.last_at), network.nodes
        free = [s[0] for s in every_step(network) if not now.findings.keys() >= set(s)]
        values = [now.value(n) for n in free if nodes[n].gate in (None, *now.findings)]
        assert choice.own.value == pytest.approx(now.value(step))
        assert choice.best.value == pytest.approx(max(values))


def test_findings_that_cannot_hold_together_still_give_a_debrief():
    certain = network_of(disease("D", 0.5), sign("A", "D", 1, 0), sign("B", "D", 1, 0))
    wrong = (Misleading(finding="B", reads="no"),)
    told = Scenario(title="T", network="", diagnosis="D", presenting={"A": "yes"}, misleading=wrong)
    log = play(prepare(on_network(told, certain)), "B", "A", answer=("D", "yes"))
    assert "nan" not in as_text(debrief(log).sections())


def test_users_text_stays_text_in_a_debrief():
    sitting = Sitting(prepare(flu(teaching_points=("<img src=x>",))).begin("<b>Learner</b>"))
    commit(sitting.case, FLU, 60)
    html = as_html(debrief(sitting.case.log).sections())
    assert "&lt;img" in html
    assert "<b>" not in html
