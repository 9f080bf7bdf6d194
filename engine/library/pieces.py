"""A catalogue's local-motion features. They are kept by piece: a whole shot, or about 10 s of a long one."""

from functools import cached_property

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.hmm.sequences import bounds_of
from shotseek.engine.library.catalogue import SPAN_TYPE, Catalogue
from shotseek.engine.library.joined_timeline import JoinedTimeline
from shotseek.engine.library.placement import Placement
from shotseek.engine.library.step_rows import StepRows
from shotseek.engine.streams.local import local_motion
from shotseek.engine.streams.local.local_motion import CODES, PIECES, VECTORS
from shotseek.engine.timeline import Span


class Pieces:
    """Pieces are numbered in the order of the shots.

    rows: (pieces,), where each lies in `vectors` and `codes`, which are mapped from the disk.
    bounds: (shots + 1,), each shot's first piece.
    """

    def __init__(self, catalogue: Catalogue) -> None:
        record = catalogue.vocabulary
        if record is None:
            raise ShotseekError("This library's motion features are out of date. `shotseek check` rebuilds them.")
        self.catalogue = catalogue
        self.vocabulary = local_motion.loaded(catalogue.mapped(record.store("vocabulary")).tobytes())
        self.steps = StepRows.of(catalogue, local_motion.STREAM)
        times, vectors, codes = (Placement(catalogue, local_motion.STREAM, part) for part in (PIECES, VECTORS, CODES))
        self._times, self.vectors, self.codes, self._store = times.values, vectors.values, codes.values, times.store

        self._video_ids = np.fromiter(catalogue.videos, np.int64)
        self.rows, counts = times.as_edited(self._video_ids)  # the three are written together, so they are in step
        self._video_bounds = bounds_of(counts)

        self._line = JoinedTimeline.of(catalogue)
        self._ends = self._line.at(np.repeat(self._video_ids, counts), self._times["end"][self.rows])
        self.bounds = np.append(np.searchsorted(self._ends, self._line.shot_edges[0], side="right"), len(self.rows))

    @classmethod
    def of(cls, catalogue: Catalogue) -> "Pieces":
        return catalogue.derived("pieces", lambda: cls(catalogue))

    @cached_property
    def in_shots(self) -> np.ndarray:
        """Whether each shot has any."""
        return np.diff(self.bounds) > 0

    def spans(self, pieces: np.ndarray) -> np.ndarray:
        spans = np.empty(len(pieces), SPAN_TYPE)
        spans["video_id"] = self.in_videos(pieces)[0]
        times = self._times[self.rows[pieces]]
        spans["start"], spans["end"] = times["start"], times["end"]
        return spans

    def in_videos(self, pieces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Their videos' ids, and their places among those videos' pieces."""
        owners = np.searchsorted(self._video_bounds, pieces, side="right") - 1
        return self._video_ids[owners], pieces - self._video_bounds[owners]

    def at(self, positions: np.ndarray) -> np.ndarray:
        """From positions on the joined timeline."""
        return np.searchsorted(self._ends, positions, side="right")

    def shots_of(self, pieces: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.bounds, pieces, side="right") - 1

    def hold(self, span: Span) -> bool:
        return self.catalogue.holds(span) and self.catalogue.has(span.video_id, self._store)

    def under(self, span: Span) -> np.ndarray:
        """The pieces that a span overlaps."""
        if not self.hold(span):
            path = self.catalogue.videos[span.video_id].path
            raise ShotseekError(f"{path} has no up-to-date motion features. `shotseek check` rebuilds them.")
        edges = self._line.at(span.video_id, np.array([span.start, span.end - 1]))
        first, last = self.at(edges)
        return np.arange(first, min(last + 1, len(self.rows)))
