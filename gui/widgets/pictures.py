"""Fitting pictures into boxes."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

BACKDROP = QColor("#0b0c0e")
FOUND = QColor("#3fe0ff")
# Pictures from 4:3 to 2:1 fill a 16:9 box. No usual shape is near a limit, or one strip's cells would differ.
_NARROWEST, _WIDEST = 0.73, 1.18


def fitted(image: QImage, box: QRectF, mode: Qt.AspectRatioMode = Qt.AspectRatioMode.KeepAspectRatio) -> QRectF:
    target = QRectF(box.topLeft(), QSizeF(image.size()).scaled(box.size(), mode))
    target.moveCenter(box.center())
    return target


def placed(part: Sequence[float], picture: QRectF) -> QRectF:
    """From its left, top, right and bottom, as shares of a picture."""
    left, top, right, bottom = part
    x, y, width, height = picture.x(), picture.y(), picture.width(), picture.height()
    return QRectF(x + left * width, y + top * height, (right - left) * width, (bottom - top) * height)


def outline(
    painter: QPainter, box: QRectF, colour: QColor, width: float = 2, style: Qt.PenStyle = Qt.PenStyle.SolidLine
) -> None:
    """On a dark edge, to show on any picture."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in QPen(QColor(0, 0, 0, 130), width + 2), QPen(colour, width, style):
        pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
        painter.setPen(pen)
        painter.drawRect(box)


def paint_thumbnail(painter: QPainter, box: QRectF, image: QImage | None, part: Sequence[float] | None = None) -> None:
    """`part` is outlined, and any cropping spares it."""
    if image is None or image.isNull() or box.isEmpty():
        painter.fillRect(box, QColor(128, 128, 128, 40))
        return
    mismatch = image.width() / image.height() * box.height() / box.width()
    crop = _NARROWEST < mismatch < _WIDEST
    mode = Qt.AspectRatioMode.KeepAspectRatioByExpanding if crop else Qt.AspectRatioMode.KeepAspectRatio
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
    painter.fillRect(box, BACKDROP)
    picture = fitted(image, box, mode)
    if part and crop:
        shift, spare = box.center() - placed(part, picture).center(), box.topLeft() - picture.topLeft()
        picture.translate(min(max(shift.x(), -spare.x()), spare.x()), min(max(shift.y(), -spare.y()), spare.y()))
    painter.drawImage(picture, image)
    if part:
        outline(painter, placed(part, picture).adjusted(-2, -2, 2, 2), FOUND, 1.5)
    painter.restore()
