"""Dense optical flow for each step of a piece."""

from itertools import pairwise

import cv2
import numpy as np

from shotseek.engine.media.geometry import resized, size_of, with_area
from shotseek.engine.media.pieces import Piece
from shotseek.engine.timeline import STEPS_PER_SECOND

_PIXELS = 160 * 120


def dense_flow(piece: Piece) -> np.ndarray:
    """(steps, height, width, 2): x and y, in pixels a step, on a picture of about 160×120.

    Flow is divided by the true time between its two frames, so the frame rate does not matter.
    The last frame of a shot has no successor, and repeats the flow before it.
    """
    size = with_area(size_of(piece.samples[0].picture), _PIXELS, least=32)
    samples = dict.fromkeys([*piece.samples, piece.following or piece.samples[-1]])
    grey = {sample: resized(cv2.cvtColor(sample.picture, cv2.COLOR_BGR2GRAY), size) for sample in samples}
    estimator = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    estimator.setFinestScale(1)
    flows = {}
    flow = np.zeros((size[1], size[0], 2), np.float32)
    for earlier, later in pairwise(samples):
        flow = estimator.calc(grey[earlier], grey[later], None)  # type: ignore[call-overload]
        flow /= (later.seconds - earlier.seconds) * STEPS_PER_SECOND
        flows[earlier] = flow
    return np.stack([flows.get(sample, flow) for sample in piece.samples])
