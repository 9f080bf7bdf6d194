"""The rows of a stream that has one for each keyframe or piece."""

from functools import cached_property

import numpy as np

from shotseek.engine.hmm.sequences import bounds_of
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.joined_timeline import JoinedTimeline, Pair, nearest_outside
from shotseek.engine.library.placement import Placement, row_times
from shotseek.engine.library.rows import Rows, Runs
from shotseek.engine.streams import blocks
from shotseek.engine.streams.stream import Part, Stream


class TimedRows(Rows):
    """Rows are numbered in the order of the shots. Each has a video, a time in it, and a position on the line."""

    def __init__(
        self,
        catalogue: Catalogue,
        stream: Stream,
        values: np.ndarray,
        places: np.ndarray,
        video_ids: np.ndarray,
        times: np.ndarray,
    ) -> None:
        """`places` are the rows' own in `values`."""
        super().__init__(catalogue, stream)
        self.values, self.places, self.video_ids, self.times = values, places, video_ids, times
        self._line = JoinedTimeline.of(catalogue)
        self.positions = self._line.at(video_ids, times)

    @staticmethod
    def of(catalogue: Catalogue, stream: Stream) -> "TimedRows":
        def read() -> TimedRows:
            return TimedRows(catalogue, stream, *timed_part(catalogue, stream, stream.rows))

        return catalogue.derived(("rows", stream.name), read)

    def runs(self, spans: np.ndarray) -> Runs:
        """The nearest is one of the same shot, or where a held frame leaves that none, of the same video."""
        edges = self._line.edges(spans)
        runs = self.between(edges)
        empty = np.flatnonzero(runs.lengths == 0)
        videos = self.in_videos(spans["video_id"][empty])
        empty, videos = empty[videos.lengths > 0], videos[videos.lengths > 0]
        outside = edges[0][empty], edges[1][empty]
        runs.firsts[empty], runs.lengths[empty] = (
            nearest_outside(self.positions, outside, (videos.firsts, videos.ends)),
            1,
        )
        return runs

    def between(self, edges: Pair) -> Runs:
        """From positions on the line. A range that holds no row gets its shot's nearest, if that has any."""
        return Runs.between(*self._line.points_in(self.positions, edges))

    def stored(self, numbers: np.ndarray) -> np.ndarray:
        return self.values[self.places[numbers]]

    def in_videos(self, video_ids: np.ndarray) -> Runs:
        return self._by_video[video_ids]

    def in_video(self, video_id: int) -> np.ndarray:
        return np.arange(self._by_video.firsts[video_id], self._by_video.ends[video_id])

    def shots_of(self, numbers: np.ndarray) -> np.ndarray:
        """Their rows in the catalogue."""
        return self._line.shots_at(self.positions[numbers])

    def places_and_shots(self) -> tuple[np.ndarray, np.ndarray]:
        return self.places, self._line.shots_at(self.positions)

    @cached_property
    def _by_video(self) -> Runs:
        ids = np.fromiter(self.catalogue.videos, np.int64)
        counts = np.bincount(self.video_ids, minlength=ids.max(initial=0) + 1)
        firsts = np.zeros_like(counts)
        firsts[ids] = bounds_of(counts[ids])[:-1]
        return Runs(firsts, counts)


def timed_part(
    catalogue: Catalogue, stream: Stream, part: Part
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Its values, and each row's place in them, video and time."""
    placement, ids = Placement(catalogue, stream, part), np.fromiter(catalogue.videos, np.int64)
    (places, counts), (times, due) = placement.as_edited(ids), row_times(catalogue, part.rate, ids)
    whole = counts == due
    return placement.values, places[whole.repeat(counts)], ids[whole].repeat(due[whole]), times[whole.repeat(due)]


def keyframe_blocks(catalogue: Catalogue) -> TimedRows:
    """The described keyframes, for work that needs every video's."""
    rows = TimedRows.of(catalogue, blocks.STREAM)
    if rows.lacking:
        rows.required(catalogue.shots)
    return rows
