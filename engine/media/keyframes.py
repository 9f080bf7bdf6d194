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
_DESCRIBED_STEPS = 25


def choose_keyframes(piece: Piece) -> list[Sample]:
    """Evenly spaced: enough to fill a strip, unless they would be nearly the same picture."""
    steps = len(piece.samples)
    count = max(1, min(STRIP_LENGTH, round(steps / _CLOSEST_STEPS)), steps // _FURTHEST_STEPS)
    return list(dict.fromkeys(piece.samples[int((slot + 0.5) * steps / count)] for slot in range(count)))


def choose_described(piece: Piece, keyframes: list[Sample]) -> list[Sample]:
    """Those of a piece's keyframes that get block features, which take more room than the picture does."""
    count = min(len(keyframes), max(1, round(len(piece.samples) / _DESCRIBED_STEPS)))
    return [keyframes[int((slot + 0.5) * len(keyframes) / count)] for slot in range(count)]


def thumbnail(picture: np.ndarray) -> bytes:
    small = resized(picture, with_area(size_of(picture), _PIXELS))
    options = [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    return cv2.imencode(".jpg", small, options)[1].tobytes()
