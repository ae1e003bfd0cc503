"""Model-written vignettes, each worked up by the policy from age, sex and the complaint."""

from functools import cache

import pytest

from tests.networks.chest_pain_walk import CT, case_with, vignettes, walk

HALVES = ("tuning", "held_out")
BY_NAME = {vignette["name"]: vignette for half in HALVES for vignette in vignettes(half)}


def each(kind=None):
    return [
        pytest.param(vignette["name"], id=f"{half}: {vignette['name']}")
        for half in HALVES
        for vignette in vignettes(half)
        if kind in (None, vignette["kind"])
    ]


@cache
def worked_up(name):
    return walk(BY_NAME[name]["opening"], BY_NAME[name]["findings"])


def after_the_work_up(name):
    return worked_up(name).end


def as_written(name):
    return case_with(BY_NAME[name]["opening"] | BY_NAME[name]["findings"]).assess()


def test_there_are_forty_vignettes_of_four_kinds_and_half_are_held_out():
    assert len(BY_NAME) >= 40
    for half in HALVES:
        assert len(vignettes(half)) == len(BY_NAME) / 2
        kinds = {vignette["kind"] for vignette in vignettes(half)}
        assert kinds == {"classic", "atypical", "two diseases", "benign"}


@pytest.mark.parametrize("assess", [after_the_work_up, as_written])
@pytest.mark.parametrize("half", HALVES)
def test_the_intended_diagnosis_is_first_in_85_percent(half, assess):
    first = [assess(v["name"]).differential[0].node in v["intended"] for v in vignettes(half)]
    assert sum(first) >= 0.85 * len(first)


@pytest.mark.parametrize("assess", [after_the_work_up, as_written])
@pytest.mark.parametrize("name", each())
def test_every_intended_diagnosis_is_in_the_top_three_or_an_open_risk(name, assess):
    now = assess(name)
    in_sight = {candidate.node for candidate in (*now.differential[:3], *now.open_risks)}
    assert set(BY_NAME[name]["intended"]) <= in_sight


@pytest.mark.parametrize("name", each("benign"))
def test_a_benign_vignette_reaches_enough_within_twelve_steps_and_without_ct(name):
    walked = worked_up(name)
    assert walked.end.enough
    assert len(walked.steps) <= 12
    assert not CT & set(walked.taken)


@pytest.fixture(scope="module")
def not_covered():
    """Each emergency after its work-up: before and after its unknown finding is recorded."""
    ends = {}
    for vignette in vignettes("not_covered"):
        walked = walk(vignette["opening"], vignette["findings"])
        walked.case.note(vignette["unknown"], finding=True)
        ends[vignette["name"]] = walked.end, walked.case.assess()
    return ends


def test_none_of_ten_emergencies_that_the_network_lacks_ends_in_reassurance(not_covered):
    assert len(not_covered) == 10
    assert [
        name for name, (_, noted) in not_covered.items() if noted.enough and not noted.look_outside
    ] == []


def test_none_is_called_settled_even_if_the_unknown_finding_is_never_recorded(not_covered):
    assert sum(unnoted.settled for unnoted, _ in not_covered.values()) == 0
