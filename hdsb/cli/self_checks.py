"""The checks of `hdsb self-test`. Each takes a folder to write in, and says what it saw or raises.

The expected figures are worked out by hand or, for ALARM, given by other programs.
"""

import random
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from ..case import Case
from ..case.packing import SUFFIX, export_case, import_case
from ..case.store import Store
from ..network import bundled_names, load, save
from ..ward.patient import example_case
from .window import try_window


class WrongResultError(Exception):
    pass


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise WrongResultError(f"{what}: found {found!r}, and expected {wanted!r}")


def _example() -> Case:
    return example_case(load("alarm"))


def inference(_: Path) -> str:
    now = _example().assess()
    first = now.differential[0]
    expect(
        "the leading diagnosis", (first.node, round(first.probability, 4)), ("Hypovolemia", 0.7419)
    )
    expect("its ranking index", round(first.ranking_index, 3), 7.712)
    for name in bundled_names():
        totals = {round(sum(p), 6) for p in Case(load(name)).assess().posteriors.values()}
        expect(f"the sums of probabilities in {name}", totals, {1})
    return f"ALARM's worked example agrees, and {len(bundled_names())} networks answer"


def policy(_: Path) -> str:
    from ..evaluation.comparison import at_pace
    from ..evaluation.patients import simulate
    from ..inquiry.policy_file import bundled_policy
    from ..inquiry.situation import Pace

    # Opening a policy checks its answers against those that it gave when it was trained.
    bundled_policy()
    alarm = load("alarm")
    patients = simulate(alarm, 8)
    chosen, everything = (at_pace(alarm, patients, pace)["cost"] for pace in (Pace.STANDARD, None))
    cheaper = bool(chosen and everything and 0 < chosen.value < everything.value)
    expect("the policy orders something, but not everything", cheaper, True)
    return f"the model gives its recorded answers, and works up {len(patients)} simulated patients"


def text(_: Path) -> str:
    from ..intake.symptoms import find_symptoms

    for language, note in (("English", "A bad coughh, no fever"), ("Arabic", "عندي سعال بدون حمى")):
        found = find_symptoms(note)
        said = {s.icd10[:3]: s.present for s in found if s.span}
        expect(f"the symptoms in {language}", said, {"R05": True, "R50": False})
        expect("the model suggests more", len(found) > len(said), True)
    return "a cough and no fever are read from English and Arabic, and the model suggests more"


def agents(_: Path) -> str:
    from ..ward.site import Site
    from ..ward.ward import Ward

    case = _example()
    order, ward = case.order("StrokeVolume"), Ward(Site(), [case])
    due = case.now + order.turnaround
    ward.run_until(due - timedelta(seconds=1))
    expect("orders pending before the turnaround is over", len(case.state.pending), 1)
    ward.run_until(due + timedelta(hours=1))
    expect("the result has come", "StrokeVolume" in case.state.findings, True)
    return "a simulated order waits its turnaround, and is answered"


def store(folder: Path) -> str:
    path, exported = folder / "check.sqlite", folder / f"check{SUFFIX}"
    with closing(Store(path)) as first:
        case = first.add(_example())
        case.observe("BP", "85/50")
    with closing(Store(path)) as second:
        reopened = second.open(case.id).log
    expect("the stored events are the same", reopened.entries == case.log.entries, True)
    export_case(reopened, exported)
    findings = import_case(exported).state.evidence.findings
    expect("the exported findings", dict(findings), {"CVP": "Low", "BP": "Low"})
    return "a case is saved, reopened, exported and imported"


def learning(folder: Path) -> str:
    from ..learning.cases import Choices, prepare
    from ..learning.new_network import learn
    from ..learning.plots import picture
    from ..sheets.sheet import read_sheet
    from ..sheets.writing import save_table

    counts = {("flu", "yes"): 80, ("flu", "no"): 20, ("cold", "yes"): 20, ("cold", "no"): 80}
    rows = [row for row, count in counts.items() for _ in range(count)]
    random.Random(0).shuffle(rows)
    save_table(table := folder / "cases.xlsx", ("Diagnosis", "Fever"), rows)
    learned = learn(prepare(read_sheet(table), Choices("Diagnosis")), "flu")
    save(learned.network, folder / "flu.hdsb")
    case = Case(load(folder / "flu.hdsb"))
    case.observe("Fever", "yes")
    first = case.assess().differential[0]
    expect("the diagnosis of a fever", (first.state, round(first.probability, 1)), ("flu", 0.8))
    for kind, mark in (("png", b"PNG"), ("svg", b"<svg"), ("pdf", b"%PDF")):
        drawn = picture(learned.check, None, kind) if learned.check else b""
        expect(f"a plot is drawn as {kind}", mark in drawn, True)
    return f"a network is learned from a workbook of {len(rows)} cases, and plotted"


def teaching(_: Path) -> str:
    from ..teaching.handout import open_handout
    from ..teaching.scenario import bundled_scenarios

    attempt = open_handout("low-venous-pressure").begin("Self-test")
    expect("the scenario has begun with a finding", bool(attempt.state.findings), True)
    return f"{len(bundled_scenarios())} scenarios are read, and one is begun"


def report(_: Path) -> str:
    from ..exchange.report import as_html, as_text, handover

    case = _example()
    sections = handover(case.log, case.now)
    for written in (as_text(sections), as_html(sections)):
        wanted = "SIMULATION", "Hypovolaemia 74%"
        expect("missing from the handover", [part for part in wanted if part not in written], [])
    return "the handover has the differential, and is marked as a simulation"


def window(_: Path) -> str:
    wanted = {"icon": True, "leading": "Hypovolemia", "answered": True, "pdf": True}
    expect("the window's trial", try_window(), wanted)
    return "it shows the example case, an agent's thread answers an order, and a PDF is made"


CHECKS: dict[str, Callable[[Path], str]] = {
    check.__name__: check
    for check in (inference, policy, text, agents, store, learning, teaching, report)
}
