"""The keyframes that have block features."""

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library import stores
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.joined_timeline import JoinedTimeline, nearest_outside
from shotseek.engine.streams.blocks import BLOCKS, DIMENSIONS


class Described:
    """A keyframe is known by its number. They are numbered in the order of the shots."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._line = JoinedTimeline.of(catalogue)
        self._blocks = catalogue.mapped(stores.BLOCKS).view(stores.FEATURE_TYPE).reshape(-1, BLOCKS, DIMENSIONS)
        ids = np.fromiter(catalogue.videos, np.int64)
        row_bytes = BLOCKS * DIMENSIONS * stores.FEATURE_TYPE.itemsize
        self._rows, counts = catalogue.stored_rows(stores.BLOCKS, ids, row_bytes)
        time_rows, time_counts = catalogue.stored_rows(stores.BLOCK_TIMES, ids, stores.TIME_TYPE.itemsize)
        if (lacking := (counts == 0) | (counts != time_counts)).any():
            path = catalogue.videos[ids[lacking.argmax()]].path
            raise ShotseekError(f"{path} has no up-to-date block features. `shotseek check` rebuilds them.")
        self.video_ids = ids.repeat(counts)
        self.times: np.ndarray = catalogue.mapped(stores.BLOCK_TIMES).view(stores.TIME_TYPE)[time_rows]

        self._firsts, self._ends = np.zeros((2, ids.max(initial=0) + 1), np.int64)  # by video id
        self._ends[ids] = counts.cumsum()
        self._firsts[ids] = self._ends[ids] - counts
        self.positions = self._line.at(self.video_ids, self.times)

    @classmethod
    def of(cls, catalogue: Catalogue) -> "Described":
        return catalogue.derived("described", lambda: cls(catalogue))

    def blocks(self, keyframes: np.ndarray) -> np.ndarray:
        """(keyframes, BLOCKS, DIMENSIONS) float16"""
        return self._blocks[self._rows[keyframes]]

    def in_video(self, video_id: int) -> np.ndarray:
        return np.arange(self._firsts[video_id], self._ends[video_id])

    def in_spans(self, spans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each span's first keyframe, and the one after its last. A span that holds none gets its video's nearest."""
        ids = spans["video_id"]
        starts, ends = self._line.edges(spans)
        firsts, lasts = self.positions.searchsorted(starts), self.positions.searchsorted(ends)
        nearest = nearest_outside(self.positions, (starts, ends), (self._firsts[ids], self._ends[ids]))
        return np.where(firsts < lasts, firsts, nearest), np.where(firsts < lasts, lasts, nearest + 1)

    def shots_of(self, keyframes: np.ndarray) -> np.ndarray:
        """Their rows in the catalogue."""
        return self._line.shots_at(self.positions[keyframes])
