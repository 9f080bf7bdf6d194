"""Analysing again the stretch of a video whose pieces a shot edit changes, and no more of it.

Pieces begin afresh at each cut and at each segment, so that stretch is bounded even in a long take. The work is done
in this process, since starting a worker would take longer.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.indexing.analysis import analyse_range
from shotseek.engine.indexing.cutting import Cutting
from shotseek.engine.indexing.outputs import Outputs
from shotseek.engine.indexing.segments import Segment, join, segment_starts
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.placement import Placement, rows_before
from shotseek.engine.library.records import Video
from shotseek.engine.library.recutting import Stretch
from shotseek.engine.library.step_rows import StepRows
from shotseek.engine.library.vocabularies import VocabularyRecord, store_of
from shotseek.engine.library.writer import AnalysedVideo, LibraryWriter
from shotseek.engine.media.pieces import NO_END, SPARE_STEPS
from shotseek.engine.media.reader import Frame, VideoReader
from shotseek.engine.parallel import serial_blas
from shotseek.engine.progress import Progress
from shotseek.engine.streams import blocks, colour
from shotseek.engine.streams.local import local_motion
from shotseek.engine.streams.registry import decoded_streams
from shotseek.engine.streams.stream import FEATURE_TYPE
from shotseek.engine.timeline import STEPS_PER_SECOND, Span, step_count

_STAGE = "Analysing the changed shots"
_LIGHTNESS = slice(1, None, 3)  # of each cell, in the colour stream
_SAME_LIGHTNESS = 0.05  # of 0 to 10; it forgives another machine's rounding


class _StraightReader(VideoReader):
    """Reads from the first frame, for a file in which a seek goes astray."""

    def __init__(self, video: Video, progress: Progress) -> None:
        rate, end = video.source.sequence_rate, video.track.duration
        super().__init__(video.path, for_analysis=True, sequence_rate=rate, end=end)
        self._progress = progress

    def frames(self, start: int = 0) -> Iterator[Frame]:
        for frame in super().frames():
            if frame.end > start:
                yield frame
            else:
                self._progress.report("Reading up to the changed shots", frame.end / start)


def can_reanalyse(catalogue: Catalogue, video: Video) -> bool:
    """The stretch is found by the video's pieces and keyframes, and checked against its colours."""
    lacking = Outputs.lacking(catalogue, catalogue.vocabulary, video)
    return not lacking.thumbnails and {local_motion.STREAM, blocks.STREAM, colour.STREAM}.isdisjoint(lacking.streams)


@dataclass
class Reanalysis:
    """`before` and `after` are the edges of the changed shots."""

    writer: LibraryWriter
    catalogue: Catalogue
    record: VocabularyRecord
    video: Video
    before: tuple[int, ...]
    after: tuple[int, ...]
    progress: Progress

    def stretch(self) -> Stretch:
        placement = Placement(self.catalogue, local_motion.STREAM, local_motion.PIECES)
        pieces = placement.values[placement.as_edited(np.array([self.video.id]))[0]]
        seams = self._seams(pieces["start"].tolist())
        starts, ends = self._edges_around(pieces["start"].tolist(), seams)
        stride = 1
        while True:
            start, end = starts[0], ends[0]
            # A shot that begins in the step before a seam has its first piece at the seam.
            first = next((seam for seam in seams if self._step(seam) == self._step(start)), start)
            inner = [seam for seam in seams if self._step(start) < self._step(seam) < self._step(end)]
            edges = [first, *inner, end if end < self.video.track.duration else NO_END]
            analysed, spools = self._analysed(edges, start, end)
            earlier = starts[1:] and self._is_shared(Segment.load(spools[0]).first_frame, start)
            later = ends[1:] and self._is_shared(Segment.load(spools[-1]).next_frame, end)
            if not earlier and not later:
                break
            starts = (starts[stride:] or starts[-1:]) if earlier else starts
            ends = (ends[stride:] or ends[-1:]) if later else ends
            stride *= 2
        cuts = {cut for _, cut, _ in analysed.shots}
        if missing := set(self.after) - set(self.before) - cuts:
            raise ShotseekError(f"No frame begins at {self.video.track.seconds(missing.pop()):g} s.")
        span = Span(self.video.id, start, end)
        return Stretch(span, analysed.keyframes, analysed.files, self._replaced(span))

    @cached_property
    def _outputs(self) -> Outputs:
        """A stream that the video lacks is left for backfilling."""
        lacking = Outputs.lacking(self.catalogue, self.record, self.video).streams
        return Outputs(tuple(stream for stream in decoded_streams() if stream not in lacking), thumbnails=True)

    def _step(self, ticks: int) -> int:
        return step_count(ticks, self.video.track.time_base)

    def _seams(self, piece_starts: list[int]) -> list[int]:
        """Where the video's segments meet. It has none if indexing had to read it straight through."""
        track = self.video.track
        with self.video.open(threads=1) as reader:
            seams = [int(seconds / track.time_base) for seconds in segment_starts(reader.stated_seconds)[1:]]
        seams = [seam for seam in seams if self._step(seam) < self._step(track.duration)]
        return seams if set(seams) <= set(piece_starts) else []

    def _edges_around(self, piece_starts: list[int], seams: list[int]) -> tuple[list[int], list[int]]:
        """Where the stretch could start and end, nearest first."""
        changed = [self._step(edge) for edge in set(self.before) ^ set(self.after)]
        starts = [seam for seam in seams if self._step(seam) < min(changed)]
        if self.video.track.time_base * STEPS_PER_SECOND <= 1:  # or a piece's start may not tell its first step
            starts += [start for start in piece_starts if self._step(start) + SPARE_STEPS <= min(changed)]
        ends = [seam for seam in seams if self._step(seam) > max(changed)]
        first, last = self.before[0], self.before[-1]
        starts = [start for start in sorted(set(starts), reverse=True) if self._step(start) > self._step(first)]
        return [*starts, first], [*(end for end in ends if end < last), last]

    def _analysed(self, edges: list[int], start: int, end: int) -> tuple[AnalysedVideo, list[Path]]:
        spools = [self.writer.scratch / "edit" / str(edge) for edge in edges[:-1]]
        vocabulary = self.catalogue.mapped(self.record.store("vocabulary")).tobytes()
        cutting = Cutting("", self.after[1:])

        def reached(ticks: int) -> None:
            self.progress.report(_STAGE, min(1.0, max(0.0, (ticks - start) / (end - start))))

        for seeking in (True, False):
            reader = self.video.open(for_analysis=True) if seeking else _StraightReader(self.video, self.progress)
            with reader, serial_blas:
                for spool, within in zip(spools, pairwise(edges), strict=True):
                    spool.mkdir(parents=True, exist_ok=True)
                    segment = analyse_range(
                        reader, spool, within, cutting, self.record, vocabulary, self._outputs, reached
                    )
                    segment.save(spool)
            analysed = join(spools) if Segment.load(spools[0]).first_frame else None
            difference = self._difference(analysed, start, end) if analysed else np.inf
            if analysed and difference < (_SAME_LIGHTNESS if seeking else np.inf):
                return analysed, spools
        raise ShotseekError(f"{self.video.path} no longer gives the frames that were indexed.")

    def _difference(self, analysed: AnalysedVideo, start: int, end: int) -> float:
        """Between the pictures just read and those indexed. A step's colour does not depend on the cuts."""
        rows, size = StepRows.of(self.catalogue, colour.STREAM), colour.DIMENSIONS
        old = rows.values[rows.in_videos(np.array([self.video.id])).firsts[0] :][self._step(start) : self._step(end)]
        paths = analysed.files[store_of(colour.STREAM)]
        new = np.concatenate([np.fromfile(path, FEATURE_TYPE) for path in paths])
        return np.abs(new.reshape(-1, size) - old)[:, _LIGHTNESS].max() if new.size == old.size else np.inf

    def _is_shared(self, frame: str | None, edge: int) -> bool:
        """Whether a frame that is held across an edge is a keyframe, which either side may have chosen."""
        with self.writer.library.database.reading() as connection:
            query = "SELECT 1 FROM keyframes WHERE video_id = ? AND time >= ? AND time < ?"
            return bool(frame and connection.execute(query, (self.video.id, int(frame.split()[0]), edge)).fetchone())

    def _replaced(self, stretch: Span) -> dict[str, tuple[int, int]]:
        """Which of the video's bytes in each store are the stretch's."""
        replaced = {}
        for stream in self._outputs.streams:
            for part in stream.parts:
                first, end = (rows_before(self.catalogue, stream, part, stretch) * part.row_bytes).tolist()
                replaced[store_of(stream, part, self.record)] = first, end - first
        return replaced
