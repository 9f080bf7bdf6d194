"""The rows of the timeline that show the footage and the search. Any other row is one more `Row`."""

from math import ceil, floor, log2

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from shotseek.engine.api.window.boxes import STEP_SECONDS
from shotseek.engine.api.window.footage import Catalogue, Span
from shotseek.engine.api.wording import clock
from shotseek.gui.panes.timeline.scale import Scale
from shotseek.gui.state.loader import Loader
from shotseek.gui.state.pictures import Tile
from shotseek.gui.state.timeline.intervals import Intervals
from shotseek.gui.widgets.pictures import paint_thumbnail
from shotseek.gui.widgets.theme import current_theme, mark_colour

_FEWEST_PIXELS = 5  # for each thing in sight, if they are to be drawn one by one
_MATCH_NAMES = {None: "A match", True: "Marked as wanted", False: "Marked as not wanted"}
_RULER_SECONDS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600, 86400)
_RULER_PIXELS = 84  # at least, between two times


class Row:
    name = ""
    height = 18
    heads = False  # whether it only names the rows below it

    def paint_name(self, painter: QPainter, box: QRectF) -> None:
        paint_text(painter, box.adjusted(8, 0, -4, 0), self.name, QColor(current_theme().quiet))

    def paint(self, painter: QPainter, box: QRectF, scale: Scale) -> None:
        """It must cost no more than what is in sight."""

    def tip(self, scale: Scale, tick: float) -> str:
        return ""


class Ruler(Row):
    height = 20

    def paint(self, painter: QPainter, box: QRectF, scale: Scale) -> None:
        track, theme = scale.video.track, current_theme()
        second = float(1 / track.time_base)
        step = next((s for s in _RULER_SECONDS if s * second / scale.per_pixel >= _RULER_PIXELS), _RULER_SECONDS[-1])
        frames_apart = scale.frame_length / scale.per_pixel >= _FEWEST_PIXELS
        minor = scale.frame_length if frames_apart else step * second / (4 if step in (2, 120, 7200) else 5)
        painter.setPen(QColor(theme.line))
        for number in range(floor(scale.first / minor), ceil(scale.last / minor) + 1):
            painter.drawLine(QLineF(x := scale.x(number * minor), box.bottom() - 5, x, box.bottom()))
        painter.setPen(QColor(theme.quiet))
        for number in range(floor(scale.first / (step * second)), ceil(scale.last / (step * second))):
            painter.drawLine(QLineF(x := scale.x(number * step * second), box.top() + 5, x, box.bottom()))
            text = clock(number * step)
            painter.drawText(QPointF(x + 4, box.bottom() - 6), text if step < 1 else text.removesuffix(".0"))


class Keyframes(Row):
    """With a line at each cut."""

    name = "Keyframes"
    height = 40

    def __init__(self, pictures: Loader[Tile, QImage]) -> None:
        self._pictures = pictures
        self._cuts = Intervals([], [])
        self._last_drawn: dict[Span, QImage] = {}  # they stand in while a zoom's own pictures load

    def show_cuts(self, catalogue: Catalogue, video_id: int) -> None:
        rows = catalogue.rows_of(video_id)
        cuts = catalogue.shots["start"][rows.start + 1 : rows.stop]
        self._cuts = Intervals(cuts, cuts + 1)

    def paint(self, painter: QPainter, box: QRectF, scale: Scale) -> None:
        track, drawn = scale.video.track, {}
        tile = box.height() * min(max(track.width / track.height, 1), 2) * scale.per_pixel
        grain = 2 ** max(0, floor(log2(tile / 2)))  # so that a little zooming asks for the same pictures
        for number in range(floor(scale.first / tile), ceil(scale.last / tile)):
            start = int(min((number + 0.5) * tile, track.duration - 1) // grain * grain)
            span = Span(scale.video.id, start, min(start + grain, track.duration))
            if image := self._pictures.get(Tile(span, exact=not scale.is_whole)):
                drawn[span] = image
            else:
                image = self._stand_in(span, tile, drawn)
            left, right = scale.x(number * tile), scale.x((number + 1) * tile)
            paint_thumbnail(painter, QRectF(left, box.top() + 1, right - left - 1, box.height() - 2), image)
        self._last_drawn = drawn
        self._paint_cuts(painter, box, scale)

    def _stand_in(self, span: Span, tile: float, drawn: dict[Span, QImage]) -> QImage | None:
        near = [each for each in self._last_drawn if each.video_id == span.video_id]
        nearest = min(near, key=lambda each: abs(each.start - span.start), default=None)
        if nearest is None or abs(nearest.start - span.start) > 2 * max(tile, nearest.end - nearest.start):
            return None
        return drawn.setdefault(nearest, self._last_drawn[nearest])

    def _paint_cuts(self, painter: QPainter, box: QRectF, scale: Scale) -> None:
        places, colour = self._cuts.between(scale.first, scale.last), QColor(current_theme().label)
        if are_crowded(places, scale):
            paint_density(painter, box.adjusted(0, 0, 0, 5 - box.height()), scale, self._cuts, colour)
            return
        painter.setBrush(colour)
        for place in places:
            x, top = scale.x(self._cuts.starts[place]), box.top()
            for pen in (QPen(QColor(current_theme().base), 4, c=Qt.PenCapStyle.FlatCap), QPen(colour, 1.5)):
                painter.setPen(pen)
                painter.drawLine(QLineF(x, top, x, box.bottom()))
            painter.drawPolygon(QPolygonF([QPointF(x - 3, top), QPointF(x + 3, top), QPointF(x, top + 4)]))

    def tip(self, scale: Scale, tick: float) -> str:
        place = self._cuts.nearest(tick, 4 * scale.per_pixel)
        return "" if place is None else f"A cut at {exact_clock(scale.video.track.seconds(self._cuts.starts[place]))}"


class Waveform(Row):
    """The loudest sample under each column of pixels, on a scale that shows quiet sounds too."""

    name = "Sound"
    height = 24

    def __init__(self, peaks: np.ndarray) -> None:
        self._peaks = peaks

    def paint(self, painter: QPainter, box: QRectF, scale: Scale) -> None:
        steps = (np.asarray(scale.pixel_edges) * float(scale.video.track.time_base) / STEP_SECONDS).astype(int)
        steps = steps.clip(0, len(self._peaks) - 1)
        peaks = np.maximum.reduceat(self._peaks[: steps[-1] + 1], steps[:-1])
        colour, rows = QColor(current_theme().quiet), int(box.height()) - 2
        pixels = np.full((rows, scale.width, 4), (colour.red(), colour.green(), colour.blue(), 0), np.uint8)
        pixels[..., 3] = 220 * (np.abs(np.arange(rows) - (rows - 1) / 2)[:, None] <= 0.5 + np.sqrt(peaks) * rows / 2)
        image = QImage(pixels.data, scale.width, rows, QImage.Format.Format_RGBA8888)
        painter.drawImage(QRectF(scale.left, box.top() + 1, scale.width, rows), image)


class MatchesRow(Row):
    """The search's matches, and its marks with their signs."""

    name = "Matches"

    def __init__(self, matches: np.ndarray, marks: dict[Span, bool]) -> None:
        matches = matches[np.argsort(matches["start"])]
        self.times: dict[bool | None, Intervals] = {None: Intervals(matches["start"], matches["end"])}
        for wanted in (True, False):
            self.times[wanted] = Intervals.of(sorted(span for span, mark in marks.items() if mark is wanted))

    def paint(self, painter: QPainter, box: QRectF, scale: Scale) -> None:
        band = box.adjusted(0, 3, 0, -3)
        for mark, times in self.times.items():
            colour = QColor(current_theme().accent) if mark is None else mark_colour(mark)
            if are_crowded(places := times.between(scale.first, scale.last), scale):
                paint_density(painter, band, scale, times, colour)
                continue
            for place in places:
                painter.fillRect(bar := bar_of(band, scale, times.starts[place], times.ends[place]), colour)
                if mark is not None and bar.width() > 8:
                    painter.setPen(QColor("white"))
                    painter.drawText(bar.intersected(box), Qt.AlignmentFlag.AlignCenter, "+" if mark else "−")

    def tip(self, scale: Scale, tick: float) -> str:
        for mark, times in reversed(self.times.items()):
            if (place := times.nearest(tick, 2 * scale.per_pixel)) is not None:
                return f"{_MATCH_NAMES[mark]}\n{time_text(scale, times.starts[place], times.ends[place])}"
        return ""


def are_crowded(places: range, scale: Scale) -> bool:
    return len(places) * _FEWEST_PIXELS > scale.width


def bar_of(band: QRectF, scale: Scale, start: float, end: float) -> QRectF:
    """On whole pixels, never too thin to see, and apart from any that it touches."""
    left, right = round(scale.x(start)), round(scale.x(end))
    return QRectF(left, band.top(), max(2, right - left - 1), band.height())


def paint_density(painter: QPainter, band: QRectF, scale: Scale, times: Intervals, colour: QColor) -> None:
    """Each column of pixels is as strong as its time is covered, and shows even if that is little."""
    shares = times.shares(scale.pixel_edges)
    pixels = np.full((scale.width, 4), (colour.red(), colour.green(), colour.blue(), 0), np.uint8)
    pixels[:, 3] = np.where(shares > 0, 100 + 155 * np.minimum(shares, 1), 0)
    image = QImage(pixels.data, scale.width, 1, QImage.Format.Format_RGBA8888)
    painter.drawImage(QRectF(scale.left, band.top(), scale.width, band.height()), image)


def paint_text(painter: QPainter, box: QRectF, text: str, colour: QColor) -> None:
    painter.setPen(colour)
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(box.width()))
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)


def exact_clock(seconds: float) -> str:
    """To the millisecond, which tells frames apart."""
    whole, thousandths = divmod(round(seconds * 1000), 1000)
    return f"{clock(whole).removesuffix('.0')}.{thousandths:03}"


def time_text(scale: Scale, start: float, end: float) -> str:
    first, last = (scale.video.track.seconds(round(tick)) for tick in (start, end))
    return f"{exact_clock(first)} – {exact_clock(last)}  ({last - first:,.2f} s)"
