"""Training for one query: the HMMs, the streams' weights, and the SVM on their combined kernel."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import median_abs_deviation
from sklearn import config_context
from sklearn.svm import SVC

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.scanned import CODES
from shotseek.engine.parallel import in_threads
from shotseek.engine.progress import Progress
from shotseek.engine.search.auto import loops, order
from shotseek.engine.search.auto.adaptation import Weights, choose_model, choose_weights, usual_weights, weighted_sum
from shotseek.engine.search.auto.order import OrderSpace
from shotseek.engine.search.auto.shortlist import Extras, Scan, members
from shotseek.engine.search.auto.space import Space, by_value
from shotseek.engine.search.auto.subjects import Subjects
from shotseek.engine.search.auto.training_pieces import TrainingPieces
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.paper.svm import STAGE
from shotseek.engine.search.settings import Settings
from shotseek.engine.streams.local.local_motion import ORDER
from shotseek.engine.streams.local.vectors import VECTOR_PARTS, VECTOR_SIZE

USUAL_C = 3.0
_OUTLYING = 4  # standard deviations
_USUAL_LIKENESS, _USUAL_SPREAD = 0.3, 0.09
_KERNEL_EDGES = np.linspace(0, VECTOR_SIZE, 9).astype(int).tolist()  # parts that stay in the processor's cache
_MOST_KEPT = 48  # marks of each kind, for a second look at the best candidates


@dataclass(frozen=True)
class ShotModel:
    """The kernel is the cosine between pieces: their vectors, pooled streams and Modified scores, weighted by share."""

    space: Space
    subjects: Subjects
    order: OrderSpace
    weights: Weights
    vector_part: np.ndarray  # the SVM's direction in the space, before weighting
    other_parts: dict[str, np.ndarray]  # by share, for the pooled streams and order
    bias: float
    direction: np.ndarray  # for stored vectors, of an SVM that leaves order out: the first stage has no HMM
    pooled_directions: dict[str, np.ndarray]  # that SVM's
    unrejected: "Decision | None"  # of an SVM that has none of the unwanted marks, if there are any
    marked: np.ndarray  # unit vectors, whose products are the kernel: of some wanted examples, then some unwanted
    wanted: int  # how many of them are
    spread: float  # of the background's mean kernel to the wanted examples

    @classmethod
    def train(cls, catalogue: Catalogue, examples: Examples, settings: Settings, progress: Progress) -> "ShotModel":
        progress.report("Training the positive HMM", 0.0)
        subjects = Subjects.of(catalogue, examples, settings.zone)
        space = Space.of(catalogue, close=subjects.close)
        usual = usual_weights(settings, [*VECTOR_PARTS, *space.pooled, ORDER.name])
        trainings = (TrainingPieces.of(space, examples, own, _for_scanning(usual)) for own in subjects.dealt())
        count = (training := next(trainings)).positives
        steps = space.framings.sequences(training.spans, training.actors)
        positive, dimensions = choose_model(steps[:count], steps, settings)
        progress.report("Training the negative HMM", 0.2)
        negative = order.train(steps[count:], positive.states)
        order_space, order_vectors = OrderSpace.fitted(positive, negative, dimensions, steps)

        progress.report(STAGE, 0.4)
        kernels = training.kernels | {ORDER.name: order_vectors @ order_vectors.T}
        to_examples = {name: kernel[:, :count] for name, kernel in kernels.items()}
        # The HMM was fitted to the examples, so its likelihood ratio would flatter one that is held out.
        to_examples[ORDER.name] = order_vectors[:, 1:] @ order_vectors[:count, 1:].T
        weights = choose_weights(to_examples, settings)
        fits = [_Fit.of(space, training, order_vectors, weights, settings)]
        for further in trainings:
            progress.check()
            own = order_space.vectors(space.framings.sequences(further.spans, further.actors))
            fits.append(_Fit.of(space, further, own, weights, settings))

        others = training.pooled | {ORDER.name: order_vectors}
        kept = [
            own[:: 1 + len(own) // _MOST_KEPT] for own in np.split(np.arange(len(training.marked_vectors)), [count])
        ]
        some = np.concatenate(kept)
        in_vectors = training.marked_vectors[some] * np.sqrt(by_value(weights))
        marked = order.unit_rows(_joined([in_vectors], {name: own[some] for name, own in others.items()}, weights))
        spread = _spread(weighted_sum(kernels, weights), training)
        plain = None
        if subjects.unwanted and len(training.sampled):
            plain = _decision(
                space, training.unrejected(), order_vectors[training.unrejected_places], weights, settings
            )
        return cls(space, subjects, order_space, weights, *_Fit.mean(fits), plain, marked, len(kept[0]), spread)

    def without_rejections(self) -> "ShotModel":
        """For `decide`, on the scale that a search has before anything is rejected."""
        return replace(self, **self.unrejected._asdict()) if self.unrejected else self

    @cached_property
    def scanning(self) -> dict[str, np.ndarray]:
        """The first stage's directions, for the rows of each store as they are seen."""
        vocabulary = self.space.pieces.vocabulary
        return {CODES: vocabulary.code_direction(self.direction) / vocabulary.code_worths} | self.pooled_directions

    def scan(self, rows: np.ndarray | None = None) -> Scan:
        """What the first stage scores by. It holds for some shots, or for all."""
        codes, framings = self.space.pieces.vocabulary.code_direction(self.direction), self.space.framings
        if not self.pooled_directions:
            return Scan(codes)
        pieces = None if rows is None else members(framings.pieces.bounds, rows)[0]
        close, actors, owners = None, framings.close, framings.close_owners
        if rows is not None and pieces is not None:
            close = members(framings.bounds, rows)[0]
            actors, owners = actors[close], pieces.searchsorted(owners[close])
        wide, near = [], []
        for name, direction in self.pooled_directions.items():
            wide.append(own := self.space.pooled[name].scan(direction, pieces))
            near.append(self.space.pooled[name].scan_actors(direction, actors, own[owners]))
        return Scan(codes, Extras(reduce(np.add, wide), pieces), Extras(reduce(np.add, near), close))

    def order_vectors(self, framings: np.ndarray) -> np.ndarray:
        own = self.space.framings
        return self.order.vectors(own.sequences(own.spans(framings), own.actors_of(framings)))

    def decide(self, framings: np.ndarray, order_vectors: np.ndarray) -> np.ndarray:
        along, gains = self.vector_part * self._roots, self.space.gains * self._roots
        products, squares = np.empty((2, len(framings)))
        for own, vectors, rows in self.space.framings.stored(framings):
            products[own], squares[own] = loops.projections(vectors, rows, self.space.centre, gains, along)
        for name, vectors in self._others(framings, order_vectors).items():
            products += self.weights[name] * (vectors @ self.other_parts[name])
            squares += self.weights[name] * np.square(vectors).sum(axis=1)
        return products / (np.sqrt(squares) + 1e-6) + self.bias

    def kernel(self, framings: np.ndarray, order_vectors: np.ndarray) -> np.ndarray:
        """Of the `marked`, and then of these, to each other."""
        known, stored, gains = len(self.marked), self.space.framings.vectors(framings), self.space.gains * self._roots
        others = _joined([], self._others(framings, order_vectors), self.weights)

        def products(part: slice) -> np.ndarray:
            own = np.empty((known + len(framings), part.stop - part.start), np.float32)
            own[:known] = self.marked[:, part]
            loops.place(stored, part.start, self.space.centre[part], gains[part], own[known:])
            return own @ own.T

        others = np.vstack([self.marked[:, VECTOR_SIZE:], others])
        parts = map(slice, _KERNEL_EDGES, _KERNEL_EDGES[1:])
        found = np.asarray(sum(in_threads(products, parts), others @ others.T), np.float64)
        lengths = np.sqrt(found.diagonal()) + 1e-6
        return found / lengths / lengths[:, None]

    @cached_property
    def likeness(self) -> float:
        """The wanted examples' mean kernel to each other."""
        if (count := self.wanted) < 2:
            return _USUAL_LIKENESS
        return float(np.square(self.marked[:count].sum(axis=0)).sum() - count) / (count * (count - 1))

    def _others(self, framings: np.ndarray, order_vectors: np.ndarray) -> dict[str, np.ndarray]:
        own, used = self.space.framings, (name for name in self.other_parts if self.weights[name])
        return self.space.pooled_vectors(own.spans(framings), own.actors_of(framings), used) | {
            ORDER.name: order_vectors
        }

    @cached_property
    def _roots(self) -> np.ndarray:
        return np.sqrt(by_value(self.weights))


class Decision(NamedTuple):
    """A `ShotModel`'s fields of these names."""

    vector_part: np.ndarray
    other_parts: dict[str, np.ndarray]
    bias: float


def _decision(
    space: Space, training: TrainingPieces, order_vectors: np.ndarray, weights: Weights, settings: Settings
) -> Decision:
    kernels = training.kernels | {ORDER.name: order_vectors @ order_vectors.T}
    coefficients, bias = _fit_svm(weighted_sum(kernels, weights), training, settings)
    others = {name: coefficients @ own for name, own in (training.pooled | {ORDER.name: order_vectors}).items()}
    return Decision(training.combined(space, coefficients), others, bias)


class _Fit(NamedTuple):
    """A `ShotModel`'s fields of these names."""

    vector_part: np.ndarray
    other_parts: dict[str, np.ndarray]
    bias: float
    direction: np.ndarray
    pooled_directions: dict[str, np.ndarray]

    @classmethod
    def of(
        cls, space: Space, training: TrainingPieces, order_vectors: np.ndarray, weights: Weights, settings: Settings
    ) -> "_Fit":
        scanning = _for_scanning(weights)
        alone, _ = _fit_svm(weighted_sum(training.kernels, scanning), training, settings)
        direction = training.combined(space, alone) * space.gains * by_value(scanning)
        pooled = {name: scanning[name] * alone @ own for name, own in training.pooled.items() if scanning[name]}
        return cls(*_decision(space, training, order_vectors, weights, settings), direction, pooled)

    @classmethod
    def mean(cls, fits: list["_Fit"]) -> "_Fit":
        def of(values: Sequence[Any]) -> Any:
            if isinstance(values[0], dict):
                return {name: of([each[name] for each in values]) for name in values[0]}
            return sum(values) / len(values)

        return cls(*map(of, zip(*fits, strict=True)))


def _joined(first: list[np.ndarray], others: dict[str, np.ndarray], weights: Weights) -> np.ndarray:
    parts = (own * weights[name] ** 0.5 for name, own in others.items() if weights[name] or name == ORDER.name)
    return np.hstack([*first, *parts], dtype=np.float32)


def _fit_svm(products: np.ndarray, training: TrainingPieces, settings: Settings) -> tuple[np.ndarray, float]:
    """On the cosines. Returns a coefficient for each training vector as it is, and the bias."""
    lengths = np.sqrt(np.diag(products)) + 1e-6
    wanted = np.arange(len(products)) < training.positives
    solver = SVC(C=settings.c or USUAL_C, kernel="precomputed", max_iter=1_000_000)
    with config_context(assume_finite=True, skip_parameter_validation=True):  # checking takes longer than fitting
        solver.fit(products / lengths / lengths[:, None], wanted, sample_weight=training.costs)
    coefficients = np.zeros(len(products))
    coefficients[solver.support_] = solver.dual_coef_[0] / lengths[solver.support_]
    return coefficients, float(solver.intercept_[0])


def _spread(products: np.ndarray, training: TrainingPieces) -> float:
    """A match that is left in a small sample would count for more than all the rest, so it is passed over."""
    lengths, count, first = np.sqrt(np.diag(products)) + 1e-6, training.positives, len(training.marked_vectors)
    likeness = (products[first:, :count] / lengths[:count]).mean(axis=1) / lengths[first:]
    if len(likeness) < 2:
        return _USUAL_SPREAD
    usual = likeness <= np.median(likeness) + _OUTLYING * median_abs_deviation(likeness, scale="normal")
    return float(likeness[usual].std()) + 0.01


def _for_scanning(weights: Weights) -> Weights:
    """Where order is all that counts, the first stage goes by the usual shares."""
    has_others = any(weight for name, weight in weights.items() if name != ORDER.name)
    return weights if has_others else usual_weights(Settings(), [*VECTOR_PARTS, ORDER.name])
