"""Where a piece's pictures change, once the camera's motion, flicker and noise are allowed for."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from shotseek.engine.media.geometry import resized, size_of
from shotseek.engine.media.pieces import Piece, Sample
from shotseek.engine.timeline import LONG_STEP

_MOST_PIXELS = 640 * 400
_CELL = 4  # pixels
_LEAST_CHANGE, _NOISES = 3.0, 4.5  # in grey levels, and in the noise's mean size
_SLACK, _SLACK_A_PIXEL, _MOST_SLACK = 0.15, 0.05, 1.0  # pixels by which a still edge may seem to move
_POINTS = 80
_BLACK, _WIDEST_BAR = 20, 0.36  # a grey level, and a share of the picture
_STILL = 0.3  # pixels
_SPREAD = 0.12  # of the picture, that points must span to be the background and not one thing in it
_SQUARE = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Changes:
    """A look is a long step. Places are shares of the picture's width and height."""

    piece: Piece

    @cached_property
    def looks(self) -> list[tuple[Sample, Sample]]:
        """The frames at the start and the end of each."""
        frames, steps = self.piece.frames, self.piece.every(LONG_STEP)
        return [(frames[step], frames[min(step + steps.step, len(frames) - 1)]) for step in steps]

    @cached_property
    def shifts(self) -> np.ndarray:
        """(looks, 3, 3): from where the background is at the start of each, to where it is at the end."""
        return np.array([shift for shift, _ in self._found])

    @property
    def maps(self) -> np.ndarray:
        """(looks, rows, columns): the share of each cell that has changed, as the look starts."""
        return np.array([cells for _, cells in self._found])

    @cached_property
    def _found(self) -> list[tuple[np.ndarray, np.ndarray]]:
        found, later, after = [], None, np.empty(0)
        for start, end in self.looks:
            before = after if start is later else _small(start.detail)
            later, after = end, before if end is start else _small(end.detail)
            shift = np.eye(3) if end is start else _background_shift(before, after)
            scale = np.diag([*size_of(before), 1.0])
            found.append((np.linalg.solve(scale, shift @ scale), _changed(before, after, shift)))
        return found


def _small(detail: np.ndarray) -> np.ndarray:
    factor = math.ceil(math.sqrt(detail.size / _MOST_PIXELS))
    width, height = (max(side // factor, 2 * _CELL) for side in size_of(detail))
    return cv2.GaussianBlur(resized(detail, (width, height)), (3, 3), 0)


def _background_shift(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """(3, 3), in pixels. Where nothing but the actors has any texture, the camera is taken to be still."""
    coarse = resized(before, (before.shape[1] // 4, before.shape[0] // 4))
    corners = cv2.goodFeaturesToTrack(coarse, _POINTS, 0.0003, math.sqrt(coarse.size / _POINTS) / 1.6)
    if corners is None or len(corners) < 8:
        return np.eye(3)
    starts = 4 * corners + np.float32(1.5)
    level = cv2.convertScaleAbs(after, alpha=(cv2.mean(before)[0] + 1) / (cv2.mean(after)[0] + 1))
    ends, followed, _ = cv2.calcOpticalFlowPyrLK(before, level, starts, starts.copy(), winSize=(16, 16), maxLevel=3)
    starts, ends = starts[followed == 1], ends[followed == 1]
    if len(starts) < 8:
        return np.eye(3)
    shift, agree = cv2.estimateAffine2D(starts, ends, method=cv2.LMEDS, maxIters=100)
    if shift is None or not 0.5 < np.linalg.det(shift[:, :2]) < 2:
        return np.eye(3)
    # A large, busy actor may have most of the points, but those that keep still are all around it.
    still = starts[(np.abs(ends - starts).max(axis=1) < _STILL) & (agree[:, 0] == 0)]
    least = max(_SPREAD * before.size, _area(still) if len(still) > len(starts) / 6 else 0)
    return np.vstack([shift, [0, 0, 1]]) if _area(starts[agree[:, 0] == 1]) > least else np.eye(3)


def _area(points: np.ndarray) -> float:
    return cv2.contourArea(cv2.convexHull(points)) if len(points) > 2 else 0


def _bar(lit: np.ndarray) -> int:
    """The width of the black bars at both ends of some rows or columns, with their blurred edge."""
    width = int(min(lit.argmax(), lit[::-1].argmax()))
    return width + _CELL if 0 < width < _WIDEST_BAR * len(lit) else 0


def _changed(before: np.ndarray, after: np.ndarray, shift: np.ndarray) -> np.ndarray:
    (width, height), few = size_of(before), (slice(2, None, 5), slice(2, None, 5))
    corners = np.array([[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]])
    moved = np.abs(shift @ corners - corners).max()
    unmoved = cv2.absdiff(before, after)  # bars, captions and logos do not go with the camera
    if moved > _SLACK / 2:  # what has left the picture keeps its old value
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        after = cv2.warpAffine(after, shift[:2], (width, height), before.copy(), flags, cv2.BORDER_TRANSPARENT)
    old, new = before[few].astype(np.float32), after[few].astype(np.float32)
    gain = float(np.median((old + 8) / (new + 8)))
    difference = cv2.absdiff(before, cv2.addWeighted(after, gain, after, 0, 8 * gain - 8))
    lit = old > _BLACK  # bars and crushed blacks have no noise
    noise = np.minimum(seen := difference[few][lit], np.quantile(seen, 0.8) + 1).mean() if lit.any() else 0
    slack = min(_SLACK + _SLACK_A_PIXEL * moved, _MOST_SLACK)
    edges = cv2.morphologyEx(before, cv2.MORPH_GRADIENT, _SQUARE)
    allowed = cv2.convertScaleAbs(edges, alpha=slack / 2, beta=_LEAST_CHANGE + _NOISES * float(noise))
    allowed = cv2.addWeighted(allowed, 1, before, abs(gain - 1) / 2, 0)  # exposure is not quite a gain
    changed = cv2.compare(np.minimum(difference, unmoved), allowed, cv2.CMP_GT)
    rim = math.ceil(1.5 * moved) + 2  # where the background comes and goes
    down, across = (_bar(before.max(axis=axis) > _BLACK) + rim for axis in (1, 0))
    changed[:down] = changed[-down:] = changed[:, :across] = changed[:, -across:] = 0
    columns, rows = width // _CELL, height // _CELL
    return resized(changed[: rows * _CELL, : columns * _CELL], (columns, rows)) / np.float32(255)
