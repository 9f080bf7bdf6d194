"""What is drawn along a shot's time axis: the ribbon of its states, its marked ranges, and the playhead."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from shotseek.engine.api import Alignment
from shotseek.engine.api.window.explaining import runs
from shotseek.engine.api.window.footage import Span
from shotseek.gui.widgets.theme import current_theme, mark_colour, state_colour

_NUMBERED_WIDTH = 14


def paint_ribbon(painter: QPainter, box: QRectF, alignment: Alignment | None) -> None:
    """Runs that are wide enough carry their state's number, so that colour is not the only cue."""
    painter.fillRect(box, QColor(128, 128, 128, 50))
    if alignment is None:
        return
    painter.save()
    font = painter.font()
    font.setPixelSize(max(8, int(box.height()) - 3))
    font.setBold(True)
    painter.setFont(font)
    painter.setPen(QColor(0, 0, 0, 190))
    edges = alignment.edges - alignment.edges[0]
    x = box.left() + edges * (box.width() / edges[-1])
    stride = 1 + len(alignment.states) // max(1, int(box.width()))  # a long take has more steps than pixels
    for state, first, end in runs(alignment.states[::stride]):
        left, right = x[first * stride], x[min(end * stride, len(x) - 1)]
        run = QRectF(left, box.top(), right - left, box.height())
        painter.fillRect(run, state_colour(state))
        if run.width() >= _NUMBERED_WIDTH:
            painter.drawText(run, Qt.AlignmentFlag.AlignCenter, str(state + 1))
    painter.restore()


def paint_playhead(painter: QPainter, box: QRectF, share: float) -> None:
    """White on a dark edge, to show on any picture."""
    x = box.left() + 1 + share * (box.width() - 2)
    for colour, width in ((QColor(0, 0, 0, 170), 4), (QColor("white"), 2)):
        painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.FlatCap))
        painter.drawLine(QLineF(x, box.top(), x, box.bottom()))


def part_of(box: QRectF, whole: Span, part: Span) -> QRectF:
    """Where part of a span lies, in a box that stands for all of it. It is never too thin to see."""
    left, right = (
        box.left() + box.width() * (time - whole.start) / (whole.end - whole.start) for time in (part.start, part.end)
    )
    return QRectF(left, box.top(), max(3, right - left), box.height()).intersected(box)


def paint_marked_ranges(painter: QPainter, box: QRectF, span: Span, marks: Mapping[Span, bool]) -> None:
    """A bar along the bottom for each mark on another range that overlaps this one."""
    bars = box.adjusted(0, box.height() - 5, 0, 0)
    for other, mark in marks.items():
        overlaps = other.video_id == span.video_id and other.start < span.end and span.start < other.end
        if overlaps and other.unboxed != span:
            painter.fillRect(part_of(bars, span, other).adjusted(-1, -1, 1, 0), QColor(0, 0, 0, 170))
            painter.fillRect(part_of(bars, span, other), mark_colour(mark))


def paint_binned(painter: QPainter, box: QRectF, span: Span, clips: Iterable[Span]) -> None:
    """A bar along the top for each part of it that is in the bin."""
    for clip in clips:
        bar = part_of(QRectF(box.left(), box.top(), box.width(), 4), span, clip)
        painter.fillRect(bar.adjusted(0, 0, 0, 1), QColor(0, 0, 0, 170))
        painter.fillRect(bar, QColor(current_theme().label))
