"""The picture, and the scrub bar under it."""

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from shotseek.gui.panes.ribbon import paint_binned, paint_marked_ranges, paint_playhead, paint_ribbon, part_of
from shotseek.gui.panes.viewer.outlines import Outlines
from shotseek.gui.panes.why.heat import HeatOverlay
from shotseek.gui.state.bins import OpenBins
from shotseek.gui.state.boxes import Boxes
from shotseek.gui.state.pictures import Thumbnails
from shotseek.gui.state.playback.player import Player
from shotseek.gui.state.results import Results
from shotseek.gui.state.searches import Searches
from shotseek.gui.widgets.pictures import BACKDROP, fitted
from shotseek.gui.widgets.theme import current_theme


class Screen(QWidget):
    def __init__(
        self, thumbnails: Thumbnails, player: Player, overlay: HeatOverlay, boxes: Boxes, results: Results
    ) -> None:
        super().__init__()
        self.outlines = Outlines(boxes, results, player)
        self.setMouseTracking(True)
        self._thumbnails, self._player, self.overlay = thumbnails, player, overlay
        self.setAccessibleName("Player")
        self.setMinimumSize(280, 100)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        for signal in (
            player.picture_changed,
            player.state_changed,
            self.overlay.changed,
            boxes.changed,
            results.trails.loaded,
        ):
            signal.connect(self.update)
        thumbnails.strips.arrived.connect(lambda spans: player.span in (spans or ()) and self.update())

    def sizeHint(self) -> QSize:
        return QSize(480, 270)

    def resizeEvent(self, event: QResizeEvent) -> None:
        size = self.size() * self.devicePixelRatioF()
        self._player.set_box((size.width(), size.height()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.outlines.pressed = self.outlines.pointer = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.outlines.pointer = event.position()
        self.setCursor(Qt.CursorShape.PointingHandCursor if self.outlines.pointed else Qt.CursorShape.CrossCursor)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.outlines.pressed is not None:
            self.outlines.pointer = event.position()
            if not self.outlines.release():
                self._player.toggle()

    def leaveEvent(self, event: QEvent) -> None:
        self.outlines.pointer = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        player, box = self._player, QRectF(self.rect())
        strip = self._thumbnails.strips.get(player.span) if player.span and not player.picture else None
        image = player.picture.image if player.picture else strip[0] if strip else None
        with QPainter(self) as painter:
            painter.fillRect(box, BACKDROP)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            if image:
                painter.drawImage(fitted(image, box), image)
                if glow := self.overlay.image():
                    painter.drawImage(fitted(image, box), glow)
                self.outlines.picture = fitted(image, box)
                self.outlines.paint(painter)
            if message := player.problem if player.span else "Select a shot to play it.":
                painter.fillRect(box, QColor(0, 0, 0, 170))
                painter.setPen(QColor("#c9ced6"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(box.adjusted(20, 0, -20, 0), flags, message)


class ScrubBar(QWidget):
    """The shot's state ribbon, with its marked ranges, the in and out points, and the playhead on it."""

    def __init__(self, searches: Searches, results: Results, bins: OpenBins, player: Player) -> None:
        super().__init__()
        self._searches, self._results, self._bins, self._player = searches, results, bins, player
        self.setAccessibleName("Position in the shot")
        self.setFixedHeight(22)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        for signal in (
            player.picture_changed,
            player.state_changed,
            results.alignments.loaded,
            searches.marks_changed,
            bins.changed,
        ):
            signal.connect(self.update)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._player.seek_share(event.position().x() / self.width())

    mouseMoveEvent = mousePressEvent

    def paintEvent(self, event: QPaintEvent) -> None:
        span, part, whole = self._player.span, self._player.part, QRectF(self.rect())
        band = whole.adjusted(0, 3, 0, -3)
        with QPainter(self) as painter:
            paint_ribbon(painter, band, self._results.alignment(span) if span and not self._player.is_clip else None)
            if not span:
                return
            if part:
                inside, shade = part_of(whole, span, part), QColor(current_theme().window)
                shade.setAlpha(170)
                painter.fillRect(QRectF(whole.topLeft(), inside.bottomLeft()), shade)
                painter.fillRect(QRectF(inside.topRight(), whole.bottomRight()), shade)
                painter.setPen(QPen(QColor(current_theme().label), 2, j=Qt.PenJoinStyle.MiterJoin))
                painter.drawRect(inside.adjusted(1, 1, -1, -1))
            paint_marked_ranges(painter, band, span, self._searches.current.marks)
            paint_binned(painter, band, span, self._bins.under(span))
            paint_playhead(painter, whole, self._player.share)
