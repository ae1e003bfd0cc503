"""The ways in which HDSB, pyAgrum and pgmpy can answer the benchmark's two questions.

A way is built once from a `Task`, and then called with findings. It returns a function that
gives its `Answer`, so that turning a peer's tables into arrays is not timed.
"""

import warnings
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from hdsb.inference import Engine
from hdsb.network import Network

#: A likelihood this small excludes a state to well within the tolerance, yet is not hard evidence.
_ALMOST_NONE = 1e-40


@dataclass(frozen=True)
class Task:
    """Every posterior and, in a refresh, the joint of each diagnosis with each unobserved test."""

    network: Network
    refresh: bool
    uncertain_roots: bool = False

    @property
    def diagnoses(self):
        roots = [node for node in self.network.nodes.values() if not node.parents]
        return [n.id for n in roots if n.table.max() < 1 or not self.uncertain_roots][:12]

    @property
    def tests(self):
        nodes, children = self.network.nodes.values(), self.network.children
        return [node.id for node in nodes if node.parents and not children[node.id]]


@dataclass(frozen=True)
class Answer:
    posteriors: dict
    joints: dict


def hdsb_way(task):
    engine, diagnoses, tests = Engine(task.network), task.diagnoses, task.tests

    def run(findings):
        beliefs = engine.infer(findings)
        posteriors, joints = beliefs.posteriors, {}
        if task.refresh:
            joints = beliefs.joints(diagnoses, [test for test in tests if test not in findings])
        return lambda: Answer(dict(posteriors), dict(joints))

    return run


def pyagrum_ways(refresh):
    """By name: each engine, at one and two threads, with each way to the joints."""
    methods = {"": _only_posteriors}
    if refresh:
        methods = {
            ", soft conditioning": partial(_conditioning, hard=False),
            ", hard conditioning": partial(_conditioning, hard=True),
            ", joint targets": partial(_joint_queries, declared=True),
            ", joint queries": partial(_joint_queries, declared=False),
        }
    engines = ("ShaferShenoyInference", "LazyPropagation", "VariableElimination")
    return {
        f"{engine}{method}, {threads} thread{'s' * (threads > 1)}": partial(
            _pyagrum_way, engine, threads, methods[method]
        )
        for method, engine, threads in product(methods, engines, (1, 2))
    }


def _pyagrum_way(engine, threads, method, task):
    import pyagrum as gum

    model = gum.BayesNet()
    for node in task.network.nodes.values():
        model.add(gum.LabelizedVariable(node.id, "", list(node.states)))
    for node in task.network.nodes.values():
        for parent in reversed(node.parents):
            model.addArc(parent, node.id)
        model.cpt(node.id).fillWith(node.table.ravel().tolist())

    def new_engine():
        inference = getattr(gum, engine)(model)
        inference.setNumberOfThreads(threads)
        return inference

    whole = new_engine()
    joints_given = method(task, whole, new_engine)
    ids = {name: model.idFromName(name) for name in task.network.nodes}

    def run(findings):
        whole.setEvidence(findings)
        whole.makeInference()
        posteriors = {name: whole.posterior(i) for name, i in ids.items()}
        joints = joints_given(findings, posteriors)
        return lambda: Answer({n: p.toarray() for n, p in posteriors.items()}, joints())

    return run


def _only_posteriors(task, whole, new_engine):
    return lambda findings, posteriors: dict


def _conditioning(task, whole, new_engine, *, hard):
    """P(tests | diagnosis state), with only the tests as targets and one change at a time.

    Each diagnosis's likeliest state is left to subtraction. Soft evidence keeps the junction
    tree as it is between changes, where hard evidence makes it smaller but has it rebuilt.
    """
    inference, diagnoses, tests = new_engine(), task.diagnoses, task.tests
    inference.setTargets(set(tests))
    ids = {name: inference.BN().idFromName(name) for name in tests}
    sizes = {name: len(task.network.nodes[name].states) for name in diagnoses}
    neutral = {} if hard else {name: [1.0] * size for name, size in sizes.items()}

    def joints_given(findings, posteriors):
        inference.setEvidence(neutral | findings)
        open_tests = [test for test in tests if test not in findings]
        given = {}
        for name in diagnoses:
            prior = posteriors[name].tolist()
            states = [i for i, p in enumerate(prior) if p and i != prior.index(max(prior))]
            for state in states:
                if not hard:
                    weights = [1.0 if i == state else _ALMOST_NONE for i in range(len(prior))]
                    inference.chgEvidence(name, weights)
                elif state == states[0]:
                    inference.addEvidence(name, state)
                else:
                    inference.chgEvidence(name, state)
                inference.makeInference()
                given[name, state] = {test: inference.posterior(ids[test]) for test in open_tests}
            if states and hard:
                inference.eraseEvidence(name)
            elif states:
                inference.chgEvidence(name, neutral[name])

        def joint(name, test):
            prior, marginal = posteriors[name].toarray(), posteriors[test].toarray()
            table = np.zeros((len(prior), len(marginal)))
            for state in range(len(prior)):
                if (name, state) in given:
                    table[state] = prior[state] * given[name, state][test].toarray()
            table[prior.argmax()] = marginal - table.sum(axis=0)
            return table

        return lambda: {pair: joint(*pair) for pair in product(diagnoses, open_tests)}

    return joints_given


def _joint_queries(task, whole, new_engine, *, declared):
    """Asks the engine that gave the posteriors, with or without the pairs as declared targets."""
    pairs = list(product(task.diagnoses, task.tests))
    if declared:
        for pair in pairs:
            whole.addJointTarget(set(pair))
        whole.addAllTargets()

    def joints_given(findings, posteriors):
        found = {p: whole.jointPosterior(set(p)) for p in pairs if p[1] not in findings}
        return lambda: {p: table.reorganize([p[1], p[0]]).toarray() for p, table in found.items()}

    return joints_given


def pgmpy_way(task):
    warnings.filterwarnings("ignore", category=FutureWarning)
    from pgmpy.inference import VariableElimination

    from hdsb import to_pgmpy

    inference = VariableElimination(to_pgmpy(task.network))
    pairs = list(product(task.diagnoses, task.tests)) if task.refresh else []

    def run(findings):
        def query(*names):
            factor = inference.query(list(names), findings, show_progress=False)
            return factor.values.transpose([factor.variables.index(name) for name in names])

        posteriors = {name: query(name) for name in task.network.nodes if name not in findings}
        joints = {pair: query(*pair) for pair in pairs if pair[1] not in findings}
        return lambda: Answer(posteriors, joints)

    return run
