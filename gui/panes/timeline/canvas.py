"""The timeline's rows under a ruler: painting, zooming, scrolling and following the playhead."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from PySide6.QtCore import QEvent, QLineF, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from shotseek.engine.api.window.footage import Span, Video
from shotseek.gui.panes.timeline.rows import Row, Ruler, exact_clock, paint_text
from shotseek.gui.panes.timeline.scale import Scale
from shotseek.gui.state.playback.player import Player
from shotseek.gui.widgets.theme import current_theme

_WHEEL_ZOOM = 1.4  # for each notch
_SCROLL_STEPS = 1 << 30  # along the whole video; ticks may not fit a scroll bar's integers
_LEAD = 0.1  # of the width, to the left of a playhead that the view has caught up with


class Canvas(QAbstractScrollArea):
    """The rows are painted once into a picture, so that a moving playhead costs only its own line."""

    shown = Signal()
    rows_changed = Signal()

    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player, self.ruler = player, Ruler()
        self.scale: Scale | None = None
        self.rows: list[Row] = []
        self.follows = True
        self._tops = [0]
        self._picture: QPixmap | None = None
        self._playhead = 0
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.horizontalScrollBar().valueChanged.connect(self._scroll_to)
        for signal in (player.picture_changed, player.state_changed):
            signal.connect(self.follow_playhead)

    def minimumSizeHint(self) -> QSize:
        return QSize(300, 84)

    def show_rows(self, video: Video | None, rows: list[Row]) -> None:
        """Another video is shown whole, unless the last was zoomed in on."""
        self.rows, self._tops = rows, [0, *accumulate(row.height for row in rows)]
        before = self.scale
        if not video:
            self.scale = None
        elif not before or before.video != video:
            self.scale = Scale.of_whole(video, *self._time_area())
            if before and not before.is_whole:
                length = before.length * before.video.track.time_base / video.track.time_base
                self.scale = self.scale.showing(self._player.time - _LEAD * length, length)
        self._fit()
        self.rows_changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self.shown.emit()

    # Places

    def _time_area(self) -> tuple[int, int]:
        left = min(max(150, self.width() // 7), 220)
        return left, max(1, self.viewport().width() - left)

    def row_at(self, y: float) -> Row | None:
        if y < self.ruler.height:
            return self.ruler
        place = bisect_right(self._tops, y - self.ruler.height + self.verticalScrollBar().value()) - 1
        return self.rows[place] if place < len(self.rows) else None

    def box_of(self, row: Row) -> QRectF:
        """Its time, without its name."""
        left, width = self._time_area()
        if row is self.ruler:
            return QRectF(left, 0, width, row.height)
        top = self.ruler.height + self._tops[self.rows.index(row)] - self.verticalScrollBar().value()
        return QRectF(left, top, width, row.height)

    def rows_in_sight(self) -> Iterator[Row]:
        scrolled = self.verticalScrollBar().value()
        first, end = (bisect_right(self._tops, y) for y in (scrolled, scrolled + self.viewport().height()))
        return iter(self.rows[first - 1 : end])

    def scroll_to_row(self, row: Row) -> None:
        box, bar = self.box_of(row), self.verticalScrollBar()
        above, below = self.ruler.height - box.top(), box.bottom() - self.viewport().height()
        bar.setValue(bar.value() + int(max(below, 0) - max(above, 0)))

    # Time

    def set_scale(self, scale: Scale) -> None:
        self.scale = scale
        self._fit()

    def zoom(self, factor: float) -> None:
        """About the playhead, or the middle if that is out of sight."""
        if scale := self.scale:
            time = self._player.time
            self.set_scale(scale.zoomed(factor, time if scale.shows(time, time) else scale.first + scale.length / 2))

    def show_whole(self) -> None:
        if self.scale:
            self.set_scale(self.scale.showing(0, self.scale.video.track.duration))

    def show_span(self, span: Span) -> None:
        """In the middle, and wide enough to work on."""
        if scale := self.scale:
            own = span.end - span.start
            length = min(max(scale.length, 1.5 * own), max(12 * own, scale.video.track.ticks(10)))
            self.set_scale(scale.showing((span.start + span.end - length) / 2, length))

    def follow_playhead(self) -> None:
        """A person who has scrolled away from a playing video is left there, until it jumps."""
        scale, before, self._playhead = self.scale, self._playhead, self._player.time
        if scale and self.follows and scale.video == self._player.video and not scale.shows(*[self._playhead] * 2):
            ran_on = self._player.rate and abs(scale.video.track.seconds(self._playhead - before)) < 1
            if self._playhead != before and (scale.shows(before, before) or not ran_on):
                lead = _LEAD if self._playhead > before and self._player.rate >= 0 else 1 - _LEAD
                self.set_scale(scale.showing(self._playhead - (lead if ran_on else 0.4) * scale.length, scale.length))
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """It zooms, or with Shift or sideways scrolls time. Over the names it scrolls the lanes."""
        turn, x, scale = event.angleDelta(), event.position().x(), self.scale
        if not scale or x < scale.left:
            super().wheelEvent(event)
        elif abs(turn.x()) > abs(turn.y()) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.set_scale(scale.moved(-max(turn.x(), turn.y(), key=abs)))
        else:
            self.set_scale(scale.zoomed(_WHEEL_ZOOM ** (turn.y() / 120), scale.tick(x)))

    def _scroll_to(self, value: int) -> None:
        if scale := self.scale:
            self.scale = scale.showing(value / _SCROLL_STEPS * scale.video.track.duration, scale.length)
            self.redraw()

    def _fit(self) -> None:
        across, down, page, first = self.horizontalScrollBar(), self.verticalScrollBar(), _SCROLL_STEPS, 0
        if self.scale:
            left, width = self._time_area()
            scale = self.scale = replace(self.scale, left=left, width=width)
            page, first = (round(_SCROLL_STEPS * t / scale.video.track.duration) for t in (scale.length, scale.first))
        with QSignalBlocker(across):
            across.setRange(0, _SCROLL_STEPS - page)
            across.setPageStep(page)
            across.setSingleStep(page // 10)
            across.setValue(first)
        down.setRange(0, max(0, self.ruler.height + self._tops[-1] - self.viewport().height()))
        down.setPageStep(self.viewport().height())
        down.setSingleStep(Row.height)
        self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.redraw()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self.redraw()

    # Painting

    def redraw(self) -> None:
        self._picture = None
        self.viewport().update()

    def is_current(self, row: Row) -> bool:
        return False

    def paint_row(self, painter: QPainter, row: Row, box: QRectF, scale: Scale) -> None:
        row.paint(painter, box, scale)

    def paint_overlay(self, painter: QPainter, scale: Scale) -> None:
        """Over the rows, at every frame."""

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if self._picture is None or self._picture.devicePixelRatio() != ratio:
            self._picture = QPixmap(self.viewport().size() * ratio)
            self._picture.setDevicePixelRatio(ratio)
            with QPainter(self._picture) as painter:
                self._use_small_font(painter)
                self._paint_rows(painter)
        with QPainter(self.viewport()) as painter:
            painter.drawPixmap(0, 0, self._picture)
            if (scale := self.scale) and scale.video == self._player.video:
                self._use_small_font(painter)
                painter.setClipRect(self._under_ruler(0))
                self.paint_overlay(painter, scale)
                painter.setClipping(False)
                self._paint_playhead(painter, scale)

    def _use_small_font(self, painter: QPainter) -> None:
        """The rows' heights are in pixels."""
        font = self.font()
        font.setPixelSize(12)
        painter.setFont(font)

    def _under_ruler(self, left: float) -> QRectF:
        return QRectF(self.viewport().rect()).adjusted(left, self.ruler.height, 0, 0)

    def _paint_rows(self, painter: QPainter) -> None:
        theme, whole, scale = current_theme(), QRectF(self.viewport().rect()), self.scale
        painter.fillRect(whole, QColor(theme.window))
        if not scale:
            painter.setPen(QColor(theme.quiet))
            painter.drawText(whole, Qt.AlignmentFlag.AlignCenter, "Select a shot to see its video.")
            return
        painter.fillRect(self._under_ruler(scale.left), QColor(theme.base))
        painter.setClipRect(self.box_of(self.ruler))
        self.ruler.paint(painter, self.box_of(self.ruler), scale)
        for row in self.rows_in_sight():
            box = self.box_of(row)
            line = box.adjusted(-scale.left, 0, 0, 0)
            painter.setClipRect(self._under_ruler(0))
            name = line if row.heads else line.adjusted(0, 0, -scale.width, 0)
            if row.heads or self.is_current(row):
                painter.fillRect(name, QColor(theme.raised if row.heads else theme.selected))
            painter.fillRect(line.adjusted(0, box.height() - 1, 0, 0), QColor(128, 128, 128, 28))
            row.paint_name(painter, name)
            painter.setClipRect(box.intersected(self._under_ruler(0)))
            self.paint_row(painter, row, box, scale)

    def _paint_playhead(self, painter: QPainter, scale: Scale) -> None:
        theme, time, height = current_theme(), self._player.time, self.viewport().height()
        corner = QRectF(8, 0, scale.left - 12, self.ruler.height)
        paint_text(painter, corner, exact_clock(scale.video.track.seconds(time)), QColor(theme.text))
        painter.setClipRect(QRectF(scale.left, 0, scale.width, height))
        shade = QColor(theme.label)
        for span, alpha in ((self._player.part, 36), (self._player.frame, 70)):
            if span:
                shade.setAlpha(alpha)
                painter.fillRect(QRectF(x := scale.x(span.start), 0, scale.x(span.end) - x, height), shade)
        for colour, width in ((theme.base, 3), (theme.text, 1)):
            painter.setPen(QPen(QColor(colour), width))
            painter.drawLine(QLineF(x := round(scale.x(time)), 0, x, height))
