"""What is known of any span, wherever it begins and ends: its steps of local motion, colour and camera motion."""

import numpy as np

from shotseek.engine.hmm.sequences import Sequences
from shotseek.engine.library.catalogue import Catalogue, StepRanges
from shotseek.engine.search.auto.order import unit_rows
from shotseek.engine.search.auto.space import Space
from shotseek.engine.search.paper.observations import gather
from shotseek.engine.streams.local.vocabulary import STRIDE
from shotseek.engine.timeline import STEPS_PER_SECOND

VIEWS = ("motion", "scene", "camera")
# For each of WEIGHTED. The steps mix the first four. Appearance has no steps, and follows the views as a summary only.
VIEW_OF_STREAM = np.array([0, 0, 0, 0, 1, 2, 3, 0])
_CAMERA_SPEED = 0.6  # that counts as half a move
_LEAST_SPREADS = {"motion": 1e-2, "scene": 1.0, "camera": 0.3}  # so that noise is not magnified
_TRIM, _MOST_TRIMMED = 0.2, 3  # off each end of a span: a share of it, and in steps
_SHIFT = 0.7
_MOST_STEPS = 75
_HALF_WHITE = 0.25
_SHRINKAGE = 0.1  # of the mean variance, added to each before whitening


class Views:
    """Each view is centred on the library's background, and its steps there have a mean square length of about 1."""

    def __init__(self, space: Space) -> None:
        self.pieces, self._looks = space.pieces, space.looks
        self.background = space.pieces.spans(space.background)
        samples = {view: self._raw(view, self.background) for view in VIEWS}
        self._centres = {view: sample.mean(axis=0) for view, sample in samples.items()}
        self._gains = {
            view: np.float32(1 / np.sqrt(sample.var(axis=0).sum() + _LEAST_SPREADS[view] ** 2))
            for view, sample in samples.items()
        }
        variances, self._axes = np.linalg.eigh(np.cov(samples["motion"] * self._gains["motion"], rowvar=False, ddof=0))
        self._variances = variances * len(variances) + _SHRINKAGE

    @classmethod
    def of(cls, catalogue: Catalogue) -> "Views":
        return catalogue.derived("views", lambda: cls(Space.of(catalogue)))

    def sequences(self, spans: np.ndarray) -> Sequences:
        """Local motion as it is stored, for the HMMs."""
        return gather(self.pieces.steps, self.pieces.step_ranges(spans))

    def steps(self, view: str, spans: np.ndarray) -> np.ndarray:
        """(steps, dimensions): the spans end to end."""
        return (self._raw(view, spans) - self._centres[view]) * self._gains[view]

    def means(self, view: str, spans: np.ndarray) -> np.ndarray:
        """(spans, dimensions)"""
        lengths = self.lengths(spans)
        return np.add.reduceat(self.steps(view, spans), lengths.cumsum() - lengths) / np.float32(lengths[:, None])

    def summaries(self, spans: np.ndarray) -> list[np.ndarray]:
        """Each view's means, at unit length. A camera that stands still has no direction, so that view's are not."""
        motion, scene, camera = (self.means(view, spans) for view in VIEWS)
        return [unit_rows(motion @ self.whitening(_HALF_WHITE)), unit_rows(scene), camera, self._looks.vectors(spans)]

    def lengths(self, spans: np.ndarray) -> np.ndarray:
        return self.pieces.timeline_steps(spans).lengths

    def parts(self, spans: np.ndarray, firsts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Of each span, the part between two of its own steps."""
        parts, (numerators, denominators) = spans.copy(), self.pieces.catalogue.time_bases(spans["video_id"])
        own = self.pieces.timeline_steps(spans)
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

    def _raw(self, view: str, spans: np.ndarray) -> np.ndarray:
        if view == "motion":
            return self.sequences(spans).values
        catalogue, stream = self.pieces.catalogue, "colour" if view == "scene" else view
        own = self.pieces.timeline_steps(spans)
        origins = catalogue.step_ranges(stream, spans).firsts - catalogue.timeline_steps(spans).firsts
        ranges = StepRanges(origins + STRIDE * own.firsts, own.lengths)
        values = gather(catalogue.steps(stream), ranges, lambda position, _: STRIDE * position).values
        if view == "camera":
            moves = values / np.hypot(values, np.float32(_CAMERA_SPEED))
            return np.hstack([moves, np.square(moves)])
        hue, value, chroma = (values[:, part::3] for part in range(3))
        return np.hstack([value, chroma * np.cos(hue), chroma * np.sin(hue)])
