import re
from datetime import timedelta
from itertools import islice
from pathlib import Path
from statistics import fmean

import msgspec
import pytest

import hdsb
from hdsb.errors import BadValueError, CaseError, FileError
from hdsb.exchange.report import as_text
from hdsb.reasoning.model import model_of
from hdsb.teaching import scenario as files
from hdsb.teaching.authoring import from_case, save_variant, variants
from hdsb.teaching.casting import ScenarioError, cast
from hdsb.teaching.handout import prepare
from hdsb.teaching.learners import simulate
from hdsb.teaching.preview import cautions, preview
from hdsb.teaching.rubric import score
from hdsb.teaching.scenario import Change, Difficulty, Mark, Misleading, Scenario, Verdict
from hdsb.teaching.typed import matching_diagnoses, matching_steps, read_finding
from tests.clinic import disease, network_of, sign
from tests.teaching.school import clinic, flu

BUNDLED = files.bundled_scenarios()


def patient(scenario):
    return cast(scenario).script.phases[0].states


def test_the_bundled_scenarios_are_model_written_and_cover_every_network():
    assert len(BUNDLED) >= 12
    assert {each.network for each in BUNDLED.values()} == set(hdsb.network.bundled_names())
    for each in BUNDLED.values():
        assert each.author.startswith("Model-written")
        assert each.teaching_points
        assert cautions(cast(each)) == []
        assert files.read(files.write(each)) == each
    assert BUNDLED["low-venous-pressure"].diagnosis == "Hypovolaemia"
    assert {"chest_pain", "dyspnoea"} <= BUNDLED["chest-pain-and-breathlessness"].presenting.keys()


def test_the_formats_examples_can_be_played(capsys):
    page = (Path(__file__).parents[2] / "docs/scenario-format.md").read_text("utf-8")
    made = cast(files.read(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1]))
    assert made.script.phase_at(25).numbers["blood_pressure"] == 82
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert "The patient had Hypovolaemia" in capsys.readouterr().out


def test_a_file_carries_its_own_network_and_awkward_text(tmp_path):
    written = flu(story='He said """no"""\\ \n<b>سعال</b>\x07', teaching_points=("a\nb",))
    files.save_scenario(written, tmp_path / "a.hdsbscenario")
    assert files.load_scenario(tmp_path / "a.hdsbscenario") == written
    assert list(files.network_of(written).nodes) == list(clinic().nodes)
    assert files.on_network(written, hdsb.load("asia")).embedded_network == ""


def test_a_file_saved_by_windows_reads_the_same(tmp_path):
    text = files.write(BUNDLED["scanner-down"]).replace("\n", "\r\n")
    (tmp_path / "a.txt").write_bytes(text.encode("utf-8-sig"))
    assert files.load_scenario(tmp_path / "a.txt") == BUNDLED["scanner-down"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version = 1", "version = 2", "format version 2"),
        ("hdsb-scenario", "hdsb-network", "not a scenario"),
        ("budget =", "bugdet =", "bugdet"),
        ("budget = 1500.0", "budget = -1", "budget"),
        ("budget = 1500.0", "budget = nan", "budget"),
        ("title = ", "title = “", "line 3"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(FileError, match=cause):
        files.read(files.write(BUNDLED["scanner-down"]).replace(old, new))


def test_a_seed_is_one_patient_with_no_second_disease_unless_named():
    base = BUNDLED["pressure-at-rest"]
    network = hdsb.load(base.network)
    patients = [patient(msgspec.structs.replace(base, seed=seed)) for seed in range(30)]
    assert patients[1] == patient(base)
    assert len({tuple(each.values()) for each in patients}) > 20
    for each in patients:
        assert [node for node, state in network.diagnoses if each[node] == state] == ["acs"]
        assert each["arm"] == "Both arms"
    assert patient(msgspec.structs.replace(base, also=("Reflux",)))["reflux"] == "Yes"


def test_the_rest_is_drawn_given_the_diagnosis():
    drawn = [patient(flu(seed=seed, findings={}))["Fever"] == "yes" for seed in range(200)]
    assert fmean(drawn) == pytest.approx(0.9, abs=0.06)


def test_every_problem_is_named_at_once():
    wrong = flu(
        title=" ",
        diagnosis="Flue",
        findings={"Fever": "maybe", "Clot": "yes"},
        time_limit=30,
        budget=5,
        changes=(Change(at=40, announce="Worse"),),
        marks=(
            Mark(step="Scan", mark=Verdict.REQUIRED),
            Mark(step="scan", mark=Verdict.HARMFUL, after=10),
            Mark(step="Cough", mark=Verdict.REQUIRED),
        ),
    )
    with pytest.raises(ScenarioError) as raised:
        cast(wrong)
    causes = (
        "title|Did you mean|no state “maybe”|is a diagnosis|time limit|two marks|arrival|budget"
    )
    problems = zip(causes.split("|"), raised.value.problems, strict=True)
    assert [problem for cause, problem in problems if cause not in problem] == []


def test_an_impossible_patient_a_missing_complaint_and_a_true_error_are_refused():
    certain = network_of(disease("D", 0.5), sign("A", "D", 1, 0), sign("B", "D", 1, 0))
    told = Scenario(title="T", network="", diagnosis="D", presenting={"A": "yes"})
    with pytest.raises(ScenarioError, match=r"cannot exist.*B"):
        cast(files.on_network(msgspec.structs.replace(told, findings={"B": "no"}), certain))
    with pytest.raises(ScenarioError, match="abnormal presenting"):
        cast(flu(presenting={"Cough": "no"}))
    with pytest.raises(ScenarioError, match="is the truth"):
        cast(flu(misleading=(Misleading(finding="Scan", reads="no"),)))


def test_the_preview_warns_of_a_giveaway_and_of_a_policy_that_disagrees():
    hidden = flu(title="The clot", diagnosis="Clot", changes=(Change(at=500, announce="Worse"),))
    text = " ".join(as_text(preview(cast(hidden))).split())
    assert "The title names the hidden diagnosis" in text
    assert "HDSB ends with Flu" in text
    assert "before the change at minute 500" in text


def test_the_preview_scores_the_policy_as_a_class_would_score_it():
    scenario = flu(marks=(Mark(step="Hair", mark=Verdict.REQUIRED),))
    total = score(simulate(prepare(scenario).begin("Learner 1"), "policy").log).total
    text = " ".join(as_text(preview(cast(scenario))).split())
    assert total < 100
    assert f"Follows HDSB's suggestions: {total:.0f} Missed: Hair" in text


def test_variants_get_harder_and_are_the_same_for_one_seed(tmp_path):
    network = hdsb.load("chest-pain")
    model = model_of(network)
    early = [n.id for n in network.nodes.values() if n.stage in ("history", "examination")]

    def ease(scenario):
        states = patient(scenario)
        assert states["pe"] == "Yes"
        assert states["age"] != "Under 18"
        assert "embolism" not in f"{scenario.title} {scenario.story}".lower()
        return model.outlook({n: states[n] for n in early}).probability[model.position["pe", "Yes"]]

    made = {d: list(islice(variants(network, "pe", d, seed=3), 4)) for d in Difficulty}
    for easy, medium, hard in zip(*made.values(), strict=True):
        assert ease(easy) > ease(medium) > ease(hard)
    first = next(variants(network, "pe", Difficulty.HARD, seed=3))
    assert first == made[Difficulty.HARD][0]
    assert save_variant(first, tmp_path) != save_variant(first, tmp_path)


def test_variants_need_a_diagnosis_that_can_present():
    with pytest.raises(BadValueError, match="no complaint"):
        next(variants(network_of(disease("D", 0.5), disease("E", 0.5), sign("A", "E", 1, 0)), "D"))


def test_a_scenario_from_a_case_holds_nothing_that_identifies_it():
    case = hdsb.Case(hdsb.load("chest-pain"))
    case.user = "QZX"
    case.identify("Secret Name", "7654321")
    case.observe("chest_pain", "yes")
    case.observe("age", 97)
    case.observe(
        "saturation", 83, treatment="secret oxygen", taken_at=case.now - timedelta(hours=1)
    )
    case.note("secret address")
    case.note("secret tattoo", finding=True)
    case.close_risk("acs", reason="secret reason")
    with pytest.raises(CaseError, match="Diagnose the case first"):
        from_case(case.log)
    case.diagnose("pe")
    scenario = from_case(case.log)
    text = files.write(scenario)
    assert not re.search(rf"(?i)secret|QZX|7654321|97|83|{case.id}|{case.now.year}", text)
    assert scenario.presenting == {"chest_pain": "Yes", "age": "65 or over"}
    assert patient(scenario)["saturation"] == "Low"


@pytest.mark.parametrize("name", ["alarm", "chest-pain", "acute-care"])
def test_every_typed_number_survives_the_file(name):
    network = hdsb.load(name)
    for node in (node for node in network.nodes.values() if node.measure):
        for state, (low, high) in node.measure.ranges.items():
            typed = f"{node.id} = {node.measure.show((low + high) / 2)}"
            assert node.read(read_finding(network, typed)[1])[0] == state


def test_steps_and_diagnoses_are_found_by_any_of_their_names():
    network = hdsb.load("chest-pain")
    assert matching_steps(network, "ecg")[0] == network.panels["ECG"]
    assert matching_steps(network, "wheeze")[0] == network.panels["Chest examination"]
    assert matching_diagnoses(network, "PE")[0].label == "Pulmonary embolism"
