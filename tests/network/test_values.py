import numpy as np
import pytest

import hdsb
from hdsb.network import Measure
from tests.clinic import disease, network_of, ward_network

FEVER = ward_network().nodes["Fever"]


@pytest.mark.parametrize(
    ("value", "state", "number"),
    [
        (38.5, "yes", 38.5),
        (np.float64(37.2), "no", 37.2),
        (38, "yes", 38),
        ("38,5", "yes", 38.5),
        (" 37.9 °C ", "no", 37.9),
        ("101.3 F", "yes", 38.5),
        ("100.4°f", "yes", 38),
        ("45", "yes", 45),
        ("38,500", "yes", 38.5),
        ("38.5°", "yes", 38.5),
        ("<37.5", "no", None),
        ("≥ 102 F", "yes", None),
        ("YES", "yes", None),
        (False, "no", None),
        ("absent", "no", None),
    ],
)
def test_a_value_is_a_state_a_number_or_text_with_a_unit(value, state, number):
    assert FEVER.read(value) == (state, number)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("101.3", "Fever: 101.3 °C is not plausible: expected 25 to 45 °C"),
        ("38 mmHg", "not a unit for this"),
        ("<39", "only a bound"),
        ("38/39", "two numbers"),
        (float("nan"), "not plausible"),
        (1e300, "not plausible"),
        ("yess", "Did you mean “yes”"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(value, message):
    with pytest.raises(hdsb.HdsbError, match=message):
        FEVER.read(value)


def test_a_blood_pressure_is_read_by_its_first_number_and_pressures_convert(alarm):
    assert alarm.nodes["BP"].read("85/50 mmHg") == ("Low", 85)
    assert alarm.nodes["ArtCO2"].read("5.3 kPa") == ("Normal", pytest.approx(39.75, abs=0.01))
    with pytest.raises(hdsb.HdsbError, match="first number must be the higher"):
        alarm.nodes["BP"].read("50/85")


@pytest.mark.parametrize("text", ["1.200 ng/mL FEU", "1,200 ng/mL FEU"])
def test_a_separator_that_could_mark_thousands_or_decimals_is_refused(text):
    dimer = hdsb.load("chest-pain").nodes["D-dimer"]
    with pytest.raises(hdsb.HdsbError, match=r"could be 1200 or 1\.2"):
        dimer.read(text)
    assert dimer.read(text.replace("ng/mL", "mg/L"))[1] == 1200


def test_a_bare_number_that_another_usual_unit_would_put_in_another_state_is_refused(alarm):
    assert alarm.nodes["ExpCO2"].read(35) == ("Normal", 35)
    assert alarm.nodes["ExpCO2"].read(0) == ("Zero", 0)
    with pytest.raises(hdsb.HdsbError, match="needs its unit: mmHg or kPa"):
        alarm.nodes["ExpCO2"].read("4.5")


def test_a_node_is_found_by_id_label_or_alias_in_any_case(alarm):
    names = "sao2", "OXYGEN  saturation", "SpO₂"
    assert {alarm.nodes[name].id for name in names} == {"SaO2"}
    assert "nothing" not in alarm.nodes
    with pytest.raises(hdsb.HdsbError, match="Did you mean “CVP”"):
        alarm.nodes["CVPP"]


def test_a_name_that_fits_two_nodes_is_refused_unless_it_is_exact():
    network = network_of(disease("ab", 0.1), disease("AB", 0.2))
    assert network.nodes["AB"].table[0] == 0.2
    with pytest.raises(hdsb.HdsbError, match="could be “ab” or “AB”"):
        network.nodes["Ab"]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("2 weeks", "2 weeks"),
        ("10 days", "10 days"),
        ("1 month", "1 month"),
        ("1.5", "18 months"),
        ("31 months", "31 months"),
        ("1", "1 year"),
        ("2.5", "2.5 years"),
        ("0.1", "0.1 years"),
        ("67", "67 years"),
    ],
)
def test_an_age_is_shown_in_the_unit_that_people_would_say(typed, shown):
    age = hdsb.load("acute-care").nodes["age"]
    state, years = age.read(typed)
    assert age.measure.show(years) == shown
    assert age.read(shown) == (state, years)


def test_both_ends_of_a_range_of_time_are_in_one_unit():
    measure = Measure("a", {"new": (0, 0.25), "young": (0.25, 0.5), "older": (0.5, 1.5)})
    assert measure.show_range("young") == "0.25 to under 0.5 years"
    with pytest.raises(hdsb.HdsbError, match=r"expected 0 to 1\.5 years"):
        measure.state(3)
