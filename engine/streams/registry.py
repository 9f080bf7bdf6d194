"""The table of streams."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shotseek.engine.streams import camera, colour, motion
from shotseek.engine.streams.flow import Movement


@dataclass(frozen=True)
class Stream:
    """Values stored for every step of a video, and how a range of them is shown to a ranker.

    version: raise it whenever `compute` changes what it gives.
    observed_steps: from positions in ranges and those ranges' lengths, the stored step seen at each.
    summarise: from ranges' steps laid end to end and their bounds, one vector a range.
    """

    version: int
    dimensions: int
    compute: Callable[[Movement], np.ndarray]
    observed_steps: Callable[[np.ndarray, np.ndarray], np.ndarray]
    summarise: Callable[[np.ndarray, np.ndarray], np.ndarray]


def every_step(position: np.ndarray, length: np.ndarray) -> np.ndarray:
    return position


STREAMS = {
    "motion": Stream(1, motion.DIMENSIONS, motion.compute, every_step, motion.summarise),
    "colour": Stream(1, colour.DIMENSIONS, colour.compute, colour.observed_steps, colour.summarise),
    "camera": Stream(1, camera.DIMENSIONS, camera.compute, every_step, camera.summarise),
}
