import sys

import pytest

from tests.benchmarks.endurance import endure, faults


@pytest.mark.skipif(sys.platform != "linux", reason="threads are counted in /proc")
def test_a_short_run_of_random_actions_raises_nothing_and_leaves_nothing_behind():
    outcome = endure(80, seed=1)
    assert faults(outcome) == []
    assert outcome.samples[-1].actions == 80
    assert len({timing.action.partition(":")[0] for timing in outcome.timings}) > 3
