"""Each feature through the library. What is timed is inside `with timer`."""

from itertools import islice
from pathlib import Path

import hdsb
from hdsb.case.packing import import_case
from hdsb.editing.sense import sense_check
from hdsb.evaluation import comparison
from hdsb.evaluation.patients import simulate
from hdsb.exchange import fhir_export, fhir_import, report
from hdsb.exchange.case_table import CaseTable
from hdsb.intake.proposals import accept, propose
from hdsb.learning import cases, new_network
from hdsb.learning import refit as refitting
from hdsb.sheets.sheet import read_sheet
from hdsb.sheets.writing import save_table
from hdsb.teaching import authoring, classroom, tables
from hdsb.teaching import debrief as debriefing
from hdsb.teaching.casting import cast
from hdsb.teaching.handout import open_attempt, prepare, save_handout
from hdsb.teaching.preview import preview as preview_of
from hdsb.teaching.scenario import load_scenario
from hdsb.ward.site import Site
from tests.benchmarks.everything_inputs import (
    NETWORK,
    PATIENTS,
    POLICIES,
    TARGET,
    TEACHER,
    VARIANTS,
)


def in_words(case):
    return report.as_text(report.assessment_sections(case.assess()))


def assess(given, timer):
    with timer:
        case = hdsb.Case(hdsb.load(given.network))
        for finding in given.findings[:-1]:
            case.observe(*finding)
        in_words(case)


def one_more(given, timer):
    in_words(case := import_case(given.case))
    with timer:
        case.observe(*given.findings[-1])
        in_words(case)


def text(given, timer):
    case = hdsb.Case(hdsb.load(NETWORK))
    with timer:
        accept(case, propose(case, given.note, Site()).proposals)
        in_words(case)
    assert case.state.findings


def symptoms(given, timer):
    with timer:
        assert hdsb.find_symptoms(given.note)


def table(given, timer):
    with timer:
        found = CaseTable(read_sheet(given.to_assess), hdsb.load(NETWORK))
        save_table(Path("out.csv"), found.header, [found.cells(row) for row in found.assess()])


def open_network(given, timer):
    with timer:
        hdsb.load(given.network)


def convert(given, timer):
    with timer:
        hdsb.save(hdsb.load(given.network), "out.xdsl")


def check(given, timer):
    with timer:
        assert sense_check(hdsb.load(given.network))


def learn(given, timer):
    with timer:
        ready = cases.prepare(read_sheet(given.to_learn), cases.Choices(TARGET))
        hdsb.save(new_network.learn(ready, "out").network, "out.hdsb")


def refit(given, timer):
    with timer:
        local = refitting.prepare_local(read_sheet(given.to_learn), hdsb.load(TEACHER))
        hdsb.save(refitting.refit(local, "out").network, "out.hdsb")


def evaluate(given, timer):
    with timer:
        network = hdsb.load(TEACHER)
        trial = comparison.Trial(network, POLICIES, simulated=True)
        comparison.compare(trial, simulate(network, PATIENTS * given.scale, given.seed))


def handover(given, timer):
    case = import_case(given.stay)
    with timer:
        report.as_text(report.handover(case.log, case.now))


def export_fhir(given, timer):
    case = import_case(given.stay)
    with timer:
        fhir_export.export_bundle(case.log, case.now, "out.json")


def import_fhir(given, timer):
    case = hdsb.Case(hdsb.load(NETWORK))
    case.identify("Test Patient", "100234")
    with timer:
        fhir_import.accept(case, fhir_import.preview(case, given.bundle))
        in_words(case)
    assert case.state.findings


def variants(given, timer):
    with timer:
        made = authoring.variants(hdsb.load(NETWORK), seed=given.seed)
        for scenario in islice(made, VARIANTS * given.scale):
            authoring.save_variant(scenario, Path("out"))


def preview(given, timer):
    with timer:
        preview_of(cast(load_scenario(given.scenario)))


def handout(given, timer):
    with timer:
        save_handout(prepare(load_scenario(given.scenario)), "out.hdsbhandout")


def debrief(given, timer):
    with timer:
        debriefing.debrief(open_attempt(given.attempt)).sections()


def gather(given, timer):
    with timer:
        room = classroom.gather(given.attempts)
        for summary in (tables.by_learner, tables.by_scenario, tables.missteps):
            summary(room)
    assert not room.skipped
