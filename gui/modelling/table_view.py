"""The selected node's probabilities, to type in, paste into and copy."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence

from hdsb import HdsbError, Network
from hdsb.editing.paste import read_paste, table_text
from hdsb.editing.tables import headings, row_states, set_figure, set_table
from hdsb.editing.typed import read_probability, show_figure, show_number

from ..theme import Tone
from .cells_model import Cell
from .cells_view import WIDEST_FIGURE, CellsView
from .document import Document


class TableView(CellsView):
    """A line is a row of the table. The one row of a node with no parents runs downwards."""

    def __init__(self, document: Document) -> None:
        super().__init__("Probabilities", self._type)
        self._document = document
        self._network, self._node = document.network, document.node
        self.refused.connect(document.report)

    def present(self) -> None:
        network, node = self._network, self._node = self._document.network, self._document.node
        parents = [network.nodes[name] for name in node.parents]
        table = node.table.reshape(-1, len(node.states))

        def cell(line: int, column: int) -> Cell:
            if column < len(parents):
                return Cell(parents[column].state_label(row_states(network, node, line)[column]))
            if not (parents or column):
                return Cell(node.state_label(node.states[line]))
            figure = float(table[self._place(line, column)])
            return Cell(show_figure(figure), show_number(figure), depth=figure)

        columns: list[tuple[str, Sequence[str]]] = [
            (each.label, [*map(each.state_label, each.states)]) for each in parents or [node]
        ]
        names = [f"P({node.state_label(s)})" for s in node.states] if parents else ["Probability"]
        columns += [(name, [WIDEST_FIGURE]) for name in names]
        lines = len(table) if parents else len(node.states)
        if self.fill(columns, lines, cell, headings(network, node.id)):
            self.show_figure(0, 0)
            self.horizontalScrollBar().setValue(0)

    def show_figure(self, row: int, column: int) -> None:
        parents = len(self._node.parents)
        self.go_to(*((row, parents + column) if parents else (column, 1)))

    def paste(self) -> None:
        text, name = QGuiApplication.clipboard().text(), self._node.id
        spans, current = self.chosen_blocks(), self.currentIndex()
        corner = spans[0].topLeft() if len(spans) == 1 else current
        place = self._place(corner.row(), corner.column())

        def paste(network: Network) -> tuple[Network, str]:
            pasted = read_paste(network, name, text, *place)
            return set_table(network, name, pasted.table), pasted.note

        self._edit("paste into", paste)

    def copy(self, rows: Sequence[int] = ()) -> None:
        """These rows, or the whole table, with the names of the states."""
        document, network, node = self._document, self._network, self._node
        rows = rows or range(node.table.size // len(node.states))

        def copied(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            document.told.emit(
                f"Copied {len(rows):,} row{'s' * (len(rows) > 1)} of {node.label}.", Tone.GREY
            )

        document.ask(lambda _: table_text(network, node.id, rows), copied)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.matches(QKeySequence.StandardKey.Copy):
            self._copy_selection()
        else:
            super().keyPressEvent(event)

    def _copy_selection(self) -> None:
        spans, current = self.chosen_blocks(), self.currentIndex()
        alone = len(spans) == 1 and spans[0].width() * spans[0].height() == 1
        if alone and current.column() >= max(1, len(self._node.parents)):
            table = self._node.table.reshape(-1, len(self._node.states))
            figure = table[self._place(current.row(), current.column())]
            QGuiApplication.clipboard().setText(show_number(figure))
        else:
            self.copy(self.chosen_rows() if self._node.parents else ())

    def _place(self, line: int, column: int) -> tuple[int, int]:
        """The table's row and column for a place on screen."""
        parents = len(self._node.parents)
        return (line, max(0, column - parents)) if parents else (0, line)

    def _type(self, line: int, column: int, text: str) -> None:
        figure, place, name = read_probability(text), self._place(line, column), self._node.id
        self._edit("change a figure of", lambda n: (set_figure(n, name, *place, figure), ""))

    def _edit(self, verb: str, edit: Callable[[Network], tuple[Network, str]]) -> None:
        node = self._node
        seen, title = headings(self._network, node.id), f"{verb} {node.label}"

        def if_unmoved(network: Network) -> tuple[Network, str]:
            if headings(network, node.id) != seen:
                raise HdsbError("The table's rows or columns have just changed. Enter that again.")
            edited, note = edit(network)
            if network.nodes[node.id].noisy and not edited.nodes[node.id].noisy:
                note = f"{note} The table now takes the place of the noisy-OR strengths.".strip()
            return edited, note

        self._document.edit(title, if_unmoved)
