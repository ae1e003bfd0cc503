import csv
import shutil
import sys
from dataclasses import replace

import msgspec
import pytest

from hdsb.case import events as ev
from hdsb.case.packing import export_case
from hdsb.cli import main
from hdsb.errors import CaseError, FileError
from hdsb.teaching import intervals, tables
from hdsb.teaching.classroom import gather
from hdsb.teaching.experiment import comparisons
from hdsb.teaching.handout import prepare, save_attempt, save_handout
from hdsb.teaching.rubric import score
from hdsb.teaching.scenario import save_scenario
from tests.teaching.school import CLOT, FLU, flu, play


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "class").mkdir()
    return tmp_path / "class"


def hand_in(folder, log):
    save_attempt(log, folder / f"{log.header.id}.hdsbattempt")
    return log


def test_a_class_is_scored_from_its_events(folder):
    handout = prepare(flu())
    good = hand_in(folder, play(handout, "Fever", "Scan"))
    hasty = hand_in(folder, play(handout, answer=CLOT, learner="Learner 2"))
    hand_in(folder, play(handout, learner="Learner 3"))
    hand_in(folder, play(handout, "Fever", "Scan", learner="LEARNER  2"))
    room = gather(folder)
    assert [(r.learner[-1], r.number) for r in room.results] == [
        ("1", 1),
        ("2", 1),
        ("2", 2),
        ("3", 1),
    ]
    assert [row[:4] for row in tables.by_learner(room).rows[:2]] == [
        ("Learner 1", 1, score(good).total, 1),
        ("Learner 2", 1, score(hasty).total, 0),
    ]
    (scenario,) = tables.by_scenario(room).rows
    assert (scenario[1], scenario[3], scenario[4]) == (3, 2, pytest.approx(11 / 3))
    assert tables.missteps(room).rows[0] == ("Premature closure", "A cough", 2, 3)


def test_two_scenarios_of_one_title_are_kept_apart(folder):
    for scenario in (flu(), flu(support=ev.Support.FULL), flu(diagnosis="Clot")):
        hand_in(folder, play(prepare(scenario), learner=f"Learner {scenario.support}"))
    counts = [row[:2] for row in tables.by_scenario(gather(folder)).rows]
    assert counts == [("A cough", 2), ("A cough (version 2)", 1)]


def test_a_damaged_duplicate_or_foreign_file_is_named_and_skipped(folder):
    handout = prepare(flu())
    log = play(handout, "Fever")
    (folder / "sub").mkdir()
    save_attempt(log, folder / "sub" / "a")
    text = (folder / "sub" / "a").read_text()
    shutil.copy(folder / "sub" / "a", folder / "a copy.hdsbattempt")
    (folder / "cut.hdsbattempt").write_text(text[:-200])
    (folder / "flipped.hdsbattempt").write_text(text[:300] + text[300:320].swapcase() + text[320:])
    (folder / "newer.hdsbattempt").write_text(text.replace("attempt 1", "attempt 2"))
    (folder / "empty.hdsbattempt").touch()
    (folder / "photo.jpg").write_bytes(bytes(range(256)))
    (folder / ".DS_Store").touch()
    save_handout(handout, folder / "handout.hdsbattempt")
    export_case(log, folder / "case.hdsbcase")
    typed = ev.Observed((ev.Reading("Scan", "no", log.last_at),))
    forged = (
        *log.entries[:2],
        msgspec.structs.replace(log.entries[2], event=typed),
        *log.entries[3:],
    )
    save_attempt(replace(log, entries=forged), folder / "forged.hdsbattempt")
    room = gather(folder)
    assert len(room.results) == 1
    assert {each.name.split(".")[0]: each.reason for each in room.skipped} == {
        "a copy": "It is a duplicate of another file here.",
        "case": "It is not an HDSB attempt.",
        "cut": "It is damaged.",
        "empty": "It is not an HDSB attempt.",
        "flipped": "It is damaged.",
        "forged": "It is damaged.",
        "handout": "It is an HDSB handout, and not an HDSB attempt.",
        "newer": "It has format version 2, and this HDSB reads version 1.",
        "photo": "It is not an HDSB attempt.",
    }
    with pytest.raises(FileError, match="not a folder"):
        gather(folder / "photo.jpg")
    with pytest.raises(CaseError, match="Commit"):
        save_attempt(handout.begin("Learner 1").log, folder / "early")


def test_a_learners_name_stays_text_in_the_csv(folder, tmp_path):
    handout = prepare(flu())
    names = {"=1+1": "'=1+1", "@x": "'@x", "007": "'007", 'É, "z"': 'É, "z"', "a;=b": "a;'=b"}
    for name in names:
        hand_in(folder, play(handout, learner=name))
    tables.save_csv(tables.in_full(gather(folder)), tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["Learner"] for row in rows} == set(names.values())
    assert (rows[0]["Points: Safety"], rows[0]["Premature closure"]) == ("10.0", "yes")


def test_hidden_names_are_in_no_table(folder):
    hand_in(folder, play(prepare(flu()), learner="Secret"))
    (folder / "Secret.txt").touch()
    room = gather(folder).without_names()
    for make in (tables.by_learner, tables.in_full, tables.skipped):
        assert len(make(room).rows) == 1
        assert "Secret" not in str(make(room))


def test_intervals_agree_with_other_implementations():
    stats = pytest.importorskip("scipy.stats")
    one, other = [3.0, 9.5, 4.2, 8.8, 6.1], [12.0, 30.0]
    found = intervals.mean_difference(one, other)
    expected = stats.ttest_ind(one, other, equal_var=False).confidence_interval()
    assert (found.low, found.high) == pytest.approx(tuple(expected), rel=1e-5)
    expected = stats.ttest_1samp(one, 0).confidence_interval()
    assert (intervals.mean(one).low, intervals.mean(one).high) == pytest.approx(tuple(expected))
    proportion = pytest.importorskip("statsmodels.stats.proportion")
    found = intervals.share_difference([1] * 3 + [0] * 9, [1] * 7 + [0] * 3)
    expected = proportion.confint_proportions_2indep(3, 12, 7, 10, method="newcomb")
    assert (found.low, found.high) == pytest.approx(expected)
    assert intervals.mean([4.0]).low == float("-inf")


def test_the_experiment_counts_each_randomised_learner_once(folder):
    names = [f"Learner {n}" for n in range(8)]
    for title in ("One", "Two"):
        handout = prepare(flu(title=title)).randomised(names)
        for name, arm in handout.arms.items():
            steps, answer = (["Fever"], FLU) if arm is ev.Support.FULL else (["Scan"], CLOT)
            hand_in(folder, play(handout, *steps, answer=answer, learner=name))
            hand_in(folder, play(handout, "Hair", learner=name))
        hand_in(folder, play(handout.with_support(ev.Support.OFF), learner="Volunteer"))
    found = {(c.scenario, c.measure): c for c in comparisons(gather(folder))}
    assert {c.learners for c in found.values()} == {(4, 4)}
    assert found["One", "Time (minutes)"].difference.value == 1 - 30
    assert found["All scenarios", "Cost (% of mean)"].on.value == pytest.approx(100 / 5.5)
    missed = found["All scenarios", "Misdiagnosed (%)"]
    assert (missed.on.value, missed.off.value) == (0, 100)
    assert missed.on.high == pytest.approx(100 * 1.96**2 / (4 + 1.96**2), abs=0.01)


def test_the_command_line_goes_from_variants_to_a_class(folder, tmp_path, monkeypatch, capfd):
    def teach(*arguments):
        monkeypatch.setattr(sys, "argv", ["hdsb", "teach", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capfd.readouterr()
        return stop.value.code or 0, " ".join((out + err).split())

    assert "low-venous-pressure" in teach("scenarios")[1]
    teach("variants", "alarm", tmp_path / "v", "--diagnosis", "Hypovolaemia", "--count", 2)
    variant, _ = (tmp_path / "v").iterdir()
    assert "Scores of simulated learners" in teach("check", variant)[1]
    (tmp_path / "names.txt").write_text("Learner 1\nLearner 2\n")
    out = teach(
        "handout", variant, tmp_path / "a.hdsbhandout", "--learners", tmp_path / "names.txt"
    )
    assert "support full" in out[1]
    log = hand_in(folder, play(prepare(flu()), learner="[red]Learner"))
    assert "Premature closure" in teach("debrief", folder / f"{log.header.id}.hdsbattempt")[1]
    (folder / "notes.txt").touch()
    status, text = teach("class", folder, "--csv", tmp_path / "a.csv")
    assert (status, "[red]Learner" in text, "notes.txt" in text) == (0, True, True)
    save_scenario(flu(diagnosis="Flue"), tmp_path / "wrong")
    status, text = teach("check", tmp_path / "wrong")
    assert (status, "Did you mean “Flu”" in text) == (2, True)
