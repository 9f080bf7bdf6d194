"""The SVM that scores any span, on its mean steps and its Modified score."""

from dataclasses import dataclass

import numpy as np
from sklearn.svm import SVC

from shotseek.engine.hmm.sequences import batch_slices, bounds_of
from shotseek.engine.library.catalogue import Catalogue, span_array
from shotseek.engine.parallel import in_threads
from shotseek.engine.progress import Progress
from shotseek.engine.search.auto import order
from shotseek.engine.search.auto.adaptation import Weights, choose_weights, with_fixed
from shotseek.engine.search.auto.order import OrderSpace, unit_rows
from shotseek.engine.search.auto.shot_model import USUAL_C
from shotseek.engine.search.auto.training_pieces import costs_of, example_parts, unsuspected
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.moments.views import MOTION, Views, by_view
from shotseek.engine.search.settings import Settings
from shotseek.engine.search.spans import covered, uncovered
from shotseek.engine.streams.local.local_motion import ORDER
from shotseek.engine.streams.local.vocabulary import STEP_SIZE
from shotseek.engine.streams.registry import shares, stream_of
from shotseek.engine.timeline import Span

_MOST_WINDOWS = 400
_SPANS_AT_ONCE = 4096
_STATES = 4
_ORDER_GAIN = 3.0  # a mean step says much less than a piece's vector, so order counts for more here
_MOST_LEFT_OUT = 8
_USUAL_LEFT_OUT = -0.1  # the score that is assumed where one example cannot be left out
_LEAST_LEFT_OUT = -0.5  # examples that are unlike each other must not make everything a match
_MATCH = 0.6  # of the way from the negatives' score to a left-out example's


@dataclass(frozen=True)
class SpanModel:
    views: Views
    positives: np.ndarray  # spans
    order: OrderSpace
    weights: Weights
    direction: np.ndarray
    bias: float
    threshold: float  # the score from which a span is a match

    @classmethod
    def train(cls, catalogue: Catalogue, examples: Examples, settings: Settings) -> "SpanModel":
        views = Views.of(catalogue)
        positives, negatives = (
            span_array([part for span in spans for part in example_parts(views.pieces, span)])
            for spans in (examples.positives, examples.negatives)
        )
        count = len(positives)
        sampled = _windows(views, examples, int(views.lengths(positives).mean()))
        if len(sampled):
            wanted = unit_rows(views.means(MOTION, positives)).mean(axis=0)
            sampled = sampled[unsuspected(unit_rows(views.means(MOTION, sampled)) @ wanted)]
        spans = views.cores(np.concatenate([positives, negatives, sampled]))
        steps = views.sequences(spans)
        positive = order.train(steps[:count], settings.states or _STATES)
        negative = order.train(steps[count:], positive.states)
        space, order_vectors = OrderSpace.fitted(positive, negative, settings.dimensions or STEP_SIZE, steps)

        summaries = views.summaries(spans)
        compared = {share: summaries[view] for share in shares() if (view := stream_of(share).name) in summaries}
        compared[ORDER.name] = order_vectors[:, 1:]
        weights = choose_weights({share: own @ own[:count].T for share, own in compared.items()}, settings)
        weights = with_fixed(weights | {ORDER.name: _ORDER_GAIN * weights[ORDER.name]}, settings)
        vectors, costs = _weighted(summaries, order_vectors, weights), costs_of(count, len(negatives), len(sampled))
        kernel = vectors @ vectors.T

        def fit(kept: np.ndarray) -> tuple[np.ndarray, float]:
            solver = SVC(C=settings.c or USUAL_C, kernel="precomputed", max_iter=1_000_000)
            solver.fit(kernel[np.ix_(kept, kept)], kept < count, sample_weight=costs[kept])
            return solver.dual_coef_[0] @ vectors[kept[solver.support_]], float(solver.intercept_[0])

        def left_out(place: int) -> float:
            direction, bias = fit(np.delete(np.arange(len(spans)), place))
            return vectors[place] @ direction + bias

        places = range(0, count, -(-count // _MOST_LEFT_OUT))
        usual = np.median([left_out(place) for place in places]) if count > 1 else _USUAL_LEFT_OUT
        threshold = float(_MATCH * (max(usual, _LEAST_LEFT_OUT) + 1) - 1)
        return cls(views, positives, space, weights, *fit(np.arange(len(spans))), threshold)

    def vectors(self, spans: np.ndarray, progress: Progress, shift: int = 0) -> np.ndarray:
        """(spans, size), of unit length. `shift` is as for `Views.cores`."""

        def describe(part: slice) -> np.ndarray:
            progress.check()
            order_vectors = self.order.vectors(self.views.sequences(cores[part]))
            return _weighted(self.views.summaries(cores[part]), order_vectors, self.weights)

        cores = self.views.cores(spans, shift)
        found = in_threads(describe, batch_slices(self.views.lengths(cores)))
        return np.vstack([np.empty((0, len(self.direction))), *found])

    def decide(self, vectors: np.ndarray) -> np.ndarray:
        return vectors @ self.direction + self.bias

    def scores(self, spans: np.ndarray, progress: Progress, shift: int = 0) -> np.ndarray:
        parts = np.split(spans, range(_SPANS_AT_ONCE, len(spans), _SPANS_AT_ONCE))
        return np.concatenate([self.decide(self.vectors(part, progress, shift)) for part in parts])


def _weighted(summaries: dict[str, np.ndarray], order_vectors: np.ndarray, weights: Weights) -> np.ndarray:
    of_views = by_view(weights | {ORDER.name: 0})
    parts = [own * np.sqrt(of_views[view]) for view, own in summaries.items()]
    return unit_rows(np.hstack([*parts, order_vectors * np.sqrt(weights[ORDER.name])]))


def _windows(views: Views, examples: Examples, length: int) -> np.ndarray:
    """What is unmarked of the library's background, in parts of about `length` steps."""
    marks = [*examples.positives, *examples.negatives]
    touched = covered(views.background, marks) > 0
    gaps = [gap for span in views.background[touched].tolist() for gap in uncovered(Span(*span), marks)]
    free = np.concatenate([views.background[~touched], span_array(gaps)])
    if not len(free):  # nearly everything is marked, and the background missed the rest
        return free if examples.negatives else views.background
    lengths = views.lengths(free)
    counts = np.maximum(np.rint(lengths / length), lengths >= min(length / 2, lengths.max())).astype(int)
    owners = np.repeat(np.arange(len(free)), counts)
    within = np.arange(len(owners)) - bounds_of(counts)[owners]
    windows = views.parts(free[owners], *((within + edge) * lengths[owners] // counts[owners] for edge in (0, 1)))
    return windows[np.arange(min(len(windows), _MOST_WINDOWS)) * len(windows) // min(len(windows), _MOST_WINDOWS)]
