"""The camera's own motion: pan, tilt, zoom and roll."""

import numpy as np

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.streams.flow import Movement
from shotseek.engine.streams.stream import Rate, Share, Source, Stream

with deferred_imports():
    from scipy.ndimage import uniform_filter1d

DIMENSIONS = 4
PROFILE_SIZE = 32
_HALF_A_MOVE = 0.6  # a speed
_STEADY_STEPS = 7  # what is left after averaging over this many is shake

# The speeds at which each kind of move is half way to certain.
_SLOW_PAN, _FAST_PAN, _SLOW_ZOOM, _FAST_ZOOM, _ROLL, _SHAKE = 0.4, 4.0, 0.4, 3.0, 0.8, 0.5


def compute(movement: Movement) -> np.ndarray:
    """(steps, 4): how the picture slides right and down, in pixels a step, and grows and turns, in percent."""
    shift, along_x, along_y = np.moveaxis(movement.camera, 1, 0)
    return np.column_stack([shift, (along_x[:, 0] + along_y[:, 1]) / 2, (along_x[:, 1] - along_y[:, 0]) / 2])


def profile(steps: np.ndarray) -> np.ndarray:
    """(32,), between -1 and 1: how much of a piece each kind of move takes up, and whether early or late."""
    steady = uniform_filter1d(steps, _STEADY_STEPS, axis=0, mode="nearest")
    x, y, zoom, roll = steady.T
    speed = np.hypot(x, y)
    turn = np.arctan2(y, x)[:, None] - np.arange(8) * np.pi / 4
    panning, zooming = _certainty(speed, _SLOW_PAN), _certainty(zoom, _SLOW_ZOOM)
    moves = np.column_stack(
        [
            0.8 * panning[:, None] * np.maximum(np.cos(turn), 0) ** 3,
            _certainty(speed, _FAST_PAN) / 2,
            *(zooming * (zoom * way > 0) for way in (1, -1)),
            _certainty(zoom, _FAST_ZOOM) / 2,
            *(_certainty(roll, _ROLL) * (roll * way > 0) for way in (1, -1)),
            _certainty(np.hypot(*(steps - steady).T[:2]), _SHAKE),
            (1 - panning) * (1 - zooming) / 2,
        ]
    )
    lateness = (2 * np.arange(len(steps)) + 1) / len(steps) - 1
    return np.concatenate([moves.mean(axis=0), lateness @ moves / len(steps)])


def _certainty(speed: np.ndarray, half_way: float) -> np.ndarray:
    return speed**2 / (speed**2 + half_way**2)


def as_moves(steps: np.ndarray) -> np.ndarray:
    """Which way the camera moves and whether it does, with speeds levelled off."""
    moves = steps / np.hypot(steps, np.float32(_HALF_A_MOVE))
    return np.hstack([moves, np.square(moves)])


STREAM = Stream(
    name="camera",
    version=1,
    source=Source.FLOW,
    rate=Rate.STEP,
    shape=(DIMENSIONS,),
    compute=compute,
    shares=(Share("camera", 0.05, "pans, zooms and shake"),),
    seen=as_moves,
)
