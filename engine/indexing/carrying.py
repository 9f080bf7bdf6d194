"""Finding marks and labels again in a video whose file has changed."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.records import Video
from shotseek.engine.library.step_rows import StepRows
from shotseek.engine.library.vocabularies import store_of
from shotseek.engine.library.writer import AnalysedVideo
from shotseek.engine.phrases import counted
from shotseek.engine.streams import colour
from shotseek.engine.streams.stream import FEATURE_TYPE
from shotseek.engine.timeline import STEPS_PER_SECOND, Span, clock

_VALUES = slice(1, None, 3)  # each cell's lightness, in the colour stream
_FLAT = 0.1  # of lightness, from 0 to 10; with less spread than this, a correlation means nothing
_SAME = 0.95  # a correlation; it forgives a new grade or encoding
_TIE = 0.002  # so near the best, the old time wins
_SNAP_SECONDS = 0.25  # to a new cut
_MOST_LISTED = 20  # ranges


@dataclass
class MarkCarrier:
    """Looks for the same run of pictures in the new version, and remembers how it went."""

    catalogue: Catalogue
    old: Video
    new: AnalysedVideo
    _found: dict[Span, Span | None] = field(default_factory=dict)
    _carried: dict[str, set[Span]] = field(default_factory=lambda: defaultdict(set))

    def __call__(self, span: Span, noun: str) -> Span | None:
        if span not in self._found:
            self._found[span] = self._find(span)
        if self._found[span]:
            self._carried[noun].add(span)
        return self._found[span]

    def note(self) -> str | None:
        if not self._found:
            return None
        carried = " and ".join(counted(len(spans), noun) for noun, spans in self._carried.items())
        note = f"{self.old.path} has changed." + (f" Carried over {carried}." if carried else "")
        lost = sorted(span for span, found in self._found.items() if not found)
        if not lost:
            return note
        ranges = ", ".join(
            " to ".join(clock(self.old.track.seconds(time)) for time in (span.start, span.end))
            for span in lost[:_MOST_LISTED]
        )
        more = f" and {len(lost) - _MOST_LISTED:,} more" if len(lost) > _MOST_LISTED else ""
        return (
            f"{note} These marked or labelled ranges are no longer in it, "
            f"and are set aside in case it changes back: {ranges}{more}."
        )

    def _find(self, span: Span) -> Span | None:
        shift = self._shift(span)
        if shift is None:
            return None
        start, end = (self._snapped(self.old.track.seconds(time) + shift) for time in (span.start, span.end))
        return Span(span.video_id, start, end) if start < end else None

    @cached_property
    def _timeline(self) -> np.ndarray:
        """(steps, cells): the new version's lightness."""
        parts = (np.fromfile(path, FEATURE_TYPE) for path in self.new.files[store_of(colour.STREAM)])
        return np.concatenate([part.reshape(-1, colour.DIMENSIONS)[:, _VALUES].astype("f4") for part in parts])

    @cached_property
    def _edges(self) -> np.ndarray:
        return np.array([0, *(end for _, end, _ in self.new.shots)])

    def _shift(self, span: Span) -> float | None:
        """Seconds by which the span has moved."""
        spans = span_array([span])
        try:
            rows = StepRows.of(self.catalogue, colour.STREAM)
            wanted = rows.stored(rows.required(spans).numbers())[:, _VALUES]
        except ShotseekError:
            return 0.0  # with nothing to compare, keep its time rather than lose it
        timeline = self._timeline
        if len(timeline) < len(wanted):
            return None
        wanted = wanted.astype("f4")
        matches: np.ndarray
        if wanted.std() < _FLAT:
            matches = 1 - cv2.matchTemplate(timeline, wanted, cv2.TM_SQDIFF)[:, 0] / wanted.size
        else:
            matches = cv2.matchTemplate(timeline, wanted, cv2.TM_CCOEFF_NORMED)[:, 0]
        if matches.max() < _SAME:
            return None
        shifts = np.flatnonzero(matches >= matches.max() - _TIE) - rows.within_videos(spans).firsts[0]
        best = 0 if 0 in shifts else matches.argmax() - rows.within_videos(spans).firsts[0]
        return best / STEPS_PER_SECOND

    def _snapped(self, seconds: float) -> int:
        track = self.new.track
        nearest = int(self._edges[np.abs(self._edges - track.ticks(seconds)).argmin()])
        close = abs(track.seconds(nearest) - seconds) <= _SNAP_SECONDS
        return nearest if close else min(max(track.ticks(seconds), 0), track.duration)
