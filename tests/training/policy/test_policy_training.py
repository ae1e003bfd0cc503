from dataclasses import replace

import msgspec
import numpy as np
import pytest
import torch

import hdsb
from hdsb.inquiry.features import features
from hdsb.inquiry.learned import INPUTS
from hdsb.inquiry.policy_file import open_policy
from hdsb.inquiry.rules import apply_rules
from hdsb.network import Stage
from hdsb.training.policy import clinic, ppo
from hdsb.training.policy.agent import Actor, Critic
from hdsb.training.policy.clinic import Clinic, Room
from hdsb.training.policy.export import as_onnx
from hdsb.training.policy.random_networks import random_network
from hdsb.training.policy.run import Run, Settings
from hdsb.training.policy.simulator import Patients, Simulator
from hdsb.training.policy.stand_in import stand_in
from tests.clinic import case_with, disease, network_of, sign

SMALL = Settings(seed=1, rounds=12, taught=2, patients=24, random_networks=2, sample=1500)


@pytest.fixture(autouse=True)
def small(monkeypatch):
    torch.set_num_threads(1)
    for name in ("chest-pain", "acute-care"):
        monkeypatch.delitem(clinic.BUNDLED, name)


def simulator(network, sample=200_000):
    rng = np.random.default_rng(0)
    return Simulator(stand_in(network, rng, sample), rng)


@pytest.mark.parametrize("seed", [2, 3])
def test_training_shows_the_policy_what_a_case_would(seed):
    network = random_network(seed)
    nodes = [msgspec.structs.replace(node, panel=None) for node in network.nodes.values()]
    network = hdsb.Network("single", nodes, network.about)
    sim = simulator(network)
    nobody = Patients(sim.stand_in.prior[:, None], np.ones((len(network.orders), 1), bool))
    trained_on = sim.prospect(sim.told(nobody, np.array([1])), np.array([True]))
    exact = case_with(network, f0="Yes").assess()._planner._survey.prospect
    assert trained_on.doubt.probability == pytest.approx(exact.doubt.probability, abs=0.01)
    assert trained_on.whole[1:] == pytest.approx(exact.whole, abs=0.01, rel=0.03)
    seen, wanted = (features(p, apply_rules(p), 0.01) for p in (trained_on, exact))
    assert seen.case == pytest.approx(wanted.case, abs=0.1)
    best = list(seen.shortlist[0] - 1).index(wanted.shortlist[0, 0])
    assert seen.steps[0, best] == pytest.approx(wanted.steps[0, 0], abs=0.15)


def test_the_reward_is_the_expected_gain_in_accuracy_less_the_price():
    nodes = (
        disease("D", 0.4),
        sign("A", "D", 0.5, 0.5, stage=Stage.HISTORY),
        sign("B", "D", 0.9, 0.1),
    )
    room = Room(simulator(network_of(*nodes)), 0, 5, np.random.default_rng(0))
    price = room.visits.value
    assert room.act(np.ones(5, int)).reward == pytest.approx(0.9 - 0.6 - price, abs=0.005)


def test_a_missed_risk_is_punished_more_than_a_wrong_diagnosis():
    nodes = disease("D", 0.1, 0.02), sign("A", "D", 0.5, 0.5, stage=Stage.HISTORY)
    room = Room(
        simulator(network_of(*nodes, sign("B", "D", 0.9, 0.1))), 0, 5, np.random.default_rng(0)
    )
    price = room.visits.value
    # One patient in a hundred has it and tests negative. No one's conclusion improves.
    assert clinic.MISS > 1
    assert room.act(np.ones(5, int)).reward == pytest.approx(-0.01 * clinic.MISS - price, abs=0.003)


def test_ppo_learns_to_order_the_useful_test_and_then_stop():
    useless = (sign(f"U{i}", "D", 0.52, 0.48, cost=3) for i in range(4))
    nodes = (
        disease("D", 0.5),
        sign("A", "D", 0.5, 0.5, stage=Stage.HISTORY),
        sign("B", "D", 0.99, 0.01),
    )
    room = Room(simulator(network_of(*nodes, *useless), 2000), 0, 128, np.random.default_rng(0))
    torch.manual_seed(0)
    agent, generator = (Actor(), Critic()), torch.Generator().manual_seed(0)
    optimiser = torch.optim.Adam([p for part in agent for p in part.parameters()], 3e-3)
    for _ in range(25):
        experience = ppo.gather(Clinic([room]), *agent, generator, taught=False)
        ppo.improve(experience, *agent, optimiser, generator, taught=False)
    ended = int((~experience.allowed.any(dim=1)).sum())
    assert ended > 0.45 * len(experience.place)
    assert float(experience.reward.sum()) / ended > 0.42


def test_a_resumed_run_ends_as_an_unbroken_one_does_and_another_seed_does_not(tmp_path):
    def weights(run):
        list(run.rounds())
        return torch.cat([p.flatten() for p in run.actor.parameters()])

    unbroken = weights(Run(SMALL, tmp_path / "a"))
    resumed = Run(SMALL, tmp_path / "a")
    assert resumed.done == 10
    assert torch.equal(weights(resumed), unbroken)
    assert torch.equal(weights(Run(SMALL, tmp_path / "b")), unbroken)
    assert not torch.equal(weights(Run(replace(SMALL, seed=2), tmp_path / "c")), unbroken)
    with pytest.raises(hdsb.HdsbError, match="other settings"):
        Run(replace(SMALL, seed=2), tmp_path / "a")
    (tmp_path / "a").write_bytes((tmp_path / "a").read_bytes()[:5000])
    with pytest.raises(hdsb.HdsbError, match="is damaged"):
        Run(SMALL, tmp_path / "a")


def test_the_exported_model_gives_pytorchs_outputs(tmp_path):
    torch.manual_seed(0)
    actor, turn = Actor(), Clinic.mixed(30, 2, 1500, np.random.default_rng(0)).look()
    (tmp_path / "p.onnx").write_bytes(as_onnx(actor, 0, "a test"))
    inputs = turn.steps, turn.case, turn.listed
    found = open_policy(tmp_path / "p.onnx").run(dict(zip(INPUTS, inputs, strict=True)))
    for theirs, ours in zip(actor(*map(torch.from_numpy, inputs)), found, strict=True):
        assert ours == pytest.approx(theirs.detach().numpy(), abs=1e-5)
