"""Which pictures of a piece are kept, and how."""

from __future__ import annotations

import numpy as np

from shotseek.engine.deferring import deferred_imports

with deferred_imports():
    import cv2

    from shotseek.engine.media import boundaries
    from shotseek.engine.media.boundary_evidence import Glimpse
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
    places = (int((slot + 0.5) * len(keyframes) / count) for slot in range(count))
    return list(dict.fromkeys(_nearest_with_content(keyframes, place) for place in places))


def _nearest_with_content(keyframes: list[Sample], place: int) -> Sample:
    """A shot that fades out may be blank from its middle on. One that is blank throughout keeps its own."""
    nearest = (keyframes[each] for each in sorted(range(len(keyframes)), key=lambda each: abs(each - place)))
    return next((sample for sample in nearest if not _is_blank(sample)), keyframes[place])


def _is_blank(sample: Sample) -> bool:
    return Glimpse(sample.time, sample.seconds, resized(sample.picture, boundaries.GLIMPSE_SIZE), None).blank


def thumbnail(picture: np.ndarray) -> bytes:
    small = resized(picture, with_area(size_of(picture), _PIXELS))
    options = [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    return cv2.imencode(".jpg", small, options)[1].tobytes()
