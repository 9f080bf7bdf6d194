"""The SVM that scores any span, on its aspects and its Modified score."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.svm import SVC

from shotseek.engine.hmm.sequences import Sequences, batch_slices
from shotseek.engine.library.actor_rows import Lanes
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.pieces import Pieces
from shotseek.engine.library.rows import Runs
from shotseek.engine.library.step_rows import gather
from shotseek.engine.parallel import in_threads
from shotseek.engine.progress import Progress
from shotseek.engine.search.auto import order
from shotseek.engine.search.auto.adaptation import Weights
from shotseek.engine.search.auto.committee import dealt
from shotseek.engine.search.auto.order import OrderSpace
from shotseek.engine.search.auto.shot_model import USUAL_C
from shotseek.engine.search.auto.training_pieces import costs_of
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.moments.aspects import describe, in_steps, trimmed
from shotseek.engine.search.moments.following import lanes_for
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
    lanes: np.ndarray | None  # theirs, where it follows actors
    order: OrderSpace
    weighing: Weighing
    direction: np.ndarray
    bias: float
    left_out: np.ndarray  # each example's score, by an SVM that had not seen it. One example has none.

    @classmethod
    def train(cls, catalogue: Catalogue, examples: Examples, settings: Settings) -> "SpanModel":
        training = TrainingSpans.of(catalogue, examples)
        lanes = lanes_for(catalogue, training, examples.positives, settings.zone)
        views = (lanes is not None and Views.of_actors(catalogue)) or Views.of(catalogue)
        count, marked = len(examples.positives), training.marked
        steps = _sequences(catalogue, training.passages, lanes)
        positive = order.train(steps[:count], settings.states or _STATES)
        negative = order.train(steps[count:], positive.states)
        space, scores = OrderSpace.fitted(positive, negative, settings.dimensions or STEP_SIZE, steps)

        described = describe(views, training.passages, training.shots, lanes)
        # The HMM was fitted to the examples, so its likelihood ratio would flatter one that is left out.
        wanted, unwanted = (committee := dealt(count, marked - count))[0]
        some = np.concatenate([wanted, count + unwanted, np.arange(marked, len(scores))])
        of_some = [[own[some] for own in aspect] for aspect in described]
        weighing = Weighing.chosen(views, of_some, scores[some, 1:], len(wanted), settings)
        suspects = _suspects(weighing.inside().vectors(described, scores), count, marked)
        vectors = np.delete(weighing.vectors(described, scores), suspects, axis=0)
        sampled, left_out, fits = np.arange(marked, len(vectors)), np.zeros(count if count > 1 else 0), []
        for wanted, unwanted in committee:
            own = vectors[np.concatenate([wanted, count + unwanted, sampled])]
            direction, bias, unseen = _fitted(own, len(wanted), len(unwanted), settings)
            left_out[wanted[: len(unseen)]] = unseen
            fits.append((direction, bias))
        directions, biases = zip(*fits, strict=True)
        direction, bias = np.mean(directions, axis=0), float(np.mean(biases))
        return cls(
            views,
            training.positives,
            None if lanes is None else lanes[:count],
            space,
            weighing,
            direction,
            bias,
            left_out,
        )

    @property
    def weights(self) -> Weights:
        return self.weighing.shares

    def measured_from(self, boundary: Boundary) -> "SpanModel":
        """With its scores on the scale of the shots': 0 at the boundary, and -1 for what is ordinary."""
        zero, unit = boundary
        bias, left_out = (self.bias - zero) / unit, (self.left_out - zero) / unit
        return replace(self, direction=self.direction / unit, bias=bias, left_out=left_out)

    def following(self, lane: int) -> "SpanModel":
        return replace(self, views=self.views.following(lane))

    def in_each_lane(self, spans: np.ndarray) -> dict[int, "SpanModel"]:
        """For the lanes that the spans' videos have. One that goes by whole frames is its own only lane."""
        if self.lanes is None:
            return {self.views.lane: self}
        lanes = Lanes.of(self.views.catalogue)
        used = {0}.union(*(lanes.in_video(each)[1].tolist() for each in set(spans["video_id"].tolist())))
        return {lane: self.following(lane) for lane in sorted(used)}

    def vectors(
        self, spans: np.ndarray, progress: Progress, weighing: Weighing | None = None, lanes: np.ndarray | None = None
    ) -> np.ndarray:
        """(spans, size). Spans that are near each other are best given together."""
        if lanes is None and self.lanes is not None:
            lanes = np.full(len(spans), self.views.lane)
        passages, shots = in_steps(self.views.catalogue, spans)

        def of(part: slice) -> np.ndarray:
            progress.check()
            own = None if lanes is None or self.lanes is None else lanes[part]
            scores = self.order.vectors(_sequences(self.views.catalogue, passages[part], own))
            return (weighing or self.weighing).vectors(describe(self.views, passages[part], shots[part], own), scores)

        return np.vstack(list(in_threads(of, batch_slices(lengths_of(passages)))))

    def best_scores(self, spans: np.ndarray, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
        """In whichever lane each scores most, and that lane."""
        scores = {lane: own.scores(spans, progress) for lane, own in self.in_each_lane(spans).items()}
        return np.max(list(scores.values()), axis=0), np.array(list(scores))[np.argmax(list(scores.values()), axis=0)]

    def scores(self, spans: np.ndarray, progress: Progress) -> np.ndarray:
        scores, ordered = np.empty(len(spans)), np.argsort(spans)
        for first in range(0, len(spans), _SPANS_AT_ONCE):
            part = ordered[first : first + _SPANS_AT_ONCE]
            scores[part] = self.vectors(spans[part], progress) @ self.direction + self.bias
        return scores


def _fitted(vectors: np.ndarray, wanted: int, unwanted: int, settings: Settings) -> tuple[Any, Any, np.ndarray]:
    """An SVM's direction and bias, and each wanted example's score by one that has not seen it."""
    kernel = (vectors @ vectors.T).astype(np.float64)
    costs = costs_of(wanted, unwanted, len(vectors) - wanted - unwanted)

    def fit(left_out: np.ndarray) -> tuple[np.ndarray, float]:
        kept = np.delete(np.arange(len(vectors)), left_out)
        solver = SVC(C=settings.c or USUAL_C, kernel="precomputed", max_iter=1_000_000)
        solver.fit(kernel[np.ix_(kept, kept)], kept < wanted, sample_weight=costs[kept])
        return solver.dual_coef_[0].astype(np.float32) @ vectors[kept[solver.support_]], float(solver.intercept_[0])

    def unseen(fold: np.ndarray) -> np.ndarray:
        direction, bias = fit(fold)
        return vectors[fold] @ direction + bias

    folds = np.array_split(np.arange(wanted), min(wanted, _FOLDS)) if wanted > 1 else []
    return *fit(np.empty(0, int)), np.concatenate([np.empty(0), *map(unseen, folds)])


def _suspects(vectors: np.ndarray, examples: int, marked: int) -> np.ndarray:
    """The places of the sampled negatives that are so like the examples that they may be matches."""
    total, own = vectors[:examples].sum(axis=0), np.square(vectors[:examples]).sum()
    among = (total @ total - own) / (examples * (examples - 1)) if examples > 1 else own
    likeness = vectors[marked:] @ total / examples
    count = np.clip(
        np.sum(likeness > _SUSPECT * among), *np.multiply([_FEWEST_SUSPECTS, _MOST_SUSPECTS], len(likeness))
    )
    return marked + np.argsort(-likeness, kind="stable")[: int(count)]


def _sequences(catalogue: Catalogue, passages: np.ndarray, lanes: np.ndarray | None) -> Sequences:
    """Local motion as it is stored, for the HMMs. A long passage gives its middle."""
    steps, cores = Pieces.of(catalogue).steps, trimmed(passages)
    videos, spare = steps.in_videos(cores["video_id"]), np.maximum(lengths_of(cores) - _MOST_STEPS, 0)
    runs = Runs(cores["first"] + spare // 2, lengths_of(cores) - spare)
    if lanes is None:
        return gather(steps.values, Runs(videos.firsts + runs.firsts, runs.lengths))
    video_ids, numbers, lanes = cores["video_id"].repeat(runs.lengths), runs.numbers(), lanes.repeat(runs.lengths)
    values = np.empty((len(numbers), STEP_SIZE), np.float16)
    for lane in np.unique(lanes):
        values[lanes == lane] = Lanes.of(catalogue).read(video_ids[lanes == lane], numbers[lanes == lane], lane)
    return gather(values, Runs(runs.lengths.cumsum() - runs.lengths, runs.lengths))
