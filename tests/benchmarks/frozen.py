"""Times the frozen build from outside, on Linux. It needs a display and xdotool.

python3 run.py installers deb
xvfb-run -s "-screen 0 1366x768x24 -noreset" python -m tests.benchmarks.frozen [PROGRAM]
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

import hdsb
from hdsb.case.store import Store
from hdsb.folders import store_path
from hdsb.ward.patient import new_simulation

DIST = Path(__file__).parents[2] / "dist"
RUNS = 7
NOTE = "67M sudden chest pain, SOB, no fever"
missed = []


def report(name, figures, unit, target=None):
    middle = median(figures)
    print(f"| {name} | {middle:.2f} | {max(figures):.2f} | {target or ''} | {unit} |", flush=True)
    if target and middle > target:
        missed.append(name)


def command(name, arguments, target=None):
    waits, work = [], []
    for _ in range(RUNS):
        start = perf_counter()
        process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL)
        _, status, used = os.wait4(process.pid, 0)
        assert status == 0, arguments
        waits.append(perf_counter() - start)
        work.append(used.ru_utime + used.ru_stime)
    report(name, waits, "s", target)
    report("The same, processor time", work, "s")


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True).stdout


def until(condition):
    deadline = perf_counter() + 60
    while not (found := condition()):
        assert perf_counter() < deadline, "the window did not get there"
        sleep(0.02)
    return found


def processor_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(pid):
    """Once the program has gone quiet."""
    before = -1.0
    while (now := processor_seconds(pid)) - before > 0.03:
        before = now
        sleep(1)
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1.024e-3


def one_window(program, network, finding):
    """The window counts as usable once a finding typed into it has reached the store."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["HDSB_HOME"] = home
        with closing(Store(store_path())) as store:
            case = store.add(new_simulation(hdsb.load(network), seed=1))
            start = perf_counter()
            process = subprocess.Popen([program])
            try:
                search = "search", "--all", "--onlyvisible", "--pid", process.pid, "--name", "HDSB"
                window = until(lambda: xdotool(*search)).split()[0]
                xdotool("windowfocus", window, "type", "--delay", 0, f"{finding}\r")
                node = finding.partition("=")[0]
                until(lambda: node in store.catch_up(case.log).state.findings)
                usable = perf_counter() - start, processor_seconds(process.pid)
                with_case = peak_megabytes(process.pid)
                xdotool("type", "--delay", 0, f"{NOTE}\r")
                return *usable, with_case, peak_megabytes(process.pid)
            finally:
                process.send_signal(signal.SIGINT)
                process.wait(30)


def main(program=DIST / "hdsb/hdsb"):
    print("| What | Median | Worst | Target | Unit |\n|---|--:|--:|--:|---|")
    for package in sorted([*DIST.glob("*.deb"), *DIST.glob("*.tar.xz")]):
        report(f"`{package.name}`", [package.stat().st_size / 1e6], "MB", 200)
    for network, finding in (("alarm", "CVP=Low"), ("chest-pain", "chest_pain=yes")):
        arguments = "diagnose", network, "-f", finding
        command(f"`hdsb diagnose {network}`", [program, *arguments], 0.6)
        command("From source, to compare", [sys.executable, "-m", "hdsb", *arguments])
        runs = list(zip(*(one_window(program, network, finding) for _ in range(3)), strict=True))
        report(f"The window takes a first finding, `{network}`", runs[0], "s", 2)
        report("The same, processor time", runs[1], "s")
        report("Peak memory with the case open", runs[2], "MB", 300)
        report("The same after reading a note", runs[3], "MB", 300)
    sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
