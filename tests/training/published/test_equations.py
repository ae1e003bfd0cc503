"""The papers' equations, on examples small enough to work by hand."""

from dataclasses import replace

import pytest
import torch

from hdsb.evaluation.patients import Patient
from hdsb.inquiry.published import UNRATED
from hdsb.network import Stage
from hdsb.training.published import association, filters
from hdsb.training.published.association import Association, association_graph
from hdsb.training.published.cohort import cohort_of
from hdsb.training.published.dqn import bootstrap, option_rewards
from hdsb.training.published.groups import disease_groups
from hdsb.training.published.hierarchy import HOLD, Hierarchy
from hdsb.training.published.medria import TURNS, Medria, shaped_rewards
from hdsb.training.published.ppo import advantages
from hdsb.training.published.settings import Method, Part, Settings
from hdsb.training.published.simulator import STOP, Choice, State, play
from hdsb.training.published.vae import product_of_experts
from tests.clinic import disease, network_of, sign
from tests.training.published.toy import toy_cohort

NO, YES = 2, 3
#: Two questions, a sign, and a panel of two results: four orders.
WARD = network_of(
    disease("Flu", 0.5),
    sign("A", "Flu", 0.9, 0.1, stage=Stage.HISTORY),
    sign("B", "Flu", 0.9, 0.1, stage=Stage.HISTORY),
    sign("C", "Flu", 0.9, 0.1, stage=Stage.EXAMINATION),
    sign("D", "Flu", 0.9, 0.1, panel="Bloods"),
    sign("E", "Flu", 0.9, 0.1, panel="Bloods"),
)


def cohort(*symptoms):
    """A patient for each string. Its first letter is the opening."""
    patients = [
        Patient(
            {names[0]: "yes"},
            dict.fromkeys(names, "yes"),
            frozenset([("Flu", "yes")] * (i % 2)),
            tuple(names[1:]),
        )
        for i, names in enumerate(symptoms)
    ]
    return cohort_of(WARD, patients)


def state(*rows, opening=(1, 0, 0, 0, 0), turn=0):
    answers = torch.tensor(rows, dtype=torch.uint8)
    opened = torch.tensor(opening).bool().expand_as(answers)
    return State(answers, opened, torch.full((len(rows),), turn))


def test_the_simulator_answers_a_whole_panel_and_keeps_each_dialogue_together():
    def choose(now, memory):
        return Choice(torch.eye(4)[now.turn + 2 * (now.turn == 1)], now.answers[:, 3] == 0, memory)

    turns = play(cohort("AD", "DA"), torch.tensor([0, 1]), choose)
    assert turns.case.tolist() == [0, 0, 0, 1]
    assert turns.order.tolist() == [0, 3, STOP, STOP]
    assert turns.answers[turns.ends].tolist() == [[YES, 0, 0, YES, NO], [0, 0, 0, YES, 0]]


def test_association_is_the_share_of_a_symptoms_co_occurrences():
    graph = association_graph(cohort("AB", "AB", "ABC", "AC").present)
    # A is with B three times and C twice; B with A three times and C once.
    assert graph[0].tolist() == pytest.approx([0, 3 / 5, 2 / 5, 0, 0])
    assert graph[1].tolist() == pytest.approx([3 / 4, 0, 1 / 4, 0, 0])
    assert not graph[3].any()


def test_recommendations_follow_what_is_confirmed_or_else_the_self_report(monkeypatch):
    monkeypatch.setattr(association, "RECOMMENDED", 1)
    cases, now = cohort("AC", "AC", "AB", "BD", "BD", "BD"), state([YES, YES, 0, 0, 0])
    settings = Settings(Method.A_SIDDA, 1)
    # C has 2/3 from A, and D has 3/4 from B.
    assert Association(cases, settings).recommended(now).nonzero()[:, 1].tolist() == [3]
    by_report = Association(cases, replace(settings, without=(Part.CONTEXT,)))
    assert by_report.recommended(now).nonzero()[:, 1].tolist() == [2]


@pytest.mark.parametrize(
    ("without", "rewards"),
    [
        ((), [30, 16, -4]),
        ((Part.ASSOCIATION,), [15, 15, -2]),
        ((Part.RECOMMENDATION,), [15, 1, -2]),
    ],
)
def test_the_critics_reward_recommended_and_associated_questions(without, rewards):
    # B is only ever with A, a tenth of C's company is A, and none of D's.
    cases = cohort("AB", "AC", *["CD"] * 9)
    critics = Association(cases, Settings(Method.A_SIDDA, 1, without=without)).critics
    assert critics(state(*[[YES, 0, 0, 0, 0]] * 3), torch.tensor([1, 2, 3])).tolist() == rewards


def test_the_controller_earns_its_workers_discounted_rewards():
    found = option_rewards(torch.tensor([0.0, 56, 56, 0]), torch.tensor([0, 2, 3]), 0.9)
    assert found.tolist() == pytest.approx([0.81 * 56, 0.9 * 56, 0])


def test_double_dqn_values_the_online_networks_choice():
    target, online = torch.tensor([[1.0, 5]]), torch.tensor([[3.0, 2]])
    assert (bootstrap(target, None).item(), bootstrap(target, online).item()) == (5, 1)


def test_the_filters_keep_symptoms_that_are_common_in_one_disease_or_group():
    frequency = torch.tensor([[0.5, 0.5, 0.15, 0.05], [0.0, 0.3, 0.05, 0.05]])
    assert filters.worker_filter(frequency).tolist() == [1, 0, 0, 0]
    assert filters.main_filter(frequency).tolist() == pytest.approx([5, 0, 1.5, 0])


@pytest.mark.parametrize(
    ("without", "weight"),
    [((), 3), ((Part.ANSWER_WEIGHTS,), 1.5), ((Part.ANSWER_WEIGHTS, Part.SYMPTOM_WEIGHTS), 1)],
)
def test_each_excitation_adds_its_weighted_copy_of_the_filtered_state(without, weight):
    settings = Settings(Method.FILTERS, 1, without=without)
    weighting = filters.Weighting(3, torch.tensor([0.0, 4]), settings)
    for parameter in weighting.parameters():
        torch.nn.init.zeros_(parameter)
    # With no weights, each sigmoid gives a half.
    assert weighting(torch.ones(1, 3, 2))[0].tolist() == [[weight, 5 * weight]] * 3


def test_groups_come_from_the_data_or_from_clustering(tmp_path):
    for grouped in (True, False):
        cases = toy_cohort(tmp_path, grouped)
        groups = dict(zip(cases.diseases, disease_groups(cases).tolist(), strict=True))
        assert groups["Asthma",] == groups["Pneumonia",] != groups["Ulcer",] == groups["Colitis",]


def test_a_worker_keeps_to_its_groups_symptoms_and_nothing_is_asked_twice(tmp_path):
    cases = toy_cohort(tmp_path)
    system = Hierarchy(cases, Settings(Method.HRL, 1, width=8))
    with torch.no_grad():
        system.controller.values[-1].bias += 100
    turns = play(cases, torch.arange(4), system.choose)
    rows = turns.asking
    assert len(rows) == 4 * (cases.questions.orders - 1)
    assert not turns.answers[rows, turns.order[rows]].any()
    assert system.asks[turns.memory[rows, 0], turns.order[rows]].all()
    assert not system.asks.all()
    assert turns.memory[:, 1].max() <= HOLD


def test_experts_multiply_with_the_prior():
    means, precisions = torch.tensor([[2.0], [-1], [9]]), torch.tensor([[1.0], [4], [9]])
    mean, precision = product_of_experts(torch.tensor([[1.0, 1, 0], [0, 0, 0]]), means, precisions)
    assert precision[:, 0].tolist() == [6, 1]
    assert mean[:, 0].tolist() == pytest.approx([(2 - 4) / 6, 0])


def test_medria_never_goes_back_a_stage_and_stops_at_its_limit():
    system = Medria(cohort("A", "B").questions, 2, Settings(Method.MEDRIA, 1, width=8))
    memory = torch.zeros(1, 3, dtype=torch.long)

    def open_orders(now):
        return (system.choose(now, memory).scores[0] > UNRATED).tolist()

    assert open_orders(state([YES, 0, 0, 0, 0])) == [False, True, True, True]
    assert open_orders(state([YES, 0, NO, 0, 0])) == [False, False, False, True]
    assert open_orders(state([0, 0, YES, 0, 0], opening=(0, 0, 1, 0, 0)))[0]
    assert not system.choose(state([YES, 0, 0, 0, 0], turn=TURNS), memory).go_on


@pytest.mark.parametrize(
    ("answers", "order", "right", "reward"),
    [
        ([YES, 0, 0, 0, 0], 1, False, 0.7 + 0.2),
        ([YES, 0, 0, 0, 0], 2, False, 0.7 + 0.2 - 0.2),
        ([YES, 0, 0, 0, 0], 3, False, 0.7 + 0.2 - 0.4),
        ([0, 0, 0, 0, 0], 0, False, 0),
        ([YES, 0, 0, 0, 0], STOP, True, 2),
        # The panel is one missing order, not two.
        ([YES, 0, 0, 0, 0], STOP, False, -0.6),
        ([YES, 0, YES, 0, 0], STOP, False, -0.2),
    ],
)
def test_medrias_rewards(answers, order, right, reward):
    cases = cohort("ABCDE", "A")
    given = map(torch.tensor, ([order], [-0.7], [right]))
    found = shaped_rewards(cases.questions, state(answers), cases.recorded[:1], *given)
    assert found.item() == pytest.approx(reward)


def test_advantages_do_not_cross_from_one_dialogue_to_the_next():
    reward, value = torch.tensor([1.0, 2, 7]), torch.tensor([0.5, 1, 3])
    found = advantages(reward, value, torch.tensor([0, 1, 0]), torch.tensor([False, True, True]))
    assert found.tolist() == pytest.approx([1 + 0.95 - 0.5 + 0.95 * 0.8 * 1, 1, 4])
