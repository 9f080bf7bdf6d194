"""Matching hits to judged ranges. A set of ranges is (ranges, 2): starts and exclusive ends on one line."""

import numpy as np


def touching(ranges: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(ranges,): whether each overlaps any of the others."""
    others = others[np.argsort(others[:, 0])]
    reach = np.append(-1, np.maximum.accumulate(others[:, 1]))  # the latest end among the first so many
    return reach[others[:, 0].searchsorted(ranges[:, 1])] > ranges[:, 0]


def clusters(ranges: np.ndarray) -> np.ndarray:
    """(ranges,): a number that is shared by those that overlap, directly or through others."""
    order = np.argsort(ranges[:, 0])
    starts, ends = ranges[order].T
    numbers = np.zeros(len(ranges), int)
    numbers[order[1:]] = np.cumsum(starts[1:] >= np.maximum.accumulate(ends)[:-1])
    return numbers


def match(hits: np.ndarray, judged: np.ndarray, least: float) -> np.ndarray:
    """(hits,): the judged range that each finds, or -1. Hits are best first, and each range is found once.

    A hit takes the free range that it overlaps most, if their intersection over union is at least `least`.
    """
    order = np.argsort(judged[:, 0], kind="stable")
    starts, ends = judged[order].T
    firsts = np.maximum.accumulate(ends).searchsorted(hits[:, 0], "right")
    counts = np.maximum(starts.searchsorted(hits[:, 1]) - firsts, 0)
    hit = np.arange(len(hits)).repeat(counts)
    other = np.arange(len(hit)) + (firsts - counts.cumsum() + counts)[hit]
    shared = np.minimum(hits[hit, 1], ends[other]) - np.maximum(hits[hit, 0], starts[other])
    share = shared / (hits[hit, 1] - hits[hit, 0] + ends[other] - starts[other] - shared)
    pairs = np.lexsort((-share, hit))
    pairs = pairs[((shared > 0) & (share >= least))[pairs]]

    found, taken = np.full(len(hits), -1), set()
    for place, number in zip(hit[pairs].tolist(), order[other[pairs]].tolist(), strict=True):
        if found[place] < 0 and number not in taken:
            found[place] = number
            taken.add(number)
    return found
