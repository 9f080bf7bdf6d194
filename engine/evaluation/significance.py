"""Whether one ranking's gain over another is more than chance."""

import numpy as np

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.evaluation.measures import average_precision, best_first

with deferred_imports():
    from scipy.stats import norm

_RESAMPLES = 200
_LEAST_GROUPS = 20  # with fewer, items are resampled one by one


def chance_of_gain(better: np.ndarray, other: np.ndarray, relevant: np.ndarray, groups: np.ndarray) -> float:
    """The one-sided p-value of a gain in AP between two sets of scores for the same items, by a paired bootstrap.

    Items of one group, such as a video's shots, are resampled together.
    """
    names, places = np.unique(groups, return_inverse=True)
    places = places if len(names) >= _LEAST_GROUPS else np.arange(len(groups))
    random = np.random.default_rng(0)
    orders = [best_first(scores, relevant) for scores in (better, other)]

    def gain(copies: np.ndarray) -> float:
        first, second = (average_precision(relevant[order].repeat(copies[order])) for order in orders)
        return first - second

    spread = np.std([gain(random.poisson(1, places.max() + 1)[places]) for _ in range(_RESAMPLES)])
    return float(norm.sf(gain(np.ones(len(places), int)) / (spread + 1e-9)))
