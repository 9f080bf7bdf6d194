"""Rescoring the best candidates by what they show of each other."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

BEST = 256  # candidates
_NEIGHBOURS = 3
_ONE_SIDED = 0.3  # the weight of a link that only one of its two ends has chosen
_ALIKE, _FOR_EACH, _MOST_MATCHES = 0.8, 2, 0.3  # of the examples' own likeness; matches; of the candidates
_MARKED_NOISE, _UNMARKED_NOISE, _OFFSET = 0.3, 3.0, 0.1  # variances
_LEADERS, _CROWD, _CROWDS_SAY = 10, 5, 3.0
_WEAK, _COPY = 0.1, 0.8  # a score, and a cosine


def against_rivals(scores: np.ndarray, kernel: np.ndarray, wanted: int, likeness: float) -> np.ndarray:
    """Scores with the same mean and spread, by a Gaussian process for which the near misses are negatives too.

    `kernel` is of the wanted examples, any unwanted, and then the candidates, which are in order. Each candidate is
    scored with itself left out. The best few may be matches, and more so the more are as alike as the examples are.
    """
    count, marked = len(scores), len(kernel) - len(scores)
    alike = int(np.count_nonzero(kernel[marked:, :wanted].mean(axis=1) > _ALIKE * likeness))
    rivals = np.arange(count) >= min(_FOR_EACH * alike, _MOST_MATCHES * count)
    noise = np.append(np.full(marked, _MARKED_NOISE), np.where(rivals, _UNMARKED_NOISE, 1e5))
    inverse = np.linalg.inv(kernel + _OFFSET + np.diag(noise))
    found = -(inverse[:, :wanted].sum(axis=1) / inverse.diagonal())[marked:]
    return (found - found.mean()) / (found.std() + 1e-12) * scores.std() + scores.mean()


def out_of_crowds(scores: np.ndarray, kernel: np.ndarray, say: float) -> np.ndarray:
    """The same scores, dealt again. Where even the best are weak, what is sought is probably rare, and a candidate
    that has many look-alikes is probably one of those. Its own copies do not count against it.
    """
    rare = expit((_WEAK - np.sort(scores)[-_LEADERS:].mean()) / _WEAK)
    crowding = np.sort(np.where(kernel > _COPY, 0, kernel), axis=1)[:, -_CROWD:].mean(axis=1)
    dealt = np.empty_like(scores)
    dealt[np.argsort(scores - say * _CROWDS_SAY * rare * crowding, kind="stable")] = np.sort(scores)
    return dealt


def smooth_the_best(scores: np.ndarray, kernel_of: Callable[[np.ndarray], np.ndarray], say: np.ndarray) -> None:
    """In place, where there are enough of them."""
    best = np.argsort(-scores, kind="stable")[:BEST]
    if are_enough(len(best)):
        scores[best] = smoothed(scores[best], kernel_of(best), say[best])


def are_enough(count: int) -> bool:
    return count > 10 * _NEIGHBOURS


def smoothed(scores: np.ndarray, kernel: np.ndarray, say: np.ndarray) -> np.ndarray:
    """Each score moves toward those of its nearest neighbours by its own `say`, and stays within the scores' range."""
    kernel = np.where(np.eye(len(kernel), dtype=bool), -np.inf, kernel)
    nearest = kernel >= np.partition(kernel, -_NEIGHBOURS, axis=1)[:, [-_NEIGHBOURS]]
    links = np.where(nearest, np.maximum(kernel, 1e-6), 0)
    links = np.minimum(links, links.T) + _ONE_SIDED * np.maximum(links, links.T)
    links /= links.sum(axis=1, keepdims=True)
    return np.linalg.solve(np.eye(len(scores)) - say[:, None] * links, (1 - say) * scores)
