"""Where in the frame the edges are, and how they lie. It tells apart things that are done while keeping still."""

import math

import numpy as np

from shotseek.engine.streams.flow import Movement
from shotseek.engine.streams.regions import by_region_and_direction, levelled
from shotseek.engine.streams.stream import Rate, Share, Source, Stream

REGIONS, DIRECTIONS = (3, 4), 8
_NOISE = 0.1  # grey levels a pixel


def compute(movement: Movement) -> np.ndarray:
    """(long steps, 96): how steeply each region brightens in each direction."""
    greys = movement.grey[list(Rate.LONG_STEP.steps_in(movement.piece))].astype(np.float32)
    slopes = np.stack([np.gradient(greys, axis=axis) for axis in (2, 1)], axis=-1)
    strengths = np.array([by_region_and_direction(each, REGIONS, DIRECTIONS) for each in slopes])
    return levelled(strengths.reshape(-1, *REGIONS, DIRECTIONS), _NOISE)


STREAM = Stream(
    name="pose",
    version=1,
    source=Source.PICTURES,
    rate=Rate.LONG_STEP,
    shape=(math.prod(REGIONS) * DIRECTIONS,),
    compute=compute,
    shares=(Share("pose", 0, "where things are, and how they lie", in_takes=0.18),),
    least_spread=0.05,
    of_the_set=True,
)
