import json

import numpy as np
import pytest

import hdsb
from hdsb.learning import naive_bayes as module
from hdsb.learning.consultations import read_consultations
from hdsb.learning.naive_bayes import naive_bayes

CASES = [
    {"disease": "Flu", "explicit": {"Fever": True}, "implicit": {"Cough": True}},
    {"disease": "Flu", "explicit": {"Fever": True}, "implicit": {"Cough": None}},
    {"disease": "Flu", "explicit": {"Cough": True}, "implicit": {"Fever": False}},
    {"disease": "Cold", "explicit": {"Cough": True}, "implicit": {}},
]


def learn(tmp_path, cases=CASES, encode=lambda text: text.encode()):
    lines = (case if isinstance(case, str) else json.dumps(case) for case in cases)
    (tmp_path / "cases.jsonl").write_bytes(encode("\n".join(lines)))
    return naive_bayes(read_consultations(tmp_path / "cases.jsonl"), "mine", "cases.jsonl")


def test_unlisted_counts_as_no_and_not_sure_does_not_count(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "SMOOTHINGS", (1,))
    nodes = learn(tmp_path).nodes
    assert nodes["Disease"].states == ("Cold", "Flu")
    assert nodes["Disease"].table == pytest.approx([2 / 6, 4 / 6])
    # Among all cases, fever has the smoothed frequency 2.5 / 5 and cough 3.5 / 4.
    assert nodes["Fever"].table[:, 1] == pytest.approx([0.5 / 2, 2.5 / 4])
    assert nodes["Cough"].table[:, 1] == pytest.approx([1.875 / 2, 2.875 / 3])


def test_it_recovers_the_frequencies_that_cases_were_drawn_from(tmp_path):
    rng, truth = np.random.default_rng(0), np.array([[0.9, 0.2, 0.5], [0.1, 0.7, 0.5]])
    cases = [
        {"disease": f"d{d}", "explicit": {}, "implicit": {f"s{i}": True for i in present}}
        for d in (0, 1) * 1000
        for present in [np.flatnonzero(rng.random(3) < truth[d])]
    ]
    hdsb.save(learn(tmp_path, cases), tmp_path / "mine.hdsb")
    network = hdsb.load(tmp_path / "mine.hdsb")
    found = np.array([network.nodes[f"s{i}"].table[:, 1] for i in range(3)]).T
    assert found == pytest.approx(truth, abs=0.04)
    # The first symptom decides, and is right nine times in ten.
    accuracy = float(network.about.checks.split("right in ")[1].split("%")[0])
    assert accuracy == pytest.approx(90, abs=2)


def test_a_file_as_windows_saves_it_and_names_as_people_type_them_give_the_same(tmp_path):
    clean = learn(tmp_path)
    typed = [
        *CASES[:2],
        "",
        {**CASES[2], "disease": " flu", "explicit": {"COUGH ": True}},
        CASES[3],
    ]
    saved = learn(
        tmp_path, typed, lambda text: f"{text}\n".replace("\n", "\r\n").encode("utf-8-sig")
    )
    assert [(n.id, n.table.tolist()) for n in saved.nodes.values()] == [
        (n.id, n.table.tolist()) for n in clean.nodes.values()
    ]


def test_a_symptom_may_be_called_disease(tmp_path):
    network = learn(tmp_path, [{**case, "implicit": {"disease": True}} for case in CASES])
    assert network.nodes["disease"].states == ("No", "Yes")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"disease": "Flu", "explicit": {', "line 5: .*one JSON object"),
        ({"disease": "Flu", "explicit": {}}, "line 5: .*implicit"),
        ({**CASES[0], "disease": ["Flu", "Cold"]}, "line 5: .*one disease"),
        (json.dumps(CASES[0])[:-1] + ', "disease": "Cold"}', "line 5: “disease” is given twice"),
        ({**CASES[0], "disease": " "}, "line 5: a name is blank"),
        ({**CASES[0], "implicit": {"Cough": "maybe"}}, "line 5: “Cough” must be true, false"),
        (
            {**CASES[0], "implicit": {"Cough": True, "cough": False}},
            "line 5: “cough” is given twice",
        ),
    ],
)
def test_a_wrong_case_is_refused_with_its_line(tmp_path, line, message):
    with pytest.raises(hdsb.HdsbError, match=message):
        learn(tmp_path, [*CASES, line])


def test_too_few_or_too_many_diseases_are_refused(tmp_path):
    with pytest.raises(hdsb.HdsbError, match="holds no cases"):
        learn(tmp_path, [])
    with pytest.raises(hdsb.HdsbError, match="at least two diseases"):
        learn(tmp_path, CASES[:3])
    many = [{"disease": f"d{i}", "explicit": {f"s{i}": True}, "implicit": {}} for i in range(600)]
    with pytest.raises(hdsb.HdsbError, match="600 diseases and 600 symptoms"):
        learn(tmp_path, many)
