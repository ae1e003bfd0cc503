import gzip
import json

import numpy as np
import pytest

import hdsb
from hdsb.network import Role, formats

CLEAN = """network ward {
}
variable Gout {
  type discrete [ 2 ] { yes, no };
}
variable Urate {
  type discrete [ 3 ] { low, normal, high };
}
probability ( Gout ) {
  table 0.2, 0.8;
}
probability ( Urate | Gout ) {
  (yes) 0.1, 0.2, 0.7;
  (no) 0.3, 0.6, 0.1;
}
"""
ROWS = "(yes) 0.1, 0.2, 0.7;\n  (no) 0.3, 0.6, 0.1;"


@pytest.fixture
def read(tmp_path):
    def read(content, name="ward.bif"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return hdsb.load(tmp_path / name)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", " // probability ( variable {\r"),
        CLEAN.replace(",", " ").replace("|", "").replace("Gout", '"Gout"'),
        CLEAN.replace(ROWS, "table 0.1 0.3 0.2 0.6 0.7 0.1;"),
        CLEAN.replace(ROWS, "(no) 3e-1, .6, 1.0E-01; default 0.1, 0.2, 0.7;"),
        CLEAN.replace("no };", 'no }; property "a; b = }" ; property url = http://x/y;'),
        "Sent by the ward. /* variable X { */\n" + CLEAN.strip(),
        CLEAN[CLEAN.index("probability") :] + CLEAN[: CLEAN.index("probability")],
    ],
)
def test_every_spelling_of_a_network_reads_the_same(read, content):
    urate = read(content).nodes["Urate"]
    assert urate.table == pytest.approx(np.array([[0.1, 0.2, 0.7], [0.3, 0.6, 0.1]]))


def test_a_gzipped_file_reads_as_a_bare_network(read):
    network = read(gzip.compress(CLEAN.encode()), "Ward.BIF.GZ")
    gout, urate = network.nodes.values()
    assert (gout.role, gout.normal, gout.observable) == (Role.DIAGNOSIS, "no", False)
    assert (urate.role, urate.normal, urate.cost) == (Role.FINDING, "normal", 1)


def test_a_rounded_row_is_renormalised(read):
    table = read(CLEAN.replace("0.1, 0.2, 0.7", "0.33, 0.33, 0.33")).nodes["Urate"].table
    assert table[0] == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.1, 0.2, 0.7", "0.1, 0.2, 0.6", "line 13: node “Urate”: the row for Gout = yes sums to"),
        ("0.2, 0.8", "-0.2, 1.2", "negative probability"),
        ("0.2, 0.8", "nan, 0.8", "sums to nan"),
        ("0.2, 0.8", "0,2 0,8", "needs 2 figures and has 4"),
        ("(no) 0.3, 0.6, 0.1;", "", "the row for Gout = no is missing"),
        ("(no)", "(yes)", "given twice"),
        ("(no)", "(maybe)", "has no state “maybe”"),
        ("Urate | Gout", "Urate | Age", "“Age” is used but never declared"),
        ("low, normal", "very low, normal", "needs double quotes"),
        ("low, normal", "high, normal", "each listed once"),
        ("probability ( Gout )", "probabilty ( Gout )", "line 9: .* starts no variable"),
        ("( Gout ) {\n  table", "( Gout | Urate ) {\n  default", "cycle"),
        ("0.1;\n}\n", "0.1", "ends in the middle"),
        ("discrete [ 2 ]", "continuous", "only discrete"),
        (CLEAN, "The model is attached.", "not a network"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(read, old, new, message):
    with pytest.raises(hdsb.HdsbError, match=f"ward.bif.*{message}"):
        read(CLEAN.replace(old, new))


def test_another_encoding_a_cut_archive_and_a_missing_file_are_named(read, tmp_path):
    with pytest.raises(hdsb.HdsbError, match="UTF-8"):
        read(CLEAN.replace("high", "élevé").encode("latin-1"))
    with pytest.raises(hdsb.HdsbError, match=r"Cannot read .*cut\.bif\.gz"):
        read(gzip.compress(CLEAN.encode())[:40], "cut.bif.gz")
    with pytest.raises(hdsb.HdsbError, match="No such file"):
        hdsb.load(tmp_path / "absent.bif")
    with pytest.raises(hdsb.HdsbError, match="Did you mean “alarm”"):
        hdsb.load("alram")


def test_a_file_that_unpacks_past_the_limit_is_refused(read):
    with pytest.raises(hdsb.HdsbError, match="limit of 20 MB"):
        read(gzip.compress(b" " * (formats.MAX_BYTES + 1), 1), "big.bif.gz")


def test_a_default_row_cannot_ask_for_a_table_past_the_limit(read):
    names = [f"P{i}" for i in range(29)]
    text = "".join(f"variable {n} {{ type discrete [2] {{a, b}}; }}" for n in [*names, "C"])
    with pytest.raises(hdsb.HdsbError, match="passes the limit"):
        read(f"{text} probability (C | {', '.join(names)}) {{ default 0.5, 0.5; }}")


def test_real_files_give_the_priors_of_another_reader(shared):
    folder = shared / "networks/real"
    priors = json.loads((folder / "PRIORS.json").read_text())
    files = [name for name in priors if ".bif" in name and "munin" not in name]
    assert len(files) >= 5
    for name in files:
        found = hdsb.Engine(hdsb.load(folder / name)).posteriors()
        for node, expected in priors[name].items():
            assert found[node] == pytest.approx(expected, abs=1e-4), (name, node)


def test_the_small_files_give_their_worked_answers_or_are_refused(shared):
    folder = shared / "networks/small"
    cases = json.loads((folder / "EXPECTED.json").read_text()).values()
    for case in (case for case in cases if case["file"].endswith(".bif")):

        def posterior(case=case):
            engine = hdsb.Engine(hdsb.load(folder / case["file"]))
            return engine.posteriors(case["evidence"], case.get("likelihood"))[case["query"]]

        if "error" in case or case["file"] == "latin1.bif":
            with pytest.raises(hdsb.HdsbError):
                posterior()
        else:
            assert posterior() == pytest.approx(case["posterior"], abs=1e-9), case["file"]
