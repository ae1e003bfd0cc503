"""A graph's boxes and arcs, with zoom, pan and the arrow keys, whatever the boxes show."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsView

from hdsb.network import Network, Node

from .graph_items import ArcItem, GroupItem, NodeItem
from .graph_layout import MOST_STATES, Layout, bows, group_of
from .theme import Tone, is_dark
from .widgets import tip

#: A press that moves fewer pixels than this is a click.
SLIP = 5

_ZOOMS = (0.05, 3.0)
#: Arcs for each node.
_TANGLE = 1.8
_ARROWS = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


class GraphCanvas(QGraphicsView):
    node_picked = Signal(str)
    menu_requested = Signal(str, QPoint)
    #: A group was opened or folded, so the graph needs laying out anew.
    regrouped = Signal(str)
    #: The graph shrinks by itself to fit its width, but to no less than this.
    legible = 0.78

    def __init__(self) -> None:
        super().__init__()
        self.nodes: dict[str, NodeItem] = {}
        self.groups: dict[str, GroupItem] = {}
        self.expanded: frozenset[str] = frozenset()
        self.selected: str | None = None
        self._arcs: list[ArcItem] = []
        self._scene = QGraphicsScene(self)
        self._marked: tuple[str | None, str | None, bool] | None = None
        self._zoomed_by_hand = False
        self._pressed_at = QPoint()
        self.setScene(self._scene)
        self.setAccessibleName("Network graph")
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        # A file that is dropped here is for the window.
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)

    def draw(self, network: Network, layout: Layout, brief: Collection[str] = ()) -> None:
        self._marked = None
        gone = [
            self.nodes.pop(name)
            for name, item in list(self.nodes.items())
            if name not in layout.nodes
            or item.node is not network.nodes[name]
            or item.brief != (name in brief)
        ]
        for old in (*gone, *self._arcs, *self.groups.values()):
            self._scene.removeItem(old)
        for name, place in layout.nodes.items():
            if name not in self.nodes:
                self.nodes[name] = NodeItem(network.nodes[name], name in brief)
                self.nodes[name].setToolTip(tip(_about(network.nodes[name])))
                self._scene.addItem(self.nodes[name])
            self.nodes[name].setPos(*place)
        curved = bows(layout)
        self._arcs = [
            ArcItem(self.nodes[a], self.nodes[b], direct, curved.get((a, b), 0))
            for a, b, direct in layout.edges
        ]
        self.groups = {name: GroupItem(name, *group) for name, group in layout.groups.items()}
        for item in (*self._arcs, *self.groups.values()):
            self._scene.addItem(item)
        self.setSceneRect(self._scene.itemsBoundingRect().adjusted(-6, -6, 6, 6))
        self._fit_width()

    def mark_arcs(self, selected: str | None, leading: str | None = None) -> None:
        """In a tangle, only the arcs of the selected node or the leading diagnosis stand out."""
        self.selected = selected
        if self._marked == (selected, leading, is_dark()):
            return
        self._marked = selected, leading, is_dark()
        tangled = len(self._arcs) > _TANGLE * len(self.nodes)
        for arc in self._arcs:
            if selected in arc.ends:
                arc.mark(Tone.RED, 1)
            elif not tangled:
                arc.mark(Tone.GREY, 0.55)
            else:
                arc.mark(Tone.GREY, 0.9 if selected is None and leading in arc.ends else 0.1)

    def zoom(self, factor: float) -> None:
        self._zoomed_by_hand = True
        self._set_zoom(self.transform().m11() * factor)

    def fit(self) -> None:
        """Show all of it, however small."""
        self._zoomed_by_hand = True
        whole, room = self.sceneRect(), self.maximumViewportSize()
        self._set_zoom(
            min(1.0, room.width() / whole.width(), room.height() / whole.height()) * 0.99
        )

    def toggle_group(self, name: str) -> None:
        self.expanded ^= {name}
        self.regrouped.emit(name)

    def reveal_group(self, name: str) -> None:
        members = [item for item in self.nodes.values() if group_of(item.node) == name]
        if item := members[0] if name in self.expanded and members else self.groups.get(name):
            self.ensureVisible(item)

    def place_of(self, node: str) -> QPoint:
        """The middle of a node, in the viewport."""
        return self.mapFromScene(self.nodes[node].sceneBoundingRect().center())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_width()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
            self.zoom(1.2 ** (event.angleDelta().y() / 120))
            self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position().toPoint()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        at = event.position().toPoint()
        if (
            event.button() == Qt.MouseButton.LeftButton
            and (at - self._pressed_at).manhattanLength() < SLIP
        ):
            item = self._item_at(at)
            if isinstance(item, NodeItem):
                self.node_picked.emit(item.node.id)
            elif item:
                self.toggle_group(item.name)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            self._use(self._cursor())
        elif isinstance(item := self._item_at(event.pos()), NodeItem):
            self.menu_requested.emit(item.node.id, event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ARROWS:
            self._move(_ARROWS[key])
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._use(self._cursor())
        else:
            super().keyPressEvent(event)

    def _item_at(self, point: QPoint) -> NodeItem | GroupItem | None:
        return next((i for i in self.items(point) if isinstance(i, NodeItem | GroupItem)), None)

    def _cursor(self) -> NodeItem | GroupItem | None:
        group = next((item for item in self.groups.values() if item.current), None)
        return group or self.nodes.get(self.selected or "")

    def _use(self, item: NodeItem | GroupItem | None) -> None:
        if isinstance(item, NodeItem):
            self.menu_requested.emit(
                item.node.id, self.viewport().mapToGlobal(self.place_of(item.node.id))
            )
        elif item:
            self.toggle_group(item.name)

    def _move(self, direction: QPointF) -> None:
        """Go to the nearest box in a direction, preferring one that is in line."""
        cursor = self._cursor()
        origin = cursor.pos() if cursor else self.sceneRect().center() - direction * 1e5

        def distance(item: QGraphicsItem) -> float:
            offset = item.pos() - origin
            along = QPointF.dotProduct(offset, direction)
            return along + 2 * (offset.manhattanLength() - along) if along > 1 else float("inf")

        boxes: list[NodeItem | GroupItem] = [*self.nodes.values(), *self.groups.values()]
        target = min(boxes, key=distance, default=None)
        if target and distance(target) < float("inf"):
            for group in self.groups.values():
                group.make_current(group is target)
            self.ensureVisible(target)
            if isinstance(target, NodeItem):
                self.node_picked.emit(target.node.id)

    def _fit_width(self) -> None:
        if not self._zoomed_by_hand and (self.nodes or self.groups):
            room = self.maximumViewportSize().width() - 2
            self._set_zoom(max(self.legible, min(1.0, room / self.sceneRect().width())))

    def _set_zoom(self, zoom: float) -> None:
        factor = max(_ZOOMS[0], min(_ZOOMS[1], zoom)) / self.transform().m11()
        if abs(factor - 1) > 1e-6:
            self.scale(factor, factor)


def state_lines(
    node: Node, figures: Sequence[str], shares: Sequence[float], brief: bool = False
) -> tuple[tuple[str, str, float], ...]:
    """The lines of a node's box: if there is no room for all, the likeliest states."""
    labels = list(map(node.state_label, node.states))
    lines = list(zip(labels, figures, (round(share, 2) for share in shares), strict=True))
    if brief:
        lines = [line for line in lines if line[1]]
    elif len(lines) > MOST_STATES:
        order = sorted(range(len(lines)), key=lambda i: -shares[i])
        lines = [lines[i] for i in order[: MOST_STATES - 1]]
        lines.append((f"{len(node.states) - len(lines)} more", "", 0.0))
    return tuple(lines)


def _about(node: Node) -> str:
    ranges = node.measure and [
        f"{node.state_label(s)}: {node.measure.show_range(s)}" for s in node.states
    ]
    return "\n".join((node.label, *(ranges or ())))
