"""The score from which a moment is taken for a match."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

_NEGATIVE = -1.0  # what the SVM gives one. Where most hits are above it, most are matches.
_LEAST_MATCH = -0.3  # examples that are unlike each other must not make everything a match
_BEST = 3
_MATCH = 0.48  # of the way from an ordinary hit to a plain match
_BY_CHANCE = 0.3  # the most of the matches that chance alone may account for


class Boundary(NamedTuple):
    threshold: float
    unit: float  # how far below it an ordinary hit is

    @classmethod
    def of(cls, hits: np.ndarray, left_out: np.ndarray) -> "Boundary":
        """From the scores of the unmarked hits, and of the examples when they were left out.

        In hours of footage many hits pass any fixed score by chance. The poorer half of them shows how many.
        """
        hits = np.sort(hits)[::-1] if len(hits) else np.array([_NEGATIVE])
        ordinary = min(np.median(hits), _NEGATIVE)
        plain = max(hits[:_BEST].mean(), left_out.mean() if len(left_out) else _LEAST_MATCH, _LEAST_MATCH)
        threshold = ordinary + _MATCH * (plain - ordinary)
        spread = max(ordinary - np.quantile(hits, ndtr(-1)), 1e-6)
        tried = np.append(hits[hits > threshold], threshold)
        by_chance = len(hits) * ndtr((ordinary - tried) / spread)
        if len(sound := tried[by_chance <= _BY_CHANCE * np.arange(1, len(tried) + 1)]):
            threshold = sound[-1] - 1e-6
        return cls(float(threshold), float(threshold - ordinary))
