"""Files that pyAgrum and pgmpy write, from a network whose tables we know."""

import pytest

import hdsb
from tests.network.samples import BIF, RASH


@pytest.fixture
def ward(opened):
    return opened("ward.bif", BIF)


def by_pyagrum(path):
    import pyagrum

    pyagrum.saveBN(pyagrum.loadBN(str(path.with_name("ward.bif"))), str(path))
    return path


def rash(path):
    node = hdsb.load(path).nodes["Rash"]
    return node.table.transpose(node.parents.index("Drug"), node.parents.index("Dose"), 2)


@pytest.mark.parametrize("ending", [".bif", ".bifxml", ".net"])
def test_pyagrums_files_give_the_same_table(ward, tmp_path, ending):
    assert rash(by_pyagrum(tmp_path / f"theirs{ending}")) == pytest.approx(RASH, abs=1e-7)


def test_pyagrums_xdsl_has_its_rows_out_of_order_and_is_refused(ward, tmp_path):
    path = by_pyagrum(tmp_path / "theirs.xdsl")
    with pytest.raises(hdsb.HdsbError, match=r"line \d+: node “Rash”: aGrUM wrote this file"):
        hdsb.load(path)
    path.write_text(path.read_text().replace('app="aGrUM', 'app="'))
    assert rash(path) != pytest.approx(RASH, abs=0.1)


@pytest.mark.parametrize(
    ("ending", "writer"), [(".bif", "BIF"), (".xml", "XMLBIF"), (".net", "NET"), (".xdsl", "XDSL")]
)
def test_pgmpys_files_give_the_same_table(ward, tmp_path, ending, writer):
    from pgmpy import readwrite

    path = tmp_path / f"theirs{ending}"
    getattr(readwrite, f"{writer}Writer")(hdsb.to_pgmpy(ward)).write(str(path))
    assert rash(path) == pytest.approx(RASH)
