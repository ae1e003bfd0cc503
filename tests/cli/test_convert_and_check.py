import pytest

import hdsb
from tests.inference.shapes import tangle
from tests.network.samples import RASH, SAMPLES, changed


@pytest.fixture
def run(hdsb_command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ward.dne").write_text(changed(".dne", "0.75", "0.749"))
    (tmp_path / "ward.bif").write_text(SAMPLES[".bif"])
    (tmp_path / "wrong.net").write_text(changed(".net", "0.96", "0.5"))
    return hdsb_command


def test_convert_writes_the_file_and_says_what_changed_on_the_way(run):
    status, out, err = run("convert", "ward.dne", "ward.xdsl")
    assert (status, err) == (0, "")
    assert "Wrote ward.xdsl: 3 nodes." in out
    assert "Rounded rows were scaled to sum to 1: Drug." in out
    assert hdsb.load("ward.xdsl").nodes["Rash"].table.tolist() == RASH.tolist()
    assert "Hugin cannot hold the can't-miss threshold" in run("convert", "alarm", "alarm.net")[1]


def test_convert_replaces_a_file_only_when_forced_and_only_with_a_sound_one(run, tmp_path):
    for arguments, message in ((["alarm"], "--force"), (["wrong.net", "--force"], "sums to")):
        status, _, err = run("convert", *arguments, "ward.bif")
        assert status == 2
        assert message in err
        assert (tmp_path / "ward.bif").read_text() == SAMPLES[".bif"]
    assert run("convert", "alarm", "ward.bif", "--force")[0] == 0
    assert len(hdsb.load("ward.bif").nodes) == 37


def test_check_goes_on_past_a_bad_file_and_ends_with_status_2(run):
    status, out, err = run("check", "--no-sense", "wrong.net", "ward.bif", "absent.xdsl", "asia")
    assert status == 2
    assert "ward.bif: 3 nodes, 2 arcs, 17 probabilities, 4 diagnoses, 1 finding.\nasia: " in out
    assert "wrong.net: line 12: node “Rash”" in err
    assert "absent.xdsl" in err


def test_check_prints_the_priors_and_the_sense_check(run):
    status, out, _ = run("check", "ward.bif", "--priors")
    assert status == 0
    # 0.25 × 0.1625 + 0.75 × 0.0175
    assert "Rash: yes 0.05375, no 0.94625" in out
    assert "Drug makes Rash more likely: 16% against 1." in out


def test_a_sense_check_past_its_limit_does_not_make_the_file_unsound(run, monkeypatch):
    monkeypatch.setattr("hdsb.editing.sense.MAX_PAIRS", 1)
    status, out, _ = run("check", "ward.bif")
    assert status == 0
    assert "The sense check takes at most 1 pairs" in out


def test_check_accepts_a_file_too_large_for_the_engine_and_says_so(run):
    hdsb.save(tangle(100, 3), "tangle.bif")
    status, out, _ = run("check", "tangle.bif", "--no-sense")
    assert status == 0
    assert "too large for a case" in out
    assert "of memory; the limit is 1 GB" in out
