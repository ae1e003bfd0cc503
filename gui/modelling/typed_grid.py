"""A dialog's grid of texts. They are read when it is confirmed, so a slip loses nothing."""

from collections.abc import Sequence

from hdsb.editing.typed import number_in, show_figure

from .cells_model import Cell
from .cells_view import WIDEST_FIGURE, CellsView


class TypedGrid(CellsView):
    """The first of `headings` stands over the lines' labels."""

    def __init__(
        self, name: str, headings: Sequence[str], labels: Sequence[str], texts: list[list[str]]
    ) -> None:
        super().__init__(name, self._keep)
        self._headings, self._labels, self._texts = headings, labels, texts
        self.show_lines(len(labels))

    def show_lines(self, count: int) -> None:
        """The first so many. The others keep their texts."""
        self._count = count

        def cell(line: int, column: int) -> Cell:
            if not column:
                return Cell(self._labels[line])
            text = self._texts[line][column - 1]
            number = number_in(text) if len(text) > len(WIDEST_FIGURE) else None
            return Cell(show_figure(number[0]) if number else text, text)

        first, *others = self._headings
        columns = [(first, self._labels), *((heading, [WIDEST_FIGURE]) for heading in others)]
        if self.fill(columns, count, cell, count):
            self.go_to(0, 1)

    def texts(self) -> list[list[str]]:
        self.settle()
        return self._texts

    def _keep(self, line: int, column: int, text: str) -> None:
        self._texts[line][column - 1] = text
        self.show_lines(self._count)
