"""What is particular to one format: GeNIe's tags, noisy and deterministic nodes, ranges."""

from itertools import product

import numpy as np
import pytest

import hdsb
from hdsb.network import Role
from tests.network.samples import DNE, NET, PGMX, RASH, XDSL, between, changed

#: By parent and state, and for the leak: the chances of no, mild and severe pain.
CAUSES = {
    "Drug": {"yes": [0.5, 0.3, 0.2], "no": [1, 0, 0]},
    "Dose": {"low": [0.9, 0.1, 0], "mid": [1, 0, 0], "high": [0.2, 0.1, 0.7]},
}
LEAK = [0.94, 0.05, 0.01]
NOISY_XDSL = """<noisymax id="Pain"><state id="severe"/><state id="mild"/><state id="no"/>
<parents>Drug Dose</parents><strengths>0 1 2 0 1</strengths>
<parameters>0.2 0.3 0.5 0 0 1 0.7 0.1 0.2 0 0.1 0.9 0 0 1 0.01 0.05 0.94</parameters>
</noisymax></nodes>"""


def strongest_wins():
    """P(no, mild, severe | Drug, Dose), by listing what each cause and the leak can do."""
    table = np.zeros((2, 3, 3))
    for (i, drug), (j, dose) in product(*(enumerate(rows.values()) for rows in CAUSES.values())):
        for a, b, c in product(range(3), repeat=3):
            table[i, j, max(a, b, c)] += drug[a] * dose[b] * LEAK[c]
    return table


def test_genies_noisy_max_follows_the_strengths_and_stays_a_rule(opened):
    network = opened("ward.xdsl", changed(".xdsl", "</nodes>", NOISY_XDSL))
    assert network.nodes["Pain"].table[..., ::-1] == pytest.approx(strongest_wins())
    assert network.rule("Pain").levels == ("mild", "severe")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0 1 2 0 1", "0 1 2 0 0", "strengths must rank each state of “Dose”"),
        ("0 1 2 0 1", "0 1 2 0 1 0", "more strengths"),
        ("0 1 2 0 1", "1 0 2 0 1x", "strengths must rank"),
        ("0.5 0 0 1", "0.5 0 0.5 0.5", "“Drug = no” is ranked as no cause"),
        (" 0.94", "", "needs 18 parameters and has 17"),
        ("0.94", "0.5", "line 11: node “Pain”: its leak sums to 0.56"),
    ],
)
def test_a_wrong_noisy_max_is_refused(opened, old, new, message):
    with pytest.raises(hdsb.HdsbError, match=message):
        opened("ward.xdsl", changed(".xdsl", "</nodes>", NOISY_XDSL.replace(old, new)))


def openmarkov_model(model, step):
    def part(rows, *names):
        variables = "".join(f'<Variable name="{name}"/>' for name in ("Rash", *names))
        values = " ".join(str(figure) for row in rows for figure in row[::step])
        return f"<Potential><Variables>{variables}</Variables><Values>{values}</Values></Potential>"

    parts = part([LEAK]) + "".join(part(CAUSES[p].values(), p) for p in ("Dose", "Drug"))
    states = between(PGMX, "<States>", "</States>")
    names = "".join(f'<State name="{name}"/>' for name in ["no", "mild", "severe"][::step])
    before, _, after = PGMX.rpartition(states)
    text = f"{before}<States>{names}</States>{after}".replace('"Table" role', '"ICIModel" role')
    values = between(text, "<Values>", "</Values>")
    return text.replace(values, f"<Model>{model}</Model><Subpotentials>{parts}</Subpotentials>")


@pytest.mark.parametrize(("model", "step"), [("OR / MAX", 1), ("AND / MIN", -1)])
def test_openmarkovs_max_and_min_stay_rules(opened, model, step):
    network = opened("ward.pgmx", openmarkov_model(model, step))
    assert network.nodes["Rash"].table[..., ::step] == pytest.approx(strongest_wins())
    assert network.rule("Rash").leak == (0.05, 0.01)


def test_another_canonical_model_or_one_that_lacks_a_parent_is_refused(opened):
    with pytest.raises(hdsb.HdsbError, match="canonical model “Tuning”"):
        opened("ward.pgmx", openmarkov_model("Tuning", 1))
    text = openmarkov_model("OR / MAX", 1)
    with pytest.raises(hdsb.HdsbError, match="no figures for “Drug”"):
        opened("ward.pgmx", text.replace(between(text, "<Potential>", "</Potential>"), ""))


def test_causes_that_sum_to_one_rule_the_resting_state_out_exactly(opened):
    text = changed(".xdsl", "</nodes>", NOISY_XDSL.replace("0.2 0.3 0.5", "0.58 0.42 0"))
    assert not opened("ward.xdsl", text).nodes["Pain"].table[0, :, 2].any()


def test_a_uniform_potential_and_a_spare_link_are_read(opened):
    text = changed(".pgmx", '"Table"', '"Uniform"').replace('"Rash"/></Link>', '"Dose"/></Link>')
    network = opened("ward.pgmx", text)
    assert network.nodes["Drug"].table.tolist() == [0.5, 0.5]
    assert "were left out: Dose." in network.about.checks


def test_deterministic_nodes_become_tables_of_ones_and_zeros(opened):
    outcomes = "<resultingstates>no yes yes no no no</resultingstates></deterministic>"
    xdsl = XDSL.replace(between(XDSL, "<probabilities>", "</cpt>"), outcomes)
    xdsl = xdsl.replace('<cpt id="Rash"', '<deterministic id="Rash"')
    dne = DNE.replace(between(DNE, "probs", ")));"), "functable = ((no, yes, #0), (no, no, #1));")
    for network in (opened("ward.xdsl", xdsl), opened("ward.dne", dne)):
        assert network.nodes["Rash"].table[..., 0].tolist() == [[0, 1, 1], [0, 0, 0]]


def tagged(costs=""):
    text = changed(".xdsl", 'id="Dose">', 'id="Dose" diagtype="target">')
    text = text.replace('"mid"/>', '"mid" fault="true" label="F2"/>')
    text = text.replace('"high"/>', '"high" fault="true"/>')
    text = text.replace('<cpt id="Rash"', '<cpt id="Rash" diagtype="observation" ranked="true"')
    return text.replace("</nodes>", f"</nodes><observationcost>{costs}</observationcost>")


def test_genies_tags_give_the_roles_the_normal_state_and_the_costs(opened):
    text = tagged('<node id="Rash"><cost>12.5</cost></node>').replace(
        "</genie>",
        '<node id="Dose"><name>Dose</name><state id="high" faultname="Overdose"/></node></genie>',
    )
    network = opened(
        "ward.xdsl", text.replace("</position>", "</position><question>Red?</question>")
    )
    drug, dose, rash = network.nodes.values()
    assert (drug.role, dose.role, rash.role) == (Role.MECHANISM, Role.DIAGNOSIS, Role.FINDING)
    assert (dose.normal, dose.state_labels) == ("low", {})
    assert [diagnosis.label for diagnosis in network.diagnoses.values()] == [
        "Dose: mid",
        "Overdose",
    ]
    assert (network.orders, rash.cost, rash.question) == ((("Rash",),), 12.5, "Red?")


def test_costs_and_faults_that_have_no_exact_counterpart_are_noted(opened):
    text = tagged('<node id="Rash"><parents>Drug</parents><cost>3 8</cost></node>')
    network = opened("ward.xdsl", text.replace('"mid" fault="true"', '"mid"'))
    assert network.nodes["Rash"].cost == 8
    assert "at their highest: Rash." in network.about.checks
    assert "count as diagnoses: Dose." in network.about.checks
    assert opened("ward.xdsl", tagged('<node id="Rash"><cost>0</cost></node>')).nodes["Rash"].cost


def test_a_node_that_is_drawn_twice_keeps_its_first_drawing(opened):
    network = opened("ward.xdsl", changed(".xdsl", "</genie>", '<node id="Rash"/></genie>'))
    assert network.nodes["Rash"].label == "Skin rash"
    assert "first drawing of a node was kept: Rash." in network.about.checks


def test_submodels_and_node_sets_become_groups(opened):
    icon = between(XDSL, "<node ", "</node>")
    inner = f'<submodel id="b"><name>Skin</name>{icon}</submodel>'
    xdsl = XDSL.replace(icon, f'<submodel id="a"><name>Signs</name>{inner}</submodel>')
    assert opened("ward.xdsl", xdsl).nodes["Rash"].group == "Signs / Skin"
    dne = changed(".dne", "node Drug", "NodeSet Signs {Nodes = (Rash);}; node Drug")
    assert [node.group for node in opened("ward.dne", dne).nodes.values()] == ["", "", "Signs"]


@pytest.mark.parametrize(
    ("ending", "old", "new"),
    [
        (
            ".net",
            '("low" "mid" "high");',
            '("" "" ""); subtype = interval; state_values=(0 1 5 9);',
        ),
        (".dne", "states = (low, mid, high);", "discrete = FALSE; levels = (0, 1, 5, 9);"),
        (
            ".xdsl",
            '<state id="low"/><state id="mid"/><state id="high"/>',
            "<state/><state/><state/><intervals>0 1 5 9</intervals>",
        ),
    ],
)
def test_states_given_only_as_ranges_are_named_after_them(opened, ending, old, new):
    network = opened(f"ward{ending}", changed(ending, old, new))
    assert network.nodes["Dose"].states == ("0 to 1", "1 to 5", "5 to 9")


def test_a_hugin_state_may_hold_spaces_marks_and_any_script(opened):
    network = opened("ward.net", changed(".net", '"low" "mid"', '"très bas" "5% (mid); }"'))
    assert network.nodes["Dose"].states == ("très bas", "5% (mid); }", "high")


def test_a_hugin_class_with_no_instances_is_a_network(opened):
    body = NET[NET.index("node Drug") :]
    network = opened("ward.net", f'class Ward {{ inputs = (); label = "Mine";\n{body} }}')
    assert (network.title, network.nodes["Rash"].table.tolist()) == ("Mine", RASH.tolist())


def test_neticas_text_boxes_and_saved_findings_are_noted(opened):
    box = 'node NOTE1 { kind = CONSTANT; discrete = FALSE; title = "Draft"; }; node Drug {'
    text = changed(".dne", "node Drug {", f'{box} evidence = yes; statetitles = ("Taken", "");')
    network = opened("ward.dne", text)
    assert list(network.nodes) == ["Drug", "Dose", "Rash"]
    assert network.nodes["Drug"].state_labels == {"yes": "Taken"}
    assert network.about.comment == "For a test\n\nDraft"
    assert "in the comment: NOTE1." in network.about.checks
    assert "are not entered: Drug." in network.about.checks


def test_a_row_marked_impossible_is_flagged_unless_the_parents_rule_it_out(opened):
    text = changed(".dne", "0.04, 0.96", "@imposs, @imposs")
    assert "Check them: Rash." in opened("ward.dne", text).about.checks
    network = opened("ward.dne", text.replace("0.375, 0.125", "0.5, 0"))
    assert "Check them" not in network.about.checks
    assert network.nodes["Rash"].table[1].tolist() == [[0.01, 0.99], [0.02, 0.98], [0.5, 0.5]]


def test_wekas_quoted_ranges_are_shown_without_their_quotes(opened):
    dose = opened("ward.xml", changed(".xml", "low", r"'\'(-inf-5]\''")).nodes["Dose"]
    assert dose.state_label(dose.states[0]) == "(-inf-5]"
