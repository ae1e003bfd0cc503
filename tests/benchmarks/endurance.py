"""A random user works the real window, to find errors, leaks, growth and actions that block it.

    python -m tests.benchmarks.endurance [COUNT [SEED]]

It exits with status 1 if it finds any; times are by the clock, so run nothing beside it. The seed
fixes the user's choices, but threads, clocks and the patients that HDSB draws still differ between
runs. It is offscreen unless QT_QPA_PLATFORM says otherwise.
"""

import json
import os
import pickle
import subprocess
import sys
import tempfile
from itertools import batched
from pathlib import Path
from statistics import median

import hdsb
from hdsb.teaching.handout import open_handout, save_attempt, save_handout
from hdsb.teaching.learners import simulate
from tests.benchmarks.endurance_record import Outcome, Sample
from tests.clinic import disease, network_of, sign
from tests.learning.clinic_table import drawn_rows, flu_rows, saved

SCREEN = {"name": "ward", "x": 0, "y": 0, "width": 1366, "height": 768}
LONGEST_MS = 100
#: The first fifth of a run loads libraries. Of the rest, the second half may hold this much more.
MOST_GROWTH = 0.05


def endure(count: int, seed: int) -> Outcome:
    """The window gets a new process, so that every first use costs what it would a user."""
    with tempfile.TemporaryDirectory(prefix="hdsb-endurance-") as name:
        folder = Path(name)
        lay_out(folder / "files")
        (screen := folder / "screen.json").write_text(json.dumps({"screens": [SCREEN]}))
        settings = os.environ.copy()
        if settings.get("QT_QPA_PLATFORM", "offscreen") == "offscreen":
            settings["QT_QPA_PLATFORM"] = f"offscreen:configfile={screen}"
        # Qt's file dialog keeps its history in the user's own settings.
        settings |= {"HDSB_HOME": str(folder / "home"), "XDG_CONFIG_HOME": str(folder / "config")}
        module = "tests.benchmarks.endurance_run"
        command = [sys.executable, "-X", "faulthandler", "-m", module, name, str(count), str(seed)]
        subprocess.run(command, env=settings, cwd=Path(__file__).parents[2], check=True)
        return pickle.loads((folder / "outcome").read_bytes())


def lay_out(folder: Path) -> None:
    """The files that the user has at the start. Those that they save join them."""
    folder.mkdir(parents=True)
    alarm = hdsb.load("alarm")
    saved(folder, flu_rows(200), "flu.csv")
    saved(folder, drawn_rows(hdsb.Engine(alarm), 200, blanks=0.1), "alarm.csv")
    hdsb.save(alarm, folder / "alarm.xdsl")
    diseases = [disease(f"Disease{i}", 0.02) for i in range(40)]
    signs = [sign(f"Sign{i}", f"Disease{i % 40}", 0.8, 0.1) for i in range(460)]
    hdsb.save(network_of(*diseases, *signs), folder / "large.hdsb")
    (folder / "broken.json").write_text("{")
    handout = open_handout("low-venous-pressure")
    save_handout(handout, folder / "lesson.hdsbhandout")
    for i, learner in enumerate(("policy", "stop-at-once") * 2):
        attempt = simulate(handout.begin(f"Learner {i}"), learner)
        save_attempt(attempt.log, folder / f"learner{i}.hdsbattempt")


def faults(outcome: Outcome) -> list[str]:
    """All that is wrong but time and memory, which need a quiet machine and a long run."""
    return [
        *outcome.errors,
        *(f"A thread was left: {name}" for name in outcome.threads),
        *(f"A widget was left: {name}" for name in outcome.widgets),
    ]


def middle(samples: list[Sample], figure: str) -> float:
    """One sample says little, since it depends on what the user has open just then."""
    return median(getattr(sample, figure) for sample in samples)


def main(count: int = 5000, seed: int = 0) -> None:
    outcome = endure(count, seed)
    print("| Action | Times | Longest stretch, ms | CPU | CPU, all threads | Longest on |")
    print("|---|--:|--:|--:|--:|---|")
    for t in outcome.timings:
        figures = " | ".join(f"{ms:.0f}" for ms in (t.wall_ms, t.cpu_ms, t.process_ms))
        print(f"| {t.action} | {t.count} | {figures} | {t.detail} |")
    print("\n| Up to action | Median, MB | Most | Python's blocks | Widgets | Threads |")
    print("|--:|--:|--:|--:|--:|--:|")
    samples = outcome.samples[1:]
    for fifth in batched(samples, 20, strict=True):
        medians = (middle(fifth, name) for name in ("megabytes", "blocks", "widgets", "threads"))
        size, *counts = (f"{figure:.0f}" for figure in medians)
        most = max(sample.megabytes for sample in fifth)
        print(f"| {fifth[-1].actions} | {size} | {most:.0f} | {' | '.join(counts)} |")
    growth = middle(samples[60:], "megabytes") / middle(samples[20:60], "megabytes") - 1
    slow = [t for t in outcome.timings if t.wall_ms > LONGEST_MS]
    print(
        f"\n{count} actions of {len(outcome.timings)} kinds, seed {seed}, "
        f"{outcome.cpu_seconds:.0f} s of CPU. Errors: {len(outcome.errors)}. "
        f"Threads left: {len(outcome.threads)}. Widgets left: {len(outcome.widgets)}. "
        f"Kinds over {LONGEST_MS} ms: {len(slow)}. "
        f"Memory, last two fifths over the two before: {growth:+.1%}."
    )
    print(*faults(outcome), sep="\n")
    sys.exit(bool(faults(outcome) or slow or growth > MOST_GROWTH))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
