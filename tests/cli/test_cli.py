import json
import os
import subprocess
import sys

import pytest

import hdsb
from tests.clinic import disease, network_of, sign


@pytest.fixture
def certain(tmp_path):
    path = tmp_path / "certain.hdsb"
    hdsb.save(network_of(disease("D", 0.5), sign("A", "D", 1, 0), sign("B", "D", 1, 0)), path)
    return path


def test_diagnose_prints_the_assessment(hdsb_command):
    status, out, err = hdsb_command("diagnose", "alarm", "-f", "cvp=low")
    assert (status, err) == (0, "")
    assert "Hypovolaemia 74% (RI 7.71)" in out
    assert "Not covered:" in out


def test_json_has_the_librarys_names_and_values(hdsb_command, alarm):
    found = json.loads(
        hdsb_command("diagnose", "alarm", "-f", "CVP=Low", "-f", "BP=85", "--json")[1]
    )
    case = hdsb.Case(alarm)
    case.observe("CVP", "Low")
    case.observe("BP", 85)
    now = case.assess()
    for name in ("hypotheses", "differential", "open_risks", "red_flags"):
        assert found[name] == [vars(item) for item in getattr(now, name)] != []
    assert [step["question"] for step in found["next_steps"]] == [
        s.question for s in now.next_steps
    ]
    assert found["enough"] is False


def test_an_infinite_ranking_index_is_null_in_json(hdsb_command, certain):
    out = hdsb_command("diagnose", certain, "-f", "A=yes", "--json")[1]
    assert json.loads(out)["hypotheses"][0]["ranking_index"] is None
    assert "Infinity" not in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["alarm", "-f", "CVPP=Low"], "Did you mean “CVP”"),
        (["alarm", "-f", "CVP=Lowish"], "no state “Lowish”"),
        (["alarm", "-f", "BP=9000"], "not plausible"),
        (["alarm", "-f", "CVP"], "needs a value"),
        (["alarm", "-f", "CVP=Low", "-f", "cvp=High"], "given twice"),
        (["missing.bif"], "missing.bif"),
        ([None, "-f", "A=yes", "-f", "B=no"], "A: yes"),
    ],
)
def test_a_users_error_is_one_line_on_standard_error_and_status_2(
    hdsb_command, certain, arguments, cause
):
    status, out, err = hdsb_command("diagnose", *(argument or certain for argument in arguments))
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert cause in err


def test_diagnose_uses_the_sites_terms(hdsb_command, home):
    home.mkdir()
    (home / "site.toml").write_text("tests.alarm.Press.available = false")
    assert "peak airway" not in hdsb_command("diagnose", "alarm", "-f", "CVP=Low")[1]


def test_networks_lists_the_bundled_ones_and_describes_one(hdsb_command):
    assert "alarm: Ventilated patient (ALARM)" in hdsb_command("networks")[1]
    assert "Low (under 2 mmHg), Normal (2 to under 9 mmHg)" in hdsb_command("networks", "alarm")[1]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
@pytest.mark.parametrize(
    ("environment", "prelude", "advice"),
    [
        ({}, "", "no display"),
        ({"QT_QPA_PLATFORM": "missing"}, "", "sudo apt install"),
        ({"QT_QPA_PLATFORM": "xcb"}, "sys.modules['PySide6.QtGui'] = None", "sudo apt install"),
    ],
)
def test_without_a_display_or_a_qt_library_the_command_says_what_to_do(
    environment, prelude, advice
):
    rest = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and not k.startswith("QT_")}
    code = f"import sys\n{prelude}\nfrom hdsb.cli import main\nmain()"
    done = subprocess.run(
        [sys.executable, "-c", code], env=rest | environment, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert advice in done.stderr
    assert "Traceback" not in done.stderr


def test_the_command_line_loads_none_of_the_heavy_libraries():
    code = "import sys, hdsb.cli; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"PySide6", "matplotlib", "pgmpy", "networkx", "scipy"}.isdisjoint(loaded)


def test_numpy_loads_only_after_the_program_has_limited_its_threads():
    code = (
        "import os, sys, hdsb.__main__ as program; print('numpy' in sys.modules)\n"
        "try: program.start()\n"
        "finally: print(os.environ['OPENBLAS_NUM_THREADS'])"
    )
    plain = {k: v for k, v in os.environ.items() if k != "OPENBLAS_NUM_THREADS"}
    said = subprocess.check_output([sys.executable, "-c", code, "--help"], env=plain, text=True)
    assert (said.split()[0], said.split()[-1]) == ("False", "1")


def test_every_public_name_can_be_found_and_no_other():
    assert set(hdsb.__all__) <= set(dir(hdsb))
    assert [getattr(hdsb, name).__name__ for name in hdsb.__all__] == hdsb.__all__
    assert not hasattr(hdsb, "Node")


def test_the_pace_changes_how_far_the_steps_go(hdsb_command, tmp_path):
    nodes = disease("D", 0.5), sign("A", "D", 0.5, 0.5), sign("B", "D", 0.9, 0.1, cost=50)
    hdsb.save(network_of(*nodes), path := tmp_path / "dear.hdsb")
    enough = [
        json.loads(hdsb_command("diagnose", path, "-f", "A=yes", "--pace", pace, "--json")[1])[
            "enough"
        ]
        for pace in ("quick", "Thorough")
    ]
    assert enough == [True, False]


def test_a_network_is_learned_from_cases_and_evaluated_on_them(hdsb_command, tmp_path):
    cases, network, plot = (tmp_path / name for name in ("$c$.jsonl", "n.hdsb", "p.svg"))
    lines = (
        {"disease": disease, "explicit": {"发热": True}, "implicit": {symptom: True}}
        for disease, symptom in (("Flu", "Aches"), ("Measles", "Rash")) * 10
    )
    cases.write_text("\n".join(map(json.dumps, lines)), "utf-8")
    assert "2 diseases and 3 symptoms" in hdsb_command("learn", cases, "-o", network)[1]
    status, out, _ = hdsb_command(
        "evaluate", network, "--cases", cases, "--plot", plot, "--jobs", 1
    )
    assert status == 0
    words = " ".join(out.split())
    assert "bundled, stopping: price ×1 Accuracy, % 100.0 (83.2 to 100.0) Top 3" in words
    assert "Questions 1.00 Cost" in words
    assert "20 cases of $c$.jsonl" in plot.read_text("utf-8")
    found = json.loads(
        hdsb_command("evaluate", network, "-p", "everything", "--json", "--jobs", 1)[1]
    )
    assert found["results"][0]["figures"]["cost"]["value"] == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("evaluate", "asia", "-p", "gredy"), "Did you mean “greedy”?"),
        (("evaluate", "asia", "-p", "gone.onnx"), "Cannot read gone.onnx"),
        (("evaluate", "asia", "--plot", "curve.txt"), "Cannot write curve.txt"),
        (("evaluate", "asia", "--cases", "gone.jsonl"), "Cannot read gone.jsonl"),
        (("train", "policy", "-o", "policy.bin"), "must end in .onnx"),
    ],
)
def test_a_wrong_policy_or_file_is_one_line(hdsb_command, arguments, message):
    status, out, err = hdsb_command(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
