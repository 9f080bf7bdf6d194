"""One line of a transcript under a result, with the words that were found in bold."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QTextCharFormat, QTextLayout

from shotseek.engine.timeline import Span
from shotseek.gui.state.reading import Reading
from shotseek.gui.widgets.theme import current_theme


def paint_said(painter: QPainter, box: QRectF, reading: Reading | None, span: Span) -> None:
    if reading is None or (best := reading.best_during(span)) is None:
        return
    hits, found = reading.hits[best], QTextCharFormat()
    found.setFontWeight(QFont.Weight.Bold)
    found.setForeground(QColor(current_theme().text))
    ranges = [QTextLayout.FormatRange() for _ in hits]
    for each, (start, end) in zip(ranges, hits, strict=True):
        each.start, each.length, each.format = start, end - start, found
    layout = QTextLayout(reading.lines[best], painter.font())
    layout.setFormats(ranges)
    layout.beginLayout()
    while True:  # as far as the first word found
        line = layout.createLine()
        line.setLineWidth(box.width())
        if not hits or line.textStart() + line.textLength() > hits[0][0]:
            break
    layout.endLayout()
    painter.save()
    painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
    painter.setPen(QColor(current_theme().quiet))
    line.draw(painter, QPointF(box.left(), box.center().y() - line.height() / 2))
    painter.restore()
