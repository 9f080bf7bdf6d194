"""Hard cuts, found as the frames go by."""

from collections import deque
from dataclasses import dataclass
from fractions import Fraction
from statistics import median

import cv2
import numpy as np

GLIMPSE_SIZE = (64, 36)
REACH_SECONDS = 2.5  # a boundary depends on no frame further from it than this, and is reported by then
USUAL_SENSITIVITY = 0.5
_REACH = 4  # frames looked at on each side
_LEAST_CHANGE = 0.22  # of the two pictures' contrast
_LEAST_CONTRAST = 12.0  # grey levels; below this, noise would pass for change
_PROMINENCE = 2.5  # times the change between the frames around
_SHORTEST_SHOT_SECONDS = Fraction(1, 4)


@dataclass(frozen=True)
class _Glimpse:
    start: int
    picture: np.ndarray
    contrast: float

    def change_from(self, other: "_Glimpse") -> float:
        difference = cv2.norm(self.picture, other.picture, cv2.NORM_L1) / self.picture.size
        return difference / (self.contrast + other.contrast + 2 * _LEAST_CONTRAST)


class CutDetector:
    """A cut is a change that is large, stands out from its neighbours, and lasts, as a flash does not."""

    def __init__(self, time_base: Fraction, sensitivity: float = USUAL_SENSITIVITY) -> None:
        self._shortest = _SHORTEST_SHOT_SECONDS / time_base
        self._window: deque[_Glimpse] = deque(maxlen=2 * _REACH)
        self._changes: deque[float] = deque(maxlen=2 * _REACH - 1)
        self._last_cut = 0

    def push(self, start: int, picture: np.ndarray) -> list[int]:
        """Take the next frame, at `GLIMPSE_SIZE`. Returns the time of a cut a few frames back, if any."""
        glimpse = _Glimpse(start, picture, float(cv2.meanStdDev(picture)[1].mean()))
        if self._window:
            self._changes.append(glimpse.change_from(self._window[-1]))
        self._window.append(glimpse)
        if len(self._window) < 2 * _REACH or not self._is_cut():
            return []
        self._last_cut = self._window[_REACH].start
        return [self._last_cut]

    def finish(self) -> list[int]:
        """The boundaries still unreported when the frames end."""
        return []

    def _is_cut(self) -> bool:
        before, after = list(self._window)[:_REACH], list(self._window)[_REACH:]
        around = list(self._changes)
        change = around.pop(_REACH - 1)
        busiest_side = max(median(around[: _REACH - 1]), median(around[_REACH - 1 :]))
        return (
            change >= max(_LEAST_CHANGE, _PROMINENCE * busiest_side)
            and after[0].start - self._last_cut >= self._shortest
            and min(late.change_from(early) for early in before for late in after) >= 0.7 * change
        )
