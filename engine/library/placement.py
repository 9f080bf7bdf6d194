"""Where in the stores a stream's rows lie, after any shot edits. Nothing else works out an offset."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.patches import spliced
from shotseek.engine.library.rows import Runs
from shotseek.engine.library.vocabularies import store_of
from shotseek.engine.streams import blocks
from shotseek.engine.streams.local import local_motion
from shotseek.engine.streams.stream import Part, Rate, Source, Stream
from shotseek.engine.timeline import Span, step_count


@dataclass(frozen=True)
class Placement:
    """Of one part of a stream."""

    catalogue: Catalogue
    stream: Stream
    part: Part

    @cached_property
    def store(self) -> str:
        return store_of(self.stream, self.part, self.catalogue.vocabulary)

    @property
    def values(self) -> np.ndarray:
        """(rows, *shape): the whole store, mapped from the disk."""
        return self._shaped(self.catalogue.mapped(self.store))

    def as_indexed(self, video_ids: np.ndarray) -> Runs:
        """The rows of `values` that each video was given. One that has none gets an empty run."""
        return self._by_video[video_ids]

    @cached_property
    def _by_video(self) -> Runs:
        return Runs(*(np.maximum(each, 0) // self.part.row_bytes for each in self.catalogue.extents(self.store).T))

    def as_edited(self, video_ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The videos' rows of `values` now, end to end, and how many each has."""
        own = self.as_indexed(video_ids)
        counts, ends = own.lengths.copy(), own.lengths.cumsum()
        edited = np.flatnonzero(np.isin(video_ids, self.catalogue.edited))
        parts = np.split(own.numbers(), np.column_stack([ends - counts, ends])[edited].ravel())
        for number, place in enumerate(edited):
            splices = self.catalogue.splices(video_ids[place], self.store)
            parts[2 * number + 1] = spliced(parts[2 * number + 1], splices, self.part.row_bytes)
            counts[place] = len(parts[2 * number + 1])
        return np.concatenate(parts), counts

    def located(self, video_ids: np.ndarray, places: np.ndarray) -> np.ndarray:
        """From places among some videos' own rows, as they are now, to rows of `values`."""
        rows = self.as_indexed(video_ids).firsts + places
        for video_id in np.intersect1d(self.catalogue.edited, video_ids):
            own = video_ids == video_id
            rows[own] = np.append(self.as_edited(video_id[None])[0], 0)[places[own]]
        return rows

    def overlaid(self) -> np.ndarray:
        """`values` with the steps of edited shots laid over the old, so that `as_indexed` still holds."""
        catalogue, store = self.catalogue, self.store
        copies = [
            (catalogue.extents(store)[video_id, 0] + splice.at, splice.offset, splice.size)
            for video_id in catalogue.edited.tolist()
            for splice in catalogue.splices(video_id, store)
        ]
        return self._shaped(catalogue.stores[store].mapped(copies)) if copies else self.values

    def _shaped(self, data: np.ndarray) -> np.ndarray:
        return data.view(self.part.dtype).reshape(-1, *self.part.shape)


def row_times(catalogue: Catalogue, rate: Rate, video_ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For a rate that is not even: the ticks of the videos' rows, end to end, and how many each has."""
    stream, part = (
        (blocks.STREAM, blocks.TIMES) if rate is Rate.KEYFRAME else (local_motion.STREAM, local_motion.PIECES)
    )
    placement = Placement(catalogue, stream, part)
    rows, counts = placement.as_edited(video_ids)
    times = placement.values[rows]
    return times if rate is Rate.KEYFRAME else (times["start"] + times["end"]) // 2, counts


def rows_before(catalogue: Catalogue, stream: Stream, part: Part, span: Span) -> np.ndarray:
    """How many of its video's rows come before a span's start, and before its end. Both are edges of pieces."""
    rate, video, edges = part.rate, np.array([span.video_id]), [span.start, span.end]
    if stream.source is Source.SOUND and not Placement(catalogue, stream, part).as_indexed(video).lengths.any():
        return np.zeros(2, int)
    if rate is Rate.LISTED:
        placement = Placement(catalogue, stream, stream.companions[0])
        table = placement.values[placement.as_edited(video)[0]]
        return np.array([part.rows_for(table[:end]) for end in table["piece"].searchsorted(edges)])
    if not rate.stride:
        return row_times(catalogue, rate, video)[0].searchsorted(edges)
    time_base = catalogue.videos[span.video_id].track.time_base
    return -(-np.array([step_count(edge, time_base) for edge in edges]) // rate.stride)
