"""The SVM that scores a span: on its mean steps, and its Modified score."""

from dataclasses import dataclass

import numpy as np
from sklearn.svm import SVC

from shotseek.engine.hmm.sequences import batch_slices, bounds_of
from shotseek.engine.library.catalogue import span_array
from shotseek.engine.parallel import in_threads
from shotseek.engine.progress import Progress
from shotseek.engine.ranking.auto import order
from shotseek.engine.ranking.auto.adaptation import choose_weights
from shotseek.engine.ranking.auto.order import OrderSpace, unit_rows
from shotseek.engine.ranking.auto.training_set import costs_of, example_parts, unsuspected
from shotseek.engine.ranking.examples import Examples
from shotseek.engine.ranking.moments.views import VIEW_OF_STREAM, VIEWS, Views
from shotseek.engine.ranking.settings import Settings
from shotseek.engine.ranking.spans import covered, uncovered
from shotseek.engine.timeline import Span

_C = 3.0
_MOST_WINDOWS = 400
_ORDER = 0.5
_STATES = 4


@dataclass(frozen=True)
class Judge:
    views: Views
    positives: np.ndarray  # spans
    order: OrderSpace
    weights: np.ndarray  # for each of WEIGHTED
    direction: np.ndarray
    bias: float

    @classmethod
    def train(cls, views: Views, examples: Examples, settings: Settings) -> "Judge":
        positives, negatives = (
            span_array([part for span in spans for part in example_parts(views.pieces, span)])
            for spans in (examples.positives, examples.negatives)
        )
        count = len(positives)
        sampled = _windows(views, examples, int(views.lengths(positives).mean()))
        if len(sampled):
            wanted = unit_rows(views.means("motion", positives)).mean(axis=0)
            sampled = sampled[unsuspected(unit_rows(views.means("motion", sampled)) @ wanted)]
        spans = np.concatenate([positives, negatives, sampled])
        steps = views.sequences(spans)
        positive = order.train(steps[:count], settings.states or _STATES)
        negative = order.train(steps[count:], positive.states)
        space, order_vectors = OrderSpace.fitted(positive, negative, settings.dimensions or 56, steps)

        parts = [*_summaries(views, spans), order_vectors]
        to_examples = [part @ part[:count].T for part in (*parts[:-1], order_vectors[:, 1:])]
        weights = choose_weights(
            np.array([*(to_examples[view] for view in VIEW_OF_STREAM[:-1]), to_examples[-1]]), settings
        )
        solver = SVC(C=settings.c or _C, kernel="linear", max_iter=1_000_000)
        costs = costs_of(count, len(negatives), len(sampled))
        solver.fit(_joined(parts, weights), np.arange(len(spans)) < count, sample_weight=costs)
        return cls(views, positives, space, weights, solver.coef_[0], float(solver.intercept_[0]))

    def scores(self, spans: np.ndarray, progress: Progress) -> np.ndarray:
        def score(part: slice) -> np.ndarray:
            progress.check()
            parts = [*_summaries(self.views, spans[part]), self.order.vectors(self.views.sequences(spans[part]))]
            return _joined(parts, self.weights) @ self.direction + self.bias

        return np.concatenate([np.empty(0), *in_threads(score, batch_slices(self.views.lengths(spans)))])


def _summaries(views: Views, spans: np.ndarray) -> list[np.ndarray]:
    """A camera that stands still has no direction, so its mean keeps its length."""
    return [views.means(view, spans) if view == "camera" else unit_rows(views.means(view, spans)) for view in VIEWS]


def _joined(parts: list[np.ndarray], weights: np.ndarray) -> np.ndarray:
    shares = [*np.bincount(VIEW_OF_STREAM[:-1], weights[:-1]), weights[-1]]
    return unit_rows(np.hstack([part * share**0.5 for part, share in zip(parts, shares, strict=True)]))


def _windows(views: Views, examples: Examples, length: int) -> np.ndarray:
    """What is unmarked of the library's background, in parts of about `length` steps."""
    marks = [*examples.positives, *examples.negatives]
    touched = covered(views.background, marks) > 0
    gaps = [gap for span in views.background[touched].tolist() for gap in uncovered(Span(*span), marks)]
    free = np.concatenate([views.background[~touched], span_array(gaps)])
    if not len(free):
        return free if examples.negatives else views.background
    lengths = views.lengths(free)
    counts = np.maximum(np.rint(lengths / length), lengths >= min(length / 2, lengths.max())).astype(int)
    owners = np.repeat(np.arange(len(free)), counts)
    within = np.arange(len(owners)) - bounds_of(counts)[owners]
    windows = views.parts(free[owners], *((within + edge) * lengths[owners] // counts[owners] for edge in (0, 1)))
    return windows[np.arange(min(len(windows), _MOST_WINDOWS)) * len(windows) // min(len(windows), _MOST_WINDOWS)]
