"""What every reader of another program's format must do."""

import gzip
import subprocess
import sys

import pytest

import hdsb
from hdsb.errors import TooLargeError
from hdsb.network import formats
from hdsb.network.formats import foreign, words
from tests.network.samples import RASH, SAMPLES, between, changed

every_format = pytest.mark.parametrize("ending", SAMPLES)
XML = (".xml", ".xdsl", ".pgmx")


def line_with(ending, text):
    return SAMPLES[ending][: SAMPLES[ending].index(text)].count("\n") + 1


@every_format
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_table_is_read_in_its_formats_own_order(opened, ending, newline):
    content = "\ufeff" * (newline != "\n") + SAMPLES[ending].replace("\n", newline)
    rash = opened(f"Ward{ending.upper()}", content).nodes["Rash"]
    assert (rash.parents, rash.states) == (("Drug", "Dose"), ("yes", "no"))
    assert rash.table.tolist() == RASH.tolist()


@pytest.mark.parametrize("ending", [".xdsl", ".net", ".dne", ".pgmx"])
def test_labels_comments_and_positions_are_kept(opened, ending):
    network = opened(f"ward{ending}", SAMPLES[ending])
    rash = network.nodes["Rash"]
    assert (rash.label, rash.comment) == ("Skin rash", "Look at\nthe trunk")
    assert rash.position == (40, 200)
    if ending != ".pgmx":
        assert (network.title, network.about.comment) == ("Ward rashes", "For a test")


@every_format
@pytest.mark.parametrize(
    ("figure", "message"),
    [
        ("0.5", "the row for Drug = no, Dose = high sums to 0.54, not 1"),
        ("-0.96", "the row for Drug = no, Dose = high has the negative probability -0.96"),
        ("NaN", "the row for Drug = no, Dose = high sums to nan"),
        ("1e999", "the row for Drug = no, Dose = high sums to inf"),
        ("96pc", "expected a number but found “96pc”"),
    ],
)
def test_a_wrong_row_is_refused_with_its_node_and_line(opened, ending, figure, message):
    line = line_with(ending, "0.96")
    with pytest.raises(hdsb.HdsbError, match=f"line {line}: node “Rash”: {message}"):
        opened(f"ward{ending}", changed(ending, "0.96", figure))


@every_format
@pytest.mark.parametrize("figures", ["", "0,96", "0.96 0"])
def test_too_few_or_too_many_figures_are_refused(opened, ending, figures):
    with pytest.raises(hdsb.HdsbError, match=r"line \d+: node “Rash”: .*(figures|with a point)"):
        opened(f"ward{ending}", changed(ending, "0.96", figures))


@every_format
def test_a_rounded_row_is_renormalised_and_noted(opened, ending):
    network = opened(f"ward{ending}", changed(ending, "0.96", "0.959"))
    assert network.nodes["Rash"].table[1, 2] == pytest.approx([0.04 / 0.999, 0.959 / 0.999])
    assert "scaled to sum to 1: Rash." in network.about.checks


@every_format
def test_a_parent_that_is_never_declared_is_refused(opened, ending):
    before, _, after = SAMPLES[ending].rpartition("Dose")
    with pytest.raises(hdsb.HdsbError, match=r"line \d+: “Age” is used but never declared"):
        opened(f"ward{ending}", f"{before}Age{after}")


@pytest.mark.parametrize(
    ("ending", "old", "new"),
    [(".net", "| Drug Dose", "| Dose Drug"), (".dne", "(Drug, Dose)", "(Dose, Drug)")],
)
def test_brackets_that_show_the_parents_in_another_order_are_refused(opened, ending, old, new):
    with pytest.raises(hdsb.HdsbError, match=r"line \d+: node “Rash”: its brackets do not fit"):
        opened(f"ward{ending}", changed(ending, old, new))


def test_a_hugin_table_needs_no_inner_brackets(opened):
    rows = " ".join("({} {})".format(*row) for row in RASH.reshape(-1, 2))
    for data in (rows, rows.replace("(", "").replace(")", "")):
        text = changed(".net", between(SAMPLES[".net"], "data", ")));"), f"data = ({data});")
        assert opened("ward.net", text).nodes["Rash"].table.tolist() == RASH.tolist()


@every_format
def test_a_node_or_a_state_given_twice_is_refused(opened, ending):
    with pytest.raises(hdsb.HdsbError, match=r"line \d+: node “Drug”: it is declared twice"):
        opened(f"ward{ending}", changed(ending, "Dose", "Drug"))
    with pytest.raises(hdsb.HdsbError, match=r"line \d+: node “Dose”: .*each listed once"):
        opened(f"ward{ending}", changed(ending, "mid", "low"))


@every_format
@pytest.mark.parametrize("content", ["", "The model is attached.", "<html><p>Sign in</p></html>"])
def test_what_is_not_a_network_is_refused(opened, ending, content):
    with pytest.raises(hdsb.HdsbError, match=r"this is not (a|an \w+|a \w+) network"):
        opened(f"ward{ending}", content)


@every_format
def test_a_file_cut_short_anywhere_never_opens_as_less_than_it_was(ending):
    name = formats.FORMAT_NAMES[ending]
    text = SAMPLES[ending].rstrip().rstrip(";")
    for length in range(len(text)):
        with pytest.raises(hdsb.HdsbError):
            foreign.parse(name, text[:length].encode() if ending in XML else text[:length], "cut")


@every_format
def test_any_one_character_lost_gives_a_clear_error_or_a_whole_network(ending):
    name, text = formats.FORMAT_NAMES[ending], SAMPLES[ending]
    opened = []
    for i in range(len(text)):
        damaged = text[:i] + text[i + 1 :]
        try:
            opened.append(foreign.parse(name, damaged.encode() if ending in XML else damaged, "x"))
        except hdsb.HdsbError:
            continue
    assert opened
    for network in opened:
        assert len(network.nodes) == 3
        assert list(network.nodes.values())[2].table == pytest.approx(RASH, abs=0.011)


def test_xml_is_read_in_the_encoding_that_it_declares(opened):
    text = changed(".xdsl", "Skin rash", "Éruption")
    for encoding in ("ISO-8859-1", "UTF-16"):
        network = opened("ward.xdsl", text.replace("UTF-8", encoding).encode(encoding))
        assert network.nodes["Rash"].label == "Éruption"
    for content in (text.encode("latin-1"), text.replace("UTF-8", "Shift_JIS").encode()):
        with pytest.raises(hdsb.HdsbError, match="text encoding"):
            opened("ward.xdsl", content)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.dsc", "belief network", "MSBN .* is not supported"),
        ("a.uai.gz", "BAYES", "UAI .* is not supported"),
        ("a.neta", "", "Netica's binary format"),
        ("a.docx", "", r"must end in \.hdsb"),
        ("a.xml", SAMPLES[".xdsl"], r"a GeNIe file, so its name must end in \.xdsl"),
        ("a.xml", '<?XML VERSION="1.0"?><BIF/>', "XMLBIF 0.2"),
        ("a.xml", "<BIF><NETWORK><PROBABILITY/></NETWORK></BIF>", "XMLBIF 0.2"),
        ("a.xml", "<m:BIF xmlns:m='u'><m:NETWORK><m:VARIABLES/></m:NETWORK></m:BIF>", "UnBBayes"),
        ("a.xml", "<BIF><NETWORK/><NETWORK/></BIF>", "more than one <network>"),
    ],
)
def test_another_format_is_refused_by_name(opened, name, content, message):
    with pytest.raises(hdsb.HdsbError, match=message):
        opened(name, content)


@pytest.mark.parametrize(
    ("ending", "old", "new", "message"),
    [
        (".xml", '"nature"', '"decision"', "line 3: node “Drug”: it is a decision node"),
        (".xml", "<VARIABLE>", "<NODE/><VARIABLE>", "line 4: XMLBIF 0.3 has no <node>"),
        (".xdsl", "</nodes>", '<decision id="Treat"/></nodes>', "“Treat”: it is a decision"),
        (".xdsl", "</nodes>", '<utility id="Gain"/></nodes>', "line 9: .*it is a utility"),
        (".xdsl", "</nodes>", '<equation id="BMI"/></nodes>', "“BMI”: it is a continuous"),
        (".xdsl", "</nodes>", '<noisyadder id="Sum"/></nodes>', "“Sum”: .*“noisyadder” nodes"),
        (".xdsl", 'id="Dose"', 'id="Dose" dynamic="plate"', "“Dose”: it is a dynamic"),
        (".xdsl", "</nodes>", '</nodes><dynamic><cpt id="Dose"/></dynamic>', "it is a dynamic"),
        (".net", "discrete node", "continuous node", "line 3: node “Dose”: it is a continuous"),
        (".net", "discrete node", "decision", "“Dose”: it is a decision"),
        (".net", "discrete node", "utility", "“Dose”: it is a utility"),
        (".net", "discrete", "instance a : Liver (x = Drug; y = z) {}", "object-oriented"),
        (".net", "discrete", "temporal T_Dose : Dose {}", "dynamic networks"),
        (".net", "data = (0.25 0.75)", "model_data = (if (a == 1, 0, 1))", "only by expressions"),
        (".net", "data = (0.25 0.75);", "", "line 8: node “Drug”: its potential has no data"),
        (".net", "(Dose |)", "(Dose Drug)", "line 9: a potential must be for one node"),
        (".net", '"Skin rash";', '"Skin rash"', "line 5: the value of “label” lacks its “;”"),
        (".net", "0.75);", "0.75); data = (1 0);", "gives its data twice"),
        (".dne", "NATURE", "DECISION", "line 5: node “Drug”: it is a decision"),
        (".dne", "NATURE", "UTILITY", "“Drug”: it is a utility"),
        (".dne", "TRUE", "FALSE", "“Drug”: it is a continuous node with no ranges"),
        (".dne", "Dose);", "Dose); delays = ((1), (0));", "“Rash”: it is a dynamic"),
        (".dne", "probs = (0.25, 0.75)", 'equation = "p (Drug) = 0.5"', "only an equation"),
        (".dne", "0.04, 0.96", "@undef, @undef", "line 11: node “Rash”: .*never filled in"),
        (".dne", "0.04, 0.96", "@imposs, 0.96", "line 11: .*found “@imposs”"),
        (".dne", "node Dose", "node Dose (Amount)", "“Dose”: it inherits its fields"),
        (".dne", "probs = (0.25, 0.75)", "functable = maybe", "it has no state “maybe”"),
        (".pgmx", '"chance"', '"decision"', "line 3: node “Drug”: it is a decision"),
        (".pgmx", "finiteStates", "numeric", "“Drug”: it is a continuous"),
        (".pgmx", 'role="chance"', 'role="chance" timeSlice="0"', "“Drug”: it is a dynamic"),
        (".pgmx", "BayesianNetwork", "MarkovNetwork", "of the type “MarkovNetwork”"),
        (".pgmx", '"Table"', '"Tree/ADD"', "line 15: node “Drug”: .*“Tree/ADD”"),
        (".pgmx", 'directed="true"', 'directed="false"', "line 13: a link must be an arc"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(opened, ending, old, new, message):
    with pytest.raises(hdsb.HdsbError, match=message):
        opened(f"ward{ending}", changed(ending, old, new))


@every_format
def test_a_file_past_the_size_limit_is_refused(opened, ending, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 100)
    with pytest.raises(TooLargeError, match=f"^[^:]*ward{ending} is larger than the limit"):
        opened(f"ward{ending}", SAMPLES[ending])


@pytest.mark.parametrize(
    ("ending", "content"),
    [
        *((ending, "<a>" * 100_000) for ending in XML),
        (".bif", "(" * 100_000),
        (".net", "potential (A) { data = " + "(" * 100_000),
        (".net", "class A {" * 100_000),
        (".dne", "bnet A { node B { probs = " + "(" * 100_000),
        (".dne", "bnet A {" + "font = font {" * 100_000),
    ],
    ids=lambda value: value[:12],
)
def test_deep_nesting_is_refused(opened, ending, content):
    with pytest.raises(TooLargeError, match="nested past the limit of 100 levels"):
        opened(f"deep{ending}", content)


@every_format
def test_too_many_elements_are_refused(opened, ending, monkeypatch):
    monkeypatch.setattr(words, "MAX_PARTS", 5)
    with pytest.raises(TooLargeError, match="limit of 5 elements"):
        opened(f"ward{ending}", SAMPLES[ending])


@pytest.mark.parametrize("ending", XML)
@pytest.mark.parametrize(
    ("declarations", "message"),
    [
        ('<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">', "line 2: it declares an XML entity"),
        ('<!ENTITY a SYSTEM "ward.txt">', "line 2: it declares an XML entity"),
        ("".join(f'<!ATTLIST a b{i} CDATA "c">' for i in range(101)), "limit of 100 attributes"),
    ],
    ids=["internal", "external", "attributes"],
)
def test_a_dtd_that_could_expand_is_refused(opened, ending, declarations, message):
    with pytest.raises(hdsb.HdsbError, match=message):
        opened(f"ward{ending}", changed(ending, "?>\n", f"?>\n<!DOCTYPE a [{declarations}]>"))


def test_a_namespace_that_would_swell_every_tag_is_refused(opened):
    assert opened("ward.xml", changed(".xml", "<BIF ", f'<BIF xmlns="{"u" * 500}" ')).nodes
    with pytest.raises(TooLargeError, match="line 2: a namespace passes the limit of 500"):
        opened("ward.xml", changed(".xml", "<BIF ", f'<BIF xmlns="{"u" * 501}" '))


def test_a_long_cycle_is_named_by_its_start(opened):
    node = 'node N{0} {{ states = ("a"); }} potential (N{0} | N{1}) {{ data = (1); }}'
    with pytest.raises(hdsb.HdsbError, match=r"form a cycle: (N\d+ → ){20}… → N\d+\.$"):
        opened("ring.net", "\n".join(node.format(i, (i + 1) % 50) for i in range(50)))


def test_a_gzipped_hugin_file_opens(opened):
    assert opened("ward.net.gz", gzip.compress(SAMPLES[".net"].encode())).name == "ward"


def test_no_reader_is_imported_until_it_is_needed():
    code = "import sys, hdsb; hdsb.load('asia'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "hdsb.network.formats.native" in loaded.split()
    assert not {"hdsb.network.formats.foreign", "defusedxml", "pgmpy"} & set(loaded.split())
