"""What the graph is drawn from: nodes, folded groups and arcs."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import (
    QGraphicsItem,
    QGraphicsPathItem,
    QGraphicsRectItem,
    QStyleOptionGraphicsItem,
    QWidget,
)

from hdsb.network import Node, Role
from hdsb.reasoning.wording import printable

from .graph_layout import GROUP_HEIGHT, STATE, TITLE, WIDTH, Point, height
from .theme import Tone

_CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_BADGE = 13
#: Below this zoom no letter can be read, and there can be hundreds of boxes in sight.
_LEAST_LETTERED = 0.25


@dataclass(frozen=True)
class Look:
    """All that a node's picture depends on. A line is a state's label, figure and bar."""

    tone: Tone = Tone.GREY
    badge: str = ""
    lines: tuple[tuple[str, str, float], ...] = ()
    dark: bool = False


@cache
def _font(pixels: int, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


class NodeItem(QGraphicsRectItem):
    """A rectangle, so that Qt finds its bounds without calling Python."""

    def __init__(self, node: Node, brief: bool) -> None:
        super().__init__()
        self.node, self.brief = node, brief
        self.look = Look()
        self.box = QRectF(0, 0, WIDTH, height(node, brief))
        self.setPen(Qt.PenStyle.NoPen)
        self.setRect(self.box.adjusted(-2, -_BADGE + 2, 2, 2))
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def wear(self, look: Look) -> None:
        if look != self.look:
            self.look = look
            self.update()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        tone = self.look.tone
        if painter.worldTransform().m11() < _LEAST_LETTERED:
            painter.fillRect(self.box, tone.ink)
            return
        painter.setPen(QPen(tone.ink, 1 if tone is Tone.GREY else 2.5))
        painter.setBrush(tone.fill)
        # Diagnoses have square corners and bold titles.
        radius = 1 if self.node.role is Role.DIAGNOSIS else 8
        painter.drawRoundedRect(self.box, radius, radius)
        painter.setPen(Tone.PLAIN.ink)
        title = printable(self.node.label)
        painter.setFont(_fitting_font(title, self.node.role is Role.DIAGNOSIS))
        painter.drawText(QRectF(3, 2, WIDTH - 6, TITLE - 2), _CENTRE, title)
        painter.setFont(_font(11))
        bar = QColor(tone.ink)
        bar.setAlphaF(0.32)
        for i, (label, figure, share) in enumerate(self.look.lines):
            line = QRectF(5, TITLE + i * STATE, WIDTH - 10, STATE - 1)
            painter.fillRect(line, Tone.PLAIN.fill)
            painter.fillRect(QRectF(line.x(), line.y(), line.width() * share, line.height()), bar)
            line.adjust(2, 0, -2, 0)
            painter.drawText(line, _RIGHT, figure)
            painter.drawText(line, _LEFT, _state_text(label, figure))
        if self.look.badge:
            painter.setFont(_font(10, True))
            width = QFontMetricsF(_font(10, True)).horizontalAdvance(self.look.badge) + 8
            badge = QRectF(WIDTH - width - 4, -_BADGE + 3, width, _BADGE)
            painter.fillRect(badge, tone.ink)
            painter.setPen(Tone.PLAIN.fill)
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, self.look.badge)


class GroupItem(QGraphicsItem):
    """Stands for a group's folded nodes. A click opens the group, or folds it again."""

    def __init__(self, name: str, place: Point, folded: int) -> None:
        super().__init__()
        self.name, self.folded = name, folded
        self.current = False
        self.setPos(*place)
        self.box = QRectF(0, 0, WIDTH, GROUP_HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def make_current(self, current: bool) -> None:
        self.current = current
        self.update()

    def boundingRect(self) -> QRectF:
        return self.box.adjusted(-2, -2, 2, 2)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        painter.setPen(QPen(Tone.GREY.ink, 3 if self.current else 1, Qt.PenStyle.DashLine))
        painter.drawRoundedRect(self.box, 4, 4)
        painter.setPen(Tone.PLAIN.ink)
        painter.setFont(_fitting_font(self.name, False))
        painter.drawText(QRectF(3, 1, WIDTH - 6, TITLE - 2), _CENTRE, printable(self.name))
        painter.setPen(Tone.BLUE.ink)
        painter.setFont(_font(11))
        count = f"+ {self.folded} more" if self.folded else "− fold away"
        painter.drawText(QRectF(0, TITLE - 3, WIDTH, STATE), _CENTRE, count)


class ArcItem(QGraphicsPathItem):
    """With `bow`, it curves so far to the right, or if that is negative to the left."""

    def __init__(self, parent: NodeItem, child: NodeItem, direct: bool, bow: float = 0) -> None:
        super().__init__()
        self.ends = parent.node.id, child.node.id
        self._style = Qt.PenStyle.SolidLine if direct else Qt.PenStyle.DashLine
        above, below = (item.box.translated(item.pos()) for item in (parent, child))
        # Leaning each end towards the other keeps several arcs from meeting in one point.
        lean = max(-0.4, min(0.4, (below.x() - above.x()) / WIDTH / 5)) * WIDTH
        start = QPointF(above.center().x() + lean, above.bottom())
        end = QPointF(below.center().x() - lean, below.top())
        if below.bottom() < above.top():
            start.setY(above.top())
            end.setY(below.bottom())
        elif below.top() < above.bottom():
            side = math.copysign(WIDTH / 2, below.x() - above.x())
            start, end = above.center() + QPointF(side, 0), below.center() - QPointF(side, 0)
        if bow:
            start, end = (
                QPointF(box.right() if bow > 0 else box.left(), box.center().y())
                for box in (above, below)
            )
        path, aside = QPainterPath(start), QPointF(bow, 0)
        if bow:
            path.cubicTo(start + aside, end + aside, end)
        else:
            path.lineTo(end)
        back = aside if bow else start - end
        angle = math.atan2(back.y(), back.x())
        for turn in (-0.4, 0.4):
            path.moveTo(end)
            path.lineTo(end + QPointF(math.cos(angle + turn), math.sin(angle + turn)) * 8)
        self.setPath(path)
        self.setZValue(-1)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def mark(self, tone: Tone, strength: float) -> None:
        self.setPen(_arc_pen(tone.ink.rgb(), strength, self._style))


@cache
def _arc_pen(rgb: int, strength: float, style: Qt.PenStyle) -> QPen:
    colour = QColor(rgb)
    colour.setAlphaF(strength)
    return QPen(colour, 1.5 if strength == 1 else 1.0, style)


@lru_cache(maxsize=4096)
def _fitting_font(title: str, bold: bool) -> QFont:
    room = QRectF(0, 0, WIDTH - 6, TITLE - 2)
    for pixels in (12, 11, 10):
        needed = QFontMetricsF(_font(pixels, bold)).boundingRect(room, _CENTRE, title)
        if needed.height() <= room.height() and needed.width() <= room.width():
            return _font(pixels, bold)
    return _font(9, bold)


@lru_cache(maxsize=4096)
def _state_text(label: str, figure: str) -> str:
    metrics = QFontMetricsF(_font(11))
    room = WIDTH - 17 - metrics.horizontalAdvance(figure)
    return metrics.elidedText(printable(label), Qt.TextElideMode.ElideRight, room)
