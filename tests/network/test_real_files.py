"""Files as other programs wrote them, against other readers and against each other."""

import json
import re

import numpy as np
import pytest

import hdsb
from hdsb.inference import posteriors_in_parts
from hdsb.network import Role

REFUSED = {
    "asia.dsc": "MSBN",
    "cancer.uai": "UAI",
    "asia_javabayes02.xml": "XMLBIF 0.2",
    "asia_unbbayes.xml": "UnBBayes' own variant",
}
#: Those with no priors from a second reader, which have tests of their own.
UNLISTED = {
    *("Cancer.dne", "ChestClinic.dne", "Pathfinder.dne"),
    *("Cardio7.net", "hepar.pgmx", "catarnet_noisymax.pgmx"),
}


@pytest.fixture(scope="module")
def real(shared):
    return shared / "networks/real"


def test_every_real_file_gives_another_readers_priors_or_is_refused_by_name(real):
    priors = json.loads((real / "PRIORS.json").read_text())
    files = {path.name for path in real.iterdir()} - {"PRIORS.json", "SOURCES.tsv"}
    assert files == {*priors, *REFUSED, *UNLISTED}
    for name, expected in priors.items():
        found = posteriors_in_parts(hdsb.load(real / name))
        assert set(found) == set(expected)
        for node, prior in expected.items():
            assert found[node] == pytest.approx(prior, abs=1e-6), (name, node)
    for name, reason in REFUSED.items():
        with pytest.raises(hdsb.HdsbError, match=reason):
            hdsb.load(real / name)


@pytest.mark.parametrize("name", ["Cancer.dne", "ChestClinic.dne", "Pathfinder.dne"])
def test_a_netica_file_gives_the_beliefs_that_netica_saved_in_it(real, name):
    found = hdsb.Engine(hdsb.load(real / name)).posteriors()
    blocks = (real / name).read_text().split("\nnode ")[1:]
    saved = {b.split()[0]: m[1] for b in blocks if (m := re.search(r"belief = \(([^)]*)", b))}
    assert len(saved) >= len(found) - 1
    for node, belief in saved.items():
        assert found[node] == pytest.approx(np.array(belief.split(","), float), abs=1e-6), node


def test_the_rows_that_pathfinder_marks_impossible_cannot_occur(real):
    """They are given even chances. These are the nodes whose parents alone do not show it."""
    network = hdsb.load(real / "Pathfinder.dne")
    assert network.about.checks.endswith("Check them: SR, ECCC, ICLC.")
    beliefs = hdsb.Engine(network).infer()
    for name in ("SR", "ECCC", "ICLC"):
        node = network.nodes[name]
        first, *others = node.parents
        joint = beliefs.group_joints([first], others)[first]
        even = (node.table == 1 / len(node.states)).all(axis=-1)
        assert even.any()
        assert not joint.reshape(even.shape)[even].any()


def test_the_chest_clinic_has_the_same_tables_from_netica_and_in_hugins_format(real):
    netica, hugin = (hdsb.load(real / f"ChestClinic.{ending}") for ending in ("dne", "net"))
    for node, other in zip(netica.nodes.values(), hugin.nodes.values(), strict=True):
        assert (node.id, node.parents, node.position) == (other.id, other.parents, other.position)
        assert node.table.tolist() == other.table.tolist()


def test_openmarkovs_hepar_is_close_to_bnlearns_only_in_the_order_that_we_read(real):
    """The two are different editions, fitted to nearly the same patients."""
    ours, theirs = hdsb.load(real / "hepar.pgmx"), hdsb.load(real / "hepar2.bif.gz")
    right, wrong = [], []
    for node in ours.nodes.values():
        other = theirs.nodes.find(node.id)
        family = (*node.parents, node.id)
        if not other or len(family) < 3 or set(other.parents) != set(node.parents):
            continue
        if any(set(ours.nodes[n].states) != set(theirs.nodes[n].states) for n in family):
            continue
        table = other.table.transpose([(*other.parents, other.id).index(n) for n in family])
        for axis, n in enumerate(family):
            table = table.take(
                [theirs.nodes[n].states.index(s) for s in ours.nodes[n].states], axis
            )
        reordered = np.moveaxis(node.table.T, 0, -1).reshape(table.shape)
        right.append(np.abs(node.table - table).mean())
        wrong.append(np.abs(reordered - table).mean())
    assert len(right) >= 5
    assert np.mean(right) < min(0.01, np.mean(wrong) / 5)


def test_catarnets_noisy_nodes_are_the_products_of_their_cumulative_chances(real):
    from defusedxml.ElementTree import parse

    path = real / "catarnet_noisymax.pgmx"
    network = hdsb.load(path)
    models = parse(path).findall(".//Potential[@type='ICIModel']")
    assert len(models) == 34
    for model in models:
        node = network.nodes[model.find("Variables")[0].get("name")]
        step = 1 if "MAX" in model.findtext("Model") else -1
        cumulative = np.ones(node.table.shape)
        for part in model.find("Subpotentials"):
            names = [variable.get("name") for variable in part.find("Variables")]
            shape = [-1 if parent in names else 1 for parent in node.parents]
            rows = np.array(part.findtext("Values").split(), float).reshape(
                *shape, len(node.states)
            )
            cumulative = cumulative * (rows / rows.sum(-1, keepdims=True))[..., ::step].cumsum(-1)
        assert node.table == pytest.approx(np.diff(cumulative, prepend=0)[..., ::step], abs=1e-12)


def test_cardio7_is_sound_though_one_node_has_a_single_state(real):
    """Its brackets give each table's shape, and all parents are roots, so priors are plain sums."""
    network = hdsb.load(real / "Cardio7.net")
    tables = {}
    text = (real / "Cardio7.net").read_text("utf-8")
    for family, data in re.findall(r"potential \((.*?)\).*?data = (.*?);", text, re.DOTALL):
        nested = re.sub(r"([\d)])\s+(?=[\d(])", r"\1,", data).replace("(", "[").replace(")", "]")
        node, *parents = family.replace("|", " ").split()
        tables[node] = parents, np.array(json.loads(nested))
    found = hdsb.Engine(network).posteriors()
    assert set(found) == set(tables)
    for node, (parents, table) in tables.items():
        for parent in parents:
            table = np.tensordot(tables[parent][1], table, 1)
        assert found[node] == pytest.approx(table, abs=1e-9)


def test_genies_diagnostic_asia_has_its_targets_as_diagnoses(real):
    network = hdsb.load(real / "AsiaDiagnosis.xdsl")
    assert {node for node, _ in network.diagnoses} == {"Tuberculosis", "LungCancer", "Bronchitis"}
    assert network.nodes["TbOrCa"].role is Role.MECHANISM
    assert (network.nodes["XRay"].label, network.nodes["XRay"].position) == (
        "X-Ray Result",
        (45, 292),
    )


def test_the_small_files_give_their_worked_answers_or_are_refused(shared):
    folder = shared / "networks/small"
    reasons = {
        "sum_0_9.bif": r"line \d+: node .* sums to 0\.9",
        "negative.bif": r"line \d+: node .* negative probability",
        "not_a_network.bif": "not a network",
        "impossible.bif": "impossible",
        "latin1.bif": "text encoding",
    }
    for case in json.loads((folder / "EXPECTED.json").read_text("utf-8")).values():

        def posterior(case=case):
            network = hdsb.load(folder / case["file"])
            for node, states in case.get("states", {}).items():
                assert list(network.nodes[node].states) == states
            found = hdsb.Engine(network).posteriors(case["evidence"], case.get("likelihood"))
            return found[case["query"]]

        if "error" in case or case["file"] in reasons:
            with pytest.raises(hdsb.HdsbError, match=reasons[case["file"]]):
                posterior()
        else:
            assert posterior() == pytest.approx(case["posterior"], abs=1e-9), case["file"]
