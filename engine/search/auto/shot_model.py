"""Training for one query: the HMMs, the streams' weights, and the SVM on their combined kernel."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.svm import SVC

from shotseek.engine.progress import Progress
from shotseek.engine.search.auto import loops, order
from shotseek.engine.search.auto.adaptation import choose_model, choose_weights, usual_weights
from shotseek.engine.search.auto.order import OrderSpace
from shotseek.engine.search.auto.space import Space, by_value
from shotseek.engine.search.auto.training_pieces import TrainingPieces
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.paper.observations import gather
from shotseek.engine.search.paper.svm import STAGE
from shotseek.engine.search.settings import Settings

USUAL_C = 3.0


@dataclass(frozen=True)
class ShotModel:
    """The kernel is the cosine between pieces, each its vector, looks and Modified score, weighted by stream."""

    space: Space
    order: OrderSpace
    weights: np.ndarray  # for each of WEIGHTED
    shot_part: np.ndarray  # the SVM's direction in the space, before weighting
    looks_part: np.ndarray
    order_part: np.ndarray
    bias: float
    direction: np.ndarray  # for stored vectors, of an SVM on the shot kernel alone: the first stage has no HMM
    looks_direction: np.ndarray  # that SVM's, for looks

    @classmethod
    def train(cls, space: Space, examples: Examples, settings: Settings, progress: Progress) -> "ShotModel":
        progress.report("Training the positive HMM", 0.0)
        usual = usual_weights(settings, looks=bool(space.looks))
        training = TrainingPieces.of(space, examples, _shot_weights(usual))
        count = training.positives
        steps = gather(space.pieces.steps, space.pieces.step_ranges(training.spans))
        positive, dimensions = choose_model(steps[:count], steps, settings)
        progress.report("Training the negative HMM", 0.2)
        negative = order.train(steps[count:], positive.states)
        order_space, order_vectors = OrderSpace.fitted(positive, negative, dimensions, steps)

        progress.report(STAGE, 0.4)
        kernels = np.concatenate([training.kernels, (order_vectors @ order_vectors.T)[None]])
        to_examples = kernels[:, :, :count].copy()
        # The HMM was fitted to the examples, so its likelihood ratio would flatter one that is held out.
        to_examples[-1] -= np.outer(order_vectors[:, 0], order_vectors[:count, 0])
        weights = choose_weights(to_examples, settings)
        coefficients, bias = _fit_svm(np.tensordot(weights, kernels, axes=1), training, settings)

        shot_weights = _shot_weights(weights)
        alone, _ = _fit_svm(np.tensordot(shot_weights, training.kernels, axes=1), training, settings)
        direction = training.combined(space, alone) * space.gains * by_value(shot_weights)
        parts = training.combined(space, coefficients), coefficients @ training.looks, coefficients @ order_vectors
        return cls(space, order_space, weights, *parts, bias, direction, shot_weights[-1] * alone @ training.looks)

    def order_vectors(self, pieces: np.ndarray) -> np.ndarray:
        stored = self.space.pieces
        return self.order.vectors(gather(stored.steps, stored.step_ranges(stored.spans(pieces))))

    def decide(self, pieces: np.ndarray, order_vectors: np.ndarray) -> np.ndarray:
        stored, along = self.space.pieces, self.shot_part * self._roots
        gains = self.space.gains * self._roots
        products, squares = loops.projections(stored.vectors, stored.rows[pieces], self.space.centre, gains, along)
        looks = self.space.looks.vectors(stored.spans(pieces))
        for weight, vectors, part in zip(
            self.weights[-2:], (looks, order_vectors), (self.looks_part, self.order_part), strict=True
        ):
            products += weight * (vectors @ part)
            squares += weight * np.square(vectors).sum(axis=1)
        return products / (np.sqrt(squares) + 1e-6) + self.bias

    def kernel(self, pieces: np.ndarray, order_vectors: np.ndarray) -> np.ndarray:
        """(pieces, pieces)"""
        vectors = self.space.vectors(pieces, self.space.gains * self._roots)
        looks = self.space.looks.vectors(self.space.pieces.spans(pieces))
        products = vectors @ vectors.T + self.weights[-1] * (order_vectors @ order_vectors.T)
        products += self.weights[-2] * (looks @ looks.T)
        lengths = np.sqrt(np.diag(products)) + 1e-6
        return products / lengths / lengths[:, None]

    @cached_property
    def _roots(self) -> np.ndarray:
        return by_value(np.sqrt(self.weights[:-1]))


def _fit_svm(products: np.ndarray, training: TrainingPieces, settings: Settings) -> tuple[np.ndarray, float]:
    """On the cosines. Returns a coefficient for each training vector as it is, and the bias."""
    lengths = np.sqrt(np.diag(products)) + 1e-6
    wanted = np.arange(len(products)) < training.positives
    solver = SVC(C=settings.c or USUAL_C, kernel="precomputed", max_iter=1_000_000)
    solver.fit(products / lengths / lengths[:, None], wanted, sample_weight=training.costs)
    coefficients = np.zeros(len(products))
    coefficients[solver.support_] = solver.dual_coef_[0] / lengths[solver.support_]
    return coefficients, float(solver.intercept_[0])


def _shot_weights(weights: np.ndarray) -> np.ndarray:
    """Where order is all that counts, the first stage goes by the usual shares."""
    return weights[:-1] if weights[:-1].any() else usual_weights(Settings(), looks=False)[:-1]
