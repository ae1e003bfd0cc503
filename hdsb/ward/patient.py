"""The hidden patient of a simulation, from whom all its results come."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime

import numpy as np

from ..case import Case, Kind, Log
from ..case import events as ev
from ..errors import CaseError, ImpossibleFindingsError
from ..network import Network, Role, Stage
from ..network.derived import per_network
from ..reasoning.model import model_of
from .script import minute_of, script_of

Patient = Mapping[str, str]

_CANDIDATES = 512


def patient_at(log: Log, time: datetime) -> Patient:
    """The hidden state of every node at `time`.

    The seed picks the patient. A finding typed by hand that disagrees with them redraws what has
    not been seen yet; a `Developed` event redraws what lies downstream of it.
    """
    if log.header.kind is not Kind.SIMULATION:
        raise CaseError("A patient case has no simulated patient.")
    if script := script_of(log):
        return script.phase_at(minute_of(log, time)).states
    network, seed = log.network, log.header.seed
    patient, _ = _presentation(network, seed)
    settled: dict[str, str] = {}
    for entry in log.in_effect():
        if entry.at > time:
            break
        if isinstance(entry.event, ev.Developed):
            changed = {entry.event.node: entry.event.state}
            downstream = network.downstream(entry.event.node)
            settled = {node: state for node, state in settled.items() if node not in downstream}
            kept = {node: state for node, state in patient.items() if node not in downstream}
        elif isinstance(entry.event, ev.Observed | ev.SimulatedResult):
            changed = {r.node: r.state for r in entry.event.readings if r.state and not r.treatment}
            kept = settled
            if isinstance(entry.event, ev.SimulatedResult):
                # A result tells of the patient when it was taken, and changes no one.
                changed = {node: state for node, state in changed.items() if patient[node] == state}
        else:
            continue
        if not changed.items() <= patient.items():
            for given in (kept | changed, changed):
                with suppress(ImpossibleFindingsError):
                    patient = _draw(network, tuple(given.items()), seed)
                    break
        settled = {n: s for n, s in (settled | changed).items() if patient[n] == s}
    return patient


def hidden_diagnoses(log: Log, time: datetime) -> list[str]:
    if log.state.play and not log.state.play.committed:
        raise CaseError("Commit to a diagnosis, and the debrief will tell you.")
    patient = patient_at(log, time)
    return [d.label for d in log.network.diagnoses.values() if patient[d.node] == d.state]


def new_simulation(network: Network, seed: int, user: str = "") -> Case:
    """A simulation with its presenting complaint entered. The same seed is the same patient."""
    case = Case(network, kind=Kind.SIMULATION, seed=seed)
    case.user = user
    case.identify(f"Simulation {seed}", "")
    patient, complaint = _presentation(network, seed)
    if complaint:
        case.record(ev.Observed((case.reading(complaint, patient[complaint]),)))
    return case


def example_case(alarm: Network) -> Case:
    """The paper's walk-through on ALARM: a hypovolaemic patient whose venous pressure is low."""
    case = Case(alarm, kind=Kind.SIMULATION)
    case.identify("Example: low central venous pressure", "")
    case.record(ev.Developed("Hypovolemia", "True"))
    case.observe("CVP", "Low")
    return case


def complaints_of(network: Network, patient: Patient) -> list[str]:
    """The abnormal findings that the patient could come in with, and their diagnoses cause."""
    nodes = network.nodes
    findings = [n for n in nodes.values() if n.observable and n.role is Role.FINDING]
    early = [node for node in findings if node.stage is not Stage.TEST] or findings
    complaints = network.about.complaints or tuple(node.id for node in early)
    caused = network.downstream(*(n for n, state in network.diagnoses if patient[n] == state))
    return [n for n in complaints if n in caused and nodes[n].is_abnormal(patient[n])]


@per_network(16)
def _presentation(network: Network, seed: int) -> tuple[Patient, str | None]:
    """The first patient drawn who has a diagnosis and a complaint that it could cause."""
    rng = np.random.default_rng(seed)
    drawn = model_of(network).prior.sample(rng, _CANDIDATES)
    nodes = network.nodes

    def patients() -> Iterator[Patient]:
        for i in range(_CANDIDATES):
            yield {node.id: node.states[drawn[node.id][i]] for node in nodes.values()}

    for patient in patients():
        shown = complaints_of(network, patient)
        if shown and not any(patient[n.id] in n.outside_scope for n in nodes.values()):
            return patient, shown[rng.integers(len(shown))]
    return next(patients()), None


@per_network(128)
def _draw(network: Network, given: tuple[tuple[str, str], ...], seed: int) -> Patient:
    beliefs = model_of(network).engine.infer(dict(given))
    drawn = beliefs.sample(np.random.default_rng([seed, len(given)]), 1)
    return {node.id: node.states[drawn[node.id][0]] for node in network.nodes.values()}
