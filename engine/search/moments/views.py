"""What is known of any span, wherever it begins and ends: a view of it in each stream that has a share."""

from collections import defaultdict

import numpy as np

from shotseek.engine.hmm.sequences import Sequences
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.step_rows import StepRows
from shotseek.engine.search.auto.adaptation import Weights
from shotseek.engine.search.auto.order import unit_rows
from shotseek.engine.search.auto.space import Space
from shotseek.engine.streams.local import local_motion
from shotseek.engine.streams.local.vocabulary import STRIDE
from shotseek.engine.streams.registry import STREAMS, stream_of
from shotseek.engine.timeline import STEPS_PER_SECOND

MOTION = local_motion.STREAM.name
_TRIM, _MOST_TRIMMED = 0.2, 3  # off each end of a span: a share of it, and in steps
_SHIFT = 0.7
_MOST_STEPS = 75
_HALF_WHITE = 0.25
_SHRINKAGE = 0.1  # of the mean variance, added to each before whitening


class Views:
    """A view has its stream's name. Those in `stepped` have a row for each step of local motion.

    Each of those is centred on the library's background, and its steps there have a mean square length of about 1.
    """

    def __init__(self, space: Space) -> None:
        self.pieces, self.background = space.pieces, space.pieces.spans(space.background)
        catalogue = space.pieces.catalogue
        rows = (StepRows.of(catalogue, stream) for stream in STREAMS.values() if stream.shares and stream.rate.stride)
        self.stepped = {each.stream.name: each for each in rows if each.stream.name == MOTION or each.usable}
        self._pooled = {stream_of(share).name: pooled for share, pooled in space.pooled.items()}
        samples = {view: self._seen(view, self.background)[0] for view in self.stepped}
        self._centres = {view: sample.mean(axis=0) for view, sample in samples.items()}
        self._gains = {
            view: np.float32(1 / np.sqrt(sample.var(axis=0).sum() + STREAMS[view].least_spread ** 2))
            for view, sample in samples.items()
        }
        variances, self._axes = np.linalg.eigh(np.cov(samples[MOTION] * self._gains[MOTION], rowvar=False, ddof=0))
        self._variances = variances * len(variances) + _SHRINKAGE

    @classmethod
    def of(cls, catalogue: Catalogue) -> "Views":
        return catalogue.derived("views", lambda: cls(Space.of(catalogue)))

    def sequences(self, spans: np.ndarray) -> Sequences:
        """Local motion as it is stored, for the HMMs."""
        return self.pieces.steps.sequences(spans)

    def steps(self, view: str, spans: np.ndarray) -> np.ndarray:
        """(steps, size): the spans end to end. Where a video lacks the stream, they are zeros."""
        seen, held = self._seen(view, spans)
        steps = np.zeros((len(held), seen.shape[1]), np.float32)
        steps[held] = (seen - self._centres[view]) * self._gains[view]
        return steps

    def means(self, view: str, spans: np.ndarray) -> np.ndarray:
        """(spans, size)"""
        if view not in self.stepped:
            return self._pooled[view].vectors(spans)
        lengths = self.lengths(spans)
        return np.add.reduceat(self.steps(view, spans), lengths.cumsum() - lengths) / np.float32(lengths[:, None])

    def summaries(self, spans: np.ndarray) -> dict[str, np.ndarray]:
        """Each view's means, as they are compared."""
        means = {view: self.means(view, spans) for view in self.stepped | self._pooled}
        means[MOTION] = means[MOTION] @ self.whitening(_HALF_WHITE)
        return {view: unit_rows(own) if STREAMS[view].by_direction else own for view, own in means.items()}

    def lengths(self, spans: np.ndarray) -> np.ndarray:
        return self.pieces.steps.within_videos(spans).lengths

    def parts(self, spans: np.ndarray, firsts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Of each span, the part between two of its own steps."""
        parts, (numerators, denominators) = spans.copy(), self.pieces.catalogue.time_bases(spans["video_id"])
        own = self.pieces.steps.within_videos(spans)
        starts, stops = (
            (own.firsts + steps) * STRIDE * denominators // (numerators * STEPS_PER_SECOND) for steps in (firsts, ends)
        )
        parts["start"] = np.where(firsts > 0, starts, spans["start"])
        parts["end"] = np.where(ends < own.lengths, np.maximum(stops, parts["start"] + 1), spans["end"])
        return parts

    def cores(self, spans: np.ndarray, shift: int = 0) -> np.ndarray:
        """Without their ends, whose steps also describe what lies beyond, and cut down to a piece where long.

        A shift of -1 or 1 moves each core most of the way to its span's start or end.
        """
        lengths = self.lengths(spans)
        firsts = np.maximum(
            (lengths - _MOST_STEPS) // 2, np.minimum(np.rint(_TRIM * lengths), _MOST_TRIMMED).astype(int)
        )
        moves = shift * np.rint(_SHIFT * firsts).astype(int)
        return self.parts(spans, firsts + moves, lengths - firsts + moves)

    def whitening(self, power: float) -> np.ndarray:
        """A power of the inverse covariance of the background's motion."""
        return self._axes * self._variances**-power @ self._axes.T

    def _seen(self, view: str, spans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The stream's rows where the spans' steps of local motion begin, and a mask of the steps that have one."""
        rows, own = self.stepped[view], self.pieces.steps.within_videos(spans)
        videos = rows.in_videos(spans["video_id"])
        numbers = videos.firsts.repeat(own.lengths) + own.numbers() * STRIDE // rows.stream.rate.stride
        held = (videos.lengths > 0).repeat(own.lengths)
        return rows.seen(numbers[held]), held


def by_view(weights: Weights) -> dict[str, float]:
    """Each view's weight: the sum of its stream's shares."""
    found = defaultdict[str, float](float)
    for share, weight in weights.items():
        found[stream_of(share).name] += weight
    return found
