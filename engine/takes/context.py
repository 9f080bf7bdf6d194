"""Means over any runs of steps, and each step among those around it."""

from collections.abc import Sequence

import numpy as np

from shotseek.engine.compiled import compiled
from shotseek.engine.hmm.sequences import bounds_of
from shotseek.engine.library.rows import Runs
from shotseek.engine.takes.steps import lengths_of

Windows = Sequence[tuple[int, int]]  # the first step of each and its end, counted from the step that they surround


class RunningSums:
    def __init__(self, values: np.ndarray) -> None:
        self._sums = _running(np.ascontiguousarray(values, np.float32))

    def means(self, firsts: np.ndarray, ends: np.ndarray, within: Runs) -> np.ndarray:
        """(runs, size), each of one step at least. Steps outside its own of `within` count as zeros."""
        lengths = np.maximum(ends - firsts, 1)
        starts, stops = (np.clip(each, within.firsts, within.ends) for each in (firsts, firsts + lengths))
        return _means(self._sums, starts, stops, lengths.astype(np.float32))


@compiled("float32[:,:]")
def _running(values: np.ndarray) -> np.ndarray:
    sums = np.empty((len(values) + 1, values.shape[1]), np.float32)
    sums[0] = 0
    for step in range(len(values)):
        before, own, after = sums[step], values[step], sums[step + 1]
        for index in range(len(own)):
            after[index] = before[index] + own[index]
    return sums


@compiled("float32[:,:], int64[:], int64[:], float32[:]")
def _means(sums: np.ndarray, firsts: np.ndarray, ends: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    means = np.empty((len(firsts), sums.shape[1]), np.float32)
    for run in range(len(firsts)):
        before, after, mean, share = sums[firsts[run]], sums[ends[run]], means[run], np.float32(1) / lengths[run]
        for index in range(len(mean)):
            mean[index] = (after[index] - before[index]) * share
    return means


def in_context(values: np.ndarray, read: np.ndarray, wanted: np.ndarray, windows: Windows) -> np.ndarray:
    """(steps, windows × size + 1): each window's means in turn and then a 1, for every step of the `wanted` passages.

    `values` are the steps of the `read` passages end to end, and each of those holds the wanted one in its place.
    """
    starts, lengths, size = bounds_of(lengths_of(read))[:-1], lengths_of(wanted), values.shape[1]
    steps = Runs(starts + wanted["first"] - read["first"], lengths).numbers()
    sums, within = RunningSums(values), Runs(starts.repeat(lengths), lengths_of(read).repeat(lengths))
    rows = np.ones((len(steps), len(windows) * size + 1), np.float32)
    for place, (first, end) in enumerate(windows):
        rows[:, place * size : (place + 1) * size] = sums.means(steps + first, steps + end, within)
    return rows


def reach_of(windows: Windows) -> int:
    return max(max(-first, end) for first, end in windows)
