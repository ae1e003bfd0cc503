"""Writing other programs' formats, and reading the files back here and elsewhere."""

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hdsb
from hdsb.network import About, Network, Node, Role, bare_network, formats
from hdsb.network.formats import foreign
from hdsb.network.noisy import Link, Noisy
from tests.random_networks import random_network

ENDINGS = (".bif", ".xml", ".xdsl", ".net")
AWKWARD = [
    *("table", "default", "property", "node", "data", "variable", "probability x", "network"),
    *("<65", ">=65", "(0-2]", "yes, severe", "élevée", "لا", "1", "1e3", "a b", "a_b", "A_B"),
    *('"', "\\", "\\n", "%41", "a % b", "//", "/*", "}", ";", "]]>", "&amp;", " ", "\n", "\r", ""),
]
names = st.sampled_from(AWKWARD) | st.text(max_size=6)
prose = st.lists(st.sampled_from(AWKWARD), max_size=4).map(" ".join).map(lambda text: f"a {text}.")


def renamed(network, ids, states):
    ids = dict(zip(network.nodes, ids, strict=False))
    return bare_network(
        "ward",
        {
            ids[node.id]: (own[: len(node.states)], [ids[p] for p in node.parents], node.table)
            for node, own in zip(network.nodes.values(), states, strict=False)
        },
    )


def with_fields(network, about=None, **fields):
    nodes = [msgspec.structs.replace(node, **fields) for node in network.nodes.values()]
    return Network(network.name, nodes, about or network.about)


@st.composite
def networks(draw):
    network = random_network(draw(st.integers(0, 10**6)), most_nodes=6, zeros=draw(st.booleans()))
    count = len(network.nodes)
    ids = draw(st.lists(names, min_size=count, max_size=count, unique=True))
    states = [draw(st.lists(names, min_size=3, max_size=3, unique=True)) for _ in range(count)]
    return renamed(network, ids, states)


@pytest.fixture(scope="module")
def round_trip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")

    def round_trip(network, ending):
        content, lost = formats.WRITERS[ending](network)
        (folder / f"ward{ending}").write_bytes(content)
        return hdsb.load(folder / f"ward{ending}"), lost

    return round_trip


@pytest.mark.parametrize("ending", ENDINGS)
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(network=networks())
def test_any_network_reads_back_with_its_names_and_every_bit(round_trip, ending, network):
    copy, _ = round_trip(network, ending)
    assert set(copy.nodes) == set(network.nodes)
    for node in network.nodes.values():
        other = copy.nodes[node.id]
        assert (other.states, other.parents) == (node.states, node.parents)
        assert (other.role, other.normal) == (node.role, node.normal)
        assert other.table.tolist() == node.table.tolist()


@pytest.mark.parametrize("ending", ENDINGS)
@settings(max_examples=20, derandomize=True, deadline=None, database=None)
@given(text=prose, x=st.integers(-999, 999))
def test_users_text_reads_back_as_it_was_or_is_reported(round_trip, ending, text, x):
    fields = {"label": text, "comment": text, "group": text, "position": (x, 7)}
    about = About(title=text, comment=text)
    network = with_fields(random_network(3), about, question=f"{text}?", **fields)
    copy, lost = round_trip(network, ending)
    if ending == ".net" and {'"', "\r"} & set(text):
        assert any("the comment of" in sentence for sentence in lost)
        return
    assert lost == ()
    assert (copy.title, copy.about.comment) == (text, text)
    for node in copy.nodes.values():
        assert {name: getattr(node, name) for name in fields} == fields


def noisy_network(states, **rule):
    flu = Node.create("Flu", role=Role.DIAGNOSIS, states=("no", "yes"), table=np.array([0.9, 0.1]))
    rule = Noisy(("mild", "high"), (0.05, 0.01), (Link("Flu", "yes", (0.3, 0.6)),), **rule)
    table = rule.table(states, {"Flu": flu.states})
    fields = {"role": Role.FINDING, "stage": "test", "cost": 4.0, "parents": ("Flu",)}
    return Network(
        "flu", [Node.create("Fever", states=states, table=table, noisy=rule, **fields), flu]
    )


def test_genie_keeps_roles_costs_and_a_noisy_rule_with_parents_first(round_trip):
    network = noisy_network(("high", "mild", "no"))
    copy, lost = round_trip(network, ".xdsl")
    assert (list(copy.nodes), lost) == (["Flu", "Fever"], ())
    assert (copy.rule("Fever"), copy.nodes["Fever"].cost) == (network.rule("Fever"), 4)
    assert b"<strengths>1 0</strengths>" in formats.WRITERS[".xdsl"](network)[0]


@pytest.mark.parametrize(
    "network",
    [
        noisy_network(("no", "mild", "high")),
        noisy_network(("high", "mild", "no"), odds=(Link("Flu", "no", (0.5, 0.5)),)),
    ],
)
def test_a_rule_that_genie_cannot_say_is_written_as_its_table(round_trip, network):
    copy, lost = round_trip(network, ".xdsl")
    assert copy.nodes["Fever"].table.tolist() == network.nodes["Fever"].table.tolist()
    assert lost == ("GeNIe cannot hold the noisy rule (its full table is written) of: Fever.",)


def test_saving_says_what_clinical_meaning_is_lost(alarm, tmp_path):
    assert hdsb.save(alarm, tmp_path / "alarm.hdsb") == formats.losses(alarm, ".hdsb") == ()
    lost = hdsb.save(alarm, tmp_path / "alarm.BIF")
    assert lost == formats.losses(alarm, ".bif")
    assert lost[0].startswith("BIF cannot hold the can't-miss threshold of: ")
    for what in ("the cost of", "numeric ranges of", "ICD-10 codes of", "who it is for"):
        assert any(what in sentence for sentence in lost), what
    assert not any("the cost of:" in sentence for sentence in formats.losses(alarm, ".xdsl"))


def test_a_respelt_name_is_reported_and_yields_to_renaming_elsewhere(tmp_path):
    network = bare_network("age", {"Âge": (["<65", "65+"], [], np.array([0.7, 0.3]))})
    (sentence,) = hdsb.save(network, path := tmp_path / "age.bif")
    assert "“Âge” as “Age”, “<65” as “lt_65”, “65+” as “x65_plus”" in sentence
    path.write_text(path.read_text().replace("{ lt_65, x65_plus }", "{ x65_plus, young }"))
    assert hdsb.load(path).nodes["Âge"].states == ("65+", "young")


def test_a_failure_leaves_an_existing_file_as_it_was(tmp_path, monkeypatch, alarm):
    lone = bare_network("lone", {"Only": (["so"], [], np.ones(1))})
    monkeypatch.setattr(formats, "MAX_BYTES", 1000)
    for network, name, message in (
        (lone, "a.xdsl", "“Only” has one state, and GeNIe needs at least two"),
        (lone, "a.dne", "the name must end in"),
        (alarm, "a.hdsb", "would be larger than"),
    ):
        (tmp_path / name).write_text("precious")
        with pytest.raises(hdsb.HdsbError, match=f"Cannot write .*{message}"):
            hdsb.save(network, tmp_path / name)
        assert (tmp_path / name).read_text() == "precious"
    assert "larger than the" in formats.losses(alarm, ".net")[-1]


def awkward_network(seed):
    network = random_network(seed, zeros=True)
    rng = np.random.default_rng(seed)
    ids, *states = (rng.permutation(AWKWARD).tolist() for _ in range(9))
    text = " ".join(AWKWARD)
    network = renamed(network, ids, states)
    tiny = bare_network("tiny", {"Rare": (["yes", "no"], [], np.array([1e-7, 1 - 1e-7]))})
    network = Network("probability", [*network.nodes.values(), *tiny.nodes.values()])
    about = About(title=text, comment=text)
    return with_fields(network, about, label=text, comment=text, position=(-3.5, 8))


def pyagrum_posteriors(path, ids, findings):
    import pyagrum

    engine = pyagrum.LazyPropagation(pyagrum.loadBN(str(path)))
    engine.setEvidence(findings)
    return [engine.posterior(name).tolist() for name in ids]


def pgmpy_posteriors(path, ids, findings):
    from pgmpy import readwrite
    from pgmpy.inference import VariableElimination

    readers = {".bif": "BIFReader", ".bifxml": "XMLBIFReader", ".xdsl": "XDSLReader"}
    model = getattr(readwrite, readers[path.suffix])(str(path)).get_model()
    states = {name: model.get_cpds(name).state_names[name][i] for name, i in findings.items()}
    engine = VariableElimination(model)
    return [engine.query([name], states, show_progress=False).values.tolist() for name in ids]


@pytest.mark.parametrize(
    ("peer", "ending"),
    [
        *((pyagrum_posteriors, ending) for ending in (".bif", ".bifxml", ".net")),
        *((pgmpy_posteriors, ending) for ending in (".bif", ".bifxml", ".xdsl")),
    ],
)
def test_other_libraries_read_our_files_to_the_same_posteriors(tmp_path, alarm, peer, ending):
    # pgmpy takes a second over even the smallest BIF file.
    slow = (peer, ending) == (pgmpy_posteriors, ".bif")
    for network in (awkward_network(4), *(() if slow else (awkward_network(14), alarm))):
        hdsb.save(network, path := tmp_path / f"ward{ending}")
        ids = foreign.spelling(formats.FORMAT_NAMES[ending], network).ids
        patient = hdsb.Engine(network).infer().sample(np.random.default_rng(1), 1)
        seen = {name: int(patient[name][0]) for name in list(network.nodes)[::3]}
        ours = hdsb.Engine(network).posteriors(
            {n: network.nodes[n].states[i] for n, i in seen.items()}
        )
        asked = [name for name in network.nodes if name not in seen]
        theirs = peer(path, [ids[name] for name in asked], {ids[n]: i for n, i in seen.items()})
        for name, posterior in zip(asked, theirs, strict=True):
            # pyAgrum reads figures in single precision.
            assert posterior == pytest.approx(ours[name], abs=1e-6), name
