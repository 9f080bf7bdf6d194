"""Where the matches among whole shots probably end.

One logistic model says whether there is any match, and another gives each hit's chance if there is. Both were fitted to
searches for common, rare and absent targets. Unwanted marks shift all the scores, so they go by what the
scores would be without those.
"""

import numpy as np
from scipy.special import expit

from shotseek.engine.search.auto.shot_model import ShotModel

HITS = 128  # that are looked at
_NEIGHBOURS, _BEST = 10, 5
_MOST_LIKENESS = 0.55  # examples that are more alike are near copies, and say no more of the other matches
_SURE_ENOUGH = 0.6
_A_POINT = 3.0  # what a point of score adds to a hit's log odds
_MARGIN = 2e-3  # more than a printed threshold is rounded by


def threshold_for(
    model: ShotModel, scores: np.ndarray, shifts: np.ndarray, to_examples: np.ndarray, among: np.ndarray
) -> float:
    """From the best unmarked hits in order, with their kernels to the wanted examples and to each other.

    A match is about as like the examples as they are like each other, and more than it is like the hits around it.
    """
    if not len(scores):
        return 0.0
    nearest = np.sort(among, axis=1)[:, -2::-1]  # the first would be itself
    around = nearest[:, :_NEIGHBOURS][:, -1] if len(scores) > 1 else np.zeros(1)
    likeness, few = min(model.likeness, _MOST_LIKENESS), 1 / model.wanted
    levels = scores + shifts
    any_match = 0.03 + 2.71 * levels[0] + 3.81 * (to_examples[0].mean() - around[0]) - 3.12 * likeness + 1.39 * few
    if expit(any_match) < _SURE_ENOUGH:
        return float(scores[0]) + _MARGIN
    odds = _A_POINT * (levels - levels[0]) + 4.5 * to_examples.min(axis=1) - 2.49 * around
    odds += 0.52 + 3.85 * levels[:_BEST].mean() - 15.99 * model.spread + 2.11 * few
    found = np.sort(expit(odds))[::-1].cumsum()
    last = int(np.argmax(found / (np.arange(1, len(found) + 1) + found[-1])))  # the best F1 that can be expected
    goes_on = len(scores) == HITS and max(0, np.median(odds[-_BEST:])) / _A_POINT
    return float(scores[last] - goes_on)
