"""The inputs of `everything`, made from a seed at any multiple of their usual size."""

import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

import hdsb
from hdsb.case import events as ev
from hdsb.case.packing import export_case
from hdsb.exchange.fhir_export import export_bundle
from hdsb.network import Role, bare_network
from hdsb.teaching.attempt import Sitting, commit
from hdsb.teaching.authoring import variants
from hdsb.teaching.handout import prepare, save_attempt
from hdsb.teaching.scenario import bundled_scenarios, save_scenario
from hdsb.teaching.typed import every_step
from tests.benchmarks.teaching import wander
from tests.benchmarks.workstation import patient
from tests.learning.clinic_table import drawn_rows, saved

#: The usual size of each input.
NODES, SCENARIO_NODES, FINDINGS, SENTENCES, READINGS = 100, 10, 10, 20, 30
TO_ASSESS, TO_LEARN, PATIENTS, VARIANTS, ATTEMPTS, STEPS = 10, 100, 3, 2, 10, 2
NETWORK, SCENARIO = "chest-pain", "low-venous-pressure"
#: The network of the table to learn from, and its diagnosis.
TEACHER, TARGET = "alarm", "Hypovolemia"
POLICIES = "bundled", "greedy"
_SENTENCES = "Reports {}.", "No {}.", "Denies {} or {}.", "Has had {} and {} since yesterday."


@dataclass(frozen=True)
class Inputs:
    scale: int
    seed: int
    network: Path
    #: On `network`. The case holds all but the last.
    findings: list[tuple[str, str]]
    case: Path
    note: str
    to_assess: Path
    to_learn: Path
    stay: Path
    bundle: Path
    scenario: Path
    attempt: Path
    attempts: Path


def make_inputs(folder, scale, seed):
    network = generated(NODES * scale, seed)
    hdsb.save(network, folder / "generated.bif")
    findings, case = patient(network, seed, FINDINGS * scale), hdsb.Case(network)
    case.record(ev.Observed(tuple(case.reading(*finding) for finding in findings[:-1])))
    export_case(case.log, folder / "generated.hdsbcase")
    log = stay(READINGS * scale, seed)
    export_case(log, folder / "stay.hdsbcase")
    export_bundle(log, log.last_at, folder / "stay.json")
    scenario = next(variants(generated(SCENARIO_NODES * scale, seed), seed=seed))
    save_scenario(scenario, folder / "generated.hdsbscenario")
    save_attempt(attempt(STEPS * scale, seed), folder / "one.hdsbattempt")
    return Inputs(
        scale,
        seed,
        folder / "generated.bif",
        findings,
        folder / "generated.hdsbcase",
        note(SENTENCES * scale, seed),
        saved(folder, table(NETWORK, TO_ASSESS * scale, seed, 0.8), "assess.csv"),
        saved(folder, table(TEACHER, TO_LEARN * scale, seed, 0.3), "learn.csv"),
        folder / "stay.hdsbcase",
        folder / "stay.json",
        folder / "generated.hdsbscenario",
        folder / "one.hdsbattempt",
        attempts(folder / "attempts", ATTEMPTS * scale, seed),
    )


def generated(nodes, seed):
    """One node in ten is a diagnosis. A finding has up to three, from among five neighbours."""
    rng, count = np.random.default_rng(seed), nodes // 10
    tables = {f"D{i}": (("absent", "present"), [], np.array([0.9, 0.1])) for i in range(count)}
    span = min(count, 5)
    for i in range(nodes - count):
        near = rng.integers(count - span + 1) + rng.permutation(span)[: rng.integers(1, 4)]
        chances = rng.dirichlet(np.ones(3), (2,) * len(near))
        chances[(0,) * len(near)] = 0.9, 0.05, 0.05
        tables[f"F{i}"] = (("normal", "low", "high"), [f"D{j}" for j in near], chances)
    return bare_network("generated", tables)


def note(sentences, seed):
    rng, nodes = random.Random(seed), hdsb.load(NETWORK).nodes.values()
    words = [n.label.lower() for n in nodes if n.is_yes_or_no and n.role is Role.FINDING]
    return " ".join(
        f"HR {rng.randint(50, 140)}, BP {rng.randint(100, 170)}/{rng.randint(50, 90)}."
        if i % 5 == 4
        else rng.choice(_SENTENCES).format(*rng.sample(words, 2))
        for i in range(sentences)
    )


def table(network, rows, seed, blanks):
    return drawn_rows(hdsb.Engine(hdsb.load(network)), rows, seed, blanks=blanks)


def stay(readings, seed):
    """The log of a patient whose 15 findings are taken in turn, one every ten minutes."""
    network, now = hdsb.load(NETWORK), datetime.now(UTC) - timedelta(minutes=10 * readings + 10)
    case, findings = hdsb.Case(network, clock=lambda: now), patient(network, seed, 15)
    case.identify("Test Patient", "100234")
    for i in range(readings):
        now += timedelta(minutes=10)
        case.record(ev.Observed((case.reading(*findings[i % len(findings)]),)))
    return case.log


def attempt(steps, seed):
    scenario = next(variants(hdsb.load(NETWORK), seed=seed))
    sitting = Sitting(prepare(scenario).begin("Learner 1"))
    network = sitting.case.network
    left = [nodes[0] for nodes in every_step(network) if nodes[0] not in scenario.presenting]
    for step in random.Random(seed).sample(left, steps):
        sitting.take(step)
    sitting.wait_for_results()
    commit(sitting.case, next(iter(network.diagnoses)), 70)
    return sitting.case.log


def attempts(folder, count, seed):
    rng, handout = random.Random(seed), prepare(bundled_scenarios()[SCENARIO])
    folder.mkdir()
    for n in range(count):
        save_attempt(wander(handout.begin(f"Learner {n}"), rng), folder / f"{n}.hdsbattempt")
    return folder
