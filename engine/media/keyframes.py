"""Which pictures of a piece are kept, and how."""

import cv2
import numpy as np

from shotseek.engine.media.geometry import resized, size_of, with_area
from shotseek.engine.media.pieces import Piece, Sample

VERSION = 1
STRIP_LENGTH = 5
_PIXELS = 224 * 126
_JPEG_QUALITY = 72
_CLOSEST_STEPS = 4
_FURTHEST_STEPS = 15


def choose_keyframes(piece: Piece) -> list[Sample]:
    """Evenly spaced: enough to fill a strip, unless they would be nearly the same picture."""
    steps = len(piece.samples)
    count = max(1, min(STRIP_LENGTH, round(steps / _CLOSEST_STEPS)), steps // _FURTHEST_STEPS)
    return list(dict.fromkeys(piece.samples[int((slot + 0.5) * steps / count)] for slot in range(count)))


def thumbnail(picture: np.ndarray) -> bytes:
    small = resized(picture, with_area(size_of(picture), _PIXELS))
    options = [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    return cv2.imencode(".jpg", small, options)[1].tobytes()
