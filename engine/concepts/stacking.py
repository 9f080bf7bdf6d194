"""Combining several systems' scores. Both ways learn only from images that those systems never trained on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC

from shotseek.engine.concepts.images import Labelled
from shotseek.engine.concepts.ranks import average_precisions
from shotseek.engine.parallel import in_threads

Outputs = Mapping[str, np.ndarray]  # each system's (images, concepts)
Report = Callable[[float], None]

_FOLDS = 4
_COSTS = (1.0, 10.0)
_GAMMAS = (0.1, 0.5)  # times the mean squared distance's inverse
_OWN_SHARE = 0.7  # of the distance, in a concept's SVM, that lies in that concept's own posteriors
_BLEND_PULL = 1.0  # toward the usual weights
_LEAST_WEIGHT = 0.05


def _roots(outputs: Outputs, inputs: list[str]) -> np.ndarray:
    """(images, concepts, inputs). Most posteriors are tiny, and their roots are better spread."""
    stacked = np.stack([outputs[name] for name in inputs], axis=-1)
    return (np.sign(stacked) * np.sqrt(np.abs(stacked))).astype(np.float32)


def _folds(check: Labelled) -> list[np.ndarray]:
    """Which images each fold leaves out: whole videos, or whole ranges where there are too few videos."""
    groups = check.groups if len(np.unique(check.groups[check.known])) >= _FOLDS else check.ranges
    places = np.unique(groups, return_inverse=True)[1]
    return [places % _FOLDS == fold for fold in range(min(_FOLDS, places.max() + 1))]


@dataclass(frozen=True)
class Stack:
    """Section 4: for each concept, an RBF SVM on every system's posteriors of every concept."""

    inputs: list[str]
    support: np.ndarray  # (images, concepts, inputs)
    gamma: float
    coefficients: np.ndarray  # (images + 1, concepts), the last row being the bias

    @classmethod
    def train(cls, outputs: Outputs, check: Labelled, report: Report) -> tuple["Stack", np.ndarray]:
        """It, and its scores for the check set, each from SVMs that were trained without that image's video."""
        inputs = list(outputs)
        support, folds = _roots(outputs, inputs), _folds(check)
        distances = _Distances(support, support)
        options = list(product(_GAMMAS, _COSTS))

        def held_out(concept: int) -> np.ndarray:
            scores, own = np.empty((len(options), len(check))), distances.of(concept)
            for place, (gamma, cost) in enumerate(options):
                kernel = np.exp(-gamma * own)
                for fold in folds:
                    kept = np.flatnonzero(~fold)
                    found = _fit(kernel[kept][:, kept], check.truth[kept, concept], check.costs[kept], cost)
                    scores[place, fold] = kernel[fold][:, kept] @ found[:-1] + found[-1]
            return scores

        concepts, columns = range(support.shape[1]), []
        for column in in_threads(held_out, concepts):
            columns.append(column)
            report(len(columns) / len(concepts))
        tried = np.stack(columns, axis=-1)
        best = int(np.argmax([np.nansum(average_precisions(scores, check)) for scores in tried]))
        gamma, cost = options[best]
        final = [
            _fit(np.exp(-gamma * distances.of(each)), check.truth[:, each], check.costs, cost) for each in concepts
        ]
        return cls(inputs, support, gamma, np.column_stack(final)), tried[best]

    def combine(self, outputs: Outputs) -> np.ndarray:
        roots = _roots(outputs, self.inputs)
        distances, scores = _Distances(roots, self.support), roots.mean(axis=2)
        for concept, found in enumerate(self.coefficients.T):
            if found[:-1].any():  # or else the check set could not teach it, and the systems' mean stands
                scores[:, concept] = np.exp(-self.gamma * distances.of(concept)) @ found[:-1] + found[-1]
        return scores


class _Distances:
    """Squared distances that average 1 within the support."""

    def __init__(self, roots: np.ndarray, support: np.ndarray) -> None:
        self._roots, self._support = roots, support
        self._spreads = 2 * support.var(axis=0).sum(axis=1) + 1e-6
        flat = (each.reshape(len(each), -1) for each in (roots, support))
        self._overall = euclidean_distances(*flat, squared=True) * ((1 - _OWN_SHARE) / self._spreads.sum())

    def of(self, concept: int) -> np.ndarray:
        own = euclidean_distances(self._roots[:, concept], self._support[:, concept], squared=True)
        return self._overall + own * (_OWN_SHARE / self._spreads[concept])


def _fit(kernel: np.ndarray, wanted: np.ndarray, costs: np.ndarray, cost: float) -> np.ndarray:
    """A coefficient for each image, and then the bias. All zero where there is only one class."""
    found = np.zeros(len(wanted) + 1)
    if wanted.any() and not wanted.all():
        balance = np.where(wanted, 1, costs[wanted].sum() / costs[~wanted].sum())
        solver = SVC(C=cost, kernel="precomputed", tol=1e-2).fit(kernel, wanted, sample_weight=costs * balance)
        found[solver.support_], found[-1] = solver.dual_coef_[0], solver.intercept_[0]
    return found


@dataclass(frozen=True)
class Blend:
    """A weighted sum, as log odds. All concepts share the weights, so a small check set is enough to learn them."""

    inputs: list[str]
    weights: np.ndarray
    biases: np.ndarray  # (concepts,)

    @classmethod
    def usual(cls, weights: Mapping[str, float], concepts: int) -> "Blend":
        return cls(list(weights), np.array(list(weights.values())), np.full(concepts, -0.5 * sum(weights.values())))

    def fitted(self, outputs: Outputs, check: Labelled) -> tuple["Blend", np.ndarray]:
        """The blend that suits the check set, and its scores for that set, each from weights learned without it."""
        roots, scores = _roots(outputs, self.inputs), np.empty(check.truth.shape)
        found = self._learn(roots, check.truth, check.costs)
        for fold in _folds(check):
            scores[fold] = roots[fold] @ self._learn(roots[~fold], check.truth[~fold], check.costs[~fold]).weights
        return found, scores + found.biases

    def _learn(self, roots: np.ndarray, truth: np.ndarray, costs: np.ndarray) -> "Blend":
        start = np.concatenate([self.weights, self.biases])
        pulls = np.repeat([_BLEND_PULL, 0.01], [len(self.weights), len(self.biases)])

        def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
            weights, biases = np.split(values, [len(self.weights)])
            logits = roots @ weights + biases
            errors = costs[:, None] * (expit(logits) - truth)
            value = costs @ (np.logaddexp(0, logits) - truth * logits).sum(axis=1) + pulls @ (values - start) ** 2 / 2
            return value, np.append(np.tensordot(errors, roots, 2), errors.sum(axis=0)) + pulls * (values - start)

        bounds = [(0, None)] * len(self.weights) + [(None, None)] * len(self.biases)
        weights, biases = np.split(minimize(loss, start, jac=True, bounds=bounds).x, [len(self.weights)])
        return Blend(self.inputs, weights, biases)

    def pruned(self) -> "Blend":
        """Without the inputs that have no weight, which then need not be kept or run."""
        used = np.flatnonzero(self.weights >= min(_LEAST_WEIGHT, self.weights.max()))
        return Blend([self.inputs[place] for place in used], self.weights[used], self.biases)

    def combine(self, outputs: Outputs) -> np.ndarray:
        return _roots(outputs, self.inputs) @ self.weights + self.biases
