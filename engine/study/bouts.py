"""Bouts, which are what a study counts, and the time that a set of ranges covers. Times are a video's ticks."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from shotseek.engine.segmenting.segments import LabelledSpan
from shotseek.engine.timeline import Span


@dataclass(frozen=True)
class Bout:
    start: int
    end: int
    by_person: bool  # whether any of it is


def by_label(segments: Iterable[LabelledSpan]) -> defaultdict[str, list[LabelledSpan]]:
    found = defaultdict(list)
    for segment in segments:
        found[segment.label].append(segment)
    return found


def bouts_of(segments: Iterable[LabelledSpan]) -> list[Bout]:
    """From one label's segments in one video, in order.

    Whoever put a boundary between two of their own meant it. But where the machine's touches a person's, it only
    carries theirs on. No bout holds two of a person's.
    """
    bouts: list[Bout] = []
    after_person = False
    for segment in segments:
        span, last = segment.span, bouts[-1] if bouts else None
        if last and last.end == span.start and (not last.by_person if segment.by_person else after_person):
            bouts[-1] = replace(last, end=span.end, by_person=True)
        else:
            bouts.append(Bout(span.start, span.end, segment.by_person))
        after_person = segment.by_person
    return bouts


def ranges_of(spans: Iterable[Span | Bout]) -> np.ndarray:
    """(ranges, 2): starts and exclusive ends."""
    return np.array([(span.start, span.end) for span in spans], np.int64).reshape(-1, 2)


def covered_before(ranges: np.ndarray, times: np.ndarray) -> np.ndarray:
    """How much of the ranges lies before each time. They are in order, and do not overlap."""
    begun = ranges[:, 0].searchsorted(times)
    lengths, ends = np.append(0, np.cumsum(ranges[:, 1] - ranges[:, 0])), np.append(0, ranges[:, 1])
    return lengths[begun] - np.maximum(ends[begun] - times, 0)


def holding(ranges: np.ndarray, ticks: np.ndarray) -> np.ndarray:
    """Whether each tick is in one of the ranges."""
    return covered_before(ranges, ticks + 1) > covered_before(ranges, ticks)
