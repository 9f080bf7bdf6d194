"""Finding marks again in a video whose file has changed."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from shotseek.engine.errors import ShotseekError
from shotseek.engine.features import colour
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.records import Video
from shotseek.engine.library.stores import FEATURE_TYPE, stream_store
from shotseek.engine.library.writer import AnalysedVideo
from shotseek.engine.phrases import counted
from shotseek.engine.timeline import STEPS_PER_SECOND, Span, clock

_VALUES = slice(1, None, 3)  # each cell's lightness, in the colour stream
_FLAT = 0.1  # of lightness, from 0 to 10; with less spread than this, a correlation means nothing
_SAME = 0.95  # a correlation; it forgives a new grade or encoding
_TIE = 0.002  # so near the best, the old time wins
_SNAP_SECONDS = 0.25  # to a new cut


@dataclass
class MarkCarrier:
    """Called with each mark. Looks for the same run of pictures in the new version, and remembers how it went."""

    catalogue: Catalogue
    old: Video
    new: AnalysedVideo
    carried: int = 0
    lost: list[Span] = field(default_factory=list)

    def __call__(self, span: Span) -> Span | None:
        shift = self._shift(span)
        if shift is not None:
            start, end = (self._snapped(self.old.track.seconds(time) + shift) for time in (span.start, span.end))
            if start < end:
                self.carried += 1
                return Span(span.video_id, start, end)
        self.lost.append(span)
        return None

    def note(self) -> str | None:
        ranges = [
            " to ".join(clock(self.old.track.seconds(time)) for time in (span.start, span.end)) for span in self.lost
        ]
        lost = (
            f" These marked ranges are no longer in it, and are set aside in case it changes back: {', '.join(ranges)}."
            if ranges
            else ""
        )
        return (
            f"{self.old.path} has changed. Carried over {counted(self.carried, 'mark')}.{lost}"
            if self.carried or lost
            else None
        )

    def _shift(self, span: Span) -> float | None:
        """Seconds by which the span has moved."""
        spans = span_array([span])
        try:
            stored = self.catalogue.step_ranges("colour", spans)
            wanted = self.catalogue.steps("colour")[stored.firsts[0] :][: stored.lengths[0], _VALUES]
        except ShotseekError:
            return 0.0  # with nothing to compare, keep its time rather than lose it
        files = self.new.files[stream_store("colour")]
        parts = [
            np.fromfile(path, FEATURE_TYPE).reshape(-1, colour.DIMENSIONS)[:, _VALUES].astype("f4") for path in files
        ]
        timeline = np.concatenate(parts)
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
        shifts = np.flatnonzero(matches >= matches.max() - _TIE) - self.catalogue.timeline_steps(spans).firsts[0]
        best = 0 if 0 in shifts else matches.argmax() - self.catalogue.timeline_steps(spans).firsts[0]
        return best / STEPS_PER_SECOND

    def _snapped(self, seconds: float) -> int:
        track = self.new.track
        nearest = min([0, *(end for _, end, _ in self.new.shots)], key=lambda edge: abs(track.seconds(edge) - seconds))
        close = abs(track.seconds(nearest) - seconds) <= _SNAP_SECONDS
        return nearest if close else min(max(track.ticks(seconds), 0), track.duration)
