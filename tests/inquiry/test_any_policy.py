"""What holds whatever a policy outputs, on random networks with gates, panels, harm and risks."""

from dataclasses import dataclass

import numpy as np
import pytest

import hdsb
from hdsb.case import assessment
from hdsb.evaluation.patients import simulate
from hdsb.inquiry.policy import Rating
from hdsb.training.policy.random_networks import random_network
from tests.clinic import case_with, ids, ward_network
from tests.networks import test_chest_pain_pathways as pathways
from tests.networks.chest_pain_walk import CT, walk


@dataclass
class Contrary:
    """Puts the least useful step first."""

    goes_on: bool

    def rate(self, prospect, ruling):
        return Rating(-prospect.whole / prospect.offer.cost, np.array([self.goes_on]))


@pytest.fixture(params=["bundled", "stops at once", "never stops"])
def policy(request, monkeypatch):
    if request.param != "bundled":
        contrary = Contrary(goes_on=request.param == "never stops")
        monkeypatch.setattr(assessment, "Learned", lambda *_: contrary)


@pytest.mark.usefixtures("policy")
@pytest.mark.parametrize("seed", [201, 202, 203, 205])
def test_no_step_is_repeated_or_jumps_its_gate_and_an_open_risk_is_never_enough(seed):
    network, rng = random_network(seed), np.random.default_rng(seed)
    for patient, pace in zip(simulate(network, 3, seed), hdsb.Pace, strict=True):
        case = case_with(network, **patient.opening)
        case.set_pace(pace)
        while steps := (now := case.assess()).next_steps:
            awaited = {node for order in case.state.pending for node in order.awaited}
            listed = [node for step in steps for node in step.nodes]
            assert len(steps) <= 5
            assert len(set(listed)) == len(listed)
            assert {*case.state.findings, *awaited}.isdisjoint(listed)
            assert {network.nodes[node].gate for node in listed} <= {None, *case.state.findings}
            assert all(step.why and step.question for step in steps)
            for_risks = [step.addresses_risk for step in steps]
            assert for_risks == sorted(for_risks, reverse=True)
            assert not now.enough
            luck = rng.random()
            if luck < 0.1 and len(awaited) < 3:
                case.order(steps[0].node)
            else:
                for node in steps[0].nodes:
                    case.observe(node, patient.answers[node] if luck > 0.2 else None)
        assert now.enough == (not now.open_risks and not case.state.pending)


@pytest.mark.usefixtures("policy")
@pytest.mark.parametrize("pace", hdsb.Pace)
def test_an_open_risk_is_followed_up_before_anything_cheaper_at_every_pace(pace):
    case = case_with(ward_network(can_miss=False), Cough="yes")
    case.set_pace(pace)
    assert set(ids(case.assess().next_steps[:2])) == {"Scan", "Blood"}


@pytest.mark.usefixtures("policy")
def test_a_perc_negative_patient_has_no_ct_and_the_ecg_comes_early():
    walked = walk({"age": 25, "sex": "Female"} | pathways.PLEURISY, pathways.PERC_NEGATIVE)
    assert "st_elevation" in walked.steps[1].nodes
    assert not CT & walked.offered
