"""Combining several systems' scores. Both ways learn only from images that those systems never trained on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC

from shotseek.engine.concepts.images import Labelled
from shotseek.engine.concepts.ranks import average_precisions
from shotseek.engine.concepts.split import stretches
from shotseek.engine.parallel import in_threads

SystemScores = Mapping[str, np.ndarray]  # each system's (images, concepts)
Report = Callable[[float], None]

_FOLDS = 4
_COSTS = (1.0, 10.0)
_GAMMAS = (0.1, 0.5)  # times the mean squared distance's inverse
_OWN_SHARE = 0.7  # of the distance, in a concept's SVM, that lies in that concept's own posteriors
_HALF_SAY_POSITIVES = 40  # with this many ranges of a concept to learn from, its SVM counts as much as the blend
_MARGIN_LOG_ODDS = 2.0
_BIAS_SPREAD = 10.0
_LEAST_WEIGHT = 0.05
_CLASSIFIERS = ("kernel", "words", "maxent", "appearance")


def _inputs(outputs: SystemScores, names: list[str]) -> np.ndarray:
    """(images, concepts, inputs). Most of an HMM's posteriors are tiny, and their fourth roots are better spread."""
    columns = [outputs[name] if name in _CLASSIFIERS else outputs[name] ** 0.25 for name in names]
    return np.stack(columns, axis=-1).astype(np.float32)


def _folds(check: Labelled) -> list[np.ndarray]:
    """Which images each fold leaves out."""
    places = stretches(check, _FOLDS)
    return [places == fold for fold in np.unique(places)]


class Prior(NamedTuple):
    """A system's usual weight in a blend, and the standard deviation of that from one library to the next."""

    weight: float
    spread: float


@dataclass(frozen=True)
class Blend:
    """A weighted sum, as log odds. All concepts share the weights, so a small check set is enough to learn them."""

    inputs: list[str]
    weights: np.ndarray
    biases: np.ndarray  # (concepts,)

    @classmethod
    def usual(cls, priors: Mapping[str, Prior], concepts: int) -> "Blend":
        weights = np.array([prior.weight for prior in priors.values()])
        return cls(list(priors), weights, np.full(concepts, -0.5 * weights.sum()))

    @classmethod
    def train(cls, priors: Mapping[str, Prior], outputs: SystemScores, check: Labelled) -> tuple["Blend", np.ndarray]:
        """It, and its scores for the check set, each from weights that were learned without that image's fold."""
        values, scores = _inputs(outputs, list(priors)), np.empty(check.truth.shape)
        centre = values.mean(axis=0)
        values -= centre  # so that folds with different weights are still on one level
        weights, levels = _regress(priors, values, check.truth, check.costs)
        for fold in _folds(check):
            scores[fold] = values[fold] @ _regress(priors, values[~fold], check.truth[~fold], check.costs[~fold])[0]
        return cls(list(priors), weights, levels - centre @ weights), scores + levels

    def pruned(self) -> "Blend":
        """Without the inputs that have no weight, which then need not be kept or run."""
        used = np.flatnonzero(self.weights >= min(_LEAST_WEIGHT, self.weights.max()))
        return Blend([self.inputs[place] for place in used], self.weights[used], self.biases)

    def combine(self, outputs: SystemScores) -> np.ndarray:
        return _inputs(outputs, self.inputs) @ self.weights + self.biases


def _regress(
    priors: Mapping[str, Prior], values: np.ndarray, truth: np.ndarray, costs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Logistic regression: each input's weight, and each concept's bias."""
    start, spreads = np.array([*priors.values(), *[Prior(0, _BIAS_SPREAD)] * truth.shape[1]], float).T
    pulls = spreads**-2

    def loss(found: np.ndarray) -> tuple[float, np.ndarray]:
        logits = values @ found[: len(priors)] + found[len(priors) :]
        errors = costs[:, None] * (expit(logits) - truth)
        value = costs @ (np.logaddexp(0, logits) - truth * logits).sum(axis=1) + pulls @ (found - start) ** 2 / 2
        return value, np.append(np.tensordot(errors, values, 2), errors.sum(axis=0)) + pulls * (found - start)

    # No weight is negative, and those that are usual cannot all vanish, which would leave nothing to rank by.
    bounds = [(prior.weight / 50, None) for prior in priors.values()] + [(None, None)] * truth.shape[1]
    found = minimize(loss, start, jac=True, bounds=bounds).x
    return found[: len(priors)], found[len(priors) :]


@dataclass(frozen=True)
class Stack:
    """Section 4: for each concept, an RBF SVM on every system's posteriors of every concept.

    A few positives cannot show an SVM which of its many inputs matter, so the fewer it has, the more a blend decides.
    """

    blend: Blend
    support: np.ndarray  # (images, concepts, inputs)
    gamma: float
    coefficients: np.ndarray  # (images + 1, concepts), the last row being the bias
    says: np.ndarray  # (concepts,): the SVM's share of the score

    @classmethod
    def train(
        cls, blend: Blend, blended: np.ndarray, outputs: SystemScores, check: Labelled, report: Report
    ) -> tuple["Stack", np.ndarray]:
        """From what `Blend.train` gave. As there: it, and its held-out scores for the check set."""
        support, folds = _inputs(outputs, blend.inputs), _folds(check)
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
        positives = check.truth[check.range_firsts].sum(axis=0)
        says = positives / (positives + _HALF_SAY_POSITIVES)
        tried = _mixed(blended, np.stack(columns, axis=-1), says)
        best = int(np.argmax([np.nansum(average_precisions(scores, check)) for scores in tried]))
        gamma, cost = options[best]
        final = [
            _fit(np.exp(-gamma * distances.of(each)), check.truth[:, each], check.costs, cost) for each in concepts
        ]
        return cls(blend, support, gamma, np.column_stack(final), says), tried[best]

    @property
    def inputs(self) -> list[str]:
        return self.blend.inputs

    def combine(self, outputs: SystemScores) -> np.ndarray:
        distances = _Distances(_inputs(outputs, self.inputs), self.support)
        margins = [
            np.exp(-self.gamma * distances.of(concept)) @ found[:-1] + found[-1]
            for concept, found in enumerate(self.coefficients.T)
        ]
        return _mixed(self.blend.combine(outputs), np.column_stack(margins), self.says)


def _mixed(blended: np.ndarray, margins: np.ndarray, says: np.ndarray) -> np.ndarray:
    return (1 - says) * blended + says * _MARGIN_LOG_ODDS * margins


class _Distances:
    """Squared distances that average 1 within the support."""

    def __init__(self, values: np.ndarray, support: np.ndarray) -> None:
        self._values, self._support = values, support
        self._spreads = 2 * support.var(axis=0).sum(axis=1) + 1e-6
        flat = (each.reshape(len(each), -1) for each in (values, support))
        self._overall = euclidean_distances(*flat, squared=True) * ((1 - _OWN_SHARE) / self._spreads.sum())

    def of(self, concept: int) -> np.ndarray:
        own = euclidean_distances(self._values[:, concept], self._support[:, concept], squared=True)
        return self._overall + own * (_OWN_SHARE / self._spreads[concept])


def _fit(kernel: np.ndarray, wanted: np.ndarray, costs: np.ndarray, cost: float) -> np.ndarray:
    """A coefficient for each image, and then the bias. All zero where there is only one class."""
    found = np.zeros(len(wanted) + 1)
    if wanted.any() and not wanted.all():
        balance = np.where(wanted, 1, costs[wanted].sum() / costs[~wanted].sum())
        solver = SVC(C=cost, kernel="precomputed", tol=1e-2).fit(kernel, wanted, sample_weight=costs * balance)
        found[solver.support_], found[-1] = solver.dual_coef_[0], solver.intercept_[0]
    return found
