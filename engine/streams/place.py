"""Where in the frame things move, and which way. Before a fixed camera that says much, and local motion omits it."""

import math

import numpy as np

from shotseek.engine.streams.flow import Movement
from shotseek.engine.streams.regions import by_region_and_direction, levelled
from shotseek.engine.streams.stream import Rate, Share, Source, Stream

REGIONS, DIRECTIONS = (4, 6), 4
_NOISE = 0.003  # pixels a step


def compute(movement: Movement) -> np.ndarray:
    """(long steps, 96): each region's speed right, down, left and up, against the camera."""
    speeds = np.array([by_region_and_direction(flow, REGIONS, DIRECTIONS) for flow in movement.own_flow])
    firsts = np.array(Rate.LONG_STEP.steps_in(movement.piece), int)
    return levelled((speeds[firsts] + speeds[np.minimum(firsts + 1, len(speeds) - 1)]) / 2, _NOISE)


STREAM = Stream(
    name="place",
    version=1,
    source=Source.FLOW,
    rate=Rate.LONG_STEP,
    shape=(math.prod(REGIONS) * DIRECTIONS,),
    compute=compute,
    shares=(Share("place", 0, "where in the frame things move", in_takes=0.4),),
    least_spread=0.05,
    of_the_set=True,
)
