"""An actor as if a camera of its own had followed it."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from shotseek.engine.media.geometry import resized, size_of
from shotseek.engine.media.pieces import Sample
from shotseek.engine.streams.actors.change import Changes
from shotseek.engine.streams.actors.tracking import Actor
from shotseek.engine.streams.flow import flow_between
from shotseek.engine.timeline import LONG_STEP, STEPS_PER_SECOND

SIDE = 64  # pixels
_MARGIN = 1.3  # the window's side, against the actor's longer one
_LEAST_WINDOW = 40  # pixels of the detailed picture
_STILL = 0.03  # pixels of the window a step
_ONE_WAY = 0.95


@dataclass(frozen=True)
class Closeup:
    """Lengths are in pixels of the window. It has what `find_points` needs of a `Movement`."""

    changes: Changes
    actor: Actor

    @cached_property
    def steps(self) -> range:
        """Of the piece's own."""
        own = self.changes.piece.every(LONG_STEP)
        return range(own[self.actor.first], min(own[self.actor.first + len(self.actor.boxes) - 1] + own.step, own.stop))

    @cached_property
    def windows(self) -> np.ndarray:
        """(steps + 1, 3): the centre and the side, in pixels of the detailed picture."""
        boxes = self.actor.boxes * np.tile(self._size, 2)
        sides = np.maximum(_MARGIN * (boxes[:, 2:] - boxes[:, :2]).max(axis=1), _LEAST_WINDOW)
        own = np.column_stack([(boxes[:, :2] + boxes[:, 2:]) / 2, sides])
        looks = self.changes.looks[self.actor.first :][: len(own)]
        times, seconds = [start.seconds for start, _ in looks], [each.seconds for each in self._frames]
        return np.column_stack([np.interp(seconds, times, column) for column in own.T])

    @property
    def size(self) -> float:
        """The share of the picture that the window takes."""
        return float(np.minimum(self.windows[:, 2:] / self._size, 1).prod(axis=1).mean())

    @cached_property
    def grey(self) -> np.ndarray:
        """(steps, SIDE, SIDE)"""
        return np.stack([_cut_out(*each) for each in zip(self._frames[:-1], self.windows[:-1], strict=True)])

    @property
    def moves(self) -> bool:
        """What moves makes some of the window lighter and some darker. A lamp changes it all one way at a time."""
        change = np.diff(self.grey.astype(np.float32), axis=0)
        one_way = np.abs((change * np.abs(change)).sum(axis=(1, 2))).sum()
        return bool(one_way <= _ONE_WAY * (change**2).sum() and np.quantile(np.abs(self.own_flow), 0.99) > _STILL)

    @property
    def flow(self) -> np.ndarray:
        """(steps, SIDE / 2, SIDE / 2, 2), against the window."""
        return self._flows[0] + self._flows[1][:, None, None]

    @cached_property
    def own_flow(self) -> np.ndarray:
        """The same, against the background."""
        flow = self._flows[0]
        rim = np.concatenate([flow[:, [1, -2]], flow[:, :, [1, -2]].swapaxes(1, 2)], axis=1)
        return flow - np.median(rim.reshape(len(flow), -1, 2), axis=1)[:, None, None]

    @cached_property
    def _flows(self) -> tuple[np.ndarray, np.ndarray]:
        """The later picture of each pair is cut out where the background has gone. With that is the window's slip."""
        found: dict[Sample, tuple[np.ndarray, np.ndarray]] = {}
        last = np.zeros((SIDE // 2, SIDE // 2, 2), np.float32), np.zeros(2, np.float32)
        for step, (earlier, later) in enumerate(pairwise(self._frames)):
            if later is not earlier:
                window, look = self.windows[step], self.actor.first + step // LONG_STEP
                (start, end), seconds = self.changes.looks[look], later.seconds - earlier.seconds
                drift = (self.changes.shifts[look] - np.eye(3))[:2] @ np.append(window[:2] / self._size, 1) * self._size
                there = window + np.append(drift * seconds / (end.seconds - start.seconds), 0)
                slip = (there - self.windows[step + 1])[:2] * SIDE / window[2] / (STEPS_PER_SECOND * seconds)
                flow = flow_between(self.grey[step], _cut_out(later, there), seconds)
                found[earlier] = last = flow, slip.astype(np.float32)
        flows, slips = zip(*(found.get(frame, last) for frame in self._frames[:-1]), strict=True)
        return np.stack(flows), np.stack(slips)

    @cached_property
    def _frames(self) -> list[Sample]:
        return self.changes.piece.frames[self.steps.start : self.steps.stop + 1]

    @property
    def _size(self) -> np.ndarray:
        return np.array(size_of(self._frames[0].detail))


def _cut_out(frame: Sample, window: np.ndarray) -> np.ndarray:
    x, y, side = window
    fine = SIDE * math.ceil(side / SIDE / 1.5)  # sampled finely and then averaged, which takes out noise
    scale = side / fine
    to_picture = np.array([[scale, 0, x - side / 2 + scale / 2 - 0.5], [0, scale, y - side / 2 + scale / 2 - 0.5]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    cut = cv2.warpAffine(frame.detail, to_picture, (fine, fine), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return resized(cut, (SIDE, SIDE))
