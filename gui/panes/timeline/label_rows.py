"""The lane of one label. A person's span is solid. The machine's is an outline, filled as high as its confidence."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QPolygonF

from shotseek.engine.api.window.claims import Claim, Kind
from shotseek.engine.api.window.coding import EVERY_LABEL, Behaviour
from shotseek.gui.panes.timeline.rows import (
    Row,
    are_crowded,
    bar_of,
    exact_clock,
    paint_density,
    paint_text,
    time_text,
)
from shotseek.gui.panes.timeline.scale import Scale
from shotseek.gui.state.timeline.video_coding import LabelClaims
from shotseek.gui.widgets.theme import current_theme, label_colour

GRIP = 5  # pixels, within which the pointer is on an edge or a point event
_NARROWEST_OUTLINE = 6  # pixels. A narrower one would look solid, so it is drawn low instead.
_FULLY_CODED = "Where a stretch is fully coded, time with no label has none. Elsewhere it is unknown."


class Heading(Row):
    height = 16
    heads = True

    def __init__(self, name: str) -> None:
        self.name = name


class LabelRow(Row):
    def __init__(
        self, behaviour: Behaviour | None, claims: LabelClaims, number: int = 0, key_works: bool = True
    ) -> None:
        """With no behaviour, it is the lane of what is fully coded."""
        self.behaviour, self.claims, self._number, self._key_works = behaviour, claims, number, key_works
        self.label = behaviour.label if behaviour else EVERY_LABEL
        self.point = bool(behaviour and behaviour.point)
        self.title = behaviour.title if behaviour else "Fully coded"
        self.name = behaviour.name if behaviour and not self.point else self.title

    @property
    def colour(self) -> QColor:
        return label_colour(self._number) if self.behaviour else QColor(current_theme().quiet)

    def paint_name(self, painter: QPainter, box: QRectF) -> None:
        if not self.behaviour:
            super().paint_name(painter, box)
            return
        theme, key = current_theme(), self.behaviour.key
        painter.fillRect(QRectF(box.left() + 8, box.top() + 4, 3, box.height() - 8), self.colour)
        room = max(16, painter.fontMetrics().horizontalAdvance(key) + 8) if key else 0
        paint_text(painter, box.adjusted(16, 0, -room - 8, 0), self.name, QColor(theme.text))
        if key:
            cap = QRectF(box.right() - room - 5, box.top() + 1, room, box.height() - 3)
            painter.setBrush(QColor(theme.raised) if self._key_works else Qt.BrushStyle.NoBrush)
            painter.setPen(QColor(theme.quiet if self._key_works else theme.line))
            painter.drawRect(cap)
            painter.setPen(QColor(theme.text if self._key_works else theme.quiet))
            painter.drawText(cap.adjusted(1, 0, 0, 1), Qt.AlignmentFlag.AlignCenter, key)
            if not self._key_works:
                painter.drawLine(QLineF(cap.bottomLeft(), cap.topRight()))

    @property
    def about(self) -> str:
        if not self.behaviour:
            return f"{_FULLY_CODED}\nDrag along this lane to say so."
        key = self.behaviour.key
        coding = f"{key} codes it" + " once Label Keys is on, as it is also a command's key" * (not self._key_works)
        return f"{self.title}\n{coding if key else 'It has no key'}. Double-click to change it."

    def paint(self, painter: QPainter, box: QRectF, scale: Scale) -> None:
        places = self.claims.times.between(scale.first, scale.last)
        if not are_crowded(places, scale):
            for place in places:
                self.paint_claim(painter, box, scale, self.claims.all[place])
            return
        times, band = self.claims.times_by_kind, box.adjusted(0, 2, 0, -2)
        paint_density(painter, QRectF(0, box.center().y(), 0, 1), scale, times[Kind.REJECTED], _faint())
        paint_density(painter, _low_band(band), scale, times[Kind.MACHINE], self.colour)
        paint_density(painter, band, scale, times[Kind.PERSON], self.colour)

    def bar(self, box: QRectF, scale: Scale, claim: Claim) -> QRectF:
        band = box.adjusted(0, 2, 0, -2)
        if self.point and claim.kind is not Kind.REJECTED:
            return QRectF(round(scale.x(claim.span.start)) - 4, band.top(), 9, band.height())
        return bar_of(band, scale, claim.span.start, claim.span.end)

    def paint_claim(self, painter: QPainter, box: QRectF, scale: Scale, claim: Claim) -> None:
        bar = self.bar(box, scale, claim)
        if claim.kind is Kind.REJECTED:
            _paint_rejection(painter, bar)
        elif self.point:
            _paint_point(painter, bar, self.colour, claim)
        elif claim.kind is Kind.PERSON:
            painter.fillRect(bar, self.colour)
        elif bar.width() < _NARROWEST_OUTLINE:
            painter.fillRect(_low_band(bar), self.colour)
        else:
            _paint_guess(painter, bar, bar.intersected(box), self.colour, claim.confidence)

    def paint_selection(self, painter: QPainter, box: QRectF, scale: Scale, selected: LabelClaims) -> None:
        colour = QColor(current_theme().text)
        if are_crowded(places := selected.times.between(scale.first, scale.last), scale):
            paint_density(painter, QRectF(0, box.top(), 0, 2), scale, selected.times, colour)
            return
        for place in places:
            self.paint_outline(painter, box, scale, selected.all[place], colour)

    def paint_outline(self, painter: QPainter, box: QRectF, scale: Scale, claim: Claim, colour: QColor) -> None:
        painter.setPen(QPen(colour, 2, j=Qt.PenJoinStyle.MiterJoin))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(self.bar(box, scale, claim).adjusted(0, -1, 0, 1))

    def claim_at(self, scale: Scale, tick: float) -> Claim | None:
        return self.claims.at(tick, GRIP * scale.per_pixel)

    def tip(self, scale: Scale, tick: float) -> str:
        if not (claim := self.claim_at(scale, tick)):
            return ""
        start, end = claim.span.start, claim.span.end
        when = exact_clock(scale.video.track.seconds(start)) if self.point else time_text(scale, start, end)
        who = {
            Kind.PERSON: "Coded by you" if self.behaviour else _FULLY_CODED,
            Kind.MACHINE: f"The machine's, with a confidence of {claim.confidence:.0%}",
            Kind.REJECTED: "You said that it is not here. Delete this to take that back.",
        }
        return f"{self.title}\n{when}\n{who[claim.kind]}"


def _low_band(band: QRectF) -> QRectF:
    return band.adjusted(0, band.height() - 5, 0, 0)


def _faint() -> QColor:
    return QColor(current_theme().quiet)


def _paint_rejection(painter: QPainter, bar: QRectF) -> None:
    middle = bar.center()
    painter.setPen(QPen(_faint(), 1, Qt.PenStyle.DotLine))
    painter.drawLine(QLineF(bar.left(), middle.y(), bar.right(), middle.y()))
    if bar.width() >= 8:
        painter.setPen(_faint())
        for way in (-3, 3):
            painter.drawLine(middle + QPointF(-3, -way), middle + QPointF(3, way))


def _paint_point(painter: QPainter, bar: QRectF, colour: QColor, claim: Claim) -> None:
    """A tick with a head, which is hollow if it is the machine's."""
    x, top = bar.center().x(), bar.top()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour, 1.2))
    painter.setBrush(colour if claim.kind is Kind.PERSON else Qt.BrushStyle.NoBrush)
    painter.drawPolygon(QPolygonF([QPointF(x - 4, top + 0.5), QPointF(x + 4, top + 0.5), QPointF(x, top + 7)]))
    painter.drawLine(QLineF(x, top + 7, x, top + 7 + (bar.height() - 7) * claim.confidence))
    painter.restore()


def _paint_guess(painter: QPainter, bar: QRectF, in_sight: QRectF, colour: QColor, confidence: float) -> None:
    level = bar.adjusted(0, round((1 - confidence) * bar.height()), 0, 0)
    painter.fillRect(level, QColor(colour.red(), colour.green(), colour.blue(), 50))
    painter.fillRect(level, QBrush(colour, Qt.BrushStyle.BDiagPattern))
    painter.setPen(colour)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(bar.adjusted(0, 0, -1, -1))
    text = f"{confidence:.0%}"
    if (width := painter.fontMetrics().horizontalAdvance(text) + 4) + 8 < in_sight.width():
        plate = QRectF(round(in_sight.center().x() - width / 2), bar.top() + 1, width, bar.height() - 2)
        painter.fillRect(plate, QColor(current_theme().base))
        painter.setPen(QColor(current_theme().text))
        painter.drawText(plate, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
