"""What moves in a piece. Several streams need it, so it is measured once."""

import threading
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from shotseek.engine.media.geometry import resized, size_of, with_area
from shotseek.engine.media.pieces import Piece, Sample
from shotseek.engine.timeline import STEPS_PER_SECOND

_PIXELS = 160 * 120
_FIT_ROUNDS = 4
_FIT_POINTS = (slice(None), slice(2, None, 4), slice(2, None, 4))


_ESTIMATORS = threading.local()


def flow_between(earlier: np.ndarray, later: np.ndarray, seconds: float) -> np.ndarray:
    """At half their size. It is divided by the true time between them, so the frame rate does not matter."""
    if getattr(_ESTIMATORS, "shape", None) != earlier.shape:  # one adapts its scales to a picture, and keeps them
        _ESTIMATORS.shape, _ESTIMATORS.own = earlier.shape, cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
        _ESTIMATORS.own.setFinestScale(1)
    flow = resized(_ESTIMATORS.own.calc(earlier, later, None), (earlier.shape[1] // 2, earlier.shape[0] // 2))
    flow /= seconds * STEPS_PER_SECOND
    return flow


@dataclass(frozen=True)
class Movement:
    """Lengths are in pixels of a picture of about 160×120, in the displayed shape."""

    piece: Piece

    @cached_property
    def _greys(self) -> dict[Sample, np.ndarray]:
        piece = self.piece
        size = with_area(size_of(piece.samples[0].picture), _PIXELS, least=32, multiple=4)
        samples = dict.fromkeys(piece.frames)
        return {sample: resized(cv2.cvtColor(sample.picture, cv2.COLOR_BGR2GRAY), size) for sample in samples}

    @property
    def grey(self) -> np.ndarray:
        """(steps, height, width)"""
        return np.stack([self._greys[sample] for sample in self.piece.samples])

    @cached_property
    def flow(self) -> np.ndarray:
        """(steps, height / 2, width / 2, 2): x and y, in pixels a step.

        The last frame of a shot has no successor, and repeats the flow before it.
        """
        width, height = size_of(self._greys[self.piece.samples[0]])
        flows = {}
        flow = np.zeros((height // 2, width // 2, 2), np.float32)
        for earlier, later in pairwise(self._greys):
            flows[earlier] = flow = flow_between(
                self._greys[earlier], self._greys[later], later.seconds - earlier.seconds
            )
        return np.stack([flows.get(sample, flow) for sample in self.piece.samples])

    @cached_property
    def camera(self) -> np.ndarray:
        """(steps, 3, 2): the affine flow that most of the picture follows, as coefficients of 1, x and y.

        It starts from the median flow, and is refitted with less and less weight on what disagrees.
        """
        flow = self.flow[_FIT_POINTS].reshape(len(self.flow), -1, 2)
        basis = self._basis[_FIT_POINTS[1:]].reshape(-1, 3)
        model = np.zeros((len(flow), 3, 2), np.float32)
        model[:, 0] = np.median(flow, axis=1)
        for _ in range(_FIT_ROUNDS):
            errors = np.square(flow - basis @ model).sum(axis=-1)
            weights = 1 / np.square(1 + errors / (2 * np.median(errors, axis=1, keepdims=True) + 1e-3))
            weighted = basis.T * weights[:, None]
            model = np.linalg.solve(weighted @ basis + 1e-6 * np.eye(3, dtype=np.float32), weighted @ flow)
        return model

    @cached_property
    def own_flow(self) -> np.ndarray:
        """`flow` less the camera's."""
        return self.flow - (self._basis.reshape(-1, 3) @ self.camera).reshape(self.flow.shape)

    @cached_property
    def _basis(self) -> np.ndarray:
        """1, x and y at each point of the flow, from the picture's centre, in hundreds of pixels."""
        y, x = np.indices(self.flow.shape[1:3], np.float32)
        return np.stack([np.ones_like(x), (x - x.mean()) / 50, (y - y.mean()) / 50], axis=-1)
