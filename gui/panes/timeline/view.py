"""The timeline under the pointer: clicking to play, selecting, and dragging."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication, QToolTip

from shotseek.engine.api.window.claims import Claim, Kind
from shotseek.engine.api.window.footage import Span
from shotseek.gui.panes.timeline.canvas import Canvas
from shotseek.gui.panes.timeline.drags import Drag, EdgeDrag, Frames, LaneDrag, PointDrag
from shotseek.gui.panes.timeline.label_rows import GRIP, LabelRow
from shotseek.gui.panes.timeline.rows import Row
from shotseek.gui.panes.timeline.scale import Scale
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.timeline.bouts import OpenBouts
from shotseek.gui.state.timeline.travel import Travel
from shotseek.gui.state.timeline.video_coding import VideoCoding
from shotseek.gui.widgets.labels import plain_tip
from shotseek.gui.widgets.theme import current_theme

_ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
_DELETING = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


@dataclass(frozen=True)
class _Spot:
    """What is at a point."""

    point: QPointF
    row: Row | None
    tick: float | None  # None over the names
    claim: Claim | None = None
    edge: int | None = None  # of the claim, if the pointer is on one


class TimelineView(Canvas):
    label_opened = Signal(str)  # a double click on its name

    def __init__(self, video_coding: VideoCoding, bouts: OpenBouts, travel: Travel, player: Player) -> None:
        self._press: tuple[_Spot, Frames] | None = None
        self._drag: Drag | None = None
        super().__init__(player)
        self._video_coding, self._bouts, self._travel = video_coding, bouts, travel
        self.setAccessibleName("Timeline")
        self.viewport().setMouseTracking(True)
        video_coding.selection_changed.connect(self.redraw)
        bouts.changed.connect(self.viewport().update)
        player.picture_changed.connect(self._note_frame)

    def lane(self, label: str) -> LabelRow | None:
        return next((row for row in self.rows if isinstance(row, LabelRow) and row.label == label), None)

    def spot(self, point: QPointF) -> _Spot:
        scale, row = self.scale, self.row_at(point.y())
        if not scale or point.x() < scale.left:
            return _Spot(point, row, None)
        tick = scale.tick(point.x())
        claim = row.claim_at(scale, tick) if isinstance(row, LabelRow) else None
        if not claim or claim.kind is Kind.REJECTED:
            return _Spot(point, row, tick, claim)
        start, end = claim.span.start, claim.span.end
        edge = min(start, end, key=lambda each: abs(each - tick))
        reach = GRIP * scale.per_pixel if not start <= tick < end else min(GRIP * scale.per_pixel, (end - start) / 3)
        return _Spot(point, row, tick, claim, edge if abs(edge - tick) <= reach else None)

    # The mouse

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._let_go()
        if event.button() != Qt.MouseButton.LeftButton or not self.scale:
            return
        spot = self.spot(event.position())
        if spot.claim and event.modifiers() & _ADDING:
            self._add_to_selection(spot.claim, up_to=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
            return
        if isinstance(spot.row, LabelRow):
            self._video_coding.select([spot.claim] if spot.claim else [], spot.row.label)
        if spot.tick is not None:
            self._press, self.follows = (spot, Frames(self.scale)), False
            self._travel.seek(spot.tick)

    def _add_to_selection(self, claim: Claim, *, up_to: bool) -> None:
        selected = list(self._video_coding.selected)
        if up_to and selected:
            ticks = [tick for each in (selected[-1], claim) for tick in (each.span.start, each.span.end)]
            between = self._video_coding.claims_of(claim.label).under(Span(claim.span.video_id, min(ticks), max(ticks)))
            self._video_coding.select(dict.fromkeys([*selected, *between]))
        else:
            self._video_coding.select([each for each in selected if each != claim] + [claim] * (claim not in selected))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if not (self._press and self.scale):
            spot = self.spot(point)
            on_edge = spot.edge is not None
            self.viewport().setCursor(Qt.CursorShape.SizeHorCursor if on_edge else Qt.CursorShape.ArrowCursor)
            return
        (spot, frames), scale = self._press, self.scale
        past = point.x() - min(max(point.x(), scale.left), scale.left + scale.width)
        if past:
            self.set_scale(scale := scale.moved(past / 4))
        tick = scale.tick(point.x() - past)
        if not self._drag and (point - spot.point).manhattanLength() < QApplication.startDragDistance() / 3:
            return
        if not isinstance(spot.row, LabelRow):
            self._press = _Spot(spot.point, self.ruler, tick), frames  # it was no click, so nothing is played
            self._travel.seek(tick)
            return
        self._player.set_rate(0)
        drag = self._drag = self._drag or _begun(spot, spot.row, frames, point)
        drag.tick = tick
        if isinstance(drag, EdgeDrag):
            drag.snapped = self._neighbouring_edge(drag, scale, spot.edge)
        elif isinstance(drag, LaneDrag) and isinstance(row := self.row_at(point.y()), LabelRow) and row.behaviour:
            drag.row = row
        if drag.frame_to_show is not None:
            self._travel.seek(drag.frame_to_show)
        self.viewport().update()

    def _neighbouring_edge(self, drag: EdgeDrag, scale: Scale, origin: int | None) -> int | None:
        """Where frames are too narrow to aim at, an edge near another span's goes onto it."""
        if scale.frame_length / scale.per_pixel > GRIP:
            return None
        lanes = [row for row in self.rows_in_sight() if isinstance(row, LabelRow) and not row.point]
        near = [claim for row in lanes if (claim := row.claim_at(scale, drag.tick)) and claim.kind is Kind.PERSON]
        edges = {edge for claim in near for edge in (claim.span.start, claim.span.end)} - {origin, drag.fixed}
        close = [edge for edge in edges if abs(edge - drag.tick) < (GRIP - 1) * scale.per_pixel]
        return min(close, key=lambda edge: abs(edge - drag.tick), default=None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, drag = self._press, self._drag
        self._let_go()
        if not press or press[1].scale.video != self._video_coding.video:
            return
        if drag:
            drag.finish(self._video_coding)
        elif press[0].row is not self.ruler:
            self._player.set_rate(self._player.rate or 1)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        spot = self.spot(event.position())
        if spot.tick is None and isinstance(spot.row, LabelRow) and spot.row.behaviour:
            self.label_opened.emit(spot.row.label)
        else:
            self.mousePressEvent(event)

    def _note_frame(self) -> None:
        if self._press and (picture := self._player.picture) and (video := self._player.video):
            self._press[1].shown.append(Span(video.id, picture.start, picture.end))

    def _let_go(self) -> None:
        self._press, self._drag, self.follows = None, None, True
        self.viewport().update()

    def viewportEvent(self, event: QEvent) -> bool:
        if not (event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent)):
            return super().viewportEvent(event)
        spot, text = self.spot(QPointF(event.pos())), ""
        if spot.row and self.scale and spot.tick is not None:
            text = spot.row.tip(self.scale, spot.tick)
        elif isinstance(spot.row, LabelRow):
            text = spot.row.about
        QToolTip.showText(event.globalPos(), text and plain_tip(text), self)
        return True

    # Keys

    def _takes(self, event: QKeyEvent) -> bool:
        """Elsewhere Del unmarks a shot, and Esc cancels a ranking."""
        return not event.modifiers() & _ADDING and (
            event.key() in _DELETING or (event.key() == Qt.Key.Key_Escape and bool(self._press))
        )

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._takes(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._takes(event):
            super().keyPressEvent(event)
        elif self._press:
            self._let_go()
        else:
            self._video_coding.remove(self._video_coding.selected)

    # Painting

    def paint_row(self, painter: QPainter, row: Row, box: QRectF, scale: Scale) -> None:
        super().paint_row(painter, row, box, scale)
        if isinstance(row, LabelRow):
            row.paint_selection(painter, box, scale, self._video_coding.selected_of(row.label))

    def is_current(self, row: Row) -> bool:
        return isinstance(row, LabelRow) and row.behaviour is not None and row.label == self._video_coding.label

    def paint_overlay(self, painter: QPainter, scale: Scale) -> None:
        """The bouts that are being keyed, and what is being dragged."""
        theme = current_theme()
        drafts = [(label, span, theme.unwanted) for label, span in self._bouts.spans.items()]
        drafts += [(self._drag.row.label, self._drag.span, theme.text)] if self._drag else []
        for label, span, colour in drafts:
            if row := self.lane(label):
                box, claim = self.box_of(row), Claim(span, label)
                painter.save()
                painter.fillRect(QRectF(0, box.top(), 6, box.height()), QColor(colour))
                painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
                row.paint_claim(painter, box, scale, claim)
                row.paint_outline(painter, box, scale, claim, QColor(colour))
                painter.restore()


def _begun(spot: _Spot, row: LabelRow, frames: Frames, point: QPointF) -> Drag:
    """A drag along a span draws over it, and one across it takes it to another lane."""
    claim = spot.claim if spot.claim and spot.claim.kind is not Kind.REJECTED else None
    tick, moved = spot.tick or 0, point - spot.point
    if claim and row.behaviour and abs(moved.y()) > abs(moved.x()) and (spot.edge is None or row.point):
        return LaneDrag(row, claim, frames, tick)
    if row.point:
        return PointDrag(row, claim, frames, tick)
    if claim and spot.edge is not None:
        return EdgeDrag(row, claim, frames, tick, claim.span.start + claim.span.end - spot.edge)
    return EdgeDrag(row, None, frames, tick, frames.edge_near(tick))
