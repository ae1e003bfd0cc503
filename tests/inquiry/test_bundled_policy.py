import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import hdsb
from hdsb.case.packing import export_case, import_case
from hdsb.errors import FileError
from hdsb.evaluation.inquiry import Inquirer
from hdsb.evaluation.patients import simulate
from hdsb.inquiry.features import STEP_FEATURES
from hdsb.inquiry.learned import Learned
from hdsb.inquiry.policy_file import bundled_policy, open_policy
from hdsb.inquiry.situation import Terms
from hdsb.network import Naming, Node, Role, Stage
from hdsb.training.policy.random_networks import random_network
from tests.clinic import case_with, disease, ids, network_of, sign


def test_the_file_records_how_it_was_made_and_no_path():
    model = bundled_policy()
    assert model.metadata["step features"].split("; ") == list(STEP_FEATURES)
    assert model.metadata["command"].startswith("hdsb train policy")
    assert f"--seed {model.metadata['seed']}" in model.metadata["command"]
    assert b".py" not in model.path.read_bytes()


@pytest.mark.parametrize("damage", ["missing", "empty", "cut short", "weights zeroed", "other"])
def test_a_missing_or_damaged_file_is_named(tmp_path, damage):
    good, path = bundled_policy().path.read_bytes(), tmp_path / "my policy.onnx"
    middle = len(good) // 2
    content = {
        "empty": b"",
        "cut short": good[:middle],
        "weights zeroed": good[:middle] + bytes(2000) + good[middle + 2000 :],
        "other": good.replace(b"hdsb inquiry policy", b"some other program!"),
    }
    if damage in content:
        path.write_bytes(content[damage])
    with pytest.raises(FileError, match=r"my policy\.onnx"):
        open_policy(path)


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="needs Linux's /proc")
def test_a_suggestion_opens_no_socket_and_imports_no_pytorch():
    code = """
import os, sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(3))
import hdsb
case = hdsb.Case(hdsb.load("alarm"))
case.observe("CVP", "Low")
assert case.assess().next_steps
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
assert "onnxruntime" in sys.modules and "torch" not in sys.modules
opened = [os.path.realpath(f"/proc/self/fd/{n}") for n in os.listdir("/proc/self/fd") if int(n) > 2]
assert not [name for name in opened if "socket:" in name]
"""
    assert subprocess.run([sys.executable, "-c", code], check=False, timeout=120).returncode == 0


def test_a_slower_pace_asks_more_and_is_right_more_often():
    network = random_network(204)
    patients, ends = simulate(network, 60), []
    for pace in hdsb.Pace:
        inquirer, policy = Inquirer(network, Terms(), pace), Learned(bundled_policy(), pace.thrift)
        runs = [inquirer.inquire(patient, policy) for patient in patients]
        ends.append(np.mean([(run.cost, run.confidence) for run in runs], axis=0))
    assert (np.diff(ends, axis=0) > 0).all()


def test_the_pace_is_kept_with_the_case_and_a_wrong_one_is_refused(alarm, tmp_path):
    case = case_with(alarm, CVP="Low")
    case.set_pace("Thorough")
    export_case(case.log, tmp_path / "a.hdsbcase")
    assert import_case(tmp_path / "a.hdsbcase").state.pace is hdsb.Pace.THOROUGH
    with pytest.raises(hdsb.HdsbError, match="quick, standard, thorough"):
        case.set_pace("fast")


def test_at_equal_cost_it_moves_from_history_to_examination_to_tests():
    signs = [
        sign(stage.value, "D", 0.88 + 0.01 * i, 0.1, stage=stage) for i, stage in enumerate(Stage)
    ]
    case = case_with(network_of(disease("D", 0.5), sign("A", "D", 0.5, 0.5), *signs), A="yes")
    taken = []
    for answer in ("yes", "no", "yes"):
        taken.append(case.assess().next_steps[0].node)
        case.observe(taken[-1], answer)
    assert taken == ["history", "examination", "test"]


def test_it_goes_back_to_a_question_after_a_test():
    signs = sign("Test", "D", 0.6, 0.4), sign("Question", "D", 0.9, 0.1, stage=Stage.HISTORY)
    case = case_with(network_of(disease("D", 0.5), *signs), Test="yes")
    assert ids(case.assess().next_steps) == ["Question"]


def test_the_reason_names_the_diagnoses_that_a_step_separates():
    states = ("embolism", "pneumonia", "asthma")
    cause = Node.create(
        "Cause",
        role=Role.DIAGNOSIS,
        states=states,
        table=np.array([0.49, 0.5, 0.01]),
        diagnoses={state: Naming(state) for state in states},
    )

    def symptom(name, *chances):
        fields = {"role": Role.FINDING, "stage": Stage.HISTORY, "states": ("yes", "no")}
        table = np.array([[chance, 1 - chance] for chance in chances])
        return Node.create(name, parents=("Cause",), table=table, **fields)

    network = network_of(cause, symptom("Pain", 0.5, 0.5, 0.5), symptom("Fever", 0.1, 0.9, 0.1))
    [step] = case_with(network, Pain="yes").assess().next_steps
    assert step.why == "Separates pneumonia from embolism"


def test_it_skips_a_test_that_tells_much_but_could_not_change_the_diagnosis():
    nodes = disease("D", 0.9), sign("A", "D", 0.5, 0.5), sign("B", "D", 0.85, 0.2, cost=3)
    now = case_with(network_of(*nodes), A="yes").assess()
    assert now.value("B") > 4 * now.network.about.least_value
    assert now.what_if("B")[1].differential[0].probability > 0.6
    assert now.enough
