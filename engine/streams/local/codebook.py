"""One channel's Gaussian mixture, and Fisher vectors against it.

The Gaussians come in mirror-image pairs. A Fisher vector then splits into a half that mirroring the
picture leaves alone and a half that it negates, so a ranker can weigh direction without a second encoding.
"""

from dataclasses import dataclass

import numpy as np

from shotseek.engine.streams.local.points import PLACE_SIZE

PAIRS = 16
COMPONENTS = 24
SIZE = COMPONENTS + PLACE_SIZE  # of a projected point
HALF_SIZE = PAIRS * 2 * SIZE  # of either half of a Fisher vector
_ITERATIONS = 12
_VARIANCE_FLOOR = 0.05  # of each value's overall variance


@dataclass(frozen=True)
class Codebook:
    centre: np.ndarray  # (descriptor,)
    axes: np.ndarray  # (descriptor, COMPONENTS)
    parity: np.ndarray  # (SIZE,): -1 where mirroring negates a projected value
    weights: np.ndarray  # (2 * PAIRS,); the second half of the Gaussians mirrors the first
    means: np.ndarray  # (2 * PAIRS, SIZE)
    variances: np.ndarray

    def project(self, descriptors: np.ndarray, places: np.ndarray) -> np.ndarray:
        return np.hstack([(descriptors - self.centre) @ self.axes, places], dtype=np.float32)

    def posteriors(self, points: np.ndarray, sharpness: float = 1) -> np.ndarray:
        """(points, gaussians). Values left off the end of the points are marginalised."""
        means, variances = self.means[:, : points.shape[1]], self.variances[:, : points.shape[1]]
        logs = (means / variances) @ points.T - (0.5 / variances) @ np.square(points).T
        logs += (np.log(self.weights) - 0.5 * (np.log(variances) + means**2 / variances).sum(axis=1))[:, None]
        shares = np.exp(np.maximum(sharpness * (logs - logs.max(axis=0)), -30))
        return (shares / shares.sum(axis=0)).T

    def gradients(self, points: np.ndarray, posteriors: np.ndarray) -> np.ndarray:
        """(gaussians, 2 * SIZE): of the points' log-likelihood, in the means and then the variances."""
        counts = posteriors.sum(axis=0)[:, None]
        sums, squares = posteriors.T @ points, posteriors.T @ np.square(points)
        deviations = sums - counts * self.means
        spreads = (squares - (sums + deviations) * self.means) / self.variances - counts
        return np.hstack([deviations / np.sqrt(self.variances), spreads / 2**0.5]) / np.sqrt(self.weights)[:, None]

    def credits(self, points: np.ndarray, posteriors: np.ndarray, direction: np.ndarray) -> np.ndarray:
        """(points,): each one's part of `(gradients * direction).sum()`."""
        on_means, on_variances = np.split(direction / np.sqrt(self.weights)[:, None], 2, axis=1)
        standard = (points[:, None] - self.means) / np.sqrt(self.variances)
        return (posteriors * (standard * on_means + (standard**2 - 1) / 2**0.5 * on_variances).sum(axis=2)).sum(axis=1)


def halves(values: np.ndarray, parity: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From (..., gaussians, size), the part that mirroring keeps and the part that it negates, each flat."""
    first, second = values[..., :PAIRS, :], values[..., PAIRS:, :] * parity
    shape = (*values.shape[:-2], -1)
    return (first + second).reshape(shape) / 2**0.5, (first - second).reshape(shape) / 2**0.5


def rejoined(kept: np.ndarray, negated: np.ndarray, parity: np.ndarray) -> np.ndarray:
    """The inverse of `halves`, for one vector."""
    return np.vstack([(kept + negated).reshape(PAIRS, -1), (kept - negated).reshape(PAIRS, -1) * parity]) / 2**0.5


def learn_codebook(descriptors: np.ndarray, places: np.ndarray, mirror: np.ndarray) -> Codebook:
    """By EM on the points and their mirror images together. It stays finite on one black frame."""
    centre, axes, parity = _mirrored_pca(descriptors.astype(np.float32), mirror)
    points = np.hstack([(descriptors - centre) @ axes, places], dtype=np.float32)
    parity = np.append(parity, [-1, 1, 1]).astype(np.float32)
    spread = points.var(axis=0) + 1e-3

    def paired(weights: np.ndarray, means: np.ndarray, variances: np.ndarray) -> Codebook:
        parts = np.tile(weights / weights.sum() / 2, 2), np.vstack([means, means * parity]), np.tile(variances, (2, 1))
        return Codebook(centre, axes, parity, *(part.astype(np.float32) for part in parts))

    book = paired(np.ones(PAIRS), np.random.default_rng(0).choice(points, PAIRS), np.tile(spread, (PAIRS, 1)))
    for iteration in range(_ITERATIONS):
        posteriors = book.posteriors(points, sharpness=3 if iteration < 3 else 1)  # starts as k-means does
        own, mirrored = posteriors[:, :PAIRS].T, posteriors[:, PAIRS:].T
        counts = (own + mirrored).sum(axis=1, keepdims=True) + 1e-3
        means = (own @ points + mirrored @ points * parity) / counts
        variances = (own + mirrored) @ np.square(points) / counts - means**2
        book = paired(counts[:, 0] + 1, means, np.maximum(variances, _VARIANCE_FLOOR * spread))
    return book


def _mirrored_pca(descriptors: np.ndarray, mirror: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Principal axes, each of which mirroring either keeps or negates. Spare ones are zero."""
    mean = descriptors.mean(axis=0)
    centre = (mean + mean[mirror]) / 2
    covariance = ((descriptors - centre).T @ (descriptors - centre)).astype(np.float64) / len(descriptors)
    identity = np.eye(len(mirror))
    found = [(-1.0, 1, np.zeros(len(mirror)))] * COMPONENTS
    for sign in (1, -1):
        part = (identity + sign * identity[mirror]) / 2
        values, vectors = np.linalg.eigh(part @ covariance @ part)
        found += [(value, sign, part @ vector) for value, vector in zip(values, vectors.T, strict=True)]
    variances, parity, axes = zip(*sorted(found, key=lambda each: -each[0])[:COMPONENTS], strict=True)
    scale = np.sqrt(np.mean(variances[:8]) + 1e-4)
    return centre, (np.array(axes).T / scale).astype(np.float32), np.array(parity)
