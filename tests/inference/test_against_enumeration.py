"""Every query on random networks, against the whole joint distribution written out."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pytest

from hdsb.errors import ImpossibleFindingsError
from hdsb.inference import Engine, plan
from hdsb.network import Network
from tests.random_networks import enumerate_joint, random_findings, random_network

SEEDS = range(80)


@dataclass(frozen=True)
class Problem:
    network: Network
    findings: dict
    likelihoods: dict
    whole: np.ndarray

    def weighted(self, findings, likelihoods):
        """P(all nodes, evidence)."""
        whole = self.whole
        for axis, node in enumerate(self.network.nodes.values()):
            weights = likelihoods.get(node.id, np.ones(len(node.states)))
            if node.id in findings:
                weights = weights * (np.array(node.states) == findings[node.id])
            whole = whole * weights.reshape(-1, *[1] * (whole.ndim - axis - 1))
        return whole

    def joint(self, names, without=None):
        """P(names, evidence), with an axis for each name, repeated ones too."""
        findings = {name: state for name, state in self.findings.items() if name != without}
        ids = list(self.network.nodes)
        distinct = list(dict.fromkeys(names))
        whole = self.weighted(findings, self.likelihoods)
        operands = [np.einsum(whole, range(len(ids)), [ids.index(name) for name in distinct])]
        operands.append([ids.index(name) for name in distinct])
        for i, name in enumerate(names):
            operands += [np.eye(whole.shape[ids.index(name)]), [ids.index(name), 20 + i]]
        return np.einsum(*operands, [20 + i for i in range(len(names))])

    def pick(self, rng, most):
        return [str(name) for name in rng.choice(list(self.network.nodes), rng.integers(most + 1))]


@cache
def problem(seed):
    network = random_network(seed, most_nodes=11, zeros=seed % 2 == 1)
    rng = np.random.default_rng(seed + 1000)
    likelihoods = {}
    for node in network.nodes.values():
        if seed % 3 == 0 and rng.random() < 0.4:
            weights = rng.uniform(0.01, 3, len(node.states))
            weights[rng.integers(len(weights))] *= rng.random() < 0.7
            likelihoods[node.id] = weights
    whole = enumerate_joint(network, list(network.nodes), {})
    return Problem(network, random_findings(network, seed + 2000), likelihoods, whole)


def possible_problems():
    for seed in SEEDS:
        each = problem(seed)
        if total := each.joint([]):
            beliefs = Engine(each.network).infer(each.findings, each.likelihoods)
            yield each, beliefs, total, np.random.default_rng(seed)


class SameForAll:
    """A random generator that gives every patient of a draw the same number."""

    def __init__(self, marks):
        self._marks = iter(marks)

    def random(self, count):
        return np.full(count, next(self._marks))


def assert_same(found, expected):
    # With no absolute tolerance, a zero must be exactly zero.
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=0, strict=True)


def test_the_random_networks_make_real_trees_and_some_impossible_findings(monkeypatch):
    monkeypatch.setattr(plan, "CLIQUE_OVERHEAD", -40)
    plans = [plan.make_plan(problem(seed).network) for seed in SEEDS]
    assert sum(len(each.cliques) >= 5 for each in plans) >= 30
    assert sum(any(len(c.separator) >= 3 for c in each.cliques) for each in plans) >= 20
    assert 5 <= sum(problem(seed).joint([]) == 0 for seed in SEEDS) <= 30


@pytest.mark.usefixtures("every_path")
class TestOnEveryPath:
    def test_posteriors_equal_enumeration(self):
        for each, beliefs, total, _ in possible_problems():
            assert list(beliefs.posteriors) == list(each.network.nodes)
            for name, posterior in beliefs.posteriors.items():
                assert_same(posterior, each.joint([name]) / total)
            for name in each.findings:
                assert beliefs.posteriors[name].max() == 1

    def test_the_probability_of_the_findings_equals_enumeration(self):
        for each in map(problem, SEEDS):
            found = Engine(each.network).probability(each.findings, each.likelihoods)
            assert_same(found, each.joint([]))

    def test_joints_of_any_rows_and_columns_equal_enumeration(self):
        for each, beliefs, total, rng in possible_problems():
            rows, columns = each.pick(rng, 5), each.pick(rng, 5)
            joints = beliefs.joints(rows, columns)
            assert set(joints) == {(row, column) for row in rows for column in columns}
            expected = {pair: each.joint(pair) / total for pair in joints}
            for pair, joint in joints.items():
                assert_same(joint, expected[pair])
            if joints:
                blocks = [[expected[row, column] for column in columns] for row in rows]
                assert_same(joints.matrix, np.block(blocks))

    def test_group_joints_equal_enumeration(self):
        for each, beliefs, total, rng in possible_problems():
            rows, group = each.pick(rng, 4), each.pick(rng, 4)
            joints = beliefs.group_joints(rows, group)
            assert set(joints) == set(rows)
            for row, joint in joints.items():
                assert_same(joint, each.joint([row, *group]) / total)

    def test_leaving_each_finding_out_equals_enumeration(self):
        for each, beliefs, _, rng in possible_problems():
            rows = each.pick(rng, 6)
            left_out = beliefs.without_each(rows)
            assert list(left_out) == list(each.findings)
            for name, others in left_out.items():
                total = each.joint([], without=name)
                assert_same(np.exp(others.log_probability), total)
                assert set(others.posteriors) == set(rows)
                for row, posterior in others.posteriors.items():
                    assert_same(posterior, each.joint([row], without=name) / total)

    def test_impossible_findings_are_cut_down_to_a_clash_that_needs_them_all(self):
        for each in map(problem, SEEDS):
            if each.joint([]) or each.findings.keys() & each.likelihoods.keys():
                continue
            with pytest.raises(ImpossibleFindingsError) as raised:
                Engine(each.network).infer(each.findings, each.likelihoods)
            clash = raised.value.findings
            for dropped in (None, *clash):
                kept = {name: state for name, state in clash.items() if name != dropped}
                findings = {name: state for name, state in kept.items() if state}
                likelihoods = {name: each.likelihoods[name] for name in kept if not kept[name]}
                assert each.weighted(findings, likelihoods).any() == (dropped is not None)

    def test_a_patient_drawn_alone_is_the_one_that_the_same_marks_give_a_crowd(self):
        for _, beliefs, _, rng in possible_problems():
            marks = rng.random(50)
            alone, crowd = (beliefs.sample(SameForAll(marks), count) for count in (1, 2))
            assert {n: list(drawn) * 2 for n, drawn in alone.items()} == {
                n: list(drawn) for n, drawn in crowd.items()
            }

    def test_sampled_patients_are_possible_and_as_frequent_as_they_should_be(self):
        count = 2000
        for each, beliefs, total, rng in possible_problems():
            patients = beliefs.sample(rng, count)
            whole = each.weighted(each.findings, each.likelihoods)
            assert whole[tuple(patients.values())].all()
            names = [next(iter(patients)), *each.pick(rng, 2)]
            expected = count * each.joint(names) / total
            seen = np.zeros(expected.shape)
            np.add.at(seen, tuple(patients[name] for name in names), 1)
            assert (np.abs(seen - expected) <= 5 * np.sqrt(expected) + 2).all()
