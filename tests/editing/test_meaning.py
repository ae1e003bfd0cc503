import pytest

import hdsb
from hdsb.editing import typed
from hdsb.editing.cautions import cautions
from hdsb.editing.meaning import set_about, set_complaint, set_meaning, set_naming
from hdsb.editing.states import rename_state
from hdsb.editing.structure import add_node, copy_of, rename_node
from hdsb.network import Naming, Role, Service, Stage
from tests.editing.networks import assert_reopens_the_same, rich_network


@pytest.fixture
def network():
    return rich_network()


def test_a_new_role_brings_its_usual_stage_and_drops_what_no_longer_fits(network):
    edited = set_meaning(network, "Clot", role=Role.RISK_FACTOR)
    assert (edited.nodes["Clot"].stage, edited.nodes["Clot"].diagnoses) == (Stage.HISTORY, {})
    edited = set_meaning(edited, ["Cough", "Dimer"], role="mechanism")
    assert (edited.nodes["Cough"].stage, edited.nodes["Sputum"].gate) == (None, None)
    assert edited.panels == {"Bloods": ("Count",)}
    assert edited.nodes["Count"].stage is Stage.TEST
    assert edited.about.source == "A textbook. Edited since."
    assert_reopens_the_same(edited)


def test_a_panels_terms_hold_for_all_of_it(network):
    edited = set_meaning(network, "Dimer", cost=12, turnaround=45)
    assert (edited.nodes["Count"].cost, edited.nodes["Count"].turnaround) == (12, 45)
    assert edited.about.costs == "Pounds. Edited since."
    sputum = set_meaning(edited, "Sputum", panel="Bloods").nodes["Sputum"]
    assert (sputum.cost, sputum.service, sputum.gate) == (12, Service.LABORATORY, None)


def test_a_diagnosis_that_becomes_the_normal_state_is_no_longer_named(network):
    assert set_meaning(network, "Clot", normal="YES").nodes["Clot"].diagnoses == {}


def test_a_question_follows_the_label_unless_it_is_the_users_own(network):
    assert set_meaning(network, "Cough", label="Hacking").nodes["Cough"].question == "Hacking?"
    asked = set_meaning(network, "Cough", question="Do you cough?")
    assert set_meaning(asked, "Cough", label="Hacking").nodes["Cough"].question == "Do you cough?"


def test_an_edit_that_changes_nothing_returns_the_same_network(network):
    assert set_meaning(network, network.nodes, harm="") is network
    assert set_about(network, scope="") is set_complaint(network, "Cough", True) is network


def test_the_network_says_what_it_is_for_and_a_copy_that_it_is_one(network, alarm):
    edited = set_complaint(set_about(network, scope="Adults.", source=""), "Cough", False)
    assert (edited.about.scope, edited.about.source) == ("Adults.", "Not stated.")
    assert list(edited.complaints) == [("Pain", "mild"), ("Pain", "severe")]
    assert copy_of(alarm).title == "Ventilated patient (ALARM), a local copy"
    assert copy_of(alarm).name != alarm.name


@pytest.mark.parametrize(
    ("name", "fields", "message"),
    [
        ("Cough", {"cost": 0}, "A cost is from"),
        ("Cough", {"cost": float("nan")}, "A cost is from"),
        ("Cough", {"label": "pain"}, "already called"),
        ("Cough", {"aliases": ("Dimer",)}, "already called"),
        ("Cough", {"normal": None}, "normal by its name"),
        ("Cough", {"gate": "Sputum"}, "gates form a cycle"),
        ("Cough", {"gate": "Flu"}, "must be a node with a stage"),
        ("Cough", {"states": ("a", "b")}, "no part of a node's meaning"),
        ("Cough", {"state_labels": {"yes": "No"}}, "the same label"),
        ("Clot", {"diagnoses": {"yes": Naming(excluded_below=1.0)}}, "can't-miss threshold"),
    ],
)
def test_a_meaning_that_could_not_be_saved_or_typed_is_refused(network, name, fields, message):
    with pytest.raises(hdsb.HdsbError, match=message):
        set_meaning(network, name, **fields)


@pytest.mark.parametrize("text", ["0.07", "0,07", " ,07", "7%", "7,0 %", "7E-02", "٠٫٠٧", "７％"])
def test_a_probability_reads_the_same_however_it_is_typed(text):
    assert typed.read_probability(text) == 0.07


@pytest.mark.parametrize("text", ["7", "-0.1", "nan", "", "<0.1", "0.1 mg", "101%", "0.1.2"])
def test_what_is_not_plainly_a_probability_is_refused(text):
    with pytest.raises(hdsb.HdsbError, match="percentage with its sign"):
        typed.read_probability(text)


def test_a_number_that_could_be_thousands_is_refused():
    assert [typed.read_number(text, "Cost") for text in ("2,5", "1.500", "1500")] == [
        2.5,
        1.5,
        1500,
    ]
    with pytest.raises(hdsb.HdsbError, match=r"could be 1500 or 1\.5"):
        typed.read_number("1,500", "Cost")


def test_a_shown_figure_is_certain_only_if_it_is():
    shown = [typed.show_figure(figure) for figure in (1, 1 - 1e-9, 1e-12, 0, 1 / 3)]
    assert shown == ["1", "0.999999999", "1e-12", "0", "0.333333"]


def test_a_fine_percentage_is_never_certain():
    shown = map(typed.show_percent, (0, 0.00012345, 0.5, 0.7419, 0.99996, 1))
    assert list(shown) == ["<0.0001%", "0.0123%", "50%", "74.2%", "99.996%", ">99.9999%"]


def test_ranges_are_read_and_must_meet(network):
    cough = network.nodes["Cough"]
    measure = typed.read_measure(cough, "Cel", {"no": ("30", "37,5"), "yes": ("37.5", "45")})
    assert set_meaning(network, "Cough", measure=measure).nodes["Cough"].read("101 F")[0] == "yes"
    assert typed.read_measure(cough, "", {"no": ("", ""), "yes": ("", "")}) is None
    with pytest.raises(hdsb.HdsbError, match="must meet"):
        typed.read_measure(cough, "Cel", {"no": ("30", "37"), "yes": ("38", "45")})


def test_one_diagnosis_is_named_and_marked_and_unmarked(network):
    marked = set_naming(network, "Flu", "yes", icd10="J11", excluded_below=0.05)
    assert marked.diagnosis("Flu").excluded_below == 0.05
    unmarked = set_naming(marked, "Flu", "yes", excluded_below=None)
    assert (unmarked.diagnosis("Flu").icd10, unmarked.diagnosis("Flu").cant_miss) == ("J11", False)
    with pytest.raises(hdsb.HdsbError, match="over 0 and under 1"):
        set_naming(network, "Flu", "yes", excluded_below=1.0)
    with pytest.raises(hdsb.HdsbError, match="is not a diagnosis"):
        set_naming(network, "Flu", "no", icd10="J11")


def test_an_edit_that_takes_a_safeguard_away_is_pointed_out(network):
    network = add_node(network, "Shock")
    assert cautions(network, rename_state(network, "Shock", "yes", "severe")) == [
        "Shock no longer raises the red flag “Hypotension or shock”."
    ]
    assert cautions(network, set_meaning(network, "Clot", role=Role.MECHANISM)) == [
        "No longer can't-miss: Clot."
    ]
    assert cautions(network, rename_node(network, "Clot", "Embolism")) == []
    assert cautions(network, rename_node(network, "Shock", "Hypotension")) == []
