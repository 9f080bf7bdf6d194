"""Time in a video: integer ticks of its time base, and the steps that streams are sampled at."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeVar

import numpy as np

from shotseek.engine.boxes import Box

STEPS_PER_SECOND = 10
LONG_STEP = 2  # steps

Whole = TypeVar("Whole", int, np.ndarray)


@dataclass(frozen=True, order=True)
class Span:
    """A range of one video, in its ticks. The first displayed frame is at 0, and `end` is exclusive."""

    video_id: int
    start: int
    end: int
    box: Box | tuple[()] = ()  # only a mark or an example has one

    @property
    def unboxed(self) -> "Span":
        return replace(self, box=()) if self.box else self


def steps_before(ticks: Whole, numerator: Whole, denominator: Whole) -> Whole:
    """How many steps begin before a time, given the time base's two parts."""
    return -(-ticks * numerator * STEPS_PER_SECOND // denominator)


def step_count(ticks: int, time_base: Fraction) -> int:
    return steps_before(ticks, time_base.numerator, time_base.denominator)


def clock(seconds: float) -> str:
    """A time as people read it: 1:02.5, or 1:00:02.5 past the hour."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{tenths / 10:04.1f}" if hours else f"{minutes}:{tenths / 10:04.1f}"
