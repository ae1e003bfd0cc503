import zipfile
from datetime import datetime

import openpyxl
import pytest

from hdsb import HdsbError
from hdsb.errors import FileError, TooLargeError
from hdsb.sheets import sheet as sheets
from hdsb.sheets import workbook
from hdsb.sheets.cells import Number, read_number, write_number, yes_or_no
from hdsb.sheets.marks import Decimal
from hdsb.sheets.sheet import read_sheet, split_unit
from hdsb.sheets.writing import as_cell, as_csv, save_table
from tests.learning.clinic_table import saved

ROWS = [["Age", "Cough"], ["31", "yes"], ["45", "no"], ["52", "yes"]]


def table(sheet):
    return [list(sheet.header), *(list(row.cells) for row in sheet.rows)]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("38,5", Number(38.5)),
        ("1.234,5", Number(1234.5)),
        ("1,234.5", Number(1234.5)),
        ("12 000", Number(12000)),
        ("0,125", Number(0.125)),
        ("−2", Number(-2)),
        ("٣٨٫٥", Number(38.5)),
        ("1.5E+3", Number(1500)),
        ("≤ 5 mg/L", Number(5, "<=", "mg/L")),
        ("10⁹", None),
        ("3-4", None),
        ("1.2.2024", None),
        ("1e999", None),
    ],
)
def test_numbers_are_read_as_people_type_them(text, number):
    assert read_number(text, None) == number


def test_a_number_that_could_be_two_needs_the_decimal_mark():
    with pytest.raises(HdsbError, match=r"could be 1\.234 or 1234"):
        read_number("1,234", None)
    assert read_number("1,234", Decimal.COMMA).value == 1.234
    assert read_number("1,234", Decimal.POINT).value == 1234
    assert read_number(write_number(1.234), Decimal.COMMA).value == 1.234


def test_yes_and_no_have_many_spellings():
    assert {yes_or_no(text) for text in ("Yes", "Y", "TRUE", "1.0", "ja", "yes.")} == {True}
    assert {yes_or_no(text) for text in ("NO", "n", "0", "Absent", "neg.")} == {False}
    assert {yes_or_no(text) for text in ("2", "maybe", "")} == {None}


def test_a_heading_has_a_unit_only_if_it_is_one():
    for heading in ("CRP (mg/L)", "CRP [mg/L]", "CRP, mg/L", "CRP（mg/L）"):
        assert split_unit(heading) == ("CRP", "mg/L")
    assert split_unit("Pain (left side)") == ("Pain (left side)", "")


def test_rows_keep_the_numbers_of_their_lines(tmp_path):
    text = 'Our cases\n\nAge,Note\n31,"two\nlines"\n\n45,short\n'
    sheet = read_sheet(saved(tmp_path, text))
    assert [(row.number, row.cells) for row in sheet.rows] == [
        (4, ("31", "two lines")),
        (7, ("45", "short")),
    ]


def test_a_comment_is_skipped_but_a_case_called_number_12_is_not(tmp_path):
    sheet = read_sheet(saved(tmp_path, "Bed,Cough\n3,yes\n# checked\n# 12,no\n4,no\n"))
    assert [row.cells[0] for row in sheet.rows] == ["3", "# 12", "4"]


def test_a_row_with_a_cell_too_many_or_too_few_is_marked(tmp_path):
    sheet = read_sheet(saved(tmp_path, "T,Cough,Rash\n38,5,yes,no\n37,no,\n39,no\n36,no,no\n"))
    assert [row.number for row in sheet.rows if row.fault] == [2, 4]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "no header row"),
        ("a.csv", b"31,yes\n45,no\n52,yes\n", "no header row"),
        ("a.csv", b"Age,Cough\n", "a header but no rows"),
        ("a.csv", b"Age,Cough,age\n1,no,2\n", "two columns called"),
        ("a.csv", b'Age,Cough\n31,yes\n45,"no\n52,yes\n', "line 3, as CSV"),
        ("a.csv", "T (°C),Cough\n38,no\n".encode("cp1252"), "Save it as UTF-8"),
        ("a.xlsx", b"Age,Cough\n31,yes\n", "as an Excel workbook"),
        ("a.xls", b"", r"Save it as CSV UTF-8 or as \.xlsx"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(FileError, match=message):
        read_sheet(tmp_path / name)


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS", "MAX_BYTES"])
@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_table_past_a_limit_is_refused(tmp_path, monkeypatch, limit, name):
    monkeypatch.setattr(sheets, limit, 1)
    with pytest.raises(TooLargeError, match="limit"):
        read_sheet(saved(tmp_path, ROWS, name))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    path = saved(tmp_path, ROWS, "a.xlsx")
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding.xml", bytes(2_000_000))
    monkeypatch.setattr(workbook, "MAX_UNPACKED", 1_000_000)
    with pytest.raises(TooLargeError, match="limit of 1 MB"):
        read_sheet(path)


def test_a_cover_sheet_is_passed_over_and_any_sheet_can_be_named(tmp_path):
    other = [["Rash"], ["yes"], ["no"]]
    path = saved(tmp_path, {"Notes": [["Audit"], ["Ward 3"]], "Cases": ROWS, "B": other}, "a.xlsx")
    assert table(read_sheet(path)) == ROWS
    assert table(read_sheet(path, "b")) == other
    with pytest.raises(HdsbError, match=r"has no sheet “C”\. It has “Notes”, “Cases”, “B”"):
        read_sheet(path, "C")


def test_a_workbooks_cells_are_read_as_they_are_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["SaO2", "Seen", "Cough", "Ratio"])
    book.active.append([0.68, datetime(2024, 2, 1), True, 1.234])
    book.active["A2"].number_format = "0%"
    book.save(tmp_path / "a.xlsx")
    assert read_sheet(tmp_path / "a.xlsx").rows[0].cells == ("68%", "2024-02-01", "True", "1.2340")


def test_written_text_never_becomes_a_formula(tmp_path):
    row = ["=1+1", "a;@b", "flu", 0.5]
    assert as_csv(["-x"], [row]) == '"\'-x"\r\n"\'=1+1","a;\'@b","flu",0.5\r\n'
    save_table(tmp_path / "a.xlsx", ["A"], [row])
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == list(zip(row, "sssn", strict=True))


def test_a_copied_cell_is_a_number_only_if_nothing_is_lost():
    assert [as_cell(text) for text in ("12", "-12.68")] == [12, -12.68]
    for text in ("007", "1.234", "1.50", "1,5", "123456789012", "1e3"):
        assert as_cell(text) == text
