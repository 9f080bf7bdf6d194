"""A catalogue's videos laid end to end, each in its own ticks, so that one search places any time in any of them."""

from functools import cached_property

import numpy as np

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.rows import Runs

Pair = tuple[np.ndarray, np.ndarray]  # where some ranges start, and where they end


class JoinedTimeline:
    def __init__(self, catalogue: Catalogue) -> None:
        self._shots, ids = catalogue.shots, list(catalogue.videos)
        # By video id. The last is empty, and stands for any video that is newer than the catalogue.
        self.durations, self._offsets = np.zeros((2, max(ids, default=0) + 2), np.int64)
        self.durations[ids] = [video.track.duration for video in catalogue.videos.values()]
        self._offsets[ids] = np.cumsum(self.durations[ids]) - self.durations[ids]

    @classmethod
    def of(cls, catalogue: Catalogue) -> "JoinedTimeline":
        return catalogue.derived("line", lambda: cls(catalogue))

    def at(self, video_ids: np.ndarray | int, ticks: np.ndarray) -> np.ndarray:
        """Positions on the line. A time past its video's end is at that end."""
        return self._offsets.take(video_ids, mode="clip") + np.minimum(
            ticks, self.durations.take(video_ids, mode="clip")
        )

    def edges(self, spans: np.ndarray) -> Pair:
        return self.at(spans["video_id"], spans["start"]), self.at(spans["video_id"], spans["end"])

    @cached_property
    def shot_edges(self) -> Pair:
        return self.edges(self._shots)

    def shots_at(self, positions: np.ndarray) -> np.ndarray:
        """Their rows in the catalogue."""
        return self.shot_edges[0].searchsorted(positions, side="right") - 1

    def points_in(self, positions: np.ndarray, edges: Pair) -> Pair:
        """For each range, the first of some sorted positions that it holds, and the one after its last.

        A range that holds none gets its shot's nearest, if that has any.
        """
        firsts, lasts = positions.searchsorted(edges[0]), positions.searchsorted(edges[1])
        empty = np.flatnonzero(firsts == lasts)
        least, most = (positions.searchsorted(each[self.shots_at(edges[0][empty])]) for each in self.shot_edges)
        empty, least, most = (each[least < most] for each in (empty, least, most))
        firsts[empty] = nearest_outside(positions, (edges[0][empty], edges[1][empty]), (least, most))
        lasts[empty] = firsts[empty] + 1
        return firsts, lasts


class RangeIndex:
    """Ranges on the line, which may overlap each other, arranged for finding those that overlap others."""

    def __init__(self, edges: Pair) -> None:
        self._order, self._ends = np.argsort(edges[0], kind="stable"), edges[1]
        self._starts, self._reaches = edges[0][self._order], np.maximum.accumulate(edges[1][self._order])

    def overlapping(self, edges: Pair) -> Pair:
        """For every pair that overlaps: the place of the one that was given, and of the one that is held here."""
        firsts = self._reaches.searchsorted(edges[0], side="right")
        counts = np.maximum(self._starts.searchsorted(edges[1]) - firsts, 0)
        given = np.repeat(np.arange(len(counts)), counts)
        held = self._order[Runs(firsts, counts).numbers()]
        real = self._ends[held] > edges[0][given]
        return given[real], held[real]


def nearest_outside(positions: np.ndarray, ranges: Pair, among: Pair) -> np.ndarray:
    """For ranges that hold none of the sorted positions: the index of the nearest, out of a run of them for each."""
    (starts, ends), (first, end) = ranges, among
    later = positions.searchsorted(starts)
    before, after = (np.clip(each, first, end - 1) for each in (later - 1, later))
    return np.where(starts - positions[before] < positions[after] - ends, before, after)
