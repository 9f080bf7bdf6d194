"""One line of a transcript under a result, with the words that were found in bold."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QTextCharFormat, QTextLayout

from shotseek.engine.api.window.footage import Span
from shotseek.gui.state.transcripts import TranscriptLines
from shotseek.gui.widgets.theme import current_theme


def paint_said(painter: QPainter, box: QRectF, transcript: TranscriptLines | None, span: Span) -> None:
    if transcript is None or (best := transcript.best_during(span)) is None:
        return
    found, bold = transcript.found[best], QTextCharFormat()
    bold.setFontWeight(QFont.Weight.Bold)
    bold.setForeground(QColor(current_theme().text))
    ranges = [QTextLayout.FormatRange() for _ in found]
    for each, (start, end) in zip(ranges, found, strict=True):
        each.start, each.length, each.format = start, end - start, bold
    layout = QTextLayout(transcript.lines[best], painter.font())
    layout.setFormats(ranges)
    layout.beginLayout()
    while True:  # as far as the first word found
        line = layout.createLine()
        line.setLineWidth(box.width())
        if not found or line.textStart() + line.textLength() > found[0][0]:
            break
    layout.endLayout()
    painter.save()
    painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
    painter.setPen(QColor(current_theme().quiet))
    line.draw(painter, QPointF(box.left(), box.center().y() - line.height() / 2))
    painter.restore()
