"""What each state looks like: the frames of the examples that it explains best."""

from collections.abc import Iterator

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from shotseek.engine.api.window.boxes import Box
from shotseek.engine.api.window.explaining import Moment
from shotseek.engine.api.window.footage import Span
from shotseek.gui.state.lanes import Lanes
from shotseek.gui.state.pictures import Thumbnails
from shotseek.gui.state.results import Results
from shotseek.gui.widgets.pictures import paint_thumbnail
from shotseek.gui.widgets.theme import current_theme, state_colour

_EXAMPLES = 3
_GAP = 4
_HEADER = 16
_TALLEST = 64


class StateGallery(QWidget):
    """A column for each state, in order of time. Clicking a frame opens that example there."""

    chosen = Signal(Moment)

    def __init__(self, lanes: Lanes, results: Results, thumbnails: Thumbnails) -> None:
        super().__init__()
        self._results, self._thumbnails = results, thumbnails
        self._lane = lanes.add()
        self.moments: list[list[Moment]] = []
        self._current: int | None = None
        self.setAccessibleName("What each state looks like")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumHeight(_HEADER + 50)
        self.setMaximumHeight(_HEADER + _EXAMPLES * (_TALLEST + _GAP))
        results.changed.connect(self._reload)
        thumbnails.stills.loaded.connect(self.update)
        results.trails.loaded.connect(self.update)

    def highlight(self, state: int | None) -> None:
        if state != self._current:
            self._current = state
            self.update()

    def _reload(self) -> None:
        if self._results.ranking and (aligner := self._results.ranking.aligner):
            self._lane.replace(lambda _: aligner.typical_moments(_EXAMPLES), self._show)
        else:
            self._lane.cancel()
            self._show([])

    def _show(self, moments: list[list[Moment]]) -> None:
        self.moments = moments
        self.update()

    def _column(self, state: int) -> QRectF:
        width = (self.width() + _GAP) / len(self.moments)
        return QRectF(state * width, 0, width - _GAP, self.height())

    def frames(self) -> Iterator[tuple[Moment, QRectF]]:
        """Each column is filled with as many of its frames as fit at a useful size."""
        for state, moments in enumerate(self.moments):
            area = self._column(state).adjusted(0, _HEADER + 2, 0, 0)
            across = max(1, min(len(moments), round(area.width() / (min(area.height(), _TALLEST) * 16 / 9))))
            width = (area.width() + 2) / across
            height = min(area.height() + 2, width * 3 / 4)
            down = max(1, int((area.height() + 2) / (width * 9 / 16)))
            height = min(height, (area.height() + 2) / min(down, -(-len(moments) // across) or 1))
            for place, moment in enumerate(moments[: across * down]):
                row, column = divmod(place, across)
                yield moment, QRectF(area.left() + column * width, area.top() + row * height, width - 2, height - 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for moment, box in self.frames():
            if box.contains(event.position()):
                self.chosen.emit(moment)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            font = painter.font()
            font.setPixelSize(_HEADER - 5)
            for state, moments in enumerate(self.moments):
                header = self._column(state)
                header.setHeight(_HEADER)
                painter.fillRect(header, state_colour(state))
                font.setBold(state == self._current)
                painter.setFont(font)
                painter.setPen(QColor(0, 0, 0, 210))
                name = f"State {state + 1}" if moments else f"{state + 1}: unused"
                painter.drawText(header, Qt.AlignmentFlag.AlignCenter, name)
                if state == self._current:
                    painter.setPen(QPen(QColor(current_theme().text), 2, j=Qt.PenJoinStyle.MiterJoin))
                    painter.drawRect(header.adjusted(1, 1, -1, -1))
            for moment, box in self.frames():
                instant = Span(moment.example.video_id, moment.time, moment.time + 1)
                paint_thumbnail(painter, box, self._thumbnails.stills.get(instant), self._actor_in(moment))

    def _actor_in(self, moment: Moment) -> Box | None:
        if not self._results.ranking or not (trail := self._results.trail(moment.example.unboxed)):
            return None
        return trail.at(self._results.ranking.catalogue.videos[moment.example.video_id].track.seconds(moment.time))
