"""A catalogue's videos laid end to end, each in its own ticks, so that one search places any time in any of them."""

from functools import cached_property

import numpy as np

from shotseek.engine.library.catalogue import Catalogue

Pair = tuple[np.ndarray, np.ndarray]  # where some ranges start, and where they end


class JoinedTimeline:
    def __init__(self, catalogue: Catalogue) -> None:
        self._shots, ids = catalogue.shots, list(catalogue.videos)
        # By video id. The last is empty, and stands for any video that is newer than the catalogue.
        self._durations, self._offsets = np.zeros((2, max(ids, default=0) + 2), np.int64)
        self._durations[ids] = [video.track.duration for video in catalogue.videos.values()]
        self._offsets[ids] = np.cumsum(self._durations[ids]) - self._durations[ids]

    @classmethod
    def of(cls, catalogue: Catalogue) -> "JoinedTimeline":
        return catalogue.derived("line", lambda: cls(catalogue))

    def at(self, video_ids: np.ndarray | int, ticks: np.ndarray) -> np.ndarray:
        """Positions on the line. A time past its video's end is at that end."""
        return self._offsets.take(video_ids, mode="clip") + np.minimum(
            ticks, self._durations.take(video_ids, mode="clip")
        )

    def edges(self, spans: np.ndarray) -> Pair:
        return self.at(spans["video_id"], spans["start"]), self.at(spans["video_id"], spans["end"])

    @cached_property
    def shot_edges(self) -> Pair:
        return self.edges(self._shots)

    def shots_at(self, positions: np.ndarray) -> np.ndarray:
        """Their rows in the catalogue."""
        return self.shot_edges[0].searchsorted(positions, side="right") - 1


def nearest_outside(positions: np.ndarray, ranges: Pair, among: Pair) -> np.ndarray:
    """For ranges that hold none of the sorted positions: the index of the nearest, out of a run of them for each."""
    (starts, ends), (first, end) = ranges, among
    later = positions.searchsorted(starts)
    before, after = (np.clip(each, first, end - 1) for each in (later - 1, later))
    return np.where(starts - positions[before] < positions[after] - ends, before, after)
