"""What an installed or frozen HDSB needs of the command line."""

import json
import os
import subprocess
import sys

import pytest

from hdsb.cli import main, self_checks, window
from hdsb.cli.self_checks import CHECKS


def test_the_self_test_passes_and_stays_away_from_the_users_files(
    hdsb_command, home, tmp_path, monkeypatch
):
    (tmp_path / "site.toml").write_text("not a site file")
    monkeypatch.setenv("HDSB_SITE", str(tmp_path / "site.toml"))
    status, out, _ = hdsb_command("self-test")
    assert (status, out.splitlines()[-1]) == (0, f"{len(CHECKS)} passed, 0 failed"), out
    assert not home.exists()
    assert os.environ["HDSB_HOME"] == str(home)
    assert os.environ["HDSB_SITE"] == str(tmp_path / "site.toml")


def test_a_wrong_answer_fails_the_self_test_and_the_other_checks_still_run(
    hdsb_command, monkeypatch
):
    example = self_checks.example_case

    def another_case(network):
        case = example(network)
        case.observe("PCWP", "Low")
        return case

    monkeypatch.setattr(self_checks, "example_case", another_case)
    monkeypatch.setattr(self_checks, "CHECKS", {k: CHECKS[k] for k in ("inference", "agents")})
    status, out, _ = hdsb_command("self-test")
    assert status == 1
    assert "FAILED inference" in out
    assert "expected ('Hypovolemia', 0.7419)" in out
    assert out.endswith("1 passed, 1 failed\n")


def test_a_progress_bar_does_without_standard_streams(tmp_path, monkeypatch):
    table, output = tmp_path / "cases.csv", tmp_path / "results.csv"
    table.write_text("CVP\nLow\nHigh\n")
    arguments = ["hdsb", "diagnose", "alarm", "--cases", str(table), "-o", str(output)]
    with monkeypatch.context() as patch:
        patch.setattr(sys, "argv", arguments)
        for name in ("stdin", "stdout", "stderr"):
            patch.setattr(sys, name, None)
        with pytest.raises(SystemExit) as stop:
            main()
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            stream.close()
    assert not stop.value.code
    assert "Hypovolaemia" in output.read_text("utf-8")


def test_a_frozen_build_says_where_to_train(hdsb_command, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    status, _, error = hdsb_command("train", "policy")
    assert status == 2
    assert "the installed program leaves out" in error


@pytest.mark.parametrize("before", [(), ("open",)])
def test_a_file_on_the_command_line_goes_to_the_window(hdsb_command, monkeypatch, before):
    opened = []

    class App:
        def run(self, libraries, file):
            opened.append(file.name)
            return 0

    monkeypatch.setattr(window, "_qt_app", App)
    assert hdsb_command(*before, "bed 4.hdsbcase")[0] == 0
    assert opened == ["bed 4.hdsbcase"]


def test_on_windows_onnxruntime_is_loaded_before_qt_and_without_telemetry():
    code = """
import json, os, sys, types
from hdsb.cli import window

window.sys, seen = types.SimpleNamespace(platform="win32"), []

class Watch:
    def find_spec(self, name, *_):
        if name in ("onnxruntime", "PySide6"):
            seen.append([name, os.environ.get("ORT_DISABLE_TELEMETRY")])
        if name == "PySide6":
            sys.exit(print(json.dumps(seen)))

sys.meta_path.insert(0, Watch())
window._qt_app()
"""
    rest = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    seen = json.loads(subprocess.check_output([sys.executable, "-c", code], env=rest))
    assert seen == [["onnxruntime", "1"], ["PySide6", "1"]]
