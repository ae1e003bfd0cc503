import pytest

import hdsb
from hdsb.evaluation.comparison import Trial
from hdsb.evaluation.patients import Patient
from hdsb.evaluation.physician import Physician, beside_physician, kendall_distance
from hdsb.network import Stage
from tests.clinic import disease, network_of, sign

#: By cost, `everything` asks B, C, D, E, and then the panel.
WARD = network_of(
    disease("Flu", 0.5),
    *(sign(n, "Flu", 0.6, 0.4, stage=Stage.HISTORY, cost=1 + i) for i, n in enumerate("ABCDE")),
    *(sign(n, "Flu", 0.6, 0.4, panel="Bloods") for n in "FG"),
)


def patient(recorded):
    return Patient({"A": "yes"}, dict.fromkeys(recorded, "yes"), frozenset(), tuple(recorded))


@pytest.mark.parametrize(
    ("first", "second", "distance"),
    [("abc", "abc", 0), ("abc", "cba", 1), ("abxc", "bayc", 1 / 3), ("ax", "ay", None)],
)
def test_kendalls_distance_is_the_share_of_common_pairs_out_of_order(first, second, distance):
    assert kendall_distance(first, second) == distance


def test_the_physician_accepts_what_is_recorded_and_else_asks_from_the_earliest_stage():
    physician = Physician(WARD, patient("GCD"), 0)
    answers = [physician(suggested) for suggested in (("D",), ("B",), ("F", "G"), ("B",))]
    assert answers == [("D",), ("C",), ("F", "G"), None]
    assert physician.overruled == 1


def test_the_figures_are_those_worked_by_hand():
    (found,) = beside_physician(Trial(WARD, ("everything",)), [patient("DBC"), patient("E")])
    values = {name: estimate.value for name, estimate in found.figures.items()}
    assert values["physician's questions"] == values["questions together"] == 2
    assert (values["questions alone"], values["recall alone"]) == (5, 1)
    assert values["Kendall distance"] == pytest.approx(2 / 3)
    # Only E, of the four, is not what the checklist suggests at its turn.
    assert (values["recall together"], values["physician's share"]) == (1, 1 / 4)


def test_cases_with_no_record_are_refused():
    with pytest.raises(hdsb.HdsbError, match="record nothing"):
        beside_physician(Trial(WARD, ("bundled",)), [patient("")])
