"""Fitting pictures into boxes."""

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

BACKDROP = QColor("#0b0c0e")
_MOST_CROPPED = 1.36  # a 4:3 picture fills a 16:9 box; a portrait one is shown whole


def fitted(image: QImage, box: QRectF, mode: Qt.AspectRatioMode = Qt.AspectRatioMode.KeepAspectRatio) -> QRectF:
    target = QRectF(box.topLeft(), QSizeF(image.size()).scaled(box.size(), mode))
    target.moveCenter(box.center())
    return target


def paint_thumbnail(painter: QPainter, box: QRectF, image: QImage | None) -> None:
    if image is None or image.isNull() or box.isEmpty():
        painter.fillRect(box, QColor(128, 128, 128, 40))
        return
    mismatch = image.width() / image.height() * box.height() / box.width()
    crop = 1 / _MOST_CROPPED < mismatch < _MOST_CROPPED
    mode = Qt.AspectRatioMode.KeepAspectRatioByExpanding if crop else Qt.AspectRatioMode.KeepAspectRatio
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
    painter.fillRect(box, BACKDROP)
    painter.drawImage(fitted(image, box, mode), image)
    painter.restore()
