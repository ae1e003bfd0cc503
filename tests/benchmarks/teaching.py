"""Times the gathering of a class and a debrief, and scores the simulated learners.

    python -m tests.benchmarks.teaching [gather] [learners]

It exits with status 1 if a target is missed. Each gathering runs in a fresh process.
"""

import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import fmean
from time import process_time

from hdsb.network import Stage
from hdsb.teaching.attempt import Sitting, commit, consider, play_of
from hdsb.teaching.debrief import debrief
from hdsb.teaching.habits import Habit
from hdsb.teaching.handout import prepare, save_attempt
from hdsb.teaching.learners import LEARNERS, simulate
from hdsb.teaching.rubric import score
from hdsb.teaching.scenario import bundled_scenarios
from hdsb.teaching.typed import every_step

ATTEMPTS, TARGET = 300, 5.0
RANKED = ("policy", "random", "order-everything", "stop-at-once")
GATHER = """
import sys, time
wall, cpu = time.perf_counter(), time.process_time()
from hdsb.teaching import tables
from hdsb.teaching.classroom import gather
room = gather(sys.argv[1])
for table in (tables.by_learner, tables.by_scenario, tables.missteps, tables.experiment):
    table(room)
print(len(room.results), time.perf_counter() - wall, time.process_time() - cpu)
"""


def wander(case, rng):
    """15 to 30 questions and signs, up to 6 tests and 4 changes of mind, so no two are alike."""
    sitting, network = Sitting(case), case.network
    steps = [nodes[0] for nodes in every_step(network)]
    tests = [step for step in steps if network.nodes[step].stage is Stage.TEST]
    others = [step for step in steps if step not in tests]
    plan = rng.sample(others, min(len(others), rng.randint(15, 30)))
    plan += rng.sample(tests, min(len(tests), rng.randint(2, 6)))
    plan += [None] * 4
    rng.shuffle(plan)
    diagnoses = list(network.diagnoses)
    for step in plan:
        if step is None:
            consider(case, {key: rng.randint(50, 90) for key in rng.sample(diagnoses, 3)})
        elif not sitting.time_up and play_of(case.log).affords(
            network.nodes[step].cost, case.state.cost
        ):
            sitting.take(step)
    sitting.wait_for_results()
    commit(case, rng.choice(diagnoses), 70)
    return case.log


def time_gathering(handouts):
    rng, met = random.Random(0), True
    chest = [h for h in handouts.values() if h.network.name == "chest-pain"]
    print("| 300 attempts at | Steps each | Wall (s) | CPU (s) | One debrief, CPU (s) |")
    for title, chosen in (("Every scenario", list(handouts.values())), ("`chest-pain`", chest)):
        with tempfile.TemporaryDirectory() as folder:
            logs = [
                wander(chosen[n % len(chosen)].begin(f"Learner {n}"), rng) for n in range(ATTEMPTS)
            ]
            for n, log in enumerate(logs):
                save_attempt(log, Path(folder, f"{n}.hdsbattempt"))
            out = subprocess.check_output([sys.executable, "-c", GATHER, folder], text=True)
        count, wall, cpu = map(float, out.split())
        started = process_time()
        for log in logs[:8]:
            debrief(log)
        each, steps = (process_time() - started) / 8, fmean(len(log.state.orders) for log in logs)
        print(f"| {title} | {steps:.0f} | {wall:.1f} | {cpu:.1f} | {each:.1f} |", flush=True)
        met &= count == ATTEMPTS and wall <= TARGET
    return met


def score_learners(handouts):
    seen, met = Counter(), True
    print(f"| Scenario | {' | '.join(RANKED)} |")
    for name, handout in handouts.items():
        means = {}
        for learner in LEARNERS:
            seeds = range(10 if learner == "random" else 1)
            scores = [score(simulate(handout.begin(learner), learner, seed).log) for seed in seeds]
            means[learner] = fmean(each.total for each in scores)
            seen.update((learner, sighting.habit) for sighting in scores[0].habits)
        print(f"| `{name}` | {' | '.join(f'{means[n]:.0f}' for n in RANKED)} |", flush=True)
        ranked = [means[learner] for learner in RANKED]
        met &= (ranked[0], ranked[-1]) == (max(ranked), min(ranked))
    print(f"| Scenarios flagged, of {len(handouts)} | {' | '.join(Habit)} |")
    for learner in LEARNERS:
        print(f"| {learner} | {' | '.join(str(seen[learner, habit]) for habit in Habit)} |")
    return met and not any(seen["policy", habit] for habit in Habit)


if __name__ == "__main__":
    prepared = {name: prepare(scenario) for name, scenario in bundled_scenarios().items()}
    parts = {"gather": time_gathering, "learners": score_learners}
    results = [parts[name](prepared) for name in sys.argv[1:] or parts]
    sys.exit(0 if all(results) else 1)
