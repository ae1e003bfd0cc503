from dataclasses import replace

import pytest
import torch

import hdsb
from hdsb.evaluation.patients import Unlisted
from hdsb.inquiry.policy_file import open_policy
from hdsb.inquiry.published import INPUTS
from hdsb.training.published.cases import read_cohort
from hdsb.training.published.export import as_onnx
from hdsb.training.published.run import Run
from hdsb.training.published.settings import PARTS, Method, Settings
from hdsb.training.published.simulator import play
from tests.training.published.toy import toy_cohort, toy_lines, written

METHODS = [method for method in Method if method is not Method.BUNDLED]


def small(method, rounds, **changes):
    return Settings(method, rounds, dialogues=64, width=64, **changes)


def trained(cohort, settings, checkpoint):
    list((run := Run(cohort, settings, checkpoint)).rounds())
    return run


def weights(run):
    return torch.nn.utils.parameters_to_vector(run.system.parameters())


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    return toy_cohort(tmp_path_factory.mktemp("toy"))


@pytest.fixture(scope="module", params=METHODS)
def run(request, cohort, tmp_path_factory):
    return trained(
        cohort,
        small(request.param, 24 if request.param is Method.MEDRIA else 12),
        tmp_path_factory.mktemp("run") / "checkpoint",
    )


def test_each_method_learns_the_toy_task(run):
    # The opening alone gives 50%, and there are eight questions.
    assert run.curve[-1].accuracy == 100
    assert run.curve[-1].questions < 8


def test_a_resumed_run_ends_as_the_unbroken_one(run, cohort):
    resumed = Run(cohort, run.settings, run._checkpoint)
    assert resumed.done == run.done // 10 * 10
    list(resumed.rounds())
    assert torch.equal(weights(resumed), weights(run))
    assert resumed.curve == run.curve


def test_onnx_gives_pytorchs_outputs_all_through_dialogues(run, cohort, tmp_path):
    (tmp_path / "p.onnx").write_bytes(as_onnx(run.system, cohort.knowledge, "a test"))
    turns = play(cohort, torch.arange(20), run.system.choose)
    answers, opening, turn = turns.state(cohort)
    inputs = answers.long(), opening, turn, turns.memory.roll(1, 0) * (turn > 0)[:, None]
    arrays = {name: tensor.numpy() for name, tensor in zip(INPUTS, inputs, strict=True)}
    found = open_policy(tmp_path / "p.onnx").run(arrays)
    for theirs, ours in zip(run.system(*inputs), found, strict=True):
        assert ours == pytest.approx(theirs.detach().numpy(), abs=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_one_seed_gives_one_result_and_each_switch_changes_it(method, cohort, tmp_path):
    settings = small(method, 2 if method is Method.MEDRIA else 1)
    others = [replace(settings, without=(part,)) for part in PARTS.get(method, ())]
    if method is Method.HRL:
        others += replace(settings, seed=1), replace(settings, double=True)
    first, again, *changed = (
        weights(trained(cohort, each, tmp_path / str(i)))
        for i, each in enumerate([settings, settings, *others])
    )
    assert torch.equal(first, again)
    assert not any(torch.equal(first, other) for other in changed)


def test_a_checkpoint_of_other_cases_is_refused(cohort, tmp_path):
    Run(cohort, small(Method.HRL, 1), tmp_path / "a")
    with pytest.raises(hdsb.HdsbError, match="other settings or cases"):
        Run(cohort.part(torch.arange(100)), small(Method.HRL, 1), tmp_path / "a")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"implicit": ["Cough"]}, "line 6: Expected `object`"),
        ({"group": "belly"}, "line 6: its group is .belly., but an earlier case"),
        ({"group": None}, "line 6: it has no group"),
        ({"disease": ["Asthma", "Ulcer"]}, "line 6: without --network"),
        ({"implicit": {"Fever": 38.5}}, "line 6: without --network"),
    ],
)
def test_a_faulty_case_is_named_by_its_line(change, message, tmp_path):
    lines = list(toy_lines(8))
    lines[5] |= change
    with pytest.raises(hdsb.HdsbError, match=message):
        read_cohort(written(tmp_path / "cases.jsonl", lines), None, Unlisted.NO)
