"""Paints a shot: its pictures, its ribbon, its caption and its mark."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QObject, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen

from shotseek.engine.api.window.drafts import labels_in_words
from shotseek.engine.api.window.footage import Span
from shotseek.engine.api.window.pictures import STRIP_LENGTH
from shotseek.gui.panes.ribbon import paint_binned, paint_marked_ranges, paint_playhead, paint_ribbon
from shotseek.gui.panes.shots.layouts import PAD, CellLayout
from shotseek.gui.panes.shots.model import length_of, time_range
from shotseek.gui.panes.speech.line import paint_said
from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.concepts import Concepts
from shotseek.gui.state.listing import Entry
from shotseek.gui.state.offline import Offline
from shotseek.gui.state.pictures import Thumbnails
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.results import Results
from shotseek.gui.state.searches import Searches
from shotseek.gui.state.transcripts import Transcripts
from shotseek.gui.widgets.pictures import paint_thumbnail
from shotseek.gui.widgets.stars import paint_stars
from shotseek.gui.widgets.theme import current_theme, mark_colour

_SCRUB_STOPS = 30
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Cell:
    """A shot's row or tile, as it is to be painted."""

    entry: Entry
    box: QRect
    layout: CellLayout
    grid: bool
    selected: bool
    picked: bool
    pointer: float | None  # the share along its pictures that the pointer is at
    after_line: bool = False  # whether it is the first after the matches


class ShotPainter(QObject):
    changed = Signal(object)  # the spans or video ids that it would now paint otherwise, or None for any
    scrubbed = Signal()  # a frame under the pointer has been read

    def __init__(
        self,
        searches: Searches,
        concepts: Concepts,
        results: Results,
        thumbnails: Thumbnails,
        transcripts: Transcripts,
        bins: OpenBins,
        offline: Offline,
        player: Player,
    ) -> None:
        super().__init__(searches)
        self._bins, self._offline = bins, offline
        self._searches, self._concepts, self._results = searches, concepts, results
        self._thumbnails, self._transcripts, self._player = thumbnails, transcripts, player
        for loader in (thumbnails.strips, results.alignments, results.trails, transcripts):
            loader.arrived.connect(self.changed)
        for signal in (searches.marks_changed, concepts.labels_changed, bins.changed, bins.rated, offline.changed):
            signal.connect(lambda: self.changed.emit(None))
        thumbnails.stills.loaded.connect(self.scrubbed)

    def paint(self, painter: QPainter, cell: Cell) -> None:
        entry, layout, grid, player, theme = cell.entry, cell.layout, cell.grid, self._player, current_theme()
        marks, mark = self._searches.current.marks, self._searches.mark_on(entry.span)
        painter.save()
        if cell.selected:
            painter.fillRect(cell.box, QColor(theme.selected))
        if cell.picked:
            painter.setPen(QPen(QColor(theme.accent), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(cell.box.adjusted(1, 1, -1, -1))
        if mark is not None and not grid:
            painter.fillRect(0, cell.box.top() + 2, 3, cell.box.height() - 4, mark_colour(mark))
        (self._tile_caption if grid else self._caption)(painter, layout.caption, entry)
        self._pictures(painter, cell)
        paint_marked_ranges(painter, layout.strip, entry.span, marks)
        paint_binned(painter, layout.strip, entry.span, [] if entry.clip else self._bins.under(entry.span))
        self._flags(painter, layout.strip, entry)
        if entry.rank or entry.number:
            (self._badge if grid else self._score)(painter, layout.score, entry)
        if layout.said.height():
            paint_said(painter, layout.said, self._transcripts.get(entry.video.id), entry.span)
        if layout.ribbon.height():
            paint_ribbon(painter, layout.ribbon, self._results.alignment(entry.span))
        share = (player.time - entry.span.start) / (entry.span.end - entry.span.start)
        if entry.span == (player.chosen if entry.clip else player.span) and 0 <= share < 1 and (player.rate or share):
            paint_playhead(painter, layout.ribbon if grid else layout.strip.united(layout.ribbon), share)
        for positive, box in layout.buttons.items():
            if not grid or cell.selected or cell.pointer is not None or mark is positive:
                self._button(painter, box, positive, lit=mark is positive)
        if entry.copies or entry.is_copy:
            self._copies(painter, layout.copies, entry)
        if cell.after_line:
            self._line(painter, cell)
        painter.restore()

    def _flags(self, painter: QPainter, strip: QRectF, entry: Entry) -> None:
        """On the pictures' lower left corner."""
        line = painter.fontMetrics().height()
        box = QRectF(strip.left() + 3, strip.bottom() - line - 7, 0, line)
        if entry.video.id in self._offline.ids:
            box.setWidth(painter.fontMetrics().horizontalAdvance("offline") + 2 * PAD)
            painter.fillRect(box, mark_colour(False))
            painter.setPen(QColor("white"))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, "offline")
            box.moveLeft(box.right() + 3)
        if stars := self._bins.ratings.of(entry.span):
            box.setWidth(0.85 * line * stars + 4)
            painter.fillRect(box, QColor(current_theme().base))
            paint_stars(painter, box.adjusted(2, 0, -2, 0), stars, stars)

    def _copies(self, painter: QPainter, box: QRectF, entry: Entry) -> None:
        text = f"{'+' if entry.folded else '−'} {entry.copies} {'copy' if entry.copies == 1 else 'copies'}"
        painter.fillRect(box, QColor(0, 0, 0, 190))
        painter.setPen(QColor("white"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text if entry.copies else "a copy")

    def _line(self, painter: QPainter, cell: Cell) -> None:
        colour, box, text = QColor(current_theme().accent), QRectF(cell.box), "matches probably end here"
        if cell.grid:
            painter.fillRect(QRectF(box.left(), box.top(), 3, box.height()), colour)
            return
        painter.fillRect(QRectF(box.left(), box.top(), box.width(), 2), colour)
        tab = QRectF(
            0, box.top(), painter.fontMetrics().horizontalAdvance(text) + 2 * PAD, cell.layout.caption.height()
        )
        tab.moveRight(cell.layout.caption.right())  # over the times, which the player shows too
        painter.fillRect(tab, colour)
        painter.setPen(QColor("white"))
        painter.drawText(tab, Qt.AlignmentFlag.AlignCenter, text)

    def _caption(self, painter: QPainter, box: QRectF, entry: Entry) -> None:
        theme, metrics = current_theme(), painter.fontMetrics()
        edges, length = (
            time_range(entry.video, entry.span, is_clip=bool(entry.clip)),
            length_of(entry.video, entry.span),
        )
        start = edges.split()[0]
        choices = [f"{edges}     {length}".rstrip(), f"{start}     {length}".rstrip(), length if entry.clip else start]
        times = next((each for each in choices if 2 * metrics.horizontalAdvance(each) < box.width()), choices[-1])
        painter.setPen(QColor(theme.quiet))
        painter.drawText(box, _RIGHT, times)
        room = int(box.width()) - metrics.horizontalAdvance(times) - 2 * PAD
        names = self._concepts.labelling.of(entry.span)
        labels = "" if names is None else labels_in_words(self._concepts.labelling, entry.span) or "no concept"
        labels = " · ".join(filter(None, [" ".join(entry.clip.note.split()) if entry.clip else "", labels]))
        own_room = max(room // 2, room - metrics.horizontalAdvance(labels) - 2 * PAD) if labels else room
        name = metrics.elidedText(entry.video.path.name, Qt.TextElideMode.ElideMiddle, own_room)
        painter.setPen(QColor(theme.text))
        painter.drawText(box, _LEFT, name)
        used = metrics.horizontalAdvance(name) + 2 * PAD
        painter.setPen(QColor(theme.label if names or entry.clip else theme.quiet))
        labels = metrics.elidedText(labels, Qt.TextElideMode.ElideRight, room - used)
        painter.drawText(box.adjusted(used, 0, 0, 0), _LEFT, labels)

    def _tile_caption(self, painter: QPainter, box: QRectF, entry: Entry) -> None:
        theme, metrics = current_theme(), painter.fontMetrics()
        length = length_of(entry.video, entry.span)
        painter.setPen(QColor(theme.quiet))
        painter.drawText(box, _RIGHT, length)
        names = self._concepts.labelling.of(entry.span)
        painter.setPen(QColor(theme.label if names else theme.text))
        text, room = (
            labels_in_words(self._concepts.labelling, entry.span) if names else entry.video.path.name,
            box.width() - metrics.horizontalAdvance(length) - PAD,
        )
        text = " ".join(entry.clip.note.split()) if entry.clip and entry.clip.note else text
        painter.drawText(box, _LEFT, metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(room)))

    def _pictures(self, painter: QPainter, cell: Cell) -> None:
        """The one under the pointer gives way to the frame that is that far through the shot."""
        entry, span, box, share = cell.entry, cell.entry.span, cell.layout.strip, cell.pointer
        images = self._thumbnails.strips.get(span)
        if entry.video.source.is_still:
            room = box if cell.grid else QRectF(box.left(), box.top(), box.width() / STRIP_LENGTH, box.height())
            paint_thumbnail(painter, room, images[0] if images else None)
            return
        shown = [images[slot] if images else None for slot in range(STRIP_LENGTH)]
        pointed = int((0.5 if share is None else share) * STRIP_LENGTH)
        if share is not None:
            time = span.start + (span.end - span.start) * (2 * int(share * _SCRUB_STOPS) + 1) // (2 * _SCRUB_STOPS)
            shown[pointed] = self._thumbnails.stills.get(Span(span.video_id, time, time + 1)) or shown[pointed]
        shown = [shown[pointed]] if cell.grid else shown
        width, trail = (box.width() + 1) / len(shown), self._results.trail(span) if entry.rank else None
        for slot, image in enumerate(shown):
            left, right = (round(box.left() + edge * width) for edge in (slot, slot + 1))
            along = share if share is not None and (cell.grid or slot == pointed) else (slot + 0.5) / len(shown)
            seconds = entry.video.track.seconds(int(span.start + along * (span.end - span.start)))
            actor = trail.at(seconds) if trail and trail.is_there(seconds) else None
            paint_thumbnail(painter, QRectF(left, box.top(), right - left - 1, box.height()), image, actor)
        if share is not None:
            painter.setPen(QColor(255, 255, 255, 200))
            x = box.left() + share * box.width()
            painter.drawLine(QLineF(x, box.bottom() - 8, x, box.bottom()))

    def _badge(self, painter: QPainter, room: QRectF, entry: Entry) -> None:
        text = f"{entry.rank or entry.number:,}"
        box = QRectF(room.left(), room.top(), painter.fontMetrics().horizontalAdvance(text) + 10, room.height())
        painter.fillRect(box, QColor(0, 0, 0, 170))
        painter.setPen(QColor(255, 255, 255, 150 if entry.held else 255))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _score(self, painter: QPainter, box: QRectF, entry: Entry) -> None:
        theme, half = current_theme(), box.height() / 2
        painter.setPen(QColor(theme.quiet))
        top = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop
        if entry.score is not None:
            painter.drawText(box.adjusted(0, half + 2, 0, 0), top, f"{entry.score:+z.2f}".replace("-", "−"))
        painter.save()
        font = painter.font()
        font.setBold(True)
        font.setPointSizeF(font.pointSizeF() * (1.3 if (entry.rank or 0) < 10_000 else 0.95))
        painter.setFont(font)
        painter.setPen(QColor(theme.quiet if entry.held else theme.text))
        bottom = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
        painter.drawText(box.adjusted(0, 0, 0, -half), bottom, f"{entry.rank or entry.number:,}")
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
