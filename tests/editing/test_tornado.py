import numpy as np
import pytest

import hdsb
from hdsb.editing import rules, slopes, tables
from hdsb.editing.tornado import Spread, tornado
from hdsb.errors import TooLargeError
from tests.clinic import disease, network_of, sign
from tests.editing.networks import rich_network
from tests.random_networks import enumerate_joint, random_network


def by_enumeration(network, diagnosis, findings):
    """None where the findings are impossible."""
    joint = enumerate_joint(network, [diagnosis.node], findings)
    state = network.nodes[diagnosis.node].states.index(diagnosis.state)
    return joint[state] / joint.sum() if joint.any() else None


def moved(network, node, row, column, figure):
    table = node.table.reshape(-1, len(node.states)).copy()
    others = np.delete(table[row], column)
    others = others / others.sum() if others.any() else np.full(len(others), 1 / len(others))
    table[row] = np.insert((1 - figure) * others, column, figure)
    return tables.set_table(network, node.id, table)


def ends(spread, p):
    if spread is Spread.ODDS:
        return p / (2 - p), 2 * p / (1 + p)
    return (max(0, p - 0.05), min(1, p + 0.05)) if spread is Spread.POINTS else (0, 1)


def test_a_two_node_network_by_hand():
    network = network_of(disease("Flu", 0.2), sign("Cough", "Flu", 0.8, 0.2))
    plot = tornado(network, network.diagnosis("Flu"), {"cough": "yes"})
    assert plot.probability == pytest.approx(0.5)
    assert [(bar.text, bar.at_low, bar.at_high) for bar in plot.bars] == [
        ("Flu: yes", pytest.approx(1 / 3), pytest.approx(2 / 3)),
        ("Cough: yes, if Flu: no", pytest.approx(9 / 14), pytest.approx(3 / 8)),
        ("Cough: yes, if Flu: yes", pytest.approx(5 / 11), pytest.approx(10 / 19)),
    ]


@pytest.mark.parametrize("seed", range(18))
def test_every_figure_agrees_with_brute_force(seed):
    network, rng = random_network(seed, most_nodes=6, zeros=seed % 2), np.random.default_rng(seed)
    spread, diagnosis = list(Spread)[seed % 3], next(iter(network.diagnoses.values()))
    patient = hdsb.Engine(network).infer().sample(rng, 1)
    findings = {
        name: network.nodes[name].states[state[0]]
        for name, state in patient.items()
        if name != diagnosis.node and seed and rng.random() < 0.6
    }
    plot = tornado(network, diagnosis, findings, spread, most=10_000)
    now = by_enumeration(network, diagnosis, findings)
    assert plot.probability == pytest.approx(now)
    bars = {(bar.node, bar.row, bar.column): (bar.at_low, bar.at_high) for bar in plot.bars}
    for node in network.nodes.values():
        for (row, column), p in np.ndenumerate(node.table.reshape(-1, len(node.states))):
            if (len(node.states), column) != (2, 0):
                results = [
                    by_enumeration(moved(network, node, row, column, end), diagnosis, findings)
                    for end in ends(spread, p)
                ]
                expected = [now if result is None else result for result in results]
                assert bars.pop((node.id, row, column), (now, now)) == pytest.approx(expected)
    assert not bars
    widest = tornado(network, diagnosis, findings, spread, most=3).bars
    assert [bar.swing for bar in widest] == sorted((b.swing for b in plot.bars), reverse=True)[:3]


@pytest.mark.parametrize("spread", Spread)
def test_a_rule_is_varied_by_its_own_figures(spread):
    network, findings = rich_network(), {"Pain": "severe", "Cough": "no"}
    clot, rule = network.diagnosis("Clot"), network.nodes["Pain"].noisy
    bars = [bar for bar in tornado(network, clot, findings, spread).bars if bar.node == "Pain"]
    assert "Pain: severe, caused by Clot: yes" in [bar.text for bar in bars]
    assert len(bars) >= 6
    for bar in bars:
        for figure, result in ((bar.low, bar.at_low), (bar.high, bar.at_high)):
            lines = rules.lines_of(rule)
            line = lines[bar.row]
            scale = 1 if line.is_factor else (1 - figure) / (1 - bar.figure)
            lines[bar.row] = line.having(
                figure if i == bar.column else scale * old for i, old in enumerate(line.figures)
            )
            edited = rules.set_rule(network, "Pain", rules.rule_from(rule.levels, lines))
            assert result == pytest.approx(by_enumeration(edited, clot, findings))


def test_findings_too_unlikely_for_a_float_are_still_exact():
    signs = [sign(f"S{i}", "Flu", *[1e-4, 2e-4][:: 1 if i % 2 else -1]) for i in range(200)]
    network = network_of(disease("Flu", 0.2), *signs)
    plot = tornado(network, network.diagnosis("Flu"), {node.id: "yes" for node in signs})
    assert plot.probability == pytest.approx(0.2)
    assert sorted((plot.bars[0].at_low, plot.bars[0].at_high)) == pytest.approx([1 / 9, 1 / 3])


def test_it_agrees_with_the_engine_on_alarm(alarm):
    findings, diagnosis = {"CVP": "Low", "BP": 70, "SaO2": "Low"}, alarm.diagnosis("Hypovolemia")
    for bar in tornado(alarm, diagnosis, findings, most=8).bars:
        edited = moved(alarm, alarm.nodes[bar.node], bar.row, bar.column, bar.high)
        assert bar.at_high == pytest.approx(
            hdsb.Engine(edited).posteriors(findings)[diagnosis.node][0]
        )


def test_what_has_no_answer_is_refused_by_name(monkeypatch):
    network = rich_network()
    flu = network.diagnosis("Flu")
    with pytest.raises(hdsb.ImpossibleFindingsError) as caught:
        tornado(network, flu, {"Dimer": "yes", "Cough": "no", "Sputum": "yes"})
    assert caught.value.findings == {"Cough": "no", "Sputum": "yes"}
    with pytest.raises(hdsb.HdsbError, match="Flu is among the findings"):
        tornado(network, flu, {"Flu": "yes"})
    monkeypatch.setattr(slopes, "MAX_WORK", 10)
    with pytest.raises(TooLargeError, match="limit of 10 cells"):
        tornado(network, flu, {"Pain": "mild"})


def test_it_can_be_stopped_within_the_elimination_and_then_counts_the_tables():
    network = network_of(disease("Flu", 0.3), *(sign(name, "Flu", 0.8, 0.2) for name in "AB"))
    told, flu = [], network.diagnosis("Flu", "yes")
    tornado(network, flu, {"A": "yes", "B": "no"}, progress=lambda *reached: told.append(reached))
    assert told[0] == (0, 0)
    assert told[-3:] == [(0, 3), (1, 3), (2, 3)]
