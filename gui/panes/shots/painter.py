"""Paints a shot: its pictures, its ribbon, its caption and its mark."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from shotseek.engine.indexing.discovery import is_still
from shotseek.engine.media.keyframes import STRIP_LENGTH
from shotseek.engine.timeline import Span
from shotseek.gui.panes.ribbon import paint_marked_ranges, paint_playhead, paint_ribbon
from shotseek.gui.panes.shots.layouts import PAD
from shotseek.gui.panes.shots.model import Entry, Index, length_of, time_range
from shotseek.gui.panes.speech.line import paint_said
from shotseek.gui.state.labelling import write_names
from shotseek.gui.state.pictures import paint_thumbnail
from shotseek.gui.widgets.theme import current_theme, mark_colour

if TYPE_CHECKING:
    from shotseek.gui.panes.shots.view import ShotView

_SCRUB_STOPS = 30
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ShotPainter(QStyledItemDelegate):
    def __init__(self, view: "ShotView") -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, theme = self._view, current_theme()
        if (position := view.shots.position(index)) is None:
            return
        entry, layout, grid = view.shots.entry(position), view.row_layout(position), view.parts.grid
        search, selected = view.session.search.current, bool(option.state & QStyle.StateFlag.State_Selected)
        mark, share = search.marks.get(entry.span), view.hovered[1] if view.hovered[0] == position else None
        painter.save()
        if selected:
            painter.fillRect(option.rect, QColor(theme.selected))
        if view.is_picked(position):
            painter.setPen(QPen(QColor(theme.accent), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(option.rect.adjusted(1, 1, -1, -1))
        if mark is not None and not grid:
            painter.fillRect(0, option.rect.top() + 2, 3, option.rect.height() - 4, mark_colour(mark))
        (self._tile_caption if grid else self._caption)(painter, layout.caption, entry)
        self._pictures(painter, layout.strip, entry, share)
        paint_marked_ranges(painter, layout.strip, entry.span, search)
        if entry.rank is not None:
            (self._badge if grid else self._score)(painter, layout.score, entry)
        if layout.said.height():
            paint_said(painter, layout.said, view.session.readings.get(entry.video.id), entry.span)
        if layout.ribbon.height():
            paint_ribbon(painter, layout.ribbon, view.session.alignment(entry.span))
        if entry.span == view.player.span and (view.player.rate or view.player.share):
            timeline = layout.ribbon if grid else layout.strip.united(layout.ribbon)
            paint_playhead(painter, timeline, view.player.share)
        for positive, box in layout.buttons.items():
            if not grid or selected or share is not None or mark is positive:
                self._button(painter, box, positive, lit=mark is positive)
        painter.restore()

    def _caption(self, painter: QPainter, box: QRectF, entry: Entry) -> None:
        theme, metrics = current_theme(), painter.fontMetrics()
        times = f"{time_range(entry.video, entry.span)}     {length_of(entry.video, entry.span)}".rstrip()
        times = times if 2 * metrics.horizontalAdvance(times) < box.width() else times.split()[0]
        painter.setPen(QColor(theme.quiet))
        painter.drawText(box, _RIGHT, times)
        room = int(box.width()) - metrics.horizontalAdvance(times) - 2 * PAD
        names = self._view.session.concepts.labelling.of(entry.span)
        labels = "" if names is None else write_names(names) or "no concept"
        own_room = max(room // 2, room - metrics.horizontalAdvance(labels) - 2 * PAD) if labels else room
        name = metrics.elidedText(entry.video.path.name, Qt.TextElideMode.ElideMiddle, own_room)
        painter.setPen(QColor(theme.text))
        painter.drawText(box, _LEFT, name)
        used = metrics.horizontalAdvance(name) + 2 * PAD
        painter.setPen(QColor(theme.label if names else theme.quiet))
        labels = metrics.elidedText(labels, Qt.TextElideMode.ElideRight, room - used)
        painter.drawText(box.adjusted(used, 0, 0, 0), _LEFT, labels)

    def _tile_caption(self, painter: QPainter, box: QRectF, entry: Entry) -> None:
        theme, metrics = current_theme(), painter.fontMetrics()
        length = length_of(entry.video, entry.span)
        painter.setPen(QColor(theme.quiet))
        painter.drawText(box, _RIGHT, length)
        names = self._view.session.concepts.labelling.of(entry.span)
        painter.setPen(QColor(theme.label if names else theme.text))
        text, room = (
            write_names(names) if names else entry.video.path.name,
            box.width() - metrics.horizontalAdvance(length) - PAD,
        )
        painter.drawText(box, _LEFT, metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(room)))

    def _pictures(self, painter: QPainter, box: QRectF, entry: Entry, share: float | None) -> None:
        """The one under the pointer gives way to the frame that is that far through the shot."""
        session, span = self._view.session, entry.span
        images = session.strips.get(span)
        if is_still(entry.video.path):
            room = (
                box
                if self._view.parts.grid
                else QRectF(box.left(), box.top(), box.width() / STRIP_LENGTH, box.height())
            )
            paint_thumbnail(painter, room, images[0] if images else None)
            return
        shown = [images[slot] if images else None for slot in range(STRIP_LENGTH)]
        pointed = int((0.5 if share is None else share) * STRIP_LENGTH)
        if share is not None:
            time = span.start + (span.end - span.start) * (2 * int(share * _SCRUB_STOPS) + 1) // (2 * _SCRUB_STOPS)
            shown[pointed] = session.stills.get(Span(span.video_id, time, time + 1)) or shown[pointed]
        shown = [shown[pointed]] if self._view.parts.grid else shown
        width = (box.width() + 1) / len(shown)
        for slot, image in enumerate(shown):
            left, right = (round(box.left() + edge * width) for edge in (slot, slot + 1))
            paint_thumbnail(painter, QRectF(left, box.top(), right - left - 1, box.height()), image)
        if share is not None:
            painter.setPen(QColor(255, 255, 255, 200))
            x = box.left() + share * box.width()
            painter.drawLine(QLineF(x, box.bottom() - 8, x, box.bottom()))

    def _badge(self, painter: QPainter, room: QRectF, entry: Entry) -> None:
        text = f"{entry.rank:,}"
        box = QRectF(room.left(), room.top(), painter.fontMetrics().horizontalAdvance(text) + 10, room.height())
        painter.fillRect(box, QColor(0, 0, 0, 170))
        painter.setPen(QColor(255, 255, 255, 150 if entry.held else 255))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _score(self, painter: QPainter, box: QRectF, entry: Entry) -> None:
        theme, half = current_theme(), box.height() / 2
        painter.setPen(QColor(theme.quiet))
        top = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop
        painter.drawText(box.adjusted(0, half + 2, 0, 0), top, f"{entry.score:+z.2f}".replace("-", "−"))
        painter.save()
        font = painter.font()
        font.setBold(True)
        font.setPointSizeF(font.pointSizeF() * (1.3 if (entry.rank or 0) < 10_000 else 0.95))
        painter.setFont(font)
        painter.setPen(QColor(theme.quiet if entry.held else theme.text))
        bottom = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
        painter.drawText(box.adjusted(0, 0, 0, -half), bottom, f"{entry.rank:,}")
        painter.restore()

    def _button(self, painter: QPainter, box: QRectF, positive: bool, *, lit: bool) -> None:
        theme, colour = current_theme(), mark_colour(positive)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(colour if lit else QColor(theme.line))
        painter.setBrush(colour if lit else QColor(theme.raised))
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        painter.setPen(QPen(QColor("white" if lit else theme.quiet), 2))
        x, y = round(box.center().x()), round(box.center().y())
        painter.drawLine(x - 4, y, x + 4, y)
        if positive:
            painter.drawLine(x, y - 4, x, y + 4)
