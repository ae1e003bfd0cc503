"""A small network that has one of everything that an edit must keep consistent."""

import numpy as np

import hdsb
from hdsb.network import Figure, Measure, Node, Role, Service, Stage
from hdsb.network.formats import native
from hdsb.network.noisy import Link, Noisy
from tests.clinic import YES_NO, disease, network_of, sign

PAIN = Noisy(
    ("mild", "severe"),
    (0.05, 0.01),
    causes=(Link("Flu", "yes", (0.5, 0.2)), Link("Clot", "yes", (0.1, 0.6))),
    odds=(Link("Age", "old", (0.5, 0.25)),),
)


def rich_network():
    ages, pains = ("young", "middle", "old"), ("none", "mild", "severe")
    laboratory = {"panel": "Bloods", "cost": 5, "service": Service.LABORATORY}
    return network_of(
        Node.create(
            "Age",
            role=Role.RISK_FACTOR,
            stage=Stage.HISTORY,
            states=ages,
            state_labels={"old": "Over 65"},
            outside_scope=("young",),
            measure=Measure("a", {"young": (0, 18), "middle": (18, 65), "old": (65, 120)}),
            table=np.array([0.2, 0.5, 0.3]),
        ),
        disease("Flu", 0.3),
        disease("Clot", 0.1, 0.02),
        Node.create(
            "Pain",
            role=Role.FINDING,
            stage=Stage.HISTORY,
            states=pains,
            parents=("Flu", "Clot", "Age"),
            noisy=PAIN,
            table=PAIN.table(pains, {"Flu": YES_NO, "Clot": YES_NO, "Age": ages}),
        ),
        Node.create(
            "Cough",
            role=Role.FINDING,
            stage=Stage.HISTORY,
            states=YES_NO,
            parents=("Flu", "Age"),
            table=np.array(
                [[[p, 1 - p] for p in row] for row in ((0.6, 0.7, 0.8), (0.1, 0.2, 0.3))]
            ),
            figures=(Figure("Sensitivity 71%", "study"),),
        ),
        sign("Sputum", "Cough", 0.5, 0.0, stage=Stage.HISTORY, gate="Cough"),
        sign("Dimer", "Clot", 0.95, 0.4, **laboratory),
        sign("Count", "Flu", 0.6, 0.1, **laboratory),
        complaints=("Cough", "Pain"),
        references={"study": "A study"},
        source="A textbook.",
        checks="Checked on 500 patients.",
        costs="Pounds.",
    )


def priors(network, **findings):
    posteriors = hdsb.Engine(network).posteriors(findings)
    return {
        (node.id, state): float(p)
        for node in network.nodes.values()
        for state, p in zip(node.states, posteriors[node.id], strict=True)
    }


def assert_reopens_the_same(network):
    """A case keeps its network in this form, so any difference would change its numbers."""
    again = native.read(native.write(network), network.name)
    assert native.to_document(again) == native.to_document(network)
    for node in network.nodes.values():
        assert np.allclose(again.nodes[node.id].table, node.table, rtol=0, atol=1e-13)
        assert again.nodes[node.id].normal == node.normal
        assert (again.nodes[node.id].noisy is None) == (node.noisy is None)
