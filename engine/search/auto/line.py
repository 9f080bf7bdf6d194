"""Where the matches among whole shots probably end.

One logistic model says whether there is any match, and another gives each hit's chance if there is. Both were fitted to
searches for common, rare and absent targets. They go by likeness to the wanted examples and by differences
of scores, since unwanted marks shift all the scores.
"""

import numpy as np
from scipy.special import expit

from shotseek.engine.search.auto.shot_model import ShotModel

HITS = 128  # that are looked at
_NEIGHBOURS, _BEST = 10, 5
_MOST_LIKENESS = 0.55  # examples that are more alike are near copies, and say no more of the other matches
_SURE_ENOUGH = 0.6
_A_POINT = 3.45  # what a point of score adds to a hit's log odds
_MARGIN = 2e-3  # more than a printed threshold is rounded by


def threshold_for(model: ShotModel, scores: np.ndarray, to_examples: np.ndarray, among: np.ndarray) -> float:
    """From the best unmarked hits in order, with their kernels to the wanted examples and to each other.

    A match is about as like the examples as they are like each other, and more than it is like the hits around it.
    """
    if not len(scores):
        return 0.0
    nearest = np.sort(among, axis=1)[:, -2::-1]  # the first would be itself
    around = nearest[:, :_NEIGHBOURS][:, -1] if len(scores) > 1 else np.zeros(1)
    likeness, few = min(model.likeness, _MOST_LIKENESS), 1 / model.wanted
    near = to_examples.mean(axis=1)
    shares = near / (few + (1 - few) * model.likeness)  # of an example's own nearness to them all
    any_match = -1.81 + 5.33 * shares[0] + 4.13 * (near[0] - around[0]) - 4.07 * likeness + 0.98 * few
    if expit(any_match) < _SURE_ENOUGH:
        return float(scores[0]) + _MARGIN
    odds = _A_POINT * (scores - scores[0]) + 4.49 * to_examples.min(axis=1) - 4.65 * around
    odds += -2.64 + 9.01 * shares[:_BEST].mean() - 17.27 * model.spread + 2.05 * few
    found = np.sort(expit(odds))[::-1].cumsum()
    last = int(np.argmax(found / (np.arange(1, len(found) + 1) + found[-1])))  # the best F1 that can be expected
    goes_on = len(scores) == HITS and max(0, np.median(odds[-_BEST:])) / _A_POINT
    return float(scores[last] - goes_on)
