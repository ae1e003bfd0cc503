import numpy as np
import pytest

import hdsb
from hdsb.editing import grid, states
from hdsb.editing.paste import read_paste, table_text
from hdsb.network import bare_network
from tests.editing.networks import rich_network

NETWORK = rich_network()
DIMER = [[0.9, 0.1], [0.25, 0.75]]


def pasted(name, text, *place, network=NETWORK):
    return read_paste(network, name, text, *place).table.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "0.9\t0.1\r\n0.25\t0.75\r\n",
        "0,9\t0,1\n0,25\t0,75",
        "0,9;0,1\n\n0,25;0,75\n;\n",
        "0.9, 0.1\n0.25, 0.75",
        '"0,9","0,1"\n"0,25","0,75"',
        "0,9  0,1\n0,25  0,75",
        "90 %\t10 %\n25\u00a0%\t75\u00a0%",
        "90 % 10 %\n25 % 75 %",
        "90,10\n25,75",
        "9.00E-01\t1.00E-01\n2.50E-01\t7.50E-01",
        "0,9\n0,25",
        "Sensitivity\n90%\n25%",
        "no\n0.1\n0.75",
        "\ufeffNo\tYES\n0.1\t0.9\n0.75\t0.25",
        "yes (%)\n90\n25",
        "no\t0.25\t0.75\nyes\t0.9\t0.1",
        "Table 2\t\n\nClot\tP(no)\tP(yes)\tSum\n no \t.75\t.25\t1\nYes\t.1\t.9\t1\nFrom a book",
        "\tDimer = present\tDimer: absent\tSource\nClot=true\t.9\t.1\tA\nClot=false\t.25\t.75\tB",
        "| Clot | yes | no |\n|---|---|---|\n| yes | 0.9 | 0.1 |\n| no | 0.25 | 0.75 |",
        "Clot\tno\tyes\nyes\t0.25\t0.9\nno\t0.75\t0.1",
        "yes\t0.9\t0.25\nno\t0.1\t0.75",
    ],
)
def test_a_table_reads_the_same_however_it_was_copied(text):
    assert pasted("Dimer", text, 1, 0) == pytest.approx(np.array(DIMER), abs=1e-15)


def test_rows_go_by_their_names_under_merged_cells_and_swapped_parents():
    text = "Age\tFlu\tyes\tno\nOver 65\tno\t.35\t.65\n\tyes\t.85\t.15\nyoung\tyes\t.5\t.5"
    result = read_paste(NETWORK, "Cough", text)
    assert result.table[:, 0].tolist() == [0.5, 0.7, 0.85, 0.1, 0.2, 0.35]
    assert result.note == "Pasted 3 rows, placed by their states' names."


def test_a_table_with_its_states_down_the_side_is_turned_and_says_so():
    text = "Flu\tyes\t\t\tno\t\t\nAge" + "\tyoung\tmiddle\told" * 2
    text += "\nno\t.1\t.2\t.3\t.4\t.5\t.6\nyes\t.9\t.8\t.7\t.6\t.5\t.4"
    result = read_paste(NETWORK, "Cough", text)
    assert result.table[:, 0].tolist() == [0.9, 0.8, 0.7, 0.6, 0.5, 0.4]
    assert "turned" in result.note
    for column in ("0.1\n0.3\n0.6", "old\t60%\nyoung\t10%\nmiddle\t30%"):
        assert pasted("Age", column) == [[0.1, 0.3, 0.6]]


def test_a_part_goes_in_at_the_cursor():
    assert [row[0] for row in pasted("Cough", "0.5\n0.25", 2, 1)] == [0.6, 0.7, 0.5, 0.75, 0.2, 0.3]


def test_rounded_rows_are_scaled_and_the_note_says_so():
    result = read_paste(NETWORK, "Age", "33%\t33%\t33%")
    assert result.table == pytest.approx(1 / 3)
    assert result.note == "Pasted 1 row, as percentages, rounded rows scaled to sum to 1."


def test_states_that_are_called_by_numbers_are_not_taken_for_figures():
    half = np.full((2, 2), 0.5)
    network = bare_network("n", {"A": (["0", "1"], [], half[0]), "B": (["0", "1"], ["A"], half)})
    for text in ("1\t0\n.1\t.9\n.75\t.25", "A\t0\t1\n1\t.25\t.75\n0\t.9\t.1", "1,.25,.75\n0,.9,.1"):
        assert pasted("B", text, network=network) == DIMER
    assert pasted("B", "0\t1\n1\t0", network=network) == [[0, 1], [1, 0]]
    with pytest.raises(hdsb.HdsbError, match="could be the names of the states"):
        pasted("B", "0\t1", network=network)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("Dimer", "0.9\t0.2\n0.3\t0.7", "line 1 sum to 1.1, not 1"),
        ("Dimer", "0.9\t0.25\n0.1\t0.75", "The columns do"),
        ("Dimer", "0.9\t0.1\nO.25\t0.75", "line 2, “O.25” is not a number"),
        ("Dimer", "0.9\t0.1\n\t0.75", "line 2, a cell is empty"),
        ("Dimer", "0.9\nn/a", "line 2, “n/a” is not a number"),
        ("Dimer", "90\n25", "Percentages need their sign"),
        ("Dimer", "90\t10\n0.25\t0.75", "Percentages need their sign"),
        ("Dimer", "0,1\n1,0", "could be decimal commas"),
        ("Dimer", "high\tlow\n0.9\t0.1", "heading “low”, in line 1, is no state of Dimer"),
        ("Dimer", "yes\tpresent\n0.9\t0.1", "name the same state"),
        ("Dimer", "maybe\t0.9\t0.1", "“maybe” is no state of Clot"),
        ("Dimer", "yes\t0.9\t0.1\ntrue\t0.8\t0.2", "Line 1 and line 2 name one row"),
        ("Dimer", "Flu\tyes\tno\nyes\t0.9\t0.1", "a column of states for each parent"),
        ("Dimer", ".1\t.9\n.1\t.9\n.1\t.9", "3 rows of figures, and room for 2"),
        ("Dimer", ".1\t.2\t.3\t.4", "4 columns of figures, and room for 2"),
        ("Cough", "0.5\n\n0.25", "an empty line among the figures"),
        ("Cough", "yes\t0.9\t0.1", "a column of states for each parent"),
        ("Age", "0.7\t0.6", "sum to 1.3"),
        ("Dimer", "hello", "no figures in “hello”"),
        ("Dimer", "yes\tno", "no figures under them"),
        ("Dimer", " \n\t", "no table to paste"),
    ],
)
def test_text_that_is_wrong_or_could_mean_two_things_is_refused(name, text, message):
    with pytest.raises(hdsb.HdsbError, match=message):
        pasted(name, text)


def test_too_much_is_refused():
    for text in ("x" * (grid.MAX_CHARACTERS + 1), "1\t" * 1000 + "\n1" * 600):
        with pytest.raises(hdsb.HdsbError, match="can be pasted at once"):
            pasted("Dimer", text)


def test_what_is_copied_pastes_back_to_the_last_bit_and_holds_no_formula():
    network = states.rename_state(NETWORK, "Pain", "mild", '=SUM("a")')
    network = states.rename_state(network, "Age", "young", "-5")
    text = table_text(network, "Pain", range(12))
    assert not any(
        cell.strip('"')[0] in "=-" for cell in text.replace("\n", "\t").strip().split("\t")
    )
    assert (
        pasted("Pain", text, network=network) == network.nodes["Pain"].table.reshape(-1, 3).tolist()
    )
