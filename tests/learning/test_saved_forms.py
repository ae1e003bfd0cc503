"""A spreadsheet gives the same network however it was saved, or a message that names the cause."""

import re
from itertools import cycle

import pytest

from hdsb import HdsbError
from hdsb.learning.cases import Choices, prepare
from hdsb.learning.new_network import learn
from hdsb.sheets.marks import Decimal
from hdsb.sheets.sheet import read_sheet
from tests.learning.clinic_table import as_text, flu_rows, ready, saved, with_column

ROWS = flu_rows(120)


def changed(change, rows=ROWS):
    return [rows[0], *([change(cell) for cell in row] for row in rows[1:])]


def respelled():
    words = {
        "yes": cycle(["Yes", "yes", "Y", "YES", "y", "TRUE", "1"]),
        "no": cycle(["No", "no", "N", "false", "0"]),
        "red": cycle(["red", "red", "Red", "red."]),
        "": cycle(["", "n/a", "?", "NA", "#N/A", "unknown"]),
    }
    return changed(lambda cell: next(words[cell]) if cell in words else cell)


def with_commas(rows=ROWS):
    return changed(lambda cell: re.sub(r"(?<=\d)\.", ",", cell), rows)


def padded(rows=ROWS):
    return [[f" {cell}\xa0 " for cell in row] for row in rows]


def titled(rows=ROWS):
    gap = [""] * len(rows[0])
    return [["Flu audit, 2024", *gap[1:]], gap, *rows[:9], gap, [], *rows[9:], gap, gap]


FORMS = {
    "semicolons": as_text(ROWS, ";"),
    "tabs": as_text(ROWS, "\t"),
    "decimal commas": as_text(with_commas(), ";"),
    "quoted decimal commas": as_text(with_commas()),
    "a title and empty rows": titled(),
    "spellings": respelled(),
    "stray spaces": padded(),
    "a byte order mark and a separator line": "\ufeffsep=;\n" + as_text(ROWS, ";"),
    "an empty first column": [["", *row] for row in ROWS],
    "a repeated header": [*ROWS[:50], ROWS[0], *ROWS[50:]],
    "units in cells": changed(lambda cell: re.sub(r"(\.\d)$", r"\1 °C", cell)),
    "columns in another order": [row[::-1] for row in ROWS],
    "all at once": as_text(titled(padded(with_commas(respelled()))), ";"),
}


def essence(folder, content, name="cases.csv"):
    learned = learn(ready(folder, content, name=name), "flu", structure="tree", folds=2)
    nodes = learned.network.nodes.values()
    tables = {n.id: (n.states, n.normal, n.parents, n.table.round(9).tolist()) for n in nodes}
    return tables, learned.check.summary


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    found = essence(tmp_path_factory.mktemp("clean"), ROWS)
    assert {"Temperature", "Throat", "Cough"} <= found[0].keys()
    return found


@pytest.mark.parametrize("form", FORMS)
def test_a_csv_file_gives_the_same_network_as_the_clean_one(tmp_path, clean, form):
    assert essence(tmp_path, FORMS[form]) == clean


@pytest.mark.parametrize("rows", [ROWS, titled(padded(with_commas(respelled())))], ids=["a", "b"])
def test_a_workbook_gives_the_same_network_as_the_clean_file(tmp_path, clean, rows):
    assert essence(tmp_path, rows, "cases.xlsx") == clean


def test_decimal_commas_that_split_the_cells_are_named_as_the_cause(tmp_path):
    with pytest.raises(HdsbError, match=r"row \d+: it has 7 cells.*decimal comma"):
        ready(tmp_path, "\n".join(",".join(row) for row in with_commas()))


def test_thousands_or_decimals_are_never_guessed(tmp_path):
    rows = with_column([row[1:] for row in ROWS], "WBC", [f"7,{100 + i}" for i in range(120)])
    path = saved(tmp_path, as_text(rows, ";"))
    with pytest.raises(HdsbError, match=r"row 2, column “WBC”: “7,100” could be 7\.1 or 7100"):
        prepare(read_sheet(path), Choices("Diagnosis"))
    for mark, first in ((Decimal.COMMA, 7.1), (Decimal.POINT, 7100)):
        cases = prepare(read_sheet(path, decimal=mark), Choices("Diagnosis"))
        assert cases.offers[0].column.values[0] == first
