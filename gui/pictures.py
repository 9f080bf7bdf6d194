"""Pictures for the window. The functions that read them run in the background."""

import cv2
import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from shotseek.engine.errors import UnreadableVideoError
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.media.geometry import Size, inside
from shotseek.engine.media.keyframes import STRIP_LENGTH
from shotseek.engine.media.reader import VideoReader
from shotseek.engine.timeline import Span

BACKDROP = QColor("#0b0c0e")
_MOST_CROPPED = 1.36  # a 4:3 picture fills a 16:9 box; a portrait one is shown whole
_STILL_BOX = (320, 240)


def to_image(picture: np.ndarray) -> QImage:
    """From BGR, to the format that Qt paints fastest."""
    pixels = cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32).copy()


def read_strip(library: StoredLibrary, span: Span) -> list[QImage]:
    return [QImage.fromData(keyframe.jpeg) for keyframe in library.keyframes(span, STRIP_LENGTH)]


def read_still(library: StoredLibrary, moment: Span, box: Size = _STILL_BOX) -> QImage:
    """The frame at the start of a span, or the nearest keyframe if the video is out of reach."""
    video = library.catalogue().videos[moment.video_id]
    try:
        with VideoReader(video.path) as reader:
            for frame in reader.frames(moment.start):
                return to_image(reader.picture(frame, inside((video.track.width, video.track.height), box)))
    except UnreadableVideoError:
        pass
    return next(iter(read_strip(library, moment)), QImage())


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
