"""A score for each keyframe, seen as a course through time."""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.library.timed_rows import TimedRows
from shotseek.engine.timeline import Span

_STANDING_OUT = 1.0  # from a take's median to its best keyframe, or else the take is one hit


@dataclass(frozen=True)
class KeyframeScores:
    catalogue: Catalogue
    keyframes: TimedRows
    scores: np.ndarray  # in standard deviations over the library's keyframes

    def over_time(self, span: Span) -> tuple[np.ndarray, np.ndarray]:
        """A ranking's `Likeness`."""
        edges, scores = self._course(span)
        return edges * float(self.catalogue.videos[span.video_id].track.time_base), scores

    def standing_out(self, rows: np.ndarray, matching: float | None = None) -> np.ndarray:
        """In each of some shots, the runs of keyframes that are nearer to its best than to its median.

        Where none stands out so, they are the runs that score `matching` or more, unless that is all of them.
        """
        parts = []
        for take in map(self.catalogue.span, rows.tolist()):
            edges, scores = self._course(take)
            if len(scores) and scores.max() - np.median(scores) >= _STANDING_OUT:
                high = scores > (scores.max() + np.median(scores)) / 2
            elif matching is None or (high := scores >= matching).all():
                continue
            changes = np.flatnonzero(np.diff(high, prepend=0, append=0))
            parts += [Span(take.video_id, *pair) for pair in edges[changes].reshape(-1, 2).tolist()]
        return span_array(parts)

    def _course(self, span: Span) -> tuple[np.ndarray, np.ndarray]:
        """In ticks. A keyframe stands for the time that is nearer to it than to another."""
        own = self.keyframes.runs(span_array([span])).numbers()
        times = self.keyframes.times[own]
        return np.array([span.start, *(times[:-1] + times[1:] + 1) // 2, span.end]), self.scores[own]
