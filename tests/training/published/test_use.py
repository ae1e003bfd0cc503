"""A trained file in place of the bundled policy: in a case, a command and the evaluator."""

import json
import shutil
from copy import replace

import numpy as np
import pytest

import hdsb
from hdsb.case import events as ev
from hdsb.case import policies
from hdsb.case.store import Store
from hdsb.evaluation.inquiry import Inquirer
from hdsb.evaluation.patients import from_consultations
from hdsb.inquiry.policy_file import bundled_policy, open_policy
from hdsb.inquiry.published import Published
from hdsb.inquiry.situation import Pace, Terms
from hdsb.learning.consultations import read_consultations
from hdsb.network import Network, Stage
from tests.clinic import case_with, disease, ids, network_of, sign, ward_network
from tests.training.published.toy import DISEASES, NOISE
from tests.training.published.toy_policy import toy_folder


@pytest.fixture(scope="module")
def folder():
    return toy_folder()


@pytest.fixture(scope="module")
def network(folder):
    return hdsb.load(folder / "toy.hdsb")


def test_the_command_leaves_the_file_and_its_curve_and_no_checkpoint(folder):
    names = {path.name for path in folder.iterdir()}
    assert names == {"toy.jsonl", "toy.hdsb", "toy.onnx", "toy.curve.png"}
    recorded = open_policy(folder / "toy.onnx").metadata["command"]
    assert recorded.endswith("-o toy.onnx --method hrl --cases toy.jsonl --seed 0 --rounds 4")


def test_a_case_takes_the_steps_that_the_evaluator_takes(folder, network):
    system = Published(open_policy(folder / "toy.onnx"), network)
    patients = from_consultations(network, read_consultations(folder / "toy.jsonl")).patients
    for patient in patients[:8]:
        case, taken = case_with(network, **patient.opening), []
        case.use_policy(folder / "toy.onnx")
        while steps := case.assess().next_steps:
            taken.append(steps[0].nodes)
            case.observe(steps[0].node, patient.answers[steps[0].node])
        inquiry = Inquirer(network, Terms(), Pace.STANDARD).inquire(patient, system)
        assert inquiry.asked == tuple(taken)
        assert inquiry.right
        assert inquiry.own_right


def test_an_open_risk_leads_whatever_the_system_prefers(folder):
    symptoms = {name for _, *names in DISEASES.values() for name in names} - {"Cough"}
    network = network_of(
        disease("Flu", 0.3),
        disease("Clot", 0.1, 0.02),
        sign("Cough", "Flu", 0.9, 0.1, stage=Stage.HISTORY),
        sign("Itch", "Clot", 0.99, 0.01, stage=Stage.HISTORY),
        *(sign(n, "Flu", 0.9, 0.1, stage=Stage.HISTORY) for n in {*symptoms, *NOISE} - {"Itch"}),
    )
    case = case_with(network, Cough="yes")
    case.use_policy(folder / "toy.onnx")
    assert ids(case.assess().next_steps)[0] == "Itch"
    assert not case.assess().enough


def test_a_mismatch_names_the_findings_that_differ_and_changes_nothing(folder, network):
    nodes = [n for n in network.nodes.values() if n.label not in ("Itch", "Tired")]
    tired = network.nodes["Tired"]
    other = replace(network.nodes["Itch"], id="Rash", label="Rash")
    three = replace(tired, states=(*tired.states, "Very"), table=np.full((4, 3), 1 / 3))
    case = hdsb.Case(Network("other", [*nodes, other, three]))
    with pytest.raises(hdsb.HdsbError) as refusal:
        case.use_policy(folder / "toy.onnx")
    assert str(refusal.value).endswith(
        "Only the policy has: Itch. Only the network has: Rash. The states differ in: Tired."
    )
    assert not case.log.entries


def test_a_stored_case_keeps_its_policy_and_says_when_it_is_gone(folder, network, home, tmp_path):
    store = Store(tmp_path / "cases.sqlite")
    case = store.add(case_with(network, Cough=True))
    bundled = case.assess().next_steps
    case.use_policy(shutil.copy(folder / "toy.onnx", tmp_path / "mine.onnx"))
    (tmp_path / "mine.onnx").unlink()
    policies._opened.clear()
    assert store.open(case.id).assess().policy_note.startswith("Suggested by mine.onnx")
    policies._opened.clear()
    shutil.rmtree(home / "policies")
    now = store.open(case.id).assess()
    assert "missing or damaged" in now.policy_note
    assert now.next_steps == bundled
    case.use_policy(None)
    assert not case.assess().policy_note
    store.close()


def test_a_kept_copy_that_is_now_another_policy_is_not_used(folder, network, home, tmp_path):
    store = Store(tmp_path / "cases.sqlite")
    case = store.add(case_with(network, Cough=True))
    case.use_policy(folder / "toy.onnx")
    shutil.copy(bundled_policy().path, *(home / "policies").iterdir())
    policies._opened.clear()
    assert "missing or damaged" in store.open(case.id).assess().policy_note
    store.close()


def test_a_change_that_the_probe_cannot_see_is_still_refused(folder, tmp_path):
    content = (folder / "toy.onnx").read_bytes()
    (tmp_path / "p.onnx").write_bytes(content.replace(b"Asthma", b"Asthmo"))
    with pytest.raises(hdsb.HdsbError, match="has changed since it was written"):
        open_policy(tmp_path / "p.onnx")


def test_a_policy_chosen_before_the_case_is_stored_is_kept_too(tmp_path):
    case, store = case_with(ward_network(), Cough="yes"), Store(tmp_path / "cases.sqlite")
    case.use_policy(bundled_policy().path)
    store.add(case)
    policies._opened.clear()
    assert store.open(case.id).assess().policy_note.startswith("Suggested by")
    store.close()


def test_a_file_of_the_bundled_kind_serves_any_network():
    case = case_with(ward_network(), Cough="yes")
    before = case.assess().next_steps
    case.use_policy(bundled_policy().path)
    assert case.assess().next_steps == before
    assert "policy.onnx" in case.assess().policy_note


def test_a_digest_cannot_name_a_path(network):
    with pytest.raises(hdsb.HdsbError, match="SHA-256"):
        hdsb.Case(network).record(ev.PolicySet("a", "../a"))


def test_the_dialogue_opens_with_the_first_abnormal_finding_and_counts_awaited_results():
    case = case_with(ward_network(), Fever="no", Cough="yes", Blood="yes")
    case.order("Scan")
    opening, *turns = policies.dialogue(case.state)
    assert opening == (("Fever", "no"), ("Cough", "yes"))
    assert turns == [(("Blood", "yes"),), (("Scan", None),)]


def test_diagnose_and_evaluate_take_the_file(folder, hdsb_command):
    network, policy, cases = (folder / f"toy.{end}" for end in ("hdsb", "onnx", "jsonl"))
    status, out, _ = hdsb_command("diagnose", network, "-f", "Cough=yes", "--policy", policy)
    assert (status, "Suggested by toy.onnx" in out) == (0, True)
    status, _, said = hdsb_command("diagnose", "alarm", "--policy", policy)
    assert (status, "Only the policy has" in said) == (2, True)
    arguments = "evaluate", network, "--cases", cases, "--patients", 12, "-p", "bundled", "-p"
    ours, theirs = json.loads(hdsb_command(*arguments, policy, "--json")[1])["results"]
    assert (ours["figures"]["own accuracy"], theirs["figures"]["own accuracy"]["value"]) == (
        None,
        1,
    )
    assert hdsb_command(*arguments, policy, "--physician")[1].count("Kendall") == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--method hrl", "Give --cases, --network or both"),
        ("--method hrl --without vae", "hrl has no part called vae"),
        ("--method medria --double", "cannot be double"),
        ("--network alarm", "--network does not apply"),
        ("--method hrl --network alarm --cases CASES", "none of these cases' diseases"),
    ],
)
def test_options_that_cannot_work_are_refused_before_training(
    options, message, folder, hdsb_command, tmp_path
):
    options = [folder / "toy.jsonl" if word == "CASES" else word for word in options.split()]
    status, _, said = hdsb_command("train", "policy", "-o", tmp_path / "p.onnx", *options)
    assert (status, message in said, list(tmp_path.iterdir())) == (2, True, [])
