"""Boxes over the player's picture: drawing them, and choosing one with the pointer."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from shotseek.engine.api.window.boxes import Box, Trail
from shotseek.gui.state.boxes import Boxes
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.results import Results
from shotseek.gui.widgets.pictures import FOUND, outline, placed
from shotseek.gui.widgets.theme import current_theme

_LEAST_DRAG = 8  # pixels
_EDGE = 6
_LARGE = 0.2  # of the picture. A click inside a larger actor plays or pauses, and one on its outline chooses it.


class Outlines:
    """`picture` is where that lies in the widget."""

    def __init__(self, boxes: Boxes, results: Results, player: Player) -> None:
        self._boxes, self._results, self._player = boxes, results, player
        self.picture = QRectF()
        self.pointer: QPointF | None = None
        self.pressed: QPointF | None = None

    @property
    def dragged(self) -> QRectF | None:
        if self.pressed is None or self.pointer is None:
            return None
        box = QRectF(self.pressed, self.pointer).normalized().intersected(self.picture)
        return box if min(box.width(), box.height()) >= _LEAST_DRAG else None

    @property
    def pointed(self) -> Trail | None:
        """The smallest actor under the pointer."""
        if self.pointer is None:
            return None
        boxes = sorted(((self._now(each), each) for each in self._boxes.actors), key=lambda pair: _area(pair[0]))
        for box, actor in boxes:
            inside = _area(box) > _LARGE * _area(self.picture) and _grown(box, -_EDGE).contains(self.pointer)
            if _grown(box, _EDGE).contains(self.pointer) and not inside:
                return actor
        return None

    def release(self) -> bool:
        """Returns whether it chose a box or let one go, and so was no plain click."""
        box, actor, picture, had = self.dragged, self.pointed, self.picture, self._player.region
        self.pressed = None
        if box:
            box.translate(-picture.topLeft())
            edges = box.left(), box.top(), box.right(), box.bottom()
            self._boxes.draw(
                Box.of(
                    tuple(
                        edge / side for edge, side in zip(edges, [picture.width(), picture.height()] * 2, strict=True)
                    )
                )
            )
        else:
            self._player.set_region(actor.box if actor and actor.box != had else ())
        return bool(box or actor or had)

    def paint(self, painter: QPainter) -> None:
        player, seconds, chosen = self._player, self._boxes.seconds, QColor(current_theme().label)
        if zone := self._boxes.zone:
            around = QPainterPath()
            around.addRect(self.picture)
            around.addRect(placed(zone, self.picture))
            painter.fillPath(around, QColor(0, 0, 0, 110))
        if self.pointer is not None and not self.dragged:
            pointed = self.pointed
            for actor in self._boxes.actors:
                style = Qt.PenStyle.SolidLine if actor is pointed else Qt.PenStyle.DashLine
                outline(painter, self._now(actor), QColor("white"), 1, style)
        if player.span and (found := self._results.trail(player.span)) and found.is_there(seconds):
            outline(painter, self._now(found), FOUND)
        if self.dragged:
            outline(painter, self.dragged, chosen)
        elif player.region:
            followed = self._boxes.followed
            outline(painter, self._now(followed) if followed else placed(player.region, self.picture), chosen)

    def _now(self, trail: Trail) -> QRectF:
        return placed(trail.at(self._boxes.seconds), self.picture)


def _area(box: QRectF) -> float:
    return box.width() * box.height()


def _grown(box: QRectF, by: float) -> QRectF:
    return box.adjusted(-by, -by, by, by)
