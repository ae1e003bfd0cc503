import gzip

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
def read(opened):
    return lambda content, name="ward.bif": opened(name, content)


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


@pytest.mark.parametrize("state", ['"acute gout"', '"yes, chronic"', '"(6-9]"', ">=3", "نقرس"])
def test_a_state_may_hold_spaces_commas_brackets_signs_and_any_script(read, state):
    network = read(CLEAN.replace("yes", state))
    assert network.nodes["Gout"].states == (state.strip('"'), "no")
    assert network.nodes["Urate"].table[0].tolist() == [0.1, 0.2, 0.7]


def test_a_gzipped_file_reads_as_a_bare_network(read):
    network = read(gzip.compress(CLEAN.encode()), "Ward.BIF.GZ")
    gout, urate = network.nodes.values()
    assert (gout.role, gout.normal, gout.observable) == (Role.DIAGNOSIS, "no", False)
    assert (urate.role, urate.normal, urate.cost) == (Role.FINDING, "normal", 1)


def test_a_rounded_row_is_renormalised(read):
    network = read(CLEAN.replace("0.1, 0.2, 0.7", "0.33, 0.33, 0.33"))
    assert network.nodes["Urate"].table[0] == pytest.approx([1 / 3] * 3)
    assert "Rounded rows were scaled to sum to 1: Urate." in network.about.checks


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
        ("0.2, 0.8;", "0.2, 0.8", "line 11: node “Gout”: expected “;” but found “}”"),
        ("0.2, 0.8", "0.2, 0_8", "line 10: node “Gout”: expected a number but found “0_8”"),
        (ROWS, "table 0.1 0.3\n0.2 0.6\n0.7 0.5;", "line 13: .*Gout = no sums to 1.4"),
        (ROWS, ROWS + "table 0.1 0.3 0.2 0.6 0.7 0.1;", "Gout = yes is given twice"),
        ("Urate | Gout", "Gout", "line 12: node “Gout”: it has two tables"),
        ("Urate | Gout", "Urate | Gout, Gout", "lists a parent twice"),
        ("variable Urate", "variable Gout", "line 6: node “Gout”: it is declared twice"),
        ("variable Urate", "varible Urate", "line 6: .* starts no variable"),
        (CLEAN[CLEAN.index("probability ( U") :], "", "line 6: node “Urate”: it has no table"),
        (CLEAN, '{"nodes": []}', "not a network"),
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


def test_properties_give_positions_and_labels(read):
    properties = 'property "position = (73, 165)" ; property label = "Gout, 100%" ;'
    gout = read(CLEAN.replace("no };", "no };" + properties)).nodes["Gout"]
    assert (gout.position, gout.label) == ((73, 165), "Gout, 100%")


def test_a_figure_a_hair_below_zero_is_single_precision_rounding(read):
    table = read(CLEAN.replace("0.1, 0.2, 0.7", "0.3, 0.7, -1.2e-7")).nodes["Urate"].table
    assert table[0].tolist() == [0.3, 0.7, 0]
