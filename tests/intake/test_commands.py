import io
import json
import subprocess
import sys

import pytest


def test_symptoms_lists_each_context_the_values_and_the_suggestions(hdsb_command):
    status, out, _ = hdsb_command("symptoms", "Cough, no fever. HR 120. Wife has a rash")
    assert status == 0
    assert out.startswith(
        "Present\n  R05    Cough “Cough”\nAbsent\n  R50.9  Fever “fever”\n"
        "Someone else's\n  R21    Rash “rash”\nValues, as written\n  Heart rate: 120\nSuggested"
    )


def test_symptoms_reads_a_windows_file_or_standard_input(hdsb_command, tmp_path, monkeypatch):
    content = "\ufeffعندي صداع\r\nبدون غثيان".encode()
    (tmp_path / "note.txt").write_bytes(content)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    for source in (("--file", tmp_path / "note.txt"), ("-",)):
        found = json.loads(hdsb_command("symptoms", *source, "--json")[1])["symptoms"]
        assert [(s["icd10"], s["present"], s["span"]) for s in found[:2]] == [
            ("R51", True, [5, 9]),
            ("R11", False, [16, 21]),
        ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "Give one text"),
        (("x" * 50_001,), "50,000"),
        (("--file", "missing.txt"), "missing.txt"),
        (("cough", "--model", __file__), "not an ONNX model"),
    ],
)
def test_bad_input_is_one_message(hdsb_command, arguments, cause):
    status, out, error = hdsb_command("symptoms", *arguments)
    assert (status, out, cause in error, error.count("\n")) == (2, "", True, 1)


def test_diagnose_enters_what_is_clear_and_lets_a_finding_settle_the_rest(hdsb_command):
    text = "chest pain, earache, no cough, trop 54, CRP 8"
    arguments = "diagnose", "chest-pain", "--text", text, "-f", "trop=54 ng/L"
    found = json.loads(hdsb_command(*arguments, "--json")[1])
    assert found["findings"] == {"chest_pain": "Yes", "cough": "No", "troponin": "High"}
    assert [p["options"] for p in found["text"]["proposals"] if not p["entered"]] == [
        ["8 mg/L", "8 mg/dL"]
    ]
    out = hdsb_command(*arguments)[1]
    assert "Earache (not in this network): Present" in out
    assert "Not entered. Settle one with --finding\n  • CRP" in out


def test_diagnose_warns_of_a_red_flag_that_the_network_cannot_hold(hdsb_command):
    out = hdsb_command("diagnose", "asia", "--text", "SOB, BP 70/40")[1]
    assert out.startswith("UNSTABLE: GET HELP NOW\n  • Low blood pressure")


def test_diagnose_warns_of_a_red_flag_that_it_did_not_enter(hdsb_command):
    out = hdsb_command("diagnose", "chest-pain", "--text", "BP 70/40, then 120/80")[1]
    assert out.startswith("RED FLAG IN THE TEXT\n  • Unconfirmed: Low blood pressure.")


def test_start_up_loads_no_reader_and_reading_loads_no_pytorch():
    code = (
        "import sys, hdsb, hdsb.cli; assert 'hdsb.intake.reader' not in sys.modules;"
        "assert hdsb.find_symptoms('cough')[0].present and 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], timeout=60).returncode == 0
