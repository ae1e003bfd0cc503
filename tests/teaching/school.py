"""A tiny clinic whose figures can be worked out by hand, and ways to play it."""

from functools import cache

import msgspec

from hdsb.network import Service, Stage
from hdsb.teaching.attempt import Sitting, commit
from hdsb.teaching.handout import prepare
from hdsb.teaching.scenario import Scenario, bundled_scenarios, on_network
from tests.clinic import disease, network_of, sign

FLU, CLOT = ("Flu", "yes"), ("Clot", "yes")


@cache
def clinic():
    """Flu causes the cough and a fever. A clot is unrelated, and must not be missed."""
    return network_of(
        disease("Flu", 0.3),
        disease("Clot", 0.1, 0.02),
        sign("Cough", "Flu", 0.8, 0.2, stage=Stage.HISTORY),
        sign("Fever", "Flu", 0.9, 0.1, stage=Stage.EXAMINATION),
        sign("Shock", "Clot", 0.05, 0.05, stage=Stage.EXAMINATION),
        sign("Scan", "Clot", 0.99, 0.01, cost=10, turnaround=30, service=Service.IMAGING),
        sign("Blood", "Clot", 0.9, 0.2, cost=8, turnaround=20, service=Service.LABORATORY),
        sign("Hair", "Flu", 0.5, 0.5, cost=5, turnaround=10, service=Service.LABORATORY),
        least_value=0.01,
    )


def flu(**fields):
    plain = Scenario(
        title="A cough",
        network="",
        diagnosis="Flu",
        presenting={"Cough": "yes"},
        findings={"Fever": "yes", "Scan": "no", "Blood": "no", "Shock": "no"},
    )
    return on_network(msgspec.structs.replace(plain, **fields), clinic())


@cache
def bundled(name):
    return prepare(bundled_scenarios()[name])


def sit(scenario, learner="Learner 1"):
    return Sitting(prepare(scenario).begin(learner))


def play(handout, *steps, answer=FLU, confidence=90, learner="Learner 1"):
    sitting = Sitting(handout.begin(learner))
    for step in steps:
        sitting.take(step)
        sitting.wait_for_results()
    commit(sitting.case, answer, confidence)
    return sitting.case.log


def value(sitting, node):
    return sitting.case.state.findings[node].state
