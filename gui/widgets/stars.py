"""A rating, as a row of stars."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from shotseek.gui.widgets.theme import current_theme

_POINTS = [
    QPointF(math.sin(step * math.pi / 5), 0.08 - math.cos(step * math.pi / 5)) * (0.2 if step % 2 else 0.46)
    for step in range(10)
]


def paint_stars(painter: QPainter, box: QRectF, lit: int, count: int) -> None:
    """Drawn, since not every font has them."""
    size, theme = box.width() / count, current_theme()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    for star in range(count):
        middle = QPointF(box.left() + (star + 0.5) * size, box.center().y())
        painter.setBrush(QColor(theme.label if star < lit else theme.line))
        painter.drawPolygon([middle + point * size for point in _POINTS])
    painter.restore()


class Stars(QWidget):
    """A click on the last lit one takes the rating away."""

    chosen = Signal(int)

    def __init__(self, count: int, tip: str) -> None:
        super().__init__()
        self._count, self.lit = count, 0
        self.setAccessibleName("Rating")
        self.setToolTip(tip)
        self.setFixedSize(count * self.fontMetrics().height(), self.fontMetrics().height() + 6)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_rating(self, lit: int) -> None:
        self.lit = lit
        self.setAccessibleDescription(f"{lit} of {self._count}")
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        star = 1 + int(event.position().x() * self._count / self.width())
        self.chosen.emit(0 if star == self.lit else star)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_stars(painter, QRectF(self.rect()), self.lit, self._count)
