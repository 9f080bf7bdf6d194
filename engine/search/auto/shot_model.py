"""Training for one query: the HMMs, the streams' weights, and the SVM on their combined kernel."""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from sklearn.svm import SVC

from shotseek.engine.progress import Progress
from shotseek.engine.search.auto import loops, order
from shotseek.engine.search.auto.adaptation import Weights, choose_model, choose_weights, usual_weights, weighted_sum
from shotseek.engine.search.auto.order import OrderSpace
from shotseek.engine.search.auto.shortlist import Scan
from shotseek.engine.search.auto.space import Space, by_value
from shotseek.engine.search.auto.training_pieces import TrainingPieces
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.paper.svm import STAGE
from shotseek.engine.search.settings import Settings
from shotseek.engine.streams.local.local_motion import ORDER
from shotseek.engine.streams.local.vectors import VECTOR_PARTS

USUAL_C = 3.0


@dataclass(frozen=True)
class ShotModel:
    """The kernel is the cosine between pieces: their vectors, pooled streams and Modified scores, weighted by share."""

    space: Space
    order: OrderSpace
    weights: Weights
    vector_part: np.ndarray  # the SVM's direction in the space, before weighting
    other_parts: dict[str, np.ndarray]  # by share, for the pooled streams and order
    bias: float
    direction: np.ndarray  # for stored vectors, of an SVM that leaves order out: the first stage has no HMM
    pooled_directions: dict[str, np.ndarray]  # that SVM's

    @classmethod
    def train(cls, space: Space, examples: Examples, settings: Settings, progress: Progress) -> "ShotModel":
        progress.report("Training the positive HMM", 0.0)
        usual = usual_weights(settings, [*VECTOR_PARTS, *space.pooled, ORDER.name])
        training = TrainingPieces.of(space, examples, _for_scanning(usual))
        count = training.positives
        steps = space.pieces.steps.sequences(training.spans)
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
        coefficients, bias = _fit_svm(weighted_sum(kernels, weights), training, settings)
        others = training.pooled | {ORDER.name: order_vectors}
        parts = training.combined(space, coefficients), {name: coefficients @ own for name, own in others.items()}

        scanning = _for_scanning(weights)
        alone, _ = _fit_svm(weighted_sum(training.kernels, scanning), training, settings)
        direction = training.combined(space, alone) * space.gains * by_value(scanning)
        pooled = {name: scanning[name] * alone @ own for name, own in training.pooled.items() if scanning[name]}
        return cls(space, order_space, weights, *parts, bias, direction, pooled)

    def scan(self) -> Scan:
        """What the first stage scores by."""
        codes = self.space.pieces.vocabulary.code_direction(self.direction)
        extras = [self.space.pooled[name].scan(direction) for name, direction in self.pooled_directions.items()]
        return Scan(codes, reduce(np.add, extras)) if extras else Scan(codes)

    def order_vectors(self, pieces: np.ndarray) -> np.ndarray:
        return self.order.vectors(self.space.pieces.steps.sequences(self.space.pieces.spans(pieces)))

    def decide(self, pieces: np.ndarray, order_vectors: np.ndarray) -> np.ndarray:
        stored, along = self.space.pieces, self.vector_part * self._roots
        gains = self.space.gains * self._roots
        products, squares = loops.projections(stored.vectors, stored.rows[pieces], self.space.centre, gains, along)
        for name, vectors in self._others(pieces, order_vectors).items():
            products += self.weights[name] * (vectors @ self.other_parts[name])
            squares += self.weights[name] * np.square(vectors).sum(axis=1)
        return products / (np.sqrt(squares) + 1e-6) + self.bias

    def kernel(self, pieces: np.ndarray, order_vectors: np.ndarray) -> np.ndarray:
        """(pieces, pieces)"""
        vectors = self.space.vectors(pieces, self.space.gains * self._roots)
        others = {name: own @ own.T for name, own in self._others(pieces, order_vectors).items()}
        products = vectors @ vectors.T + weighted_sum(others, self.weights)
        lengths = np.sqrt(np.diag(products)) + 1e-6
        return products / lengths / lengths[:, None]

    def _others(self, pieces: np.ndarray, order_vectors: np.ndarray) -> dict[str, np.ndarray]:
        return self.space.pooled_vectors(self.space.pieces.spans(pieces)) | {ORDER.name: order_vectors}

    @cached_property
    def _roots(self) -> np.ndarray:
        return np.sqrt(by_value(self.weights))


def _fit_svm(products: np.ndarray, training: TrainingPieces, settings: Settings) -> tuple[np.ndarray, float]:
    """On the cosines. Returns a coefficient for each training vector as it is, and the bias."""
    lengths = np.sqrt(np.diag(products)) + 1e-6
    wanted = np.arange(len(products)) < training.positives
    solver = SVC(C=settings.c or USUAL_C, kernel="precomputed", max_iter=1_000_000)
    solver.fit(products / lengths / lengths[:, None], wanted, sample_weight=training.costs)
    coefficients = np.zeros(len(products))
    coefficients[solver.support_] = solver.dual_coef_[0] / lengths[solver.support_]
    return coefficients, float(solver.intercept_[0])


def _for_scanning(weights: Weights) -> Weights:
    """Where order is all that counts, the first stage goes by the usual shares."""
    has_others = any(weight for name, weight in weights.items() if name != ORDER.name)
    return weights if has_others else usual_weights(Settings(), [*VECTOR_PARTS, ORDER.name])
