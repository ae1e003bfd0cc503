"""The network in the editor as a graph, with each node's probabilities before any finding."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from hdsb import Engine, Network
from hdsb.editing.relatives import neighbourhood
from hdsb.editing.structure import place_nodes
from hdsb.network import Array
from hdsb.reasoning.wording import percent

from ..graph_canvas import SLIP, GraphCanvas, state_lines
from ..graph_items import Look, NodeItem
from ..graph_layout import MOST_SHOWN_WHOLE, Layout, lay_out, overlap
from ..theme import Tone, is_dark
from .document import Document

_MOST_NEIGHBOURS = 30
#: A part that needs more is drawn with no figures, since they are worked out after every edit.
_MOST_BYTES = 100_000_000


class EditorGraph(GraphCanvas):
    """Of a large network, the selected node with its neighbours, and any open groups."""

    legible = 0.7

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._wanted: tuple[Network, frozenset[str], frozenset[str]] | None = None
        self._priors: dict[str, Array] = {}
        #: The box under the pressed button, where it stood, and the point that it is held by.
        self._held: tuple[NodeItem, QPointF, QPointF] | None = None
        self.node_picked.connect(self._pick)
        self.regrouped.connect(self.present)

    def present(self, group: str = "") -> None:
        document, network = self._document, self._document.network
        large = len(network.nodes) > MOST_SHOWN_WHOLE
        near = neighbourhood(network, document.node.id, _MOST_NEIGHBOURS if large else 0)
        if self._wanted is None or self._wanted[0] is not network:
            self._priors = {}
            document.analysis.drop("priors")
        wanted = network, near, self.expanded

        def laid_out(layout: Layout) -> None:
            self.draw(network, layout)
            self._dress()
            self._reveal()
            self.reveal_group(group)
            if missing := layout.nodes.keys() - self._priors.keys():
                document.analysis.ask(
                    "priors", lambda: _priors(network, missing), self._show_priors, lambda _: None
                )

        if wanted != self._wanted:
            self._wanted = wanted
            document.drawing.ask("layout", lambda: lay_out(*wanted), laid_out, document.report)
        self._dress()
        self._reveal()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        at = event.position().toPoint()
        item, whole = self._item_at(at), len(self._document.network.nodes) <= MOST_SHOWN_WHOLE
        if whole and event.button() == Qt.MouseButton.LeftButton and isinstance(item, NodeItem):
            self._held = item, item.pos(), self.mapToScene(at) - item.pos()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if not (self._held and event.buttons() & Qt.MouseButton.LeftButton):
            super().mouseMoveEvent(event)
            return
        item, start, grip = self._held
        dragged = (at - self._pressed_at).manhattanLength() >= SLIP
        item.setPos(self.mapToScene(at) - grip if dragged else start)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, None
        super().mouseReleaseEvent(event)
        if held and held[0].pos() != held[1]:
            self._put_down(*held[:2])

    def _put_down(self, item: NodeItem, start: QPointF) -> None:
        """Every box gets its place, so that the rest stay as they were laid out."""
        places = {name: box.pos().toPoint() for name, box in self.nodes.items()}
        # Other programs draw nothing left of or above the origin.
        left = min(0, *(place.x() for place in places.values()))
        top = min(0, *(place.y() for place in places.values()))
        corners = {name: (float(p.x() - left), float(p.y() - top)) for name, p in places.items()}
        if overlap((box.node for box in self.nodes.values()), corners):
            item.setPos(start)
            self._document.report("That would cover another box, so it was put back.")
            return
        self._pick(item.node.id)
        self._document.edit(f"move {item.node.label}", lambda net: place_nodes(net, corners))

    def _pick(self, name: str) -> None:
        # The box may be that of a node which the last edit removed.
        if name in set(self._document.network.nodes):
            self._document.select(name)

    def _reveal(self) -> None:
        if item := self.nodes.get(self._document.node.id):
            self.ensureVisible(item, 10, 80)

    def _show_priors(self, priors: Mapping[str, Array]) -> None:
        self._priors |= priors
        self._dress()

    def _dress(self) -> None:
        selected = self._document.node.id
        for name, item in self.nodes.items():
            known = name in self._priors
            shares = self._priors[name].tolist() if known else [0.0] * len(item.node.states)
            lines = state_lines(item.node, [percent(p) if known else "" for p in shares], shares)
            tone, badge = (Tone.RED, "selected") if name == selected else (Tone.GREY, "")
            item.wear(Look(tone, badge, lines, is_dark()))
        self.mark_arcs(selected)


def _priors(network: Network, names: Collection[str]) -> dict[str, Array]:
    priors = Engine(network.upstream_part(*names), max_bytes=_MOST_BYTES).posteriors()
    return {name: priors[name] for name in names}
