"""The list of nodes, the graph and the selected node, side by side."""

from PySide6.QtWidgets import QSplitter, QWidget

from hdsb.case.completion import matching_nodes

from ..dialogs import line_edit
from ..rows import Rows, on_delete
from ..theme import Tone
from ..widgets import Text, button, column, row
from .document import Document
from .graph import EditorGraph
from .node_commands import NodeCommands
from .node_pane import NodePane
from .structure_dialogs import LEGEND, node_row
from .tab import Tab


class NodesTab(Tab):
    def __init__(self, document: Document, commands: NodeCommands) -> None:
        super().__init__(document)
        self.search, self.nodes = line_edit("Find a node", "", "Find a node…"), Rows("Nodes")
        self.graph, self.pane = EditorGraph(document), NodePane(document, commands)
        add, remove = (
            button("Add a node…", commands.add_node),
            button("Remove", commands.remove_node),
        )
        remove.setAccessibleName("Remove the node")
        left = QWidget()
        column(self.search, self.nodes, Text(LEGEND, Tone.GREY), row(add, remove), parent=left)
        middle, fit = QWidget(), button("Fit", self.graph.fit, "Show the whole graph")
        caption = row(Text("The percentages are before any finding.", Tone.GREY), fit)
        caption.setStretch(0, 1)
        column(self.graph, caption, parent=middle)
        panes = QSplitter(childrenCollapsible=False, handleWidth=9)
        for at, part in enumerate((left, middle, self.pane)):
            panes.addWidget(part)
            panes.setStretchFactor(at, min(at, 1))
        panes.setSizes([195, 495, 650])
        column(panes, parent=self, margin=6)
        self.start = self.nodes
        self.nodes.follow(self.search)
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(self.nodes.setFocus)
        self.nodes.picked.connect(document.select)
        self.nodes.entered_row.connect(lambda: self.pane.table.setFocus())
        on_delete(self.nodes, commands.remove_node)
        document.moved.connect(self._moved)

    def present(self) -> None:
        self._list()
        self._moved()

    def _moved(self) -> None:
        if not self.isVisible():
            self.outdate()
            return
        if not self.nodes.index_of(self.document.node.id).isValid():
            self.search.clear()
        self.nodes.select(self.document.node.id)
        self.pane.present()
        self.graph.present()

    def _list(self) -> None:
        network, text = self.document.network, self.search.text().strip()
        nodes = matching_nodes(network, text) if text else network.nodes.values()
        self.nodes.fill([*map(node_row, nodes)], "No node matches.")

    def _find(self) -> None:
        self._list()
        if self.search.text().strip() and self.nodes.rows:
            self.document.select(str(self.nodes.rows[0].key))
        self.nodes.select(self.document.node.id)
