"""Times each feature through each interface, on a usual input and on one ten times the size.

    python -m tests.benchmarks.everything [FROZEN_PROGRAM] [--cpu] [--seed N] [--only FEATURE ...]

Each figure is one run in a process of its own, so no cache is warm. The library's and the window's
leave out starting the program. The frozen build's is that of its command line. It runs on Linux,
and draws the window off screen unless QT_QPA_PLATFORM says otherwise.
"""

import argparse
import compileall
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, contextmanager
from pathlib import Path
from time import perf_counter, process_time

from PySide6.QtCore import qInstallMessageHandler

from hdsb_gui.app import start_qt
from tests.benchmarks import everything_inputs as usual
from tests.benchmarks import everything_library as library
from tests.benchmarks import everything_window as window

SCALES = 1, 10
#: By the name of its functions in the library's and the window's modules: title, size and unit.
FEATURES = {
    "assess": ("Assess findings", usual.NODES, "nodes"),
    "one_more": ("Add one finding", usual.NODES, "nodes"),
    "text": ("Assess a note", usual.SENTENCES, "sentences"),
    "symptoms": ("List a note's symptoms", usual.SENTENCES, "sentences"),
    "table": ("Assess a table", usual.TO_ASSESS, "rows"),
    "open_network": ("Open a network", usual.NODES, "nodes"),
    "convert": ("Convert a network", usual.NODES, "nodes"),
    "check": ("Check a network", usual.NODES, "nodes"),
    "learn": ("Learn a network", usual.TO_LEARN, "rows"),
    "refit": ("Refit a network", usual.TO_LEARN, "rows"),
    "evaluate": ("Evaluate two policies", usual.PATIENTS, "patients"),
    "handover": ("Handover as text", usual.READINGS, "readings"),
    "handover_pdf": ("Handover as PDF", usual.READINGS, "readings"),
    "export_fhir": ("Export FHIR", usual.READINGS, "readings"),
    "import_fhir": ("Import FHIR", usual.READINGS, "readings"),
    "variants": ("Generate variants", usual.VARIANTS, "scenarios"),
    "preview": ("Preview a scenario", usual.SCENARIO_NODES, "nodes"),
    "handout": ("Write a handout", usual.SCENARIO_NODES, "nodes"),
    "debrief": ("Debrief an attempt", usual.STEPS, "steps"),
    "gather": ("Gather a class", usual.ATTEMPTS, "attempts"),
}


def commands(given):
    findings = [f"-f{node}={state}" for node, state in given.findings[:-1]]
    patients = "--patients", usual.PATIENTS * given.scale, "--seed", given.seed, "--jobs", 1
    variants = "--count", usual.VARIANTS * given.scale, "--seed", given.seed
    return {
        "assess": ["diagnose", given.network, *findings],
        "text": ["diagnose", usual.NETWORK, "--text", given.note],
        "symptoms": ["symptoms", given.note],
        "table": ["diagnose", usual.NETWORK, "--cases", given.to_assess, "-o", "out.csv"],
        "open_network": ["networks", given.network],
        "convert": ["convert", given.network, "out.xdsl"],
        "check": ["check", given.network],
        "learn": ["learn", given.to_learn, "--target", usual.TARGET, "-o", "out.hdsb"],
        "refit": ["learn", given.to_learn, "--refit", usual.TEACHER, "-o", "out.hdsb"],
        "evaluate": ["evaluate", usual.TEACHER, *patients, *(f"-p{p}" for p in usual.POLICIES)],
        "variants": ["teach", "variants", usual.NETWORK, "out", *variants],
        "preview": ["teach", "check", given.scenario],
        "handout": ["teach", "handout", given.scenario, "out.hdsbhandout"],
        "debrief": ["teach", "debrief", given.attempt],
        "gather": ["teach", "class", given.attempts],
    }


def processor_time():
    """Of every thread, and of the commands that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process_time() + children.ru_utime + children.ru_stime


class Timer:
    def __init__(self, clock):
        self.clock = clock

    def __enter__(self):
        self.started = self.clock()

    def __exit__(self, *_):
        self.seconds = self.clock() - self.started


@contextmanager
def afresh():
    """With no stored case, no site file and no output of an earlier run."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["HDSB_HOME"] = str(Path(folder, "home"))
        yield


def through_library(feature, given, timer):
    with afresh():
        getattr(library, feature)(given, timer)
    return timer.seconds


def through_window(feature, given, timer):
    with afresh():
        _app = start_qt()
        # The off-screen platform remarks on every window that it cannot raise.
        qInstallMessageHandler(lambda *_: None)
        user = window.AnyUser()
        try:
            getattr(window, feature)(user, given, timer)
        finally:
            while user.dialog:
                user.dialog.done(0)
            user.quit()
    return timer.seconds


def through_command(command, timer):
    with afresh(), timer:
        ran = subprocess.run([*map(str, command)], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return timer.seconds


def figures(feature, given, timer, frozen):
    """Seconds by interface, with None where it does not offer the feature."""
    arguments = commands(given).get(feature)

    def in_process(through, module):
        if not hasattr(module, feature):
            return None
        with ProcessPoolExecutor(1) as pool:
            return pool.submit(through, feature, given, timer).result()

    return (
        in_process(through_library, library),
        arguments and through_command([sys.executable, "-m", "hdsb", *arguments], timer),
        in_process(through_window, window),
        frozen and arguments and through_command([frozen.absolute(), *arguments], timer),
    )


def cell(seconds):
    return "" if None in seconds else " → ".join(f"{1000 * each:,.0f}" for each in seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("frozen", nargs="?", type=Path, help="the frozen build's executable")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", choices=FEATURES, default=FEATURES, metavar="FEATURE")
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    # As pip does, or under PYTHONDONTWRITEBYTECODE every command would time the compiler.
    for package in ("hdsb", "gui"):
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    timer = Timer(processor_time if options.cpu else perf_counter)
    multiprocessing.set_start_method("forkserver")
    multiprocessing.set_forkserver_preload([library.__name__, window.__name__])
    with tempfile.TemporaryDirectory() as folder:
        inputs = [
            usual.make_inputs(Path(tempfile.mkdtemp(dir=folder)), scale, options.seed)
            for scale in SCALES
        ]
        kind = "Processor" if options.cpu else "Wall"
        print(f"| {kind} time, ms | Input | Library | Command line | Window | Frozen |")
        print("|---|---|--:|--:|--:|--:|")
        for feature in options.only:
            title, size, unit = FEATURES[feature]
            sizes = " → ".join(f"{size * scale:,}" for scale in SCALES)
            runs = [figures(feature, given, timer, options.frozen) for given in inputs]
            cells = map(cell, zip(*runs, strict=True))
            print(f"| {title} | {sizes} {unit} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
