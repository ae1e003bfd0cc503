"""No command replaces a file unless it is told to."""

from pathlib import Path

import pytest

from hdsb.cli import train

OWN = b"Somebody's work"


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("attempts").mkdir()


@pytest.mark.parametrize(
    ("command", "name", "content"),
    [
        ("evaluate asia -p greedy --patients 4 --jobs 1 --plot", "a.svg", b"<svg"),
        ("teach handout low-venous-pressure", "a.hdsbhandout", b"handout"),
        ("teach class attempts --csv", "a.csv", b"Learner"),
    ],
)
def test_a_file_is_replaced_only_by_force(hdsb_command, command, name, content):
    Path(name).write_bytes(OWN)
    status, out, err = hdsb_command(*command.split(), name)
    assert (status, out, "--force" in err, Path(name).read_bytes()) == (2, "", True, OWN)
    assert hdsb_command(*command.split(), name, "--force")[0] == 0
    assert content in Path(name).read_bytes()


@pytest.mark.parametrize(
    ("model", "name"), [("symptoms", "m.onnx"), ("policy", "m.onnx"), ("policy", "m.curve.png")]
)
def test_training_stops_at_a_file_before_it_starts(hdsb_command, monkeypatch, model, name):
    monkeypatch.setattr(train, "find_spec", lambda _: True)
    Path(name).write_bytes(OWN)
    status, _, err = hdsb_command("train", model, "-o", "m.onnx")
    assert (status, f"{name} already exists" in err, Path(name).read_bytes()) == (2, True, OWN)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("teach class attempts --csv attempts", "it is a folder"),
        ("teach class attempts", "--force does not apply"),
        ("evaluate asia", "--force does not apply"),
    ],
)
def test_force_needs_a_file_to_replace(hdsb_command, command, message):
    status, _, err = hdsb_command(*command.split(), "--force")
    assert (status, message in err) == (2, True)
