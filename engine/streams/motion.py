"""The paper's motion stream: mean flow in a 5×5 grid, and a histogram of its directions."""

import numpy as np

from shotseek.engine.streams.flow import Movement
from shotseek.engine.streams.grid import CELLS, cell_means
from shotseek.engine.streams.stream import Rate, Source, Stream

DIRECTIONS = 8
DIMENSIONS = 2 * CELLS + DIRECTIONS
_STILL = 0.05  # pixels a step, summed over the grid; keeps noise from filling the histogram


def compute(movement: Movement) -> np.ndarray:
    """(steps, 58)"""
    return with_histogram(np.array([cell_means(flow).ravel() for flow in movement.flow]))


def with_histogram(grid_flow: np.ndarray) -> np.ndarray:
    """Append to rows of 25 (x, y) pairs the share of their motion that goes in each direction.

    Direction 0 is rightward, and they go clockwise as seen on the screen.
    """
    x, y = grid_flow[:, 0::2], grid_flow[:, 1::2]
    speed = np.hypot(x, y)
    direction = np.rint(np.arctan2(y, x) * DIRECTIONS / (2 * np.pi)).astype(int) % DIRECTIONS
    histogram = np.stack([(speed * (direction == each)).sum(axis=1) for each in range(DIRECTIONS)], axis=1)
    return np.hstack([grid_flow, histogram / (speed.sum(axis=1, keepdims=True) + _STILL)])


def summarise(steps: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """The baselines see the mean flow, and the histogram of that mean."""
    totals = np.add.reduceat(steps[:, : 2 * CELLS], bounds[:-1], dtype=np.float64)
    return with_histogram(totals / np.diff(bounds)[:, None])


STREAM = Stream(
    name="motion",
    version=1,
    source=Source.FLOW,
    rate=Rate.STEP,
    shape=(DIMENSIONS,),
    compute=compute,
    alone=("motion", "rhythm", "shape", "direction", "order"),  # the default ranker has local motion in its place
    summarise=summarise,
)
