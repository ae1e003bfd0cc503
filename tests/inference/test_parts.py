"""Networks that are too large to compile whole."""

import numpy as np
import pytest

from hdsb.errors import ImpossibleFindingsError, TooLargeError
from hdsb.inference import Engine, elimination, parts, posteriors_in_parts
from hdsb.inference.plan import make_plan
from tests.inference.pgmpy_model import example_network
from tests.inference.shapes import binary, tangle
from tests.random_networks import enumerate_joint, random_findings, random_network


@pytest.mark.parametrize("seed", range(20))
def test_the_smallest_parts_give_the_posteriors_of_enumeration(seed, monkeypatch):
    monkeypatch.setattr(parts, "_COMFORTABLE_BYTES", 0)
    network = random_network(seed)
    findings = random_findings(network, seed, 0.2)
    found = posteriors_in_parts(network, findings)
    assert list(found) == list(network.nodes)
    for name in network.nodes:
        joint = enumerate_joint(network, [name], findings)
        assert found[name] == pytest.approx(joint / joint.sum(), rel=1e-9)


def test_a_finding_for_each_pair_of_40_causes_is_too_much_only_all_at_once():
    either = [[[1, 0], [1, 0]], [[1, 0], [0, 1]]]
    tables = {f"C{i}": ([], [0.1, 0.9]) for i in range(40)}
    tables |= {
        f"F{i}_{j}": ([f"C{i}", f"C{j}"], np.array(either)) for i in range(40) for j in range(i)
    }
    network = binary("pairs", tables)
    with pytest.raises(TooLargeError, match="would need"):
        Engine(network)
    found = posteriors_in_parts(network, {"F1_0": "a"}, max_bytes=1_000_000)
    assert found["F39_7"][0] == pytest.approx(0.19)
    assert found["C0"][0] == pytest.approx(0.1 / 0.19)
    with pytest.raises(ImpossibleFindingsError):
        posteriors_in_parts(network, {"F1_0": "b", "C0": "a"}, max_bytes=1_000_000)


def test_a_node_with_too_much_upstream_is_refused_with_its_size():
    with pytest.raises(TooLargeError, match=r"would need [\d.]+ .B of memory; the limit is 1 kB"):
        posteriors_in_parts(tangle(60, 4), max_bytes=1000)


def test_the_search_for_an_order_shrinks_munin1_and_always_alike(monkeypatch):
    network = example_network("munin1")
    searched = make_plan(network)
    assert make_plan(network) == searched
    monkeypatch.setattr(elimination, "_MOST_TRIES", 0)
    assert searched.bytes < 0.6 * make_plan(network).bytes
