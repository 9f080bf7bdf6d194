"""The SVM that scores any span, on its aspects and its Modified score."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.svm import SVC

from shotseek.engine.hmm.sequences import Sequences, batch_slices
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.library.rows import Runs
from shotseek.engine.library.step_rows import gather
from shotseek.engine.parallel import in_threads
from shotseek.engine.progress import Progress
from shotseek.engine.search.auto import order
from shotseek.engine.search.auto.adaptation import Weights
from shotseek.engine.search.auto.order import OrderSpace
from shotseek.engine.search.auto.shot_model import USUAL_C
from shotseek.engine.search.auto.training_pieces import costs_of
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.moments.aspects import describe, in_steps, trimmed
from shotseek.engine.search.moments.threshold import Boundary
from shotseek.engine.search.moments.training_spans import TrainingSpans
from shotseek.engine.search.moments.weighing import Weighing
from shotseek.engine.search.settings import Settings
from shotseek.engine.streams.local.vocabulary import STEP_SIZE
from shotseek.engine.takes.steps import lengths_of
from shotseek.engine.takes.views import Views

_SPANS_AT_ONCE = 4096
_STATES = 4
_MOST_STEPS = 75  # of a span, that the HMMs see
_FEWEST_SUSPECTS, _MOST_SUSPECTS = 0.05, 0.3  # shares of the sampled negatives
_SUSPECT = 0.6  # of the examples' likeness to each other
_FOLDS = 8


@dataclass(frozen=True)
class SpanModel:
    views: Views
    positives: np.ndarray  # spans
    order: OrderSpace
    weighing: Weighing
    direction: np.ndarray
    bias: float
    left_out: np.ndarray  # each example's score, by an SVM that had not seen it. One example has none.

    @classmethod
    def train(cls, catalogue: Catalogue, examples: Examples, settings: Settings) -> "SpanModel":
        views, training = Views.of(catalogue), TrainingSpans.of(catalogue, examples)
        count, marked = len(examples.positives), training.marked
        steps = _sequences(catalogue, training.passages)
        positive = order.train(steps[:count], settings.states or _STATES)
        negative = order.train(steps[count:], positive.states)
        space, scores = OrderSpace.fitted(positive, negative, settings.dimensions or STEP_SIZE, steps)

        described = describe(views, training.passages, training.shots)
        # The HMM was fitted to the examples, so its likelihood ratio would flatter one that is left out.
        weighing = Weighing.chosen(views, described, scores[:, 1:], count, settings)
        suspects = _suspects(weighing.inside().vectors(described, scores), count, marked)
        vectors = np.delete(weighing.vectors(described, scores), suspects, axis=0)
        kernel, costs = (vectors @ vectors.T).astype(np.float64), costs_of(count, marked - count, len(vectors) - marked)

        def fit(left_out: np.ndarray) -> tuple[np.ndarray, float]:
            kept = np.delete(np.arange(len(vectors)), left_out)
            solver = SVC(C=settings.c or USUAL_C, kernel="precomputed", max_iter=1_000_000)
            solver.fit(kernel[np.ix_(kept, kept)], kept < count, sample_weight=costs[kept])
            return solver.dual_coef_[0].astype(np.float32) @ vectors[kept[solver.support_]], float(solver.intercept_[0])

        def unseen(fold: np.ndarray) -> np.ndarray:
            direction, bias = fit(fold)
            return vectors[fold] @ direction + bias

        folds = np.array_split(np.arange(count), min(count, _FOLDS)) if count > 1 else []
        left_out = np.concatenate([np.empty(0), *map(unseen, folds)])
        direction, bias = fit(np.empty(0, int))
        return cls(views, training.positives, space, weighing, direction, bias, left_out)

    @property
    def weights(self) -> Weights:
        return self.weighing.shares

    def measured_from(self, boundary: Boundary) -> "SpanModel":
        """With its scores on the scale of the shots': 0 at the boundary, and -1 for what is ordinary."""
        zero, unit = boundary
        bias, left_out = (self.bias - zero) / unit, (self.left_out - zero) / unit
        return replace(self, direction=self.direction / unit, bias=bias, left_out=left_out)

    def vectors(self, spans: np.ndarray, progress: Progress, weighing: Weighing | None = None) -> np.ndarray:
        """(spans, size). Spans that are near each other are best given together."""
        passages, shots = in_steps(self.views.catalogue, spans)

        def of(part: slice) -> np.ndarray:
            progress.check()
            scores = self.order.vectors(_sequences(self.views.catalogue, passages[part]))
            return (weighing or self.weighing).vectors(describe(self.views, passages[part], shots[part]), scores)

        return np.vstack(list(in_threads(of, batch_slices(lengths_of(passages)))))

    def scores(self, spans: np.ndarray, progress: Progress) -> np.ndarray:
        scores, ordered = np.empty(len(spans)), np.argsort(spans)
        for first in range(0, len(spans), _SPANS_AT_ONCE):
            part = ordered[first : first + _SPANS_AT_ONCE]
            scores[part] = self.vectors(spans[part], progress) @ self.direction + self.bias
        return scores


def _suspects(vectors: np.ndarray, examples: int, marked: int) -> np.ndarray:
    """The places of the sampled negatives that are so like the examples that they may be matches."""
    kernel = vectors @ vectors[:examples].T
    among = kernel[:examples][~np.eye(examples, dtype=bool)].mean() if examples > 1 else kernel[0, 0]
    likeness = kernel[marked:].mean(axis=1)
    count = np.clip(
        np.sum(likeness > _SUSPECT * among), *np.multiply([_FEWEST_SUSPECTS, _MOST_SUSPECTS], len(likeness))
    )
    return marked + np.argsort(-likeness, kind="stable")[: int(count)]


def _sequences(catalogue: Catalogue, passages: np.ndarray) -> Sequences:
    """Local motion as it is stored, for the HMMs. A long passage gives its middle."""
    steps, cores = Pieces.of(catalogue).steps, trimmed(passages)
    videos, spare = steps.in_videos(cores["video_id"]), np.maximum(lengths_of(cores) - _MOST_STEPS, 0)
    return gather(steps.values, Runs(videos.firsts + cores["first"] + spare // 2, lengths_of(cores) - spare))
