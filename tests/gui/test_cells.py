import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from hdsb_gui.modelling.cells_model import Cell, CellsModel
from hdsb_gui.modelling.cells_view import CellsView
from hdsb_gui.theme import Tone


def test_selecting_a_long_table_reads_only_the_cells_in_sight(qtbot):
    read = set()
    view = CellsView("Long", print)
    qtbot.addWidget(view)
    view.fill([("Figure", ())], 20_000, lambda row, _: read.add(row) or Cell("0", "0"), "long")
    view.selectAll()
    view.grab()
    assert view.chosen_rows() == range(20_000)
    assert 0 < len(read) < 100


def test_cells_are_painted_in_their_colours_without_a_call_for_each_role(qtbot, monkeypatch):
    asked, data = [], CellsModel.data
    monkeypatch.setattr(CellsModel, "data", lambda *given: asked.append(given) or data(*given))
    view = CellsView("Grid", print)
    qtbot.addWidget(view)
    view.fill([("Name", ())], 5, lambda *_: Cell("███", tone=Tone.RED), "grid")
    image, box = view.viewport().grab().toImage(), view.visualRect(view.model().index(2, 0))
    across = [image.pixelColor(x, box.center().y()) for x in range(box.left(), box.right())]
    assert Tone.RED.ink in across
    assert Tone.GREY.fill in across
    assert not asked


@pytest.mark.parametrize(
    ("typed", "chosen"),
    [("n", "normal"), ("No", "no"), ("not s", "not seen"), ("nev", "(never)"), ("nl", "low")],
)
def test_typing_finds_a_choice_and_only_enter_takes_it(qtbot, typed, chosen):
    entered, texts = [], ("high", "normal", "no", "not seen", "low", "(never)")
    view = CellsView("Grid", lambda *given: entered.append(given))
    qtbot.addWidget(view)
    view.fill([("State", ())], 1, lambda *_: Cell("high", choices=[(t, t) for t in texts]), "grid")
    view.show()
    view.go_to(0, 0)
    qtbot.keyClicks(view, typed[0])
    menu = QApplication.activePopupWidget()
    qtbot.keyClicks(menu, typed[1:])
    assert not entered
    qtbot.keyClick(menu, Qt.Key.Key_Return)
    assert entered == [(0, 0, chosen)]
