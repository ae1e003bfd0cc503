"""Networks too large to enumerate, and small ones too, against pgmpy's variable elimination."""

import numpy as np
import pytest
from pgmpy.inference import VariableElimination

from hdsb.inference import Engine
from hdsb.network import to_pgmpy
from tests.inference.pgmpy_model import example_network
from tests.inference.shapes import tangle
from tests.random_networks import random_network

NETWORKS = {
    **{
        f"random {seed}": lambda seed=seed: random_network(seed, most_nodes=24, zeros=seed % 2 == 1)
        for seed in range(20)
    },
    "tangle": lambda: tangle(70, 4, reach=16),
    "alarm": lambda: example_network("alarm"),
    "hepar2": lambda: example_network("hepar2"),
    "win95pts": lambda: example_network("win95pts"),
    "pathfinder": lambda: example_network("pathfinder"),
}


@pytest.mark.parametrize("name", NETWORKS)
def test_posteriors_joints_and_findings_left_out_equal_pgmpy(name):
    network, rng = NETWORKS[name](), np.random.default_rng(0)
    engine, peer = Engine(network), VariableElimination(to_pgmpy(network))
    patient = engine.infer().sample(rng, 1)
    names = [str(name) for name in rng.permutation(list(network.nodes))]
    count = min(len(names) // 3, 6)
    findings = {name: network.nodes[name].states[patient[name][0]] for name in names[:count]}
    unobserved = names[count:]
    rows, columns = unobserved[::2][:3], unobserved[1::2][:3]

    def assert_same(found, names, findings=findings):
        factor = peer.query(names, findings, show_progress=False)
        expected = factor.values.transpose([factor.variables.index(name) for name in names])
        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-9)

    beliefs = engine.infer(findings)
    for name in unobserved:
        assert_same(beliefs.posteriors[name], [name])
    for pair, joint in beliefs.joints(rows, columns).items():
        assert_same(joint, list(pair))
    for row, joint in beliefs.group_joints(rows, columns).items():
        assert_same(joint, [row, *columns])
    for name, left_out in beliefs.without_each(rows).items():
        others = {other: state for other, state in findings.items() if other != name}
        for row in rows:
            assert_same(left_out.posteriors[row], [row], others)
