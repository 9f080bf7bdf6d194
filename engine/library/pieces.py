"""A catalogue's local-motion features. They are kept by piece: a whole shot, or about 10 s of a long one."""

from functools import cached_property

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.hmm.sequences import bounds_of
from shotseek.engine.library.catalogue import SPAN_TYPE, Catalogue, StepRanges
from shotseek.engine.library.joined_timeline import JoinedTimeline
from shotseek.engine.library.stores import FEATURE_TYPE
from shotseek.engine.library.vocabularies import PIECE_TYPE
from shotseek.engine.streams.local.vectors import VECTOR_SIZE
from shotseek.engine.streams.local.vocabulary import CODE_SIZE, STEP_SIZE, STRIDE, Vocabulary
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
        self.vocabulary = Vocabulary.from_bytes(catalogue.mapped(record.store("vocabulary")).tobytes())
        self.vectors = catalogue.mapped(record.store("vectors")).view(np.int8).reshape(-1, VECTOR_SIZE)
        self.codes = catalogue.mapped(record.store("codes")).view(np.int8).reshape(-1, CODE_SIZE)
        self.steps = catalogue.timelines(record.store("steps")).view(FEATURE_TYPE).reshape(-1, STEP_SIZE)
        self._step_store = record.store("steps")
        self._times = catalogue.mapped(record.store("pieces")).view(PIECE_TYPE)

        self._video_ids = np.fromiter(catalogue.videos, np.int64)
        self.rows, counts = catalogue.stored_rows(record.store("pieces"), self._video_ids, PIECE_TYPE.itemsize)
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
        spans["video_id"] = self._video_ids[np.searchsorted(self._video_bounds, pieces, side="right") - 1]
        times = self._times[self.rows[pieces]]
        spans["start"], spans["end"] = times["start"], times["end"]
        return spans

    def shots_of(self, pieces: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.bounds, pieces, side="right") - 1

    @property
    def edges(self) -> tuple[np.ndarray, np.ndarray]:
        """Every piece's start and end, on the catalogue's `JoinedTimeline`."""
        times = self._times[self.rows]
        return self._ends - (times["end"] - times["start"]), self._ends

    def hold(self, span: Span) -> bool:
        return self.catalogue.holds(span) and self.catalogue.has(span.video_id, self._step_store)

    def under(self, span: Span) -> np.ndarray:
        """The pieces that a span overlaps."""
        if not self.hold(span):
            path = self.catalogue.videos[span.video_id].path
            raise ShotseekError(f"{path} has no up-to-date motion features. `shotseek check` rebuilds them.")
        edges = self._line.at(span.video_id, np.array([span.start, span.end - 1]))
        first, last = np.searchsorted(self._ends, edges, side="right")
        return np.arange(first, min(last + 1, len(self.rows)))

    def timeline_steps(self, spans: np.ndarray) -> StepRanges:
        """The steps that begin inside each span, counted from its video's start, or else the one that it lies in."""
        firsts, ends = (-(-self.catalogue.steps_before(spans, edge) // STRIDE) for edge in ("start", "end"))
        return StepRanges(np.minimum(firsts, ends - 1), np.maximum(ends - firsts, 1))

    def step_ranges(self, spans: np.ndarray) -> StepRanges:
        """Where the steps of spans lie in `steps`."""
        own = self.catalogue.extents(self._step_store, spans["video_id"], STEP_SIZE * FEATURE_TYPE.itemsize)
        steps = self.timeline_steps(spans)
        return StepRanges(own.firsts + steps.firsts, steps.lengths)
