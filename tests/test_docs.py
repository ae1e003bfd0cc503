import re
import shlex
from pathlib import Path

import pytest

import hdsb
from hdsb.exchange.fhir_export import export_bundle
from hdsb.ward.site import load_site
from tests.learning.clinic_table import drawn_rows, flu_rows, saved

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert found
    return found


def commands(page):
    """Those that stand on a line of their own, but for training and the bare window."""
    text = (ROOT / page).read_text("utf-8")
    found = re.findall(r"^(?:hdsb|python3 run\.py) +(?!train|test|#| )(.+)", text, re.MULTILINE)
    assert found
    return [shlex.split(line, comments=True) for line in found]


@pytest.fixture
def named_files(tmp_path, monkeypatch, alarm):
    """The working folder holds the files that the pages name."""
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, flu_rows(60))
    saved(tmp_path, flu_rows(3, seed=1), "new.xlsx")
    unseen = alarm.nodes.keys() - {"Hypovolemia", "CVP", "BP"}
    saved(tmp_path, drawn_rows(hdsb.Engine(alarm), 20, hidden=unseen), "ward.xlsx")
    hdsb.save(hdsb.load("asia"), "model.xdsl")
    case = hdsb.Case(alarm)
    case.observe("BP", "85/50")
    export_bundle(case.log, case.now, "results.json")


@pytest.mark.usefixtures("named_files")
@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("README.md", "Hypovolaemia"),
        ("docs/library.md", "Cardiac output: "),
        ("docs/engine.md", ""),
        ("docs/fhir.md", "Blood pressure"),
        ("docs/learning.md", "flu"),
        ("docs/other-formats.md", ""),
        ("docs/text.md", ""),
    ],
)
def test_a_pages_python_examples_run(page, printed, capsys):
    for code in blocks(page, "python"):
        exec(code, {})
    assert printed in capsys.readouterr().out


@pytest.mark.usefixtures("named_files")
@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        *(f"docs/{name}.md" for name in ("learning", "library", "other-formats", "text")),
        *(f"docs/networks/{name}.md" for name in ("acute-care", "asia", "chest-pain")),
    ],
)
def test_a_pages_commands_run_in_the_order_given(page, hdsb_command):
    for arguments in commands(page):
        status, out, error = hdsb_command(*arguments)
        assert status == 0, (arguments, error)
        assert out or "Wrote" in error, arguments


def test_the_example_network_and_site_file_load(tmp_path, alarm):
    (tmp_path / "toe.hdsb").write_text(blocks("docs/network-format.md", "toml")[0], "utf-8")
    assert hdsb.load(tmp_path / "toe.hdsb").nodes["Urate"].read("500 µmol/L") == ("high", 500)
    (tmp_path / "site.toml").write_text(blocks("docs/site.md", "toml")[0], "utf-8")
    assert load_site(tmp_path / "site.toml").terms(alarm).unavailable == ("LVEDVolume",)


def test_every_link_between_pages_leads_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md")):
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
