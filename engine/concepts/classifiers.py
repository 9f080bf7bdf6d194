"""Classifiers on one vector an image: the maximum-entropy model, and kernel ridge regression."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.linalg import solve
from scipy.optimize import minimize
from scipy.special import expit

from shotseek.engine.concepts.images import Images, Labelled

_CHUNK = 2048  # images
_PENALTY = 0.1  # on vectors of unit length
_SHARPNESS = 2.5
_RIDGE = 0.3
_MOST_LANDMARKS = 5000


class View(Protocol):
    def vectors(self, images: Images) -> np.ndarray:
        """(images, size)"""


@dataclass(frozen=True)
class Embeddings:
    usual: np.ndarray  # stands in for an image that has none

    @classmethod
    def of(cls, images: Images) -> "Embeddings":
        assert images.looks is not None
        return cls(images.looks.sum(axis=0, dtype=np.float32) / max(1, int(images.looks.any(axis=1).sum())))

    def vectors(self, images: Images) -> np.ndarray:
        assert images.looks is not None
        return np.where(images.looks.any(axis=1, keepdims=True), images.looks, self.usual)


@dataclass(frozen=True)
class UnitView:
    """A view's vectors, centred and of unit length."""

    view: View
    centre: np.ndarray

    @classmethod
    def fitted(cls, view: View, images: Images) -> tuple["UnitView", np.ndarray]:
        """It, and the images' own vectors."""
        raw = np.vstack([view.vectors(images[first : first + _CHUNK]) for first in range(0, len(images), _CHUNK)])
        fitted = cls(view, raw.mean(axis=0))
        return fitted, fitted._placed(raw)

    def vectors(self, images: Images) -> np.ndarray:
        return self._placed(self.view.vectors(images))

    def _placed(self, raw: np.ndarray) -> np.ndarray:
        centred = raw - self.centre
        return (centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-3)).astype(np.float32)


@dataclass(frozen=True)
class MaximumEntropy:
    """Regularised logistic regression for each concept."""

    view: UnitView
    weights: np.ndarray  # (size + 1, concepts), the last row being the bias

    @classmethod
    def train(cls, view: View, labelled: Labelled, report: Callable[[float], None]) -> "MaximumEntropy":
        unit, vectors = UnitView.fitted(view, labelled.images)
        vectors = np.pad(vectors, ((0, 0), (0, 1)), constant_values=1)
        truth, costs = labelled.truth, labelled.costs[:, None]

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            report(0.5)
            weights = flat.reshape(vectors.shape[1], -1)
            logits = vectors @ weights.astype(np.float32)
            errors = (costs * (expit(logits) - truth)).astype(np.float32)
            value = (costs * (np.logaddexp(0, logits) - truth * logits)).sum() + _PENALTY / 2 * (flat @ flat)
            return value, (vectors.T @ errors).ravel() + _PENALTY * flat

        start = np.zeros(vectors.shape[1] * truth.shape[1])
        found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 100, "ftol": 1e-5})
        return cls(unit, found.x.reshape(vectors.shape[1], -1))

    def scores(self, images: Images) -> np.ndarray:
        return expit(self.view.vectors(images) @ self.weights[:-1] + self.weights[-1])


@dataclass(frozen=True)
class KernelRidge:
    """With an RBF kernel, spanned by landmarks, which are all the training images unless there are very many."""

    view: UnitView
    landmarks: np.ndarray  # (landmarks, size) float16
    weights: np.ndarray  # (landmarks, concepts)
    usual: np.ndarray  # (concepts,): each one's share of the images

    @classmethod
    def train(cls, view: View, labelled: Labelled, report: Callable[[float], None]) -> "KernelRidge":
        unit, vectors = UnitView.fitted(view, labelled.images)
        usual = np.average(labelled.truth, axis=0, weights=labelled.costs)
        targets = labelled.truth - usual
        landmarks = vectors[_landmarks(labelled.truth)].astype(np.float16)
        system = _kernel(landmarks, landmarks).astype(np.float64)
        if len(landmarks) == len(vectors):
            system[np.diag_indices_from(system)] += _RIDGE / labelled.costs
        else:
            system[np.diag_indices_from(system)] += 1e-2
            system *= _RIDGE
            weighted, targets = targets * np.sqrt(labelled.costs)[:, None], np.zeros((len(landmarks), len(usual)))
            for first in range(0, len(vectors), _CHUNK):
                report(first / len(vectors))
                chunk = slice(first, first + _CHUNK)
                kernel = _kernel(vectors[chunk], landmarks) * np.sqrt(labelled.costs[chunk, None])
                system += kernel.T @ kernel
                targets += kernel.T @ weighted[chunk]
        weights = solve(system, targets, assume_a="pos", overwrite_a=True, check_finite=False)
        return cls(unit, landmarks, weights.astype(np.float32), usual)

    def scores(self, images: Images) -> np.ndarray:
        return _kernel(self.view.vectors(images), self.landmarks) @ self.weights + self.usual


def _landmarks(truth: np.ndarray) -> np.ndarray:
    """In order. An image of a rare concept is likelier to be one."""
    rarities = (truth / np.maximum(truth.sum(axis=0), 1)).max(axis=1) + 1 / len(truth)
    return np.sort(np.argsort(np.random.default_rng(0).exponential(1 / rarities))[:_MOST_LANDMARKS])


def _kernel(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    kernel = left.astype(np.float32) @ right.astype(np.float32).T
    kernel -= 1
    kernel *= _SHARPNESS
    return np.exp(kernel, out=kernel)
